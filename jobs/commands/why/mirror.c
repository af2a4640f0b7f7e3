#include "base/format.h"
#include "jobs/commands/why/checks.h"

#include "base/escape.h"
#include "keys/language/encode.h"

enum {
    MAX_PARTIES = 50,
    MAX_CALLS = 500,
    AROUND_DAYS = 62,
};

/* The other side's view of the query. */
static Record reverse(const WhySearch *search)
{
    const Scheme *scheme = search->context->scheme;
    const Record *query = &search->query->record;
    Record other = *query;
    other.known &= scheme_time_bit(scheme);
    record_set(&other, scheme->mirror.b, query->values[scheme->mirror.a]);
    return other;
}

static gboolean read_by_index(const WhySearch *search, Page *calls, GError **error)
{
    Record query = reverse(search);
    Reader reader = context_reader(search->context, search->sink);
    Indexed *indexed = indexed_open(search->context, &query, &(ChosenCells){0}, &reader, error);
    for (const Row *row; indexed && calls->rows->len < MAX_CALLS &&
                         (row = indexed_next(indexed, &(Decoded){0}, error));)
        page_copy_row(calls, row);
    g_clear_pointer(&indexed, indexed_free);
    return !*error;
}

static gboolean read_by_party(WhySearch *search, Page *calls, guint *count, GError **error)
{
    const Scheme *scheme = search->context->scheme;
    Record around = search->query->record;
    Value *time = &around.values[scheme->time_field];
    around.known &= 1U << scheme->mirror.a | scheme_time_bit(scheme);
    time->low -= AROUND_DAYS * G_TIME_SPAN_DAY / 1000;
    time->high += AROUND_DAYS * G_TIME_SPAN_DAY / 1000;
    g_autoptr(Page) own = why_read_query(search, &around, TRUE, error);
    g_autoptr(GHashTable) asked = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; own && i <= own->rows->len && g_hash_table_size(asked) < MAX_PARTIES; i++) {
        Decoded decoded = {.record = search->query->record};
        if (i > 0)
            decode_row(scheme, page_row(own, i - 1), &around, search->arena, &decoded);
        const Value *party = record_get(&decoded.record, scheme->mirror.b);
        if (!party || party->type != VALUE_TEXT ||
            !g_hash_table_add(asked, escape(party->first, ESCAPE_KEY)))
            continue;
        Record query = reverse(search);
        record_set(&query, scheme->mirror.a, *party);
        g_autoptr(Page) theirs = why_read_query(search, &query, TRUE, error);
        if (!theirs)
            return FALSE;
        for (guint j = 0; j < theirs->rows->len && calls->rows->len < MAX_CALLS; j++)
            page_copy_row(calls, page_row(theirs, j));
    }
    *count = g_hash_table_size(asked);
    return own != NULL;
}

/* Adds to `one_sided` each of the calls that has no row on this side. */
static gboolean find_one_sided(const WhySearch *search, const Page *calls, GArray *one_sided,
                               GError **error)
{
    const Context *context = search->context;
    const Scheme *scheme = context->scheme;
    g_autoptr(Page) keys = page_new();
    for (guint i = 0; i < calls->rows->len; i++) {
        Decoded decoded;
        decode_row(scheme, page_row(calls, i), &(Record){0}, keys->arena, &decoded);
        const Value *flag = record_get(&decoded.record, scheme->mirror.flag);
        Record side = encode_side(scheme, &decoded.record, FALSE);
        side.values[scheme->time_field].high = side.values[scheme->time_field].low;
        record_set(&side, scheme->mirror.flag,
                   value_number(flag && flag->low == scheme->mirror.swapped
                                    ? scheme->mirror.as_given
                                    : scheme->mirror.swapped));
        EncodedKey encoded;
        if (encode_key(scheme, &side, 0, keys->arena, &encoded, NULL)) {
            page_add_row(keys, encoded.key);
            g_array_append_vals(one_sided, page_row(calls, i), 1);
        }
    }
    g_autoptr(Page) there = keys->rows->len ? source_get(context->source, context->table, keys,
                                                         context->cancellable, error)
                                            : page_new();
    for (guint i = keys->rows->len, next = there ? there->rows->len : 0; i > 0 && next > 0; i--) {
        if (bytes_equal(page_row(keys, i - 1)->key, page_row(there, next - 1)->key)) {
            g_array_remove_index(one_sided, i - 1);
            next--;
        }
    }
    return there != NULL;
}

gboolean why_mirrors(WhySearch *search, GError **error)
{
    const Scheme *scheme = search->context->scheme;
    if (scheme->mirror.a != search->who || !why_has_closed_period(search) ||
        scheme->key->has_choice || search->skipped)
        return TRUE;
    Record query = reverse(search);
    gboolean indexed = indexed_exists(search->context, &query);
    g_autoptr(Page) calls = page_new();
    g_autoptr(GArray) one_sided = g_array_new(FALSE, FALSE, sizeof(Row));
    guint parties = 0;
    if (!(indexed ? read_by_index(search, calls, error)
                  : read_by_party(search, calls, &parties, error)))
        return FALSE;
    page_seal(calls);
    if (!find_one_sided(search, calls, one_sided, error))
        return FALSE;
    g_autofree char *what =
        indexed ? g_strdup("of other phones with a call that is missing for this phone")
                : g_strdup_printf("of %u other %s with a call that is missing for this phone",
                                  parties, plural(parties, "phone", "phones"));
    if (indexed || parties)
        why_report(search, one_sided, (WhyCheck){.check = "missing-mirror", .where = what});
    else
        sink_check(search->sink, FINDING_NOTE, "missing-mirror",
                   "other phones may have rows for these calls, but finding them needs an index. "
                   "To check one phone, add %s=PHONE",
                   scheme->fields[scheme->mirror.b].name);
    return TRUE;
}
