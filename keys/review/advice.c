#include "keys/review/advice.h"

#include <xxhash.h>

#include "base/escape.h"
#include "base/format.h"
#include "keys/language/decode.h"
#include "keys/language/encode.h"
#include "keys/language/evaluate.h"
#include "keys/parse/parse.h"
#include "keys/review/subject.h"

enum {
    SHOWN_BYTES = 100,
    OUTLIERS = 50, /* one key in this many, at each end, need not have the common prefix */
};

static guint highest(const guint *counts, guint regions)
{
    guint most = 0;
    for (guint i = 0; i < regions; i++)
        most = MAX(most, counts[i]);
    return most;
}

/* Whether these counts of sampled keys, one for each region, differ little or only by chance. */
static gboolean are_even(const guint *counts, guint regions)
{
    double total = 0;
    for (guint i = 0; i < regions; i++)
        total += counts[i];
    double mean = total / regions;
    guint most = highest(counts, regions);
    return most < total &&
           most <= MAX(mean * EVEN_ENOUGH, mean + distribution_noise(regions, mean, 1));
}

/* How many sampled keys fall in each region of these split keys. The caller frees the counts. */
static guint *count_by_region(const KeyDistribution *distribution, const GArray *splits)
{
    const GArray *keys = distribution->sample.keys;
    guint *counts = g_new0(guint, splits->len + 1);
    for (guint i = 0; i < keys->len; i++)
        counts[splits_region_of(splits, g_array_index(keys, Bytes, i))]++;
    return counts;
}

/* One of HBase's ways to split a new table. */
typedef struct {
    const char *statement, *algorithm;
} SplitMethod;

static GArray *splits_by(const SplitMethod *method, guint regions, GStringChunk *arena)
{
    g_autofree char *text =
        g_strdup_printf("field k text\nkey {k}\nsplits %s %u\n", method->statement, regions);
    g_autoptr(Scheme) scheme = scheme_parse("advice", bytes_of(text), NULL, NULL);
    return scheme ? encode_splits(scheme, arena, NULL) : NULL;
}

/* The one that divides the keys most evenly; NULL if none does so well. */
static const SplitMethod *best_split_method(const KeyDistribution *distribution)
{
    static const SplitMethod methods[] = {
        {"hex", "HexStringSplit"}, {"decimal", "DecimalStringSplit"}, {"uniform", "UniformSplit"}};
    guint regions = distribution->regions;
    g_autoptr(GStringChunk) arena = g_string_chunk_new(4096);
    g_autofree guint *present = count_by_region(distribution, distribution->splits);
    guint least = highest(present, regions);
    const SplitMethod *best = NULL;
    for (const SplitMethod *method = methods; method < methods + G_N_ELEMENTS(methods); method++) {
        g_autoptr(GArray) splits = splits_by(method, regions, arena);
        g_autofree guint *counts = splits ? count_by_region(distribution, splits) : NULL;
        if (counts && are_even(counts, regions) && highest(counts, regions) < least) {
            least = highest(counts, regions);
            best = method;
        }
    }
    return best;
}

/* The fields of a sampled key; none if it has another layout. They live in `arena`. */
static Record sampled_record(const KeyDistribution *distribution, guint index, GStringChunk *arena)
{
    Decoded decoded;
    Bytes key = g_array_index(distribution->sample.keys, Bytes, index);
    return decode_key_by_any(distribution->scheme, key, arena, &decoded) ? decoded.record
                                                                         : (Record){0};
}

/* Whether a salt that hashes this field spreads the keys evenly. -1 stands for the whole key. */
static gboolean hash_spreads(const KeyDistribution *distribution, int field)
{
    const GArray *keys = distribution->sample.keys;
    g_autofree guint *counts = g_new0(guint, distribution->regions);
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    g_autoptr(GString) input = g_string_new(NULL);
    for (guint i = 0; i < keys->len; i++) {
        g_string_truncate(input, 0);
        g_string_chunk_clear(arena);
        Record record = field < 0 ? (Record){0} : sampled_record(distribution, i, arena);
        if (field < 0)
            bytes_append(input, g_array_index(keys, Bytes, i));
        else if (record_get(&record, field))
            value_append(input, &record.values[field]);
        counts[XXH32(input->str, input->len, 0) % distribution->regions]++;
    }
    return are_even(counts, distribution->regions);
}

