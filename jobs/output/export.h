/* The file of --output. It is FILE.partial until it is complete, and FILE.resume then says how far
 * a scan has got. docs/file-formats.md describes that. */
#pragma once

#include <stdio.h>

#include "cluster/rows/table_mark.h"
#include "jobs/core/context.h"

typedef struct {
    gboolean resume;
} ExportOptions;

/* clang-format off */
#define RESUME_OPTION \
    {"resume", 0, NULL, "continue an --output that was interrupted", FLAG_IN(ExportOptions, resume)}
/* clang-format on */

typedef struct {
    FILE *stream;
    char *path, *partial_path, *resume_path;
    char *identity; /* of the request; NULL if it cannot be resumed */
    char *columns;  /* a digest of the columns and their types; NULL until they are known */
    char *scheme;   /* the same for the scheme of the fields; NULL too if there are none */
    TableMark table;
    /* The rows that are whole: */
    guint64 rows;
    guint64 formulas;     /* as in an Output */
    gboolean lacks_cells; /* some of their cells were left out, or did not fit their type */
    GString *last_key;
    gint64 saved_at; /* when FILE.resume was last written */
} Export;

/* Refuses --resume with no --output. */
gboolean export_check_options(const Request *request, GError **error);

/* With --resume, `rows` and `last_key` say what is there already. The caller owns the export. */
Export *export_open(const Request *request, GError **error);
void export_free(Export *export);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Export, export_free)

/* Call it before the first row, when the job has read its scheme and has found its table. Fails if
 * the job has read the output, or if the file was begun on a table that is gone, or with another
 * scheme, columns or types. Those may come from a sample of the table, so the same command does not
 * always give the same ones. */
gboolean export_begin(Export *export, Context *context, const Heading *heading, GError **error);
/* Call it after the last row. Fails if the job has read the output since, or if the table was
 * truncated or made again while it was read. */
gboolean export_end(const Export *export, const Context *context, GError **error);

/* Notes a row that has been given to the stream whole. */
void export_add(Export *export, Bytes key);
/* Whether it is time for export_save. */
gboolean export_is_due(const Export *export);
/* Records that the stream ends with the last row that was noted. */
void export_save(Export *export);

/* Gives the file its name. */
gboolean export_complete(Export *export, GError **error);
/* Removes the file, unless --resume can continue it. TRUE if it was kept. */
gboolean export_abandon(Export *export);
