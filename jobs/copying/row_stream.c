#include "jobs/copying/row_stream.h"

#include "base/error.h"

RowStream row_stream_open(const Side *side, const Scan *scan, const GArray *ranges, Bytes start)
{
    const Context *context = side->context;
    g_autoptr(GArray) scans = g_array_new(FALSE, FALSE, sizeof(CursorScan));
    for (guint i = 0; i < ranges->len; i++) {
        const SampleRange *range = &g_array_index(ranges, SampleRange, i);
        CursorScan part = {.scan = *scan};
        part.scan.start = bytes_compare(start, range->low) > 0 ? start : range->low;
        part.scan.stop = range->high;
        if (bytes_before_stop(part.scan.start, part.scan.stop))
            cursor_add_by_region(scans, &part, context->regions);
    }
    return (RowStream){
        .cursor = cursor_new(context->source, scans, &side->reader.options, context->cancellable)};
}

gboolean row_stream_open_row(RowStream *stream, const Side *side, const Row *row, GError **error)
{
    *stream = (RowStream){.part = row};
    if (!row || !row->continues)
        return TRUE;
    Scan scan = side->all;
    scan.start = row->key;
    stream->arena = g_string_chunk_new(64);
    stream->cursor = cursor_for_row(side->context->source, &scan, stream->arena,
                                    &side->reader.options, side->context->cancellable);
    GError *failure = NULL;
    stream->part = cursor_next(stream->cursor, &failure);
    return call_succeeded(&failure, error);
}

void row_stream_clear(RowStream *stream)
{
    g_clear_pointer(&stream->cursor, cursor_free);
    g_clear_pointer(&stream->arena, g_string_chunk_free);
}

static gboolean next_part(RowStream *stream, GError **error)
{
    stream->part = cursor_next(stream->cursor, error);
    stream->next = 0;
    return stream->part != NULL;
}

gboolean row_stream_next_row(RowStream *stream, GError **error)
{
    while (stream->part && stream->part->continues)
        if (!next_part(stream, error))
            return FALSE;
    return next_part(stream, error);
}

const Cell *row_stream_peek(RowStream *stream, GError **error)
{
    while (stream->part && stream->next == stream->part->cell_count)
        if (!stream->part->continues || !next_part(stream, error))
            return NULL;
    return stream->part ? &stream->part->cells[stream->next] : NULL;
}