gboolean advice_reversal_spreads(const KeyDistribution *distribution, int field)
{
    guint counts[10] = {0};
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    for (guint i = 0; i < distribution->sample.keys->len; i++) {
        g_string_chunk_clear(arena);
        Record record = sampled_record(distribution, i, arena);
        Bytes digits = record_get(&record, field) ? record.values[field].first : BYTES_NONE;
        if (digits.length && g_ascii_isdigit(digits.data[digits.length - 1]))
            counts[g_ascii_digit_value(digits.data[digits.length - 1])]++;
    }
    return are_even(counts, G_N_ELEMENTS(counts));
}

static GString *begin_sentence(GString *text)
{
    return g_string_append(text, text->len ? ". " : "");
}

static char *shown(Bytes key)
{
    return escape(bytes_head(key, SHOWN_BYTES), ESCAPE_KEY);
}

/* How many sampled keys give each value of an expression. */
typedef struct {
    guint values;
    guint most;                      /* keys with one value */
    char commonest[SHOWN_BYTES + 1]; /* that value */
} Tally;

static Tally tally_of(const KeyDistribution *distribution, const Expr *expr)
{
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    Tally tally = {0};
    for (guint i = 0; i < distribution->sample.keys->len; i++) {
        g_string_chunk_clear(arena);
        Record record = sampled_record(distribution, i, arena);
        Value value = evaluate_for(distribution->scheme, &record, expr, arena);
        if (!value_is_exact(&value))
            continue;
        GString *text = g_string_new(NULL);
        if (expr->kind == EXPR_FIELD)
            scheme_append_value(distribution->scheme, expr->field, &value, text);
        else
            value_append(text, &value);
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, text->str)) + 1;
        if (count > tally.most) {
            tally.most = count;
            g_strlcpy(tally.commonest, text->str, sizeof tally.commonest);
        }
        g_hash_table_insert(counts, g_string_free(text, FALSE), GUINT_TO_POINTER(count));
    }
    tally.values = g_hash_table_size(counts);
    return tally;
}

/* The one argument that reads fields; NULL if there are none or several. */
static const Expr *only_input(const Expr *expr)
{
    const Expr *input = NULL;
    for (guint i = 0; i < expr->arg_count; i++) {
        if (input && expr->args[i]->fields)
            return NULL;
        input = expr->args[i]->fields ? expr->args[i] : input;
    }
    return input;
}

/* In xxh32(sub(id, 0, 4)) % 16, it is sub(id, 0, 4) that may have too few values. Returns whether
 * such a part was found. */
static gboolean append_narrow_input(const KeyDistribution *distribution, const Expr *salt,
                                    guint salts, GString *text)
{
    Tally narrow = {0};
    for (const Expr *expr = salt; expr; expr = only_input(expr)) {
        /* A remainder has few values whatever it is made from. */
        if (expr->kind == EXPR_CALL && expr->domain.type == VALUE_NUMBER &&
            value_count(&expr->domain) <= 2 * (guint64)salts)
            continue;
        Tally tally = tally_of(distribution, expr);
        if (!tally.values || tally.values >= 2 * salts ||
            (narrow.values && tally.values > narrow.values))
            break;
        narrow = tally;
    }
    if (narrow.values == 1)
        g_string_printf(text,
                        "All keys have the same salt, because its input never varies: it is %s",
                        narrow.commonest);
    else if (narrow.values)
        g_string_printf(text, "The salt's input has only %u values, such as %s", narrow.values,
                        narrow.commonest);
    return narrow.values > 0;
}

/* A subject counts as heavy if it has half of what the fullest region has above the mean. */
static void append_heavy_subject(const KeyDistribution *distribution, GString *text)
{
    int subject = subject_field(distribution->scheme);
    if (subject < 0)
        return;
    Tally tally = tally_of(distribution, distribution->scheme->fields[subject].expr);
    double share = (double)tally.most / distribution->sample.keys->len;
    double excess = (double)distribution->counts[distribution_fullest(distribution)] -
                    distribution_mean(distribution);
    if (tally.most > 1 && share * 2 >= excess / (double)distribution->keys)
        g_string_append_printf(begin_sentence(text), "One %s, %s, has %s of the rows",
                               subject_name(distribution->scheme), tally.commonest,
                               format_share(share).text);
}

/* What a hash must read to spread the keys, or NULL if none can. The caller frees it. */
static char *input_that_spreads(const KeyDistribution *distribution)
{
    int subject = subject_field(distribution->scheme);
    if (subject >= 0 && hash_spreads(distribution, subject))
        return g_strconcat("the whole ", subject_name(distribution->scheme), NULL);
    return hash_spreads(distribution, -1) ? g_strdup("all the key's fields") : NULL;
}

