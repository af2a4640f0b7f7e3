#include "jobs/copying/schemes.h"

#include "base/error.h"
#include "jobs/known_writers/writers.h"
#include "jobs/schemes/choose.h"
#include "jobs/schemes/from_writer.h"
#include "jobs/schemes/guess.h"
#include "jobs/schemes/key_sample.h"
#include "jobs/schemes/table_sample.h"

static gboolean refuse_writer(const Context *context, const char *title, GError **error)
{
    return user_fail(error,
                     "%s is managed by %s, which could not read rows with other keys. Change the "
                     "key through that program, or copy the table without --to-scheme",
                     context->table, title);
}

/* `misfit` says why no known scheme will do. */
static gboolean take_guess(Context *context, GError **misfit, Sink *sink, GError **error)
{
    g_auto(Guess) guess = {0};
    if (!context_need_whole_sample(context, sink, error) || !guess_scheme(context, &guess, error))
        return FALSE;
    if (guess.fit.verdict == FIT_NONE)
        return call_succeeded(misfit, error);
    context->scheme = g_steal_pointer(&guess.scheme);
    sink_finding(sink, FINDING_NOTE, "scheme-guessed",
                 "the key of %s is guessed to be %s; if that is wrong, give its scheme with -s",
                 context->table, context->scheme->key_text);
    return TRUE;
}

static gboolean find_old_scheme(Context *context, gboolean may_guess, Sink *sink, GError **error)
{
    g_autoptr(GError) failure = NULL;
    if (context_need_scheme(context, sink, &failure))
        return TRUE;
    return may_guess && error_is(failure, ERROR_MISFIT) ? take_guess(context, &failure, sink, error)
                                                        : call_succeeded(&failure, error);
}

/* Within one table, an earlier run may have written most of the keys. */
static gboolean check_layout(Context *from, const Scheme *also, const GArray *keys, Sink *sink,
                             GError **error)
{
    Fit fit = fit_measure(from->scheme, keys);
    guint laid_out = fit.laid_out + (also ? fit_measure(also, keys).laid_out : 0);
    if (laid_out * 4 >= fit.keys * 3 && (also || fit.right > 0 || fit.keys == 0))
        return TRUE;
    from->fit.verdict = FIT_NONE;
    return context_need_fit(from, sink, error);
}

gboolean pair_find_schemes(Context *from, Context *to, const char *name, gboolean is_one_table,
                           Sink *sink, GError **error)
{
    g_auto(QuickKeys) quick = {0};
    if (!quick_keys_read(&quick, from, error))
        return FALSE;
    const char *title = from_writer_title(from, quick.keys);
    if (title)
        return refuse_writer(from, title, error);
    /* A guess could change once the table has both kinds of key. */
    if (!find_old_scheme(from, !is_one_table, sink, error) ||
        !(to->scheme = context_read_new_scheme(from, name, error)))
        return FALSE;
    const Writer *writer = writer_of(from->scheme);
    if (writer)
        return refuse_writer(from, writer->title, error);
    if (to->scheme->writer)
        return user_fail(
            error,
            "the scheme %s describes a table of %s, and only that program can write such a table",
            to->scheme->name, to->scheme->writer);
    return check_layout(from, is_one_table ? to->scheme : NULL, quick.keys, sink, error);
}
