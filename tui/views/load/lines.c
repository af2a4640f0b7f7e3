#include "tui/views/load/lines.h"

#include "base/escape.h"
#include "cluster/load/verdict.h"
#include "jobs/monitoring/region_columns.h"
#include "tui/state/view.h"

enum {
    HISTORY_WIDTH = 12
};

/* A column has the same index in the list as in REGION_COLUMNS. */
static int index_of(const RegionColumn *column)
{
    return (int)(column - REGION_COLUMNS);
}

static RegionLine line_at(const LoadLines *lines, guint64 index)
{
    return (RegionLine){lines->load, lines->grouping, lines->groups->items[index], lines->measure,
                        .baseline = lines->baseline};
}

static double number_of(const ListModel *model, guint64 index, guint column_index)
{
    const RegionColumn *column = &REGION_COLUMNS[column_index];
    RegionLine line = line_at((const LoadLines *)model, index);
    if (column->shown_as != SHOWN_AS_SIZE)
        return column->get.number(&line);
    Size size = column->get.size(&line);
    return size.bytes < 0 ? NAN : (double)size.bytes;
}

/* All lines share one scale. A sample with no rate is a gap. */
static const char *history_text(const LoadLines *lines, const Group *group, GString *out)
{
    const GPtrArray *history = lines->load->history;
    for (guint back = HISTORY_WIDTH; back > 0; back--) {
        const Sample *sample = back > history->len ? NULL : history->pdata[history->len - back];
        double rate = sample ? group_rate(group, lines->load, sample, lines->measure) : NAN;
        draw_append_level(out, rate / lines->peak);
    }
    return out->str;
}

static const char *text_of(const ListModel *model, guint64 index, guint column_index, GString *out)
{
    const LoadLines *lines = (const LoadLines *)model;
    const RegionColumn *column = &REGION_COLUMNS[column_index];
    RegionLine line = line_at(lines, index);
    guint place = line.group.places[0];
    if (!(column->groupings & UNDER(lines->grouping)))
        return "";
    if (column->shown_as == SHOWN_AS_CHART)
        return history_text(lines, &line.group, out);
    if (column->shown_as == SHOWN_AS_SIZE)
        return view_size_text(column->get.size(&line), out);
    /* In place of unknown reads and writes stands the reason. */
    if (column->shown_as == SHOWN_AS_RATE && isnan(column->get.number(&line)) &&
        lines->load->source && column != region_column_of_rate(MEASURE_FILTERED))
        return rate_state_name(lines->load->regions[place].state);
    const char *text = region_column_text(column, &line, out);
    /* The cursor stays on a region that has no name by its start key. */
    if (!text && column_index == lines->list->key_column)
        return escape_key_view(topology_place(lines->load->topology, place)->region->start, out);
    return text ? text : "";
}

void load_lines_init(LoadLines *lines)
{
    *lines =
        (LoadLines){.model = {text_of, number_of}, .list = list_new(), .measure = MEASURE_WRITES};
    List *list = lines->list;
    for (const RegionColumn *column = REGION_COLUMNS; column->groupings; column++) {
        ListColumn *added = list_add_column(list, column->title ? column->title : column->name,
                                            column->minor, column->shown_as >= SHOWN_AS_SIZE);
        added->in_bytes = column->shown_as == SHOWN_AS_SIZE;
        added->is_chart = column->shown_as == SHOWN_AS_CHART;
    }
    list->model = &lines->model;
    list->mark_style = STYLE_BAD;
    list->sort_column = index_of(region_column_of_rate(lines->measure));
    list->reversed = TRUE;
}

static void release(LoadLines *lines)
{
    g_clear_pointer(&lines->groups, groups_free);
    g_clear_pointer(&lines->load, load_unref);
    g_clear_pointer(&lines->baseline, load_unref);
}

void load_lines_clear(LoadLines *lines)
{
    release(lines);
    list_free(lines->list);
}

static gboolean is_shown(const LoadLines *lines, const RegionColumn *column)
{
    if (!(column->groupings & UNDER(lines->grouping)))
        return FALSE;
    if (column == region_column_of_rate(MEASURE_FILTERED))
        return lines->measure == MEASURE_FILTERED || lines->load->totals[MEASURE_FILTERED] >= 1;
    if (column == region_column_named("table"))
        return lines->load->topology->tables->len > 1;
    return column->shown_as != SHOWN_AS_CHANGE || lines->baseline;
}

