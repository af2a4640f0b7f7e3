/* Regions, load history and probes saved in a file. docs/file-formats.md describes the format. */
#pragma once

#include "cluster/load/load.h"
#include "cluster/load/probe_report.h"
#include "keys/detect/fit.h"

typedef struct {
    Load *load;
    GPtrArray *probes; /* of ProbeReport */
    char *origin;      /* the label of the source that it was taken from */
    Scheme *scheme;    /* of the table, if there is only one and it had one */
    Fit fit;
} Snapshot;

void snapshot_clear(Snapshot *snapshot);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Snapshot, snapshot_clear)

#define SNAPSHOT_FORMAT "rowscope-snapshot"
enum {
    SNAPSHOT_VERSION = 1,
    SNAPSHOT_MAX_SIZE = 256 << 20,
};
/* The member that holds each of a probe's texts. */
extern const char *const SNAPSHOT_TEXT_NAMES[REPORT_TEXT_COUNT];
