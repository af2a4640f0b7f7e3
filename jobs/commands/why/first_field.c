#include "jobs/commands/why/checks.h"

#include <string.h>

#include "base/format.h"
#include "jobs/schemes/key_sample.h"

enum {
    FEWEST_TEXTS = 8, /* fewer different ones may have one length by chance */
};
#define NEARLY_ALL 0.9

static GStrv number_forms(const char *number, const char *country)
{
    g_autoptr(GStrvBuilder) all = g_strv_builder_new();
    const char *const fronts[] = {"", "00", "+"};
    for (gsize i = 0; i < G_N_ELEMENTS(fronts); i++) {
        g_autofree char *dialled = g_strconcat(fronts[i], country, number, NULL);
        g_strv_builder_add(all, dialled);
    }
    g_autofree char *trunk = g_strconcat("0", number, NULL);
    g_strv_builder_add(all, *number == '0' ? number + 1 : trunk);
    if (g_str_has_prefix(number, country))
        g_strv_builder_add(all, number + strlen(country));
    for (const char *gap = " -"; *gap && strlen(number) > 7; gap++) {
        g_autofree char *grouped =
            g_strdup_printf("%.3s%c%.4s%c%s", number, *gap, number + 3, *gap, number + 7);
        g_strv_builder_add(all, grouped);
    }
    return g_strv_builder_end(all);
}

/* In a key with no separator, the scan for 131 also finds 1312. */
static gboolean is_of_another_number(const WhySearch *search, GStrv forms, Bytes key)
{
    Decoded decoded;
    decode_key(search->context->scheme, key, search->arena, &decoded);
    const Value *number = record_get(&decoded.record, search->who);
    return number && !g_strv_contains((const char *const *)forms,
                                      bytes_copy(search->arena, number->first).data);
}

/* A writer may have salted the number as it was written, or as it should have been. */
gboolean why_other_forms(WhySearch *search, GError **error)
{
    const Scheme *scheme = search->context->scheme;
    const Field *field = &scheme->fields[search->who];
    gboolean called_phone =
        field->type == FIELD_DIGITS && scheme_field_named(scheme, "phone") == search->who;
    if (field->type != FIELD_PHONE && !called_phone)
        return TRUE;
    g_auto(GStrv) forms = number_forms(
        bytes_copy(search->arena, search->query->record.values[search->who].first).data,
        field->country ? field->country : "86");
    g_autoptr(GArray) scans = g_array_new(FALSE, FALSE, sizeof(CursorScan));
    for (char **form = forms; *form; form++) {
        Record other = search->query->record;
        record_set(&other, search->who, value_text(bytes_of(*form)));
        g_autoptr(Plan) plan = plan_new(scheme, &other, NULL);
        for (guint i = 0; plan && plan->reach == PLAN_BOUNDED &&
                          i < MIN(plan->pieces->len, search->plan->pieces->len);
             i++) {
            const PlanScan *scan = &g_array_index(plan->pieces, PlanScan, i);
            Bytes ours = g_array_index(search->plan->pieces, PlanScan, i).prefix;
            why_add_scan(search, scans, scan->start, scan->stop, 0);
            if (!bytes_equal(ours, scan->prefix) && !scheme->key->has_choice)
                why_add_scan(
                    search, scans,
                    bytes_join(search->arena, ours, bytes_skip(scan->start, scan->prefix.length)),
                    bytes_join(search->arena, ours, bytes_skip(scan->stop, scan->prefix.length)),
                    0);
        }
    }
    g_autoptr(Page) found = why_read(search, scans, error);
    if (!found)
        return FALSE;
    for (guint i = found->rows->len; i > 0; i--)
        if (is_of_another_number(search, forms, page_row(found, i - 1)->key))
            g_array_remove_index(found->rows, i - 1);
    why_report(search, found->rows,
               (WhyCheck){.check = "other-spelling",
                          .where = "under other spellings of the number, with a country code, a "
                                   "leading 0 or spaces"});
    return TRUE;
}

/* The different values that the first field has in these keys, as a set of GBytes. */
static GHashTable *values_in(const WhySearch *search, const GArray *keys)
{
    GHashTable *values =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    for (guint i = 0; i < keys->len; i++) {
        Decoded decoded;
        if (!decode_key_by_any(search->context->scheme, g_array_index(keys, Bytes, i),
                               search->arena, &decoded))
            continue;
        const Value *value = record_get(&decoded.record, search->who);
        if (value)
            g_hash_table_add(values, g_bytes_new(value->first.data, value->first.length));
    }
    return values;
}

static guint count_of_length(const GList *values, gsize length)
{
    guint count = 0;
    for (; values; values = values->next)
        count += g_bytes_get_size(values->data) == length;
    return count;
}

gboolean why_other_length(WhySearch *search, GError **error)
{
    const Field *field = &search->context->scheme->fields[search->who];
    const Value *asked = &search->query->record.values[search->who];
    if (asked->type != VALUE_TEXT || field->format)
        return TRUE;
    g_auto(QuickKeys) quick = {0};
    if (!quick_keys_read(&quick, search->context, error))
        return FALSE;
    g_autoptr(GHashTable) set = values_in(search, quick.keys);
    g_autoptr(GList) values = g_hash_table_get_keys(set);
    guint all = g_hash_table_size(set);
    gboolean is_text = field->type == FIELD_TEXT;
    gsize length = asked->first.length;
    if ((is_text && all < FEWEST_TEXTS) || count_of_length(values, length))
        return TRUE;
    for (const GList *value = values; value; value = value->next) {
        gsize usual = g_bytes_get_size(value->data);
        guint count = count_of_length(values, usual);
        if (count < all * NEARLY_ALL)
            continue;
        sink_check(
            search->sink, is_text ? FINDING_NOTE : FINDING_WARN, "other-length",
            "this %s has %zu %s%s, but those in the table have %zu (%u of %u sampled values)",
            field->name, length, is_text ? "byte" : "digit", plural((double)length, "", "s"), usual,
            count, all);
        break;
    }
    return TRUE;
}
