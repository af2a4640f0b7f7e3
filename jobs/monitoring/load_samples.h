/* Load figures for jobs: samples for those that take -n and -d, and the sizes of regions. */
#pragma once

#include "jobs/core/context.h"

typedef struct {
    guint64 samples;
    double delay;
} SamplingOptions;

/* clang-format off */
#define DELAY_OPTION \
    {"delay", 'd', "SECONDS", "the time between samples (default: as often as the servers report)", \
     SECONDS_IN(SamplingOptions, delay)}
#define SAMPLING_OPTIONS \
    {"samples", 'n', "N", "how many samples to take", NUMBER_IN(SamplingOptions, samples), \
     .usual = 1}, \
    DELAY_OPTION
/* clang-format on */

typedef struct {
    Context *context;
    guint64 wanted;
    guint64 taken;
    Load *load; /* the latest */
} Sampling;

gboolean sampling_start(Sampling *sampling, Context *context, GError **error);
/* Waits for the next sample. FALSE after the last, and after a failure, which sets `error`. */
gboolean sampling_next(Sampling *sampling, GError **error);
/* Replaces `*load` with later ones until it has its bytes and read times. Unless they are `needed`,
 * it waits only if there are signs of a heavy or a slow table. */
gboolean sampling_await_reads(const Context *context, Load **load, gboolean needed, Sink *sink,
                              GError **error);
void sampling_clear(Sampling *sampling);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sampling, sampling_clear)

/* A load with the sizes of the regions of the context's table, and perhaps no rates yet. It is
 * NULL, with a note, if no figures come soon. The caller owns a reference. */
Load *sampling_sizes(Context *context, Sink *sink);

/* Fails if the load has never had any figures. */
gboolean sampling_need_figures(const Load *load, GError **error);
/* The scheme of the context's table. Unless one was named, it is no failure if none fits. */
gboolean sampling_find_scheme(Context *context, Sink *sink, GError **error);
