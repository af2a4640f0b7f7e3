#include "jobs/schemes/unexplained.h"

#include "base/cancel.h"
#include "base/escape.h"
#include "jobs/schemes/recent_fits.h"
#include "jobs/schemes/table_sample.h"
#include "keys/calls/phones.h"

#define CHECK "stray-keys"
#define ADVICE "`detect --save` remembers every scheme of the table, and lookups then use them all"

enum {
    UNSALTED_PLACES = 4,
    UNSALTED_KEYS = 24, /* if no such keys are there, these add to the sample */
    FAIR_KEYS = 200,
    MOST_BUCKETS = 64, /* that are each checked */
    BUCKET_KEYS = 256,
    /* A region that is down elsewhere in the table must not hold a lookup for long. */
    MAX_SECONDS = 5,
};

/* The start of a key, had it been written with no salt; empty if it has none. */
static Bytes unsalted_start(const Scheme *scheme, Bytes key, GStringChunk *arena)
{
    Decoded decoded;
    g_autoptr(Plan) plan = decode_key(scheme, key, arena, &decoded) && scheme->salt
                               ? plan_new(scheme, &decoded.record, NULL)
                               : NULL;
    gsize length =
        plan && plan->scans->len ? g_array_index(plan->scans, PlanScan, 0).prefix.length : 0;
    return length ? bytes_head(bytes_skip(key, length), length) : BYTES_NONE;
}

/* Keys from before a salt was added sort between the buckets, where an even sample seldom looks.
 * FALSE if that could not be checked. */
static gboolean add_unsalted_keys(const Context *context, const QuickKeys *quick)
{
    const GArray *keys = quick->keys;
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(SampleRange));
    for (guint i = 0; i < keys->len; i += keys->len / UNSALTED_PLACES + 1) {
        Bytes start = unsalted_start(context->scheme, g_array_index(keys, Bytes, i), quick->arena);
        if (start.length)
            g_array_append_vals(ranges, &(SampleRange){start, BYTES_NONE}, 1);
    }
    return sample_ranges(context, ranges, UNSALTED_KEYS, quick->arena, quick->spare, NULL);
}

/* The same context with a deadline. It borrows everything. */
static Context with_deadline(const Context *context, const ChildCancellable *deadline)
{
    Context limited = *context;
    limited.cancellable = deadline->own;
    return limited;
}

static ChildCancellable start_deadline(const Context *context)
{
    return child_cancellable_until(context->cancellable, seconds_from_now(MAX_SECONDS));
}

/* Empty if the scheme explains them all. */
static Bytes find_misfit(const Scheme *scheme, const GArray *keys, GStringChunk *arena)
{
    for (guint i = 0; i < keys->len; i++)
        if (!fit_explains_key(scheme, g_array_index(keys, Bytes, i), arena))
            return g_array_index(keys, Bytes, i);
    return BYTES_NONE;
}

/* Half of a quick look is at the newest rows. If only those are wrong, most of the table fits. */
static void measure_fairly(Context *context, QuickKeys *quick)
{
    g_auto(Sampler) sampler = context_sampler(context);
    g_autoptr(WeightedKeys) sample = row_sample_read_keys(&sampler, SAMPLE_FOR_TYPES);
    if (!sampler_finish(&sampler, NULL, NULL))
        return;
    g_autoptr(GArray) picked = weighted_keys_pick(sample, FAIR_KEYS);
    if (fit_measure(context->scheme, picked).verdict < FIT_MOST)
        return;
    for (guint i = 0; i < picked->len; i++)
        g_array_append_vals(
            quick->keys, (Bytes[]){bytes_copy(quick->arena, g_array_index(picked, Bytes, i))}, 1);
    context->fit = fit_measure(context->scheme, quick->keys);
    context->fit.verdict = FIT_MOST;
}

