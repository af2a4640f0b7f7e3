#include "tui/views/explore/months.h"

#include "jobs/output/grid.h"
#include "tui/views/explore/regions.h"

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
    const Span *last = report ? report->last_time : NULL;
    PlanOrder order = explore->preview->plan->order;
    *whole = (report && report->finished && !report->failed) ||
             (last && order == PLAN_OLDEST_FIRST && last->first > month->span.last) ||
             (last && order == PLAN_NEWEST_FIRST && last->last < month->span.first);
    if (*whole && report->status == JOB_PARTIAL && !report->failed)
        return "unsure"; /* some month has rows that could not be read */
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
    g_autofree char *regions = explore_regions_text(explore, preview->plan);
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
