/* The scheme language: what expressions come to, and how mistakes are reported. */
#include <string.h>

#include "base/escape.h"
#include "keys/language/encode.h"
#include "keys/parse/parse.h"

typedef struct {
    const char *source;
    const char *expected;
} Example;

/* The key of `template` where n is 7 and s is "abc", or "error: " and the reason. */
static char *key_of(const char *template)
{
    g_autofree char *text =
        g_strdup_printf("field n int\nfield s text\nkey %s{sub(s,0,n-7)}", template);
    g_autoptr(GError) error = NULL;
    g_autoptr(GStringChunk) arena = g_string_chunk_new(64);
    g_autoptr(Scheme) scheme = scheme_parse("x.scheme", bytes_of(text), NULL, &error);
    Record record = {0};
    record_set(&record, 0, value_number(7));
    record_set(&record, 1, value_text(bytes_of("abc")));
    g_autoptr(GArray) keys = scheme ? encode_keys(scheme, &record, arena, &error) : NULL;
    return keys ? escape(g_array_index(keys, EncodedKey, 0).key, ESCAPE_KEY)
                : g_strconcat("error: ", error->message, NULL);
}

static void check_keys(const Example *examples, gsize count)
{
    for (gsize i = 0; i < count; i++) {
        g_autofree char *key = key_of(examples[i].source);
        g_assert_cmpstr(key, ==, examples[i].expected);
    }
}

static void test_java_arithmetic(void)
{
    static const Example examples[] = {
        {"{dec(1 + n * 2)}", "15"},
        {"{dec(1 << n - 5 | 1)}", "5"},
        {"{dec(n ^ 1 & 2)}", "7"},
        {"{dec(n - 2 - 3)}", "2"},
        {"{dec(-n % 4)} {dec(n % -4)} {dec(-n / 2)}", "-3 3 -3"},
        {"{dec(MAX + n)}", "-9223372036854775802"},
        {"{dec(MIN / (6 - n))} {dec(MIN % (6 - n))}", "-9223372036854775808 0"},
        {"{dec(-n >> 1)} {dec(-n >>> 60)} {dec(n << 65)}", "-4 15 14"},
        {"{dec(i32(0xFFFFFFF0 + n))} {dec(floormod(-n, 4))}", "-9 1"},
    };
    check_keys(examples, G_N_ELEMENTS(examples));
}

static void test_text(void)
{
    static const Example examples[] = {
        {"{dec(n * 1000, 2)} {dec(-n, 3)} {decf(-n, 3)}", "7000 -07 -007"},
        {"{be(-n, 2)}{hex(be(n, 2))}", "\\xFF\\xF90007"},
        {"{rev(s)}{sub(s, -2)}{sub(s, 1, 99)}{sub(s, 2, 1)}", "cbabcbc"},
        {"{rpad(s, 5, \".\")}{replace(s, \"a\", \"b\", \"b\", \"xy\")}", "abc..xyxyc"},
        {"\\x7B{dec(int(\"012\") + sbe(\"\\xFF\"))}\\x7d", "{11}"},
        {"{fmt(n, \"yyyy-MM-dd HH:mm:ss.SSS\")}", "1970-01-01 00:00:00.007"},
        {"{unhex(cat(s, \"0\"))}{upper(s)}{revdomain(cat(s, \".b.org\"))}",
         "\\xAB\\xC0ABCorg.b.abc"},
        {"{hex(sub(sha1(s), 0, 4))} {hex(sub(sha256(s), 0, 4))}", "a9993e36 ba7816bf"},
        {"{dec(bigmod(s, 1000))}", "179"},
    };
    check_keys(examples, G_N_ELEMENTS(examples));
}

/* The first two are in protobuf's own guide to its encoding. */
static void test_varints(void)
{
    static const Example examples[] = {
        {"{hex(varint(n + 143))}", "9601"},
        {"{hex(varint(5 - n))}", "feffffffffffffffff01"},
        {"{hex(varint(n - 7))} {hex(varint(n + 120))} {hex(varint(n + 121))}", "00 7f 8001"},
        {"{hex(zigzag(6 - n))} {hex(zigzag(n - 6))} {hex(zigzag(n + 57))}", "01 02 8001"},
        {"{hex(zigzag(MIN))} {hex(zigzag(MAX))}", "ffffffffffffffffff01 feffffffffffffffff01"},
    };
    check_keys(examples, G_N_ELEMENTS(examples));
}

