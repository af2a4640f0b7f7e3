#include "jobs/commands/copy/target.h"

#include "base/error.h"
#include "base/escape.h"
#include "jobs/writing/writing.h"
#include "keys/language/encode.h"

enum {
    TRIED_ROWS = 64
};

/* The source's families, and those of the added columns. The caller owns the result. */
static TableInfo *needed_families(const TablePair *pair)
{
    TableInfo *info = table_info_copy(pair->from.info);
    for (guint i = 0; pair->rekey && i < pair->rekey->added_count; i++) {
        const Cell cell = {.column = pair->rekey->added[i]->name->domain.first};
        g_autofree char *name = escape(cell_family(&cell), ESCAPE_VALUE);
        if (!table_info_family(info, name))
            table_info_add_new_family(info, name);
    }
    return info;
}

static gboolean check_family(const TablePair *pair, const Family *needed, GError **error)
{
    const char *source = pair->from.context->table;
    const char *target = pair->to.context->table;
    const Family *family = table_info_family(pair->to.info, needed->name);
    if (!family)
        return user_fail(error, "%s has no family %s; add it with `alter` in hbase shell", target,
                         needed->name);
    if (family->versions < needed->versions)
        return user_fail(error,
                         "the family %s keeps %d versions in %s, but only %d in %s; raise its "
                         "VERSIONS with `alter` in hbase shell",
                         needed->name, needed->versions, source, family->versions, target);
    return family->ttl >= needed->ttl || !table_info_family(pair->from.info, needed->name) ||
           user_fail(error,
                     "the family %s has a shorter TTL in %s (%d s) than in %s, so older cells "
                     "would expire; raise its TTL with `alter` in hbase shell",
                     needed->name, target, family->ttl, source);
}

static gboolean check_families(const TablePair *pair, GError **error)
{
    g_autoptr(TableInfo) needed = needed_families(pair);
    for (guint i = 0; pair->to.info->families->len && i < needed->families->len; i++)
        if (!check_family(pair, &g_array_index(needed->families, Family, i), error))
            return FALSE;
    return TRUE;
}

/* The caller owns the array of Bytes. */
static GArray *split_keys(const TablePair *pair, GStringChunk *arena, GError **error)
{
    if (pair->rekey)
        return encode_any_splits(pair->rekey->to, arena, error);
    const Regions *regions = pair->from.context->regions;
    GArray *splits = g_array_new(FALSE, FALSE, sizeof(Bytes));
    for (guint i = 1; i < regions->items->len; i++)
        g_array_append_vals(splits, &regions_at(regions, i)->start, 1);
    return splits;
}

static gboolean check_creation(const TablePair *pair, GError **error)
{
    const Context *to = pair->to.context;
    g_autoptr(GStringChunk) arena = g_string_chunk_new(4096);
    g_autoptr(GArray) splits = split_keys(pair, arena, error);
    if (splits && pair->from.info->families->len == 0)
        return user_fail(
            error,
            "%s cannot be created, since HBase shows the families of %s only to a user "
            "with CREATE or ADMIN; create it in hbase shell first",
            to->table, pair->from.context->table);
    const RowWriter *writer = to->source->writer;
    const char *why_not = splits && splits->len ? writer->why_no_splits : writer->why_no_settings;
    return splits && (!why_not || user_fail(error, "%s; create %s first, or connect in another way",
                                            why_not, to->table));
}

/* Whether a field is kept whole shows only in real rows, as with a time that loses its
 * milliseconds. */
static gboolean try_first_rows(const TablePair *pair, const Selection *selection, GError **error)
{
    const Context *context = pair->from.context;
    Scan scan = {context->table, .batch = SCAN_PART_CELLS, .most_bytes = 4 << 20};
    if (selection->ranges->len)
        scan.start = g_array_index(selection->ranges, SampleRange, 0).low;
    g_autoptr(Page) page =
        source_fetch(context->source, &scan, TRIED_ROWS, context->cancellable, NULL);
    g_autoptr(GError) first = NULL;
    g_autofree char *first_key = NULL;
    guint tried = 0;
    guint failed = 0;
    for (guint i = 0; page && i < page->rows->len; i++) {
        const Row *row = page_row(page, i);
        NewKey new_key;
        Bytes rivals[REKEY_RIVALS];
        if (row->cell_count >= SCAN_PART_CELLS)
            break;
        if (!rekey_row(pair->rekey, row, page->arena, &new_key, NULL))
            continue;
        tried++;
        if (!rekey_check(pair->rekey, row, &new_key, page->arena, rivals, first ? NULL : &first) &&
            failed++ == 0)
            first_key = escape(bytes_head(row->key, 120), ESCAPE_KEY);
    }
    if (failed * 4 <= tried * 3)
        return TRUE;
    if (tried == 1)
        return user_fail(error, "the row '%s' cannot be copied: %s", first_key, first->message);
    return user_fail(error, "%u of the first %u rows cannot be copied, such as '%s': %s", failed,
                     tried, first_key, first->message);
}

