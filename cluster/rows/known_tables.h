/* What a source has learned about each table. Any thread may use it. */
#pragma once

#include "cluster/rows/call_window.h"
#include "cluster/rows/table.h"

typedef struct {
    gboolean is_listed;
    /* The regions that were closed in the first list, and in each one since; NULL if none. */
    Regions *closed;
    gint64 first_listed;     /* on the monotonic clock */
    CallWindow *gets, *puts; /* they last as long as the KnownTables */
    gboolean has_dead_rows;  /* a read has met many deleted or expired rows side by side */
} KnownTable;

void known_table_clear(KnownTable *table);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(KnownTable, known_table_clear)

typedef struct KnownTables KnownTables;

KnownTables *known_tables_new(void);
void known_tables_free(KnownTables *tables);

/* `regions` is NULL if they cannot be listed. */
void known_tables_set_regions(KnownTables *tables, const char *name, const Regions *regions);
void known_tables_note_dead_rows(KnownTables *tables, const char *name);
void known_tables_set_info(KnownTables *tables, const char *name, const TableInfo *info);
/* A copy of the last one set, or NULL if that was before `since`, on the monotonic clock. */
TableInfo *known_tables_info(KnownTables *tables, const char *name, gint64 since);
/* A copy, which the caller clears. */
KnownTable known_tables_get(KnownTables *tables, const char *name);
