#include "keys/language/scheme.h"

#include <string.h>

#include "base/escape.h"

Scheme *scheme_new(void)
{
    Scheme *scheme = g_atomic_rc_box_new0(Scheme);
    scheme->summary = "";
    scheme->zone_name = "UTC";
    scheme->zone = g_time_zone_new_utc();
    scheme->time_field = -1;
    scheme->duration_field = -1;
    scheme->mirror = (Mirror){.a = -1, .b = -1, .flag = -1};
    scheme->series = (Series){.id_field = -1, .tags_field = -1, .value_field = -1};
    scheme->aliases = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    scheme->columns = g_array_new(FALSE, FALSE, sizeof(Column));
    scheme->values = type_choices_new();
    scheme->indexes = g_array_new(FALSE, FALSE, sizeof(Index));
    scheme->tables = g_ptr_array_new();
    scheme->nodes = g_ptr_array_new_with_free_func(expr_free);
    scheme->segment_store = g_ptr_array_new();
    scheme->arena = g_string_chunk_new(256);
    return scheme;
}

Scheme *scheme_ref(Scheme *scheme)
{
    return g_atomic_rc_box_acquire(scheme);
}

static void clear(gpointer data)
{
    Scheme *scheme = data;
    g_strfreev(scheme->settings);
    g_time_zone_unref(scheme->zone);
    g_hash_table_unref(scheme->aliases);
    g_array_unref(scheme->columns);
    type_choices_free(scheme->values);
    g_clear_pointer(&scheme->splits.listed, g_array_unref);
    g_array_unref(scheme->indexes);
    g_ptr_array_unref(scheme->tables);
    g_clear_pointer(&scheme->names, id_names_free);
    g_clear_pointer(&scheme->next, scheme_unref);
    g_ptr_array_unref(scheme->nodes);
    g_ptr_array_unref(scheme->segment_store);
    g_string_chunk_free(scheme->arena);
}

void scheme_unref(Scheme *scheme)
{
    g_atomic_rc_box_release_full(scheme, clear);
}

int scheme_field_named(const Scheme *scheme, const char *name)
{
    if (!g_utf8_validate(name, -1, NULL))
        return -1;
    for (int i = 0; i < scheme->field_count; i++)
        if (g_str_equal(scheme->fields[i].name, name))
            return i;
    g_autofree char *folded = g_utf8_casefold(name, -1);
    const Field *field = g_hash_table_lookup(scheme->aliases, folded);
    return field ? (int)(field - scheme->fields) : -1;
}

const char *scheme_tag_named(const Scheme *scheme, const char *word)
{
    const char *dot = scheme->series.tags_field >= 0 ? strchr(word, '.') : NULL;
    g_autofree char *name = dot ? g_strndup(word, (gsize)(dot - word)) : NULL;
    return name && scheme_field_named(scheme, name) == scheme->series.tags_field ? dot + 1 : NULL;
}

static const char *without_default_namespace(const char *table)
{
    static const char prefix[] = "default:";
    return g_str_has_prefix(table, prefix) ? table + strlen(prefix) : table;
}

gboolean scheme_is_for_table(const Scheme *scheme, const char *table)
{
    for (guint i = 0; i < scheme->tables->len; i++)
        if (g_pattern_match_simple(without_default_namespace(scheme->tables->pdata[i]),
                                   without_default_namespace(table)))
            return TRUE;
    return FALSE;
}

gboolean scheme_has_same_fields(const Scheme *a, const Scheme *b)
{
    if (a->field_count != b->field_count)
        return FALSE;
    for (int i = 0; i < a->field_count; i++)
        if (!g_str_equal(a->fields[i].name, b->fields[i].name) ||
            a->fields[i].type != b->fields[i].type || a->fields[i].format != b->fields[i].format)
            return FALSE;
    return TRUE;
}

char *scheme_names(const Scheme *scheme)
{
    GString *names = g_string_new(scheme->name);
    while ((scheme = scheme->next))
        g_string_append_printf(names, ", %s", scheme->name);
    return g_string_free(names, FALSE);
}

