#include "jobs/known_writers/phoenix/select.h"

#include <string.h>

#include "base/escape.h"
#include "keys/values/text.h"

typedef struct {
    const Scheme *scheme;
    GString *sql;
    guint conditions;
    gboolean writable;
} Select;

/* The scheme has \xNN for what is not text, which SQL would not read back. A field that the table
 * does not have, such as a view's, has no quoted name. */
static void append_name(Select *select, const char *name)
{
    select->writable &= !strchr(name, '\\') && strchr(name, '"');
    g_string_append(select->sql, name);
}

static GString *begin_condition(Select *select, int index, const char *sign)
{
    const Field *field = &select->scheme->fields[index];
    g_autofree char *quoted = g_strdup_printf("\"%s\"", field->name);
    g_string_append(select->sql, select->conditions++ ? " AND " : " WHERE ");
    append_name(select, field->writer_name ? field->writer_name : quoted);
    return g_string_append(g_string_append_c(select->sql, ' '), sign);
}

static void append_string(Select *select, const char *escaped)
{
    g_autoptr(GString) text = g_string_new(escaped);
    g_string_replace(text, "\\x5C", "\\\\", 0);
    g_string_replace(text, "'", "''", 0);
    g_autoptr(GString) rest = g_string_new(text->str);
    g_string_replace(rest, "\\\\", "", 0);
    select->writable &= !strchr(rest->str, '\\');
    g_string_append_printf(select->sql, "'%s'", text->str);
}

static void add_comparison(Select *select, int index, const char *sign, Bytes bytes)
{
    const BaseType *type = select->scheme->fields[index].format;
    g_autoptr(GString) shown = g_string_new(NULL);
    Value value = value_text(bytes);
    TypedKind kind = scheme_append_value(select->scheme, index, &value, shown);
    GString *sql = g_string_append_c(begin_condition(select, index, sign), ' ');
    if (!type || g_str_equal(type->name, "phoenix-char")) {
        append_string(select, shown->str);
    } else if (g_str_equal(type->name, "phoenix-binary")) {
        hex_append(g_string_append(sql, "X'"), bytes);
        g_string_append_c(sql, '\'');
    } else {
        /* SQL has no word for NaN or Infinity. */
        select->writable &= kind != TYPED_TEXT || !g_ascii_isalpha(shown->str[shown->len - 1]);
        g_string_append(sql, shown->str);
    }
}

/* A limit that ends in a zero byte stands for the first value above the rest of it. */
static void add_limit(Select *select, int index, Bytes limit, const char *plain,
                      const char *shorter)
{
    gboolean is_longer = condition_limit_is_above(&select->scheme->fields[index], limit);
    add_comparison(select, index, is_longer ? shorter : plain,
                   bytes_head(limit, limit.length - (is_longer ? 1 : 0)));
}

static void add_time(Select *select, int index, const char *sign, gint64 instant)
{
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    Civil civil = calendar_civil(utc, instant);
    GString *sql = g_string_append(begin_condition(select, index, sign), " TO_TIMESTAMP('");
    calendar_append(sql, &civil, UNIT_MILLI);
    g_string_append(sql, "')");
}

static void add_field(Select *select, int index, const Value *value)
{
    gboolean has_low = !(value->open_ends & VALUE_OPEN_LOW);
    gboolean has_high = !(value->open_ends & VALUE_OPEN_HIGH);
    if (select->scheme->fields[index].type == FIELD_TIME) {
        if (has_low)
            add_time(select, index, ">=", value->low);
        if (has_high)
            add_time(select, index, "<", value->high + 1);
    } else if (value->compared == VALUE_BY_BYTES) {
        if (has_low)
            add_limit(select, index, value->first, ">=", ">");
        if (has_high)
            add_limit(select, index, value->last, "<", "<=");
    } else if (value->type != VALUE_TEXT || value->compared) {
        select->writable = FALSE; /* no scheme from the catalog has such a field */
    } else if (value->first.length) {
        add_comparison(select, index, "=", value->first);
    } else {
        begin_condition(select, index, "IS NULL");
    }
}

char *phoenix_write_select(const Scheme *scheme, const Query *query)
{
    Select select = {scheme, g_string_new("SELECT * FROM "), 0, *scheme->writer_table != '\0'};
    append_name(&select, scheme->writer_table);
    for (int i = 0; i < scheme->field_count; i++) {
        if (record_get(&query->record, i))
            add_field(&select, i, &query->record.values[i]);
        else if (query->record.nulls & 1U << i)
            begin_condition(&select, i, "IS NULL");
    }
    return g_string_free(select.sql, !select.writable);
}
