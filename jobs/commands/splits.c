#include "jobs/core/job.h"
#include "jobs/schemes/choose.h"
#include "keys/language/encode.h"

static const JobColumn COLUMNS[] = {{.name = "key"}, {0}};

static gboolean run(Context *context, Sink *sink, GError **error)
{
    context_allow_no_table(context);
    if (!context_need_scheme(context, sink, error))
        return FALSE;
    g_autoptr(GStringChunk) arena = g_string_chunk_new(4096);
    g_autoptr(GArray) keys = encode_splits(context->scheme, arena, error);
    if (!keys)
        return FALSE;
    sink_begin(sink, &(Heading){.columns = COLUMNS, .bare = TRUE});
    for (guint i = 0; i < keys->len; i++)
        if (!sink_row(sink, (Datum[]){datum_key(g_array_index(keys, Bytes, i))}, error))
            return FALSE;
    return TRUE;
}

const Job SPLITS_JOB = {
    .name = "splits",
    .group = GROUP_FILL,
    .summary = "print a scheme's split keys, as a SPLITS_FILE for hbase shell",
    .details = "It needs no cluster.",
    .examples = {{"The split keys for ten regions", "--set regions=10", NULL},
                 {"The split keys of a scheme whose salt is a letter", "-s calls-letters", NULL}},
    .topics = TOPIC_SCHEME,
    .columns = COLUMNS,
    .noun = "key",
    .run = run,
};
