#include "jobs/schemes/choose.h"

#include "base/error.h"
#include "jobs/known_writers/writers.h"
#include "jobs/schemes/from_writer.h"
#include "jobs/schemes/recent_fits.h"
#include "jobs/schemes/remembered.h"
#include "jobs/schemes/unexplained.h"
#include "keys/schemes/builtin.h"

enum {
    CERTAIN_INPUTS = 8
};

/* A built-in name wins over a file of that name, which ./NAME reaches. */
Scheme *context_read_scheme(const Context *context, const char *name, GError **error)
{
    const char *const *settings = context->request->scheme.settings.all;
    g_autoptr(GBytes) built_in = builtin_scheme_text(name);
    if (built_in)
        return builtin_scheme_parse(name, settings, error);
    gboolean is_file = g_file_test(name, G_FILE_TEST_EXISTS);
    g_autofree char *remembered =
        !is_file || g_file_test(name, G_FILE_TEST_IS_DIR) ? remembered_path(name) : NULL;
    if (is_file || remembered)
        return remembered_read_file(remembered ? remembered : name, settings, context->cancellable,
                                    error);
    user_fail(error,
              "'%s' is neither a file nor a built-in or remembered scheme; `rowscope schemes` "
              "lists those",
              name);
    return NULL;
}

Scheme *context_read_new_scheme(const Context *context, const char *name, GError **error)
{
    if (g_strcmp0(name, context->request->scheme.names.last) == 0)
        return context->scheme ? scheme_ref(context->scheme)
                               : context_read_scheme(context, name, error);
    g_autoptr(Request) plain = request_new(NULL);
    return context_read_scheme(&(Context){plain, .cancellable = context->cancellable}, name, error);
}

typedef struct {
    Scheme *scheme;
    Fit fit;
    GString *others; /* the names of those that fit just as well */
} Choice;

static void choice_clear(Choice *choice)
{
    g_clear_pointer(&choice->scheme, scheme_unref);
    g_string_free(choice->others, TRUE);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Choice, choice_clear)

static Choice closest_of(const GPtrArray *schemes, const GArray *keys)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    Choice best = {.others = g_string_new(NULL)};
    for (guint i = 0; i < schemes->len; i++) {
        Scheme *scheme = schemes->pdata[i];
        /* It cannot equal one that fits every key, and one key is enough to show that. */
        if (best.fit.verdict == FIT_ALL &&
            !fit_explains_key(scheme, g_array_index(keys, Bytes, 0), arena))
            continue;
        Fit fit = fit_measure(scheme, keys);
        int gain = best.scheme ? fit_compare(&fit, &best.fit) : 1;
        if (gain == 0)
            g_string_append_printf(best.others, "%s%s", best.others->len ? ", " : "", scheme->name);
        if (gain > 0) {
            g_clear_pointer(&best.scheme, scheme_unref);
            best = (Choice){scheme_ref(scheme), fit, g_string_truncate(best.others, 0)};
        }
    }
    return best;
}

/* Of the built-in schemes that have every let in `settings`. */
static Choice closest_built_in(const GArray *keys, const char *const *settings)
{
    g_autoptr(GPtrArray) schemes = g_ptr_array_new_with_free_func((GDestroyNotify)scheme_unref);
    g_auto(GStrv) names = builtin_scheme_names();
    for (char **name = names; *name; name++) {
        Scheme *scheme = builtin_scheme_parse(*name, settings, NULL);
        if (scheme)
            g_ptr_array_add(schemes, scheme);
    }
    return closest_of(schemes, keys);
}

/* The table's remembered schemes as one list, led by the one that fits most keys; or NULL. */
static Scheme *join_remembered(const Context *context, const char *table, const GArray *keys,
                               Sink *sink)
{
    g_autoptr(GPtrArray) schemes =
        remembered_for_table(table, context->request->scheme.settings.all, sink);
    g_auto(Choice) first = closest_of(schemes, keys);
    Scheme *last = first.scheme;
    for (guint i = 0; last && i < schemes->len; i++) {
        Scheme *other = schemes->pdata[i];
        if (other == first.scheme)
            continue;
        if (scheme_has_same_fields(first.scheme, other))
            last = last->next = scheme_ref(other);
        else if (keys->len == 0 || fit_measure(other, keys).right > 0)
            sink_finding(sink, FINDING_WARN, "other-fields",
                         "the remembered scheme %s is not used, because its fields differ from "
                         "those of %s; give both the same field lines, or choose one with -s",
                         other->name, first.scheme->name);
    }
    return g_steal_pointer(&first.scheme);
}

static void check_against(Context *context, QuickKeys *quick, Sink *sink)
{
    unexplained_measure(context, quick);
    g_autofree char *which =
        context->fit.verdict == FIT_MOST ? fit_explain(&context->fit, quick->keys) : NULL;
    if (which)
        sink_finding(sink, FINDING_WARN, "stray-keys",
                     "the scheme %s fits most of the table, but %s", context->scheme->name, which);
    if (context->fit.verdict == FIT_UNTESTED)
        sink_finding(
            sink, FINDING_NOTE, "empty-table",
            "the table %s is empty, so the scheme %s could not be checked against its keys",
            context->table, context->scheme->name);
}

