#include "keys/detect/salt/hashes.h"

#include "keys/detect/salt/buckets.h"
#include "keys/language/evaluate.h"
#include "keys/language/functions/ids.h"
#include "keys/language/functions/table.h"

typedef enum {
    TAKE_ALL,
    TAKE_INT,      /* Java's cast to int */
    TAKE_SIGNED,   /* some bytes of a digest */
    TAKE_UNSIGNED, /* the same, with no sign */
    TAKE_HEX_HASH, /* String.hashCode of a digest in hex */
} Take;

typedef struct {
    const char *function;
    const char *before, *after; /* around the input's expression */
    Take take;
    int bytes; /* from the start of a digest, or if negative from its end */
} Hash;

/* Rows with one function stand together, so that it is called once. */
static const Hash COMMON[COMMON_HASHES] = {
    {"xxh32", "xxh32(", ")", TAKE_ALL, 0},
    {"xxh32", "i32(xxh32(", "))", TAKE_INT, 0},
    {"xxh64", "xxh64(", ")", TAKE_ALL, 0},
    {"xxh64", "i32(xxh64(", "))", TAKE_INT, 0},
    {"xxh3", "xxh3(", ")", TAKE_ALL, 0},
    {"xxh3", "i32(xxh3(", "))", TAKE_INT, 0},
    {"jhash", "jhash(", ")", TAKE_ALL, 0},
    {"bhash", "bhash(", ")", TAKE_ALL, 0},
    {"murmur32", "murmur32(", ")", TAKE_ALL, 0},
    {"murmur128", "murmur128(", ")", TAKE_ALL, 0},
    {"murmur128", "i32(murmur128(", "))", TAKE_INT, 0},
    {"crc32", "crc32(", ")", TAKE_ALL, 0},
    {"crc32", "i32(crc32(", "))", TAKE_INT, 0},
    {"md5", "sbe(sub(md5(", "), 0, 4))", TAKE_SIGNED, 4},
    {"md5", "sbe(sub(md5(", "), 0, 8))", TAKE_SIGNED, 8},
};

static const Hash RARE[] = {
    {"murmur32", "(murmur32(", ") & 0xffffffff)", TAKE_UNSIGNED, 4},
    {"fnv32", "fnv32(", ")", TAKE_ALL, 0},
    {"fnv32", "i32(fnv32(", "))", TAKE_INT, 0},
    {"fnv64", "fnv64(", ")", TAKE_ALL, 0},
    {"md5", "sbe(sub(md5(", "), 0, 1))", TAKE_SIGNED, 1},
    {"md5", "(sbe(sub(md5(", "), 0, 1)) & 0xff)", TAKE_UNSIGNED, 1},
    {"md5", "sbe(sub(md5(", "), 0, 2))", TAKE_SIGNED, 2},
    {"md5", "(sbe(sub(md5(", "), 0, 2)) & 0xffff)", TAKE_UNSIGNED, 2},
    {"md5", "(sbe(sub(md5(", "), 0, 3)) & 0xffffff)", TAKE_UNSIGNED, 3},
    {"md5", "(sbe(sub(md5(", "), 0, 4)) & 0xffffffff)", TAKE_UNSIGNED, 4},
    {"md5", "(sbe(sub(md5(", "), -1)) & 0xff)", TAKE_UNSIGNED, -1},
    {"md5", "(sbe(sub(md5(", "), -2)) & 0xffff)", TAKE_UNSIGNED, -2},
    {"md5", "sbe(sub(md5(", "), -4))", TAKE_SIGNED, -4},
    {"md5", "jhash(hex(md5(", ")))", TAKE_HEX_HASH, 0},
    {"sha1", "(sbe(sub(sha1(", "), 0, 1)) & 0xff)", TAKE_UNSIGNED, 1},
    {"sha1", "sbe(sub(sha1(", "), 0, 4))", TAKE_SIGNED, 4},
    {"sha1", "(sbe(sub(sha1(", "), 0, 4)) & 0xffffffff)", TAKE_UNSIGNED, 4},
    {"sha256", "(sbe(sub(sha256(", "), 0, 1)) & 0xff)", TAKE_UNSIGNED, 1},
    {"sha256", "sbe(sub(sha256(", "), 0, 4))", TAKE_SIGNED, 4},
    {"sha256", "(sbe(sub(sha256(", "), 0, 4)) & 0xffffffff)", TAKE_UNSIGNED, 4},
};

