#include "keys/detect/salt/hashes.h"

#include "keys/detect/salt/buckets.h"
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

Value hashes_call(const Function *function, Bytes text, GStringChunk *arena)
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
        return hashes_call(function_named("jhash"), ids_to_hex(arena, digest, FALSE), arena).low;
    Bytes taken = hash->bytes > 0 ? bytes_head(digest, (gsize)hash->bytes)
                                  : bytes_skip(digest, digest.length - (gsize)-hash->bytes);
    return bytes_big_endian(taken, hash->take == TAKE_SIGNED);
}

/* `numbers` has room for each of the hashes. */
static void try_hashes(Formulas *formulas, const Hash *hashes, gsize count, const Input *input,
                       Numbers *numbers)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(4096);
    Value results[MOST_CLUES] = {0};
    guint clues = formulas->clues->count;
    for (gsize h = 0; h < count; h++) {
        const Hash *hash = &hashes[h];
        if (h == 0 || !g_str_equal(hash->function, hash[-1].function)) {
            const Function *function = function_named(hash->function);
            for (guint i = 0; i < clues; i++)
                results[i] = hashes_call(function, input->of[i], arena);
        }
        for (guint i = 0; i < clues; i++)
            numbers[h].of[i] = number_of(hash, &results[i], arena);
        buckets_try(formulas, &numbers[h], FALSE,
                    (const char *const[]){hash->before, input->text, hash->after, NULL});
    }
}

void hashes_try_common(Formulas *formulas, const Input *input, Hashed *hashed)
{
    Numbers numbers;
    if (input->number && clues_as_numbers(formulas->clues, input, &numbers))
        buckets_try(formulas, &numbers, FALSE, (const char *const[]){input->number, NULL});
    try_hashes(formulas, COMMON, COMMON_HASHES, input, hashed->by);
}

/* A whole digest is too long for buckets_try, so the counts just above the salts are tried. */
static void try_whole_digest(Formulas *formulas, const char *digest, const Input *input)
{
    const Clues *clues = formulas->clues;
    const Function *function = function_named(digest);
    g_autoptr(GStringChunk) arena = g_string_chunk_new(4096);
    guint scores[4] = {0};
    gint64 fewest = MAX(clues->look.highest + 1, 2);
    for (guint i = 0; i < clues->count; i++) {
        Bytes bytes = hashes_call(function, input->of[i], arena).first;
        for (gint64 more = 0; more < (gint64)G_N_ELEMENTS(scores); more++)
            scores[more] += ids_remainder(bytes, fewest + more) == clues->salt[i];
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
    const Clues *clues = formulas->clues;
    Numbers first;
    Numbers second;
    Numbers both;
    if (!a->number || !b->number || !clues_as_numbers(clues, a, &first) ||
        !clues_as_numbers(clues, b, &second))
        return;
    g_autoptr(GStringChunk) arena = g_string_chunk_new(2048);
    combine(clues->count, sign, &first, &second, &both);
    buckets_try(formulas, &both, TRUE, (const char *const[]){a->number, sign, b->number, NULL});
    Input written = {.text = arena_printf(arena, "dec(%s%s%s)", a->number, sign, b->number)};
    for (guint i = 0; i < clues->count; i++)
        written.of[i] = bytes_of(arena_printf(arena, "%" G_GINT64_FORMAT, both.of[i]));
    Hashed unused;
    hashes_try_common(formulas, &written, &unused);
}

void hashes_try_combined(Formulas *formulas, const Input *a, const Hashed *a_hashed, const Input *b,
                         const Hashed *b_hashed)
{
    guint count = formulas->clues->count;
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
