#include "cluster/rows/row_groups.h"

#include <string.h>

enum {
    SPARE_GROUPS = 1000 /* held beyond those that are wanted, so that sorting is seldom needed */
};

struct RowGroups {
    GPtrArray *all;    /* of RowGroup, each in one block with its name */
    GHashTable *by_id; /* a set of the same; NULL if they come in turn */
    RowGroup *last;
    guint64 keep;
    guint64 count;
};

static int compare_ids(const GroupId *a, const GroupId *b)
{
    if (a->is_known != b->is_known)
        return a->is_known ? -1 : 1;
    if (a->number != b->number)
        return a->number < b->number ? -1 : 1;
    return bytes_compare(a->name, b->name);
}

static gboolean ids_equal(gconstpointer a, gconstpointer b)
{
    return compare_ids(a, b) == 0;
}

static guint hash_id(gconstpointer data)
{
    const GroupId *id = data;
    guint hash = g_int64_hash(&id->number);
    for (gsize i = 0; i < id->name.length; i++)
        hash = hash * 33 + (guint8)id->name.data[i];
    return hash;
}

RowGroups *row_groups_new(guint64 keep, gboolean in_turn)
{
    RowGroups groups = {g_ptr_array_new_with_free_func(g_free),
                        in_turn ? NULL : g_hash_table_new(hash_id, ids_equal), .keep = keep};
    return g_memdup2(&groups, sizeof groups);
}

void row_groups_free(RowGroups *groups)
{
    g_clear_pointer(&groups->by_id, g_hash_table_unref);
    g_ptr_array_unref(groups->all);
    g_free(groups);
}

static int compare_groups(gconstpointer first, gconstpointer second)
{
    const RowGroup *a = *(const RowGroup *const *)first;
    const RowGroup *b = *(const RowGroup *const *)second;
    if (a->totals.bytes != b->totals.bytes)
        return a->totals.bytes > b->totals.bytes ? -1 : 1;
    return compare_ids(&a->id, &b->id);
}

const GPtrArray *row_groups_sort(RowGroups *groups)
{
    g_ptr_array_sort(groups->all, compare_groups);
    if (groups->all->len > groups->keep)
        g_ptr_array_set_size(groups->all, (gint)groups->keep);
    return groups->all;
}

static RowGroup *add_group(RowGroups *groups, GroupId id)
{
    if (!groups->by_id && groups->all->len > SPARE_GROUPS &&
        (guint64)(groups->all->len - SPARE_GROUPS) / 3 * 2 > groups->keep)
        row_groups_sort(groups);
    RowGroup *group = g_malloc0(sizeof *group + id.name.length + 1);
    group->id = id;
    group->id.name.data = (const char *)(group + 1);
    if (id.name.length)
        memcpy(group + 1, id.name.data, id.name.length);
    g_ptr_array_add(groups->all, group);
    if (groups->by_id)
        g_hash_table_add(groups->by_id, group);
    groups->count++;
    return group;
}

RowGroup *row_groups_find(RowGroups *groups, GroupId id)
{
    if (groups->last && ids_equal(&groups->last->id, &id))
        return groups->last;
    RowGroup *found = groups->by_id ? g_hash_table_lookup(groups->by_id, &id) : NULL;
    return groups->last = found ? found : add_group(groups, id);
}

guint64 row_groups_count(const RowGroups *groups)
{
    return groups->count;
}
