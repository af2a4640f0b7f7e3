#include "keys/detect/salt/formulas.h"

#include <string.h>

#include "base/format.h"

enum {
    MOST_KEPT = 24,
    FEWEST_TO_SETTLE = 20,
};

char *formula_text(const Formula *formula)
{
    return text_replace(formula->expression, "buckets",
                        format_whole((guint64)formula->buckets).text);
}

static void clear_formula(gpointer formula)
{
    g_free(((Formula *)formula)->expression);
}

Formulas formulas_new(const Examples *examples)
{
    Formulas formulas = {examples, g_array_new(FALSE, FALSE, sizeof(Formula)), 0};
    g_array_set_clear_func(formulas.best, clear_formula);
    return formulas;
}

void formulas_clear(Formulas *formulas)
{
    g_clear_pointer(&formulas->best, g_array_unref);
}

gboolean formulas_would_keep(const Formulas *formulas, guint score)
{
    const GArray *best = formulas->best;
    return score * 5 >= formulas->examples->count && score > 2 &&
           (best->len < MOST_KEPT || score >= g_array_index(best, Formula, MOST_KEPT - 1).score);
}

/* Java's usual mask counts as short, so that it wins over the others that give the same salts. */
static int length_of(const Formula *formula)
{
    static const char mask[] = "0x7fffffff";
    return (int)(strlen(formula->expression) -
                 (strstr(formula->expression, mask) ? strlen(mask) - 2 : 0));
}

static int compare_formulas(gconstpointer a, gconstpointer b)
{
    const Formula *first = a;
    const Formula *second = b;
    return first->score == second->score ? length_of(first) - length_of(second)
                                         : (int)second->score - (int)first->score;
}

void formulas_keep(Formulas *formulas, Formula formula)
{
    g_array_append_val(formulas->best, formula);
    g_array_sort(formulas->best, compare_formulas);
    g_array_set_size(formulas->best, MIN(formulas->best->len, MOST_KEPT));
}

gboolean formulas_are_settled(const Formulas *formulas)
{
    guint examples = formulas->examples->count;
    return formulas->best->len && examples >= FEWEST_TO_SETTLE &&
           g_array_index(formulas->best, Formula, 0).score == examples;
}
