#include "net/shared/meta_table.h"

#define REGION_INFO "info:regioninfo"
#define SERVER "info:server"
#define STATE "info:state"

GArray *meta_row_columns(void)
{
    const Bytes names[] = {bytes_of(REGION_INFO), bytes_of(SERVER), bytes_of(STATE)};
    return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(Bytes)), names,
                               G_N_ELEMENTS(names));
}

static Bytes cell_value(const Row *row, const char *column)
{
    const Cell *cell = row_cell(row, bytes_of(column));
    return cell ? cell->value : BYTES_NONE;
}

Bytes meta_row_region_info(const Row *row)
{
    return cell_value(row, REGION_INFO);
}

/* Meta still names the last server of a region that is closed. HBase 1 records no state. */
Bytes meta_row_server(const Row *row)
{
    Bytes state = cell_value(row, STATE);
    gboolean is_serving = state.length == 0 || bytes_equal(state, bytes_of("OPEN")) ||
                          bytes_equal(state, bytes_of("SPLITTING")) ||
                          bytes_equal(state, bytes_of("MERGING"));
    return is_serving ? cell_value(row, SERVER) : BYTES_NONE;
}

gboolean meta_row_is_closed(const Row *row)
{
    Bytes state = cell_value(row, STATE);
    return bytes_equal(state, bytes_of("CLOSED")) || bytes_equal(state, bytes_of("OFFLINE")) ||
           bytes_equal(state, bytes_of("FAILED_OPEN"));
}
