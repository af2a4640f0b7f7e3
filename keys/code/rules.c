/* any(), cat(), fmt() and optional() are in expression.c. A function that is in neither place is
 * refused. The names that the templates call are in the files that end in _helpers.c. */
#include "keys/code/rules.h"

#include <string.h>

static gboolean is_string(const Fragment *args)
{
    return args[0].held == HELD_STRING;
}

/* Each character is then one byte. */
static gboolean is_ascii(const Fragment *args)
{
    return is_string(args) && shape_is_below(&args[0].expr->shape, '\x80');
}

static gboolean pads_ascii(const Fragment *args)
{
    return is_ascii(args) && is_ascii(args + 2);
}

static gboolean is_few_digits(const Fragment *args)
{
    Shape others = args[0].expr->shape;
    shape_forbid(&others, bytes_of(G_CSET_DIGITS));
    return is_string(args) && shape_is_below(&others, '\0') && others.max_length <= 18;
}

/* Both languages would find an empty text between any two characters. */
static gboolean replaces_string(const Fragment *args)
{
    return is_string(args) && is_string(args + 1) && is_string(args + 2) &&
           expr_is_constant(args[1].expr) && args[1].expr->domain.first.length;
}

static gboolean is_natural(const Fragment *args)
{
    return args[0].expr->domain.low >= 0;
}

/* Python rounds a quotient down and Java towards zero, which is then the same. */
static gboolean divides_naturals(const Fragment *args)
{
    return is_natural(args) && is_natural(args + 1);
}

/* Python's numbers do not wrap. These say that the result fits in a long anyway. */
static gboolean sum_fits(const Fragment *args)
{
    const Value *a = &args[0].expr->domain;
    const Value *b = &args[1].expr->domain;
    gint64 sum = 0;
    return !__builtin_add_overflow(a->low, b->low, &sum) &&
           !__builtin_add_overflow(a->high, b->high, &sum);
}

static gboolean difference_fits(const Fragment *args)
{
    const Value *a = &args[0].expr->domain;
    const Value *b = &args[1].expr->domain;
    gint64 difference = 0;
    return !__builtin_sub_overflow(a->low, b->high, &difference) &&
           !__builtin_sub_overflow(a->high, b->low, &difference);
}

static double magnitude(const Fragment *arg)
{
    return MAX(-(double)arg->expr->domain.low, (double)arg->expr->domain.high);
}

static gboolean product_fits(const Fragment *args)
{
    return magnitude(args) * magnitude(args + 1) < 9e18;
}

/* Java takes a distance modulo 64. */
static gboolean is_near(const Fragment *args)
{
    return is_natural(args + 1) && args[1].expr->domain.high < 64;
}

static gboolean is_natural_and_near(const Fragment *args)
{
    return is_natural(args) && is_near(args);
}

static gboolean shifted_fits(const Fragment *args)
{
    return is_near(args) &&
           magnitude(args) * (double)((guint64)1 << args[1].expr->domain.high) < 9e18;
}

static gboolean has_no_width(const Fragment *args)
{
    return args[1].expr->domain.low == 0;
}