/* `which` names the scheme, as in "the scheme calls". `assumed` may be NULL. */
static void report_choice(const Context *context, const char *which, const char *assumed,
                          Sink *sink)
{
    if (context->fit.verdict == FIT_UNTESTED)
        return;
    sink_optional_note(sink, NOTE_IF_ALONE, "scheme-chosen", "using %s%s%s", which,
                       assumed ? ", which assumes that " : "", assumed ? assumed : "");
    sink_optional_note(sink, NOTE_IF_VERBOSE, "scheme-fit", "that fits %u of %u sampled keys",
                       context->fit.right, context->fit.keys);
}

static void report_remembered(const Context *context, Sink *sink)
{
    g_autofree char *names = scheme_names(context->scheme);
    g_autofree char *which = g_strdup_printf("the remembered %s %s",
                                             context->scheme->next ? "schemes" : "scheme", names);
    report_choice(context, which, NULL, sink);
}

static void report_built_in(const Context *context, Sink *sink)
{
    g_autofree char *assumed = scheme_assumptions(context->scheme);
    g_autofree char *which = g_strconcat("the scheme ", context->scheme->name, NULL);
    report_choice(context, which, assumed, sink);
}

static gboolean take_remembered(Context *context, QuickKeys *quick, Sink *sink)
{
    context->scheme = join_remembered(context, context->table, quick->keys, sink);
    if (!context->scheme)
        return FALSE;
    check_against(context, quick, sink);
    if (context->fit.verdict == FIT_NONE) {
        g_autofree char *names = scheme_names(context->scheme);
        g_autofree char *reason = fit_explain(&context->fit, quick->keys);
        sink_finding(sink, FINDING_WARN, "remembered-misfit",
                     "the table %s does not fit what is remembered for it (%s): %s", context->table,
                     names, reason);
        g_clear_pointer(&context->scheme, scheme_unref);
        return FALSE;
    }
    report_remembered(context, sink);
    return TRUE;
}

static gboolean take_writers(Context *context, QuickKeys *quick, Sink *sink)
{
    context->scheme = from_writer(context, quick->keys, sink);
    if (!context->scheme)
        return FALSE;
    check_against(context, quick, sink);
    const Writer *writer = writer_of(context->scheme);
    g_autofree char *which =
        g_strdup_printf("the scheme from %s's %s", writer->title, writer->keeps_layout_in);
    report_choice(context, which, NULL, sink);
    return TRUE;
}

static gboolean take_known(Context *context, QuickKeys *quick, Sink *sink, GError **error)
{
    const char *const *settings = context->request->scheme.settings.all;
    g_auto(Choice) choice = closest_built_in(quick->keys, settings);
    /* A salt that is right in every key leaves no doubt, and asking the writers takes more calls.
     */
    gboolean is_certain = choice.fit.verdict == FIT_ALL && choice.scheme->salt &&
                          choice.fit.inputs_right >= CERTAIN_INPUTS;
    if (!is_certain && take_writers(context, quick, sink))
        return TRUE;
    if (!choice.scheme) {
        /* No scheme took the settings. The default one says why. */
        context->scheme = builtin_scheme_parse(BUILTIN_SCHEME_DEFAULT, settings, error);
        return context->scheme != NULL;
    }
    context->scheme = scheme_ref(choice.scheme);
    check_against(context, quick, sink);
    if (context->fit.verdict == FIT_NONE) {
        g_autofree char *reason = fit_explain(&choice.fit, quick->keys);
        g_clear_pointer(&context->scheme, scheme_unref);
        return cluster_fail(error, ERROR_MISFIT,
                            "no built-in scheme fits the table %s. Run `detect --save` to find its "
                            "scheme, or give one with -s FILE. The closest is %s, but %s",
                            context->table, choice.scheme->name, reason);
    }
    if (context->fit.verdict == FIT_UNTESTED)
        return TRUE;
    report_built_in(context, sink);
    if (choice.others->len)
        sink_finding(
            sink, FINDING_WARN, "scheme-ambiguous",
            "the scheme %s is used, but the sampled keys fit %s just as well; choose with -s",
            context->scheme->name, choice.others->str);
    return TRUE;
}

static gboolean take_saved(Context *context, GError **error)
{
    Source *source = context->source;
    /* A snapshot has a scheme only if it has just one table. */
    if (past_has_timeline(source) && !context_need_table(context, error))
        return FALSE;
    context->scheme = source->past->scheme(source, context->table, &context->fit);
    return context->scheme ||
           cluster_fail(error, ERROR_MISFIT, "no scheme was saved in this %s; name one with -s",
                        source->past->kind);
}

