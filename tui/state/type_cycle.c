#include "tui/state/type_cycle.h"

/* After the last base type comes the first one under the next compression. */
static CellType following(CellType type)
{
    if ((++type.base)->name)
        return type;
    const Compression *compression = type.compression ? type.compression + 1 : COMPRESSIONS;
    return (CellType){BASE_TYPES, compression->name ? compression : NULL};
}

CellType type_cycle_next(CellType type, const Cell *cell, GTimeZone *zone)
{
    g_autoptr(GString) text = g_string_new(NULL);
    do
        type = following(type);
    while (cell_type_decode(type, cell->value, zone, g_string_truncate(text, 0)) == TYPED_MISFIT);
    return type;
}
