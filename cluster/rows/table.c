#include "cluster/rows/table.h"

#include <string.h>

#include "base/error.h"
#include "base/escape.h"
#include "base/format.h"
#include "cluster/rows/region_name.h"

enum {
    ENCODED_LENGTH = 32
};

Regions *regions_new(void)
{
    Regions *regions = g_atomic_rc_box_new(Regions);
    regions->items = g_array_new(FALSE, FALSE, sizeof(Region));
    regions->servers = g_hash_table_new(NULL, NULL);
    regions->arena = g_string_chunk_new(8192);
    return regions;
}

Regions *regions_ref(Regions *regions)
{
    return g_atomic_rc_box_acquire(regions);
}

static void clear_regions(gpointer data)
{
    Regions *regions = data;
    g_array_unref(regions->items);
    g_hash_table_unref(regions->servers);
    g_string_chunk_free(regions->arena);
}

void regions_unref(Regions *regions)
{
    g_atomic_rc_box_release_full(regions, clear_regions);
}

gboolean region_holds(const Region *region, Bytes key)
{
    return bytes_compare(key, region->start) >= 0 && bytes_before_stop(key, region->end);
}

Bytes region_encoded_name(Bytes full_name)
{
    if (full_name.length <= ENCODED_LENGTH || full_name.data[full_name.length - 1] != '.')
        return BYTES_NONE;
    return bytes_head(bytes_skip(full_name, full_name.length - ENCODED_LENGTH - 1), ENCODED_LENGTH);
}

static const char *keep_escaped(Regions *regions, Bytes text)
{
    g_autofree char *escaped = escape(text, ESCAPE_VALUE);
    return text.length ? g_string_chunk_insert_const(regions->arena, escaped) : NULL;
}

void regions_add(Regions *regions, Bytes start, Bytes end, Bytes server, Bytes name)
{
    Region region = {bytes_copy(regions->arena, start), bytes_copy(regions->arena, end),
                     keep_escaped(regions, server), .name = keep_escaped(regions, name)};
    g_array_append_val(regions->items, region);
    /* Equal names are kept once, so their addresses tell them apart. */
    if (region.server)
        g_hash_table_add(regions->servers, (char *)region.server);
}

Region *regions_add_full(Regions *regions, Bytes start, Bytes end, Bytes server, Bytes full_name)
{
    regions_add(regions, start, end, server, region_encoded_name(full_name));
    Region *region = &g_array_index(regions->items, Region, regions->items->len - 1);
    region->id = region_name_id(full_name);
    return region;
}

const Region *regions_at(const Regions *regions, guint index)
{
    return &g_array_index(regions->items, Region, index);
}

guint regions_find(const Regions *regions, Bytes key)
{
    guint low = 0;
    guint high = regions->items->len;
    while (high - low > 1) {
        guint middle = (low + high) / 2;
        if (bytes_compare(regions_at(regions, middle)->start, key) <= 0)
            low = middle;
        else
            high = middle;
    }
    return low;
}

RegionRange regions_crossed(const Regions *regions, Bytes start, Bytes stop)
{
    RegionRange range = {regions_find(regions, start),
                         stop.length ? regions_find(regions, stop) : regions->items->len - 1};
    if (range.last > range.first && bytes_equal(regions_at(regions, range.last)->start, stop))
        range.last--;
    return range;
}

guint regions_count_servers(const Regions *regions)
{
    return g_hash_table_size(regions->servers);
}

TableInfo *table_info_new(void)
{
    TableInfo *info = g_new0(TableInfo, 1);
    info->families = g_array_new(FALSE, FALSE, sizeof(Family));
    info->settings = g_array_new(FALSE, FALSE, sizeof(FamilySetting));
    info->arena = g_string_chunk_new(256);
    return info;
}

TableInfo *table_info_of_families(const char *const *names)
{
    TableInfo *info = table_info_new();
    for (; *names; names++)
        table_info_add_new_family(info, *names);
    return info;
}

TableInfo *table_info_copy(const TableInfo *info)
{
    TableInfo *copy = table_info_new();
    copy->enabled = info->enabled;
    copy->has_settings = info->has_settings;
    for (guint i = 0; i < info->families->len; i++) {
        Family family = g_array_index(info->families, Family, i);
        const char **texts[] = {&family.name, &family.compression, &family.bloom, &family.encoding};
        for (gsize t = 0; t < G_N_ELEMENTS(texts); t++)
            if (*texts[t])
                *texts[t] = g_string_chunk_insert(copy->arena, *texts[t]);
        table_info_add_family(copy, family);
    }
    for (guint i = 0; i < info->settings->len; i++)
        table_info_add_setting(copy, g_array_index(info->settings, FamilySetting, i));
    return copy;
}

void table_info_free(TableInfo *info)
{
    g_string_chunk_free(info->arena);
    g_array_unref(info->families);
    g_array_unref(info->settings);
    g_free(info);
}

