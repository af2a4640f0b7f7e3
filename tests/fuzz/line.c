/* A typed line: as a command, a target, a table's name and a list's filter. Nothing connects. */
#include "jobs/command_line/arguments.h"
#include "jobs/core/backends.h"
#include "keys/query/typed.h"
#include "tests/fuzz/target.h"
#include "tui/widgets/list/list.h"

static void filter_by(const char *line)
{
    List *list = list_new();
    list_add_column(list, "server", 0, FALSE);
    list_add_column(list, "writes", 0, TRUE);
    g_ptr_array_add(list->items, list_item_new(0, g_strsplit("rs1 1,200", " ", -1)));
    list_refresh(list);
    list_set_filter(list, line);
    g_assert(list->shown->len <= 1);
    list_free(list);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *line = g_strndup(size ? (const char *)data : "", size);
    g_auto(GStrv) words = typed_words(line);
    g_autoptr(GError) error = NULL;
    g_autoptr(Request) request = arguments_parse((const char *const *)words, &error);
    g_assert(!request != !error);
    backend_check_target(line, NULL);
    g_free(table_name_parse(line, NULL));
    filter_by(line);
    return 0;
}
