#include "tui/state/learn/lesson_demo.h"

#include <string.h>

#include "base/error.h"
#include "jobs/command_line/arguments.h"
#include "jobs/output/grid.h"
#include "keys/language/parse/parse.h"
#include "keys/query/period.h"
#include "keys/query/typed.h"
#include "keys/schemes/catalog.h"
#include "lessons/answer.h"
#include "lessons/names.h"
#include "offline/night/night.h"

#define READERS                                                                                    \
    "tables regions lookup bill scan get rank key plan decode splits review why incidents"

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
    *scheme = catalog_load(changes[0] ? changes[0] : "", NULL, error);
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

typedef struct {
    Sink sink;
    Grid *grid;
    GHashTable *cells; /* by COLUMN.LINE, and the first line's by COLUMN too */
} Table;

static void begin_grid(Sink *sink, const Heading *heading)
{
    ((Table *)sink)->grid = grid_new(heading, GRID_LINE_PER_ROW);
}

static gboolean keep_line(Sink *sink, const Datum *data, GError **error G_GNUC_UNUSED)
{
    Table *table = (Table *)sink;
    if (sink->row_count > KEPT_LINES || !grid_fill(table->grid, data, 0))
        return TRUE;
    for (guint i = 0; i < table->grid->columns->len; i++) {
        const GridColumn *column = grid_column(table->grid, i);
        g_autofree char *place = g_strdup_printf("%s.%u", column->title, (guint)sink->row_count);
        names_set(table->cells, place, column->text->str);
        if (sink->row_count == 1)
            names_set(table->cells, column->title, column->text->str);
    }
    return TRUE;
}

/* A lesson may come from anyone, so it reads the demo and nothing else. */
static gboolean check_command(const Request *request, GError **error)
{
    g_auto(GStrv) readers = typed_words(READERS);
    if (!request->job || !g_strv_contains((const char *const *)readers, request->job->name))
        return user_fail(error, "read takes one of these commands: " READERS);
    const char *refused = request->shared.write ? "write" : NULL;
    if (request->shared.connect)
        refused = "connect";
    for (const Option *option = request->job->options; option && option->name; option++)
        if (option->kind == WORD_PATH && request_as_typed(request, option))
            refused = option->name;
    const char *const *scheme = request->shared.scheme.all;
    for (; scheme && *scheme; scheme++) {
        g_autoptr(GBytes) built_in = catalog_text(*scheme);
        if (!built_in)
            return user_fail(error, "a lesson's -s names a built-in scheme, unlike '%s'", *scheme);
    }
    return !refused || user_fail(error, "a lesson cannot use --%s", refused);
}

static gboolean run_command(LessonDemo *demo, const Request *request, GHashTable *cells,
                            GCancellable *cancellable, GError **error)
{
    g_auto(Context) context = {.request = request, .cancellable = g_object_ref(cancellable)};
    gboolean own_scheme = request->shared.scheme.last != NULL;
    /* With a scheme of its own and no table, the command runs without a cluster. */
    if (!own_scheme || request->shared.table) {
        if (!lesson_demo_source(demo, error))
            return FALSE;
        context.source = source_ref(demo->source);
    }
    if (!own_scheme && !request->shared.table && demo->setup.scheme)
        context.scheme = scheme_ref(demo->setup.scheme);
    Table table = {{.begin = begin_grid, .row = keep_line}, NULL, cells};
    GError *failure = NULL;
    job_run(&context, &table.sink, &failure);
    g_clear_pointer(&table.grid, grid_free);
    g_hash_table_insert(cells, g_strdup("lines"),
                        g_strdup_printf("%" G_GUINT64_FORMAT, table.sink.row_count));
    if (failure)
        g_propagate_error(error, failure);
    return !failure;
}

gboolean lesson_demo_read(LessonDemo *demo, const Step *step, GHashTable *names,
                          GCancellable *cancellable, GError **error)
{
    g_auto(GStrv) words = names_expand_words(names, step->text, error);
    g_autoptr(Request) request = words ? arguments_parse((const char *const *)words, error) : NULL;
    g_autoptr(GHashTable) cells = names_new();
    if (!request || !check_command(request, error) ||
        !run_command(demo, request, cells, cancellable, error))
        return FALSE;
    g_auto(GStrv) wanted = typed_words(step->head);
    for (char **word = wanted; *word; word++) {
        g_auto(GStrv) halves = g_strsplit(*word, "=", 2);
        const char *column = halves[1] ? halves[1] : halves[0];
        const char *value = g_hash_table_lookup(cells, column);
        if (!value)
            return user_fail(error, "%s gave no %s", request->job->name, column);
        names_set(names, halves[0], value);
    }
    return TRUE;
}
