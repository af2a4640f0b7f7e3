#include "jobs/reading/region_choice.h"

#include "base/error.h"

int region_choose(const Regions *regions, const char *table, const char *name, GError **error)
{
    guint last = regions->items->len - 1;
    guint64 number = 0;
    for (guint i = 0; i <= last; i++)
        if (g_strcmp0(regions_at(regions, i)->name, name) == 0)
            return (int)i;
    if (g_ascii_string_to_unsigned(name, 10, 0, last, &number, NULL))
        return (int)number;
    user_fail(error, "%s has no region '%s'; give a number from 0 to %u, or an encoded name", table,
              name, last);
    return -1;
}
