#include "keys/language/functions/hashes.h"

#include <murmurhash.h>
#include <xxhash.h>
#include <zlib.h>

#include "keys/language/expr/function.h"
#include "keys/language/functions/java_string.h"

static const char *data(const Call *call)
{
    return call_text(call).length ? call_text(call).data : "";
}

static guint length(const Call *call)
{
    return (guint)call_text(call).length;
}

static guint64 seed(const Call *call)
{
    return call->expr->arg_count > 1 ? (guint64)call->args[1].low : 0;
}

static Value unsigned32(const Call *call G_GNUC_UNUSED)
{
    return value_range(0, G_MAXUINT32);
}

static Value xxh32(const Call *call)
{
    return value_number(XXH32(data(call), length(call), (guint32)seed(call)));
}

static Value xxh64(const Call *call)
{
    return value_number((gint64)XXH64(data(call), length(call), seed(call)));
}

static Value xxh3(const Call *call)
{
    return value_number((gint64)XXH3_64bits_withSeed(data(call), length(call), seed(call)));
}

/* Arrays.hashCode(byte[]) */
static Value array_hash(const Call *call)
{
    guint32 hash = 1;
    for (guint i = 0; i < length(call); i++)
        hash = 31 * hash + (guint32)bytes_big_endian((Bytes){data(call) + i, 1}, TRUE);
    return value_number((gint32)hash);
}

static Value murmur32(const Call *call)
{
    uint32_t hash = 0;
    lmmh_x86_32(data(call), length(call), 0, &hash);
    return value_number((gint32)hash);
}

static Value murmur128(const Call *call)
{
    uint64_t hash[2];
    lmmh_x64_128(data(call), length(call), 0, hash);
    return value_number((gint64)hash[0]);
}

static Value crc(const Call *call)
{
    return value_number((gint64)crc32(0, (const Bytef *)data(call), length(call)));
}

static guint64 fnv_1a(const Call *call, guint64 hash, guint64 prime)
{
    for (guint i = 0; i < length(call); i++)
        hash = (hash ^ (guint8)data(call)[i]) * prime;
    return hash;
}

static Value fnv32(const Call *call)
{
    return value_number((guint32)fnv_1a(call, 0x811C9DC5, 0x01000193));
}

static Value fnv64(const Call *call)
{
    return value_number((gint64)fnv_1a(call, 0xCBF29CE484222325, 0x100000001B3));
}

static GChecksumType digest_type(const Expr *call)
{
    if (expr_calls(call, "md5"))
        return G_CHECKSUM_MD5;
    return expr_calls(call, "sha1") ? G_CHECKSUM_SHA1 : G_CHECKSUM_SHA256;
}

static Value digest(const Call *call)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(digest_type(call->expr));
    guint8 bytes[32];
    gsize size = sizeof bytes;
    g_checksum_update(checksum, (const guchar *)data(call), length(call));
    g_checksum_get_digest(checksum, bytes, &size);
    return value_text(bytes_copy(call->arena, (Bytes){(const char *)bytes, size}));
}

static Shape shape_of_digest(const Expr *call)
{
    gsize length = (gsize)g_checksum_type_get_length(digest_type(call));
    return shape_new(length, length, NULL);
}

const Function HASH_FUNCTIONS[] = {
    {FUNCTION_TO_NUMBER("xxh32", "sn", 1), .apply = xxh32, .bound = unsigned32},
    {FUNCTION_TO_NUMBER("xxh64", "sn", 1), .apply = xxh64},
    {FUNCTION_TO_NUMBER("xxh3", "sn", 1), .apply = xxh3},
    {FUNCTION_TO_NUMBER("jhash", "s", 1), .apply = java_string_hash, .bound = function_any_int},
    {FUNCTION_TO_NUMBER("bhash", "s", 1), .apply = array_hash, .bound = function_any_int},
    {FUNCTION_TO_NUMBER("murmur32", "s", 1), .apply = murmur32, .bound = function_any_int},
    {FUNCTION_TO_NUMBER("murmur128", "s", 1), .apply = murmur128},
    {FUNCTION_TO_NUMBER("crc32", "s", 1), .apply = crc, .bound = unsigned32},
    {FUNCTION_TO_NUMBER("fnv32", "s", 1), .apply = fnv32, .bound = unsigned32},
    {FUNCTION_TO_NUMBER("fnv64", "s", 1), .apply = fnv64},
    {FUNCTION_TO_TEXT("md5", "s", 1, shape_of_digest), .apply = digest},
    {FUNCTION_TO_TEXT("sha1", "s", 1, shape_of_digest), .apply = digest},
    {FUNCTION_TO_TEXT("sha256", "s", 1, shape_of_digest), .apply = digest},
    {0},
};