guint32 scheme_time_bit(const Scheme *scheme)
{
    return scheme->time_field < 0 ? 0 : 1U << scheme->time_field;
}

char *scheme_field_names(const Scheme *scheme, guint32 fields)
{
    GString *names = g_string_new(NULL);
    for (int i = 0; i < scheme->field_count; i++)
        if (fields & 1U << i)
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", scheme->fields[i].name);
    return g_string_free(names, FALSE);
}

char *scheme_fields_in_words(const Scheme *scheme, guint32 fields, const char *last)
{
    if (!last && fields) {
        int field = g_bit_nth_msf(fields, -1);
        return scheme_fields_in_words(scheme, fields & ~(1U << field), scheme->fields[field].name);
    }
    g_autofree char *names = scheme_field_names(scheme, fields);
    return g_strconcat(names, *names ? " and " : "", last, NULL);
}

TypedKind scheme_append_value(const Scheme *scheme, int field, const Value *value, GString *out)
{
    const BaseType *format = scheme->fields[field].format;
    if (scheme->fields[field].type == FIELD_TIME) {
        /* A time that was stored as text may be either of two instants. */
        gboolean is_either = calendar_spans_change(scheme->zone, (Span){value->low, value->high});
        (is_either ? calendar_append_wall : calendar_append_exact)(
            out, scheme->zone, value->low, bytes_big_endian(value->first, FALSE));
        return TYPED_TEXT;
    }
    if (field == scheme->series.id_field) {
        id_names_append(scheme->names, NAME_OF_ID, value->first, out);
        return TYPED_TEXT;
    }
    if (field == scheme->series.tags_field) {
        id_names_append_tags(scheme->names, scheme->series.tags, value->first, out);
        return TYPED_TEXT;
    }
    if (value->type == VALUE_NUMBER) {
        value_append(out, value);
        return TYPED_NUMBER;
    }
    TypedKind kind =
        format && value->first.length
            ? cell_type_decode((CellType){format, NULL}, value->first, scheme->zone, out)
            : TYPED_BYTES;
    if (kind == TYPED_BYTES || kind == TYPED_MISFIT)
        escape_append(out, value->first, ESCAPE_VALUE);
    return kind;
}

gboolean scheme_points_qualifier(const Scheme *scheme, Bytes column, Bytes *qualifier)
{
    Bytes family = bytes_of(scheme->series.family);
    *qualifier = bytes_skip(column, family.length + 1);
    return family.length && column.length > family.length && bytes_has_prefix(column, family) &&
           column.data[family.length] == ':';
}

gboolean scheme_field_takes(const Scheme *scheme, int field, Bytes bytes)
{
    if (field == scheme->series.tags_field)
        return bytes.length % (scheme->series.tags.tag + scheme->series.tags.value) == 0;
    if (!scheme->fields[field].format)
        return TRUE;
    g_autoptr(GString) shown = g_string_new(NULL);
    return cell_type_decode((CellType){scheme->fields[field].format, NULL}, bytes, scheme->zone,
                            shown) != TYPED_MISFIT;
}

char *scheme_assumptions(const Scheme *scheme)
{
    if (scheme->writer)
        return NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    if (scheme->time_field >= 0)
        g_string_append_printf(text, "times are in the zone %s", scheme->zone_name);
    if (scheme->mirror.flag >= 0)
        g_string_append_printf(text, "%s%s %" G_GINT64_FORMAT " means an outgoing call",
                               text->len ? " and " : "", scheme->fields[scheme->mirror.flag].name,
                               scheme->mirror.as_given);
    return text->len ? g_strdup(text->str) : NULL;
}

gboolean scheme_leads_with_time(const Scheme *scheme)
{
    for (guint i = 0; i < scheme->segment_count; i++)
        if (!expr_is_constant(scheme->segments[i]))
            return scheme->segments[i]->reversible && !expr_marks_its_end(scheme->segments[i]) &&
                   scheme->segments[i]->fields == scheme_time_bit(scheme);
    return FALSE;
}
