#include "jobs/sample/sampler.h"

#include "base/error.h"
#include "base/lock.h"
#include "base/ordered_pool.h"
#include "cluster/rows/pager.h"
#include "cluster/rows/unopened.h"

enum {
    THREADS = 4,
    FEWEST_ITEMS = 16,     /* that are done however late it is */
    USUAL_KEY_BYTES = 128, /* a longer key counts as several */
};

Sampler sampler_new(Source *source, const char *table, const Regions *regions,
                    GCancellable *cancellable)
{
    return (Sampler){source, table, regions, cancellable,
                     .live = live_rows_new(source, table, NULL, cancellable)};
}

void sampler_clear(Sampler *sampler)
{
    live_rows_free(sampler->live);
    g_clear_error(&sampler->failure);
    g_mutex_clear(&sampler->lock);
}

static gboolean is_fatal(const GError *failure)
{
    return failure && !error_is_transient(failure) && !error_is(failure, ERROR_UNASSIGNED);
}

void sampler_note_failure(Sampler *sampler, GError *failure)
{
    LOCK_FOR_SCOPE(&sampler->lock);
    sampler->has_read |= !failure;
    if (is_fatal(failure) && !is_fatal(sampler->failure))
        g_clear_error(&sampler->failure);
    if (!sampler->failure)
        sampler->failure = g_steal_pointer(&failure);
    g_clear_error(&failure);
}

static gboolean check_open(Sampler *sampler, guint index)
{
    const Region *region = regions_at(sampler->regions, index);
    if (!region->is_closed)
        return TRUE;
    g_autofree char *unopened = unopened_describe(region, sampler->table);
    sampler_note_failure(sampler, g_error_new_literal(CLUSTER_ERROR, ERROR_UNASSIGNED, unopened));
    return FALSE;
}

/* A gateway begins a reversed scan in the region that holds its bound. At the end of a region that
 * is the next one, which costs a call and may be down. */
static Bytes below_region_start(const Regions *regions, Bytes key, GStringChunk *arena)
{
    if (!key.length || !bytes_equal(regions_at(regions, regions_find(regions, key))->start, key))
        return key;
    Bytes front = bytes_head(key, key.length - 1);
    char rest[] = "?\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF";
    rest[0] = (char)(key.data[front.length] - 1);
    if (!key.data[front.length] || key.length + sizeof rest > KEY_MAX_LENGTH)
        return key;
    return bytes_join(arena, front, (Bytes){rest, sizeof rest - 1});
}

static void skip_index(Sampler *sampler, Scan *scan, gboolean found_entry)
{
    LOCK_FOR_SCOPE(&sampler->lock);
    sampler->has_index |= found_entry;
    if (sampler->has_index)
        live_rows_narrow(sampler->live, scan);
}

gboolean sampler_prepare_scan(Sampler *sampler, Scan *scan, GStringChunk *arena)
{
    const Regions *regions = sampler->regions;
    skip_index(sampler, scan, FALSE);
    if (!regions)
        return TRUE;
    /* The scan ends before the first closed region, which it would wait for. */
    RegionRange crossed = regions_crossed(regions, scan->start, scan->stop);
    guint count = crossed.last + 1 - crossed.first;
    for (guint i = 0; i < count; i++) {
        guint index = scan->reversed ? crossed.last - i : crossed.first + i;
        if (check_open(sampler, index))
            continue;
        if (i == 0)
            return FALSE;
        if (scan->reversed)
            scan->start = regions_at(regions, index)->end;
        else
            scan->stop = regions_at(regions, index)->start;
        break;
    }
    if (scan->reversed)
        scan->stop = below_region_start(regions, scan->stop, arena);
    return TRUE;
}

/* The part of the range that lies past `key`, in the direction of the read. */
static SampleRange range_past(SampleRange range, Bytes key, gboolean reversed, GStringChunk *arena)
{
    if (reversed)
        return (SampleRange){range.low, bytes_copy(arena, key)};
    return (SampleRange){bytes_next_key(arena, key), range.high};
}

