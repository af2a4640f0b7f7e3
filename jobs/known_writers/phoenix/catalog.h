/* What SYSTEM.CATALOG says of tables, views and indexes. */
#pragma once

#include "jobs/known_writers/interface/writer.h"

typedef struct {
    Bytes name;
    Bytes family;    /* empty for a column of the key */
    Bytes qualifier; /* as it is in HBase */
    gint64 type;     /* its number, as in java.sql.Types */
    gint64 size;     /* of a CHAR or a BINARY */
    gint64 position; /* in the key from 1, or else among all columns */
    gboolean descending;
    gboolean nullable;
    Bytes default_sql; /* empty if it has no DEFAULT */
    gboolean of_view;  /* so the table's other rows lack it, even if it is in the key */
    /* In an index's key, a DECIMAL that stands for a nullable column of `type`. */
    gboolean is_stored_as_decimal;
} PhoenixColumn;

typedef struct {
    Bytes schema; /* may be empty */
    Bytes name;
    gint64 buckets;      /* 0 with no salt */
    Bytes indexed_table; /* empty unless this is an index */
    gboolean is_covered; /* an index whose rows are used without those of the table */
    gboolean encodes_qualifiers;
    gboolean has_plain_qualifiers; /* in its rows, although it encodes them */
    gboolean packs_cells;          /* all of a family's columns are in one cell */
    Bytes default_family;
    GArray *key;     /* of PhoenixColumn, in order */
    GArray *others;  /* the same */
    TableInfo *info; /* from HBase; may be NULL */
    gboolean has_unread_views;
    gboolean has_unknown_key_end; /* some keys go on after the columns in `key` */
} PhoenixTable;

/* The tables that are read from it borrow from it. */
typedef struct {
    const WriterTable *asked;
    const char *system; /* "SYSTEM." or "SYSTEM:" */
    GPtrArray *pages;
    GStringChunk *arena;
} Catalog;

Catalog catalog_new(const WriterTable *asked, const char *system);
void catalog_clear(Catalog *catalog);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Catalog, catalog_clear)

/* An entry is known by its first row's key: tenant, schema and name, with zero bytes between. */
Bytes catalog_entry(const Catalog *catalog, Bytes tenant, Bytes schema, Bytes name);
/* Adds to an array of Bytes each entry that a full name can mean. A.B is the table B in the schema
 * A, or else the table "A.B". */
void catalog_add_entries(const Catalog *catalog, Bytes tenant, Bytes full_name, GArray *entries);

/* All the rows of these entries in CATALOG. The catalog owns the page. */
const Page *catalog_read_entries(const Catalog *catalog, const GArray *entries, GError **error);

/* FALSE if the rows do not have the entry. */
gboolean catalog_find_table(const Page *rows, Bytes entry, PhoenixTable *table);

PhoenixColumn *phoenix_column_at(const GArray *columns, guint index);
/* In all but its place: two views may each have such a column. */
gboolean phoenix_column_is_same(const PhoenixColumn *a, const PhoenixColumn *b);
void phoenix_table_clear(PhoenixTable *table);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PhoenixTable, phoenix_table_clear)

enum {
    VIEWS_MOST = 64 /* that are read */
};

/* Adds the columns of its views to the table, whose entry is `entry` in `rows`. */
gboolean catalog_add_views(const Catalog *catalog, Bytes entry, const Page *rows,
                           PhoenixTable *table, GError **error);