/* Whose whole result may be divided, as by Java's BigInteger or Python's int. */
static const char *const DIGESTS[] = {"md5", "sha1", "sha256"};

/* Calls a function of the scheme language. A text result lives in `arena`. */
static Value call_hash(const Function *function, Bytes text, GStringChunk *arena)
{
    return function->apply(
        &(Call){.expr = &(Expr){.kind = EXPR_CALL, .function = function, .arg_count = 1},
                .args = (Value[]){value_text(text)},
                .arena = arena});
}

static gint64 number_of(const Hash *hash, const Value *result, GStringChunk *arena)
{
    if (hash->take == TAKE_ALL)
        return result->low;
    if (hash->take == TAKE_INT)
        return (gint32)result->low;
    if (result->type == VALUE_NUMBER)
        return (guint32)result->low;
    Bytes digest = result->first;
    if (hash->take == TAKE_HEX_HASH)
        return call_hash(function_named("jhash"), ids_to_hex(arena, digest, FALSE), arena).low;
    Bytes taken = hash->bytes > 0 ? bytes_head(digest, (gsize)hash->bytes)
                                  : bytes_skip(digest, digest.length - (gsize)-hash->bytes);
    return bytes_big_endian(taken, hash->take == TAKE_SIGNED);
}

/* `numbers` has room for each of the hashes. */
static void try_hashes(Formulas *formulas, const Hash *hashes, gsize count, const Input *input,
                       Numbers *numbers)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(4096);
    Value results[MOST_EXAMPLES] = {0};
    guint examples = formulas->examples->count;
    for (gsize h = 0; h < count; h++) {
        const Hash *hash = &hashes[h];
        if (h == 0 || !g_str_equal(hash->function, hash[-1].function)) {
            const Function *function = function_named(hash->function);
            for (guint i = 0; i < examples; i++)
                results[i] = call_hash(function, input->of[i], arena);
        }
        for (guint i = 0; i < examples; i++)
            numbers[h].of[i] = number_of(hash, &results[i], arena);
        buckets_try(formulas, &numbers[h], FALSE,
                    (const char *const[]){hash->before, input->text, hash->after, NULL});
    }
}

void hashes_try_common(Formulas *formulas, const Input *input, Hashed *hashed)
{
    Numbers numbers;
    if (input->number && examples_as_numbers(formulas->examples, input, &numbers))
        buckets_try(formulas, &numbers, FALSE, (const char *const[]){input->number, NULL});
    try_hashes(formulas, COMMON, COMMON_HASHES, input, hashed->by);
}

/* A whole digest is too long for buckets_try, so the counts just above the salts are tried. */
static void try_whole_digest(Formulas *formulas, const char *digest, const Input *input)
{
    const Examples *examples = formulas->examples;
    const Function *function = function_named(digest);
    g_autoptr(GStringChunk) arena = g_string_chunk_new(4096);
    guint scores[4] = {0};
    gint64 fewest = MAX(examples->style.highest + 1, 2);
    for (guint i = 0; i < examples->count; i++) {
        Bytes bytes = call_hash(function, input->of[i], arena).first;
        for (gint64 more = 0; more < (gint64)G_N_ELEMENTS(scores); more++)
            scores[more] += ids_remainder(bytes, fewest + more) == examples->salt[i];
    }
    formulas->tried++;
    for (gint64 more = 0; more < (gint64)G_N_ELEMENTS(scores); more++)
        if (formulas_would_keep(formulas, scores[more]))
            formulas_keep(formulas,
                          (Formula){g_strdup_printf("bigmod(%s(%s), buckets)", digest, input->text),
                                    fewest + more, FALSE, scores[more]});
}

void hashes_try_rare(Formulas *formulas, const Input *input)
{
    Numbers numbers[G_N_ELEMENTS(RARE)];
    try_hashes(formulas, RARE, G_N_ELEMENTS(RARE), input, numbers);
    for (gsize i = 0; i < G_N_ELEMENTS(DIGESTS); i++)
        try_whole_digest(formulas, DIGESTS[i], input);
}

