/* Reading varints and the lengths of texts: what is damaged never gives a wrong value. */
#include "base/escape.h"
#include "keys/language/decode.h"
#include "keys/language/encode.h"
#include "keys/language/plan.h"
#include "keys/parse/parse.h"

static Scheme *scheme_with_key(const char *key)
{
    g_autofree char *text = g_strconcat(
        "field n int\nfield m int\nfield a text\nfield b text\nfield k int 0..9 null\n", key, NULL);
    g_autoptr(GError) error = NULL;
    Scheme *scheme = scheme_parse("packed", bytes_of(text), NULL, &error);
    g_assert_no_error(error);
    return scheme;
}

/* The values that the key holds, or "none". */
static char *values_in(const Scheme *scheme, const char *escaped)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(64);
    Bytes key;
    Decoded decoded;
    g_assert_true(escape_parse(arena, escaped, &key, NULL));
    if (!decode_key(scheme, key, arena, &decoded))
        return g_strdup("none");
    GString *text = g_string_new(decoded.ambiguous ? "ambiguous" : "");
    for (int i = 0; i < scheme->field_count; i++)
        if (record_get(&decoded.record, i))
            value_append(g_string_append(text, text->len ? " " : ""), &decoded.record.values[i]);
    return g_string_free(text, FALSE);
}

static void test_readings(void)
{
    static const struct {
        const char *scheme, *key, *expected;
    } examples[] = {
        {"key {varint(n)}{zigzag(m)}{a}", "\\xAC\\x02\\x03\\x80x", "300 -2 \"\\x80x\""},
        {"key {varint(n)}", "\\xFF\\xFF\\xFF\\xFF\\xFF\\xFF\\xFF\\xFF\\xFF\\x01", "-1"},
        {"key {varint(n)}", "\\xFF\\xFF\\xFF\\xFF\\xFF\\xFF\\xFF\\xFF\\xFF\\x02", "none"},
        {"key {varint(n)}", "\\x80\\x00", "none"},
        {"key {varint(n)}", "\\x80", "none"},
        {"key {varint(i32(n))}", "\\x80\\x80\\x80\\x80\\x10", "none"},
        {"key {hex(zigzag(n))}{a}", "ac0201", "150 \"01\""},
        {"key {a}{varint(n)}", "x\\xAC\\x02", "ambiguous 2 \"x\\xAC\""},
        {"key {varint(len(a))}{a}{b}", "\\x02xyz", "\"xy\" \"z\""},
        {"key {varint(len(a))}{a}", "\\x02xyz", "none"},
        {"key {zigzag(1 + len(a))}{a}{b}", "\\x04xyz", "\"x\" \"yz\""},
        {"key {a}{b}{be(len(b) - 1,1)}", "xyz\\x01", "\"x\" \"yz\""},
        {"key {dec(len(cat(a,varint(n))),1)}{a}{varint(n)}{b}", "2xyz", "121 \"x\" \"z\""},
        {"let salt = len(a)\nkey {varint(salt)}{a}", "\\x02xyz", "\"xyz\""},
        {"key {optional(cat(\"\\x08\",varint(k)))}\\x10{varint(n)}", "\\x10\\x05", "5"},
        {"key {optional(cat(\"\\x08\",varint(k)))}\\x10{varint(n)}", "\\x08\\x01\\x10\\x05", "5 1"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(examples); i++) {
        g_autoptr(Scheme) scheme = scheme_with_key(examples[i].scheme);
        g_autofree char *values = values_in(scheme, examples[i].key);
        g_assert_cmpstr(values, ==, examples[i].expected);
    }
}

static void test_a_length_that_wraps(void)
{
    g_autoptr(Scheme) scheme = scheme_with_key("key {be(len(a),1)}{a}");
    g_autofree char *text = g_strnfill(258, 'x');
    g_autofree char *key = g_strconcat("\\x02", text, NULL);
    g_autofree char *expected = g_strconcat("\"", text, "\"", NULL);
    g_autofree char *values = values_in(scheme, key);
    g_assert_cmpstr(values, ==, expected);
}

static void test_any_bytes_that_decode_encode_to_themselves(void)
{
    static const char *const keys[] = {
        "key {varint(n)}{zigzag(m)}",
        "key {zigzag(n - 5)}{a}",
        "key {varint(len(a))}{a}{varint(i32(n))}",
        "key {rev(varint(n))}{invert(zigzag(m))}",
    };
    static const char common[] = "\x00\x01\x02\x7F\x80\x80\x81\xFF\xFF";
    g_autoptr(GRand) random = g_rand_new_with_seed(23);
    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++) {
        g_autoptr(Scheme) scheme = scheme_with_key(keys[i]);
        g_autoptr(GStringChunk) arena = g_string_chunk_new(4096);
        guint decoded_count = 0;
        for (guint round = 0; round < 20000; round++) {
            char bytes[13];
            for (gsize at = 0; at < sizeof bytes; at++)
                bytes[at] = common[g_rand_int_range(random, 0, sizeof common - 1)];
            Bytes key = {bytes, (gsize)g_rand_int_range(random, 1, sizeof bytes + 1)};
            Decoded decoded;
            EncodedKey again;
            if (!decode_key(scheme, key, arena, &decoded))
                continue;
            decoded_count++;
            if (!encode_key(scheme, &decoded.record, 0, arena, &again, NULL) ||
                !bytes_equal(again.key, key))
                g_error("%s misreads %s", keys[i], escape(key, ESCAPE_KEY));
        }
        g_assert_cmpuint(decoded_count, >, 200);
    }
}

static void test_a_short_range_has_a_scan_for_each_number(void)
{
    g_autoptr(Scheme) scheme = scheme_with_key("key {varint(n)}{zigzag(m)}{a}");
    Record query = {0};
    record_set(&query, 0, value_range(120, 139));
    record_set(&query, 1, value_range(0, 99));
    g_autoptr(Plan) few = plan_new(scheme, &query, NULL);
    g_assert_cmpint(few->reach, ==, PLAN_BOUNDED);
    g_assert_cmpuint(few->scans->len, ==, 20);
    record_set(&query, 0, value_range(0, 100000));
    g_autoptr(Plan) many = plan_new(scheme, &query, NULL);
    g_assert_cmpint(many->reach, ==, PLAN_WHOLE_TABLE);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/packed/readings", test_readings);
    g_test_add_func("/packed/a-length-that-wraps", test_a_length_that_wraps);
    g_test_add_func("/packed/encode-to-themselves",
                    test_any_bytes_that_decode_encode_to_themselves);
    g_test_add_func("/packed/short-range", test_a_short_range_has_a_scan_for_each_number);
    return g_test_run();
}
