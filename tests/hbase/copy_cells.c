/* copy_cells TARGET TABLE TO_TARGET TO_TABLE: holds two connections, and puts a small table's cells
 * into another with their timestamps. Then it prints the cells that the other table has. */
#include <stdio.h>

#include "jobs/core/job.h"
#include "jobs/core/options/profile.h"

enum {
    MOST = 1000 /* rows, and versions of a cell */
};

static Page *read_all(const Context *context, GError **error)
{
    gboolean has_versions = source_can(context->source, SOURCE_SCANS_VERSIONS);
    const Scan scan = {.table = context->table, .versions = has_versions ? MOST : 0};
    return source_fetch(context->source, &scan, MOST, NULL, error);
}

static void print_cells(const Page *page)
{
    for (guint i = 0; i < page->rows->len; i++) {
        const Row *row = page_row(page, i);
        for (const Cell *cell = row->cells; cell < row->cells + row->cell_count; cell++)
            (void)printf("%.*s %.*s %" G_GINT64_FORMAT "\n", (int)row->key.length, row->key.data,
                         (int)cell->column.length, cell->column.data, cell->timestamp);
    }
}

static gboolean copy(Context *from, const char *target, const char *table, GError **error)
{
    g_auto(Context) to = {0};
    if (!context_need_table(from, error) || !context_open_other(from, target, table, &to, error) ||
        !context_need_table(&to, error))
        return FALSE;
    g_autoptr(Page) page = read_all(from, error);
    if (!page)
        return FALSE;
    page->keeps_timestamps = TRUE;
    g_autoptr(TableInfo) info = source_describe(to.source, to.table, NULL, NULL);
    g_autoptr(GArray) no_splits = g_array_new(FALSE, FALSE, sizeof(Bytes));
    if (!info &&
        !source_create(to.source, to.table, (const char *[]){"f", NULL}, no_splits, NULL, error))
        return FALSE;
    g_autoptr(Page) written =
        source_put(to.source, to.table, page, NULL, error) ? read_all(&to, error) : NULL;
    if (written)
        print_cells(written);
    return written != NULL;
}

int main(int argc, char **argv)
{
    g_assert(argc == 5);
    g_autoptr(Request) request = job_request(NULL);
    request_set_option(request, "connect", argv[1]);
    request_set_option(request, "table", argv[2]);
    request_set_option(request, "write", "");
    g_autoptr(GError) error = NULL;
    g_auto(Context) from = {.request = request};
    if (profile_apply(request, &error) && copy(&from, argv[3], argv[4], &error))
        return JOB_DONE;
    (void)fprintf(stderr, "%s\n", error->message);
    return (int)job_status_of(error);
}