static void combine(guint count, const char *sign, const Numbers *a, const Numbers *b,
                    Numbers *both)
{
    for (guint i = 0; i < count; i++)
        both->of[i] =
            sign[1] == '+' ? (gint64)((guint64)a->of[i] + (guint64)b->of[i]) : a->of[i] ^ b->of[i];
}

static void try_combined_numbers(Formulas *formulas, const Input *a, const char *sign,
                                 const Input *b)
{
    const Examples *examples = formulas->examples;
    Numbers first;
    Numbers second;
    Numbers both;
    if (!a->number || !b->number || !examples_as_numbers(examples, a, &first) ||
        !examples_as_numbers(examples, b, &second))
        return;
    g_autoptr(GStringChunk) arena = g_string_chunk_new(2048);
    combine(examples->count, sign, &first, &second, &both);
    buckets_try(formulas, &both, TRUE, (const char *const[]){a->number, sign, b->number, NULL});
    Input written = {.text = arena_printf(arena, "dec(%s%s%s)", a->number, sign, b->number)};
    for (guint i = 0; i < examples->count; i++)
        written.of[i] = bytes_of(arena_printf(arena, "%" G_GINT64_FORMAT, both.of[i]));
    Hashed unused;
    hashes_try_common(formulas, &written, &unused);
}

void hashes_try_combined(Formulas *formulas, const Input *a, const Hashed *a_hashed, const Input *b,
                         const Hashed *b_hashed)
{
    guint count = formulas->examples->count;
    for (const char *const *sign = (const char *const[]){" + ", " ^ ", NULL}; *sign; sign++) {
        try_combined_numbers(formulas, a, *sign, b);
        for (guint h = 0; h < COMMON_HASHES; h++) {
            const Hash *hash = &COMMON[h];
            Numbers both;
            combine(count, *sign, &a_hashed->by[h], &b_hashed->by[h], &both);
            const char *parts[] = {"i32(",       hash->before, a->text,     hash->after, *sign,
                                   hash->before, b->text,      hash->after, NULL,        NULL};
            buckets_try(formulas, &both, TRUE, parts + 1);
            /* Java's sum of two ints wraps. */
            parts[G_N_ELEMENTS(parts) - 2] = ")";
            for (guint i = 0; i < count; i++)
                both.of[i] = (gint32)both.of[i];
            buckets_try(formulas, &both, FALSE, parts);
        }
    }
}

/* The table of salts that are a slice of something, such as the first hex digits of an MD5. */

enum {
    FIRST_TRIED = 8, /* a formula that fits none of this many examples is not tried on the others */
    SHORT_MD5_FROM = 8, /* some libraries take the 16 hex digits in the middle */
};

typedef struct {
    const char *function; /* NULL for the input itself */
    const char *form;     /* with $ for the input */
    gsize bytes;          /* of a result that is a number */
    gboolean is_reversed;
} Sliced;

static const Sliced SLICED[] = {
    {"md5", "md5($)", 0, FALSE},
    {"sha1", "sha1($)", 0, FALSE},
    {"sha256", "sha256($)", 0, FALSE},
    {"crc32", "be(crc32($),4)", 4, FALSE},
    {"jhash", "be(jhash($),4)", 4, FALSE},
    {"bhash", "be(bhash($),4)", 4, FALSE},
    {"xxh32", "be(xxh32($),4)", 4, FALSE},
    {"xxh64", "be(xxh64($),8)", 8, FALSE},
    {"murmur32", "be(murmur32($),4)", 4, FALSE},
    /* Guava gives the bytes of a hash with the lowest first. */
    {"murmur32", "rev(be(murmur32($),4))", 4, TRUE},
    {"murmur128", "rev(be(murmur128($),8))", 8, TRUE},
    {NULL, "$", 0, FALSE},
    {NULL, "rev($)", 0, TRUE},
};

typedef enum {
    AS_BYTES,
    AS_HEX,
    AS_UPPER_HEX,
    AS_COUNT
} Encoding;

typedef enum {
    SLICE_START,
    SLICE_END,
    SLICE_MIDDLE,
    SLICE_COUNT
} Slice;

static Bytes bytes_from(const Sliced *sliced, Bytes input, GStringChunk *arena)
{
    if (sliced->function) {
        Value result = call_hash(function_named(sliced->function), input, arena);
        input = sliced->bytes ? bytes_of_number(arena, (guint64)result.low, sliced->bytes)
                              : result.first;
    }
    return sliced->is_reversed ? bytes_reverse(arena, input) : input;
}

