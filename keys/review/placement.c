#include "keys/review/placement.h"

#include "base/escape.h"
#include "keys/language/plan.h"

/* How the salts from 0 up are written. */
typedef struct {
    Bytes first; /* the prefix of the lowest */
    gboolean uneven_width;
} SaltPrefixes;

/* Phoenix pads its split keys with zeros. No real key sorts between the salt and such a split key.
 */
static gboolean is_padded(Bytes split, Bytes start)
{
    gsize length = MAX(bytes_trim_end(split, '\0').length, start.length);
    return start.length && bytes_equal(bytes_head(split, length), start);
}

static void add_range(Placement *placement, const KeyDistribution *distribution, Bytes start,
                      Bytes stop)
{
    guint last =
        stop.length ? splits_region_of(distribution->splits, stop) : distribution->regions - 1;
    last -= last > 0 && bytes_equal(g_array_index(distribution->splits, Bytes, last - 1), stop);
    guint first = splits_region_of(distribution->splits, start);
    first += first < last && is_padded(g_array_index(distribution->splits, Bytes, first), start);
    for (guint region = first; region <= last; region++)
        placement->held[region]++;
}

static gboolean is_negative(const PlanScan *scan)
{
    return scan->salt.type == VALUE_NUMBER && scan->salt.high < 0;
}

static SaltPrefixes place_salts(Placement *placement, const KeyDistribution *distribution,
                                const GArray *scans)
{
    SaltPrefixes prefixes = {0};
    guint negative_salts = 0;
    for (guint i = 0; i < scans->len; i++) {
        const PlanScan *scan = &g_array_index(scans, PlanScan, i);
        negative_salts += is_negative(scan) != 0;
        if (is_negative(scan) && distribution->negative == 0)
            continue;
        add_range(placement, distribution, scan->start, scan->stop);
        placement->salts++;
        if (is_negative(scan))
            continue;
        if (prefixes.first.length == 0)
            prefixes.first = scan->prefix;
        prefixes.uneven_width |= scan->prefix.length != prefixes.first.length;
    }
    /* Math.abs leaves one hash in 2^32 negative. */
    placement->rarely_negative = negative_salts == 1 && distribution->negative == 0;
    return prefixes;
}

static void place_first_bytes(Placement *placement, const KeyDistribution *distribution)
{
    const Shape *shape = &placement->start.part->shape;
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    Bytes constant = BYTES_NONE;
    for (guint i = 0; i < placement->start.segment; i++)
        constant = bytes_join(arena, constant, distribution->scheme->segments[i]->domain.first);
    for (guint byte = 0; byte <= G_MAXUINT8; byte++) {
        Bytes prefix = bytes_join(arena, constant, (Bytes){&(char){(char)byte}, 1});
        if (shape->min_length == 0 || shape_allows(shape, (char)byte))
            add_range(placement, distribution, prefix, bytes_successor(arena, prefix));
    }
}

static char *advise_on_salts(const Placement *placement, const KeyDistribution *distribution,
                             SaltPrefixes prefixes)
{
    guint regions = distribution->regions;
    guint most = 0;
    guint used = 0;
    guint last = 0;
    for (guint i = 0; i < regions; i++) {
        most = MAX(most, placement->held[i]);
        used += placement->held[i] > 0;
        last = placement->held[i] ? i : last;
    }
    g_autofree char *prefix = escape(prefixes.first, ESCAPE_KEY);
    g_autofree char *split =
        escape(bytes_head(g_array_index(distribution->splits, Bytes, 0), 40), ESCAPE_KEY);
    gboolean is_divided = used == MIN(placement->salts, regions) &&
                          most <= (placement->salts + regions - 1) / regions;
    GString *text = g_string_new(NULL);
    if (placement->held[0] == 0 && used == last && last >= MIN(placement->salts, regions - 1))
        g_string_printf(
            text,
            "The first prefix, '%s', does not sort before the first split key, '%s', so each salt "
            "goes to the next region and region 0 stays empty. Remove the first split key, or end "
            "each split key with a byte that sorts after the separator",
            prefix, split);
    else if (!is_divided && prefixes.uneven_width)
        g_string_assign(text, "Pad the salt and the split keys to one width, since keys sort as "
                              "text and 10 comes before 2");
    else if (!is_divided)
        g_string_printf(text,
                        "The split keys, such as '%s', do not divide the salts evenly. Split the "
                        "table where a salt begins, such as '%s'",
                        split, prefix);
    if (placement->salts < regions || (is_divided && placement->salts % regions))
        g_string_append_printf(text,
                               "%sThere are %u salts for %u regions; make the two counts equal",
                               text->len ? ". " : "", placement->salts, regions);
    return g_string_free(text, text->len == 0);
}

Placement placement_find(const KeyDistribution *distribution)
{
    const Scheme *scheme = distribution->scheme;
    Placement placement = {.start = key_start_find(scheme),
                           .held = g_new0(guint, distribution->regions)};
    g_autoptr(Plan) buckets = scheme->salt && expr_contains(placement.start.part, scheme->salt)
                                  ? plan_buckets(scheme)
                                  : NULL;
    SaltPrefixes prefixes = {0};
    if (buckets)
        prefixes = place_salts(&placement, distribution, buckets->scans);
    else
        place_first_bytes(&placement, distribution);
    if (placement.salts && distribution->regions > 1)
        placement.advice = advise_on_salts(&placement, distribution, prefixes);
    return placement;
}

void placement_clear(Placement *placement)
{
    g_free(placement->held);
    g_free(placement->advice);
}
