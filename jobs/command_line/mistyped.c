#include "jobs/command_line/mistyped.h"

#include <string.h>

#include "base/error.h"
#include "jobs/command_line/other_requests.h"

enum {
    MAX_LENGTH = 24,     /* no command or option is longer */
    SHORTEST_START = 3,  /* of a word that stands for a longer one, as desc does for describe */
    SHORTEST_FOR_TWO = 6 /* a shorter word may have only one mistake */
};

/* How many letters must be added, removed, replaced or swapped to turn `a` into `b`. */
static gsize count_mistakes(const char *a, const char *b)
{
    gsize cost[MAX_LENGTH + 1][MAX_LENGTH + 1];
    gsize length_a = strlen(a);
    gsize length_b = strlen(b);
    if (length_a > MAX_LENGTH || length_b > MAX_LENGTH)
        return G_MAXSIZE;
    for (gsize i = 0; i <= length_a; i++) {
        for (gsize j = 0; j <= length_b; j++) {
            gsize least = i + j;
            if (i > 0 && j > 0) {
                least = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
                least = MIN(least, cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                least = MIN(least, cost[i - 2][j - 2] + 1);
            cost[i][j] = least;
        }
    }
    return cost[length_a][length_b];
}

const char *mistyped_nearest(const char *word, const char *const *known)
{
    g_autofree char *typed = g_ascii_strdown(word, -1);
    gsize allowed = strlen(typed) < SHORTEST_FOR_TWO ? 1 : 2;
    gsize fewest = allowed + 1;
    const char *nearest = NULL;
    for (; *known; known++) {
        gsize mistakes = count_mistakes(typed, *known);
        if (strlen(typed) >= SHORTEST_START && g_str_has_prefix(*known, typed))
            mistakes = MIN(mistakes, 1);
        if (mistakes < fewest) {
            fewest = mistakes;
            nearest = *known;
        }
    }
    return nearest;
}

const char *mistyped_command(const char *word)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const Job *const *job = JOBS_AND_HELP; *job; job++)
        g_ptr_array_add(names, (char *)(*job)->name);
    g_ptr_array_add(names, (char *)"demo");
    g_ptr_array_add(names, NULL);
    const char *nearest = mistyped_nearest(word, (const char *const *)names->pdata);
    return g_strcmp0(nearest, word) == 0 ? NULL : nearest;
}

static void add_option_names(GPtrArray *names, const Option *options)
{
    for (const Option *option = options; option && option->name; option++)
        g_ptr_array_add(names, (char *)option->name);
}

const char *mistyped_option(const Request *request, const char *word)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    add_option_names(names, request->own_options);
    for (const Option *const *common = COMMON_OPTIONS; *common; common++)
        add_option_names(names, *common);
    g_ptr_array_add(names, NULL);
    return mistyped_nearest(word + strspn(word, "-"), (const char *const *)names->pdata);
}

gboolean mistyped_fail(const char *word, const char *other_kind, GError **error)
{
    const char *meant = mistyped_command(word);
    g_autofree char *other =
        other_kind ? g_strdup_printf(", and no %s has that name", other_kind) : g_strdup("");
    if (meant)
        return user_fail(error, "'%s' is not a command%s; did you mean %s?", word, other, meant);
    return user_fail(error, "'%s' is not a command%s; `rowscope help` lists the commands", word,
                     other);
}

gboolean mistyped_is_target(const char *word)
{
    return g_str_equal(word, "demo") || strpbrk(word, ".:@/");
}
