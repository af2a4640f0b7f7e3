/* The mask hides what a query takes as a phone, and keeps what cannot be one. */
#include "keys/calls/mask.h"

#include <string.h>

#include "base/escape.h"
#include "keys/query/typed.h"
#include "keys/values/text.h"

enum {
    DIGITS_SHOWN = 3,
    CASES = 5000,
};

/* The caller frees the result. */
static char *masked(const char *text)
{
    char *copy = g_strdup(text);
    gboolean found = mask_text(copy);
    g_assert_cmpint(found, ==, !g_str_equal(copy, text));
    return copy;
}

static void test_usual_forms(void)
{
    static const char *const cases[][2] = {
        {"415-555-0123", "***-***-*123"},
        {"(415) 555-0123", "(***) ***-*123"},
        {"+1 415 555 0123", "+* *** *** *123"},
        {"415.555.0123", "***.***.*123"},
        {"+44 (0)20 7946 0958", "+** (*)** **** *958"},
        {"131_1234_1234", "***_****_*234"},
        {"131:1234:1234", "***:****:*234"},
        {"[131] 1234|1234", "[***] ****|*234"},
        {"131*1234*1234", "**********234"},
        {"131–1234–1234", "***–****–*234"},
        {"131・1234・1234", "***・****・*234"},
        {"１３１１２３４１２３４", "************************２３４"},
        {"٠٥٠١٢٣٤٥٦٧", "**************٥٦٧"},
        {"幺三一一二三四一二三四", "************************二三四"},
        {"13,112,341,234", "**,***,***,234"},
        {"555-0123", "***-*123"},
        {"555.0123", "***.*123"},
        {"32.12.34.56", "**.**.*4.56"},
        {"06.12.34.56.78", "**.**.**.*6.78"},
        {"06:12:34:56:58", "**:**:**:*6:58"},
        {"+1.41.55.120", "+*.**.**.120"},
        {"+49 2012-12-13", "+** ****-*2-13"},
        {"0120-12-3456", "****-**-*456"},
        {"1311234 1234", "******* *234"},
        {"tel:415-555-0123x12", "tel:***-***-*123x12"},
        {"131\\xA01234 1234", "***\\xA0**** *234"},
        {"030\\x5C/1234-567", "***\\x5C/****-567"},
        {"415&nbsp;555%2D0123", "***&nbsp;***%2D*123"},
        {"%28415%29%20555-0123", "%*****%**%*****-*123"},
        {"C:\\x5Cu13112341234", "C:\\x5Cu********234"},
        {"5f3a9c0d131123412341550031132000", "5f3a9c0d*********************000"},
        {"233_13112341234_2019-02-13 12:12:12_15912345678_1_0060",
         "233_********234_2019-02-13 12:12:12_********678_1_0060"},
        {"415-555-0123 2019-02", "***-***-*123 2019-02"},
        {"rs-12,16020,1700000000000", "rs-12,16020,**********000"},
        {"\\x00\\x00\\x00\\x03\\x0D\\x8E\\xC2", "\\x00************************"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *once = masked(cases[i][0]);
        g_autofree char *twice = masked(once);
        g_assert_cmpstr(once, ==, cases[i][1]);
        g_assert_cmpstr(twice, ==, once);
    }
}

static void test_what_stays_readable(void)
{
    static const char *const texts[] = {
        "2019-02-13",
        "2019-02-13 12:12:12.123456789",
        "2019-02-13T12:12:12+08:00",
        "1500-01-01 00:00:00..9999-12-31",
        "2019-01..2019-03, 2019/05",
        "233_2019-02-13",
        "region 12 2019-02-13 12:12",
        "13/02/2019 and 02/13/2019",
        "Feb 13 12:12:12 2019",
        "2019年2月13日",
        "from 00:42:10 - 01:15:00",
        "1,234,567 rows",
        "123,456 (12.5%)",
        "12345.67 and 116.397128",
        "512.0M of 1,024 regions",
        "192.168.100.101:16020, 10.12.34.56:16020",
        "hb-rs-101:16020",
        "ip-172-31-12-134.ec2.internal",
        "HBase 2.6.1",
        "move '5f3a1234567890d0c1b2a39485766f01', '10.0.0.1,16020,1700000000000'",
        "16020 55f3a1234567890d0c1b2a39485766f0",
    };
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autofree char *shown = masked(texts[i]);
        g_assert_cmpstr(shown, ==, texts[i]);
    }
}