static void choose_columns(LoadLines *lines, gboolean regrouped)
{
    static const char *const titles[GROUPING_COUNT] = {"name", "server", "salt", "table"};
    List *list = lines->list;
    for (const RegionColumn *column = REGION_COLUMNS; column->groupings; column++) {
        ListColumn *listed = list_column(list, (guint)index_of(column));
        gboolean shown = is_shown(lines, column);
        gboolean searched = column->shown_as <= SHOWN_AS_KEY || column->shown_as == SHOWN_AS_INDEX;
        listed->minor = shown ? column->minor : LIST_UNSHOWN;
        listed->least_text = shown && searched ? 0 : G_MAXSIZE;
        listed->width = regrouped ? 0 : listed->width;
        if (!shown && list->sort_column == index_of(column))
            list->sort_column = index_of(region_column_of_rate(lines->measure));
    }
    gboolean of_regions = lines->grouping == GROUP_REGION;
    list->key_column = (guint)index_of(region_column_named(of_regions ? "name" : "group"));
    ListColumn *key = list_column(list, list->key_column);
    g_free(key->title);
    key->title = g_strdup(titles[lines->grouping]);
    /* A short text is found in nearly every encoded name. */
    key->least_text = of_regions ? 6 : 0;
}

static void find_peak(LoadLines *lines)
{
    const GPtrArray *history = lines->load->history;
    lines->peak = HOT_RATE;
    for (guint s = history->len - MIN(history->len, HISTORY_WIDTH); s < history->len; s++) {
        const Sample *sample = history->pdata[s];
        const float *rates = sample->rates[lines->measure];
        guint count = lines->grouping == GROUP_REGION ? sample->topology->places->len : 0;
        for (guint i = 0; i < count; i++)
            if (rates[i] > lines->peak)
                lines->peak = rates[i];
        for (guint i = 0; lines->grouping != GROUP_REGION && i < lines->groups->count; i++)
            lines->peak = fmax(lines->peak, group_rate(&lines->groups->items[i], lines->load,
                                                       sample, lines->measure));
    }
}

void load_lines_fill(LoadLines *lines, const Monitor *monitor, Grouping grouping,
                     const Scheme *scheme, GHashTable *only)
{
    List *list = lines->list;
    release(lines);
    if (!monitor->load) {
        list_reset_items(list, 0);
        list_refresh(list);
        return;
    }
    /* A single table would make a single line. */
    while ((grouping == GROUP_TABLE && monitor->load->topology->tables->len < 2) ||
           !(lines->groups = groups_new(monitor->load, grouping % GROUPING_COUNT, scheme)))
        grouping++;

    gboolean regrouped = lines->grouping != grouping % GROUPING_COUNT;
    if (lines->measure != monitor->measure && list->sort_column >= 0 &&
        REGION_COLUMNS[list->sort_column].shown_as == SHOWN_AS_RATE)
        list->sort_column = index_of(region_column_of_rate(monitor->measure));
    lines->grouping = grouping % GROUPING_COUNT;
    lines->load = load_ref(monitor->load);
    lines->baseline = monitor->baseline ? load_ref(monitor->baseline) : NULL;
    lines->measure = monitor->measure;
    choose_columns(lines, regrouped);
    find_peak(lines);
    list_reset_items(list, lines->groups->count);
    guint kept = 0;
    for (guint i = 0; i < lines->groups->count; i++) {
        RegionLine line = line_at(lines, i);
        const char *name =
            topology_place(lines->load->topology, line.group.places[0])->region->name;
        if (only && !(name && g_hash_table_contains(only, name)))
            continue;
        ListItem *item = list->items->pdata[kept++];
        item->index = i;
        item->marked = region_line_alarm(&line) != NULL;
    }
    g_ptr_array_set_size(list->items, (int)kept);
    list_refresh(list);
}

const Group *load_lines_selected(const LoadLines *lines)
{
    const ListItem *item = list_selected(lines->list);
    return item ? &lines->groups->items[item->index] : NULL;
}

guint load_lines_busiest(const LoadLines *lines, const Group *group)
{
    guint best = group->places[0];
    for (guint i = 1; i < group->count; i++) {
        guint place = group->places[i];
        if (load_rate(lines->load, place, lines->measure) >
            rate_sum(load_rate(lines->load, best, lines->measure), 0))
            best = place;
    }
    return best;
}

guint load_lines_worst_reader(const LoadLines *lines, const Group *group)
{
    const Load *load = lines->load;
    const Reads *worst = NULL;
    int place = -1;
    for (guint i = 0; lines->grouping == GROUP_SERVER && i < load->reads->len; i++) {
        const TableReads *part = load_reads_at(load, i);
        if ((int)part->server == load->regions[group->places[0]].server &&
            (!worst || reads_are_worse(&part->reads, worst))) {
            worst = &part->reads;
            place = load_busiest_reader(load, part);
        }
    }
    return place < 0 ? group->places[0] : (guint)place;
}