static void test_failures(void)
{
    static const Example examples[] = {
        {"{dec(1 / (n - 7))}", "zero"},
        {"{dec(int(s))}", "abc"},
        {"{unhex(s)}", "pairs of hex digits"},
        {"{uuidbytes(s)}", "needs a UUID"},
        {"{dec(bigmod(s, 0))}", "from 1 to"},
        {"{n}", "x.scheme:3:6: this is a number"},
        {"{dec(m)}", "x.scheme:3:10: 'm' is neither a field"},
        {"{sha(s)}", "no function 'sha'"},
        {"{dec(s)}", "number"},
        {"{dec(n}", "expected ')'"},
        {"{dec(99999999999999999999)}", "not a 64-bit number"},
        {"{fmt(n, \"YYYY\")}", "yyyy"},
        {"\\q", "backslash"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(examples); i++) {
        g_autofree char *key = key_of(examples[i].source);
        if (!g_str_has_prefix(key, "error: ") || !strstr(key, examples[i].expected))
            g_test_fail_printf("%s: %s", examples[i].source, key);
    }
}

static void test_statement_mistakes(void)
{
    static const Example examples[] = {
        {"field a text\nkye {a}", "x.scheme:2:1: unknown statement 'kye'"},
        {"field a txt", "    field a txt\n            ^"},
        {"field a text", "no key statement"},
        {"field a text\nkey {a}\nkey {a}", "only one key"},
        {"field a text\nfield a int", "already defined"},
        {"zone GMT+8", "unknown zone"},
        {"field a text\nkey {a}\nduration a", "type int"},
        {"field a text\nkey {a}\nsplits {a} for i in 0..1", "cannot use a field"},
        {"field a text\nkey {a}\nsplits hex 99999999", "regions"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(examples); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(scheme_parse("x.scheme", bytes_of(examples[i].source), NULL, &error));
        if (!strstr(error->message, examples[i].expected))
            g_test_fail_printf("%s: %s", examples[i].source, error->message);
    }
}

/* Each of these would take for ever, or the whole stack, if it were worked out. */
static void test_runaway_schemes(void)
{
    g_autoptr(GString) doubling = g_string_new("field a0 int\n");
    for (int i = 1; i <= 80; i++)
        g_string_append_printf(doubling, "let a%d = a%d + a%d\n", i, i - 1, i - 1);
    g_string_append(doubling, "key {dec(a80)}");
    g_autofree char *brackets = g_strnfill(30000, '(');
    g_autofree char *nested = g_strconcat("field a int\nlet b = ", brackets, NULL);
    g_assert_null(scheme_parse("x", bytes_of_string(doubling), NULL, NULL));
    g_assert_null(scheme_parse("x", bytes_of(nested), NULL, NULL));
}

static void test_escapes_lose_nothing(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GStringChunk) arena = g_string_chunk_new(64);
    for (int round = 0; round < 20000; round++) {
        char data[6];
        for (gsize i = 0; i < sizeof data; i++)
            data[i] = (char)g_rand_int(random);
        g_autofree char *text =
            escape((Bytes){data, sizeof data}, round % 2 ? ESCAPE_KEY : ESCAPE_VALUE);
        g_assert_true(g_utf8_validate(text, -1, NULL));
        for (const char *at = text; *at; at = g_utf8_next_char(at))
            g_assert_true(g_unichar_isprint(g_utf8_get_char(at)));
        Bytes back;
        g_assert_true(escape_parse(arena, text, &back, NULL));
        g_assert_true(bytes_equal(back, (Bytes){data, sizeof data}));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/language/java-arithmetic", test_java_arithmetic);
    g_test_add_func("/language/text", test_text);
    g_test_add_func("/language/varints", test_varints);
    g_test_add_func("/language/failures", test_failures);
    g_test_add_func("/language/statement-mistakes", test_statement_mistakes);
    g_test_add_func("/language/runaway-schemes", test_runaway_schemes);
    g_test_add_func("/language/escapes-lose-nothing", test_escapes_lose_nothing);
    return g_test_run();
}
