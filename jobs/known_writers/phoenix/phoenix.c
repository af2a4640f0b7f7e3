#include "jobs/known_writers/phoenix/phoenix.h"

#include <string.h>

#include "base/error.h"
#include "base/escape.h"
#include "cluster/rows/cursor.h"
#include "jobs/known_writers/phoenix/catalog.h"
#include "jobs/known_writers/phoenix/scheme_text.h"
#include "jobs/known_writers/phoenix/sql_types.h"
#include "keys/query/query.h"

enum {
    MAX_BUCKETS = 256,
    CHECKED_ROWS = 8, /* for plain qualifiers */
};

static gboolean is_whole(const PhoenixTable *table)
{
    gboolean whole = table->default_family.length && table->key->len && table->buckets >= 0 &&
                     table->buckets <= MAX_BUCKETS;
    for (guint i = 0; i < table->key->len; i++)
        whole &= phoenix_column_at(table->key, i)->position == i + 1;
    return whole;
}

/* The column's name as a plain qualifier in its family, which is also its name in an index. */
static Bytes plain_name(const Catalog *catalog, const PhoenixColumn *column)
{
    return bytes_join(catalog->arena, bytes_join(catalog->arena, column->family, bytes_of(":")),
                      column->name);
}

/* A key has no way to say that a value of fixed length is NULL, so an index stores a DECIMAL. */
static gboolean find_indexed_types(const Catalog *catalog, PhoenixTable *index, GError **error)
{
    Bytes entry = catalog_entry(catalog, BYTES_NONE, index->schema, index->indexed_table);
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Bytes));
    const Page *rows = catalog_read_entries(catalog, g_array_append_val(entries, entry), error);
    g_auto(PhoenixTable) table = {0};
    if (!rows || !catalog_find_table(rows, entry, &table))
        return rows != NULL;
    for (guint i = 0; i < table.others->len; i++) {
        const PhoenixColumn *indexed = phoenix_column_at(table.others, i);
        const SqlType *type = sql_type_numbered(indexed->type);
        for (guint k = 0; type && (type->in_index || type->time_bytes) && k < index->key->len;
             k++) {
            PhoenixColumn *column = phoenix_column_at(index->key, k);
            if (column->type != SQL_DECIMAL ||
                !bytes_equal(column->name, plain_name(catalog, indexed)))
                continue;
            column->type = indexed->type;
            column->is_stored_as_decimal = TRUE;
        }
    }
    return TRUE;
}

/* A table can be declared over rows that another program wrote. This only adds a warning, so a
 * failure is left for the reading of the rows to report. */
static void find_plain_qualifiers(const Catalog *catalog, PhoenixTable *table)
{
    const WriterTable *asked = catalog->asked;
    g_autoptr(GArray) names = g_array_new(FALSE, FALSE, sizeof(Bytes));
    for (guint i = 0; i < table->others->len; i++) {
        const PhoenixColumn *column = phoenix_column_at(table->others, i);
        if (!bytes_equal(column->name, column->qualifier))
            g_array_append_vals(names, (Bytes[]){plain_name(catalog, column)}, 1);
    }
    g_autoptr(GArray) scans = g_array_new(FALSE, FALSE, sizeof(CursorScan));
    for (guint i = 0; names->len && i < asked->keys->len;
         i += asked->keys->len / CHECKED_ROWS + 1) {
        Bytes key = g_array_index(asked->keys, Bytes, i);
        CursorScan scan = {{.table = asked->table,
                            .start = key,
                            .stop = bytes_next_key(catalog->arena, key),
                            .keys_only = TRUE,
                            .columns = names},
                           .limit = 1};
        g_array_append_val(scans, scan);
    }
    if (scans->len == 0)
        return;
    g_autoptr(Cursor) cursor = cursor_new(asked->source, scans, NULL, asked->cancellable);
    g_autoptr(GError) ignored = NULL;
    table->has_plain_qualifiers = cursor_next(cursor, &ignored) != NULL;
}

static gboolean complete(const Catalog *catalog, Bytes entry, const Page *rows, PhoenixTable *table,
                         GError **error)
{
    if (!is_whole(table))
        return cluster_fail(error, ERROR_MISFIT, "its entry for this table is incomplete");
    if (table->indexed_table.length)
        return find_indexed_types(catalog, table, error);
    const WriterTable *asked = catalog->asked;
    table->info = source_describe_recent(asked->source, asked->table, asked->cancellable, NULL);
    find_plain_qualifiers(catalog, table);
    return catalog_add_views(catalog, entry, rows, table, error);
}

/* One cluster can have tables whose schemas are namespaces and others, under either catalog. */
static gboolean read_scheme(const WriterTable *asked, WriterScheme *scheme, GError **error)
{
    static const char *const systems[] = {"SYSTEM.", "SYSTEM:"};
    for (gsize i = 0; i < G_N_ELEMENTS(systems); i++) {
        g_auto(Catalog) catalog = catalog_new(asked, systems[i]);
        g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Bytes));
        g_autoptr(GError) failure = NULL;
        catalog_add_entries(&catalog, BYTES_NONE, bytes_of(asked->table), entries);
        const Page *rows = catalog_read_entries(&catalog, entries, &failure);
        if (error_is(failure, ERROR_NO_TABLE))
            continue;
        for (guint e = 0; rows && e < entries->len; e++) {
            Bytes entry = g_array_index(entries, Bytes, e);
            g_auto(PhoenixTable) table = {0};
            if (!catalog_find_table(rows, entry, &table))
                continue;
            if (complete(&catalog, entry, rows, &table, &failure))
                phoenix_write_scheme(&table, scheme);
            break;
        }
        return call_succeeded(&failure, error);
    }
    return TRUE;
}

/* A query as Phoenix's SELECT. */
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

/* SQL has no way to write a control character, or bytes that are not UTF-8. */
static void append_string(Select *select, Bytes bytes)
{
    g_autoptr(GString) text = g_string_new(NULL);
    escape_append(text, bytes, ESCAPE_MESSAGE);
    select->writable &= text->len == bytes.length && !strchr(text->str, '\n');
    g_string_replace(text, "\\", "\\\\", 0);
    g_string_replace(text, "'", "''", 0);
    g_string_append_printf(select->sql, "'%s'", text->str);
}

static void add_comparison(Select *select, int index, const char *sign, Bytes bytes)
{
    const BaseType *type = select->scheme->fields[index].format;

    GString *sql = g_string_append_c(begin_condition(select, index, sign), ' ');
    if (!type || g_str_equal(type->name, "phoenix-char")) {
        while (type && bytes.length && bytes.data[bytes.length - 1] == ' ')
            bytes.length--;
        append_string(select, bytes);
    } else if (g_str_equal(type->name, "phoenix-binary")) {
        hex_append(g_string_append(sql, "X'"), bytes);
        g_string_append_c(sql, '\'');
    } else {
        g_autoptr(GString) shown = g_string_new(NULL);
        Value value = value_text(bytes);
        TypedKind kind = scheme_append_value(select->scheme, index, &value, shown);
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
    Civil civil = calendar_civil(calendar_utc(), instant);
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

/* NULL if a name or a value cannot be written as text. The caller frees it. */
static char *write_select(const Scheme *scheme, const Query *query)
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

const Writer PHOENIX_WRITER = {
    .name = "phoenix",
    .title = "Phoenix",
    .keeps_layout_in = "SYSTEM.CATALOG",
    .read_scheme = read_scheme,
    .write_query = write_select,
};
