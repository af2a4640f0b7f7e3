/* A layout with a field of free text fits nearly any keys. So the keys are also sorted into groups
 * by their form, to see whether a group on its own has a clearly better scheme. */
#include "keys/detect/groups.h"

#include "keys/detect/explain.h"

enum {
    MOST_GROUPS = 3,
    MOST_MARKS = 6,
};

/* By how much an average key must get cheaper, for the groups to count as different layouts. */
#define CLEARLY_CHEAPER 8.0

/* The first byte is left out, since it may be a salt or a minus. */
static guint by_marks(Bytes key)
{
    Bytes text = bytes_skip(key, 1);
    guint marks = 0;
    guint count = 0;
    for (gsize i = 0, length = leading_readable(text); i < length && count < MOST_MARKS; i++) {
        if (g_ascii_ispunct(text.data[i])) {
            marks = marks * 131 + (guint8)text.data[i];
            count++;
        }
    }
    return marks;
}

static guint by_first_byte(Bytes key)
{
    return key.length && (guint8)*key.data < '0';
}

static guint by_length(Bytes key)
{
    return (guint)key.length;
}

static const struct {
    guint (*group_of)(Bytes key);
    /* Whether a group can look salted only because it has the low values of some field. Then its
     * salt counts only with a formula. */
    gboolean splits_values;
} GROUPINGS[] = {{by_marks, FALSE}, {by_first_byte, TRUE}, {by_length, TRUE}};

typedef struct {
    GArray *keys;
    Segmenter *segmenter;
} Group;

static guint size_of(const Group *group)
{
    return group->keys->len;
}

static void group_free(gpointer data)
{
    Group *group = data;
    g_clear_pointer(&group->segmenter, segmenter_free);
    g_array_unref(group->keys);
    g_free(group);
}

static int compare_groups(gconstpointer a, gconstpointer b)
{
    return (int)(*(Group *const *)b)->keys->len - (int)(*(Group *const *)a)->keys->len;
}

/* An array of Group, the largest first. It is empty unless a few groups hold nearly all the keys.
 */
static GPtrArray *sort_into_groups(Pieces keys, guint (*group_of)(Bytes key))
{
    GPtrArray *groups = g_ptr_array_new_with_free_func(group_free);
    g_autoptr(GHashTable) by_name = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < keys.count; i++) {
        gpointer name = GUINT_TO_POINTER(group_of(keys.of[i]));
        Group *group = g_hash_table_lookup(by_name, name);
        if (!group) {
            group = g_new0(Group, 1);
            group->keys = g_array_new(FALSE, FALSE, sizeof(Bytes));
            g_hash_table_insert(by_name, name, group);
            g_ptr_array_add(groups, group);
        }
        g_array_append_val(group->keys, keys.of[i]);
    }
    g_ptr_array_sort(groups, compare_groups);
    guint count = 0;
    guint held = 0;
    while (count < MIN(groups->len, MOST_GROUPS) && size_of(groups->pdata[count]) >= FEWEST_KEYS)
        held += size_of(groups->pdata[count++]);
    g_ptr_array_set_size(groups, count > 1 && held >= keys.count * NEARLY_ALL ? (int)count : 0);
    for (guint i = 0; i < groups->len; i++) {
        Group *group = groups->pdata[i];
        group->segmenter = segmenter_new(pieces_of(group->keys));
    }
    return groups;
}

static double mean_cost(const GPtrArray *groups)
{
    double cost = 0;
    guint keys = 0;
    for (guint i = 0; i < groups->len; i++) {
        Group *group = groups->pdata[i];
        cost += segmenter_best(group->segmenter).cost * group->keys->len;
        keys += group->keys->len;
    }
    return cost / keys;
}

/* With one part in `parts` of the effort that is left, so that keys with no salt cannot use it all.
 */
static GPtrArray *explain_within(Segmenter *segmenter, Pieces keys, guint parts, Effort *effort)
{
    gint64 share = effort->formulas_left / parts;
    Effort own = {share, effort->cancellable};
    GPtrArray *answers = explain_keys(segmenter, keys, &own);
    effort->formulas_left -= share - own.formulas_left;
    return answers;
}

static GPtrArray *explain_group(Group *group, guint parts, Effort *effort)
{
    return explain_within(group->segmenter, pieces_of(group->keys), parts, effort);
}

static Detected kind_of(const GPtrArray *answers)
{
    return answers->len ? ((const Answer *)answers->pdata[0])->detection.kind : DETECTED_UNSALTED;
}

static guint count_explained(const GPtrArray *answers, Pieces keys)
{
    g_autoptr(GArray) misfits = answers_misfits(answers, keys);
    return keys.count - misfits->len;
}

/* For a salt that was switched on later. NULL if no group has a salt. */
static GPtrArray *explain_salted_group(const GPtrArray *groups, gboolean needs_formula,
                                       Effort *effort)
{
    for (guint i = 0; i < groups->len && !g_cancellable_is_cancelled(effort->cancellable); i++) {
        g_autoptr(GPtrArray) answers = explain_group(groups->pdata[i], groups->len - i + 1, effort);
        Detected kind = kind_of(answers);
        if (kind == DETECTED_FORMULA || (kind == DETECTED_LAYOUT && !needs_formula))
            return g_steal_pointer(&answers);
    }
    return NULL;
}

GPtrArray *groups_explain(Pieces keys, Effort *effort)
{
    g_autoptr(Segmenter) segmenter = segmenter_new(keys);
    g_autoptr(GPtrArray) groupings =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    double cost = segmenter_best(segmenter).cost;
    for (gsize i = 0; i < G_N_ELEMENTS(GROUPINGS); i++) {
        GPtrArray *groups = sort_into_groups(keys, GROUPINGS[i].group_of);
        g_ptr_array_add(groupings, groups);
        if (groups->len && mean_cost(groups) < cost - CLEARLY_CHEAPER)
            return explain_group(groups->pdata[0], 2, effort);
    }
    g_autoptr(GPtrArray) together = explain_within(segmenter, keys, 2, effort);
    Detected kind = kind_of(together);
    guint explained = kind == DETECTED_FORMULA ? count_explained(together, keys) : 0;
    for (guint i = 0; i < groupings->len && explained + FEWEST_KEYS <= keys.count; i++) {
        /* A salt with no zeros in front makes keys of several lengths. */
        if (kind != DETECTED_UNSALTED && GROUPINGS[i].group_of == by_length)
            continue;
        gboolean needs_formula = kind != DETECTED_UNSALTED || GROUPINGS[i].splits_values;
        g_autoptr(GPtrArray) salted =
            explain_salted_group(groupings->pdata[i], needs_formula, effort);
        /* Keys with no salt can bend the layout of all keys, while its formula is still found. */
        if (salted && count_explained(salted, keys) >= explained * NEARLY_ALL)
            return g_steal_pointer(&salted);
    }
    return g_steal_pointer(&together);
}
