/* What a cluster says about a table: its regions and its families. */
#pragma once

#include "base/bytes.h"

typedef struct {
    Bytes start, end;   /* empty at the table's two ends */
    const char *server; /* host:port, escaped; NULL while the region is not open */
    const char *name;   /* the encoded name, escaped; NULL if the source does not give it */
    gint64 id;          /* the number in its full name; 0 if the source does not give it */
    gboolean is_closed; /* it has no server, and none is opening or closing it */
    gint64 changed;     /* when hbase:meta last recorded its state, by HBase's clock; or 0 */
} Region;

typedef struct {
    GArray *items;       /* of Region, in key order */
    GHashTable *servers; /* a set of their names */
    GStringChunk *arena;
} Regions;

/* The caller owns a reference. They do not change once they are shared. */
Regions *regions_new(void);
Regions *regions_ref(Regions *regions);
void regions_unref(Regions *regions);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Regions, regions_unref)

/* Copies its arguments. `server` and the encoded `name` may be empty. */
void regions_add(Regions *regions, Bytes start, Bytes end, Bytes server, Bytes name);
/* The same with the region's full name, which may be empty. The result is valid until the next
 * region is added. */
Region *regions_add_full(Regions *regions, Bytes start, Bytes end, Bytes server, Bytes full_name);

const Region *regions_at(const Regions *regions, guint index);
/* The last region that starts at or before `key`. */
guint regions_find(const Regions *regions, Bytes key);

gboolean region_holds(const Region *region, Bytes key);
/* The encoded name at the end of HBase's table,start,id.ENCODED.; empty if there is none. */
Bytes region_encoded_name(Bytes full_name);

/* The first and last region that a scan crosses. There must be at least one region. */
typedef struct {
    guint first, last;
} RegionRange;
RegionRange regions_crossed(const Regions *regions, Bytes start, Bytes stop);

guint regions_count_servers(const Regions *regions);
/* How their split keys differ from a scheme's, an array of Bytes; NULL if not. The caller frees it.
 */
char *regions_compare_splits(const Regions *regions, const GArray *splits);

#define FAMILY_TTL_FOREVER G_MAXINT32

typedef struct {
    const char *name; /* escaped */
    gint32 ttl;       /* seconds */
    gint32 versions;
    const char *compression, *bloom, *encoding; /* in HBase's words, escaped; NULL if unknown */
    gboolean may_be_mob; /* it keeps large values in files of their own, or that is unknown */
} Family;

/* Its name without the escapes. It lives in `arena`. */
Bytes family_name(const Family *family, GStringChunk *arena);

#define WHOLE_TABLE ""

/* One of a family's settings as HBase keeps it, such as VERSIONS with the value 3. */
typedef struct {
    const char *family; /* escaped; WHOLE_TABLE for a setting of the table itself */
    Bytes name, value;
    gboolean is_configuration; /* it replaces a value of hbase-site.xml */
} FamilySetting;

typedef struct {
    gboolean enabled;
    GArray *families;      /* of Family; empty if they are unknown */
    GArray *settings;      /* of FamilySetting: those that the source gives */
    gboolean has_settings; /* it gives them all */
    GStringChunk *arena;
} TableInfo;

TableInfo *table_info_new(void);
/* For a new table with these families. */
TableInfo *table_info_of_families(const char *const *names);
TableInfo *table_info_copy(const TableInfo *info);
void table_info_free(TableInfo *info);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TableInfo, table_info_free)

/* The escaped form of `text`, which lasts as long as `info`. */
const char *table_info_keep(TableInfo *info, Bytes text);
/* The family's texts must last as long as `info`. */
void table_info_add_family(TableInfo *info, Family family);
/* Adds a family with HBase's defaults, for a table that is to be created. */
void table_info_add_new_family(TableInfo *info, const char *name);
/* Copies the setting. */
void table_info_add_setting(TableInfo *info, FamilySetting setting);
/* The settings of one family, of one kind. The caller owns the array of FamilySetting. */
GArray *table_info_settings(const TableInfo *info, const Family *family, gboolean is_configuration);
/* The value of a setting of this family, or of WHOLE_TABLE; empty if it has none. */
Bytes table_info_setting(const TableInfo *info, const char *family, const char *name);
/* The family with this escaped name, or NULL. */
const Family *table_info_family(const TableInfo *info, const char *name);

/* How long each family keeps its cells, in words. The caller frees it. */
char *table_info_retention(const TableInfo *info);

/* The name as HBase prints it, without "default:". An illegal name is an error. The caller frees
 * the result. */
char *table_name_parse(const char *name, GError **error);
