#include "jobs/commands/why/checks.h"

#include "jobs/schemes/next_command.h"
#include "jobs/schemes/unexplained.h"
#include "keys/language/encode.h"
#include "keys/schemes/builtin.h"

enum {
    MAX_FOREIGN = 1000, /* prefixes that the scheme cannot produce */
    LONGEST_SALT = 12,
};

/* What stands where the salt should, with its separator. */
static Bytes prefix_of(const WhySearch *search, Bytes key)
{
    const Scheme *scheme = search->context->scheme;
    Bytes separator = scheme->segment_count > 1 && expr_is_constant(scheme->segments[1])
                          ? scheme->segments[1]->domain.first
                          : BYTES_NONE;
    for (gsize at = 0; separator.length && at < MIN(key.length, LONGEST_SALT); at++)
        if (bytes_has_prefix(bytes_skip(key, at), separator))
            return bytes_head(key, at + separator.length);
    return bytes_head(key, g_array_index(search->plan->scans, PlanScan, 0).prefix.length);
}

/* The scheme's own prefixes, and those found by reading one key after another in the gaps between
 * them. */
static gboolean list_prefixes(WhySearch *search, const GArray *buckets, GArray *prefixes,
                              gboolean *whole, GError **error)
{
    g_autoptr(GArray) gaps = g_array_new(FALSE, FALSE, sizeof(CursorScan));
    Bytes from = BYTES_NONE;
    for (guint i = 0; i < buckets->len; i++) {
        Bytes prefix = bytes_copy(search->arena, g_array_index(buckets, PlanScan, i).prefix);
        g_array_append_val(prefixes, prefix);
        why_add_scan(search, gaps, from, prefix, 1);
        from = bytes_successor(search->arena, prefix);
    }
    if (from.length)
        why_add_scan(search, gaps, from, BYTES_NONE, 1);

    while (gaps->len && prefixes->len < buckets->len + MAX_FOREIGN) {
        g_autoptr(GArray) read = g_steal_pointer(&gaps);
        g_autoptr(Page) firsts = why_read(search, read, error);
        if (!firsts)
            return FALSE;
        gaps = g_array_new(FALSE, FALSE, sizeof(CursorScan));
        for (guint i = 0, gap = 0; i < firsts->rows->len; i++) {
            Bytes key = page_row(firsts, i)->key;
            Bytes prefix = bytes_copy(search->arena, prefix_of(search, key));
            Bytes past = bytes_successor(search->arena, prefix);
            while (!bytes_before_stop(key, g_array_index(read, CursorScan, gap).scan.stop))
                gap++;
            g_array_append_val(prefixes, prefix);
            if (past.length)
                why_add_scan(search, gaps, past, g_array_index(read, CursorScan, gap).scan.stop, 1);
        }
    }
    *whole = gaps->len == 0;
    return TRUE;
}

/* The record of a key that would match the query, but for its salt. */
static gboolean is_misplaced(const WhySearch *search, Bytes key, Decoded *decoded)
{
    const Scheme *scheme = search->context->scheme;
    Record query = search->query->record;
    query.known &= scheme->key->fields;
    Row ours = {.key = bytes_join(search->arena,
                                  g_array_index(search->plan->scans, PlanScan, 0).prefix,
                                  bytes_skip(key, prefix_of(search, key).length))};
    const Scheme *closest = fit_scheme_for_key(scheme, key, search->arena);
    return !(decode_key(closest, key, search->arena, decoded) && decoded->check == SALT_RIGHT) &&
           decode_row(scheme, &ours, &query, search->arena, decoded) == ROW_MATCHES;
}

static gboolean gives_prefix(const WhySearch *search, Record record, gint64 shift, Bytes key)
{
    const Scheme *scheme = search->context->scheme;
    const Value *time = record_get(&record, scheme->time_field);
    EncodedKey encoded;
    if (time)
        record_set(&record, scheme->time_field, value_number(time->low + shift));
    return time && encode_key(scheme, &record, 0, search->arena, &encoded, NULL) &&
           bytes_equal(prefix_of(search, encoded.key), prefix_of(search, key));
}

static gboolean have_salt_of_other_time(const WhySearch *search, const GArray *rows, gint64 shift)
{
    for (guint i = 0; i < rows->len; i++) {
        Bytes key = g_array_index(rows, Row, i).key;
        Decoded decoded;
        is_misplaced(search, key, &decoded);
        if (!gives_prefix(search, decoded.record, shift, key))
            return FALSE;
    }
    return TRUE;
}

