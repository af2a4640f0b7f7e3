#include "jobs/copying/compare.h"

#include "base/error.h"

/* One of the two rows, within one column. */
typedef struct {
    RowStream *stream;
    ComparedRow *result;
    gboolean has_later, has_earlier; /* than the period */
    gboolean has_given;              /* a cell of this column */
} Versions;

typedef struct {
    const CompareRules *rules;
    Difference *difference;
    Bytes column;
    GError *failure;
} Comparison;

void difference_clear(Difference *difference)
{
    g_clear_pointer(&difference->columns, page_free);
}

static const Cell *peek(Comparison *comparison, RowStream *stream)
{
    return comparison->failure ? NULL : row_stream_peek(stream, &comparison->failure);
}

static void note_column(Difference *difference, Bytes column)
{
    if (!difference->columns)
        difference->columns = page_new();
    if (difference->column_count++ < DIFFERENCE_MOST_COLUMNS)
        page_add_cell(difference->columns,
                      (Cell){.column = page_keep(difference->columns, column)});
}

static void note_cell(ComparedRow *result, const Cell *cell)
{
    result->newest = result->has_cells ? MAX(result->newest, cell->timestamp) : cell->timestamp;
    result->has_cells = TRUE;
}

static const Cell *peek_in_column(Comparison *comparison, RowStream *stream)
{
    const Cell *cell = peek(comparison, stream);
    return cell && bytes_equal(cell->column, comparison->column) ? cell : NULL;
}

/* The next version that counts. */
static const Cell *peek_version(Comparison *comparison, Versions *versions)
{
    const CompareRules *rules = comparison->rules;
    for (const Cell *cell; (cell = peek_in_column(comparison, versions->stream));
         versions->stream->next++) {
        if (rules->values_only && (versions->has_given || versions->has_later))
            continue;
        if (cell->timestamp > rules->period.last)
            versions->has_later = TRUE;
        else if (cell->timestamp < rules->period.first)
            versions->has_earlier = TRUE;
        else
            return cell;
    }
    return NULL;
}

static void pass_version(Versions *versions, const Cell *cell)
{
    note_cell(versions->result, cell);
    versions->has_given = TRUE;
    versions->stream->next++;
}

/* For a version that only `one` has. `next` is the other row's next older one. */
static gboolean take_lone_version(Versions *one, const Cell *cell, const Versions *other,
                                  const Cell *next)
{
    gboolean was_pushed_out = other->has_later && !next && !other->has_earlier;
    one->result->has_more |= !was_pushed_out;
    pass_version(one, cell);
    return !was_pushed_out;
}

/* Whether they differ. */
static gboolean compare_versions(Comparison *comparison, Versions *source, Versions *target)
{
    for (gboolean differs = FALSE;;) {
        const Cell *one = peek_version(comparison, source);
        const Cell *other = peek_version(comparison, target);
        if (!one && !other)
            return differs;
        if (one && other &&
            (comparison->rules->values_only || one->timestamp == other->timestamp)) {
            if (!bytes_equal(one->value, other->value))
                differs = source->result->has_more = target->result->has_more = TRUE;
            pass_version(source, one);
            pass_version(target, other);
        } else if (one && (!other || one->timestamp > other->timestamp)) {
            differs |= take_lone_version(source, one, target, other);
        } else {
            differs |= take_lone_version(target, other, source, one);
        }
    }
}

/* `wanted` may be NULL. Whether the target's newest value is another. */
static gboolean compare_added(Comparison *comparison, RowStream *source, const Cell *wanted,
                              RowStream *target)
{
    Difference *difference = comparison->difference;
    const Span *period = &comparison->rules->period;
    const Cell *found = peek_in_column(comparison, target);
    gboolean counts =
        found && found->timestamp >= period->first && found->timestamp <= period->last;
    gboolean differs = wanted ? !found || !bytes_equal(found->value, wanted->value)
                              : counts && !peek_in_column(comparison, source);
    if (counts)
        note_cell(&difference->target, found);
    difference->source.has_more |= differs && wanted;
    difference->target.has_more |= differs && found;
    for (const Cell *cell; (cell = peek_in_column(comparison, source)); source->next++)
        if (cell->timestamp <= period->last)
            note_cell(&difference->source, cell);
    while (peek_in_column(comparison, target))
        target->next++;
    return differs;
}

/* Most rows are held whole, and are the same cell for cell. */
static gboolean are_plainly_equal(const CompareRules *rules, const Row *one, const Row *other,
                                  Difference *difference)
{
    if (!one || !other || one->continues || other->continues ||
        one->cell_count != other->cell_count)
        return FALSE;
    ComparedRow result = {0};
    for (guint i = 0; i < one->cell_count; i++) {
        const Cell *a = &one->cells[i];
        const Cell *b = &other->cells[i];
        if ((a->timestamp != b->timestamp && !rules->values_only) ||
            !bytes_equal(a->value, b->value) || !bytes_equal(a->column, b->column))
            return FALSE;
        note_cell(&result, a);
    }
    difference->source = difference->target = result;
    return TRUE;
}

gboolean compare_streams(const CompareRules *rules, RowStream *source, const Row *added,
                         RowStream *target, Difference *difference, GError **error)
{
    *difference = (Difference){0};
    if (!added->cell_count && are_plainly_equal(rules, source->part, target->part, difference))
        return TRUE;
    Comparison comparison = {rules, .difference = difference};
    g_autoptr(GString) column = g_string_new(NULL);
    guint64 added_seen = 0;
    for (;;) {
        const Cell *one = peek(&comparison, source);
        const Cell *other = peek(&comparison, target);
        if (!one && !other)
            break;
        gboolean is_first = one && (!other || column_compare(one->column, other->column) < 0);
        bytes_append(g_string_truncate(column, 0), is_first ? one->column : other->column);
        comparison.column = bytes_of_string(column);
        const Cell *wanted = row_cell(added, comparison.column);
        added_seen |= wanted ? (guint64)1 << (wanted - added->cells) : 0;
        if (rules->rekey && rekey_adds_column(rules->rekey, comparison.column)
                ? compare_added(&comparison, source, wanted, target)
                : compare_versions(&comparison, &(Versions){source, .result = &difference->source},
                                   &(Versions){target, .result = &difference->target}))
            note_column(difference, comparison.column);
    }
    for (guint i = 0; i < added->cell_count && difference->source.has_cells; i++)
        if (!(added_seen >> i & 1)) {
            difference->source.has_more = TRUE;
            note_column(difference, added->cells[i].column);
        }
    return call_succeeded(&comparison.failure, error);
}

gboolean compare_rows(const CompareRules *rules, const TablePair *pair, const MovedRow *moved,
                      const Side *side, const Row *other, Difference *difference, GError **error)
{
    g_auto(RowStream) source = {0};
    g_auto(RowStream) target = {0};
    *difference = (Difference){0};
    return row_stream_open_row(&source, &pair->from, &moved->row, error) &&
           row_stream_open_row(&target, side, other, error) &&
           compare_streams(rules, &source, side == &pair->to ? &moved->added : &(Row){0}, &target,
                           difference, error);
}
