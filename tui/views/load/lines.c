#include "tui/views/load/lines.h"

#include "base/escape.h"
#include "base/format.h"

enum {
    HISTORY_WIDTH = 12
};

typedef enum {
    ID,
    GROUP,
    TABLE,
    NUMBER,
    START,
    END,
    SERVER,
    REGIONS,
    READS,
    WRITES,
    FILTERED,
    CHANGE,
    SHARE,
    SIZE,
    MEMSTORE,
    FILES,
    LOCALITY,
    QUEUE,
    GC,
    HISTORY,
    STATE,
    COLUMN_COUNT
} LoadColumn;

#define BY(grouping) (1U << (grouping))
#define BY_ANY (~0U)

static const struct {
    const char *title;
    guint groupings; /* under which it is shown */
    int minor;
    gboolean is_number;
} COLUMNS[COLUMN_COUNT] = {
    [ID] = {"name", BY(GROUP_REGION), 9, FALSE},
    [GROUP] = {"", ~BY(GROUP_REGION), 0, FALSE},
    [TABLE] = {"table", BY(GROUP_REGION), 0, FALSE},
    [NUMBER] = {"#", BY(GROUP_REGION), 0, TRUE},
    [START] = {"start", BY(GROUP_REGION), 1, FALSE},
    [END] = {"end", BY(GROUP_REGION), 5, FALSE},
    [SERVER] = {"server", BY(GROUP_REGION), 0, FALSE},
    [REGIONS] = {"regions", ~BY(GROUP_REGION), 4, TRUE},
    [READS] = {"reads", BY_ANY, 0, TRUE},
    [WRITES] = {"writes", BY_ANY, 0, TRUE},
    [FILTERED] = {"filtered", BY_ANY, 0, TRUE},
    [CHANGE] = {"change", BY_ANY, 0, TRUE},
    [SHARE] = {"share", BY_ANY, 0, TRUE},
    [SIZE] = {"size", BY_ANY, 2, TRUE},
    [MEMSTORE] = {"memstore", BY_ANY, 6, TRUE},
    [FILES] = {"files", BY_ANY, 7, TRUE},
    [LOCALITY] = {"local", BY(GROUP_REGION), 8, TRUE},
    [QUEUE] = {"queue", BY(GROUP_SERVER), 1, TRUE},
    [GC] = {"gc", BY(GROUP_SERVER), 1, TRUE},
    [HISTORY] = {"history", BY_ANY, 3, FALSE},
    [STATE] = {"", BY_ANY, 0, FALSE},
};

/* The columns of rates are in the order of their measures. */
static gboolean is_rate(int column)
{
    return column >= READS && column <= FILTERED;
}

static double known(gint64 figure)
{
    return figure < 0 ? NAN : (double)figure;
}

static double region_number(const LoadLines *lines, guint place, LoadColumn column)
{
    const Load *load = lines->load;
    const Sizes *sizes = &load->regions[place].sizes;
    switch (column) {
    case NUMBER:
        return layout_place(load->layout, place)->number;
    case REGIONS:
        return 1;
    case READS:
    case WRITES:
    case FILTERED:
        return load_rate(load, place, (Measure)(column - READS));
    case CHANGE:
        return lines->baseline
                   ? load_rate(load, place, lines->measure) -
                         sample_rate(lines->baseline->now, load->layout, place, lines->measure)
                   : NAN;
    case SHARE:
        return 100 * load_rate(load, place, lines->measure) / load->totals[lines->measure];
    case FILES:
        return known(sizes->store_files);
    default:
        return 100 * sizes->locality;
    }
}

static const ServerLoad *server_of(const LoadLines *lines, const Group *group)
{
    int server = lines->load->regions[groups_place(lines->groups, group, 0)].server;
    return server < 0 ? NULL : load_server(lines->load, (guint)server);
}

static gboolean is_size(guint column)
{
    return column == SIZE || column == MEMSTORE;
}

static Size size_of(const LoadLines *lines, const Group *group, guint column)
{
    Size sum = {0};
    for (guint i = 0; i < group->count; i++) {
        const Sizes *sizes = &lines->load->regions[groups_place(lines->groups, group, i)].sizes;
        sum = size_sum(sum, column == SIZE ? sizes_whole(sizes) : sizes_memstore(sizes));
    }
    return sum;
}

static double number_of(const ListModel *model, guint64 index, guint column)
{
    const LoadLines *lines = (const LoadLines *)model;
    const Group *group = groups_at(lines->groups, (guint)index);
    if (column == QUEUE || column == GC) {
        const ServerLoad *server = server_of(lines, group);
        if (!server)
            return NAN;
        return column == GC ? 100 * server->health.gc_share : known(server->health.queue);
    }
    if (is_size(column))
        return known(size_of(lines, group, column).bytes);
    /* A server's own rates count each read replica where it is served. */
    const ServerLoad *own = lines->grouping == GROUP_SERVER ? server_of(lines, group) : NULL;
    if (own && is_rate((int)column))
        return own->rates[column - READS];
    if (own && column == SHARE)
        return 100 * own->rates[lines->measure] / lines->load->totals[lines->measure];
    double sum = NAN;
    for (guint i = 0; i < group->count; i++)
        sum = rate_sum(sum, region_number(lines, groups_place(lines->groups, group, i), column));
    return sum;
}