static void advise_on_salt(const KeyDistribution *distribution, const Expr *salt, guint salts,
                           GString *text)
{
    if (!append_narrow_input(distribution, salt, salts, text))
        append_heavy_subject(distribution, text);
    if (text->len == 0)
        g_string_append(text, "The keys are not spread evenly over the salts");
    g_autofree char *input = input_that_spreads(distribution);
    if (input)
        g_string_append_printf(text, ". A salt from a hash such as xxh32 of %s spreads these keys",
                               input);
}

/* `keys` is sorted. Nothing is said of a prefix that the split keys have too. */
static void append_common_prefix(const KeyDistribution *distribution, const GArray *keys,
                                 GString *text)
{
    guint outliers = keys->len / OUTLIERS;
    Bytes low = g_array_index(keys, Bytes, outliers);
    Bytes high = g_array_index(keys, Bytes, keys->len - 1 - outliers);
    Bytes prefix = bytes_head(low, bytes_common_length(low, high));
    guint split_keys = 0;
    guint count = 0;
    for (guint i = 0; i < distribution->splits->len; i++)
        split_keys += bytes_has_prefix(g_array_index(distribution->splits, Bytes, i), prefix) != 0;
    for (guint i = 0; i < keys->len; i++)
        count += bytes_has_prefix(g_array_index(keys, Bytes, i), prefix) != 0;
    if (split_keys == distribution->splits->len || bytes_equal(low, high))
        return;
    g_autofree char *start = shown(prefix);
    g_string_append_printf(begin_sentence(text), "%s of the keys share a prefix of %zu %s, '%s'",
                           format_share((double)count / keys->len).text, prefix.length,
                           plural((double)prefix.length, "byte", "bytes"), start);
}

/* Split keys that give each region as many of the sorted `keys`. They borrow from those. */
static GArray *equal_parts(const GArray *keys, guint regions)
{
    GArray *splits = g_array_new(FALSE, FALSE, sizeof(Bytes));
    for (guint64 i = 1; i < regions; i++)
        g_array_append_val(splits, g_array_index(keys, Bytes, i * keys->len / regions));
    return splits;
}

static void advise_on_splits(const KeyDistribution *distribution, GString *text)
{
    const SplitMethod *method = best_split_method(distribution);
    if (method) {
        g_autofree char *split = shown(g_array_index(distribution->splits, Bytes, 0));
        g_string_printf(text,
                        "Split keys such as '%s' do not divide the keys evenly. Split as `splits "
                        "%s %u` does (HBase's %s)",
                        split, method->statement, distribution->regions, method->algorithm);
        return;
    }
    const GArray *sample = distribution->sample.keys;
    g_autoptr(GArray) keys = g_array_new(FALSE, FALSE, sizeof(Bytes));
    g_array_sort(g_array_append_vals(keys, sample->data, sample->len), bytes_compare_at);
    append_common_prefix(distribution, keys, text);
    if (text->len == 0)
        append_heavy_subject(distribution, text);

    g_autoptr(GArray) splits = equal_parts(keys, distribution->regions);
    g_autofree guint *counts = count_by_region(distribution, splits);
    if (are_even(counts, distribution->regions)) {
        g_autofree char *middle = shown(g_array_index(keys, Bytes, keys->len / 2));
        g_string_append_printf(begin_sentence(text),
                               "Split where the keys are: half of them sort before '%s'", middle);
    }
    g_autofree char *input = input_that_spreads(distribution);
    if (input)
        g_string_append_printf(begin_sentence(text),
                               "A hash of %s at the start of the key would spread them", input);
}

char *advice_on_keys(const KeyDistribution *distribution, const Placement *placement)
{
    if (distribution->skips_advice)
        return g_strdup("");
    const Expr *start = placement->start.part;
    GString *text = g_string_new(NULL);
    g_autofree guint *counts = count_by_region(distribution, distribution->splits);
    if (placement->start.kind == START_TIME)
        g_string_append(text, "Begin the key with something other than the time");
    else if (distribution->count_kind == COUNTS_BY_SIZE && are_even(counts, distribution->regions))
        g_string_printf(text, "Split region %u", distribution_fullest(distribution));
    else if (placement->salts)
        advise_on_salt(distribution, distribution->scheme->salt, placement->salts, text);
    else if (placement->start.is_salt && tally_of(distribution, start).values == 1)
        advise_on_salt(distribution, start, 1, text);
    else
        advise_on_splits(distribution, text);
    if (text->len == 0)
        g_string_append(text, "Too many rows have the same key for any split keys to divide them");
    return g_string_free(text, FALSE);
}
