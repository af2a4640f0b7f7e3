#include "net/web/with_health.h"

#include "base/cancel.h"
#include "net/web/health.h"

/* Web ports may be behind a firewall, and the rates must not wait for them. */
#define WAIT_SECONDS 0.4

typedef struct {
    Meter meter;
    Meter *counters;
    Http *http; /* NULL if the pages are not used */
    HealthLog *health;
} Combined;

static Reading *read_both(Meter *meter, GCancellable *cancellable, GError **error)
{
    Combined *combined = (Combined *)meter;
    Meter *counters = combined->counters;
    Reading *reading = counters->read(counters, cancellable, error);
    meter->period = counters->period;
    g_free(meter->label);
    meter->label = g_strdup(counters->label);
    if (reading && combined->http) {
        g_auto(ChildCancellable) briefly =
            child_cancellable_until(cancellable, seconds_from_now(WAIT_SECONDS));
        health_fill(combined->health, combined->http, reading, briefly.own);
    }
    for (guint i = 0; reading && !combined->http && i < reading->servers->len; i++)
        g_array_index(reading->servers, ServerReport, i).web = NULL;
    return reading;
}

static void clear(Meter *meter)
{
    Combined *combined = (Combined *)meter;
    meter_free(combined->counters);
    g_clear_pointer(&combined->http, http_free);
    health_log_free(combined->health);
}

Meter *meter_with_health(Meter *counters, const Access *access)
{
    Combined *combined = g_new(Combined, 1);
    *combined =
        (Combined){*counters, counters, access ? http_new(access, NULL) : NULL, health_log_new()};
    combined->meter.read = read_both;
    combined->meter.clear = clear;
    combined->meter.label = g_strdup(counters->label);
    return &combined->meter;
}
