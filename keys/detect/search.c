/* A formula is an input, a hash, a sign rule and a bucket count. The first two are tried here, one
 * by one; buckets.c works out the others. */
#include "keys/detect/search.h"

#include <string.h>

#include "keys/detect/buckets.h"
#include "keys/language/functions.h"

enum {
    KEPT = 24
};

/* A text for each clue, and the expression that gives it. */
typedef struct {
    const char *expression;
    Bytes of[SEARCH_CLUES];
} Texts;

/* A hash function, and what is done to its result to make a number of it. */
typedef struct {
    const Function *function;
    const char *before, *after;
    gsize bytes; /* of a digest; or 4 for Java's cast to int; or 0 */
} Hash;

typedef struct {
    const Search *search;
    GStringChunk *arena;
    GArray *hashes;
    GArray *found;
    guint64 tried;
} Searcher;

static const char *G_GNUC_PRINTF(2, 3) spell(const Searcher *searcher, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_string_chunk_insert(searcher->arena, text);
}

static int compare_formulas(gconstpointer a, gconstpointer b)
{
    const Formula *first = a;
    const Formula *second = b;
    return first->score == second->score
               ? (int)strlen(first->expression) - (int)strlen(second->expression)
               : (int)second->score - (int)first->score;
}

static gboolean is_worth_keeping(const Searcher *searcher, guint score)
{
    const GArray *found = searcher->found;
    return score * 5 >= searcher->search->count && score > 2 &&
           (found->len < KEPT || score >= g_array_index(found, Formula, KEPT - 1).score);
}

static void keep(Searcher *searcher, Formula formula)
{
    g_array_append_val(searcher->found, formula);
    g_array_sort(searcher->found, compare_formulas);
    g_array_set_size(searcher->found, MIN(searcher->found->len, KEPT));
}

/* The expression is `parts` joined, which is done only for a formula that is kept. */
static void try_numbers(Searcher *searcher, const Numbers *hashes, gboolean is_sum,
                        const char *const *parts)
{
    const Search *search = searcher->search;
    gint64 counts[SEARCH_CLUES];
    guint count = buckets_likely_counts(search, hashes, counts);
    searcher->tried += RULE_COUNT;
    for (guint c = 0; c < count; c++) {
        guint best = 0;
        for (SignRule rule = 0; rule < RULE_COUNT; rule++) {
            guint score = 0;
            for (guint i = 0; i < search->count; i++)
                score +=
                    buckets_apply_rule(rule, hashes->of[i], counts[c]) == search->clues[i].salt;
            /* Without a negative hash among the clues, the rules cannot be told apart yet. */
            if (score < best || !is_worth_keeping(searcher, score))
                continue;
            g_autofree char *hash = g_strjoinv("", (GStrv)parts);
            keep(searcher,
                 (Formula){buckets_spell_rule(rule, hash, is_sum), counts[c], best = score});
        }
    }
}

static Value call_hash(const Searcher *searcher, const Function *function, Bytes text)
{
    return function->apply(&(Call){.expr = &(Expr){.arg_count = 1},
                                   .args = (Value[]){value_text(text)},
                                   .arena = searcher->arena});
}

static gint64 number_of(const Hash *hash, const Value *result)
{
    if (result->type == VALUE_TEXT)
        return bytes_big_endian(bytes_head(result->first, hash->bytes), TRUE);
    return hash->bytes ? (gint32)result->low : result->low;
}

static void try_digest(Searcher *searcher, const Function *function, const Value *digests,
                       const Texts *input)
{
    const Search *search = searcher->search;
    gsize width = search->clues[0].salt_text.length;
    guint score = 0;
    for (guint i = 0; i < search->count; i++) {
        gsize digits = MIN(search->clues[i].salt_text.length, 8);
        score += digits &&
                 bytes_big_endian(bytes_head(digests[i].first, 4), FALSE) >> (32 - 4 * digits) ==
                     search->clues[i].salt;
    }
    if (is_worth_keeping(searcher, score) && score * 2 > search->count)
        keep(searcher, (Formula){g_strdup_printf("sub(hex(%s(%s)), 0, %zu)", function->name,
                                                 input->expression, width),
                                 0, score});
}

