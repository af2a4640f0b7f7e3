#include "tui/views/explore/regions.h"

#include "base/escape.h"
#include "base/format.h"
#include "jobs/output/grid.h"

enum {
    NUMBER,
    START,
    END,
    SERVER,
    LOAD
};

static double number_of(const ListModel *model, guint64 index, guint column)
{
    const RegionLines *lines = (const RegionLines *)model;
    guint place = lines->first + (guint)index;
    if (column == NUMBER)
        return (double)index;
    return lines->load ? load_total_rate(lines->load, place) : NAN;
}

static const char *text_of(const ListModel *model, guint64 index, guint column, GString *out)
{
    const RegionLines *lines = (const RegionLines *)model;
    const Region *region = regions_at(lines->regions, (guint)index);
    if (column == NUMBER)
        return g_string_append(out, format_whole(index).text)->str;
    if (column == SERVER)
        return region->server ? region->server : "-";
    if (column != LOAD)
        return escape_key_view(column == START ? region->start : region->end, out);
    if (!lines->load)
        return "";
    const RegionLoad *load = &lines->load->regions[lines->first + index];
    g_string_append(out, region_load_is_hot(load) ? "!" : "");
    return load->state == RATE_KNOWN
               ? g_string_append(out, format_count(number_of(model, index, column)).text)->str
               : rate_state_name(load->state);
}

void explore_clear_regions(Explore *explore)
{
    g_clear_pointer(&explore->region_lines.regions, regions_unref);
    g_clear_pointer(&explore->region_lines.load, load_unref);
}

/* Figures that are stale, or all 0, are left out, to leave room for the servers' names. */
static Load *load_to_show(const Explore *explore, guint *first)
{
    const Context *context = explore_context(explore);
    Load *load = explore->view.app->workspace->monitor.load;
    const TopologyTable *table = load ? topology_table_named(load->topology, context->table) : NULL;
    *first = table ? table->first : 0;
    return table && table->regions == context->regions && load->verdict.kind > VERDICT_IDLE ? load
                                                                                            : NULL;
}

void explore_fill_regions(Explore *explore)
{
    Regions *regions = explore_context(explore)->regions;
    List *list = explore->regions;
    if (list->columns->len == 0) {
        list_add_column(list, "#", 0, TRUE);
        list_add_column(list, "start", 0, FALSE);
        list_add_column(list, "end", 0, FALSE);
        list_add_column(list, "server", 1, FALSE);
        list_add_column(list, "rows/s", 0, TRUE)->least_text = G_MAXSIZE;
        list->key_column = START;
        list->model = &explore->region_lines.model;
    }
    if (regions != explore->region_lines.regions)
        for (guint column = 0; column < list->columns->len; column++)
            list_column(list, column)->width = 0;
    guint first = 0;
    Load *load = load_to_show(explore, &first);
    explore_clear_regions(explore);
    explore->region_lines = (RegionLines){{text_of, number_of},
                                          regions ? regions_ref(regions) : NULL,
                                          load ? load_ref(load) : NULL,
                                          first};
    list_column(list, LOAD)->minor = load ? 0 : LIST_UNSHOWN;
    list_reset_items(list, regions ? regions->items->len : 0);
    list_refresh(list);
    /* The pane is as wide as the columns, which are measured as lines are made. */
    for (guint i = 0; i < list->shown->len; i += MAX(list->shown->len / 16, 1))
        list_shown(list, list->shown->len - 1 - i);
}

static RegionRange range_of(const Regions *regions, const GArray *scans, guint index)
{
    const PlanScan *scan = &g_array_index(scans, PlanScan, index);
    return regions_crossed(regions, scan->start, scan->stop);
}

static void mark(Explore *explore)
{
    const Regions *regions = explore->region_lines.regions;
    const GArray *scans = explore->preview->scans;
    GPtrArray *items = explore->regions->items;
    for (guint i = 0; i < items->len; i++)
        ((ListItem *)items->pdata[i])->marked = FALSE;
    for (guint i = 0; regions && scans && i < scans->len; i++) {
        RegionRange range = range_of(regions, scans, i);
        for (guint region = range.first; region <= range.last; region++)
            ((ListItem *)items->pdata[region])->marked = TRUE;
    }
}

void explore_mark_regions(Explore *explore)
{
    const Regions *regions = explore->region_lines.regions;
    const Plan *shown = explore_shown(explore)->plan;
    mark(explore);
    /* While the first field is still being typed, every region is marked, so none is selected. */
    if (regions && shown && (shown->pieces->len < regions->items->len || shown->pieces->len == 1))
        list_select(explore->regions, range_of(regions, shown->pieces, 0).first);
}

