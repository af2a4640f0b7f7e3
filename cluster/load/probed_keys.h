/* The keys that a probe collected by one method: a scan, or the calls in flight. */
#pragma once

#include "keys/detect/hot_keys.h"

typedef struct {
    GArray *keys; /* of TimedKey */
    GStringChunk *arena;
    gboolean complete; /* it was not stopped by a limit */
    guint64 examined;  /* rows read, or polls made */
    gboolean backed_off;
    const char *client; /* in `arena`: the address that sent most of the calls in flight, or NULL */
    GError *failure;    /* what stopped it early */
} ProbedKeys;

enum {
    PROBED_KEYS_MAX = 100000
};

/* The caller clears the result. */
ProbedKeys probed_keys_new(void);
void probed_keys_clear(ProbedKeys *probed);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ProbedKeys, probed_keys_clear)

/* Copies the key. Does nothing once there are PROBED_KEYS_MAX. */
void probed_keys_add(ProbedKeys *probed, Bytes key, gint64 time);