static KeyRun *read_keys(Sampler *sampler, Scan scan, guint count, GError **error)
{
    const SampleRange range = {scan.start, scan.stop};
    KeyRun *run = g_new(KeyRun, 1);
    *run = (KeyRun){g_array_new(FALSE, FALSE, sizeof(TimedKey)), TRUE,
                    .arena = g_string_chunk_new(1024)};
    scan.table = sampler->table;
    scan.keys_only = TRUE;
    if (!bytes_before_stop(range.low, range.high) ||
        !sampler_prepare_scan(sampler, &scan, run->arena))
        return run;

    Pager pager = pager_new(&scan, 0);
    GError *failure = NULL;
    gsize room = (gsize)count * USUAL_KEY_BYTES;
    for (gboolean more = TRUE; more && room && run->keys->len < count;) {
        g_autoptr(Page) page = pager_next(&pager, sampler->source, count - run->keys->len,
                                          sampler->cancellable, &failure);
        guint taken = 0;
        for (; page && taken < page->rows->len && room; taken++) {
            const Row *row = page_row(page, taken);
            room -= MIN(row->key.length, room);
            if (live_rows_is_index_entry(row)) {
                skip_index(sampler, &pager.rest, TRUE);
                continue;
            }
            TimedKey key = {bytes_copy(run->arena, row->key),
                            row->cell_count ? row->cells->timestamp : 0};
            g_array_insert_val(run->keys, scan.reversed ? 0 : run->keys->len, key);
        }
        more = page && (page->more || taken < page->rows->len);
        run->is_all = !more || run->keys->len == 0;
        /* Under a rate cap, a long run would take long past the deadline. */
        more = more && (run->keys->len == 0 || !sampler_is_stopped(sampler));
    }
    pager_clear(&pager);
    if (!run->is_all)
        run->rest = range_past(range, key_run_at(run, scan.reversed ? 0 : run->keys->len - 1),
                               scan.reversed, run->arena);
    if (scan.with_hidden && error_is_refusal(failure))
        g_propagate_error(error, failure);
    else
        sampler_note_failure(sampler, failure);
    return run;
}

static KeyRun *read_live_keys(Sampler *sampler, SampleRange range, guint count, gboolean reversed)
{
    const Scan scan = {.start = range.low, .stop = range.high, .reversed = reversed};
    return read_keys(sampler, scan, count, NULL);
}

KeyRun *sampler_first_keys(Sampler *sampler, SampleRange range, guint count)
{
    return read_live_keys(sampler, range, count, FALSE);
}

/* Up to `count` live keys among the first `stored_rows` rows, which may be dead. `is_short` says
 * that dead ones took the place of some. */
static KeyRun *read_in_window(Sampler *sampler, Scan scan, guint count, guint stored_rows,
                              gboolean *is_short)
{
    const SampleRange range = {scan.start, scan.stop};
    g_autoptr(GError) refusal = NULL;
    scan.with_hidden = TRUE;
    g_autoptr(KeyRun) stored = read_keys(sampler, scan, stored_rows, &refusal);
    *is_short = FALSE;
    if (!refusal && stored->keys->len == 0)
        return g_steal_pointer(&stored);
    if (refusal || stored->is_all)
        return read_live_keys(sampler, range, count, scan.reversed);

    const SampleRange window = {key_run_at(stored, 0),
                                bytes_next_key(stored->arena, key_run_last(stored))};
    KeyRun *live = read_live_keys(sampler, window, count, scan.reversed);
    const KeyRun *reached = live->is_all ? stored : live;
    Bytes farthest = key_run_at(reached, scan.reversed ? 0 : reached->keys->len - 1);
    *is_short = live->is_all && live->keys->len < MIN(count, stored->keys->len);
    live->rest = range_past(range, farthest, scan.reversed, live->arena);
    live->is_all = FALSE;
    return live;
}

KeyRun *sampler_nearby_keys(Sampler *sampler, SampleRange range, guint count, gboolean from_end)
{
    const Scan scan = {.start = range.low, .stop = range.high, .reversed = from_end};
    gboolean is_short;
    KeyRun *run = read_in_window(sampler, scan, count, count, &is_short);
    if (!is_short || sampler_is_stopped(sampler))
        return run;
    key_run_free(run);
    run = read_in_window(sampler, scan, count, count + MANY_MARKERS, &is_short);
    if (is_short)
        known_tables_note_dead_rows(sampler->source->known_tables, sampler->table);
    return run;
}

