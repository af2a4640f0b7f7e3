/* Works out the scheme or schemes of some keys. layout/ cuts the keys into fields, salt/ searches
 * for a formula, and proof.h says whether chance could explain it. docs/limits.md says how often
 * the result is right. */
#pragma once

#include <gio/gio.h>

#include "keys/detect/columns.h"
#include "keys/detect/detection.h"
#include "keys/detect/hot_keys.h"

typedef struct {
    GArray *detections; /* of Detection, the largest share first; at least one */
    guint other_keys;   /* how many keys fit none of them */
    char *doubt;        /* why the evidence is too thin for them to be believed; or NULL */
} DetectedSchemes;

/* `keys` is an array of TimedKey, whose time is 0 where it is unknown. `weights` says for each how
 * many rows it stands for, as a double; NULL is 1 for all. There is a best guess even from a few
 * keys, and only being cancelled is a failure. */
gboolean detect_schemes(const GArray *keys, const GArray *weights, DetectedSchemes *found,
                        GCancellable *cancellable, GError **error);
void detected_schemes_clear(DetectedSchemes *found);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DetectedSchemes, detected_schemes_clear)
