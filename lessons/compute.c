#include "lessons/compute.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "keys/parse/parser.h"
#include "keys/query/typed.h"
#include "lessons/names.h"

/* A number in A..B, or else one of the lines, or one of the words if there is only one line. */
static char *pick(const char *choices, GRand *random)
{
    g_auto(GStrv) ends = g_strsplit(choices, "..", 2);
    gint64 low = 0;
    gint64 high = 0;
    if (g_strv_length(ends) == 2 &&
        g_ascii_string_to_signed(ends[0], 10, 0, G_MAXINT32 - 1, &low, NULL) &&
        g_ascii_string_to_signed(ends[1], 10, low, G_MAXINT32 - 1, &high, NULL))
        return g_strdup_printf("%d", g_rand_int_range(random, (gint32)low, (gint32)high + 1));
    g_auto(GStrv) all =
        strchr(choices, '\n') ? g_strsplit(choices, "\n", -1) : typed_words(choices);
    gint32 count = (gint32)g_strv_length(all);
    return g_strstrip(g_strdup(count ? all[g_rand_int_range(random, 0, count)] : ""));
}

/* An expression of the scheme language, with no fields. */
static char *calculate(const char *text, GError **error)
{
    g_autoptr(Scheme) scheme = scheme_new();
    g_autoptr(GHashTable) none = names_new();
    Parser parser = {.scheme = scheme,
                     .names = none,
                     .origin = "let",
                     .line_number = 1,
                     .line = text,
                     .at = text};
    const Expr *expr = parser_expression(&parser);
    if (expr && (*parser_peek(&parser) || !expr_is_constant(expr)))
        parser_fail(&parser, parser.at, "expected one value");
    if (!expr || parser.error) {
        g_propagate_error(error, parser.error);
        return NULL;
    }
    const Value *value = &expr->domain;
    if (value->type == VALUE_NUMBER)
        return g_strdup_printf("%" G_GINT64_FORMAT, value->low);
    return bytes_to_text(value->first);
}

static gboolean sort(GHashTable *names, const Step *step, GError **error)
{
    g_auto(GStrv) places = names_in(step->head);
    g_auto(GStrv) keys = names_expand_words(names, step->text, error);
    if (!keys)
        return FALSE;
    if (g_strv_length(keys) < g_strv_length(places))
        return user_fail(error, "sort has more names than keys");
    qsort(keys, g_strv_length(keys), sizeof *keys, text_compare_at);
    for (guint i = 0; places[i]; i++)
        names_set(names, places[i], keys[i]);
    return TRUE;
}

gboolean compute_step(GHashTable *names, const Step *step, GRand *random, GError **error)
{
    if (step->kind == STEP_SORT)
        return sort(names, step, error);
    g_autofree char *text = names_expand(names, step->text, error);
    if (!text)
        return FALSE;
    g_autofree char *value = step->kind == STEP_PICK ? pick(text, random) : calculate(text, error);
    if (value)
        names_set(names, step->head, value);
    return value != NULL;
}
