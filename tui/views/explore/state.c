#include "tui/views/explore/state.h"
#include "keys/shell.h"

enum {
    EXAMPLE_TRIES = 20
};

const Context *explore_context(const Explore *explore)
{
    return &explore->view.app->workspace->context;
}

gboolean explore_takes_letters(const Explore *explore)
{
    for (int code = 'A'; code <= 'z'; code++)
        if (view_takes_letter(&explore->view, code))
            return TRUE;
    return FALSE;
}

const QueryPreview *explore_shown(const Explore *explore)
{
    return explore->month ? explore->month : explore->preview;
}

const Bill *explore_bill(const Explore *explore)
{
    return explore->rows ? job_rows_report(explore->rows)->bill : explore->bill;
}

Bytes explore_example_key(const Explore *explore)
{
    const Context *context = explore_context(explore);
    guint count = context->sample ? context->sample->rows->rows->len : 0;
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    /* The first and the last rows of a table are often not typical. */
    for (guint i = count / 2; i < MIN(count, count / 2 + EXAMPLE_TRIES); i++) {
        Bytes key = page_row(context->sample->rows, i)->key;
        if (!context->scheme || fit_explains_key(context->scheme, key, arena))
            return key;
    }
    if (count)
        return page_row(context->sample->rows, 0)->key;
    return (Bytes){(const char *)context->fit.example, context->fit.example_length};
}

char *explore_shell_command(const Explore *explore, gboolean all_scans)
{
    const Context *context = explore_context(explore);
    const QueryPreview *shown = explore_shown(explore);
    const ListItem *item = list_selected(explore->regions);
    if (explore->focus == PANE_REGIONS && item && explore->view.app->prompt != PROMPT_FOR_QUERY) {
        const Region *region = regions_at(context->regions, (guint)item->index);
        return shell_scan_command(context->table, region->start, region->end);
    }
    if (!shown->plan)
        return NULL;
    const char *table = context->table ? context->table : context->request->shared.table;
    const GArray *scans = all_scans ? shown->scans : shown->plan->pieces;
    GString *commands = g_string_new(NULL);
    for (guint i = 0; i < (all_scans ? scans->len : 1); i++) {
        const PlanScan *scan = &g_array_index(scans, PlanScan, i);
        g_autofree char *command =
            shell_scan_command(table ? table : shown->scheme->name, scan->start, scan->stop);
        g_string_append_printf(commands, "%s%s", i ? "\n" : "", command);
    }
    return g_string_free(commands, FALSE);
}
