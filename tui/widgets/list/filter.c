#include "tui/widgets/list/filter.h"

#include <math.h>
#include <string.h>

#include "keys/query/typed.h"

#define COMPARISON "(?:^| )([^ <>=!]+) ?(<=|>=|!=|<|>|=) ?(-?[\\d,]*\\.?\\d*)([KMGTkmgt%]?)(?= |$)"

typedef struct {
    guint column;
    gboolean below, equal, above; /* which of these pass */
    double number;
} Comparison;

typedef struct {
    const List *list;
    GArray *comparisons;
} Parsing;

/* The column of numbers with this title, or else the first whose title begins with it. */
static gboolean find_column(const List *list, const char *name, guint *column)
{
    int best = 0;
    for (guint i = 0; i < list->columns->len; i++) {
        const char *title = list_column(list, i)->title;
        int likeness = (g_ascii_strncasecmp(title, name, strlen(name)) == 0) +
                       (g_ascii_strcasecmp(title, name) == 0) + g_str_equal(title, name);
        if (list_column(list, i)->to_right && likeness > best) {
            best = likeness;
            *column = i;
        }
    }
    return best > 0;
}

/* With the signs and digits of its comparisons in ASCII. The caller frees it. */
static char *with_plain_signs(const char *filter)
{
    g_auto(GStrv) words = g_strsplit(filter, " ", -1);
    for (char **word = words; *word; word++) {
        g_autofree char *given = *word;
        g_auto(TypedCondition) typed = typed_condition(given);
        g_autofree char *value = typed_normalise(typed.value);
        *word = g_strconcat(typed.name, typed.sign, value, NULL);
    }
    return g_strjoinv(" ", words);
}

/* Takes a comparison out of the text, if it names a column of numbers. */
static gboolean take_comparison(const GMatchInfo *match, GString *rest, gpointer data)
{
    static const char units[] = "KMGT";
    const Parsing *parsing = data;
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    g_autofree char *digits = text_replace(parts[3], ",", "");
    const char *unit = *parts[4] ? strchr(units, g_ascii_toupper(*parts[4])) : NULL;
    Comparison comparison = {.below = strpbrk(parts[2], "<!") != NULL,
                             .equal = *parts[2] != '!' && strchr(parts[2], '='),
                             .above = strpbrk(parts[2], ">!") != NULL,
                             .number = g_ascii_strtod(digits, NULL)};
    if (!find_column(parsing->list, parts[1], &comparison.column)) {
        g_string_append(rest, parts[0]);
    } else if (*digits) {
        gboolean in_bytes = list_column(parsing->list, comparison.column)->in_bytes;
        if (unit)
            comparison.number *= pow(in_bytes ? 1024 : 1000, (double)(unit - units + 1));
        g_array_append_val(parsing->comparisons, comparison);
    }
    return FALSE;
}

static gboolean meets(const List *list, const ListItem *item, const GArray *comparisons)
{
    for (guint i = 0; i < comparisons->len; i++) {
        const Comparison *test = &g_array_index(comparisons, Comparison, i);
        double number = list_number(list, item, test->column);
        if (!(test->below && number < test->number) && !(test->equal && number == test->number) &&
            !(test->above && number > test->number))
            return FALSE;
    }
    return TRUE;
}

/* strcasestr takes longer to set up than a cell takes to search. */
static gboolean contains(const char *cell, const char *text)
{
    const char firsts[] = {g_ascii_tolower(*text), g_ascii_toupper(*text), 0};
    for (; (cell = strpbrk(cell, firsts)); cell++)
        if (g_ascii_strncasecmp(cell, text, strlen(text)) == 0)
            return TRUE;
    return FALSE;
}

static GArray *columns_to_search(const List *list, const char *text)
{
    GArray *columns = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint c = 0; c < list->columns->len; c++) {
        const ListColumn *column = list_column(list, c);
        if (strlen(text) >= column->least_text &&
            !(list->model && column->to_right && !g_ascii_isdigit(*text)))
            g_array_append_val(columns, c);
    }
    return columns;
}

static gboolean has_text(const List *list, const ListItem *item, const GArray *columns,
                         const char *text)
{
    for (guint i = 0; i < columns->len; i++)
        if (contains(list_text(list, item, g_array_index(columns, guint, i)), text))
            return TRUE;
    return FALSE;
}

void list_apply_filter(List *list)
{
    g_autoptr(GArray) comparisons = g_array_new(FALSE, FALSE, sizeof(Comparison));
    g_autofree char *text = NULL;
    if (list->filter) {
        g_autoptr(GRegex) regex = g_regex_new(COMPARISON, G_REGEX_RAW, 0, NULL);
        g_autofree char *plain = with_plain_signs(list->filter);
        g_autofree char *rest = g_regex_replace_eval(regex, plain, -1, 0, 0, take_comparison,
                                                     &(Parsing){list, comparisons}, NULL);
        text = g_strdup(g_str_equal(rest, plain) ? list->filter : g_strstrip(rest));
    }
    g_autoptr(GArray) columns = columns_to_search(list, text ? text : "");
    /* In the owner's order, which is that of its memory too. */
    for (guint i = 0; list->filter && i < list->items->len; i++) {
        ListItem *item = list->items->pdata[i];
        item->passes = meets(list, item, comparisons) &&
                       (!text || !*text || has_text(list, item, columns, text));
    }
    g_ptr_array_set_size(list->shown, 0);
    for (guint i = 0; i < list->ordered->len; i++)
        if (!list->filter || ((const ListItem *)list->ordered->pdata[i])->passes)
            g_ptr_array_add(list->shown, list->ordered->pdata[i]);
}

void list_append_filter(const List *list, GString *out)
{
    if (list->filter)
        g_string_append_printf(out, ", %u match '%s'", list->shown->len, list->filter);
}
