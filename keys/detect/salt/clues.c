#include "keys/detect/salt/clues.h"

#include "keys/language/decode.h"
#include "keys/language/evaluate.h"
#include "keys/language/parse/parse.h"

enum {
    FEWEST_CLUES = 12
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

Scheme *clues_scheme_without_salt(const KeyLayout *layout)
{
    g_autoptr(GString) text = field_statements(layout);
    key_layout_append_key(layout, NULL, g_string_append(text, "key "));
    return scheme_parse("layout", bytes_of_string(text), NULL, NULL);
}

Bytes clues_key_without_salt(const KeyLayout *layout, guint key, GStringChunk *arena)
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

static void add_clue(Clues *clues, const Scheme *bare, guint key)
{
    const KeyLayout *layout = clues->layout;
    Bytes salt = layout->salt->pieces.of[key];
    Decoded decoded;
    if ((clues->look.form != SALT_NOT_A_NUMBER &&
         !salt_look_read(&clues->look, salt, &clues->salt[clues->count])) ||
        !decode_key(bare, clues_key_without_salt(layout, key, clues->arena), clues->arena,
                    &decoded))
        return;
    /* A time that the key holds in part is a period. Its start stands for it. */
    for (int i = 0; i < bare->field_count; i++)
        if (bare->fields[i].type == FIELD_TIME && record_get(&decoded.record, i))
            record_set(&decoded.record, i, value_number(decoded.record.values[i].low));
    clues->key[clues->count] = layout->keys.of[key];
    clues->salt_text[clues->count] = salt;
    clues->record[clues->count++] = decoded.record;
}

Clues *clues_new(const KeyLayout *layout, const SaltLook *look)
{
    Clues *clues = g_new0(Clues, 1);
    clues->layout = layout;
    clues->look = *look;
    clues->fields = field_statements(layout);
    clues->arena = g_string_chunk_new(4096);
    g_autoptr(Scheme) bare = clues_scheme_without_salt(layout);
    g_autoptr(GHashTable) seen = g_hash_table_new(bytes_hash_at, bytes_equal_at);
    g_autofree gboolean *is_new = g_new0(gboolean, layout->keys.count);
    Pieces firsts = layout->first ? layout->first->pieces : layout->keys;
    guint wanted = CLAMP(layout->keys.count / 3, FEWEST_CLUES, MOST_CLUES);
    /* Keys with different first fields tell the most, so they are taken first. */
    for (guint i = 0; bare && i < layout->keys.count && clues->count < wanted; i++) {
        is_new[i] = g_hash_table_add(seen, (Bytes *)&firsts.of[i]);
        if (is_new[i])
            add_clue(clues, bare, i);
    }
    for (guint i = 0; bare && i < layout->keys.count && clues->count < wanted; i++)
        if (!is_new[i])
            add_clue(clues, bare, i);
    return clues;
}

void clues_free(Clues *clues)
{
    g_string_free(clues->fields, TRUE);
    g_string_chunk_free(clues->arena);
    g_free(clues);
}

static Scheme *scheme_for(const Clues *clues, const char *key)
{
    g_autofree char *text = g_strdup_printf("%skey {%s}", clues->fields->str, key);
    return scheme_parse("input", bytes_of(text), NULL, NULL);
}

gboolean clues_evaluate(const Clues *clues, const char *expression, GStringChunk *arena,
                        Input *input)
{
    *input = (Input){.text = g_string_chunk_insert(arena, expression)};
    g_autoptr(Scheme) scheme = scheme_for(clues, expression);
    if (!scheme) {
        input->number = input->text;
        input->text = arena_printf(arena, "dec(%s)", expression);
        scheme = scheme_for(clues, input->text);
    }
    if (!scheme)
        return FALSE;
    for (guint i = 0; i < clues->count; i++) {
        Value value = evaluate_for(scheme, &clues->record[i], scheme->key, arena);
        if (!value_is_exact(&value))
            return FALSE;
        input->of[i] = value.first;
    }
    input->fields = scheme->key->fields;
    if (!input->number && clues_as_numbers(clues, input, &(Numbers){0}))
        input->number = arena_printf(arena, "int(%s)", expression);
    return TRUE;
}

gboolean clues_as_numbers(const Clues *clues, const Input *input, Numbers *numbers)
{
    for (guint i = 0; i < clues->count; i++)
        if (!bytes_to_number(input->of[i], &numbers->of[i]))
            return FALSE;
    return TRUE;
}