/* The mask passes over most text quickly, and must find its place again before each of these. */
static void test_after_other_text(void)
{
    static const char *const cases[][2] = {
        {"abc1234567 ab123456 a1b2c3d4e5f6a7b8", "abc****567 ab123456 a1b2c3d4e5f6a7b8"},
        {"abcdefabcdefabcdefabcdef12345678", "abcdefabcdefabcdefabcdef12345678"},
        {"fabcdefabcdefabcdefabcdef12345678", "fabcdefabcdefabcdefabcdef*****678"},
        {"xabcdefabcdefabcdefabcdef12345678", "xabcdefabcdefabcdefabcdef*****678"},
        {"12:34a1234567890d0c1b2a39485766f01f", "12:34a*******890d0c1b2a*****766f01f"},
        {"'host-1,16020,1700000000000'", "'host-1,16020,1700000000000'"},
        {"555%2C0123 and 555&nbsp;0123", "***%2C*123 and ***&nbsp;*123"},
        {"555\\xAB0123", "***\\xAB*123"},
        {"555\\x410123", "555\\x410123"},
        {"555=0123 or 555\"0123", "555=0123 or 555\"0123"},
        {"on 2019-02-13T12:12:12 to 555 0123", "on 2019-02-13T12:12:12 to *** *123"},
    };
    static const char *const leads[] = {"", "x ", "order 123456 of 2019 ", "it's 5% & 中 "};
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        for (gsize j = 0; j < G_N_ELEMENTS(leads); j++) {
            g_autofree char *text = g_strconcat(leads[j], "is ", cases[i][0], NULL);
            g_autofree char *expected = g_strconcat(leads[j], "is ", cases[i][1], NULL);
            g_autofree char *shown = masked(text);
            g_assert_cmpstr(shown, ==, expected);
        }
}

/* Every character that a query takes in a phone, as a digit or between digits. */
typedef struct {
    GArray *digits, *separators; /* of gunichar */
} Alphabet;

static gsize count_query_digits(const char *text)
{
    g_autofree char *phone = typed_phone(text, NULL, NULL);
    return phone ? strlen(phone) : 0;
}

static Alphabet ask_the_query(void)
{
    Alphabet alphabet = {g_array_new(FALSE, FALSE, sizeof(gunichar)),
                         g_array_new(FALSE, FALSE, sizeof(gunichar))};
    for (gunichar c = 1; c <= 0x10FFFF; c++) {
        if (!g_unichar_isdefined(c) || g_unichar_type(c) == G_UNICODE_PRIVATE_USE)
            continue;
        char text[10] = "1";
        text[1 + g_unichar_to_utf8(c, text + 1)] = '2';
        gsize digits = count_query_digits(text);
        if (digits)
            g_array_append_val(digits > 2 ? alphabet.digits : alphabet.separators, c);
    }
    return alphabet;
}

static char *as_json_escapes(const char *text)
{
    g_autofree gunichar2 *units = g_utf8_to_utf16(text, -1, NULL, NULL, NULL);
    GString *out = g_string_new(NULL);
    for (const gunichar2 *unit = units; *unit; unit++)
        g_string_append_printf(out, *unit >= ' ' && *unit <= '~' ? "%c" : "\\u%04x", *unit);
    return g_string_free(out, FALSE);
}

