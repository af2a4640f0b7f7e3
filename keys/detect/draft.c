#include "keys/detect/draft.h"

#include <string.h>

#include "keys/language/evaluate.h"

SaltLook draft_look(const KeyLayout *layout, const GArray *clues)
{
    SaltLook look = {.width = G_MAXSIZE, .lowest = 0, .highest = 0};
    gsize negative = G_MAXSIZE; /* the least width of those that are */
    gsize padded = 0;
    for (guint i = 0; i < clues->len; i++) {
        const Clue *clue = &g_array_index(clues, Clue, i);
        gsize length = clue->salt_text.length;
        look.width = clue->salt >= 0 ? MIN(look.width, length) : look.width;
        negative = clue->salt < 0 ? MIN(negative, length) : negative;
        padded = length > 1 && *clue->salt_text.data == '0' ? length : padded;
        look.upper |= layout->form == SALT_FORM_LETTER && g_ascii_isupper(*clue->salt_text.data);
        look.lowest = MIN(look.lowest, clue->salt);
        look.highest = MAX(look.highest, clue->salt);
    }
    if (layout->form == SALT_FORM_DECIMAL && !layout->width)
        look.width = padded;
    look.sign_apart = padded && negative != G_MAXSIZE && negative > padded;
    return look;
}

GString *draft_without_salt(const KeyLayout *layout)
{
    GString *text = g_string_new("zone +08:00\n");
    g_string_append_printf(text, "%skey %s\n", layout->fields->str, layout->body->str);
    return text;
}

static void append_salt(GString *text, const KeyLayout *layout, const SaltLook *look)
{
    if (layout->form == SALT_FORM_BYTE)
        g_string_append(text, "{be(salt,1)}");
    else if (layout->form == SALT_FORM_LETTER)
        g_string_append_printf(text, "{be(salt + %d,1)}", look->upper ? 'A' : 'a');
    else if (layout->form == SALT_FORM_HEX && look->width % 2)
        g_string_append_printf(text, "{sub(hex(be(salt,%zu)),1)}", look->width / 2 + 1);
    else if (layout->form == SALT_FORM_HEX)
        g_string_append_printf(text, "{hex(be(salt,%zu))}", MIN(look->width / 2, 8));
    else if (look->width)
        g_string_append_printf(text, "{%s(salt,%zu)}", look->sign_apart ? "decf" : "dec",
                               look->width);
    else
        g_string_append(text, "{dec(salt)}");
}

GString *draft_scheme(const KeyLayout *layout, const SaltLook *look, const Formula *formula,
                      const char *zone)
{
    GString *text = g_string_new(NULL);
    gint64 reach = MAX(look->highest, -look->lowest);
    gboolean salted = layout->form != SALT_FORM_NONE;
    gboolean is_text =
        formula ? formula->buckets == 0
                : salted && layout->form == SALT_FORM_HEX && reach >= EVALUATOR_MAX_CHOICES;
    if (strstr(layout->fields->str, " time\n"))
        g_string_append_printf(
            text, "# Assumed: the zone, which says what a typed month covers.\nzone   %s\n", zone);
    g_string_append_printf(text,
                           "# Assumed: what the fields mean. Their names go by their looks.\n%s",
                           layout->fields->str);
    if (formula && formula->buckets)
        g_string_append_printf(text, "let    buckets = %" G_GINT64_FORMAT "\n", formula->buckets);
    if (formula)
        g_string_append_printf(text, "let    salt = %s\n", formula->expression);
    else if (is_text)
        g_string_append_printf(text,
                               "# The prefix has too many values to try, so a lookup reads the "
                               "whole table.\nfield  prefix text(%zu)\n",
                               look->width);
    else if (salted && look->lowest < 0)
        g_string_append_printf(
            text,
            "# Assumed: that no salt is beyond those seen.\nlet    salt = any(%" G_GINT64_FORMAT
            ") - %" G_GINT64_FORMAT "\n",
            2 * reach + 1, reach);
    else if (salted)
        g_string_append_printf(
            text,
            "# Assumed: that no salt is beyond those seen.\nlet    salt = any(%" G_GINT64_FORMAT
            ")\n",
            reach + 1);
    g_string_append(text, "key    ");
    if (is_text)
        g_string_append(text, formula ? "{salt}" : "{prefix}");
    else if (salted)
        append_salt(text, layout, look);
    g_string_append_printf(text, "%s\n", layout->body->str);
    return text;
}
