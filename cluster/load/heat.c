#include "cluster/load/heat.h"

enum {
    PARTIAL_SUMS = 16,
    OWN_BAND_FACTOR = 4, /* a region whose peak is this many times the mean gets its own band */
    SHADE_FACTOR = 4,
    DARKEST_FACTOR = 2, /* times the quietest band, at least, for the darkest shade */
};

/* For each region of an older topology, the places that hold its keys in the present one. */
static RegionRange *map_places(const Topology *older, const Topology *topology)
{
    RegionRange *map = g_new0(RegionRange, older->places->len);
    for (guint t = 0; t < older->tables->len; t++) {
        const TopologyTable *then = &g_array_index(older->tables, TopologyTable, t);
        const TopologyTable *now = topology_table_named(topology, then->name);
        for (guint i = 0; i < then->regions->items->len; i++) {
            const Region *region = regions_at(then->regions, i);
            int same = topology_find(topology, region->name);
            RegionRange range = {1, 0};
            if (same >= 0) {
                range = (RegionRange){(guint)same, (guint)same};
            } else if (now) {
                range = regions_crossed(now->regions, region->start, region->end);
                range = (RegionRange){now->first + range.first, now->first + range.last};
            }
            map[then->first + i] = range;
        }
    }
    return map;
}

/* Each sample, for the present topology's places. The caller owns the array. */
static GPtrArray *align_samples(const Heat *heat, const Load *load)
{
    GPtrArray *samples = g_ptr_array_new_with_free_func((GDestroyNotify)sample_unref);
    g_autofree RegionRange *map = NULL;
    const Topology *mapped = NULL;
    for (guint s = 0; s < heat->samples; s++) {
        Sample *sample = load->history->pdata[heat->first_sample + s];
        Sample *aligned = sample->topology == load->topology
                              ? sample_ref(sample)
                              : sample_new(sample->time, load->now->topology);
        g_ptr_array_add(samples, aligned);
        if (aligned == sample)
            continue;
        if (!map || mapped != sample->topology) {
            g_free(map);
            map = map_places(mapped = sample->topology, load->topology);
        }
        for (guint i = 0; i < mapped->places->len; i++)
            for (guint to = map[i].first; to <= map[i].last; to++)
                for (Measure m = 0; m < MEASURE_COUNT; m++)
                    aligned->rates[m][to] = (float)rate_sum(
                        aligned->rates[m][to],
                        sample->rates[m][i] / (float)(map[i].last - map[i].first + 1));
    }
    return samples;
}

/* One screen may need three million rates. The processor adds them faster as several sums. */
static double sum_of(const float *rates, gsize count)
{
    float partial[PARTIAL_SUMS] = {0};
    gsize whole = count - count % PARTIAL_SUMS;
    for (gsize i = 0; i < whole; i += PARTIAL_SUMS)
        for (gsize part = 0; part < PARTIAL_SUMS; part++)
            partial[part] += rates[i + part] > 0 ? rates[i + part] : 0;
    double sum = NAN;
    for (gsize part = 0; part < PARTIAL_SUMS; part++)
        sum = partial[part] > 0 ? rate_sum(sum, partial[part]) : sum;
    /* Add the rest. If no rate was above 0, go over all of them, to tell 0 from unknown. */
    for (gsize i = isnan(sum) ? 0 : whole; i < count; i++)
        sum = rate_sum(sum, rates[i]);
    return sum;
}

/* A region whose peak is above this gets its own band. At most `most` regions do. */
static float threshold(const float *peaks, guint count, guint most)
{
    g_autofree float *highest = g_new0(float, most + 1);
    double sum = 0;
    for (guint i = 0; i < count; i++) {
        sum += peaks[i];
        float peak = peaks[i];
        for (guint rank = 0; peak > highest[most] && rank <= most; rank++) {
            float lower = MIN(peak, highest[rank]);
            highest[rank] = MAX(peak, highest[rank]);
            peak = lower;
        }
    }
    return MAX(highest[most], (float)(OWN_BAND_FACTOR * sum / count));
}

static void make_bands(Heat *heat, const float *peaks, guint count, guint most, float hot_above)
{
    guint spare = most;
    guint cold = count;
    for (guint i = 0; i < count; i++) {
        gboolean hot = peaks[i] > hot_above;
        spare -= hot || i == 0 || peaks[i - 1] > hot_above;
        cold -= hot != 0;
    }
    /* Each hot region and each run of cold ones has one band. The runs share the other bands. */
    for (guint first = 0, end = 0; first < count; first = end) {
        end = first + 1;
        while (peaks[first] <= hot_above && end < count && peaks[end] <= hot_above)
            end++;
        guint64 length = end - first;
        guint extra =
            peaks[first] > hot_above ? 0 : (guint)MIN(spare * length / MAX(cold, 1), length - 1);
        spare -= extra;
        cold -= peaks[first] > hot_above ? 0 : (guint)length;
        for (guint part = 0; part <= extra; part++) {
            Band band = {.first = first + (guint)(length * part / (extra + 1))};
            band.count = first + (guint)(length * (part + 1) / (extra + 1)) - band.first;
            band.busiest = band.first;
            for (guint i = band.first; i < band.first + band.count; i++)
                band.busiest = peaks[i] > peaks[band.busiest] ? i : band.busiest;
            g_array_append_val(heat->bands, band);
        }
    }
}