/* No more digits are left than the mask shows, once the escapes are undone. */
static void assert_hidden(const char *phone, const char *escaped)
{
    g_autofree char *shown = masked(escaped);
    g_autoptr(GString) bytes = g_string_new(NULL);
    g_assert_true(text_encode(shown, NULL, bytes));
    g_autofree char *valid = g_utf8_make_valid(bytes->str, (gssize)bytes->len);
    gsize left = 0;
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        char letter[8] = "";
        gunichar c = g_utf8_get_char(at);
        /* The surrogate pairs that begin with \ud835 are the digits of mathematics. */
        if (c == '\\' && strspn(at + 1, "u") == 1) {
            g_autofree char *hex = g_strndup(at + 2, 4);
            c = (gunichar)g_ascii_strtoull(hex, NULL, 16);
            c = c == 0xD835 ? '0' : c;
            at += 1 + strlen(hex);
        }
        g_unichar_to_utf8(g_unichar_validate(c) ? c : ' ', letter);
        left += count_query_digits(letter);
    }
    if (left > DIGITS_SHOWN)
        g_error("%s is masked as %s", phone, shown);
}

static void assert_hidden_in_each_form(const char *phone)
{
    g_autofree char *json = as_json_escapes(phone);
    g_autofree char *in_json = escape(bytes_of(json), ESCAPE_VALUE);
    assert_hidden(phone, in_json);
    for (EscapeStyle style = ESCAPE_KEY; style <= ESCAPE_VALUE; style++) {
        g_autofree char *escaped = escape(bytes_of(phone), style);
        assert_hidden(phone, escaped);
    }
}

static gunichar pick(GRand *random, const GArray *all, const char *usual)
{
    if (g_rand_int_range(random, 0, 4))
        return (gunichar)usual[g_rand_int_range(random, 0, (gint32)strlen(usual))];
    return g_array_index(all, gunichar, g_rand_int_range(random, 0, (gint32)all->len));
}

static void make_phone(GRand *random, const Alphabet *alphabet, GString *phone)
{
    g_string_assign(phone, g_rand_boolean(random) ? "+" : "");
    for (int left = g_rand_int_range(random, 10, 13); left > 0;) {
        for (int count = g_rand_int_range(random, 1, 6); count > 0 && left > 0; count--, left--)
            g_string_append_unichar(phone, pick(random, alphabet->digits, G_CSET_DIGITS));
        for (int count = g_rand_int_range(random, 1, 3); count > 0; count--)
            g_string_append_unichar(phone, pick(random, alphabet->separators, " -()./,"));
    }
}

static void test_whatever_a_query_takes(void)
{
    Alphabet alphabet = ask_the_query();
    g_autoptr(GRand) random = g_rand_new_with_seed(6);
    g_autoptr(GString) phone = g_string_new(NULL);
    g_assert_cmpuint(alphabet.digits->len, >, 100);
    g_assert_cmpuint(alphabet.separators->len, >, 100);
    for (guint i = 0; i < alphabet.separators->len; i++) {
        g_string_assign(phone, "55-5");
        g_string_append_unichar(phone, g_array_index(alphabet.separators, gunichar, i));
        assert_hidden_in_each_form(g_string_append(phone, "0123")->str);
    }
    for (guint i = 0; i < alphabet.digits->len; i++) {
        g_string_assign(phone, "555");
        g_string_append_unichar(phone, g_array_index(alphabet.digits, gunichar, i));
        assert_hidden_in_each_form(g_string_append(phone, "123")->str);
    }
    guint taken = 0;
    for (int i = 0; i < CASES; i++) {
        make_phone(random, &alphabet, phone);
        if (count_query_digits(phone->str)) {
            assert_hidden_in_each_form(phone->str);
            taken++;
        }
    }
    g_assert_cmpuint(taken, >, CASES / 2);
    g_array_unref(alphabet.digits);
    g_array_unref(alphabet.separators);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/mask/forms", test_usual_forms);
    g_test_add_func("/mask/readable", test_what_stays_readable);
    g_test_add_func("/mask/after-other-text", test_after_other_text);
    g_test_add_func("/mask/query", test_whatever_a_query_takes);
    return g_test_run();
}
