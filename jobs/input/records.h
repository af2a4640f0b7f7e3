/* A file of records: CSV as people save it, or what rowscope prints in any format. */
#pragma once

#include "jobs/core/options/option.h"
#include "jobs/input/file_format.h"

typedef struct {
    const char *columns;
    const char *encoding;
    DateOrder dates;
} RecordsOptions;

/* For a command whose struct of options has a RecordsOptions called `records`. */
// clang-format off
#define RECORDS_OPTIONS(Struct) \
    {"columns", 0, "FIELD,...", "the field in each column of the file; - skips a column", \
     TEXT_IN(Struct, records.columns)}, \
    {"encoding", 0, "CHARSET", "the character set of the file (default: UTF-8)", \
     TEXT_IN(Struct, records.encoding)}, \
    {"dates", 0, DATE_ORDERS, "whether the day or the month is first in 01/02/2019", \
     CHOICE_IN(Struct, records.dates)}
// clang-format on

typedef struct {
    const Scheme *scheme;
    Lines *lines;
    Cells cells;
    FileFormat format;
    gboolean noted_spaces;
    GArray *exported_cells;

    /* The current record. It is valid until the next call. */
    Record record;
    Row exported;   /* from rowscope's own JSON Lines; other lines give it no cells */
    guint64 number; /* of its first line */
    GError *fault;  /* why it cannot be used, or NULL */
} Records;

/* Opens the file and finds its format. It borrows the scheme and the texts in `options`. The caller
 * owns the result. */
Records *records_open(const char *path, const Scheme *scheme, const RecordsOptions *options,
                      GCancellable *cancellable, GError **error);
void records_free(Records *records);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Records, records_free)

/* Moves to the next record, good or bad; `cells.raw` is its text. Blank lines and headers are
 * skipped. FALSE at the end, and after a failure, which sets `error`. */
gboolean records_next(Records *records, GError **error);
/* Whether the current record is a whole call, to be stored twice, and not one side of a call. */
gboolean records_are_calls(const Records *records);