const char *table_info_keep(TableInfo *info, Bytes text)
{
    g_autofree char *escaped = escape(text, ESCAPE_VALUE);
    return g_string_chunk_insert(info->arena, escaped);
}

void table_info_add_family(TableInfo *info, Family family)
{
    g_array_append_val(info->families, family);
}

void table_info_add_new_family(TableInfo *info, const char *name)
{
    table_info_add_family(info, (Family){g_string_chunk_insert(info->arena, name),
                                         FAMILY_TTL_FOREVER, 1, "NONE", "ROW", "NONE", FALSE});
}

void table_info_add_setting(TableInfo *info, FamilySetting setting)
{
    setting.family = g_string_chunk_insert_const(info->arena, setting.family);
    setting.name = bytes_copy(info->arena, setting.name);
    setting.value = bytes_copy(info->arena, setting.value);
    g_array_append_val(info->settings, setting);
}

GArray *table_info_settings(const TableInfo *info, const Family *family, gboolean is_configuration)
{
    GArray *found = g_array_new(FALSE, FALSE, sizeof(FamilySetting));
    for (guint i = 0; i < info->settings->len; i++) {
        const FamilySetting *setting = &g_array_index(info->settings, FamilySetting, i);
        if (setting->is_configuration == is_configuration &&
            g_str_equal(setting->family, family->name))
            g_array_append_vals(found, setting, 1);
    }
    return found;
}

Bytes table_info_setting(const TableInfo *info, const char *family, const char *name)
{
    for (guint i = 0; i < info->settings->len; i++) {
        const FamilySetting *setting = &g_array_index(info->settings, FamilySetting, i);
        if (g_str_equal(setting->family, family) && bytes_equal(setting->name, bytes_of(name)))
            return setting->value;
    }
    return BYTES_NONE;
}

Bytes family_name(const Family *family, GStringChunk *arena)
{
    Bytes name = BYTES_NONE;
    escape_parse(arena, family->name, &name, NULL);
    return name;
}

const Family *table_info_family(const TableInfo *info, const char *name)
{
    for (guint i = 0; i < info->families->len; i++)
        if (g_str_equal(g_array_index(info->families, Family, i).name, name))
            return &g_array_index(info->families, Family, i);
    return NULL;
}

char *table_info_retention(const TableInfo *info)
{
    GString *text = g_string_new(info->families->len ? NULL : "the TTL is unknown");
    for (guint i = 0; i < info->families->len; i++) {
        const Family *family = &g_array_index(info->families, Family, i);
        g_string_append_printf(text, "%sfamily %s ", i ? "; " : "", family->name);
        int days = family->ttl / 86400;
        if (family->ttl == FAMILY_TTL_FOREVER)
            g_string_append(text, "has no TTL");
        else if (days > 1 && family->ttl % 86400 == 0)
            g_string_append_printf(text, "has a TTL of %d days", days);
        else
            g_string_append_printf(text, "has a TTL of %d s", family->ttl);
    }
    return g_string_free(text, FALSE);
}

static gboolean is_name(const char *start, const char *end, const char *also_after_first)
{
    for (const char *at = start; at < end; at = g_utf8_next_char(at))
        if (!g_unichar_isalnum(g_utf8_get_char(at)) && *at != '_' &&
            (at == start || !strchr(also_after_first, *at)))
            return FALSE;
    return start < end;
}

char *table_name_parse(const char *name, GError **error)
{
    const char *colon = strchr(name, ':');
    const char *qualifier = colon ? colon + 1 : name;
    if (!g_utf8_validate(name, -1, NULL) || (colon && !is_name(name, colon, "")) ||
        !is_name(qualifier, name + strlen(name), "-.")) {
        user_fail(error,
                  "'%s' is not a table name: use letters, digits, _ - and . in NAME or "
                  "NAMESPACE:NAME",
                  name);
        return NULL;
    }
    return g_strdup(g_str_has_prefix(name, "default:") ? qualifier : name);
}

char *regions_compare_splits(const Regions *regions, const GArray *splits)
{
    if (regions->items->len != splits->len + 1)
        return g_strdup_printf("it has %u %s, and the scheme gives %u", regions->items->len,
                               plural(regions->items->len, "region", "regions"), splits->len + 1);
    for (guint i = 0; i < splits->len; i++) {
        g_autofree char *found = escape(bytes_head(regions_at(regions, i)->end, 80), ESCAPE_KEY);
        g_autofree char *wanted = escape(g_array_index(splits, Bytes, i), ESCAPE_KEY);
        if (!bytes_equal(regions_at(regions, i)->end, g_array_index(splits, Bytes, i)))
            return g_strdup_printf("region %u ends at '%s', and not at '%s'", i, found, wanted);
    }
    return NULL;
}
