#include "tui/state/learn/lesson_demo.h"

#include <string.h>

#include "base/error.h"
#include "base/escape.h"
#include "base/format.h"
#include "jobs/command_line/arguments.h"
#include "jobs/output/grid.h"
#include "keys/parse/parse.h"
#include "keys/query/period.h"
#include "keys/query/typed.h"
#include "keys/schemes/builtin.h"
#include "lessons/answer.h"
#include "lessons/names.h"
#include "offline/night/night.h"

#define READERS                                                                                    \
    "tables regions lookup bill scan get count rank key plan decode splits review why incidents "  \
    "health"

enum {
    KEPT_LINES = 100,
    MAX_RATE = 10000,
    MAX_PHONE_DIGITS = 15
};

struct LessonDemo {
    DemoSetup setup;   /* its schemes and its caller are owned */
    gboolean is_night; /* it is the recording of a night, and has no rows */
    Source *source;    /* NULL until it is needed */
};

LessonDemo *lesson_demo_new(void)
{
    return g_atomic_rc_box_new0(LessonDemo);
}

LessonDemo *lesson_demo_ref(LessonDemo *demo)
{
    return g_atomic_rc_box_acquire(demo);
}

static void clear(gpointer data)
{
    LessonDemo *demo = data;
    g_clear_pointer(&demo->source, source_unref);
    g_clear_pointer(&demo->setup.scheme, scheme_unref);
    g_clear_pointer(&demo->setup.stray_scheme, scheme_unref);
    g_free((char *)demo->setup.caller);
}

void lesson_demo_unref(LessonDemo *demo)
{
    g_atomic_rc_box_release_full(demo, clear);
}

/* Whether two lines of a scheme say the same thing: the key, the splits, or one let or column. */
static gboolean replaces(const char *change, const char *line)
{
    g_auto(GStrv) a = typed_words(change);
    g_auto(GStrv) b = typed_words(line);
    return a[0] && b[0] && g_str_equal(a[0], b[0]) &&
           (g_strv_contains((const char *const[]){"key", "splits", "zone", NULL}, a[0]) ||
            g_strcmp0(a[1], b[1]) == 0);
}

/* `text` is a built-in scheme's name, and under it the lines that differ. */
static gboolean set_scheme(Scheme **scheme, const char *name, const char *text, GError **error)
{
    g_auto(GStrv) changes = g_strsplit(text, "\n", -1);
    g_clear_pointer(scheme, scheme_unref);
    *scheme = builtin_scheme_parse(changes[0] ? changes[0] : "", NULL, error);
    if (!*scheme || !changes[1])
        return *scheme != NULL;
    g_auto(GStrv) lines = g_strsplit((*scheme)->text, "\n", -1);
    g_autoptr(GString) changed = g_string_new(NULL);
    for (char **line = lines; *line; line++) {
        char **change = changes + 1;
        while (*change && !replaces(*change, *line))
            change++;
        if (**line && **line != '#')
            g_string_append_printf(changed, "%s\n", *change ? g_strstrip(*change) : *line);
        if (*change)
            **change = '\0';
    }
    for (char **change = changes + 1; *change; change++)
        if (**change)
            g_string_append_printf(changed, "%s\n", g_strstrip(*change));
    scheme_unref(*scheme);
    *scheme = scheme_parse(name, bytes_of_string(changed), NULL, error);
    return *scheme != NULL;
}

static gboolean set_traffic(TrafficMix *mix, const char *text, GError **error)
{
    g_auto(GStrv) words = typed_words(text);
    guint *const rates[] = {&mix->writes, &mix->reads, &mix->hot_writes};
    for (guint i = 0; words[i]; i++) {
        guint64 rate = 0;
        if (i >= G_N_ELEMENTS(rates) ||
            !g_ascii_string_to_unsigned(words[i], 10, i == 0, MAX_RATE, &rate, NULL))
            return user_fail(error,
                             "expected traffic WRITES [READS [CALLER-WRITES]], each a second "
                             "and at most %d",
                             MAX_RATE);
        *rates[i] = (guint)rate;
    }
    return TRUE;
}

static gboolean set_troubles(DemoSetup *setup, const char *text, GError **error)
{
    guint64 variant = 0;
    if (!g_ascii_string_to_unsigned(text, 10, 0, G_MAXINT32, &variant, NULL))
        return user_fail(error, "expected troubles NUMBER");
    setup->is_troubled = TRUE;
    setup->variant = (guint)variant;
    return TRUE;
}

