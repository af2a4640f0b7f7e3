#include "jobs/commands/copy/resume.h"

#include <glib/gstdio.h>
#include <jansson.h>

#include "base/error.h"
#include "base/escape.h"
#include "base/files.h"
#include "cluster/rows/table_mark.h"
#include "jobs/output/emit.h"
#include "jobs/writing/writing.h"

enum {
    VERSION = 1,
    MAX_FILE_SIZE = 1 << 20,
};

static void add_bytes(GChecksum *sum, Bytes bytes)
{
    g_autofree char *text = escape(bytes, ESCAPE_KEY);
    g_checksum_update(sum, (const guchar *)text, -1);
    g_checksum_update(sum, (const guchar *)"\n", 1);
}

static void add_text(GChecksum *sum, const char *text)
{
    add_bytes(sum, bytes_of(text ? text : ""));
}

static void add_side(GChecksum *sum, const Context *context)
{
    add_text(sum, context->source->label);
    add_text(sum, context->table);
    for (const Scheme *scheme = context->scheme; scheme; scheme = scheme->next) {
        add_text(sum, scheme->text);
        for (GStrv setting = scheme->settings; setting && *setting; setting++)
            add_text(sum, *setting);
    }
}

/* Of all that decides which cells go where. The caller frees it. */
static char *file_name(const TablePair *pair, const Selection *selection, const char *rejects)
{
    const Context *from = pair->from.context;
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    g_autofree char *query = selection->query ? query_line(from->scheme, selection->query) : NULL;
    g_autofree char *rejects_path = rejects ? g_canonicalize_filename(rejects, NULL) : NULL;
    add_side(sum, from);
    add_side(sum, pair->to.context);
    const char *const texts[] = {query, pair->options->written, pair->options->zone, rejects_path};
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
        add_text(sum, texts[i]);
    for (guint i = 0; selection->query && i < selection->query->columns->len; i++) {
        CellType tested = g_array_index(selection->query->columns, ColumnCondition, i).type;
        g_autofree char *type = tested.base ? cell_type_name(tested) : NULL;
        add_text(sum, type);
    }
    for (guint i = 0; i < selection->ranges->len; i++) {
        add_bytes(sum, g_array_index(selection->ranges, SampleRange, i).low);
        add_bytes(sum, g_array_index(selection->ranges, SampleRange, i).high);
    }
    return g_strdup_printf("copy-%.32s.json", g_checksum_get_string(sum));
}

Resume resume_new(const TablePair *pair, const Selection *selection, const char *rejects)
{
    const Context *context = pair->from.context;
    g_autofree char *name = file_name(pair, selection, rejects);
    gboolean is_saved =
        !writing_is_dry(context) && emit_allows_keys(context->request, "resume", NULL);
    return (Resume){pair, selection, is_saved ? file_in_state(name) : NULL, g_string_chunk_new(64)};
}

void resume_clear(Resume *resume)
{
    g_free(resume->path);
    g_clear_pointer(&resume->arena, g_string_chunk_free);
}

gboolean resume_exists(const Resume *resume)
{
    return resume->path && g_file_test(resume->path, G_FILE_TEST_EXISTS);
}

gboolean resume_read(const Resume *resume, ResumePoint *point, Span *period, GError **error)
{
    g_autoptr(GString) contents = file_read_output(resume->path, MAX_FILE_SIZE, error);
    if (!contents)
        return FALSE;
    Bytes text = file_text(contents);
    json_auto_t *json = json_loadb(text.data, text.length, 0, NULL);
    const char *key = NULL;
    json_int_t counts[6] = {0};
    json_int_t times[2] = {0};
    json_int_t marks[2][3] = {0};
    if (json_integer_value(json_object_get(json, "version")) > VERSION)
        return user_fail(error, "%s was written by a newer rowscope", resume->path);
    ResumePoint saved;
    if (json_unpack(json, "{ss sI sI sI sI sI sI s[II] s[III] s[III]}", "next_key", &key, "read",
                    &counts[0], "written", &counts[1], "unchanged", &counts[2], "rejected",
                    &counts[3], "cells", &counts[4], "rejects_size", &counts[5], "period",
                    &times[0], &times[1], "source", &marks[0][0], &marks[0][1], &marks[0][2],
                    "target", &marks[1][0], &marks[1][1], &marks[1][2]) ||
        !escape_parse(resume->arena, key, &saved.next_key, NULL) || counts[5] < 0 ||
        times[0] > times[1])
        return user_fail(error, "%s is damaged; leave out --resume to start again", resume->path);
    *period = (Span){times[0], times[1]};
    const Side *sides[] = {&resume->pair->from, &resume->pair->to};
    for (gsize i = 0; i < G_N_ELEMENTS(sides); i++) {
        const Context *context = sides[i]->context;
        if (!context->regions ||
            !table_mark_may_remain((TableMark){marks[i][0], marks[i][1], marks[i][2]},
                                   context->regions)) {
            sink_finding(resume->pair->sink, FINDING_NOTE, "start-again",
                         "%s may have been created again since the copy stopped, so the copy "
                         "starts from the beginning",
                         context->table);
            return TRUE;
        }
    }
    saved.counts = (CopyCounts){(guint64)counts[0], (guint64)counts[1], (guint64)counts[2],
                                (guint64)counts[3], (guint64)counts[4]};
    saved.rejects_size = counts[5];
    *point = saved;
    return TRUE;
}

static json_t *mark_of(const Side *side)
{
    TableMark mark = table_mark_of(side->context->regions);
    return json_pack("[III]", (json_int_t)mark.oldest, (json_int_t)mark.newest,
                     (json_int_t)mark.regions);
}

void resume_save(Resume *resume, const ResumePoint *point)
{
    if (!resume->path)
        return;
    const CopyCounts *counts = &point->counts;
    const Span *period = &resume->selection->period;
    g_autofree char *key = escape(point->next_key, ESCAPE_KEY);
    json_auto_t *json = json_pack(
        "{si ss sI sI sI sI sI sI s[II] so so}", "version", VERSION, "next_key", key, "read",
        (json_int_t)counts->read, "written", (json_int_t)counts->written, "unchanged",
        (json_int_t)counts->unchanged, "rejected", (json_int_t)counts->rejected, "cells",
        (json_int_t)counts->cells, "rejects_size", (json_int_t)point->rejects_size, "period",
        (json_int_t)period->first, (json_int_t)period->last, "source", mark_of(&resume->pair->from),
        "target", mark_of(&resume->pair->to));
    g_autofree char *text = json_dumps(json, 0);
    g_autoptr(GError) failure = NULL;
    if (file_write_state(resume->path, bytes_of(text), &failure))
        return;
    sink_finding(resume->pair->sink, FINDING_WARN, "not-resumable",
                 "the progress of this copy cannot be saved, so --resume will not work: %s",
                 failure->message);
    g_clear_pointer(&resume->path, g_free);
}

void resume_remove(const Resume *resume)
{
    if (resume->path)
        g_unlink(resume->path);
}
