#include "jobs/copying/lookups.h"

/* Each row that waits is several rows of the page. */
enum {
    AT_SOURCE,
    AT_TARGET,
    AT_RIVALS,
    ROWS_EACH = AT_RIVALS + REKEY_RIVALS,
};

enum {
    MOST_WAITING = 2000,
    MOST_BYTES = 1 << 20,
};

/* The rows that exist under the keys in one place. */
typedef struct {
    Page *page;
    guint next;
} Answers;

void lookups_clear(Lookups *lookups)
{
    g_clear_pointer(&lookups->waiting, page_free);
}

gboolean lookups_add(Lookups *lookups, const MovedRow *moved, const Bytes rivals[REKEY_RIVALS],
                     GError **error)
{
    if (!lookups->waiting)
        lookups->waiting = page_new();
    Page *page = lookups->waiting;
    page_copy_row(page, &moved->row);
    g_array_index(page->rows, Row, page->rows->len - 1).continues = moved->row.continues;
    page_copy_row(page, &moved->added);
    for (guint i = 0; i < REKEY_RIVALS; i++)
        page_add_row(page, rivals ? page_keep(page, rivals[i]) : BYTES_NONE);
    return (page->rows->len < MOST_WAITING * ROWS_EACH && page->size < MOST_BYTES) ||
           lookups_flush(lookups, error);
}

static Page *get_all(const Side *side, const Page *waiting, guint place, GError **error)
{
    g_autoptr(Page) keys = page_new();
    keys->wants_versions = keys->is_counted = TRUE;
    for (guint i = place; i < waiting->rows->len; i += ROWS_EACH)
        if (page_row(waiting, i)->key.length)
            page_add_row(keys, page_row(waiting, i)->key);
    const Context *context = side->context;
    return keys->rows->len
               ? source_get(context->source, context->table, keys, context->cancellable, error)
               : page_new();
}

static const Row *take_answer(Answers *answers, Bytes key)
{
    if (answers->next == answers->page->rows->len ||
        !bytes_equal(page_row(answers->page, answers->next)->key, key))
        return NULL;
    Row *row = &g_array_index(answers->page->rows, Row, answers->next++);
    row->continues = row->cell_count >= SCAN_PART_CELLS;
    return row;
}

gboolean lookups_flush(Lookups *lookups, GError **error)
{
    g_autoptr(Page) waiting = g_steal_pointer(&lookups->waiting);
    if (!waiting)
        return TRUE;
    page_seal(waiting);
    g_autoptr(GPtrArray) pages = g_ptr_array_new_with_free_func((GDestroyNotify)page_free);
    Answers answers[ROWS_EACH] = {0};
    for (guint place = AT_TARGET; place < ROWS_EACH; place++) {
        const Side *side = place == AT_TARGET ? &lookups->pair->to : &lookups->pair->from;
        answers[place].page = place == AT_TARGET && lookups->skips_target
                                  ? page_new()
                                  : get_all(side, waiting, place, error);
        if (!answers[place].page)
            return FALSE;
        g_ptr_array_add(pages, answers[place].page);
    }
    for (guint i = 0; i < waiting->rows->len; i += ROWS_EACH) {
        const Row *rows = page_row(waiting, i);
        Found found = {{rows[AT_SOURCE], rows[AT_TARGET]},
                       .target = take_answer(&answers[AT_TARGET], rows[AT_TARGET].key)};
        for (guint r = 0; r < REKEY_RIVALS; r++)
            found.rivals[r] = take_answer(&answers[AT_RIVALS + r], rows[AT_RIVALS + r].key);
        if (!lookups->on_found(&found, lookups->user_data, error))
            return FALSE;
    }
    return TRUE;
}
