#include "cluster/rows/row_groups.h"

#include <string.h>

#include "base/escape.h"
#include "keys/values/text.h"
#include "keys/values/types.h"

enum {
    SPARE_GROUPS = 1000 /* held beyond those that are wanted, so that sorting is seldom needed */
};

struct RowGroups {
    GPtrArray *all;    /* of RowGroup, each in one block with its name */
    GHashTable *by_id; /* a set of the same; NULL if they come in turn */
    RowGroup *last;
    gsize struct_size;
    guint64 keep;
    guint64 count;
};

GroupId group_id_of_field(const Scheme *scheme, int field, const Value *value, GString *store)
{
    TypedKind kind = scheme_append_value(scheme, field, value, g_string_truncate(store, 0));
    if (kind <= TYPED_MISFIT || scheme->fields[field].format == BYTES_TYPE)
        return (GroupId){GROUP_ID_BYTES, .name = value->first};
    /* A string type, such as Phoenix's padded CHAR, decodes only to escaped text. */
    if (kind == TYPED_STRING && strchr(store->str, '\\')) {
        g_autofree char *escaped = g_strdup(store->str);
        text_encode(escaped, NULL, g_string_truncate(store, 0));
    }
    return (GroupId){kind == TYPED_STRING ? GROUP_ID_BYTES : GROUP_ID_TEXT,
                     .name = bytes_of_string(store)};
}

Typed group_id_value(GroupId id, const Field *field)
{
    return (Typed){id.type == GROUP_ID_BYTES ? TYPED_BYTES : TYPED_TEXT, id.name,
                   field->format && field->format->hides_digits};
}

static gboolean ids_equal(gconstpointer first, gconstpointer second)
{
    const GroupId *a = first;
    const GroupId *b = second;
    return (a->type == GROUP_ID_NONE) == (b->type == GROUP_ID_NONE) && a->number == b->number &&
           bytes_equal(a->name, b->name);
}

static guint hash_id(gconstpointer data)
{
    const GroupId *id = data;
    guint hash = g_int64_hash(&id->number);
    for (gsize i = 0; i < id->name.length; i++)
        hash = hash * 33 + (guint8)id->name.data[i];
    return hash;
}

RowGroups *row_groups_new(gsize struct_size, guint64 keep, gboolean in_turn)
{
    RowGroups groups = {g_ptr_array_new_with_free_func(g_free),
                        in_turn ? NULL : g_hash_table_new(hash_id, ids_equal),
                        .struct_size = struct_size, .keep = keep};
    return g_memdup2(&groups, sizeof groups);
}

void row_groups_free(RowGroups *groups)
{
    g_clear_pointer(&groups->by_id, g_hash_table_unref);
    g_ptr_array_unref(groups->all);
    g_free(groups);
}

/* The caller frees the result. */
static char *printed(const GroupId *id)
{
    return id->type == GROUP_ID_BYTES ? escape(id->name, ESCAPE_VALUE) : g_strdup(id->name.data);
}

static int compare_values(const GroupId *a, const GroupId *b)
{
    /* Most differ before their first escape. */
    const char *x = a->name.data;
    const char *y = b->name.data;
    for (; escape_is_plain(*x) && escape_is_plain(*y); x++, y++)
        if (*x != *y)
            return *x - *y;
    g_autofree char *first = printed(a);
    g_autofree char *second = printed(b);
    return strcmp(first, second);
}

static int compare_groups(gconstpointer first, gconstpointer second)
{
    const RowGroup *a = *(const RowGroup *const *)first;
    const RowGroup *b = *(const RowGroup *const *)second;
    if (a->size != b->size)
        return a->size > b->size ? -1 : 1;
    if (a->id.type == GROUP_ID_NONE || b->id.type == GROUP_ID_NONE)
        return (int)a->id.type - (int)b->id.type;
    if (a->id.number != b->id.number)
        return a->id.number < b->id.number ? -1 : 1;
    return a->id.type == GROUP_ID_KEY ? bytes_compare(a->id.name, b->id.name)
                                      : compare_values(&a->id, &b->id);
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
    RowGroup *group = g_malloc0(groups->struct_size + id.name.length + 1);
    char *name = (char *)group + groups->struct_size;
    group->id = id;
    group->id.name.data = name;
    if (id.name.length)
        memcpy(name, id.name.data, id.name.length);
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