static gboolean have_salt_of(const Scheme *scheme, const GArray *rows, GStringChunk *arena)
{
    for (guint i = 0; i < rows->len; i++) {
        Decoded decoded;
        if (!decode_key(scheme, g_array_index(rows, Row, i).key, arena, &decoded) ||
            decoded.check != SALT_RIGHT)
            return FALSE;
    }
    return TRUE;
}

/* An explanation must hold for all the rows. */
static char *explain_salt(const WhySearch *search, const GArray *rows)
{
    if (expr_uses(search->context->scheme->salt, "fmt") &&
        (have_salt_of_other_time(search, rows, -WIDEST_ZONE_OFFSET) ||
         have_salt_of_other_time(search, rows, WIDEST_ZONE_OFFSET)))
        return g_strdup("the scheme gives that salt if the time is read in another zone");
    g_auto(GStrv) names = builtin_scheme_names();
    for (char **name = names; *name; name++) {
        g_autoptr(Scheme) other = builtin_scheme_parse(*name, NULL, NULL);
        if (have_salt_of(other, rows, search->arena))
            return g_strdup_printf("the scheme %s gives that salt, so try -s %s", *name, *name);
    }
    return g_strdup("no built-in scheme gives that salt; `detect` looks for other formulas");
}

gboolean why_other_salts(WhySearch *search, GError **error)
{
    const Scheme *scheme = search->context->scheme;
    g_autoptr(Plan) buckets = scheme->salt && expr_contains(scheme->segments[0], scheme->salt)
                                  ? plan_buckets(scheme)
                                  : NULL;
    Bytes low;
    Bytes high;
    if (!buckets || !unexplained_unsalted_range(search->plan, &low, &high)) {
        sink_check(search->sink, FINDING_NOTE, "other-salt",
                   "other salts were not tried: the key does not begin with a salt, or the salt "
                   "has too many values");
        return TRUE;
    }
    g_autoptr(GArray) prefixes = g_array_new(FALSE, FALSE, sizeof(Bytes));
    gboolean whole = FALSE;
    if (!list_prefixes(search, buckets->scans, prefixes, &whole, error))
        return FALSE;

    g_autoptr(GArray) scans = g_array_new(FALSE, FALSE, sizeof(CursorScan));
    for (guint i = 0; i < prefixes->len; i++)
        why_add_scan(search, scans,
                     bytes_join(search->arena, g_array_index(prefixes, Bytes, i), low),
                     bytes_join(search->arena, g_array_index(prefixes, Bytes, i), high), 0);
    g_autoptr(Page) page = why_read(search, scans, error);
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(Row));
    for (guint i = 0; page && i < page->rows->len; i++)
        if (is_misplaced(search, page_row(page, i)->key, &(Decoded){0}))
            g_array_append_vals(found, page_row(page, i), 1);
    if (!page)
        return FALSE;

    g_autofree char *what = g_strdup_printf("under another salt (%u tried)", prefixes->len);
    g_autofree char *meaning = found->len ? explain_salt(search, found) : NULL;
    why_report(search, found, (WhyCheck){"other-salt", what, meaning, .is_partial = !whole});
    /* If the scheme does not fit the table, it is the scheme that is wrong. */
    g_autofree char *command =
        found->len && search->context->fit.verdict != FIT_NONE && !scheme->next
            ? next_command_for_salts(search->context, NULL)
            : NULL;
    if (command)
        sink_check(search->sink, FINDING_NOTE, CHECK_NEXT_COMMAND, "%s", command);
    return TRUE;
}

gboolean why_no_salt(WhySearch *search, GError **error)
{
    const Scheme *scheme = search->context->scheme;
    Bytes start;
    Bytes stop;
    if (!unexplained_unsalted_range(search->plan, &start, &stop))
        return TRUE;
    g_autoptr(GArray) scans = g_array_new(FALSE, FALSE, sizeof(CursorScan));
    why_add_scan(search, scans, start, stop, 0);
    g_autoptr(Page) page = why_read(search, scans, error);
    if (!page)
        return FALSE;

    Record query = search->query->record;
    query.known &= scheme->key->fields;
    Bytes prefix = g_array_index(search->plan->scans, PlanScan, 0).prefix;
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(Row));
    for (guint i = 0; i < page->rows->len; i++) {
        Bytes key = page_row(page, i)->key;
        Row salted = {.key = bytes_join(search->arena, prefix, key)};
        if (!fit_explains_key(scheme, key, search->arena) &&
            decode_row(scheme, &salted, &query, search->arena, &(Decoded){0}) == ROW_MATCHES)
            g_array_append_vals(found, page_row(page, i), 1);
    }
    why_report(search, found,
               (WhyCheck){"no-salt", "stored with no salt",
                          .meaning = "`detect --save` looks for their scheme, so that lookups use "
                                     "it too"});
    return TRUE;
}