void unexplained_measure(Context *context, QuickKeys *quick)
{
    Fit *fit = &context->fit;
    *fit = fit_measure(context->scheme, quick->keys);
    if (fit->verdict == FIT_NONE && fit->right * 4 >= fit->keys && context->regions)
        measure_fairly(context, quick);
    if (fit->verdict != FIT_ALL)
        return;
    gboolean is_new = FALSE;
    if (!recent_fits_has(context)) {
        g_auto(ChildCancellable) deadline = start_deadline(context);
        Context limited = with_deadline(context, &deadline);
        is_new = add_unsalted_keys(&limited, quick);
    }
    if (find_misfit(context->scheme, quick->spare, quick->arena).length) {
        g_array_append_vals(quick->keys, quick->spare->data, quick->spare->len);
        *fit = fit_measure(context->scheme, quick->keys);
        fit->verdict = FIT_MOST;
    } else if (is_new) {
        recent_fits_add(context);
    }
}

/* `keys` is NULL if the fit was measured before, and has been reported with an example. */
static void report(const Context *context, const GArray *keys, Sink *sink)
{
    g_autofree char *which = fit_explain(&context->fit, keys);
    if (context->fit.verdict == FIT_MOST && !fit_shows_other_writer(&context->fit)) {
        if (keys)
            sink_finding(sink, FINDING_NOTE, CHECK, "%s; `scan` shows such rows", which);
        return;
    }
    sink_finding(sink, FINDING_REJECTED, CHECK,
                 "this answer may miss rows: the scheme %s fits %s of the table, but %s. " ADVICE,
                 context->scheme->name, context->fit.verdict == FIT_MOST ? "most" : "a part",
                 which);
}

static gboolean note_unchecked(const Context *context, const GError *failure, Sink *sink,
                               GError **error)
{
    if (g_cancellable_set_error_if_cancelled(context->cancellable, error))
        return FALSE;
    sink_finding(sink, FINDING_NOTE, "keys-not-checked",
                 "the rest of the table was not checked for keys of another scheme: %s",
                 failure->domain == G_IO_ERROR ? "it did not answer in time" : failure->message);
    return TRUE;
}

gboolean unexplained_check(Context *context, Sink *sink, GError **error)
{
    if (context->fit.verdict == FIT_NONE && recent_fits_has(context))
        return TRUE;
    g_auto(QuickKeys) quick = {0};
    if (context->fit.verdict == FIT_NONE) {
        sink_flush(sink);
        g_auto(ChildCancellable) deadline = start_deadline(context);
        Context limited = with_deadline(context, &deadline);
        g_autoptr(GError) failure = NULL;
        gboolean is_read = quick_keys_read(&quick, &limited, &failure);
        context->regions = limited.regions;
        if (!is_read)
            return note_unchecked(context, failure, sink, error);
        unexplained_measure(context, &quick);
    }
    if (context->fit.right < context->fit.keys)
        report(context, quick.keys, sink);
    return !g_cancellable_set_error_if_cancelled(context->cancellable, error);
}

gboolean unexplained_unsalted_range(const Plan *plan, Bytes *start, Bytes *stop)
{
    *start = *stop = BYTES_NONE;
    for (guint i = 0; i < plan->scans->len; i++) {
        const PlanScan *scan = &g_array_index(plan->scans, PlanScan, i);
        if (scan->prefix.length == 0 || !bytes_has_prefix(scan->stop, scan->prefix))
            return FALSE;
        Bytes low = bytes_skip(scan->start, scan->prefix.length);
        Bytes high = bytes_skip(scan->stop, scan->prefix.length);
        if (i == 0 || bytes_compare(low, *start) < 0)
            *start = low;
        if (bytes_compare(high, *stop) > 0)
            *stop = high;
    }
    return plan->reach == PLAN_BOUNDED && stop->length > 0;
}

