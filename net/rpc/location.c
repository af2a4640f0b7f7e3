#include "net/rpc/location.h"

#include <string.h>

#include "base/lock.h"

struct LocationCache {
    GMutex lock;
    GHashTable *tables; /* from a name to a GTree of Location, by start key */
    const char *roles[ROLE_COUNT];
};

static Bytes copy_to(char **at, Bytes bytes)
{
    Bytes copy = {*at, bytes.length};
    if (bytes.length)
        *at = mempcpy(*at, bytes.data, bytes.length);
    return copy;
}

Location *location_new(const Location *model)
{
    Location *location = g_atomic_rc_box_alloc(sizeof(Location) + model->start.length +
                                               model->end.length + model->name.length);
    char *at = (char *)(location + 1);
    location->start = copy_to(&at, model->start);
    location->end = copy_to(&at, model->end);
    location->name = copy_to(&at, model->name);
    location->address = model->address;
    location->is_closed = model->is_closed;
    location->changed = model->changed;
    return location;
}

Location *location_ref(Location *location)
{
    return g_atomic_rc_box_acquire(location);
}

void location_unref(Location *location)
{
    g_atomic_rc_box_release(location);
}

gboolean location_holds(const Location *location, const Position *position)
{
    Bytes key = position->key;
    if (!position->below)
        return bytes_compare(location->start, key) <= 0 && bytes_before_stop(key, location->end);
    return bytes_before_stop(location->start, key) &&
           (location->end.length == 0 || (key.length && bytes_compare(key, location->end) <= 0));
}

LocationCache *location_cache_new(void)
{
    LocationCache *cache = g_new0(LocationCache, 1);
    g_mutex_init(&cache->lock);
    cache->tables =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_tree_unref);
    return cache;
}

void location_cache_free(LocationCache *cache)
{
    g_hash_table_unref(cache->tables);
    g_mutex_clear(&cache->lock);
    g_free(cache);
}

/* A Location begins with its start key. */
static int compare_starts(gconstpointer a, gconstpointer b, gpointer unused G_GNUC_UNUSED)
{
    return bytes_compare_at(a, b);
}

static GTree *tree_of(LocationCache *cache, const char *table)
{
    GTree *tree = g_hash_table_lookup(cache->tables, table);
    if (!tree) {
        tree = g_tree_new_full(compare_starts, NULL, (GDestroyNotify)location_unref, NULL);
        g_hash_table_insert(cache->tables, g_strdup(table), tree);
    }
    return tree;
}

/* The last region that starts at or before the position, or NULL. */
static Location *last_before(GTree *tree, const Position *position)
{
    GTreeNode *after = NULL;
    if (!position->below)
        after = g_tree_upper_bound(tree, &position->key);
    else if (position->key.length)
        after = g_tree_lower_bound(tree, &position->key);
    GTreeNode *node = after ? g_tree_node_previous(after) : g_tree_node_last(tree);
    return node ? g_tree_node_key(node) : NULL;
}

Location *location_cache_find(LocationCache *cache, const Position *position)
{
    LOCK_FOR_SCOPE(&cache->lock);
    Location *location = last_before(tree_of(cache, position->table), position);
    return location && location_holds(location, position) ? location_ref(location) : NULL;
}

void location_cache_add(LocationCache *cache, const char *table, Location *location)
{
    LOCK_FOR_SCOPE(&cache->lock);
    GTree *tree = tree_of(cache, table);
    const Position end = {table, location->end, .below = TRUE};
    for (Location *old;
         (old = last_before(tree, &end)) && bytes_before_stop(location->start, old->end);)
        g_tree_remove(tree, old);
    g_tree_replace(tree, location_ref(location), NULL);
}

void location_cache_forget(LocationCache *cache, const char *table, const Location *location)
{
    LOCK_FOR_SCOPE(&cache->lock);
    GTree *tree = tree_of(cache, table);
    GTreeNode *node = g_tree_lookup_node(tree, location);
    /* Another thread may have found the new place already. */
    if (node && g_tree_node_key(node) == location)
        g_tree_remove(tree, location);
}

GPtrArray *location_cache_servers(LocationCache *cache)
{
    LOCK_FOR_SCOPE(&cache->lock);
    GPtrArray *addresses = g_ptr_array_new();
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    g_autoptr(GList) trees = g_hash_table_get_values(cache->tables);
    for (const GList *tree = trees; tree; tree = tree->next) {
        for (GTreeNode *node = g_tree_node_first(tree->data); node; node = g_tree_node_next(node)) {
            char *address = (char *)((const Location *)g_tree_node_key(node))->address;
            if (g_hash_table_add(listed, address))
                g_ptr_array_add(addresses, address);
        }
    }
    return addresses;
}

const char *location_cache_role(LocationCache *cache, Role role)
{
    LOCK_FOR_SCOPE(&cache->lock);
    return cache->roles[role];
}

void location_cache_set_role(LocationCache *cache, Role role, const char *address)
{
    LOCK_FOR_SCOPE(&cache->lock);
    cache->roles[role] = address;
}