static gboolean set_caller(DemoSetup *setup, const char *text, GError **error)
{
    g_free((char *)setup->caller);
    setup->caller = answer_normalise(ANSWER_PHONE, text, error);
    return setup->caller && (strlen(setup->caller) <= MAX_PHONE_DIGITS ||
                             user_fail(error, "a phone has at most %d digits", MAX_PHONE_DIGITS));
}

gboolean lesson_demo_set(LessonDemo *demo, const Lesson *lesson, const Step *step,
                         GHashTable *names, GError **error)
{
    DemoSetup *setup = &demo->setup;
    g_autofree char *text = names_expand(names, step->text, error);
    g_clear_pointer(&demo->source, source_unref);
    if (!text)
        return FALSE;
    if (step->kind == STEP_TRAFFIC)
        return set_traffic(&setup->mix, text, error);
    if (step->kind == STEP_TROUBLES)
        return set_troubles(setup, text, error);
    demo->is_night |= step->kind == STEP_NIGHT;
    if (step->kind == STEP_CALLER || step->kind == STEP_NIGHT)
        return set_caller(setup, text, error);
    if (step->kind != STEP_STRAY) {
        setup->announced = step->kind == STEP_SCHEME;
        return set_scheme(&setup->scheme, lesson->name, text, error);
    }
    g_autofree char *when = names_expand(names, step->head, error);
    Period period;
    if (!when || !set_scheme(&setup->stray_scheme, lesson->name, text, error) ||
        !period_parse(when, setup->stray_scheme->zone, &period, error))
        return FALSE;
    setup->stray = period.span;
    return TRUE;
}

Source *lesson_demo_source(LessonDemo *demo, GError **error)
{
    if (!demo->source)
        demo->source = demo->is_night ? night_open(demo->setup.caller, error)
                                      : demo_open_with("demo", &demo->setup, error);
    return demo->source;
}

/* Takes from a command's rows the values that a read step asks for. */
typedef struct {
    Sink sink;
    Heading heading;
    GStrv wanted;       /* each is COLUMN, for the first row, or COLUMN.ROW */
    GHashTable *values; /* of those that were found */
} ValueSink;

static void keep_heading(Sink *sink, const Heading *heading)
{
    ((ValueSink *)sink)->heading = *heading;
}

/* The text of a column that holds several cells, such as `cells` or `f:*`, or none. Only a table
 * has such a column, so this is the table's text. */
static gboolean append_joined_cells(Heading heading, const Datum *cells, const char *name,
                                    GString *out)
{
    heading.columns = (const JobColumn[]){{.name = "cells", .kind = COLUMN_CELLS}, {0}};
    Grid *grid = grid_new(NULL, &heading, GRID_LINE_PER_ROW);
    gboolean found = FALSE;
    for (guint i = 0; !found && i < grid->columns->len; i++) {
        found = g_str_equal(grid_column(grid, i)->title, name) && grid_fill(grid, cells, 0);
        g_string_append(out, found ? grid_column(grid, i)->text->str : "");
    }
    grid_free(grid);
    return found;
}

static void append_cell(const Heading *heading, Bytes key, const Cell *cell, GString *out)
{
    Typed typed = cell_reader_read(heading->types, key, cell);
    typed_append_text(out, &typed);
}

static gboolean append_from_cells(const Heading *heading, const Datum *cells, const char *name,
                                  GString *out)
{
    const Row *row = cells->row;
    for (guint i = 0; heading->cell_columns && i < row->cell_count; i++) {
        g_autofree char *column = escape(row->cells[i].column, ESCAPE_VALUE);
        int place = g_str_equal(column, name)
                        ? cell_columns_place(heading->cell_columns, &row->cells[i])
                        : -1;
        if (place >= 0 &&
            !g_array_index(heading->cell_columns->columns, ColumnPattern, place).is_prefix) {
            append_cell(heading, row->key, &row->cells[i], out);
            return TRUE;
        }
    }
    return append_joined_cells(*heading, cells, name, out);
}