/* Fills `hashed`, which has room for every hash, and tries each. */
static void try_texts(Searcher *searcher, const Texts *input, Numbers *hashed)
{
    const Search *search = searcher->search;
    Value results[SEARCH_CLUES] = {0};
    const Function *last = NULL;
    for (guint h = 0; h < searcher->hashes->len; h++) {
        const Hash *hash = &g_array_index(searcher->hashes, Hash, h);
        for (guint i = 0; i < search->count; i++) {
            results[i] = hash->function == last ? results[i]
                                                : call_hash(searcher, hash->function, input->of[i]);
            hashed[h].of[i] = number_of(hash, &results[i]);
        }
        if (hash->function != last && hash->function->result == VALUE_TEXT &&
            search->layout->form == SALT_FORM_HEX)
            try_digest(searcher, hash->function, results, input);
        last = hash->function;
        try_numbers(searcher, &hashed[h], FALSE,
                    (const char *const[]){hash->before, input->expression, hash->after, NULL});
    }
}

static gboolean as_numbers(const Search *search, const Texts *input, Numbers *numbers)
{
    for (guint i = 0; i < search->count; i++)
        if (!bytes_to_number(input->of[i], &numbers->of[i]))
            return FALSE;
    return TRUE;
}

static void try_input(Searcher *searcher, const Texts *input, Numbers *hashed)
{
    Numbers numbers;
    if (as_numbers(searcher->search, input, &numbers))
        try_numbers(searcher, &numbers, FALSE,
                    (const char *const[]){"int(", input->expression, ")", NULL});
    try_texts(searcher, input, hashed);
}

static gint64 combine(char sign, gint64 a, gint64 b)
{
    return sign == '+' ? (gint64)((guint64)a + (guint64)b) : a ^ b;
}

static void try_joined(Searcher *searcher, const Texts *a, const Texts *b, Numbers *scratch)
{
    static const char *const separators[] = {"", "_", "-", ",", "|", ":", " "};
    for (gsize s = 0; s < G_N_ELEMENTS(separators); s++) {
        Texts joined = {.expression =
                            *separators[s]
                                ? spell(searcher, "cat(%s, \"%s\", %s)", a->expression,
                                        separators[s], b->expression)
                                : spell(searcher, "cat(%s, %s)", a->expression, b->expression)};
        for (guint i = 0; i < searcher->search->count; i++)
            joined.of[i] = bytes_join(
                searcher->arena, bytes_join(searcher->arena, a->of[i], bytes_of(separators[s])),
                b->of[i]);
        try_input(searcher, &joined, scratch);
    }
}

/* Added or xored: as numbers, as numbers and then hashed, and hashed apart. */
static void try_combined(Searcher *searcher, const Texts *a, const Numbers *a_hashed,
                         const Texts *b, const Numbers *b_hashed, Numbers *scratch)
{
    const Search *search = searcher->search;
    Numbers first = {0};
    Numbers second = {0};
    Numbers both = {0};
    gboolean numeric = as_numbers(search, a, &first) && as_numbers(search, b, &second);
    for (const char *const *sign = (const char *const[]){" + ", " ^ ", NULL}; *sign; sign++) {
        const char *sum = spell(searcher, "int(%s)%sint(%s)", a->expression, *sign, b->expression);
        Texts written = {.expression = spell(searcher, "dec(%s)", sum)};
        for (guint i = 0; numeric && i < search->count; i++) {
            both.of[i] = combine((*sign)[1], first.of[i], second.of[i]);
            written.of[i] = bytes_of(spell(searcher, "%" G_GINT64_FORMAT, both.of[i]));
        }
        if (numeric) {
            try_numbers(searcher, &both, TRUE, (const char *const[]){sum, NULL});
            try_texts(searcher, &written, scratch);
        }
        for (guint h = 0; h < searcher->hashes->len; h++) {
            const Hash *hash = &g_array_index(searcher->hashes, Hash, h);
            for (guint i = 0; i < search->count; i++)
                both.of[i] = combine((*sign)[1], a_hashed[h].of[i], b_hashed[h].of[i]);
            const char *parts[] = {"i32(",       hash->before,  a->expression, hash->after, *sign,
                                   hash->before, b->expression, hash->after,   NULL,        NULL};
            try_numbers(searcher, &both, TRUE, parts + 1);
            /* Java's sum of two ints wraps. */
            parts[G_N_ELEMENTS(parts) - 2] = ")";
            for (guint i = 0; i < search->count; i++)
                both.of[i] = (gint32)both.of[i];
            try_numbers(searcher, &both, FALSE, parts);
        }
    }
}

