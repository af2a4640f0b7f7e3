#include "cluster/rows/row_groups.h"

#include <string.h>
#include <xxhash.h>

#include "base/calendar.h"
#include "base/escape.h"
#include "keys/values/text.h"
#include "keys/values/types.h"

enum {
    SPARE_GROUPS = 1000, /* held beyond those that are wanted, so that sorting is seldom needed */
    FIRST_SLOTS = 64,
    NAMES_BLOCK = 16 << 10,
};

struct RowGroups {
    GArray *all; /* of the caller's struct */
    GStringChunk *names;
    /* A hash table of places in `all`, counting from 1, and at most half full. A GHashTable would
     * take three times the memory. NULL if the groups come in turn. */
    guint32 *slots;
    gsize slot_count; /* a power of two */
    RowGroup *last;
    gsize struct_size;
    guint64 keep;
    guint64 count;
};

static gboolean has_name(GroupIdType type)
{
    return type == GROUP_ID_KEY || type == GROUP_ID_BYTES || type == GROUP_ID_TEXT;
}

static Bytes time_text(GroupId id, GTimeZone *zone, GString *store)
{
    (id.type == GROUP_ID_WALL_TIME ? calendar_append_wall : calendar_append_exact)(
        g_string_truncate(store, 0), zone, id.number, id.nanos);
    return bytes_of_string(store);
}

/* Two times have one id if they are printed alike. */
static GroupId id_of_time(const Value *value, GTimeZone *zone, GString *store)
{
    const GroupId exact = {GROUP_ID_TIME, (guint32)bytes_big_endian(value->first, FALSE),
                           .number = value->low};
    if (!calendar_spans_change(zone, (Span){value->low, value->high}))
        return exact;
    const GroupId wall = {GROUP_ID_WALL_TIME, exact.nanos, .number = exact.number};
    gsize with_offset = time_text(exact, zone, store).length;
    return time_text(wall, zone, store).length < with_offset ? wall : exact;
}

