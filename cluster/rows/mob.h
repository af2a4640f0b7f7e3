/* A MOB family keeps its large values in files of their own, once they are flushed. The cell then
 * holds a reference: the value's length and the file's name. HBase's filters see only that. */
#pragma once

#include "cluster/rows/source.h"

/* For a page that `scan` gave. With `lengths_only`, puts each value's length in place of its
 * reference's. Fails if the filter has compared a reference. */
gboolean mob_correct(Source *source, const Scan *scan, Page *page, GCancellable *cancellable,
                     GError **error);
