#include "keys/language/decode.h"

#include <string.h>

#include "keys/language/evaluate.h"
#include "keys/language/match.h"

static const Record NOTHING;

/* Chooses among the readings of a key. */
typedef struct {
    Matcher matcher; /* first, so that its callback can find the rest */
    const Record *query;
    Bytes *pieces;      /* of the reading in hand, one per segment */
    Bytes *best_pieces; /* of `best` */
    Decoded *best;
    gboolean found;
    gboolean agrees; /* `best` may be what the query asks for */
} KeyReader;

static gboolean may_be(const Value *value, Bytes text)
{
    return !value->bounded ||
           (bytes_compare(value->first, text) <= 0 && bytes_compare(text, value->last) <= 0);
}

static SaltCheck check_segment(Evaluator *evaluator, const Expr *segment, Bytes piece)
{
    SaltCheck best = SALT_WRONG;
    evaluator_first_choice(evaluator, segment);
    do {
        Value value = evaluate(evaluator, segment);
        if (may_be(&value, piece))
            best = value_is_exact(&value) ? SALT_RIGHT : SALT_UNKNOWN;
    } while (best != SALT_RIGHT && evaluator_next_choice(evaluator));
    return best;
}

/* Works out again each segment that is derived from the fields, and compares it with the key. */
static SaltCheck check_salt(const KeyReader *reader)
{
    const Matcher *matcher = &reader->matcher;
    const Scheme *scheme = matcher->scheme;
    Evaluator evaluator = {.scheme = scheme, .record = &matcher->record, .arena = matcher->arena};
    SaltCheck worst = SALT_RIGHT;
    gboolean any = FALSE;
    for (guint i = 0; i < scheme->segment_count; i++) {
        const Expr *segment = scheme->segments[i];
        gboolean derived = !segment->reversible && !expr_is_constant(segment);
        if (!reader->pieces[i].length || !(derived || expr_contains(segment, scheme->salt)))
            continue;
        SaltCheck check = check_segment(&evaluator, segment, reader->pieces[i]);
        worst = MIN(worst, check);
        any = TRUE;
    }
    return any ? worst : SALT_UNKNOWN;
}

static gboolean overlaps(const Scheme *scheme, int field, const Value *held, const Value *asked)
{
    if (held->type == VALUE_TEXT)
        return bytes_equal(held->first, asked->first);
    if (scheme->fields[field].type != FIELD_TIME || !calendar_covers(held->high))
        return held->low <= asked->high && held->high >= asked->low;
    /* People ask by the wall clock, which shows some times twice. */
    return calendar_wall(scheme->zone, held->low) <= calendar_wall(scheme->zone, asked->high) &&
           calendar_wall(scheme->zone, held->high) >= calendar_wall(scheme->zone, asked->low);
}

gboolean decode_agrees(const Scheme *scheme, const Record *record, const Record *query)
{
    for (int i = 0; i < scheme->field_count; i++)
        if (record->known & query->known & 1U << i &&
            !overlaps(scheme, i, &record->values[i], &query->values[i]))
            return FALSE;
    return TRUE;
}

/* A field that the key does not give back is tested through the segments made from it. */
static gboolean segments_agree(const KeyReader *reader)
{
    const Matcher *matcher = &reader->matcher;
    const Scheme *scheme = matcher->scheme;
    guint32 hidden = reader->query->known & scheme->key->fields & ~matcher->record.known;
    if (!hidden)
        return TRUE;
    Record merged = matcher->record;
    for (int i = 0; i < scheme->field_count; i++)
        if (hidden & 1U << i)
            record_set(&merged, i, reader->query->values[i]);
    Evaluator evaluator = {.scheme = scheme, .record = &merged, .arena = matcher->arena};
    for (guint i = 0; i < scheme->segment_count; i++)
        if (scheme->segments[i]->fields & hidden &&
            check_segment(&evaluator, scheme->segments[i], reader->pieces[i]) == SALT_WRONG)
            return FALSE;
    return TRUE;
}

static gboolean splits_alike(const KeyReader *reader)
{
    for (guint i = 0; i < reader->matcher.scheme->segment_count; i++)
        if (reader->pieces[i].length != reader->best_pieces[i].length)
            return FALSE;
    return TRUE;
}