void explore_follow_load(View *view)
{
    Explore *explore = (Explore *)view;
    guint first = 0;
    gboolean moved = explore_context(explore)->regions != explore->region_lines.regions;
    if (!moved && (app_view(view->app) != view ||
                   load_to_show(explore, &first) == explore->region_lines.load))
        return;
    explore_fill_regions(explore);
    mark(explore);
    if (moved)
        explore_fill_months(explore);
}

/* "176", "176..178" or "several"; NULL while none are known. The caller frees it. */
static char *regions_text(const Explore *explore, const Plan *plan)
{
    const Regions *regions = explore_context(explore)->regions;
    if (!regions || !plan)
        return NULL;
    RegionRange range = range_of(regions, plan->scans, 0);
    range.last = range_of(regions, plan->scans, plan->scans->len - 1).last;
    if (range.first == range.last)
        return g_strdup_printf("%u", range.first);
    return plan->scans->len == 1 ? g_strdup_printf("%u..%u", range.first, range.last)
                                 : g_strdup("several");
}

static GStrv cells_of(const Datum *data, gsize count)
{
    GStrv cells = g_new0(char *, count + 1);
    for (gsize i = 0; i < count; i++) {
        GString *text = g_string_new(data[i].type == DATUM_NULL ? "-" : "");
        grid_append_datum(text, &data[i]);
        cells[i] = g_string_free(text, FALSE);
    }
    return cells;
}

/* Rows arrive in time order, so a month is whole once a row beyond it has come. */
static const char *month_state(const Explore *explore, const BillMonth *month, gboolean *whole)
{
    const RunReport *report = explore->rows ? job_rows_report(explore->rows) : NULL;
    const Span *last = report && report->has_time ? &report->last_time : NULL;
    PlanOrder order = explore->preview->plan->order;
    *whole = (report && (report->follows || (report->finished && !report->failed))) ||
             (last && order == PLAN_OLDEST_FIRST && last->first > month->span.last) ||
             (last && order == PLAN_NEWEST_FIRST && last->last < month->span.first);
    if (*whole && report->follows)
        return "before F"; /* the later rows are not counted */
    if (*whole && report->status == JOB_PARTIAL && !report->failed)
        return "incomplete"; /* some month has rows that could not be read */
    if (*whole)
        return month->totals.calls ? "complete" : "empty";
    if (!report)
        return "not run";
    if (!report->finished)
        return "reading";
    return report->status == JOB_CANCELLED ? "cancelled" : "failed";
}

static ListItem *month_item(const Explore *explore, const Bill *bill, guint index)
{
    const BillMonth *month = &g_array_index(bill->months, BillMonth, index);
    g_autoptr(QueryPreview) preview = query_preview_for_month(explore->preview, month->span);
    g_autofree char *name = bill_month_name(bill, month);
    g_autofree char *regions = regions_text(explore, preview->plan);
    const GArray *scans = preview->plan ? preview->plan->scans : NULL;
    g_autofree char *salts = scans ? g_strdup_printf("%u salts", scans->len) : NULL;
    gboolean whole = FALSE;
    const char *state = month_state(explore, month, &whole);
    const Datum data[] = {
        datum_text(name),
        scans && scans->len == 1 ? datum_salt(&g_array_index(scans, PlanScan, 0).salt)
                                 : datum_text(salts),
        datum_text(regions),
        whole || month->totals.calls ? datum_number(month->totals.calls) : DATUM_NONE,
        whole && bill->scheme->duration_field >= 0 && !month->totals.undecoded
            ? datum_number(month->totals.seconds)
            : DATUM_NONE,
        datum_text(state),
    };
    return list_item_new(index, cells_of(data, G_N_ELEMENTS(data)));
}

void explore_fill_months(Explore *explore)
{
    List *list = explore->months;
    if (list->columns->len == 0) {
        list_add_column(list, "month", FALSE, FALSE);
        list_add_column(list, "salt", FALSE, TRUE);
        list_add_column(list, "region", FALSE, TRUE);
        list_add_column(list, "rows", FALSE, TRUE);
        list_add_column(list, "seconds", TRUE, TRUE);
        list_add_column(list, "state", FALSE, FALSE);
    }
    g_ptr_array_set_size(list->items, 0);
    const Bill *bill = query_preview_spans_months(explore->preview) ? explore_bill(explore) : NULL;
    for (guint i = 0; bill && i < bill->months->len; i++)
        g_ptr_array_add(list->items, month_item(explore, bill, i));
    list_refresh(list);
}
