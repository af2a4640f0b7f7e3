#include "jobs/known_writers/phoenix/scheme_text.h"

#include <string.h>

#include "base/escape.h"
#include "jobs/known_writers/phoenix/own_cells.h"
#include "jobs/known_writers/phoenix/sql_types.h"
#include "keys/parse/parser.h"
#include "keys/values/types.h"

#define REST_OF_KEY "REST_OF_KEY"

typedef struct {
    const PhoenixTable *table;
    WriterScheme *out;
    GArray *key;           /* of PhoenixColumn: the parts of the key that can be told apart */
    GPtrArray *names;      /* of the fields so far, as the scheme writes them */
    GPtrArray *fields;     /* of the PhoenixColumn of each of those */
    GHashTable *taken;     /* as in new_field_name */
    gboolean has_too_many; /* columns for each to be a field */
} SchemeWriter;

/* Marks a name in `taken` that is kept for the first field that wants exactly this one. */
static const char RESERVED = 0;

static gboolean is_free(GHashTable *taken, const char *name, const char *wanted)
{
    const char *state = g_hash_table_lookup(taken, name);
    return !state || (state == &RESERVED && g_str_equal(name, wanted));
}

/* A name for a field that is as close to `wanted` as can be, in back quotes if it needs them.
 * `taken` is a set of names, which owns them; the new one is added. The caller frees the result. */
