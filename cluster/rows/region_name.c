#include "cluster/rows/region_name.h"

#include <string.h>

enum {
    LONGEST_NUMBERS = 24 /* ID_REPLICA */
};

/* What follows the last comma. A start key may hold commas, but nothing after it does. */
static char *copy_numbers(Bytes full_name)
{
    gsize start = full_name.length;
    while (start && full_name.data[start - 1] != ',')
        start--;
    Bytes numbers = bytes_head(bytes_skip(full_name, start), LONGEST_NUMBERS);
    return bytes_to_text(start ? numbers : BYTES_NONE);
}

gint64 region_name_id(Bytes full_name)
{
    g_autofree char *numbers = copy_numbers(full_name);
    return g_ascii_strtoll(numbers, NULL, 10);
}

guint region_name_replica(Bytes full_name)
{
    g_autofree char *numbers = copy_numbers(full_name);
    const char *after_id = numbers + strspn(numbers, G_CSET_DIGITS);
    return *after_id == '_' ? (guint16)g_ascii_strtoull(after_id + 1, NULL, 16) : 0;
}

char *region_name_encode_replica(const char *table, Bytes start, gint64 id, guint replica)
{
    g_autoptr(GString) name = g_string_new(table);
    bytes_append(g_string_append_c(name, ','), start);
    g_string_append_printf(name, ",%" G_GINT64_FORMAT "_%04X", id, replica);
    return g_compute_checksum_for_data(G_CHECKSUM_MD5, (const guchar *)name->str, name->len);
}
