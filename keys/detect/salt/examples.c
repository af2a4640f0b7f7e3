#include "keys/detect/salt/examples.h"

#include "keys/language/decode.h"
#include "keys/language/evaluate.h"
#include "keys/parse/parse.h"

enum {
    FEWEST_EXAMPLES = 12
};

const char *arena_printf(GStringChunk *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_string_chunk_insert(arena, text);
}

static GString *field_statements(const KeyLayout *layout)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "zone %s\n", key_layout_zone(layout));
    key_layout_append_fields(layout, text);
    return text;
}

Scheme *examples_scheme_without_salt(const KeyLayout *layout)
{
    g_autoptr(GString) text = field_statements(layout);
    key_layout_append_key(layout, NULL, g_string_append(text, "key "));
    return scheme_parse("layout", bytes_of_string(text), NULL, NULL);
}

Bytes examples_key_without_salt(const KeyLayout *layout, guint key, GStringChunk *arena)
{
    Bytes whole = layout->keys.of[key];
    if (!layout->salt)
        return whole;
    Bytes salt = layout->salt->pieces.of[key];
    gsize before = 0;
    for (const Part *part = layout->parts; part < layout->salt; part++)
        before += part->pieces.of[key].length;
    Bytes after = bytes_skip(whole, before + salt.length);
    return before ? bytes_join(arena, bytes_head(whole, before), after) : after;
}

static void add_example(Examples *examples, const Scheme *bare, guint key)
{
    const KeyLayout *layout = examples->layout;
    Bytes salt = layout->salt->pieces.of[key];
    Decoded decoded;
    if ((examples->style.form != SALT_NOT_A_NUMBER &&
         !salt_style_read(&examples->style, salt, &examples->salt[examples->count])) ||
        !decode_key(bare, examples_key_without_salt(layout, key, examples->arena), examples->arena,
                    &decoded))
        return;
    /* A time that the key holds in part is a period. Its start stands for it. */
    for (int i = 0; i < bare->field_count; i++)
        if (bare->fields[i].type == FIELD_TIME && record_get(&decoded.record, i))
            record_set(&decoded.record, i, value_number(decoded.record.values[i].low));
    examples->salt_text[examples->count] = salt;
    examples->record[examples->count++] = decoded.record;
}

Examples *examples_new(const KeyLayout *layout, const SaltStyle *style)
{
    Examples *examples = g_new0(Examples, 1);
    examples->layout = layout;
    examples->style = *style;
    examples->fields = field_statements(layout);
    examples->arena = g_string_chunk_new(4096);
    g_autoptr(Scheme) bare = examples_scheme_without_salt(layout);
    g_autoptr(GHashTable) distinct = g_hash_table_new(bytes_hash_at, bytes_equal_at);
    g_autofree gboolean *is_new = g_new0(gboolean, layout->keys.count);
    Pieces firsts = layout->first ? layout->first->pieces : layout->keys;
    guint wanted = CLAMP(layout->keys.count / 3, FEWEST_EXAMPLES, MOST_EXAMPLES);
    /* Keys with different first fields tell the most, so they are taken first. */
    for (guint i = 0; bare && i < layout->keys.count && examples->count < wanted; i++) {
        is_new[i] = g_hash_table_add(distinct, (Bytes *)&firsts.of[i]);
        if (is_new[i])
            add_example(examples, bare, i);
    }
    for (guint i = 0; bare && i < layout->keys.count && examples->count < wanted; i++)
        if (!is_new[i])
            add_example(examples, bare, i);
    return examples;
}

void examples_free(Examples *examples)
{
    g_string_free(examples->fields, TRUE);
    g_string_chunk_free(examples->arena);
    g_free(examples);
}

static Scheme *scheme_for(const Examples *examples, const char *key)
{
    g_autofree char *text = g_strdup_printf("%skey {%s}", examples->fields->str, key);
    return scheme_parse("input", bytes_of(text), NULL, NULL);
}

gboolean examples_evaluate(const Examples *examples, const char *expression, GStringChunk *arena,
                           Input *input)
{
    *input = (Input){.text = g_string_chunk_insert(arena, expression)};
    g_autoptr(Scheme) scheme = scheme_for(examples, expression);
    if (!scheme) {
        input->number = input->text;
        input->text = arena_printf(arena, "dec(%s)", expression);
        scheme = scheme_for(examples, input->text);
    }
    if (!scheme)
        return FALSE;
    for (guint i = 0; i < examples->count; i++) {
        Value value = evaluate_for(scheme, &examples->record[i], scheme->key, arena);
        if (!value_is_exact(&value))
            return FALSE;
        input->of[i] = value.first;
    }
    input->fields = scheme->key->fields;
    if (!input->number && examples_as_numbers(examples, input, &(Numbers){0}))
        input->number = arena_printf(arena, "int(%s)", expression);
    return TRUE;
}

gboolean examples_as_numbers(const Examples *examples, const Input *input, Numbers *numbers)
{
    for (guint i = 0; i < examples->count; i++)
        if (!bytes_to_number(input->of[i], &numbers->of[i]))
            return FALSE;
    return TRUE;
}