static char *new_field_name(const char *wanted, GHashTable *taken)
{
    g_autofree char *valid = g_utf8_make_valid(*wanted ? wanted : "_", -1);
    GString *name = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at))
        g_string_append_unichar(
            name, parser_allows_in_name(g_utf8_get_char(at)) ? g_utf8_get_char(at) : '_');
    gsize length = name->len;
    for (guint number = 2; !is_free(taken, name->str, wanted); number++)
        g_string_append_printf(g_string_truncate(name, length), "_%u", number);
    g_hash_table_add(taken, g_strdup(name->str));
    if (g_ascii_isdigit(*name->str) ||
        name->str[strspn(name->str, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_")])
        g_string_append_c(g_string_prepend_c(name, '`'), '`');
    return g_string_free(name, FALSE);
}

/* As literal text in a template or a column's name, with no space in it. */
static void append_word(GString *out, Bytes bytes)
{
    escape_append_word(out, bytes, "{}*#,");
}

/* A CHAR with no size, as in an array or a view, is as long as its text. */
static SqlForm form_of(const PhoenixColumn *column)
{
    const SqlType *type = sql_type_numbered(column->type);
    gboolean varies =
        !type || column->is_stored_as_decimal || (type->form == SQL_SIZED && column->size <= 0);
    return varies ? SQL_VARIABLE : type->form;
}

static gboolean is_time(const PhoenixColumn *column)
{
    const SqlType *type = sql_type_numbered(column->type);
    return type && type->form == SQL_TIME;
}

static G_GNUC_PRINTF(2, 3) void warn(const SchemeWriter *writer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_string_append_printf(writer->out->text, "# Note: %s.\n", text);
    g_ptr_array_add(writer->out->warnings, text);
}

static void append_sql_name(GString *out, Bytes qualifier, Bytes name)
{
    g_autoptr(GString) sql = g_string_new(NULL);
    if (qualifier.length)
        g_string_append_printf(sql, "\"%.*s\".", (int)qualifier.length, qualifier.data);
    g_string_append_printf(sql, "\"%.*s\"", (int)name.length, name.data);
    escape_append(out, bytes_of_string(sql), ESCAPE_VALUE);
}

static gboolean name_is_in_two_families(const PhoenixTable *table, const PhoenixColumn *column)
{
    for (guint i = 0; column->family.length && i < table->others->len; i++)
        if (!phoenix_column_is_same(phoenix_column_at(table->others, i), column) &&
            bytes_equal(phoenix_column_at(table->others, i)->name, column->name))
            return TRUE;
    return FALSE;
}

/* An index calls a column FAMILY:NAME or :NAME. Its field takes the name in the indexed table. The
 * caller frees it. */
static char *wanted_name(const PhoenixTable *table, const PhoenixColumn *column)
{
    Bytes name = column->name;
    const char *colon = table->indexed_table.length ? memchr(name.data, ':', name.length) : NULL;
    GString *wanted = g_string_new(NULL);
    if (name_is_in_two_families(table, column)) {
        bytes_append(wanted, column->family);
        g_string_append_c(wanted, '.');
    }
    bytes_append(wanted, bytes_skip(name, colon ? (gsize)(colon - name.data) + 1 : 0));
    return g_string_free(wanted, FALSE);
}

static void reserve_names(const SchemeWriter *writer, const GArray *columns)
{
    for (guint i = 0; i < MIN(columns->len, RECORD_MAX_FIELDS); i++)
        g_hash_table_insert(writer->taken,
                            wanted_name(writer->table, phoenix_column_at(columns, i)),
                            (gpointer)&RESERVED);
}

/* What a SELECT from this table says for the column, if that is not the field's name. */
static void append_called(const SchemeWriter *writer, const PhoenixColumn *column, const char *name)
{
    GString *text = writer->out->text;
    Bytes family = name_is_in_two_families(writer->table, column) ? column->family : BYTES_NONE;
    if (column->of_view || column->position == 0) {
        g_string_append(text, " called nothing in the table itself");
    } else if (column->is_stored_as_decimal) {
        append_sql_name(g_string_append(text, " called CAST("), family, column->name);
        g_string_append_printf(text, " AS %s)", sql_type_numbered(column->type)->name);
    } else if (!bytes_equal(bytes_of(name), column->name)) {
        append_sql_name(g_string_append(text, " called "), family, column->name);
    }
}

static const char *value_type_of(const PhoenixColumn *column)
{
    const SqlType *type = sql_type_numbered(column->type);
    if (!type)
        return "phoenix-binary";
    return column->is_stored_as_decimal ? type->in_index : type->value_type;
}

static const char *add_field(SchemeWriter *writer, const PhoenixColumn *column,
                             gboolean is_separated, gboolean nullable)
{
    GString *text = writer->out->text;
    g_autofree char *wanted = wanted_name(writer->table, column);
    char *name = new_field_name(wanted, writer->taken);
    g_ptr_array_add(writer->names, name);
    g_ptr_array_add(writer->fields, (gpointer)column);
    if (!sql_type_numbered(column->type)) {
        g_autofree char *type_name = sql_type_name(column->type);
        warn(writer, "%s is shown as bytes, since %s is not decoded", name, type_name);
    }

    g_string_append_printf(text, "field  %s ", name);
    if (is_time(column))
        g_string_append(text, "time");
    else if (value_type_of(column))
        g_string_append_printf(text, "as %s", value_type_of(column));
    else
        g_string_append(text, "text");
    if (form_of(column) == SQL_SIZED)
        g_string_append_printf(text, "(%d)", (int)column->size);
    if (is_separated && !is_time(column))
        g_string_append(text,
                        column->descending ? " without \"\\x00\\xFF\"" : " without \"\\x00\"");
    g_string_append(text, nullable ? " null" : "");
    append_called(writer, column, name);
    g_string_append_c(text, '\n');
    return name;
}

/* Whether it is NULL in some keys, although its own bytes are never empty. */
static gboolean is_optional(const PhoenixColumn *column)
{
    return column->nullable && !column->family.length &&
           (is_time(column) || form_of(column) != SQL_VARIABLE);
}

static void wrap(GString *text, const char *function)
{
    g_string_append_c(g_string_prepend(g_string_prepend_c(text, '('), function), ')');
}

/* The expression for a column's bytes, with no separator. The caller frees it. */
static char *bytes_of_column(const PhoenixColumn *column, const char *name)
{
    GString *text = g_string_new("$");
    if (is_time(column))
        g_string_assign(text, column->is_stored_as_decimal
                                  ? "base100($)"
                                  : sql_type_numbered(column->type)->time_bytes);
    if (column->descending)
        wrap(text, "invert");
    if (is_optional(column))
        wrap(text, "optional");
    g_string_replace(text, "$", name, 0);
    return g_string_free(text, FALSE);
}

/* A column of variable length ends in 0x00, or in 0xFF if it descends and is not NULL. The zeros at
 * the end of a key are left out. */
static char *separator_after(const SchemeWriter *writer, guint index)
{
    const GArray *key = writer->key;
    const PhoenixColumn *column = phoenix_column_at(key, index);
    gboolean more_always_follows = FALSE;
    for (guint i = index + 1; i < key->len; i++)
        more_always_follows |= !phoenix_column_at(key, i)->nullable;
    if (form_of(column) != SQL_VARIABLE || (!column->descending && index + 1 == key->len))
        return NULL;
    if (column->descending ? !column->nullable : more_always_follows)
        return g_strdup(column->descending ? "\"\\xFF\"" : "\"\\x00\"");

    GString *call = g_string_new(column->descending ? "desc_end(" : "asc_end(");
    for (guint i = column->descending ? index : index + 1;
         i < (more_always_follows ? index + 1 : key->len); i++) {
        const char *name = writer->names->pdata[i];
        g_autofree char *bytes = bytes_of_column(phoenix_column_at(key, i), name);
        g_string_append_printf(call, "%s,", is_optional(phoenix_column_at(key, i)) ? bytes : name);
    }
    g_string_append(call, more_always_follows ? "\"1\"," : "");
    call->str[call->len - 1] = ')';
    return g_string_free(call, FALSE);
}

/* Nothing says where a column of an unknown type ends, so the key is split only up to it. */
static void choose_key_parts(const SchemeWriter *writer)
{
    const PhoenixTable *table = writer->table;
    PhoenixColumn rest = {.name = bytes_of(REST_OF_KEY), .type = SQL_VARBINARY, .nullable = TRUE};
    for (guint i = 0; i < table->key->len; i++) {
        const PhoenixColumn *column = phoenix_column_at(table->key, i);
        if (!sql_type_numbered(column->type) &&
            (i + 1 < table->key->len || table->has_unknown_key_end || column->descending)) {
            g_autofree char *name = escape(column->name, ESCAPE_VALUE);
            g_autofree char *type_name = sql_type_name(column->type);
            warn(writer,
                 "%s and any key columns after it are shown as bytes in " REST_OF_KEY
                 ", since %s is not decoded",
                 name, type_name);
            g_array_append_val(writer->key, rest);
            return;
        }
        g_array_append_vals(writer->key, column, 1);
    }
    if (table->has_unread_views)
        warn(writer,
             "the table has more than %d views, so the columns that they add are not fields, and "
             "what they add to the key is in " REST_OF_KEY,
             VIEWS_MOST);
    else if (table->has_unknown_key_end)
        warn(writer, "the table's views add different key columns, which are shown as bytes "
                     "in " REST_OF_KEY);
    if (table->has_unknown_key_end)
        g_array_append_val(writer->key, rest);
}

static void add_key(const SchemeWriter *writer)
{
    const PhoenixTable *table = writer->table;
    GString *text = writer->out->text;
    g_autoptr(GString) arguments = g_string_new(NULL);
    g_autoptr(GString) template = g_string_new(NULL);
    for (guint i = 0; i < writer->key->len; i++) {
        g_autofree char *bytes =
            bytes_of_column(phoenix_column_at(writer->key, i), writer->names->pdata[i]);
        g_autofree char *separator = separator_after(writer, i);
        g_string_append_printf(arguments, "%s%s%s%s", i ? ", " : "", bytes, separator ? ", " : "",
                               separator ? separator : "");
        g_string_append_printf(template, "{%s}", bytes);
        if (separator && *separator == '"')
            g_string_append_len(template, separator + 1, (gssize)strlen(separator) - 2);
        else if (separator)
            g_string_append_printf(template, "{%s}", separator);
    }
    if (table->buckets)
        g_string_append_printf(
            text, "let    buckets = %d\nlet    salt = abs32(bhash(cat(%s)) %% buckets)\n",
            (int)table->buckets, arguments->str);
    g_string_append_printf(text, "key    %s%s\n", table->buckets ? "{be(salt,1)}" : "",
                           template->str);
}

static char *column_name(Bytes family, Bytes qualifier)
{
    GString *name = g_string_new(NULL);
    append_word(name, family);
    append_word(g_string_append_c(name, ':'), qualifier);
    return g_string_free(name, FALSE);
}

/* Views that have the same column share one field. NULL if there is none yet. */
static const char *field_for(const SchemeWriter *writer, const PhoenixColumn *column)
{
    for (guint i = 0; i < writer->fields->len; i++)
        if (phoenix_column_is_same(writer->fields->pdata[i], column))
            return writer->names->pdata[i];
    return NULL;
}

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

/* Phoenix does not store a column's DEFAULT, but gives it for a row that has no such cell. This
 * appends the bytes that the cell would have. FALSE unless it is a plain number, text, truth value
 * or time. */
static gboolean append_default(const PhoenixColumn *column, GString *out)
{
    const SqlType *sql_type = sql_type_numbered(column->type);
    g_autofree char *sql = bytes_to_text(column->default_sql);
    g_autofree char *value = literal_in(sql);
    CellType type;
    if (!value || !sql_type || column->descending ||
        !cell_type_parse(sql_type->value_type ? sql_type->value_type : "text", &type, NULL))
        return FALSE;
    gsize width = sql_type->form == SQL_SIZED ? (gsize)CLAMP(column->size, 0, KEY_MAX_LENGTH)
                                              : type.base->width;
    return type.base->encode(value, &(CodecOptions){.width = width, .zone = calendar_utc()}, out);
}

static void add_column_field(SchemeWriter *writer, const PhoenixColumn *column, const char *cell)
{
    GString *text = writer->out->text;
    g_autoptr(GString) stored = g_string_new(NULL);
    /* A view's default is not that of the table's other rows. */
    gboolean has_default = column->default_sql.length && !column->of_view;
    gboolean is_unknown = has_default && !append_default(column, stored);
    const char *name = field_for(writer, column);
    if (!name && writer->names->len >= RECORD_MAX_FIELDS) {
        writer->has_too_many = TRUE;
        return;
    }
    if (!name)
        name = add_field(writer, column, FALSE, !is_unknown);
    g_autofree char *bytes = bytes_of_column(column, name);
    g_string_append_printf(text, "column %s {%s}\n", cell, bytes);
    if (is_unknown) {
        warn(writer,
             "%s is unknown in rows that have no cell for it, since its DEFAULT is not a "
             "plain value",
             name);
    } else if (has_default) {
        g_string_append_printf(text, "default %s ", cell);
        append_word(text, bytes_of_string(stored));
        g_string_append_c(text, '\n');
    }
}

static void add_column(SchemeWriter *writer, const PhoenixColumn *column)
{
    const SqlType *type = sql_type_numbered(column->type);
    g_autofree char *cell = column_name(column->family, column->qualifier);
    /* A query on such a field would miss the rows of the views that were not read. */
    if (!column->of_view || !writer->table->has_unread_views)
        add_column_field(writer, column, cell);
    g_string_append_printf(writer->out->text, "value  %s %s\n", cell,
                           type && type->value_type ? type->value_type : "text");
    g_autofree char *plain = column_name(column->family, column->name);
    if (writer->table->has_plain_qualifiers && !g_str_equal(plain, cell))
        g_string_append_printf(writer->out->text, "value  %s text\n", plain);
}

/* Adds a statement about a cell, unless the scheme has it. */
static void add_once(const SchemeWriter *writer, const char *statement, Bytes family,
                     Bytes qualifier, Bytes rest)
{
    g_autofree char *cell = column_name(family, qualifier);
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "\n%-6s %s ", statement, cell);
    append_word(line, rest);
    if (!strstr(writer->out->text->str, line->str))
        g_string_append_c(g_string_append(writer->out->text, line->str + 1), '\n');
}

static void add_marker(const SchemeWriter *writer, Bytes family)
{
    const PhoenixTable *table = writer->table;
    add_once(writer, "column", family,
             table->encodes_qualifiers ? MARKER_ENCODED_QUALIFIER : MARKER_PLAIN_QUALIFIER,
             table->is_covered ? MARKER_VERIFIED : bytes_of("x"));
}

/* It is in the family of the first column outside the key. A view may have another first column,
 * and so may the table have had before it was altered. */
static void add_markers(const SchemeWriter *writer)
{
    const PhoenixTable *table = writer->table;
    const PhoenixColumn *first = table->others->len ? phoenix_column_at(table->others, 0) : NULL;
    g_string_append(writer->out->text,
                    "# The cell that every row has, and where else Phoenix may have put it.\n");
    add_marker(writer, first && !first->of_view ? first->family : table->default_family);
    for (guint i = 0; table->info && i < table->info->families->len; i++) {
        const char *family = g_array_index(table->info->families, Family, i).name;
        if (!g_str_has_prefix(family, INDEX_FAMILY_PREFIX))
            add_marker(writer, bytes_of(family));
    }
}

void phoenix_write_scheme(const PhoenixTable *table, WriterScheme *scheme)
{
    g_autoptr(GArray) key = g_array_new(FALSE, FALSE, sizeof(PhoenixColumn));
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) fields = g_ptr_array_new();
    SchemeWriter writer = {table, scheme, key, names, fields, taken, FALSE};
    reserve_names(&writer, table->key);
    reserve_names(&writer, table->others);
    g_hash_table_add(taken, g_strdup("salt"));
    g_hash_table_add(taken, g_strdup("buckets"));
    g_string_append_printf(scheme->text,
                           "# A Phoenix %s, as SYSTEM.CATALOG describes it.\nwriter phoenix ",
                           table->indexed_table.length ? "index" : "table");
    append_sql_name(scheme->text, table->schema, table->name);
    g_string_append_c(scheme->text, '\n');
    choose_key_parts(&writer);
    for (guint i = 0; i < key->len; i++) {
        const PhoenixColumn *column = phoenix_column_at(key, i);
        add_field(&writer, column,
                  form_of(column) == SQL_VARIABLE && (column->descending || i + 1 < key->len),
                  column->nullable);
    }
    add_key(&writer);

    if (table->has_plain_qualifiers)
        warn(&writer, "the catalog expects encoded qualifiers, but rows have cells under the "
                      "columns' plain names, which Phoenix does not read. To map such rows, create "
                      "the table with COLUMN_ENCODED_BYTES=0");
    if (table->packs_cells && table->others->len)
        warn(&writer, "the columns outside the key are shown as bytes, since the storage format "
                      "SINGLE_CELL_ARRAY_WITH_OFFSETS is not decoded");
    for (guint i = 0; i < table->others->len; i++) {
        const PhoenixColumn *column = phoenix_column_at(table->others, i);
        if (table->packs_cells)
            add_once(&writer, "value", column->family, PACKED_QUALIFIER,
                     bytes_of("phoenix-binary"));
        else
            add_column(&writer, column);
    }
    if (writer.has_too_many)
        warn(&writer, "only the first %d of %u columns are fields; the others are cells with types",
             RECORD_MAX_FIELDS, key->len + table->others->len);
    add_markers(&writer);
}
