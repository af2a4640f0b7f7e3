#include "keys/values/types.h"

#include <string.h>

#include "base/error.h"
#include "keys/values/decimal.h"
#include "keys/values/integers.h"
#include "keys/values/json.h"
#include "keys/values/ordered.h"
#include "keys/values/phoenix.h"
#include "keys/values/protobuf.h"
#include "keys/values/reals.h"
#include "keys/values/text.h"
#include "keys/values/text_number.h"
#include "keys/values/times.h"

#define CODEC(name) .decode = name##_decode, .encode = name##_encode
#define GUESSED(name) CODEC(name), .recognize = name##_recognize
#define LOSSY .is_lossy = TRUE
#define COMPARED(how) .compared = COMPARED_##how

const BaseType BASE_TYPES[] = {
    {"text", "any bytes", CODEC(text), COMPARED(AS_BYTES)},
    {"hex", "any bytes", CODEC(hex), .hides_digits = TRUE, COMPARED(AS_BYTES)},
    {"bytes", "any bytes", .decode = escaped_decode, .encode = text_encode, COMPARED(AS_BYTES)},
    {"json", "JSON in UTF-8, nested at most 64 deep", GUESSED(json), LOSSY, .in_text = TRUE,
     COMPARED(NEVER)},
    {"bool", "1 byte", 1, GUESSED(boolean), LOSSY, COMPARED(AS_TRUTH)},
    {"number", "any bytes", GUESSED(number), LOSSY},
    {"uuid", "16 bytes", 16, GUESSED(uuid), .hides_digits = TRUE, COMPARED(AS_BYTES)},
    {"ordered", "whole values of HBase's OrderedBytes", .decode = ordered_decode,
     .recognize = ordered_recognize, LOSSY, COMPARED(AS_EACH_VALUE_IS)},
    {"protobuf", "a whole message", GUESSED(protobuf), LOSSY, COMPARED(NEVER)},
    {"float", "4 bytes", 4, GUESSED(real)},
    {"double", "8 bytes", 8, GUESSED(real)},
    {"millis", "8 bytes or digits, for a time before the year 10000", GUESSED(millis), LOSSY,
     .in_text = TRUE, .is_time = TRUE, .hides_digits = TRUE},
    {"seconds", "4 bytes, 8 bytes or digits, for a time before the year 10000", GUESSED(seconds),
     LOSSY, .in_text = TRUE, .is_time = TRUE, .hides_digits = TRUE},
    {"short", "2 bytes", 2, GUESSED(integer)},
    {"int", "4 bytes", 4, GUESSED(integer)},
    {"long", "8 bytes", 8, GUESSED(integer)},
    {"decimal", "a 4-byte scale of at most 1,000, and then 1 to 1,000 bytes", GUESSED(decimal)},
    {0},
};
const BaseType *const TEXT_TYPE = &BASE_TYPES[0];
const BaseType *const HEX_TYPE = &BASE_TYPES[1];
const BaseType *const BYTES_TYPE = &BASE_TYPES[2];

/* Such a cell is shown as text anyway, so only a condition needs this type. */
static const BaseType TEXT_NUMBER_TYPES[] = {
    {"text-number", "a number in text, such as -12.5", CODEC(text_number), .in_text = TRUE},
    {0},
};
const BaseType *const TEXT_NUMBER_TYPE = TEXT_NUMBER_TYPES;

static gboolean fail_unknown(const char *name, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (const BaseType *base = BASE_TYPES; base->name; base++)
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", base->name);
    g_string_append_printf(names, ", %s", TEXT_NUMBER_TYPE->name);
    for (const Compression *compression = COMPRESSIONS; compression->name; compression++)
        g_string_append_printf(names, ", %s:TYPE", compression->name);
    return user_fail(error,
                     "there is no type '%s'; the types are %s, and phoenix-bigint and its like",
                     name, names->str);
}

gboolean cell_type_parse(const char *name, CellType *type, GError **error)
{
    const char *inner = name;
    gsize length = strcspn(name, ":");
    *type = (CellType){0};
    for (const Compression *compression = COMPRESSIONS; compression->name; compression++) {
        if (length == strlen(compression->name) &&
            g_ascii_strncasecmp(name, compression->name, length) == 0) {
            type->compression = compression;
            inner = name[length] ? name + length + 1 : TEXT_TYPE->name;
        }
    }
    static const BaseType *const tables[] = {BASE_TYPES, TEXT_NUMBER_TYPES, PHOENIX_TYPES};
    for (gsize i = 0; i < G_N_ELEMENTS(tables); i++)
        for (const BaseType *base = tables[i]; base->name; base++)
            if (g_ascii_strcasecmp(inner, base->name) == 0)
                type->base = base;
    return type->base || fail_unknown(name, error);
}

char *cell_type_name(CellType type)
{
    return type.compression ? g_strjoin(":", type.compression->name, type.base->name, NULL)
                            : g_strdup(type.base->name);
}

char *cell_type_stored(CellType type)
{
    if (!type.compression)
        return g_strdup(type.base->stored);
    return g_strdup_printf("%s data that holds at most %d MB: %s", type.compression->name,
                           UNPACKED_MAX_SIZE >> 20, type.base->stored);
}

gboolean cell_type_equal(CellType a, CellType b)
{
    return a.base == b.base && a.compression == b.compression;
}

gboolean cell_type_is_plain(CellType type)
{
    return type.base == TEXT_TYPE && !type.compression;
}

gboolean cell_type_keeps_bytes(CellType type)
{
    return type.base->encode && !type.base->is_lossy && !type.compression;
}

static gboolean has_width(const BaseType *base, Bytes bytes)
{
    return !base->width || bytes.length == base->width;
}

TypedKind cell_type_decode(CellType type, Bytes bytes, GTimeZone *zone, GString *out)
{
    g_autoptr(GString) unpacked = type.compression ? g_string_new(NULL) : NULL;
    if (unpacked && !type.compression->unpack(bytes, unpacked))
        return TYPED_MISFIT;
    bytes = unpacked ? bytes_of_string(unpacked) : bytes;
    if (!has_width(type.base, bytes))
        return TYPED_MISFIT;
    gsize start = out->len;
    TypedKind kind = type.base->decode(bytes, &(CodecOptions){type.base->width, zone}, out);
    if (kind == TYPED_MISFIT)
        g_string_truncate(out, start);
    return kind;
}

gboolean cell_type_encode(CellType type, const char *text, GTimeZone *zone, GString *out,
                          GError **error)
{
    g_autoptr(GString) plain = g_string_new(NULL);
    g_autoptr(GString) packed = g_string_new(NULL);
    if (!type.base->encode)
        return user_fail(error, "values of type %s can be read, but not written", type.base->name);
    if (!type.base->encode(text, &(CodecOptions){type.base->width, zone}, plain))
        return user_fail(error, "'%s' is not a value of type %s", text, type.base->name);
    if (type.compression)
        type.compression->pack(bytes_of_string(plain), packed);
    bytes_append(out, bytes_of_string(type.compression ? packed : plain));
    return TRUE;
}

int base_type_recognize(const BaseType *base, const Cell *cell)
{
    if (!base->recognize || !cell->value.length)
        return EVIDENCE_NONE;
    return has_width(base, cell->value) ? base->recognize(cell) : EVIDENCE_AGAINST;
}
