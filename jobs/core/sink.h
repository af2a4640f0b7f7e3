/* Where a job's answer goes: typed rows, and findings about them. A sink may block to make the job
 * wait. It must copy whatever it keeps. */
#pragma once

#include "base/finding.h"
#include "jobs/core/cell_columns.h"
#include "keys/language/decode.h"
#include "keys/values/cell_reader.h"

typedef enum {
    COLUMN_PLAIN,
    COLUMN_FIELDS, /* a record: in a table, one column for each of the scheme's fields */
    COLUMN_CELLS,  /* a row's cells */
} ColumnKind;

typedef enum {
    SHOW_ALWAYS,
    SHOW_IF_ROOM, /* left out first when the screen is narrow */
    SHOW_IN_JSONL,
    SHOW_IN_CSV,
    SHOW_OUTSIDE_CSV,
    SHOW_FOR_SCRIPTS, /* in JSON Lines and CSV */
    SHOW_FOR_PEOPLE,  /* in a table and on the screen */
} ColumnShow;

/* A list of these ends with a NULL name. */
typedef struct {
    const char *name;
    ColumnKind kind;
    ColumnShow show;
    const char *title; /* what all formats but JSON Lines call it; NULL for its name */
} JobColumn;

typedef struct {
    const JobColumn *columns;
    Scheme *scheme;            /* for COLUMN_FIELDS */
    CellReader *types;         /* reads the cells; NULL if they have no types */
    CellColumns *cell_columns; /* the columns of COLUMN_CELLS; NULL for a line for each cell */
    gboolean timestamps;       /* each cell's timestamp is shown */
    GTimeZone *zone;           /* in which a table or CSV shows it; NULL for epoch milliseconds */
    gboolean versions; /* a row has several cells of one column, together and newest first */
    gboolean raw; /* with `versions`: some may be delete markers, so each one's kind is shown */
    gboolean keys_only; /* there are no cells to lay out */
    gboolean bare;      /* the rows are the lines of a file, so a table needs no header */
    const char *noun;   /* a constant that replaces the job's own; may be NULL */
    const char *scope;  /* what the rows are all of, in words; may be NULL */
} Heading;

typedef enum {
    DATUM_NULL,
    DATUM_ABSENT, /* this kind of row has no such column, so JSON Lines leaves it out */
    DATUM_BOOL,
    DATUM_NUMBER,
    /* Epoch milliseconds. A table shows it in the heading's zone, and so does CSV if the heading
     * has `timestamps`. */
    DATUM_INSTANT,
    DATUM_REAL,
    DATUM_RANGE,
    DATUM_TEXT, /* safe to print as it is */
    DATUM_KEY,
    DATUM_VALUE,
    DATUM_FIELDS,
    DATUM_CELL, /* the value of `cell`, read by the heading's types. `bytes` is its row's key. */
    DATUM_CELLS,
    DATUM_COLUMNS, /* the names of the cells in `row` */
    DATUM_EXCERPT, /* the text of `typed`, cut after `number` bytes */
} DatumType;

typedef struct {
    DatumType type;
    gint64 number;
    gint64 last; /* of a range from `number` */
    double real; /* shown with `number` decimals */
    Bytes bytes;
    const Record *record;
    const Scheme *scheme; /* of that record in JSON Lines, if it is not the heading's */
    const Cell *cell;
    const Row *row;
    const Typed *typed;
} Datum;

#define DATUM_NONE ((Datum){.type = DATUM_NULL})
Datum datum_bool(gboolean value);
Datum datum_number(gint64 number);
Datum datum_instant(gint64 milliseconds);
Datum datum_real(double real, int decimals); /* null for NAN */
Datum datum_text(const char *text);          /* null for NULL */
Datum datum_key(Bytes key);
Datum datum_value(Bytes value);
Datum datum_salt(const Value *salt); /* null unless it is exact */
Datum datum_salt_check(SaltCheck check);
Datum datum_fields(const Record *record);
Datum datum_cell(Bytes key, const Cell *cell);
Datum datum_cells(const Row *row);
Datum datum_excerpt(const Typed *typed, gint64 most);

/* A field's value, to be shown as a cell's is. It borrows from `value` or from `store`, whose
 * contents are replaced. */
Typed typed_of_field(const Scheme *scheme, int field, const Value *value, GString *store);

/* The columns of a job whose answer is findings: level, check and text. */
extern const JobColumn FINDING_COLUMNS[];

/* The check of the finding which says that --limit cut the answer short. */
#define CHECK_MORE_ROWS "more-rows"
/* The check of a finding that matters only until the next row comes. */
#define CHECK_RETRYING "retrying"

/* A routine answer has one line of notes at most, so a job marks the notes that it can do without.
 * --verbose shows them all. */
typedef enum {
    NOTE_WITH_LIMIT,  /* always shown: as a part of the note about --limit, if there is one */
    NOTE_IF_ALONE,    /* as the next, and the last of these is shown if nothing else was said */
    NOTE_IF_IN_DOUBT, /* shown if the answer is empty, partial or failed, which it may explain */
    NOTE_IF_VERBOSE,
} NoteShow;

typedef struct Sink Sink;

/* The first member of each kind of sink. */
struct Sink {
    void (*begin)(Sink *sink, const Heading *heading);
    gboolean (*row)(Sink *sink, const Datum *data, GError **error);
    void (*finding)(Sink *sink, const Finding *finding); /* optional */

    void (*flush)(Sink *sink);                                   /* optional */
    void (*progress)(Sink *sink, double done, const char *text); /* optional; "" ends it */
    gboolean (*await_rows)(Sink *sink, GError **error);          /* optional */

    guint64 row_count;
    gboolean in_row;        /* the last row given was a part of a wide row, and more parts follow */
    gboolean only_reported; /* its rows only report work that failed, and are not an answer */
    gboolean opens_rows;    /* it is a screen, where each row can be opened to show all its cells */
    gboolean is_endless;    /* the rows after a flush belong to the same list */
    gint64 progress_due;
    FindingLevel worst;
    GArray *held_notes;  /* NULL unless optional notes wait for the job's end */
    gboolean has_spoken; /* a finding has been given */
};

void sink_begin(Sink *sink, const Heading *heading);

/* One datum for each column. FALSE, with `error` set, tells the job to stop. */
gboolean sink_row(Sink *sink, const Datum *data, GError **error);

void sink_finding(Sink *sink, FindingLevel level, const char *check, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* A note that is shown only as `show` says. A sink that holds no notes gets it at once. */
void sink_optional_note(Sink *sink, NoteShow show, const char *check, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* Optional notes wait from the first call to the second, which gives them as `is_in_doubt` allows.
 */
void sink_hold_notes(Sink *sink);
void sink_release_notes(Sink *sink, gboolean is_in_doubt);

/* A finding as a row of FINDING_COLUMNS. A failure to write it shows when the job ends. */
void sink_check(Sink *sink, FindingLevel level, const char *check, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* How far a long job has got: `done` is from 0 to 1, or NAN. It may be called for every row. */
void sink_progress(Sink *sink, double done, guint64 count, const char *what);

/* Removes the progress from the screen. */
void sink_end_progress(Sink *sink);

/* Shows all rows and findings so far. A job calls it before it waits. */
void sink_flush(Sink *sink);

/* The same for a job that waits for more rows of the same list, and has no end. FALSE, with `error`
 * set, if nothing reads them any longer. */
gboolean sink_await_rows(Sink *sink, GError **error);

/* Counts a row against --limit, which is 0 for none. TRUE, with a note, if it is one too many. */
gboolean sink_is_past_limit(Sink *sink, guint64 limit);