static double rate_then(const LoadLines *lines, const Group *group, const Sample *sample)
{
    double sum = NAN;
    for (guint i = 0; i < group->count; i++)
        sum = rate_sum(sum, sample_rate(sample, lines->load->layout,
                                        groups_place(lines->groups, group, i), lines->measure));
    return sum;
}

/* All lines share one scale. A sample with no rate is a gap. */
static void append_history(const LoadLines *lines, const Group *group, GString *out)
{
    const GPtrArray *history = lines->load->history;
    for (guint back = HISTORY_WIDTH; back > 0; back--) {
        double rate = back > history->len
                          ? NAN
                          : rate_then(lines, group, history->pdata[history->len - back]);
        draw_append_level(out, rate / lines->peak);
    }
}

static gboolean is_hot(const LoadLines *lines, const Group *group)
{
    const Load *load = lines->load;
    const RegionLoad *first = &load->regions[groups_place(lines->groups, group, 0)];
    if (lines->grouping == GROUP_SERVER)
        return first->server >= 0 && first->server == load->verdict.hot_server;
    for (guint i = 0; i < group->count; i++) {
        const RegionLoad *region = &load->regions[groups_place(lines->groups, group, i)];
        if (region_load_is_hot(region))
            return TRUE;
    }
    return FALSE;
}

/* The word for what is wrong with a line, or NULL. */
static const char *alarm_of(const LoadLines *lines, const Group *group)
{
    const ServerLoad *server = lines->grouping == GROUP_SERVER ? server_of(lines, group) : NULL;
    g_autofree char *stall = server ? load_stall(&server->health) : NULL;
    if (lines->load->problem)
        return NULL;
    if (server && (server->silent || stall))
        return server->silent ? "SILENT" : "STALLED";
    return is_hot(lines, group) ? "HOT" : NULL;
}

static const char *state_of(const LoadLines *lines, const Group *group)
{
    return lines->load->problem && lines->load->source ? "stale" : alarm_of(lines, group);
}

static Formatted format_column(LoadColumn column, double number)
{
    if (column == SHARE || column == LOCALITY || column == GC)
        return format_share(number / 100);
    return format_count(number);
}

static void append_size(Size size, GString *out)
{
    g_string_append(out, size.is_limit ? draw_glyph("≤", "<") : "");
    g_string_append(out, format_size(size.bytes).text);
}

static void append_number(const LoadLines *lines, guint index, LoadColumn column, GString *out)
{
    double number = number_of(&lines->model, index, column);
    RateState state =
        lines->load->regions[groups_place(lines->groups, groups_at(lines->groups, index), 0)].state;
    if (column == CHANGE && number >= 0.05)
        g_string_append_c(out, '+');
    if ((column == READS || column == WRITES) && isnan(number) && lines->load->source)
        g_string_append(out, rate_state_name(state));
    else
        g_string_append(out, format_column(column, number).text);
}

static const char *text_of(const ListModel *model, guint64 index, guint column, GString *out)
{
    const LoadLines *lines = (const LoadLines *)model;
    const Group *group = groups_at(lines->groups, (guint)index);
    guint place = groups_place(lines->groups, group, 0);
    const Region *region = layout_place(lines->load->layout, place)->region;
    const char *text = NULL;
    if (!(COLUMNS[column].groupings & BY(lines->grouping)))
        return "";
    if (column == NUMBER)
        g_string_append(out, format_whole(layout_place(lines->load->layout, place)->number).text);
    else if (is_size(column))
        append_size(size_of(lines, group, column), out);
    else if (COLUMNS[column].is_number)
        append_number(lines, (guint)index, column, out);
    else if (column == START || column == END || (column == ID && !region->name))
        text = escape_key_view(column == END ? region->end : region->start, out);
    else if (column == HISTORY)
        append_history(lines, group, out);
    else if (column == ID || column == GROUP)
        text = column == ID ? region->name : group->name;
    else if (column == TABLE)
        text = layout_table_of(lines->load->layout, place)->name;
    else
        text = column == SERVER ? load_server_name(lines->load, place) : state_of(lines, group);
    return text ? text : out->str;
}