static double highest_of(const float *rates, guint count)
{
    double highest = NAN;
    for (guint i = 0; i < count; i++)
        highest = fmax(highest, rates[i]);
    return highest;
}

static void fill(Heat *heat, const GPtrArray *samples, const HeatRequest *request)
{
    heat->shown = g_new(double, (gsize)heat->bands->len * heat->columns);
    heat->cells = g_new(double, (gsize)heat->bands->len * heat->samples);
    heat->totals = g_new(double, heat->samples);
    for (guint s = 0; s < heat->samples; s++)
        heat->totals[s] = NAN;
    for (guint b = 0; b < heat->bands->len; b++) {
        Band *band = &g_array_index(heat->bands, Band, b);
        guint known = 0;
        for (guint s = 0; s < heat->samples; s++) {
            const float *rates =
                ((const Sample *)samples->pdata[s])->rates[request->measure] + band->first;
            double cell = sum_of(rates, band->count);
            double rate = request->kind == HEAT_OF_PEAKS ? highest_of(rates, band->count)
                                                         : cell / band->count;
            double *shown = &heat->shown[b * heat->columns + s / heat->samples_per_column];
            *shown = s % heat->samples_per_column ? fmax(*shown, rate) : rate;
            heat->cells[b * heat->samples + s] = cell;
            heat->totals[s] = rate_sum(heat->totals[s], cell);
            heat->peak = fmax(heat->peak, rate);
            band->mean = rate_sum(band->mean, cell);
            known += isnan(cell) ? 0 : 1;
        }
        band->mean = known ? band->mean / known : NAN;
    }
}

/* Neither a light load nor an even one is drawn as a hot one. */
static double top_of_scale(const Heat *heat)
{
    double quietest = NAN;
    for (guint b = 0; heat->bands->len > 1 && b < heat->bands->len; b++)
        quietest = fmin(quietest, heat_band(heat, b)->mean / heat_band(heat, b)->count);
    return fmax(fmax(heat->peak, HOT_RATE), SHADE_FACTOR * DARKEST_FACTOR * quietest);
}

Heat *heat_new(const Load *load, const HeatRequest *request)
{
    guint count = load->topology->places->len;
    guint bands = request->bands;
    guint samples = request->end - request->first;
    guint per_column = MAX((samples + request->columns - 1) / request->columns, 1);
    Heat *heat = g_new(Heat, 1);
    *heat = (Heat){.load = load,
                   .bands = g_array_new(FALSE, FALSE, sizeof(Band)),
                   .first_sample = request->first,
                   .samples = samples,
                   .columns = (samples + per_column - 1) / per_column,
                   .samples_per_column = per_column};
    if (count == 0 || bands == 0)
        return heat;
    g_autoptr(GPtrArray) aligned = align_samples(heat, load);
    g_autofree float *peaks = g_new0(float, count);
    for (gsize s = 0; s < heat->samples; s++) {
        const float *rates = ((const Sample *)aligned->pdata[s])->rates[request->measure];
        for (gsize i = 0; i < count; i++)
            peaks[i] = rates[i] > peaks[i] ? rates[i] : peaks[i];
    }
    make_bands(heat, peaks, count, bands, threshold(peaks, count, (bands - 1) / 2));
    fill(heat, aligned, request);
    heat->top = request->kind == HEAT_OF_COUNTS ? heat->peak : top_of_scale(heat);
    return heat;
}

void heat_free(Heat *heat)
{
    g_array_unref(heat->bands);
    g_free(heat->cells);
    g_free(heat->totals);
    g_free(heat->shown);
    g_free(heat);
}

const Band *heat_band(const Heat *heat, guint band)
{
    return &g_array_index(heat->bands, Band, band);
}

double heat_cell(const Heat *heat, guint band, guint sample)
{
    return heat->cells[band * heat->samples + sample];
}

double heat_rate(const Heat *heat, guint band, guint column)
{
    return heat->shown[band * heat->columns + column];
}

static double limit_of(const Heat *heat, int shade)
{
    return shade ? heat->top / pow(SHADE_FACTOR, HEAT_SHADES - 1 - shade) : 0;
}

int heat_shade(const Heat *heat, guint band, guint column)
{
    double rate = heat_rate(heat, band, column);
    int shade = 0;
    while (shade < HEAT_SHADES - 1 && rate > limit_of(heat, shade))
        shade++;
    return isnan(rate) ? HEAT_UNKNOWN : shade;
}

Formatted heat_shade_limit(const Heat *heat, int shade)
{
    double limit = limit_of(heat, shade);
    Formatted shown = format_count(limit);
    if (limit < 1)
        g_ascii_formatd(shown.text, sizeof shown.text, "%.2g", limit);
    return shown;
}

const char *heat_character(int shade, gboolean in_unicode)
{
    static const char *const blocks[HEAT_SHADES] = {"·", "░", "▒", "▓", "█"};
    static const char *const ascii[HEAT_SHADES] = {".", ":", "o", "O", "#"};
    if (shade == HEAT_UNKNOWN)
        return "?";
    return in_unicode ? blocks[shade] : ascii[shade];
}
