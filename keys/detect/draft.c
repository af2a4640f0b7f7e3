#include "keys/detect/draft.h"

#include "keys/parse/parse.h"

Draft draft_new(const KeyLayout *layout, const SaltStyle *style)
{
    Draft draft = {.layout = layout, .style = *style};
    g_strlcpy(draft.zone, key_layout_zone(layout), sizeof draft.zone);
    return draft;
}

char *draft_key(const Draft *draft)
{
    gboolean is_number = draft->layout->salt && !draft->formula.is_text;
    g_autofree char *salt = is_number ? salt_style_expression(&draft->style) : g_strdup("salt");
    GString *key = g_string_new(NULL);
    key_layout_append_key(draft->layout, salt, key);
    return g_string_free(key, FALSE);
}

static void append_salt(const Draft *draft, GString *text)
{
    const Formula *formula = &draft->formula;
    gint64 reach = draft->style.reach;
    if (formula->buckets)
        g_string_append_printf(text, "let    buckets = %" G_GINT64_FORMAT "\n", formula->buckets);
    if (formula->expression) {
        g_string_append_printf(text, "let    salt = %s\n", formula->expression);
        return;
    }
    g_string_append(text, "# Assumed: this part is a salt and not a field. The number of salts is "
                          "a guess.\nlet    salt = any(");
    if (draft->style.lowest < 0)
        g_string_append_printf(text, "%" G_GINT64_FORMAT ") - %" G_GINT64_FORMAT "\n",
                               2 * reach + 1, reach);
    else
        g_string_append_printf(text, "%" G_GINT64_FORMAT ")\n", reach + 1);
}

/* What the keys cannot settle about one field. */
static void append_doubts(const KeyLayout *layout, GString *text)
{
    for (const Part *part = layout->parts; part < layout->parts + layout->part_count; part++) {
        if (!part_is_field(part))
            continue;
        if (pieces_are_constant(part->pieces))
            g_string_append_printf(
                text, "# Assumed: %s is a field. It never changes in the sample.\n", part->name);
        else if (part->kind == PART_HEX && part == layout->parts && layout->part_count > 1)
            g_string_append_printf(text,
                                   "# Assumed: %s is a field. It may be a hash of other fields, "
                                   "but no such hash was found.\n",
                                   part->name);
    }
}

GString *draft_text(const Draft *draft)
{
    GString *text = g_string_new(NULL);
    if (draft->layout->time)
        g_string_append_printf(
            text, "# Assumed: dates are typed and shown in this time zone.\nzone   %s\n",
            draft->zone);
    g_string_append(
        text,
        "# Assumed: the names, types and lengths of these fields are guesses from the keys.\n");
    key_layout_append_fields(draft->layout, text);
    append_doubts(draft->layout, text);
    if (draft->layout->salt)
        append_salt(draft, text);
    g_autofree char *key = draft_key(draft);
    g_string_append_printf(text, "key    %s\n", key);
    return text;
}

Scheme *draft_parse(const Draft *draft)
{
    g_autoptr(GString) text = draft_text(draft);
    return scheme_parse("detected", bytes_of_string(text), NULL, NULL);
}