static const Rule RULES[] = {
    {"+", "wn", sum_fits, GIVES_LONG, "#1 + #2", "#1 + #2"},
    {"+", "wn", NULL, GIVES_LONG, "#1 + #2", "_long(#1 + #2)"},
    {"-", "wn", difference_fits, GIVES_LONG, "#1 - #2", "#1 - #2"},
    {"-", "wn", NULL, GIVES_LONG, "#1 - #2", "_long(#1 - #2)"},
    {"*", "wn", product_fits, GIVES_LONG, "#1 * #2", "#1 * #2"},
    {"*", "wn", NULL, GIVES_LONG, "#1 * #2", "_long(#1 * #2)"},
    {"/", "wn", divides_naturals, GIVES_LONG, "#1 / #2", "#1 // #2"},
    {"/", "wn", NULL, GIVES_LONG, "#1 / #2", "_divide($1, $2)"},
    {"%", "nn", divides_naturals, GIVES_INT_OF_INTS, "#1 % #2", "#1 % #2"},
    {"%", "nn", NULL, GIVES_INT_OF_INTS, "#1 % #2", "_remainder($1, $2)"},
    {"<<", "ln", shifted_fits, GIVES_LONG, "#1 << #2", "#1 << #2"},
    {"<<", "ln", NULL, GIVES_LONG, "#1 << #2", "_shift_left($1, $2)"},
    {">>", "ln", is_near, GIVES_LONG, "#1 >> #2", "#1 >> #2"},
    {">>", "ln", NULL, GIVES_LONG, "#1 >> #2", "_shift_right($1, $2)"},
    {">>>", "ln", is_natural_and_near, GIVES_LONG, "#1 >>> #2", "#1 >> #2"},
    {">>>", "ln", NULL, GIVES_LONG, "#1 >>> #2", "_shift_unsigned($1, $2)"},
    {"&", "nn", NULL, GIVES_INT_OF_INTS, "#1 & #2", "#1 & #2"},
    {"^", "nn", NULL, GIVES_INT_OF_INTS, "#1 ^ #2", "#1 ^ #2"},
    {"|", "nn", NULL, GIVES_INT_OF_INTS, "#1 | #2", "#1 | #2"},
    /* With an int as its divisor, floorMod has another type in Java 8 than in later versions. */
    {"floormod", "nl", NULL, GIVES_LONG, "Math.floorMod($1, $2)", "#1 % #2"},
    {"i32", "i", NULL, GIVES_INT, "$1", "_int($1)"},
    {"abs32", "i", NULL, GIVES_INT, "Math.abs($1)", "_abs_int($1)"},

    {"int", "s", is_few_digits, GIVES_LONG, "Long.parseLong($1)", "int($1)"},
    {"int", "s", NULL, GIVES_LONG, "parseLong($1)", "_parse_long($1)"},
    {"sbe", "b", NULL, GIVES_LONG, "readSigned($1)", "_read_signed($1)"},
    {"dec", "n", NULL, GIVES_STRING, "Long.toString($1)", "str($1)"},
    {"dec", "nn", has_no_width, GIVES_STRING, "Long.toString($1)", "str($1)"},
    {"dec", "ni", NULL, GIVES_STRING, "decimal($1, $2)", "str($1).zfill($2)"},
    {"decf", "ni", NULL, GIVES_STRING, "signAndDigits($1, $2)", "_sign_and_digits($1, $2)"},
    {"be", "ni", NULL, GIVES_BYTES, "bigEndian($1, $2)", "_big_endian($1, $2)"},
    {"sortable", "ni", NULL, GIVES_BYTES, "sortable($1, $2)", "_sortable($1, $2)"},
    {"base100", "n", NULL, GIVES_BYTES, "base100($1)", "_base100($1)"},
    {"varint", "n", NULL, GIVES_BYTES, "varint($1)", "_varint($1)"},
    {"zigzag", "n", NULL, GIVES_BYTES, "zigzag($1)", "_zigzag($1)"},
    /* A time in milliseconds has no nanoseconds. */
    {"nanos", "n", NULL, GIVES_BYTES, "new byte[4]", "bytes(4)"},
    {"invert", "b", NULL, GIVES_BYTES, "invert($1)", "_invert($1)"},
    {"asc_end", "b*", NULL, GIVES_BYTES, "ascendingEnd($*)", "_ascending_end($*)"},
    {"desc_end", "b*", NULL, GIVES_BYTES, "descendingEnd($*)", "_descending_end($*)"},

    {"len", "s", is_ascii, GIVES_INT, "#1.length()", "len($1)"},
    {"len", "b", NULL, GIVES_INT, "#1.length", "len($1)"},
    {"rev", "s", is_ascii, GIVES_STRING, "reverse($1)", "#1[::-1]"},
    {"rev", "b", NULL, GIVES_BYTES, "reverseBytes($1)", "#1[::-1]"},
    {"hex", "b", NULL, GIVES_STRING, "hex($1)", "#1.hex()"},
    {"unhex", "s", NULL, GIVES_BYTES, "unhex($1)", "_unhex($1)"},
    {"uuidbytes", "s", NULL, GIVES_BYTES, "uuidBytes($1)", "_uuid_bytes($1)"},
    {"sub", "sn", is_ascii, GIVES_STRING, "slice($1, $2, Long.MAX_VALUE)", "#1[$2:]"},
    {"sub", "snn", is_ascii, GIVES_STRING, "slice($1, $2, $3)", "#1[$2:$3]"},
    {"sub", "bn", NULL, GIVES_BYTES, "sliceBytes($1, $2, Long.MAX_VALUE)", "#1[$2:]"},
    {"sub", "bnn", NULL, GIVES_BYTES, "sliceBytes($1, $2, $3)", "#1[$2:$3]"},
    {"rpad", "sis", pads_ascii, GIVES_STRING, "padRight($1, $2, $3)", "#1.ljust($2, $3)"},
    {"rpad", "bib", NULL, GIVES_BYTES, "padBytes($1, $2, $3)", "#1.ljust($2, $3)"},
    {"replace", "sss", replaces_string, GIVES_STRING, "#1.replace($2, $3)", "#1.replace($2, $3)"},
    {"replace", "bbb", NULL, GIVES_BYTES, "replaceBytes($*)", "_replace($*)"},
    {"revdomain", "s", is_string, GIVES_STRING, "reverseDomain($1)",
     "\".\".join(#1.split(\".\")[::-1])"},
    {"revdomain", "b", NULL, GIVES_BYTES, "reverseDomain(latin1($1)).getBytes(ISO_8859_1)",
     "b\".\".join(#1.split(b\".\")[::-1])"},
    {"upper", "s", is_ascii, GIVES_STRING, "#1.toUpperCase(Locale.ROOT)", "#1.upper()"},
    {"upper", "b", NULL, GIVES_BYTES, "upperAscii($1)", "#1.upper()"},

    {"jlen", "s", NULL, GIVES_INT, "#1.length()", "len(_chars($1))"},
    {"jrev", "s", NULL, GIVES_STRING, "reverse($1)", "#1[::-1]"},
    {"jsub", "sn", NULL, GIVES_STRING, "whole(slice($1, $2, Long.MAX_VALUE))",
     "_from_chars(_chars($1)[$2:])"},
    {"jsub", "snn", NULL, GIVES_STRING, "whole(slice($*))", "_from_chars(_chars($1)[$2:$3])"},
    {"jhash", "s", NULL, GIVES_INT, "#1.hashCode()", "_hash_code(_chars($1))"},
    {"jsubhash", "sn", NULL, GIVES_INT, "slice($1, $2, Long.MAX_VALUE).hashCode()",
     "_hash_code(_chars($1)[$2:])"},
    {"jsubhash", "snn", NULL, GIVES_INT, "slice($*).hashCode()", "_hash_code(_chars($1)[$2:$3])"},
    {"oldjhash", "s", is_string, GIVES_INT, "#1.hashCode()", "_hash_code(_chars($1))"},
    {"oldjhash", "b", NULL, GIVES_INT, "decodeByteByByte($1).hashCode()",
     "_hash_code(_chars(_decode_byte_by_byte($1)))"},

    {"bhash", "b", NULL, GIVES_INT, "Arrays.hashCode($1)", "_array_hash_code($1)"},
    {"xxh32", "b", NULL, GIVES_LONG, "xxh32($1, 0)", "xxhash.xxh32_intdigest($1)"},
    {"xxh32", "bi", NULL, GIVES_LONG, "xxh32($*)", "_xxh32($*)"},
    {"xxh64", "b", NULL, GIVES_LONG, "LongHashFunction.xx().hashBytes($1)", "_xxh64($1, 0)"},
    {"xxh64", "bn", NULL, GIVES_LONG, "LongHashFunction.xx($2).hashBytes($1)", "_xxh64($*)"},
    {"xxh3", "b", NULL, GIVES_LONG, "LongHashFunction.xx3().hashBytes($1)", "_xxh3($1, 0)"},
    {"xxh3", "bn", NULL, GIVES_LONG, "LongHashFunction.xx3($2).hashBytes($1)", "_xxh3($*)"},
    {"murmur32", "b", NULL, GIVES_INT, "MurmurHash3.hash32x86($1)", "mmh3.hash($1)"},
    {"murmur128", "b", NULL, GIVES_LONG, "MurmurHash3.hash128x64($1)[0]", "mmh3.hash64($1)[0]"},
    {"crc32", "b", NULL, GIVES_LONG, "crc32($1)", "zlib.crc32($1)"},
    {"fnv32", "b", NULL, GIVES_LONG, "fnv32($1)", "_fnv32($1)"},
    {"fnv64", "b", NULL, GIVES_LONG, "fnv64($1)", "_fnv64($1)"},
    {"md5", "b", NULL, GIVES_BYTES, "digest(\"MD5\", $1)", "hashlib.md5($1).digest()"},
    {"sha1", "b", NULL, GIVES_BYTES, "digest(\"SHA-1\", $1)", "hashlib.sha1($1).digest()"},
    {"sha256", "b", NULL, GIVES_BYTES, "digest(\"SHA-256\", $1)", "hashlib.sha256($1).digest()"},
    {"bigmod", "bn", NULL, GIVES_LONG,
     "new BigInteger(1, $1).mod(BigInteger.valueOf($2)).longValue()",
     "int.from_bytes($1, \"big\") % #2"},

    /* From a string to the bytes of a field that is declared with `as`. */
    {"as text", "b", NULL, GIVES_BYTES, "$1", "$1"},
    {"as hex", "s", NULL, GIVES_BYTES, "unhex($1)", "_unhex($1)"},
    {"as uuid", "s", NULL, GIVES_BYTES, "strictUuidBytes($1)", "_strict_uuid_bytes($1)"},
    {"as double", "s", NULL, GIVES_BYTES, "doubleBytes($1)", "_double_bytes($1)"},
    {"as short", "s", NULL, GIVES_BYTES, "signedBytes($1, 2)", "_signed_bytes($1, 2)"},
    {"as int", "s", NULL, GIVES_BYTES, "signedBytes($1, 4)", "_signed_bytes($1, 4)"},
    {"as long", "s", NULL, GIVES_BYTES, "signedBytes($1, 8)", "_signed_bytes($1, 8)"},
};

const Rule *rules_find(const char *function, const Fragment *args, guint count)
{
    for (const Rule *rule = RULES; rule < RULES + G_N_ELEMENTS(RULES); rule++)
        if (g_str_equal(rule->function, function) &&
            (strchr(rule->parameters, '*') || strlen(rule->parameters) == count) &&
            (!rule->applies || rule->applies(args)))
            return rule;
    return NULL;
}
