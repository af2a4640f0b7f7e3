/* Where regions, hbase:meta and the master were last known to be. Any thread may use the cache. */
#pragma once

#include "base/bytes.h"

/* It does not change once it is made. */
typedef struct {
    Bytes start, end;
    Bytes name;          /* the region's full name */
    const char *address; /* of its server, interned; NULL while the region is not open */
    gboolean is_closed;  /* as in a Region */
    gint64 changed;      /* as in a Region */
} Location;

/* Copies the bytes. The caller owns a reference. */
Location *location_new(const Location *model);
Location *location_ref(Location *location);
void location_unref(Location *location);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Location, location_unref)

/* A place in a table: a key, or the place just below it. Just below the empty key is the end. */
typedef struct {
    const char *table;
    Bytes key;
    gboolean below;
} Position;

gboolean location_holds(const Location *location, const Position *position);

typedef enum {
    ROLE_META, /* the server of hbase:meta */
    ROLE_MASTER,
    ROLE_COUNT
} Role;

typedef struct LocationCache LocationCache;

LocationCache *location_cache_new(void);
void location_cache_free(LocationCache *cache);

/* NULL if it is not known. The caller owns a reference. */
Location *location_cache_find(LocationCache *cache, const Position *position);
/* Replaces the regions that it overlaps. */
void location_cache_add(LocationCache *cache, const char *table, Location *location);
void location_cache_forget(LocationCache *cache, const char *table, const Location *location);
/* The address of each server that has a known region. The caller owns the array. */
GPtrArray *location_cache_servers(LocationCache *cache);

/* An interned address, or NULL if it is not known. */
const char *location_cache_role(LocationCache *cache, Role role);
void location_cache_set_role(LocationCache *cache, Role role, const char *address);