static gboolean choose_for_table(Context *context, Sink *sink, GError **error)
{
    if (!context_need_source(context, error))
        return FALSE;
    const Source *source = context->source;
    if (source->past)
        return take_saved(context, error);

    g_auto(QuickKeys) quick = {0};
    if (!quick_keys_read(&quick, context, error))
        return FALSE;
    if (source->hints.scheme && !context->request->scheme.settings.all &&
        g_str_equal(context->table, source->hints.table)) {
        context->scheme = scheme_ref(source->hints.scheme);
        context->fit = fit_measure(context->scheme, quick.keys);
        return TRUE;
    }
    gboolean is_chosen =
        take_remembered(context, &quick, sink) || take_known(context, &quick, sink, error);
    gboolean is_clear = is_chosen && context->fit.verdict == FIT_ALL && !context->scheme->next &&
                        !context->scheme->writer && sink->worst < FINDING_WARN;
    recent_fits_set_choice(context, is_clear ? context->scheme->name : "");
    return is_chosen;
}

/* The scheme of that name, if the ordinary choice could still end with it. */
static Scheme *find_chosen(const Context *context, const char *name, gboolean *is_remembered)
{
    const char *const *settings = context->request->scheme.settings.all;
    Sink quiet = {0};
    g_autoptr(GPtrArray) remembered = remembered_for_table(context->table, settings, &quiet);
    *is_remembered = remembered->len > 0;
    if (quiet.worst >= FINDING_WARN || remembered->len > 1)
        return NULL;
    if (*is_remembered)
        return scheme_ref(remembered->pdata[0]);
    g_autoptr(GBytes) text = builtin_scheme_text(name);
    return text ? builtin_scheme_parse(name, settings, NULL) : NULL;
}

gboolean context_try_recent_scheme(Context *context, Sink *sink, GError **error)
{
    if (context->scheme || context->request->scheme.names.last || !context_uses_table(context))
        return TRUE;
    if (!context_need_source(context, error))
        return FALSE;
    if (!context->source->address)
        return TRUE;
    if (!context_need_table(context, error))
        return FALSE;
    g_autofree char *name = recent_fits_choice(context);
    gboolean is_remembered = FALSE;
    context->scheme = name && *name ? find_chosen(context, name, &is_remembered) : NULL;
    if (!context->scheme)
        return TRUE;
    g_auto(QuickKeys) ends = {0};
    if (recent_fits_has(context) && quick_keys_read_ends(&ends, context))
        context->fit = fit_measure(context->scheme, ends.keys);
    if (context->fit.verdict != FIT_ALL)
        g_clear_pointer(&context->scheme, scheme_unref);
    else if (is_remembered)
        report_remembered(context, sink);
    else
        report_built_in(context, sink);
    /* So that an empty answer still gets the whole check. */
    context->fit = (Fit){0};
    return TRUE;
}

gboolean context_assume_scheme(Context *context, Sink *sink, GError **error)
{
    const Request *request = context->request;
    if (context->scheme)
        return TRUE;
    if (request->scheme.names.last) {
        context->scheme = context_read_scheme(context, request->scheme.names.last, error);
        return context->scheme != NULL;
    }
    g_autofree char *table =
        request->shared.table ? table_name_parse(request->shared.table, NULL) : NULL;
    g_autoptr(GArray) no_keys = g_array_new(FALSE, FALSE, sizeof(Bytes));
    context->scheme = table ? join_remembered(context, table, no_keys, sink) : NULL;
    if (!context->scheme)
        context->scheme = context_read_scheme(context, BUILTIN_SCHEME_DEFAULT, error);
    if (context->scheme)
        sink_finding(sink, FINDING_NOTE, "scheme-assumed", "using the scheme %s; -s names another",
                     context->scheme->name);
    return context->scheme != NULL;
}

gboolean context_need_scheme(Context *context, Sink *sink, GError **error)
{
    if (!context->scheme && !context->request->scheme.names.last && context_uses_table(context))
        return choose_for_table(context, sink, error);
    return context_assume_scheme(context, sink, error);
}

gboolean context_need_fit(Context *context, Sink *sink, GError **error)
{
    if (!context_need_scheme(context, sink, error) || !context_need_source(context, error))
        return FALSE;
    if (context->fit.verdict != FIT_NONE || !context->source->reader)
        return TRUE;

    g_auto(QuickKeys) quick = {0};
    if (!quick_keys_read(&quick, context, error))
        return FALSE;
    check_against(context, &quick, sink);
    if (context->fit.verdict != FIT_NONE)
        return TRUE;

    g_auto(Choice) other = closest_built_in(quick.keys, NULL);
    g_autofree char *reason = fit_explain(&context->fit, quick.keys);
    g_autofree char *advice =
        other.fit.verdict == FIT_NONE
            ? g_strdup("No built-in scheme fits either; `detect` may find the table's scheme")
            : g_strdup_printf("-s %s fits", other.scheme->name);
    return cluster_fail(error, ERROR_MISFIT, "the scheme %s does not fit the table %s: %s. %s",
                        context->scheme->name, context->table, reason, advice);
}