static void list_hashes(Searcher *searcher)
{
    for (const Function *function = HASH_FUNCTIONS; function->name; function++) {
        const char *name = function->name;
        Value range = function->bound ? function->bound(NULL) : value_unknown(VALUE_NUMBER);
        for (gsize bytes = 4; function->result == VALUE_TEXT && bytes <= 8; bytes += 4)
            g_array_append_vals(searcher->hashes,
                                &(Hash){function, spell(searcher, "sbe(sub(%s(", name),
                                        spell(searcher, "), 0, %zu))", bytes), bytes},
                                1);
        if (function->result == VALUE_NUMBER)
            g_array_append_vals(searcher->hashes,
                                &(Hash){function, spell(searcher, "%s(", name), ")", 0}, 1);
        if (function->result == VALUE_NUMBER && range.high > G_MAXINT32)
            g_array_append_vals(searcher->hashes,
                                &(Hash){function, spell(searcher, "i32(%s(", name), "))", 4}, 1);
    }
}

/* 0 is the field itself, 1 the field reversed, and any other variant that many of its last bytes.
 */
static Texts who_variant(Searcher *searcher, gsize variant)
{
    const Search *search = searcher->search;
    Texts texts = {.expression = variant == 0 ? search->who
                                 : variant == 1
                                     ? spell(searcher, "rev(%s)", search->who)
                                     : spell(searcher, "sub(%s, -%zu)", search->who, variant)};
    for (guint i = 0; i < search->count; i++) {
        Bytes who = search->clues[i].who;
        texts.of[i] = variant == 0   ? who
                      : variant == 1 ? bytes_reverse(searcher->arena, who)
                                     : bytes_skip(who, who.length - MIN(variant, who.length));
    }
    return texts;
}

static Texts time_variant(Searcher *searcher, const char *form)
{
    Texts texts = {.expression = spell(searcher, "fmt(time, \"%s\")", form)};
    Pattern pattern;
    pattern_parse(&pattern, bytes_of(form), NULL);
    for (guint i = 0; i < searcher->search->count; i++)
        texts.of[i] = pattern_format(&pattern, &searcher->search->clues[i].time, searcher->arena);
    return texts;
}

static void try_rest(Searcher *searcher, Numbers *scratch)
{
    const Search *search = searcher->search;
    const KeyLayout *layout = search->layout;
    for (gsize from = layout->separator;; from = 0) {
        Texts rest = {.expression =
                          spell(searcher, "cat(%s)", layout->parts->str + from + strlen(", "))};
        for (guint i = 0; i < search->count; i++)
            rest.of[i] = from ? search->clues[i].body : search->clues[i].rest;
        try_texts(searcher, &rest, scratch);
        if (from == 0)
            return;
    }
}

static gboolean is_settled(const Searcher *searcher)
{
    const Formula *best = searcher->found->len ? &g_array_index(searcher->found, Formula, 0) : NULL;
    return best && best->score == SEARCH_CLUES;
}

static void clear_formula(gpointer formula)
{
    g_free(((Formula *)formula)->expression);
}

GArray *search_formulas(const Search *search, guint64 *tried)
{
    static const char *const forms[] = {"yyyyMM",     "yyyy", "yyyyMMdd", "yyyy-MM",
                                        "yyyy-MM-dd", "MM",   "dd"};
    static const gsize variants[] = {0, 4, 1, 2, 3, 5, 6, 8};
    g_autoptr(GStringChunk) arena = g_string_chunk_new(1 << 16);
    g_autoptr(GArray) hashes = g_array_new(FALSE, FALSE, sizeof(Hash));
    Searcher searcher = {search, arena, hashes, g_array_new(FALSE, FALSE, sizeof(Formula)), 0};
    g_array_set_clear_func(searcher.found, clear_formula);
    list_hashes(&searcher);
    g_autofree Numbers *who_hashed = g_new0(Numbers, 3 * (gsize)hashes->len);
    Numbers *time_hashed = who_hashed + hashes->len;
    Numbers *scratch = time_hashed + hashes->len;

    try_rest(&searcher, scratch);
    for (gsize v = 0; search->who && v < G_N_ELEMENTS(variants) && !is_settled(&searcher); v++) {
        Texts who = who_variant(&searcher, variants[v]);
        try_input(&searcher, &who, who_hashed);
        for (gsize f = 0; search->has_time && f < G_N_ELEMENTS(forms); f++) {
            Texts time = time_variant(&searcher, forms[f]);
            try_texts(&searcher, &time, time_hashed);
            try_combined(&searcher, &who, who_hashed, &time, time_hashed, scratch);
            try_joined(&searcher, &who, &time, scratch);
            try_joined(&searcher, &time, &who, scratch);
        }
    }
    *tried += searcher.tried;
    return searcher.found;
}