gboolean unexplained_check_unsalted(const Context *context, const Plan *plan, Sink *sink,
                                    GError **error)
{
    Bytes start;
    Bytes stop;
    if (!unexplained_unsalted_range(plan, &start, &stop))
        return TRUE;
    g_auto(ChildCancellable) deadline = start_deadline(context);
    Context limited = with_deadline(context, &deadline);
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    g_autoptr(GArray) keys = g_array_new(FALSE, FALSE, sizeof(Bytes));
    g_autoptr(GError) failure = NULL;
    if (!sample_range(&limited, (SampleRange){start, stop}, arena, keys, &failure))
        return note_unchecked(context, failure, sink, error);
    Bytes misfit = find_misfit(context->scheme, keys, arena);
    g_autofree char *key = escape(bytes_head(misfit, 120), ESCAPE_KEY);
    if (misfit.length)
        sink_finding(sink, FINDING_REJECTED, "unsalted-rows",
                     "this answer misses rows that are stored with no salt, such as '%s'. " ADVICE,
                     key);
    return TRUE;
}

static gboolean time_follows_salt(const Scheme *scheme)
{
    for (guint i = 0; scheme->salt && i < scheme->segment_count; i++)
        if (scheme->segments[i]->reversible && scheme->segments[i]->fields)
            return scheme->segments[i]->fields == scheme_time_bit(scheme);
    return FALSE;
}

/* Where the plan's rows would be in each bucket, as an array of SampleRange. */
static GArray *ranges_in_buckets(const Plan *plan, const Plan *buckets, GStringChunk *arena)
{
    GArray *ranges = g_array_new(FALSE, FALSE, sizeof(SampleRange));
    Bytes start;
    Bytes stop;
    gboolean is_bounded = unexplained_unsalted_range(plan, &start, &stop);
    for (guint i = 0; i < buckets->scans->len; i++) {
        const PlanScan *bucket = &g_array_index(buckets->scans, PlanScan, i);
        SampleRange range = {bucket->start, bucket->stop};
        if (is_bounded)
            range = (SampleRange){bytes_join(arena, bucket->prefix, start),
                                  bytes_join(arena, bucket->prefix, stop)};
        g_array_append_val(ranges, range);
    }
    return ranges;
}

/* Where the time follows the salt, the lowest bucket is enough. It has a share of all the rows of
 * the period, whatever the writer's number of buckets was. Otherwise each bucket costs a call,
 * which the lookup of a phone's calls must not wait for. A known writer's salt needs no check. */
gboolean unexplained_check_buckets(const Context *context, const Plan *plan, Sink *sink,
                                   GError **error)
{
    const Scheme *scheme = context->scheme;
    gboolean is_by_time = time_follows_salt(scheme);
    if (scheme->writer || (!is_by_time && phones_come_first(scheme)))
        return TRUE;
    g_autoptr(Plan) buckets = plan_buckets(scheme);
    if (!buckets || plan->scans->len >= buckets->scans->len ||
        (!is_by_time && buckets->scans->len > MOST_BUCKETS))
        return TRUE;

    g_auto(ChildCancellable) deadline = start_deadline(context);
    Context limited = with_deadline(context, &deadline);
    g_autoptr(GStringChunk) arena = g_string_chunk_new(4096);
    g_autoptr(GArray) ranges = ranges_in_buckets(plan, buckets, arena);
    g_autoptr(GArray) keys = g_array_new(FALSE, FALSE, sizeof(Bytes));
    g_autoptr(GError) failure = NULL;
    if (is_by_time)
        sample_throughout(&limited, g_array_index(ranges, SampleRange, 0), arena, keys, &failure);
    else
        sample_ranges(&limited, ranges, BUCKET_KEYS, arena, keys, &failure);
    Bytes misfit = find_misfit(scheme, keys, arena);
    if (!misfit.length)
        return !failure || note_unchecked(context, failure, sink, error);
    g_autofree char *key = escape(bytes_head(misfit, 120), ESCAPE_KEY);
    sink_finding(sink, FINDING_REJECTED, CHECK,
                 "this answer may miss rows: some rows in its key range have another salt than the "
                 "scheme %s gives, such as '%s'. " ADVICE,
                 scheme->name, key);
    return TRUE;
}