static void consider(Matcher *matcher)
{
    KeyReader *reader = (KeyReader *)matcher;
    const Scheme *scheme = matcher->scheme;
    Decoded *best = reader->best;
    SaltCheck check = check_salt(reader);
    gboolean agrees =
        decode_agrees(scheme, &matcher->record, reader->query) && segments_agree(reader);
    int gain = check != best->check ? (int)check - (int)best->check : agrees - reader->agrees;
    if (reader->found && gain <= 0) {
        best->ambiguous |= gain == 0 && !splits_alike(reader);
        return;
    }
    *best =
        (Decoded){.record = matcher->record, .salt = value_unknown(VALUE_NUMBER), .check = check};
    if (matcher->has_salt) {
        best->salt = matcher->salt;
    } else if (scheme->salt && check == SALT_RIGHT) {
        Evaluator evaluator = {.scheme = scheme, .record = &best->record, .arena = matcher->arena};
        best->salt = evaluate(&evaluator, scheme->salt);
    }
    memcpy(reader->best_pieces, reader->pieces, scheme->segment_count * sizeof(Bytes));
    reader->found = TRUE;
    reader->agrees = agrees;
}

static RowVerdict read_key(const Scheme *scheme, Bytes key, const Record *query, gboolean is_bound,
                           GStringChunk *arena, Decoded *decoded)
{
    g_autofree Bytes *pieces = g_new0(Bytes, 2 * (gsize)scheme->segment_count);
    KeyReader reader = {
        .matcher = {.scheme = scheme,
                    .arena = arena,
                    .may_stop_early = is_bound,
                    .found = consider},
        .query = query,
        .pieces = pieces,
        .best_pieces = pieces + scheme->segment_count,
        .best = decoded,
    };
    *decoded = (Decoded){.salt = value_unknown(VALUE_NUMBER), .check = SALT_UNKNOWN};
    matcher_run(&reader.matcher,
                &(Goal){scheme->segments, scheme->segment_count, key, pieces, NULL});
    if (!reader.found)
        return ROW_UNREADABLE;
    return reader.agrees ? ROW_MATCHES : ROW_DIFFERS;
}

gboolean decode_key(const Scheme *scheme, Bytes key, GStringChunk *arena, Decoded *decoded)
{
    return read_key(scheme, key, &NOTHING, FALSE, arena, decoded) == ROW_MATCHES;
}

gboolean decode_bound(const Scheme *scheme, Bytes bound, GStringChunk *arena, Decoded *decoded)
{
    if (bound.length && bound.data[bound.length - 1] == '|')
        bound.length--;
    return read_key(scheme, bound, &NOTHING, TRUE, arena, decoded) == ROW_MATCHES &&
           (decoded->record.known || value_is_exact(&decoded->salt));
}

/* Takes the first reading of a cell. */
typedef struct {
    Matcher matcher; /* first, as in KeyReader */
    Record *record;
    gboolean found;
} CellReader;

static void accept_cell(Matcher *matcher)
{
    CellReader *reader = (CellReader *)matcher;
    if (!reader->found)
        *reader->record = matcher->record;
    reader->found = TRUE;
}

static guint32 column_fields(const Column *column)
{
    return column->name->fields | column->value->fields;
}

static void read_column(const Scheme *scheme, const Column *column, const Row *row,
                        GStringChunk *arena, Record *record)
{
    CellReader reader = {
        .matcher = {.scheme = scheme, .arena = arena, .found = accept_cell, .record = *record},
        .record = record,
    };
    for (guint i = 0; i < row->cell_count && !reader.found; i++) {
        const Goal value = {&column->value, 1, row->cells[i].value, NULL, NULL};
        reader.matcher.steps = 0;
        matcher_run(&reader.matcher, &(Goal){&column->name, 1, row->cells[i].column, NULL, &value});
    }
}

RowVerdict decode_row(const Scheme *scheme, const Row *row, const Record *query,
                      GStringChunk *arena, Decoded *decoded)
{
    RowVerdict verdict = read_key(scheme, row->key, query, FALSE, arena, decoded);
    if (verdict != ROW_MATCHES)
        return verdict;

    Record *record = &decoded->record;
    for (guint i = 0; i < scheme->columns->len; i++) {
        const Column *column = &g_array_index(scheme->columns, Column, i);
        /* A cell may hold the time more finely than the key does. */
        if (column_fields(column) & (~record->known | scheme_time_bit(scheme)))
            read_column(scheme, column, row, arena, record);
    }
    if (!decode_agrees(scheme, record, query))
        return ROW_DIFFERS;
    return query->known & ~record->known & ~scheme->key->fields ? ROW_UNREADABLE : ROW_MATCHES;
}

guint32 decode_missing(const Scheme *scheme, const Record *record)
{
    guint32 expected = 0;
    for (guint i = 0; i < scheme->columns->len; i++) {
        const Expr *value = g_array_index(scheme->columns, Column, i).value;
        expected |= value->reversible ? value->fields : 0;
    }
    return expected & ~record->known;
}
