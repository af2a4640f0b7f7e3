#include "jobs/known_writers/opentsdb/opentsdb.h"

#include "base/error.h"
#include "base/format.h"
#include "jobs/known_writers/opentsdb/salt_settings.h"
#include "jobs/known_writers/opentsdb/uid_table.h"

#define USUAL_UID_TABLE "tsdb-uid"
#define FAMILY "t"

static void append_summary(GString *text, const SaltSetting *salt)
{
    if (salt->width == 0)
        g_string_append(text, "# OpenTSDB with no salt\n");
    else
        g_string_append_printf(text, "# OpenTSDB with a salt of %zu %s and %s%u %s\n", salt->width,
                               plural((double)salt->width, "byte", "bytes"),
                               salt->is_proven ? "" : "at least ", salt->buckets,
                               plural(salt->buckets, "bucket", "buckets"));
}

static void append_salt(GString *text, const SaltSetting *salt)
{
    g_string_append_printf(text, "let    buckets = %u\n", salt->buckets);
    if (salt->is_proven)
        g_string_append(text, "let    salt = abs32(bhash(cat(metric, tags)) % buckets)\n");
    else
        g_string_append(text, "# The sampled keys do not prove the number of buckets.\n"
                              "let    salt = any(buckets)\n");
    if (salt->is_proven && salt->buckets > 1)
        g_string_append_printf(text, "splits {be(i,%zu)} for i in 1..buckets-1\n", salt->width);
}

static char *scheme_text(const char *uid_table, IdWidths widths, const SaltSetting *salt)
{
    GString *text = g_string_new(NULL);
    append_summary(text, salt);
    g_string_append_printf(text,
                           "writer opentsdb %s\n"
                           "field  metric id(%zu)\n"
                           "field  time   time\n"
                           "field  value  points(" FAMILY ")\n"
                           "field  tags   tags(%zu,%zu)\n"
                           "alias  tags   tag\n",
                           uid_table, widths.metric, widths.tags.tag, widths.tags.value);
    if (salt->width)
        append_salt(text, salt);
    g_string_append(text, "key    ");
    if (salt->width)
        g_string_append_printf(text, "{be(salt,%zu)}", salt->width);
    g_string_append(text, "{metric}{be(time / 3600000 * 3600, 4)}{tags}\n");
    return g_string_free(text, FALSE);
}

static gboolean has_usual_keys(const GArray *keys)
{
    guint usual = 0;
    for (guint i = 0; i < keys->len; i++)
        usual +=
            key_layout_split(g_array_index(keys, Bytes, i), USUAL_ID_WIDTHS, &(KeyParts){0}) != 0;
    return usual * 2 > keys->len;
}

/* Each installation names its own tables, and most call the second one as the first with -uid. The
 * caller frees the name, which is given even after a failure. */
static char *find_ids(const WriterTable *table, IdWidths *widths, WriterScheme *scheme,
                      GError **error)
{
    g_autofree char *own = g_strconcat(table->table, "-uid", NULL);
    char *name = table_name_parse(table->uid_table ? table->uid_table : own, error);
    g_autoptr(GError) failure = NULL;
    if (!name || key_layout_find(table, name, widths, &failure))
        return name;
    if (table->uid_table || !error_is(failure, ERROR_NO_TABLE) ||
        g_str_equal(name, USUAL_UID_TABLE)) {
        call_succeeded(&failure, error);
        return name;
    }
    g_free(name);
    key_layout_find(table, USUAL_UID_TABLE, widths, error);
    g_ptr_array_add(
        scheme->warnings,
        g_strdup_printf("there is no table %s, so the names are taken from " USUAL_UID_TABLE
                        ". If that table belongs to another OpenTSDB, the names are wrong; give "
                        "the right table with --uid-table",
                        own));
    return g_strdup(USUAL_UID_TABLE);
}

static gboolean read_scheme(const WriterTable *table, WriterScheme *scheme, GError **error)
{
    if (!key_layout_is_possible(table->keys))
        return TRUE;
    g_autoptr(TableInfo) info =
        source_describe(table->source, table->table, table->cancellable, error);
    if (!info || source_lacks_family(table->source, table->table, info, bytes_of(FAMILY),
                                     table->cancellable))
        return info != NULL;

    g_autoptr(GError) failure = NULL;
    IdWidths widths = {0};
    g_autofree char *uid_table = find_ids(table, &widths, scheme, &failure);
    if (!failure && widths.metric == 0)
        cluster_fail(&failure, ERROR_MISFIT, "%s does not list the ids that the row keys use",
                     uid_table);
    /* Other programs put an hour in their keys too. */
    if (failure && (error_is(failure, ERROR_NO_TABLE) || error_is(failure, ERROR_MISFIT)))
        return (!table->uid_table && !has_usual_keys(table->keys)) ||
               cluster_fail(error, ERROR_MISFIT, "%s; give the right table of ids with --uid-table",
                            failure->message);
    if (!call_succeeded(&failure, error))
        return FALSE;

    g_autoptr(GArray) settings = salt_settings_find(table, widths);
    for (guint i = 0; i < settings->len; i++) {
        g_autofree char *text =
            scheme_text(uid_table, widths, &g_array_index(settings, SaltSetting, i));
        if (i == 0)
            g_string_assign(scheme->text, text);
        else
            g_ptr_array_add(scheme->more_texts, g_steal_pointer(&text));
    }
    return TRUE;
}

const Writer OPENTSDB_WRITER = {
    .name = "opentsdb",
    .title = "OpenTSDB",
    .keeps_layout_in = "table of ids",
    .read_scheme = read_scheme,
    .fetch_names = uid_table_fetch,
    .after_change = "OpenTSDB uses only its current tsd.storage.salt settings. So it misses rows "
                    "whose salt has another width, or is higher than its last bucket. Export those "
                    "rows with their old settings, and import them again",
};
