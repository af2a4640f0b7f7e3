/* The two tables of `copy` and `diff`, and how a key of the one becomes a key of the other. */
#pragma once

#include "jobs/reading/key_range.h"
#include "jobs/reading/options.h"
#include "jobs/reading/written.h"
#include "keys/language/rekey.h"

typedef struct {
    KeyRange range;
    const char *to, *to_table, *to_scheme, *written, *zone, *deletes;
    gboolean values_only;
} PairOptions;

/* clang-format off */
#define PAIR_OPTIONS \
    {"to", 0, "TARGET", "the other cluster, written as for --connect (default: the same cluster)", \
     TEXT_IN(PairOptions, to), .kind = WORD_TARGET}, \
    {"to-table", 0, "NAME", "the other table (default: the same name)", TEXT_IN(PairOptions, to_table)}, \
    {"to-scheme", 0, "NAME-OR-FILE", "the scheme of the other table's keys (default: the keys stay the same)", \
     TEXT_IN(PairOptions, to_scheme), .kind = WORD_SCHEME}, \
    KEY_RANGE_OPTIONS(PairOptions, range), \
    QUERY_FULL_SCAN_OPTION, \
    CONDITION_TYPE_OPTION, \
    WRITTEN_OPTIONS(PairOptions)
#define DELETES_OPTION(help) \
    {"deletes", 0, "FILE", help, PATH_IN(PairOptions, deletes), .is_output = TRUE}
/* clang-format on */

typedef struct {
    Context *context; /* with its table, and the regions of one that exists */
    TableInfo *info;  /* NULL if the table does not exist */
    Reader reader;
    Scan all; /* reads every cell that counts, and a wide row in parts */
} Side;

/* It points into itself, and so cannot be copied. */
typedef struct {
    Side from, to;
    Context other; /* that of `to` */
    Sink *sink;
    const PairOptions *options;
    gboolean is_one_table;
    const Rekey *rekey; /* NULL if the keys stay as they are */
    Rekey rekey_store;
} TablePair;

/* Connects to both. The first table must exist. Start `pair` as {0}. */
gboolean pair_open(TablePair *pair, Context *context, Sink *sink, GError **error);
void pair_clear(TablePair *pair);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TablePair, pair_clear)

/* Reads the table's settings and regions, again if it has them. Fails if it does not exist. */
gboolean side_describe(Side *side, GError **error);
/* Fails if the table may keep versions that its connection cannot read. */
gboolean side_check_versions(const Side *side, const char *advice, GError **error);
/* Fails if the table was truncated or made again since it was described. */
gboolean side_check_same_table(const Side *side, GError **error);

/* "events2", or "events2 on HOST" for another cluster. The caller frees it. */
char *pair_target_name(const TablePair *pair);
