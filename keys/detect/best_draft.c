#include "keys/detect/best_draft.h"

#include <string.h>

#include "keys/language/decode.h"
#include "keys/language/encode.h"

enum {
    MOST_KEYS = 400,    /* on which formulas are compared */
    MOST_MISFITS = 100, /* that are added to them, to find a width or a zone */
    WIDEST_SALT = 5,
    RIVAL_CHECKS = 200,
};

gboolean salt_is_right(const Scheme *scheme, Bytes key, GStringChunk *arena)
{
    Decoded decoded;
    g_string_chunk_clear(arena);
    return decode_key(scheme, key, arena, &decoded) && decoded.check == SALT_RIGHT;
}

/* Makes the draft the best if it fits more of the keys. Returns whether it fits just as many. */
static gboolean compare(BestDraft *best, const Draft *draft, Pieces keys)
{
    g_autoptr(Scheme) scheme = draft_parse(draft);
    g_autoptr(GStringChunk) arena = g_string_chunk_new(1024);
    guint right = 0;
    for (guint i = 0; scheme && i < keys.count && right + keys.count - i >= best->right; i++)
        right += salt_is_right(scheme, keys.of[i], arena) ? 1 : 0;
    if (right <= best->right)
        return right && right == best->right;
    *best = (BestDraft){*draft, right, NULL};
    return FALSE;
}

/* Whether they would give different keys to some of the examples at other times. */
static gboolean may_differ(const Examples *examples, const Draft *a, const Draft *b)
{
    static const gint64 year_2010 = 1262304000000;
    static const gint64 about_a_month = 3000000000;
    g_autoptr(Scheme) first = draft_parse(a);
    g_autoptr(Scheme) second = draft_parse(b);
    g_autoptr(GStringChunk) arena = g_string_chunk_new(4096);
    for (guint i = 0; first->time_field >= 0 && i < RIVAL_CHECKS; i++) {
        Record record = examples->record[i % examples->count];
        EncodedKey keys[2];
        record_set(&record, first->time_field, value_number(year_2010 + i * about_a_month));
        if (encode_key(first, &record, 0, arena, &keys[0], NULL) &&
            encode_key(second, &record, 0, arena, &keys[1], NULL) &&
            !bytes_equal(keys[0].key, keys[1].key))
            return TRUE;
    }
    return FALSE;
}

/* Among the keys of two schemes, the salts of one may have another width. */
static void try_widths(BestDraft *best, Draft draft, Pieces keys)
{
    if (draft.style.form != SALT_DECIMAL || draft.layout->salt->width)
        return;
    for (draft.style.width = 0; draft.style.width <= WIDEST_SALT && best->right < keys.count;
         draft.style.width++)
        compare(best, &draft, keys);
}

/* The zone decides which day an epoch time is in, and so may change the salt. */
static void try_zones(BestDraft *best, Draft draft, Pieces keys)
{
    const Part *time = draft.layout->time;
    if (!time || !strstr(draft.formula.expression, "time"))
        return;
    /* One of the two must be an epoch time, and the other a date. */
    if (time_form_is_epoch(&time->cut.time) != (strstr(draft.formula.expression, "fmt(") != NULL))
        return;
    for (int hours = 0; hours <= 26 && best->right < keys.count; hours++) {
        g_snprintf(draft.zone, sizeof draft.zone, hours == 26 ? "+05:30" : "%+03d:00",
                   (hours + 12) % 26 - 12);
        compare(best, &draft, keys);
    }
}

/* The first keys, and some of the later ones that the draft does not fit. */
static GArray *keys_with_misfits(const Draft *draft, Pieces keys)
{
    GArray *chosen = g_array_new(FALSE, FALSE, sizeof(Bytes));
    g_autoptr(Scheme) scheme = draft_parse(draft);
    g_autoptr(GStringChunk) arena = g_string_chunk_new(1024);
    for (guint i = 0; i < keys.count && chosen->len < MOST_KEYS + MOST_MISFITS; i++)
        if (i < MOST_KEYS || !salt_is_right(scheme, keys.of[i], arena))
            g_array_append_val(chosen, keys.of[i]);
    return chosen;
}

static void compare_all(const Formulas *formulas, BestDraft *best, Pieces keys)
{
    Draft draft = draft_new(formulas->examples->layout, &formulas->examples->style);
    for (guint i = 0; i < formulas->best->len; i++) {
        const Formula *formula = &g_array_index(formulas->best, Formula, i);
        if (formula->score * 2 < g_array_index(formulas->best, Formula, 0).score)
            break;
        draft.formula = *formula;
        if (compare(best, &draft, keys) && !best->rival &&
            may_differ(formulas->examples, &best->draft, &draft))
            best->rival = formula;
    }
}

BestDraft best_draft_find(const Formulas *formulas)
{
    Pieces all = formulas->examples->layout->keys;
    Pieces keys = {all.of, MIN(all.count, MOST_KEYS)};
    BestDraft best = {0};
    compare_all(formulas, &best, keys);
    if (best.right == 0)
        return best;
    g_autoptr(GArray) more = keys_with_misfits(&best.draft, all);
    if (more->len > keys.count) {
        keys = pieces_of(more);
        compare_all(formulas, &best, keys);
    }
    try_widths(&best, best.draft, keys);
    try_zones(&best, best.draft, keys);
    return best;
}

static gint64 highest_salt(const Draft *draft, Pieces misfits)
{
    const KeyLayout *layout = draft->layout;
    g_autoptr(GHashTable) wanted = pieces_set(misfits);
    gint64 highest = 0;
    for (guint i = 0; i < layout->keys.count; i++) {
        gint64 salt = 0;
        if (g_hash_table_contains(wanted, &layout->keys.of[i]) &&
            salt_style_read(&draft->style, layout->salt->pieces.of[i], &salt))
            highest = MAX(highest, ABS(salt));
    }
    return highest;
}

BestDraft best_draft_with_other_buckets(const Formulas *formulas, const Draft *known,
                                        Pieces misfits)
{
    gint64 old = known->formula.buckets;
    gint64 least = highest_salt(known, misfits) + 1;
    const gint64 counts[] = {least,   least + 1, least + 2, old * 2, old / 2,
                             old * 4, old / 4,   old + 1,   old - 1, (least + 9) / 10 * 10};
    Pieces keys = {misfits.of, MIN(misfits.count, MOST_EXAMPLES)};
    BestDraft best = {0};
    /* Sign rules that agree for one count may differ for another, so each that tied is tried. */
    for (guint f = 0; old && f <= formulas->best->len && best.right < keys.count; f++) {
        Draft draft = *known;
        if (f > 0)
            draft.formula = g_array_index(formulas->best, Formula, f - 1);
        if (draft.formula.buckets != old || draft.formula.score < known->formula.score)
            continue;
        for (gsize i = 0; i < G_N_ELEMENTS(counts) && best.right < keys.count; i++) {
            draft.formula.buckets = counts[i];
            if (counts[i] < 2 || counts[i] == old)
                continue;
            compare(&best, &draft, keys);
            try_widths(&best, draft, keys);
        }
    }
    return best;
}
