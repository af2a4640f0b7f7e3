/* The table of back ends, and the choice of one for a target. To add one:
 *
 * 1. Make a folder in net/, or in offline/ if it needs no network. List it in tests/layers.py.
 * 2. Write a struct that begins with a Source, and make it with source_new. Point `reader`,
 *    `writer`, and `live` or `past` at the interfaces that it has. One with no reader sets
 *    `hints.why_no_rows`. A real cluster gets its `live` from web_load_make.
 * 3. List its Backend in backends.c before the gateway, which takes every target that is left.
 * 4. Name its targets in the help of --connect and in docs/connecting.md, and add one to
 *    tests/hbase/test_contract.py. */
#pragma once

#include "cluster/backend.h"

/* Every back end, ending with NULL. */
extern const Backend *const BACKENDS[];

/* The first back end that takes this target. The last one takes every target. */
const Backend *backend_for(const char *target);

/* Whether `target` is well formed. Nothing is opened. */
gboolean backend_check_target(const char *target, GError **error);

/* The cluster that this machine is set up for, or NULL. The caller frees it. */
char *backend_local_target(void);

SourceOpener backend_open;