gboolean target_check(const TablePair *pair, const Selection *selection, GError **error)
{
    const Source *source = pair->to.context->source;
    if (!source->writer)
        return user_fail(error, "a %s cannot be written to", source->label);
    if (source->writer->why_no_timestamps)
        return user_fail(error, "%s", source->writer->why_no_timestamps);
    return side_check_versions(&pair->from, "", error) &&
           (pair->to.info ? check_families(pair, error) : check_creation(pair, error)) &&
           (!pair->rekey || try_first_rows(pair, selection, error));
}

/* Any user may read hbase:meta, which lists the tables that HBase's own coprocessors keep. */
static gboolean has_table(const Context *context, const char *table)
{
    g_autoptr(Regions) regions =
        source_service(context->source)
            ? source_regions(context->source, table, context->cancellable, NULL)
            : NULL;
    return regions != NULL;
}

/* The name of a family in which this setting is not `usual`, or NULL. */
static const char *family_with(const TableInfo *info, const char *name, const char *usual)
{
    for (guint i = 0; i < info->settings->len; i++) {
        const FamilySetting *setting = &g_array_index(info->settings, FamilySetting, i);
        if (bytes_equal(setting->name, bytes_of(name)) &&
            g_ascii_strcasecmp(setting->value.data, usual) != 0)
            return setting->family;
    }
    return NULL;
}

void target_say_limits(const TablePair *pair)
{
    const Context *from = pair->from.context;
    const char *target = pair->to.context->table;
    Sink *sink = pair->sink;
    if (has_table(from, "hbase:labels"))
        sink_finding(sink, FINDING_WARN, "visibility-labels",
                     "this cluster uses visibility labels, which a client cannot read. A cell that "
                     "this user may not see is not copied. The others lose their labels, so every "
                     "reader of %s can see them",
                     target);
    if (has_table(from, "hbase:acl"))
        sink_finding(sink, FINDING_WARN, "cell-acls",
                     "this cluster uses access control. The copy will not have the cell ACLs, the "
                     "grants, or the cells that this user may not read");
    const char *family = family_with(pair->from.info, "KEEP_DELETED_CELLS", "false");
    if (family)
        sink_finding(sink, FINDING_WARN, "deleted-cells",
                     "the family %s keeps deleted cells, and those are not copied", family);
    family = pair->to.info ? NULL : family_with(pair->from.info, "REPLICATION_SCOPE", "0");
    if (family)
        sink_finding(sink, FINDING_WARN, "replicated",
                     "the family %s is replicated, and it will be replicated in %s too; create "
                     "that table on the peer clusters",
                     family, target);
    if (!pair->to.info && !source_can(from->source, SOURCE_SCANS_VERSIONS))
        sink_finding(sink, FINDING_WARN, "few-settings",
                     "%s reports only a family's versions, TTL, compression and Bloom filter, so "
                     "%s gets HBase's defaults for the other settings",
                     source_service(from->source), target);
    if (pair->to.info && !(pair->from.info->families->len && pair->to.info->families->len))
        sink_finding(sink, FINDING_WARN, "unknown-families",
                     "this user is not allowed to see the families' settings, so rowscope cannot "
                     "check that %s keeps enough versions; run `diff` to see whether any were lost",
                     target);
}

char *target_describe(const TablePair *pair)
{
    g_autofree char *name = pair_target_name(pair);
    if (pair->to.info)
        return g_steal_pointer(&name);
    g_autoptr(GStringChunk) arena = g_string_chunk_new(4096);
    g_autoptr(GArray) splits = split_keys(pair, arena, NULL);
    return g_strdup_printf("the new table %s (%u %s)", name, splits->len + 1,
                           plural(splits->len + 1, "region", "regions"));
}

gboolean target_create(TablePair *pair, GError **error)
{
    const Context *to = pair->to.context;
    if (pair->to.info || writing_is_dry(pair->from.context))
        return TRUE;
    g_autoptr(GStringChunk) arena = g_string_chunk_new(4096);
    g_autoptr(GArray) splits = split_keys(pair, arena, NULL);
    g_autoptr(TableInfo) info = needed_families(pair);
    g_autoptr(GError) failure = NULL;
    if (source_create(to->source, to->table, info, splits, to->cancellable, &failure))
        sink_optional_note(pair->sink, NOTE_IF_IN_DOUBT, "created",
                           "the table %s was created, with the families of %s", to->table,
                           pair->from.context->table);
    /* A copy of another range may have created it meanwhile. */
    if (side_describe(&pair->to, failure ? NULL : &failure))
        return check_families(pair, error);
    return call_succeeded(&failure, error);
}

gboolean target_is_empty(const TablePair *pair, GError **error)
{
    const Context *to = pair->to.context;
    g_autoptr(Page) page = pair->to.info
                               ? source_fetch(to->source, &(Scan){to->table, .keys_only = TRUE}, 1,
                                              to->cancellable, error)
                               : page_new();
    return page && page->rows->len == 0;
}
