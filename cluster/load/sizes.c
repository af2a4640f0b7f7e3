#include "cluster/load/sizes.h"

enum {
    MIB = 1 << 20
};

gint64 sizes_total(const Sizes *sizes)
{
    return size_sum((Size){sizes->stored, FALSE}, (Size){sizes->memstore, FALSE}).bytes;
}

/* Only /jmx gives bytes. The other sources round down to whole MiB, so 5 MiB stands for anything
 * below 6. The figures themselves tell which they are, and so they do in a saved file too. */
static Size size_of_part(const Sizes *sizes, gint64 bytes, gboolean has_data)
{
    if (bytes < 0)
        return SIZE_UNKNOWN;
    gboolean is_rounded = has_data && sizes->stored % MIB == 0 && sizes->memstore % MIB == 0;
    return size_sum((Size){bytes, is_rounded}, (Size){is_rounded ? MIB : 0, FALSE});
}

Size sizes_memstore(const Sizes *sizes)
{
    return size_of_part(sizes, sizes->memstore, sizes->memstore > 0);
}

Size sizes_whole(const Sizes *sizes)
{
    gboolean has_files = sizes->stored > 0 || sizes->store_files > 0;
    return size_sum(size_of_part(sizes, sizes->stored, has_files), sizes_memstore(sizes));
}

/* Newer versions of HBase report 1 MiB, and not 0, for less than that. */
static gboolean rounds_to(gint64 exact, gint64 rounded)
{
    return exact >= 0 && (exact / MIB * MIB == rounded || (exact && exact < MIB && rounded == MIB));
}

gboolean sizes_round_to(const Sizes *exact, const Sizes *rounded)
{
    return exact->store_files == rounded->store_files &&
           rounds_to(exact->stored, rounded->stored) &&
           rounds_to(exact->memstore, rounded->memstore);
}

Size size_sum(Size a, Size b)
{
    if (a.bytes < 0 || b.bytes < 0 || a.bytes > G_MAXINT64 - b.bytes)
        return SIZE_UNKNOWN;
    return (Size){a.bytes + b.bytes, a.is_limit || b.is_limit};
}

const char *size_precision(Size size)
{
    if (size.bytes < 0)
        return NULL;
    return size.is_limit ? "at most" : "exact";
}

Formatted size_format(Size size)
{
    Formatted shown = {0};
    g_strlcpy(shown.text, size.is_limit ? "at most " : "", sizeof shown.text);
    g_strlcat(shown.text, format_size(size.bytes).text, sizeof shown.text);
    return shown;
}
