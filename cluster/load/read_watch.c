#include "cluster/load/read_watch.h"

#include "base/cancel.h"
#include "base/lock.h"
#include "cluster/load/read_tracker.h"

struct ReadWatch {
    ReadMeter *meter; /* NULL if the source has none */
    GCancellable *stop;

    GMutex lock; /* guards all below */
    gboolean is_wanted;
    GThread *thread;
    Load *latest; /* the last that had servers */
    ReadTracker *tracker;
    GError *failure; /* of the last reading */
};

static Load *latest_load(ReadWatch *watch)
{
    LOCK_FOR_SCOPE(&watch->lock);
    return load_ref(watch->latest);
}

static void take_reading(ReadWatch *watch)
{
    g_autoptr(Load) load = latest_load(watch);
    g_autofree ServerCounters *servers = g_new(ServerCounters, load->servers->len);
    guint count = 0;
    for (guint i = 0; i < load->servers->len; i++) {
        const ServerLoad *server = load_server(load, i);
        if (server->regions && !server->silent)
            servers[count++] = (ServerCounters){
                server->instance, server->web,
                .tables = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                .sent = -1};
    }
    GError *failure = NULL;
    watch->meter->read(watch->meter, servers, count, watch->stop, &failure);
    LOCK_FOR_SCOPE(&watch->lock);
    read_tracker_update(watch->tracker, servers, count, watch->latest);
    g_clear_error(&watch->failure);
    watch->failure = failure;
    for (guint i = 0; i < count; i++)
        g_hash_table_unref(servers[i].tables);
}

static gpointer work(gpointer data)
{
    ReadWatch *watch = data;
    do
        take_reading(watch);
    while (cancellable_sleep_until(watch->stop,
                                   seconds_from_now((double)watch->meter->period / 1000), NULL));
    return NULL;
}

static void start_if_due(ReadWatch *watch)
{
    if (watch->meter && watch->is_wanted && watch->latest && !watch->thread)
        watch->thread = g_thread_new("reads", work, watch);
}

ReadWatch *read_watch_new(Source *source, const MeterOptions *options)
{
    ReadWatch *watch = g_new(ReadWatch, 1);
    const LiveLoad *live = source->live;
    *watch = (ReadWatch){
        .meter = live && live->open_read_meter ? live->open_read_meter(source, options) : NULL,
        .stop = g_cancellable_new(),
        .tracker = read_tracker_new(source->own_reads)};
    g_mutex_init(&watch->lock);
    return watch;
}

void read_watch_free(ReadWatch *watch)
{
    g_cancellable_cancel(watch->stop);
    g_clear_pointer(&watch->thread, g_thread_join);
    if (watch->meter && watch->meter->clear)
        watch->meter->clear(watch->meter);
    g_free(watch->meter);
    g_object_unref(watch->stop);
    g_mutex_clear(&watch->lock);
    g_clear_pointer(&watch->latest, load_unref);
    read_tracker_free(watch->tracker);
    g_clear_error(&watch->failure);
    g_free(watch);
}

void read_watch_want(ReadWatch *watch)
{
    LOCK_FOR_SCOPE(&watch->lock);
    watch->is_wanted = TRUE;
    start_if_due(watch);
}

void read_watch_fill(ReadWatch *watch, Load *load)
{
    LOCK_FOR_SCOPE(&watch->lock);
    if (watch->meter && load->servers->len)
        read_tracker_fill(watch->tracker, load);
    load->reads_problem = load_keep(load, watch->failure ? watch->failure->message : NULL);
}

void read_watch_follow(ReadWatch *watch, Load *load)
{
    LOCK_FOR_SCOPE(&watch->lock);
    if (load->servers->len == 0)
        return;
    g_clear_pointer(&watch->latest, load_unref);
    watch->latest = load_ref(load);
    start_if_due(watch);
}