gboolean sampler_has_given_up(const Sampler *sampler)
{
    g_auto(KnownTable) known = known_tables_get(sampler->source->known_tables, sampler->table);
    return known.has_dead_rows;
}

KeyRun *sampler_last_keys(Sampler *sampler, SampleRange range, guint count)
{
    return sampler_has_given_up(sampler) ? sampler_nearby_keys(sampler, range, count, TRUE)
                                         : read_live_keys(sampler, range, count, TRUE);
}

void key_run_free(KeyRun *run)
{
    g_array_unref(run->keys);
    g_string_chunk_free(run->arena);
    g_free(run);
}

Bytes key_run_at(const KeyRun *run, guint index)
{
    return g_array_index(run->keys, TimedKey, index).key;
}

Bytes key_run_last(const KeyRun *run)
{
    return key_run_at(run, run->keys->len - 1);
}

static gboolean may_go_on(Sampler *sampler, guint items_begun)
{
    LOCK_FOR_SCOPE(&sampler->lock);
    gboolean is_late = sampler->deadline && g_get_monotonic_time() > sampler->deadline;
    if (is_fatal(sampler->failure))
        return FALSE;
    /* Each read of a server that is down may take the whole time-out. */
    return !is_late || (items_begun < FEWEST_ITEMS && !error_is_transient(sampler->failure));
}

gboolean sampler_is_stopped(Sampler *sampler)
{
    return !may_go_on(sampler, FEWEST_ITEMS);
}

void sampler_each(Sampler *sampler, const GPtrArray *items, GFunc read, GFunc take, gpointer data)
{
    /* One read needs no thread. */
    if (items->len == 1 && may_go_on(sampler, 0)) {
        read(items->pdata[0], data);
        take(items->pdata[0], data);
        return;
    }
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autofree gpointer *mixed = g_memdup2(items->pdata, items->len * sizeof(gpointer));
    g_autoptr(OrderedPool) pool = ordered_pool_new(THREADS, read, data);
    for (guint i = 0; i < items->len && may_go_on(sampler, i); i++) {
        gint32 chosen = g_rand_int_range(random, (gint32)i, (gint32)items->len);
        ordered_pool_push(pool, mixed[chosen]);
        mixed[chosen] = mixed[i];
        if (ordered_pool_is_full(pool))
            take(ordered_pool_take(pool), data);
    }
    for (gpointer item; (item = ordered_pool_take(pool));)
        take(item, data);
}

GArray *sampler_open_ranges(Sampler *sampler, guint most)
{
    GArray *ranges = g_array_new(FALSE, FALSE, sizeof(SampleRange));
    guint64 count = sampler->regions->items->len;
    gboolean follows_open = FALSE;
    for (guint i = 0; i < count; i++) {
        const Region *region = regions_at(sampler->regions, i);
        gboolean joins = follows_open && (guint64)i * most / count == (i - 1ULL) * most / count;
        follows_open = check_open(sampler, i);
        if (follows_open && joins)
            g_array_index(ranges, SampleRange, ranges->len - 1).high = region->end;
        else if (follows_open)
            g_array_append_vals(ranges, &(SampleRange){region->start, region->end}, 1);
    }
    return ranges;
}

gboolean sampler_finish(Sampler *sampler, char **problem, GError **error)
{
    /* Every region of a disabled table is closed. */
    if (!sampler->has_read && error_is(sampler->failure, ERROR_UNASSIGNED)) {
        g_autoptr(TableInfo) info =
            source_describe(sampler->source, sampler->table, sampler->cancellable, error);
        if (!info)
            return FALSE;
    }
    if (is_fatal(sampler->failure) || !sampler->has_read)
        return call_succeeded(&sampler->failure, error);
    if (problem && sampler->failure)
        *problem = g_strdup(sampler->failure->message);
    return TRUE;
}
