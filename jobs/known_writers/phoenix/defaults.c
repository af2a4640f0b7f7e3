#include "jobs/known_writers/phoenix/defaults.h"

#include "jobs/known_writers/phoenix/sql_types.h"
#include "keys/values/types.h"

/* The catalog has the expression as Phoenix prints it, in which -5 is (5 * -1). The caller frees
 * the value. */
static char *literal_in(const char *sql)
{
    g_autoptr(GRegex) literal =
        g_regex_new("^(?:(?:DATE|TIME|TIMESTAMP) )?'(?<text>(?:[^'\\\\]|'')+)'\\z|"
                    "^(?<plain>-?[0-9.]+(?:E[-+]?[0-9]+)?|true|false)\\z|"
                    "^\\((?<negative>[0-9.]+(?:E[-+]?[0-9]+)?) \\* -1\\)\\z",
                    G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(literal, sql, 0, &match))
        return NULL;
    g_autofree char *found =
        g_match_info_expand_references(match, "\\g<text>\\g<plain>\\g<negative>", NULL);
    GString *value = g_string_new(*sql == '(' ? "-" : "");
    g_string_replace(g_string_append(value, found), "''", "'", 0);
    return g_string_free(value, FALSE);
}

gboolean defaults_append_bytes(const PhoenixColumn *column, GString *out)
{
    const SqlType *sql_type = sql_type_numbered(column->type);
    g_autofree char *sql = bytes_to_text(column->default_sql);
    g_autofree char *value = literal_in(sql);
    CellType type;
    if (!value || !sql_type || column->descending ||
        !cell_type_parse(sql_type->value_type ? sql_type->value_type : "text", &type, NULL))
        return FALSE;
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    gsize width = sql_type->form == SQL_SIZED ? (gsize)CLAMP(column->size, 0, KEY_MAX_LENGTH)
                                              : type.base->width;
    return type.base->encode(value, &(CodecOptions){.width = width, .zone = utc}, out);
}
