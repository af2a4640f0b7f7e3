#include "tui/views/tables/findings_pane.h"

#include "tui/state/view.h"

enum {
    NAME_COLUMN = 3, /* not drawn; it keeps the cursor on a finding */
    FEW_LINES = 3,   /* of the list, and of the command, when there is little room */
};

void findings_pane_init(FindingsPane *pane)
{
    *pane = (FindingsPane){.list = list_new(), .findings = g_ptr_array_new()};
    list_add_column(pane->list, "level", 0, FALSE);
    list_add_column(pane->list, "check", 0, FALSE);
    list_add_column(pane->list, "where", 0, FALSE)->is_cut_first = TRUE;
    list_add_column(pane->list, "name", LIST_UNSHOWN, FALSE);
    pane->list->key_column = NAME_COLUMN;
    pane->list->mark_style = STYLE_BAD;
}

void findings_pane_clear(FindingsPane *pane)
{
    list_free(pane->list);
    g_ptr_array_unref(pane->findings);
    g_free(pane->table);
}

static char *describe_place(const HealthFinding *finding)
{
    g_autofree char *key = health_key_text(bytes_of_string(finding->key));
    if (finding->key->len)
        return g_strconcat("row ", key, NULL);
    if (finding->regions->len)
        return region_numbers_text(finding->regions);
    return g_strdup(finding->table ? "the table" : "all tables");
}

static void add_line(FindingsPane *pane, HealthFinding *finding)
{
    g_autofree char *place = describe_place(finding);
    g_autofree char *name = g_strconcat(finding->check, " in ", place, NULL);
    const char *const cells[] = {finding_level_name(finding->level), finding->check, place, name,
                                 NULL};
    list_append(pane->list, cells)->marked = finding->level == FINDING_FAIL;
    g_ptr_array_add(pane->findings, finding);
}

void findings_pane_fill(FindingsPane *pane, const char *table, const GPtrArray *own,
                        const GPtrArray *all)
{
    List *list = pane->list;
    if (g_strcmp0(table, pane->table) != 0) {
        g_free(pane->table);
        pane->table = g_strdup(table);
        list_set_anchor(list, NULL);
        g_clear_pointer(&list->filter, g_free);
        list->cursor = 0;
    }
    g_ptr_array_set_size(pane->findings, 0);
    g_ptr_array_set_size(list->items, 0);
    for (guint i = 0; own && i < own->len; i++)
        add_line(pane, own->pdata[i]);
    for (guint i = 0; table && all && i < all->len; i++)
        if (!((const HealthFinding *)all->pdata[i])->table)
            add_line(pane, all->pdata[i]);
    list_refresh(list);
}

const HealthFinding *findings_pane_selected(const FindingsPane *pane)
{
    const ListItem *item = list_selected(pane->list);
    return item ? pane->findings->pdata[item->index] : NULL;
}

/* Returns the lines that it took. */
static int draw_details(const FindingsPane *pane, Rect area, int command_lines)
{
    const HealthFinding *finding = findings_pane_selected(pane);
    if (!finding)
        return 0;
    g_autofree char *command = health_finding_command(finding, G_MAXUINT);
    const char *shown = command && *draw_whole_command(command) ? command : NULL;
    const char *label = g_str_equal(finding->check, CHECK_NOT_CHECKED) ? "Skipped" : "Found";
    int kept = shown ? 1 : 0; /* for the command */
    int most = area.height ? MAX(area.height - kept, 1) : G_MAXINT16;
    int lines = view_draw_labelled(&area, label, STYLE_PLAIN, finding->evidence, most);
    return lines +
           view_draw_labelled(&area, "Shell", STYLE_PLAIN, shown, MAX(area.height, command_lines));
}

int findings_pane_height(const FindingsPane *pane, int width)
{
    int listed = (int)MIN(pane->list->shown->len, FEW_LINES);
    return listed ? 1 + listed + draw_details(pane, (Rect){.width = width}, FEW_LINES) : 0;
}

void findings_pane_draw(FindingsPane *pane, Rect area, gboolean focused)
{
    int count = (int)pane->list->shown->len;
    int spare = MAX(area.height - findings_pane_height(pane, area.width), 0);
    int lines = count ? 1 + MIN(count, FEW_LINES + spare) : 0;
    list_draw(pane->list, rect_take_top(&area, lines), focused);
    draw_details(pane, area, 0);
}
