#include "jobs/following/seen_cells.h"

#include <xxhash.h>

enum {
    SECOND_COST = 16, /* a second's empty set takes as much memory as this many cells */
};

typedef struct {
    gint64 second;
    GHashTable *hashes; /* a set. The lowest bit is set for a cell of the first rows. */
} Second;

struct SeenCells {
    GTree *seconds; /* of Second, oldest first */
    guint size, capacity;
    gboolean by_value;
    gint64 oldest, dropped_before;
};

static int compare_seconds(gconstpointer first, gconstpointer second, gpointer unused G_GNUC_UNUSED)
{
    const Second *a = first;
    const Second *b = second;
    return (a->second > b->second) - (a->second < b->second);
}

static void free_second(gpointer data)
{
    g_hash_table_unref(((Second *)data)->hashes);
    g_free(data);
}

SeenCells *seen_cells_new(guint capacity, gboolean by_value)
{
    SeenCells *seen = g_new(SeenCells, 1);
    *seen = (SeenCells){g_tree_new_full(compare_seconds, NULL, free_second, NULL),
                        .capacity = capacity, .by_value = by_value};
    return seen;
}

void seen_cells_free(SeenCells *seen)
{
    g_tree_unref(seen->seconds);
    g_free(seen);
}

static const Second *first_second(const SeenCells *seen)
{
    GTreeNode *node = g_tree_node_first(seen->seconds);
    return node ? g_tree_node_key(node) : NULL;
}

void seen_cells_forget_before(SeenCells *seen, gint64 timestamp)
{
    seen->oldest = MAX(seen->oldest, timestamp);
    for (const Second *first; (first = first_second(seen)) && first->second < timestamp / 1000;) {
        seen->size -= SECOND_COST + g_hash_table_size(first->hashes);
        g_tree_remove(seen->seconds, first);
    }
}

static GHashTable *hashes_at(SeenCells *seen, gint64 timestamp)
{
    Second wanted = {timestamp / 1000, NULL};
    const Second *found = g_tree_lookup(seen->seconds, &wanted);
    if (found)
        return found->hashes;
    wanted.hashes = g_hash_table_new(NULL, NULL);
    Second *added = g_memdup2(&wanted, sizeof wanted);
    g_tree_insert(seen->seconds, added, added);
    seen->size += SECOND_COST;
    return wanted.hashes;
}

static gsize hash_of(const SeenCells *seen, Bytes key, const Cell *cell)
{
    guint64 hash = (guint64)cell->timestamp * CELL_KIND_COUNT + cell->kind;
    hash = XXH3_64bits_withSeed(&hash, sizeof hash, 0);
    hash = XXH3_64bits_withSeed(key.data, key.length, hash);
    hash = XXH3_64bits_withSeed(cell->column.data, cell->column.length, hash);
    if (seen->by_value)
        hash = XXH3_64bits_withSeed(cell->value.data, cell->value.length, hash);
    return (gsize)hash << 1;
}

CellNews seen_cells_add(SeenCells *seen, Bytes key, const Cell *cell, gboolean is_first)
{
    if (cell->timestamp < seen->oldest)
        return CELL_WAS_SEEN;
    GHashTable *hashes = hashes_at(seen, cell->timestamp);
    gsize hash = hash_of(seen, key, cell);
    if (g_hash_table_contains(hashes, GSIZE_TO_POINTER(hash | 1)))
        return CELL_WAS_THERE;
    if (!g_hash_table_add(hashes, GSIZE_TO_POINTER(hash | (is_first != FALSE))))
        return CELL_WAS_SEEN;
    for (seen->size++; seen->size > seen->capacity;) {
        seen->dropped_before = (first_second(seen)->second + 1) * 1000;
        seen_cells_forget_before(seen, seen->dropped_before);
    }
    return CELL_IS_NEW;
}

gint64 seen_cells_oldest(const SeenCells *seen)
{
    return seen->oldest;
}

gint64 seen_cells_dropped_before(const SeenCells *seen)
{
    return seen->dropped_before;
}
