/* A source with no cluster behind it: made-up tables held in memory, with or without traffic. */
#pragma once

#include "cluster/backend.h"
#include "offline/demo/traffic.h"

/* Takes demo and demo:SCENARIO. A host called demo is reached as demo:PORT. */
extern const Backend DEMO_BACKEND;

/* What a demo holds. If all is zero, it is the plain demo. It borrows all that it points to. */
typedef struct {
    Scheme *scheme;       /* writes the calls; NULL for the default */
    gboolean announced;   /* the source tells its readers that scheme */
    const char *caller;   /* the phone with calls in every month */
    Scheme *stray_scheme; /* writes that phone's rows in the period `stray`; may be NULL */
    Span stray;
    TrafficMix mix;
    gboolean is_troubled; /* it has the tables and the traffic of demo:troubled */
    guint variant;        /* of those troubles */
} DemoSetup;

/* The caller owns a reference. */
Source *demo_open_with(const char *label, const DemoSetup *setup, GError **error);
