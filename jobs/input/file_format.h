/* How a file of records is written: its separator, header and columns, and the order of its dates.
 * The first lines show these. They can change at a later header, where two files were joined. */
#pragma once

#include "jobs/input/cells.h"
#include "jobs/input/column_map.h"
#include "keys/query/field_parse.h"

typedef struct {
    /* The caller sets these before file_format_find. They are borrowed. */
    const Scheme *scheme;
    Lines *lines;
    Cells *cells;              /* every function below splits into these */
    const char *named_columns; /* --columns, or NULL */
    DateOrder named_dates;

    /* These describe the lines that come next. */
    Dialect dialect;
    ColumnMap columns;
    FieldStyle style;
    const char *header; /* with its line end, or ""; it lasts as long as the format */
    GString *unused;    /* the titles of the columns that are not read, unless --columns says so */
    GError *bad_header; /* if set, why the lines under the last header cannot be read */

    GPtrArray *notes; /* what was assumed about the file; the caller may remove them */
    guint note_count;
    GStringChunk *headers;
    GHashTable *noted;    /* a set of the values of `unused` that have had a note */
    GString *json_titles; /* those that `columns` was made from */
} FileFormat;

/* Reads the first lines, and moves past any title and header. Clear the format even if it fails. */
gboolean file_format_find(FileFormat *format, GError **error);
void file_format_clear(FileFormat *format);

/* cells_split in the file's dialect. In JSON, it also finds the columns of that line. */
gboolean file_format_split(FileFormat *format, guint ahead, GError **error);

/* Call it when the next line has been split and read; `is_bad` says that it is not a valid record.
 * TRUE if it is a header: the format then follows it, and has moved past it. If it looks like a
 * header but cannot be used, this sets `bad_header`. A bad line may be split again. */
gboolean file_format_take_later_header(FileFormat *format, gboolean is_bad);

/* Adds to `notes`, unless there have been many. */
void file_format_note(FileFormat *format, const char *message, ...) G_GNUC_PRINTF(2, 3);
