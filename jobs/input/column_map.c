#include "jobs/input/column_map.h"

#include <string.h>

#include "base/error.h"
#include "base/escape.h"
#include "jobs/core/cell_columns.h"
#include "keys/query/field_parse.h"

/* rowscope sets a mirror's flag itself, and text outside the key may be empty. */
guint32 column_map_needed(const Scheme *scheme)
{
    guint32 needed = 0;
    for (int i = 0; i < scheme->field_count; i++)
        if (i != scheme->mirror.flag &&
            (scheme->fields[i].type != FIELD_TEXT || scheme->key->fields & 1U << i))
            needed |= 1U << i;
    return needed;
}

static ColumnMap empty_map(void)
{
    ColumnMap map = {.date = -1, .doubled = -1};
    memset(map.of, -1, sizeof map.of);
    return map;
}

static void place(ColumnMap *map, int field, guint column)
{
    map->of[field] = (int)column;
    map->fields |= 1U << field;
}

ColumnMap column_map_by_position(const Scheme *scheme)
{
    const int first[] = {scheme->mirror.a, scheme->mirror.b, scheme->time_field,
                         scheme->duration_field};
    ColumnMap map = empty_map();
    for (gsize i = 0; scheme->mirror.flag >= 0 && i < G_N_ELEMENTS(first); i++)
        if (first[i] >= 0)
            place(&map, first[i], map.width++);
    for (int field = 0; field < scheme->field_count; field++)
        if (map.of[field] < 0 && field != scheme->mirror.flag)
            place(&map, field, map.width++);
    return map;
}

static const char *title_at(const GArray *titles, guint column)
{
    Bytes title = g_array_index(titles, Bytes, column);
    return title.length < MAX_TITLE_LENGTH ? title.data : "";
}

/* Where the scheme has a field called key, rowscope prints that title twice. */
static gboolean begins_with_row_key(const Scheme *scheme, const GArray *titles)
{
    if (titles->len < 2 || g_ascii_strcasecmp(title_at(titles, 0), "key") != 0)
        return FALSE;
    int field = scheme_field_named(scheme, "key");
    for (guint column = 1; field >= 0 && column < titles->len; column++)
        if (field_for_title(scheme, title_at(titles, column)) == field)
            return TRUE;
    return field < 0;
}

ColumnMap column_map_by_titles(const Scheme *scheme, const GArray *titles)
{
    ColumnMap map = empty_map();
    map.width = titles->len;
    map.has_row_key = begins_with_row_key(scheme, titles);
    for (guint column = map.has_row_key ? 1 : 0; column < titles->len; column++) {
        int field = field_for_title(scheme, title_at(titles, column));
        /* rowscope prints the fields first. A later column, such as salt, may share a name. */
        gboolean all_found = __builtin_popcount(map.fields) == scheme->field_count;
        if (map.has_row_key && all_found)
            break;
        if (field >= 0 && map.of[field] >= 0)
            map.doubled = field;
        else if (field >= 0)
            place(&map, field, column);
        else if (field_title_is_date(title_at(titles, column)) && map.date >= 0)
            map.doubled = MAX(map.doubled, scheme->time_field);
        else if (field_title_is_date(title_at(titles, column)))
            map.date = (int)column;
    }
    if (scheme->time_field >= 0 && map.of[scheme->time_field] < 0 && map.date >= 0) {
        place(&map, scheme->time_field, (guint)map.date);
        map.date = -1;
    }
    return map;
}

gboolean column_map_by_names(const Scheme *scheme, const char *names, ColumnMap *map,
                             GError **error)
{
    g_auto(GStrv) list = g_strsplit(names, ",", -1);
    g_autoptr(GArray) titles = g_array_new(FALSE, FALSE, sizeof(Bytes));
    g_autofree char *fields = scheme_field_names(scheme, G_MAXUINT32);
    for (char **name = list; *name; name++) {
        Bytes title = bytes_of(g_strstrip(*name));
        g_array_append_val(titles, title);
        if (!g_str_equal(*name, "-") && field_for_title(scheme, *name) < 0 &&
            !field_title_is_date(*name))
            return user_fail(error, "--columns has '%s', but the fields of %s are %s", *name,
                             scheme->name, fields);
    }
    *map = column_map_by_titles(scheme, titles);
    return column_map_check(map, scheme, "--columns", error);
}

/* Beside the fields, rowscope prints the key, its salt, and a field's cell as another type. */
static gboolean repeats_fields(const Scheme *scheme, Bytes title, guint column)
{
    gboolean is_prefix = g_str_has_suffix(title.data, "*");
    ColumnPattern pattern = {bytes_head(title, title.length - (is_prefix ? 1 : 0)), is_prefix};
    return column == 0 || g_ascii_strcasecmp(title.data, "salt") == 0 ||
           g_ascii_strcasecmp(title.data, "salt_ok") == 0 ||
           scheme_shows_pattern(scheme, pattern, (CellType){TEXT_TYPE, NULL});
}

void column_map_append_unused(const ColumnMap *map, const Scheme *scheme, const GArray *titles,
                              guint first, GString *out)
{
    for (guint column = first; column < titles->len; column++) {
        Bytes title = g_array_index(titles, Bytes, column);
        gboolean is_used =
            map->date == (int)column || (map->has_row_key && repeats_fields(scheme, title, column));
        for (int field = 0; field < scheme->field_count; field++)
            is_used |= map->of[field] == (int)column;
        /* A separator at the end of each line makes a last column with no title. */
        if (is_used || (!title.length && column + 1 == titles->len))
            continue;
        g_string_append(out, out->len ? ", " : "");
        if (title.length)
            escape_append(out, bytes_head(title, MAX_TITLE_LENGTH), ESCAPE_MESSAGE);
        else
            g_string_append_printf(out, "column %u", column + 1);
    }
}

gboolean column_map_check(const ColumnMap *map, const Scheme *scheme, const char *where,
                          GError **error)
{
    g_autofree char *missing = scheme_field_names(scheme, column_map_needed(scheme) & ~map->fields);
    if (map->doubled >= 0)
        return user_fail(error,
                         "%s has two columns for %s; choose one with --columns, and write - for "
                         "the other",
                         where, scheme->fields[map->doubled].name);
    if (*missing && map->has_row_key)
        return user_fail(error,
                         "%s has row keys, but no column for %s; make the file with `lookup` or "
                         "`scan --decode`, which print the fields",
                         where, missing);
    return !*missing ||
           user_fail(error, "%s has no column for %s; say what each column holds with --columns",
                     where, missing);
}

gboolean column_map_equal(const ColumnMap *a, const ColumnMap *b)
{
    return memcmp(a->of, b->of, sizeof a->of) == 0 && a->date == b->date;
}