void load_lines_init(LoadLines *lines)
{
    *lines =
        (LoadLines){.model = {text_of, number_of}, .list = list_new(), .measure = MEASURE_WRITES};
    List *list = lines->list;
    for (LoadColumn column = 0; column < COLUMN_COUNT; column++) {
        list_add_column(list, COLUMNS[column].title, COLUMNS[column].minor,
                        COLUMNS[column].is_number);
        list_column(list, column)->in_bytes = is_size(column);
    }
    list_column(list, HISTORY)->is_chart = TRUE;
    list->model = &lines->model;
    list->mark_style = STYLE_BAD;
    list->sort_column = WRITES;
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

static void choose_columns(LoadLines *lines, gboolean regrouped)
{
    static const char *const titles[GROUPING_COUNT] = {"", "server", "salt", "table"};
    List *list = lines->list;
    gboolean shows_filtered =
        lines->measure == MEASURE_FILTERED || lines->load->totals[MEASURE_FILTERED] >= 1;
    g_free(list_column(list, GROUP)->title);
    list_column(list, GROUP)->title = g_strdup(titles[lines->grouping]);
    list->key_column = lines->grouping == GROUP_REGION ? ID : GROUP;
    for (LoadColumn index = 0; index < COLUMN_COUNT; index++) {
        ListColumn *column = list_column(list, index);
        gboolean shown = COLUMNS[index].groupings & BY(lines->grouping) &&
                         (index != FILTERED || shows_filtered) &&
                         (index != CHANGE || lines->baseline) &&
                         (index != TABLE || lines->load->layout->tables->len > 1);
        column->minor = shown ? COLUMNS[index].minor : LIST_UNSHOWN;
        gboolean searched = shown && (!column->to_right || index == NUMBER) && index != HISTORY;
        column->least_text = searched ? 0 : G_MAXSIZE;
        /* A short text is found in nearly every encoded name. */
        if (searched && index == ID)
            column->least_text = 6;
        column->width = regrouped ? 0 : column->width;
        if (!shown && list->sort_column == (int)index)
            list->sort_column = READS + (int)lines->measure;
    }
}

static void find_peak(LoadLines *lines)
{
    const GPtrArray *history = lines->load->history;
    lines->peak = HOT_RATE;
    for (guint s = history->len - MIN(history->len, HISTORY_WIDTH); s < history->len; s++) {
        const Sample *sample = history->pdata[s];
        const float *rates = sample->rates[lines->measure];
        guint count = lines->grouping == GROUP_REGION ? sample->layout->places->len : 0;
        for (guint i = 0; i < count; i++)
            if (rates[i] > lines->peak)
                lines->peak = rates[i];
        for (guint i = 0; lines->grouping != GROUP_REGION && i < lines->groups->count; i++)
            lines->peak = fmax(lines->peak, rate_then(lines, groups_at(lines->groups, i), sample));
    }
}

void load_lines_fill(LoadLines *lines, const Monitor *monitor, Grouping grouping,
                     const Scheme *scheme, GHashTable *only)
{
    List *list = lines->list;
    release(lines);
    while (monitor->load &&
           !(lines->groups = groups_new(monitor->load, grouping % GROUPING_COUNT, scheme)))
        grouping++;
    if (!monitor->load) {
        list_set_count(list, 0);
        return;
    }

    gboolean regrouped = lines->grouping != grouping % GROUPING_COUNT;
    if (lines->measure != monitor->measure && is_rate(list->sort_column))
        list->sort_column = READS + (int)monitor->measure;
    lines->grouping = grouping % GROUPING_COUNT;
    lines->load = load_ref(monitor->load);
    lines->baseline = monitor->baseline ? load_ref(monitor->baseline) : NULL;
    lines->measure = monitor->measure;
    choose_columns(lines, regrouped);
    find_peak(lines);
    list_reset_items(list, lines->groups->count);
    guint kept = 0;
    for (guint i = 0; i < lines->groups->count; i++) {
        const Group *group = groups_at(lines->groups, i);
        const char *name =
            layout_place(lines->load->layout, groups_place(lines->groups, group, 0))->region->name;
        if (only && !(name && g_hash_table_contains(only, name)))
            continue;
        ListItem *item = list->items->pdata[kept++];
        item->index = i;
        item->marked = alarm_of(lines, group) != NULL;
    }
    g_ptr_array_set_size(list->items, (int)kept);
    list_refresh(list);
}

const Group *load_lines_selected(const LoadLines *lines)
{
    const ListItem *item = list_selected(lines->list);
    return item ? groups_at(lines->groups, (guint)item->index) : NULL;
}

guint load_lines_busiest(const LoadLines *lines, const Group *group)
{
    guint best = groups_place(lines->groups, group, 0);
    for (guint i = 1; i < group->count; i++) {
        guint place = groups_place(lines->groups, group, i);
        if (load_rate(lines->load, place, lines->measure) >
            rate_sum(load_rate(lines->load, best, lines->measure), 0))
            best = place;
    }
    return best;
}