/* FALSE if the column has no value of this name. */
static gboolean append_value(const Heading *heading, const JobColumn *column, const Datum *datum,
                             const char *name, GString *out)
{
    if (column->show == SHOW_IN_JSONL || column->show == SHOW_IN_CSV)
        return FALSE;
    if (column->kind == COLUMN_CELLS)
        return append_from_cells(heading, datum, name, out);
    if (column->kind == COLUMN_FIELDS) {
        int field = scheme_field_named(heading->scheme, name);
        /* A lesson names a field as the scheme does, and not by an alias. */
        if (field < 0 || !g_str_equal(heading->scheme->fields[field].name, name))
            return FALSE;
        if (record_get(datum->record, field))
            scheme_append_value(heading->scheme, field, &datum->record->values[field], out);
        return TRUE;
    }
    if (!g_str_equal(name, column->title ? column->title : column->name))
        return FALSE;
    if (datum->type == DATUM_CELL)
        append_cell(heading, datum->bytes, datum->cell, out);
    else
        grid_append_datum(out, datum);
    return TRUE;
}

static gboolean keep_values(Sink *sink, const Datum *data, GError **error G_GNUC_UNUSED)
{
    const ValueSink *kept = (const ValueSink *)sink;
    if (sink->row_count > KEPT_LINES)
        return TRUE;
    const JobColumn *columns = kept->heading.columns;
    g_autofree char *suffix = g_strdup_printf(".%u", (guint)sink->row_count);
    g_autoptr(GString) text = g_string_new(NULL);
    for (char **wanted = kept->wanted; *wanted; wanted++) {
        gsize cut = g_str_has_suffix(*wanted, suffix) ? strlen(suffix) : 0;
        g_autofree char *name = g_strndup(*wanted, strlen(*wanted) - cut);
        for (guint i = 0; (cut || sink->row_count == 1) && columns[i].name; i++)
            if (append_value(&kept->heading, &columns[i], &data[i], name,
                             g_string_truncate(text, 0)))
                names_set(kept->values, *wanted, text->str);
    }
    return TRUE;
}

/* A lesson may come from anyone, so it reads the demo and nothing else. */
static gboolean check_command(const Request *request, GError **error)
{
    g_auto(GStrv) readers = typed_words(READERS);
    if (!request->job || !g_strv_contains((const char *const *)readers, request->job->name))
        return user_fail(error, "read takes one of these commands: " READERS);
    const char *refused = request->write.allowed ? "write" : NULL;
    if (request->shared.connect)
        refused = "connect";
    for (const Option *option = request->job->options; option && option->name; option++)
        if (option->kind == WORD_PATH && request_as_typed(request, option))
            refused = option->name;
    const char *const *scheme = request->scheme.names.all;
    for (; scheme && *scheme; scheme++) {
        g_autoptr(GBytes) built_in = builtin_scheme_text(*scheme);
        if (!built_in)
            return user_fail(error, "a lesson's -s names a built-in scheme, unlike '%s'", *scheme);
    }
    return !refused || user_fail(error, "a lesson cannot use --%s", refused);
}

static gboolean run_command(LessonDemo *demo, const Request *request, Sink *sink,
                            GCancellable *cancellable, GError **error)
{
    g_auto(Context) context = {.request = request, .cancellable = g_object_ref(cancellable)};
    gboolean own_scheme = request->scheme.names.last != NULL;
    /* With a scheme of its own and no table, the command runs without a cluster. */
    if (!own_scheme || request->shared.table) {
        if (!lesson_demo_source(demo, error))
            return FALSE;
        context.source = source_ref(demo->source);
    }
    if (!own_scheme && !request->shared.table && demo->setup.scheme)
        context.scheme = scheme_ref(demo->setup.scheme);
    GError *failure = NULL;
    job_run(&context, sink, &failure);
    return call_succeeded(&failure, error);
}

gboolean lesson_demo_read(LessonDemo *demo, const Step *step, GHashTable *names,
                          GCancellable *cancellable, GError **error)
{
    g_auto(GStrv) words = names_expand_words(names, step->text, error);
    g_autoptr(Request) request = words ? arguments_parse((const char *const *)words, error) : NULL;
    if (!request || !check_command(request, error))
        return FALSE;
    g_auto(GStrv) targets = names_in(step->head);
    g_auto(GStrv) wanted = names_columns_in(step->head);
    g_autoptr(GHashTable) values = names_new();
    ValueSink kept = {
        {.begin = keep_heading, .row = keep_values}, .wanted = wanted, .values = values};
    if (!run_command(demo, request, &kept.sink, cancellable, error))
        return FALSE;
    names_set(values, "lines", format_whole(kept.sink.row_count).text);
    for (guint i = 0; wanted[i]; i++) {
        const char *value = g_hash_table_lookup(values, wanted[i]);
        if (!value)
            return user_fail(error, "%s gave no %s", request->job->name, wanted[i]);
        names_set(names, targets[i], value);
    }
    return TRUE;
}
