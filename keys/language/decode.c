#include "keys/language/decode.h"

#include <string.h>

#include "keys/language/evaluate.h"
#include "keys/language/match.h"

static const Record NOTHING;

/* Chooses among the ways in which a key matches. */
typedef struct {
    Matcher matcher; /* first, so that its callback can find the rest */
    const Record *query;
    Bytes *pieces;      /* of the current match, one per segment */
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

/* Computes each segment that is derived from the fields, and compares it with the key. */
static SaltCheck check_salt(const KeyReader *reader)
{
    const Matcher *matcher = &reader->matcher;
    const Scheme *scheme = matcher->scheme;
    const Value *tags = record_get(&matcher->record, scheme->series.tags_field);
    /* A row with no tags holds annotations, and is written with no salt. */
    if (tags && tags->first.length == 0)
        return SALT_UNKNOWN;
    Evaluator evaluator = {.scheme = scheme, .record = &matcher->record, .arena = matcher->arena};
    SaltCheck worst = SALT_RIGHT;
    gboolean any = FALSE;
    for (guint i = 0; i < scheme->segment_count; i++) {
        const Expr *segment = scheme->segments[i];
        gboolean derived =
            !segment->reversible && !expr_is_constant(segment) && !expr_is_separator(segment);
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
    const BaseType *format = scheme->fields[field].format;
    if (format && format->sort_length)
        return value_allows_text(asked, bytes_head(held->first, format->sort_length));
    if (held->type == VALUE_TEXT)
        return value_allows_text(asked, held->first);
    if (scheme->fields[field].type != FIELD_TIME ||
        !calendar_spans_change(scheme->zone, (Span){held->low, held->high}))
        return held->low <= asked->high && held->high >= asked->low;
    /* A local time in the hour that repeats is two instants, and not those between them. */
    return calendar_wall(scheme->zone, held->low) <= calendar_wall(scheme->zone, asked->high) &&
           calendar_wall(scheme->zone, held->high) >= calendar_wall(scheme->zone, asked->low);
}

static gboolean asks_for_null(const Value *asked)
{
    return asked->type == VALUE_TEXT && !asked->compared && asked->first.length == 0;
}

gboolean decode_agrees(const Scheme *scheme, const Record *record, const Record *query)
{
    for (int i = 0; i < scheme->field_count; i++)
        if (record->known & query->known & 1U << i &&
            !overlaps(scheme, i, &record->values[i], &query->values[i]))
            return FALSE;
    for (int i = 0; record->nulls && i < scheme->field_count; i++)
        if (record->nulls & query->known & 1U << i && !asks_for_null(&query->values[i]))
            return FALSE;
    return TRUE;
}

/* If a field cannot be read from the key, the segments that are made from it are compared. */
static gboolean segments_agree(const KeyReader *reader)
{
    const Matcher *matcher = &reader->matcher;
    const Scheme *scheme = matcher->scheme;
    guint32 hidden = reader->query->known & scheme->key->fields & ~matcher->record.known &
                     ~matcher->record.nulls;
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
    if (matcher->has_salt)
        best->salt = matcher->salt;
    else if (scheme->salt && check == SALT_RIGHT)
        best->salt = evaluate_for(scheme, &best->record, scheme->salt, matcher->arena);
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

const Scheme *decode_key_by_any(const Scheme *schemes, Bytes key, GStringChunk *arena,
                                Decoded *decoded)
{
    const Scheme *best = decode_key(schemes, key, arena, decoded) ? schemes : NULL;
    for (const Scheme *scheme = schemes->next; scheme && (!best || decoded->check == SALT_WRONG);
         scheme = scheme->next) {
        Decoded other;
        if (decode_key(scheme, key, arena, &other) && (!best || other.check != SALT_WRONG)) {
            best = scheme;
            *decoded = other;
        }
    }
    return best;
}

gboolean decode_bound(const Scheme *scheme, Bytes bound, GStringChunk *arena, Decoded *decoded)
{
    if (bound.length && bound.data[bound.length - 1] == '|')
        bound.length--;
    return read_key(scheme, bound, &NOTHING, TRUE, arena, decoded) == ROW_MATCHES &&
           (decoded->record.known || value_is_exact(&decoded->salt));
}

/* Takes the first match of a cell. */
typedef struct {
    Matcher matcher; /* first, as in KeyReader */
    Record *record;
    gboolean found;
} CellMatcher;

static void accept_cell(Matcher *matcher)
{
    CellMatcher *reader = (CellMatcher *)matcher;
    if (!reader->found)
        *reader->record = matcher->record;
    reader->found = TRUE;
}

gboolean decode_cell(const Scheme *scheme, const Column *column, Bytes name, const Bytes *value,
                     GStringChunk *arena, Record *record)
{
    /* Most cells of a row are in another column, and most names are fixed. */
    if (expr_is_constant(column->name) && !bytes_equal(column->name->domain.first, name))
        return FALSE;
    if (value && type_choices_doubt(scheme->values, name, *value))
        return FALSE;
    CellMatcher reader = {
        .matcher = {.scheme = scheme,
                    .arena = arena,
                    .is_cell = TRUE,
                    .found = accept_cell,
                    .record = *record},
        .record = record,
    };
    const Goal then = {&column->value, 1, value ? *value : BYTES_NONE, NULL, NULL};
    matcher_run(&reader.matcher, &(Goal){&column->name, 1, name, NULL, value ? &then : NULL});
    return reader.found;
}

/* Of a column that no cell fits: all its fields if its cell is empty, and those that may be NULL if
 * it has none. */
static guint32 null_fields(const Scheme *scheme, const Column *column, const Row *row)
{
    if (!expr_is_constant(column->name) || row->cell_count == 0)
        return 0;
    const Cell *cell = row_cell(row, column->name->domain.first);
    if (cell)
        return cell->value.length ? 0 : column->value->fields;
    guint32 fields = 0;
    for (int i = 0; i < scheme->field_count; i++)
        fields |= scheme->fields[i].nullable ? column->value->fields & 1U << i : 0;
    return fields;
}

void decode_cells(const Scheme *scheme, const Row *row, guint32 skipped, GStringChunk *arena,
                  Record *record)
{
    for (guint i = 0; i < scheme->columns->len; i++) {
        const Column *column = &g_array_index(scheme->columns, Column, i);
        guint32 fields = column->name->fields | column->value->fields;
        /* A cell may hold the time more finely than the key does. */
        gboolean wanted = fields & (~record->known | scheme_time_bit(scheme)) &&
                          !(column->name->fields & skipped);
        for (guint c = 0; wanted && c < row->cell_count; c++)
            wanted = row_cell_is_older(row, c) || !decode_cell(scheme, column, row->cells[c].column,
                                                               &row->cells[c].value, arena, record);
        Bytes name = column->name->domain.first;
        if (wanted && column->default_value.length && row->cell_count && !row_cell(row, name))
            decode_cell(scheme, column, name, &column->default_value, arena, record);
        if (wanted)
            record->nulls |= null_fields(scheme, column, row);
    }
    /* A field may be in one of several columns. */
    record->nulls &= ~record->known;
}

RowVerdict decode_verdict(const Scheme *scheme, const Record *record, const Record *query)
{
    if (!decode_agrees(scheme, record, query))
        return ROW_DIFFERS;
    /* One value of a field that the key does not give back has been tested by computing the key. */
    for (int i = 0; i < scheme->field_count; i++)
        if (query->known & ~record->known & ~record->nulls & 1U << i &&
            (!(scheme->key->fields & 1U << i) || query->values[i].compared))
            return ROW_UNREADABLE;
    return ROW_MATCHES;
}

RowVerdict decode_row(const Scheme *scheme, const Row *row, const Record *query,
                      GStringChunk *arena, Decoded *decoded)
{
    RowVerdict verdict = read_key(scheme, row->key, query, FALSE, arena, decoded);
    if (verdict != ROW_MATCHES)
        return verdict;
    decode_cells(scheme, row, 0, arena, &decoded->record);
    return decode_verdict(scheme, &decoded->record, query);
}

guint32 decode_missing(const Scheme *scheme, const Record *record)
{
    guint32 expected = 0;
    for (guint i = 0; i < scheme->columns->len; i++) {
        const Expr *value = g_array_index(scheme->columns, Column, i).value;
        expected |= value->reversible ? value->fields : 0;
    }
    return expected & ~record->known & ~record->nulls;
}