GroupId group_id_of_field(const Scheme *scheme, int field, const Value *value, GString *store)
{
    if (scheme->fields[field].type == FIELD_TIME)
        return id_of_time(value, scheme->zone, store);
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

Typed group_id_value(GroupId id, const Scheme *scheme, int field, GString *store)
{
    const BaseType *format = scheme->fields[field].format;
    return (Typed){id.type == GROUP_ID_BYTES ? TYPED_BYTES : TYPED_TEXT,
                   has_name(id.type) ? id.name : time_text(id, scheme->zone, store),
                   format && format->hides_digits};
}

GroupId row_group_id(const RowGroup *group)
{
    if (has_name(group->type))
        return (GroupId){group->type, .name = {group->name, group->name_length}};
    return (GroupId){group->type, group->nanos, .number = group->number};
}

static gboolean has_id(const RowGroup *group, const GroupId *id)
{
    if (has_name(group->type) && has_name(id->type))
        return bytes_equal((Bytes){group->name, group->name_length}, id->name);
    return group->type == id->type && group->number == id->number && group->nanos == id->nanos;
}

static guint64 hash_id(const GroupId *id)
{
    return has_name(id->type) ? XXH3_64bits(id->name.data, id->name.length)
                              : XXH3_64bits_withSeed(&id->number, sizeof id->number, id->nanos);
}

RowGroups *row_groups_new(gsize struct_size, guint64 keep, gboolean in_turn)
{
    RowGroups groups = {g_array_new(FALSE, TRUE, (guint)struct_size),
                        g_string_chunk_new(NAMES_BLOCK),
                        in_turn ? NULL : g_new0(guint32, FIRST_SLOTS),
                        FIRST_SLOTS,
                        .struct_size = struct_size,
                        .keep = keep};
    return g_memdup2(&groups, sizeof groups);
}

void row_groups_free(RowGroups *groups)
{
    g_free(groups->slots);
    g_string_chunk_free(groups->names);
    g_array_unref(groups->all);
    g_free(groups);
}

static RowGroup *group_at(const RowGroups *groups, guint place)
{
    return (RowGroup *)(groups->all->data + place * groups->struct_size);
}

const RowGroup *row_groups_at(const RowGroups *groups, guint place)
{
    return group_at(groups, place);
}

/* The caller frees the result. */
static char *printed(const RowGroup *group)
{
    return group->type == GROUP_ID_BYTES ? escape(row_group_id(group).name, ESCAPE_VALUE)
                                         : g_strdup(group->name);
}

static int compare_values(const RowGroup *a, const RowGroup *b)
{
    /* Most differ before their first escape. */
    const char *x = a->name;
    const char *y = b->name;
    for (; escape_is_plain(*x) && escape_is_plain(*y); x++, y++)
        if (*x != *y)
            return *x - *y;
    g_autofree char *first = printed(a);
    g_autofree char *second = printed(b);
    return strcmp(first, second);
}

static int compare_groups(gconstpointer first, gconstpointer second, gpointer unused G_GNUC_UNUSED)
{
    const RowGroup *a = first;
    const RowGroup *b = second;
    int type_order = (int)a->type - (int)b->type;
    if (a->size != b->size)
        return a->size > b->size ? -1 : 1;
    if (a->type == GROUP_ID_NONE || b->type == GROUP_ID_NONE ||
        has_name(a->type) != has_name(b->type))
        return type_order;
    if (a->type == GROUP_ID_KEY)
        return bytes_compare(row_group_id(a).name, row_group_id(b).name);
    if (has_name(a->type))
        return compare_values(a, b);
    if (a->number != b->number)
        return a->number < b->number ? -1 : 1;
    if (a->nanos != b->nanos)
        return a->nanos < b->nanos ? -1 : 1;
    return type_order;
}

static gboolean are_too_many(const RowGroups *groups, guint count)
{
    return count > SPARE_GROUPS && (guint64)(count - SPARE_GROUPS) / 3 * 2 > groups->keep;
}

/* Sorts the first `count` groups, and returns how many of them are wanted. */
static guint sort_first(RowGroups *groups, guint count)
{
    g_qsort_with_data(groups->all->data, (gint)count, groups->struct_size, compare_groups, NULL);
    return (guint)MIN(count, groups->keep);
}

/* The wanted groups are gathered at the front, so that most others need only one comparison. */
guint row_groups_sort(RowGroups *groups)
{
    g_clear_pointer(&groups->slots, g_free);
    const RowGroup *smallest = NULL;
    guint held = 0;
    for (guint i = 0; i < groups->all->len; i++) {
        if (are_too_many(groups, held)) {
            held = sort_first(groups, held);
            smallest = group_at(groups, held - 1);
        }
        if (!smallest || compare_groups(group_at(groups, i), smallest, NULL) < 0)
            memmove(group_at(groups, held++), group_at(groups, i), groups->struct_size);
    }
    return g_array_set_size(groups->all, sort_first(groups, held))->len;
}

static void drop_unwanted(RowGroups *groups)
{
    GStringChunk *old_names = groups->names;
    groups->names = g_string_chunk_new(NAMES_BLOCK);
    for (guint i = 0, count = row_groups_sort(groups); i < count; i++) {
        RowGroup *group = group_at(groups, i);
        if (has_name(group->type))
            group->name = bytes_copy(groups->names, row_group_id(group).name).data;
    }
    g_string_chunk_free(old_names);
}

static RowGroup *add_group(RowGroups *groups, const GroupId *id)
{
    guint place = groups->all->len;
    g_array_set_size(groups->all, place + 1);
    RowGroup *group = group_at(groups, place);
    *group = (RowGroup){.number = id->number, .nanos = id->nanos, .type = id->type};
    if (has_name(id->type)) {
        group->name = bytes_copy(groups->names, id->name).data;
        group->name_length = (guint32)id->name.length;
    }
    groups->count++;
    return group;
}

/* The slot of the group with this id, or the empty one where it belongs. */
static guint32 *find_slot(const RowGroups *groups, const GroupId *id)
{
    for (guint64 next = hash_id(id);; next++) {
        guint32 *slot = &groups->slots[next & (groups->slot_count - 1)];
        if (!*slot || has_id(group_at(groups, *slot - 1), id))
            return slot;
    }
}

static void double_slots(RowGroups *groups)
{
    g_free(groups->slots);
    groups->slot_count *= 2;
    groups->slots = g_new0(guint32, groups->slot_count);
    for (guint i = 0; i < groups->all->len; i++) {
        GroupId id = row_group_id(group_at(groups, i));
        *find_slot(groups, &id) = i + 1;
    }
}

static RowGroup *find_among_all(RowGroups *groups, const GroupId *id)
{
    if (groups->all->len == groups->slot_count / 2)
        double_slots(groups);
    guint32 *slot = find_slot(groups, id);
    if (*slot)
        return group_at(groups, *slot - 1);
    *slot = groups->all->len + 1;
    return add_group(groups, id);
}

RowGroup *row_groups_find(RowGroups *groups, GroupId id)
{
    if (groups->last && has_id(groups->last, &id))
        return groups->last;
    if (groups->slots)
        return groups->last = find_among_all(groups, &id);
    if (are_too_many(groups, groups->all->len))
        drop_unwanted(groups);
    return groups->last = add_group(groups, &id);
}

guint64 row_groups_count(const RowGroups *groups)
{
    return groups->count;
}