static gboolean gives(Bytes text, Encoding encoding, Slice slice, Bytes salt)
{
    gsize starts[SLICE_COUNT] = {0, text.length - salt.length, SHORT_MD5_FROM};
    if (salt.length > text.length || starts[slice] + salt.length > text.length)
        return FALSE;
    const char *from = text.data + starts[slice];
    for (gsize i = 0; i < salt.length; i++)
        if (salt.data[i] != (encoding == AS_UPPER_HEX ? g_ascii_toupper(from[i]) : from[i]))
            return FALSE;
    return TRUE;
}

/* A lookup that lacks a field of the input tries every salt, which it can do only for a number. */
static gboolean is_better_as_number(const Examples *examples, const Input *input, Encoding encoding)
{
    SaltForm form = examples->style.form;
    gsize bits = examples->layout->salt->width * (encoding == AS_BYTES ? 8 : 4);
    return __builtin_popcount(input->fields) > 1 && examples->style.base == 0 && bits < 16 &&
           1U << bits <= EVALUATOR_MAX_CHOICES &&
           (encoding == AS_BYTES ? form == SALT_BYTES : form == SALT_HEX || form == SALT_UPPER_HEX);
}

static Formula formula_for(const Examples *examples, const Sliced *sliced, const Input *input,
                           Encoding encoding, Slice slice)
{
    static const char *const around[AS_COUNT][2] = {{"", ""}, {"hex(", ")"}, {"upper(hex(", "))"}};
    gsize width = examples->layout->salt->width;
    g_autofree char *bytes = text_replace(sliced->form, "$", input->text);
    if (slice == SLICE_START && sliced->function &&
        is_better_as_number(examples, input, encoding)) {
        gsize bits = width * (encoding == AS_BYTES ? 8 : 4);
        return (Formula){.expression = g_strdup_printf("(sbe(sub(%s, 0, 2)) & 0xffff) >> %zu",
                                                       bytes, 16 - bits)};
    }
    g_autofree char *text = g_strconcat(around[encoding][0], bytes, around[encoding][1], NULL);
    gsize from = slice == SLICE_MIDDLE ? SHORT_MD5_FROM : 0;
    return (Formula){slice == SLICE_END
                         ? g_strdup_printf("sub(%s, -%zu)", text, width)
                         : g_strdup_printf("sub(%s, %zu, %zu)", text, from, from + width),
                     .is_text = TRUE};
}

static void try_slices_of(Formulas *formulas, const Sliced *sliced, const Input *input,
                          GStringChunk *arena)
{
    const Examples *examples = formulas->examples;
    guint scores[AS_COUNT][SLICE_COUNT] = {0};
    guint best = 0;
    for (guint i = 0; i < examples->count && (i < FIRST_TRIED || best * 4 >= i); i++) {
        Bytes bytes = bytes_from(sliced, input->of[i], arena);
        Bytes hex = ids_to_hex(arena, bytes, FALSE);
        for (Encoding encoding = 0; encoding < AS_COUNT; encoding++) {
            Bytes text = encoding == AS_BYTES ? bytes : hex;
            for (Slice slice = 0; slice < SLICE_COUNT; slice++) {
                guint *score = &scores[encoding][slice];
                *score += gives(text, encoding, slice, examples->salt_text[i]) ? 1 : 0;
                best = MAX(best, *score);
            }
        }
    }
    formulas->tried += 2;
    for (Encoding encoding = 0; encoding < AS_COUNT; encoding++) {
        for (Slice slice = 0; slice < SLICE_COUNT; slice++) {
            if (scores[encoding][slice] < best || !formulas_would_keep(formulas, best))
                continue;
            Formula formula = formula_for(examples, sliced, input, encoding, slice);
            formula.score = best;
            formulas_keep(formulas, formula);
            return;
        }
    }
}

void hashes_try_slices(Formulas *formulas, const Input *input)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(4096);
    for (gsize i = 0; formulas->examples->layout->salt->width && i < G_N_ELEMENTS(SLICED); i++)
        try_slices_of(formulas, &SLICED[i], input, arena);
}
