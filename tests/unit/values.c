/* Value types: against bytes that Java wrote, at their limits, and under a mask. */
#include <string.h>

#include "keys/calls/mask.h"
#include "keys/values/choices.h"
#include "keys/values/typed.h"

#define B(literal) ((Bytes){literal, sizeof(literal) - 1})

static CellType type_named(const char *name)
{
    CellType type;
    g_assert_true(cell_type_parse(name, &type, NULL));
    return type;
}

/* The caller frees the results of these three. */

static char *shown(const char *type, Bytes bytes, void (*append)(GString *, const Typed *))
{
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GString) store = g_string_new(NULL);
    Typed typed = typed_read(&(Cell){.value = bytes}, type_named(type), FALSE, utc, store);
    GString *out = g_string_new(NULL);
    append(out, &typed);
    return g_string_free(out, FALSE);
}

static GString *encoded(const char *type, const char *text)
{
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    GString *out = g_string_new(NULL);
    g_assert_true(cell_type_encode(type_named(type), text, utc, out, NULL));
    return out;
}

static char *nested(const char *opener, const char *closer, int depth)
{
    GString *text = g_string_new("1");
    for (int i = 0; i < depth; i++)
        g_string_append(g_string_prepend(text, opener), closer);
    return g_string_free(text, FALSE);
}

static void assert_json(const char *type, Bytes bytes, const char *wanted)
{
    g_autofree char *json = shown(type, bytes, json_append_typed);
    g_assert_cmpstr(json, ==, wanted);
}

static void test_java_vectors(void)
{
    g_autofree char *contents = NULL;
    g_assert_true(g_file_get_contents(VECTORS "/values.tsv", &contents, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(g_strchomp(contents), "\n", -1);
    g_autoptr(GHashTable) covered = g_hash_table_new(NULL, NULL);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) cells = g_strsplit(*line, "\t", -1);
        g_autoptr(GString) bytes = encoded("hex", cells[1]);
        g_autofree char *text = shown(cells[0], bytes_of_string(bytes), typed_append_text);
        g_hash_table_add(covered, (gpointer)type_named(cells[0]).base);
        /* Java spells an exponent differently. */
        if (type_named(cells[0]).base->decode != type_named("double").base->decode ||
            !strchr(cells[2], 'E'))
            g_assert_cmpstr(text, ==, cells[2]);
        if (!type_named(cells[0]).base->encode)
            continue;
        g_autoptr(GString) ours = encoded(cells[0], text);
        g_autoptr(GString) theirs = encoded(cells[0], cells[2]);
        if (g_str_equal(cells[3], "both"))
            g_assert_true(g_string_equal(ours, bytes) && g_string_equal(theirs, bytes));
    }
    for (const BaseType *base = BASE_TYPES; base->name; base++)
        g_assert_true(g_hash_table_contains(covered, base));
}

static void test_shortest_reals(void)
{
    static const char *const doubles[] = {
        "5e-324",   "1e23",     "5.684341886080802e-14", "1.7976931348623157e308",
        "0.000001", "1e-7",     "100000000000000.0",     "1e15",
        "123.456",  "-0.00123", "9.007199254740992e15",  "0.30000000000000004"};
    static const char *const floats[] = {"1e-45", "3.4028235e38", "16777216.0", "0.3",
                                         "1.5474251e26"};
    for (gsize i = 0; i < G_N_ELEMENTS(doubles); i++) {
        g_autoptr(GString) bytes = encoded("double", doubles[i]);
        assert_json("double", bytes_of_string(bytes), doubles[i]);
    }
    for (gsize i = 0; i < G_N_ELEMENTS(floats); i++) {
        g_autoptr(GString) bytes = encoded("float", floats[i]);
        assert_json("float", bytes_of_string(bytes), floats[i]);
    }
    assert_json("double", B("\xFF\xF0\0\0\0\0\0\0"), "\"-Infinity\"");
}

static void test_a_uuid_that_is_also_text_keeps_its_guessed_type(void)
{
    g_autoptr(GString) store = g_string_new(NULL);
    CellType type;
    g_assert_true(cell_type_parse("uuid", &type, NULL));
    Typed typed =
        typed_read(&(Cell){.value = B("abcdefG\xC3\xA9jklmnop")}, type, TRUE, NULL, store);
    g_assert_cmpint(typed.kind, ==, TYPED_TEXT);
    g_assert_cmpstr(store->str, ==, "61626364-6566-47c3-a96a-6b6c6d6e6f70");
}

static void test_misfits(void)
{
    const struct {
        const char *type;
        Bytes bytes;
    } cases[] = {
        {"long", B("")},
        {"long", B("1234")},
        {"bool", B("no")},
        {"uuid", B("short")},
        {"decimal", B("\0\0\0\2")},
        {"decimal", B("\x7F\xFF\xFF\xFF\1")},
        {"millis", B("")},
        {"millis", B("\x7F\xFF\xFF\xFF\xFF\xFF\xFF\xFF")},
        {"seconds", B("99999999999999999999")},
        {"json", B("")},
        {"json", B("{\"a\":1,}")},
        {"json", B("[01]")},
        {"json", B("1 2")},
        {"json", B("\"\xFF\"")},
        {"json", B("\"\\x\"")},
        {"protobuf", B("\x0A\x05shor")},
        {"protobuf", B("\x0A\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\x01")},
        {"protobuf", B("\0\0")},
        {"ordered", B("\x2B\x80\0\0")},
        {"ordered", B("\x2B\x80\0\0\0\0")},
        {"ordered", B("4no end")},
        {"ordered", B("\x18\x03")},
        {"ordered", B("\x18\xC8")},
        {"gzip", B("")},
        {"zstd", B("")},
        {"zstd", B("text")},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_json(cases[i].type, cases[i].bytes, "null");
}

static void test_json_keeps_its_numbers_and_is_safe(void)
{
    assert_json("json", B("\xEF\xBB\xBF { \"b\" : [1.10, -0, 1E+400],\n\"b\":{ } }\n"),
                "{\"b\":[1.10,-0,1E+400],\"b\":{}}");
    assert_json("json", B("\"\\u001b\x7F\xC2\x9B\xE2\x80\xAE\\u4e2d\\ud83d\\ude00\\ud83d\\/\\n\""),
                "\"\\u001b\\u007f\\u009b\\u202e中😀\\ud83d/\\n\"");
    assert_json("protobuf", B("\x0A\x03\x1B[m"), "{\"1\":\"\\\\x1B[m\"}");
    g_autoptr(GString) out = g_string_new(NULL);
    g_assert_true(json_append(out, B("{\"a\":[1,{}],\"b\":2}"), TRUE));
    g_assert_cmpstr(out->str, ==, "{\n  \"a\": [\n    1,\n    {}\n  ],\n  \"b\": 2\n}");
}

static void test_text_is_exact_in_json_if_it_is_utf8(void)
{
    g_autoptr(GString) packed = encoded("gzip", "C:\\x5Ctmp\\x0A");
    g_autofree char *hidden = shown("text", B("C:\\13112341234\n"), mask_append_json);
    assert_json("text", B("C:\\tmp\n\0\x1B中"), "\"C:\\\\tmp\\n\\u0000\\u001b中\"");
    assert_json("text", B("a\n\xFF"), "\"a\\\\x0A\\\\xFF\"");
    assert_json("text", B(""), "\"\"");
    assert_json("bytes", B("a\n"), "\"a\\\\x0A\"");
    assert_json("gzip", bytes_of_string(packed), "\"C:\\\\tmp\\n\"");
    assert_json("ordered", B("4a\n\0"), "\"a\\n\"");
    assert_json("protobuf", B("\x0A\x03z\\\n"), "{\"1\":\"z\\\\\\n\"}");
    g_assert_null(strstr(hidden, "1311"));
}

static void test_an_empty_cell_is_null(void)
{
    g_autoptr(GString) store = g_string_new(NULL);
    for (const BaseType *base = BASE_TYPES + 1; base->name; base++)
        for (int is_guess = FALSE; is_guess <= TRUE; is_guess++)
            g_assert_cmpint(
                typed_read(&(Cell){0}, (CellType){base, NULL}, is_guess, NULL, store).kind, ==,
                TYPED_NULL);
}

static void test_a_word_does_not_fit_a_guessed_number(void)
{
    static const char *const cases[][2] = {
        {"int", "null"}, {"long", "(absent)"}, {"float", "NULL"}, {"double", "DISABLED"}};
    g_autoptr(GString) store = g_string_new(NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        Cell cell = {.value = bytes_of(cases[i][1])};
        g_assert_cmpint(typed_read(&cell, type_named(cases[i][0]), TRUE, NULL, store).kind, ==,
                        TYPED_BINARY);
    }
}

static void test_a_real_out_of_range_is_refused(void)
{
    static const char *const cases[][2] = {
        {"float", "1e39"}, {"float", "1e-50"}, {"double", "-1e999"}, {"double", "1e-999"}};
    g_autoptr(GString) out = g_string_new(NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        g_assert_false(cell_type_encode(type_named(cases[i][0]), cases[i][1], NULL, out, NULL));
}

static void test_nesting_limits(void)
{
    g_autofree char *deepest = nested("[", "]", JSON_MAX_DEPTH);
    g_autofree char *deeper = nested("[", "]", JSON_MAX_DEPTH + 1);
    assert_json("json", bytes_of(deepest), deepest);
    assert_json("json", bytes_of(deeper), "null");

    g_autofree char *whole = nested("{\"1\":", "}", 30);
    g_autofree char *cut = nested("{\"1\":", "}", 31);
    g_autoptr(GString) whole_bytes = encoded("protobuf", whole);
    g_autoptr(GString) cut_bytes = encoded("protobuf", cut);
    g_autofree char *text = shown("protobuf", bytes_of_string(cut_bytes), json_append_typed);
    assert_json("protobuf", bytes_of_string(whole_bytes), whole);
    g_assert_nonnull(strstr(text, "{\"1\":\"\\\\x08\\\\x01\"}"));
}

static void test_compression(void)
{
    g_autofree char *zeros = g_malloc0(UNPACKED_MAX_SIZE + 1);
    for (const Compression *compression = COMPRESSIONS; compression->name; compression++) {
        g_autoptr(GString) bytes = encoded(compression->name, "abc");
        for (gsize length = 0; length < bytes->len; length++)
            assert_json(compression->name, (Bytes){bytes->str, length}, "null");
        g_string_append_len(bytes, bytes->str, (gssize)bytes->len);
        assert_json(compression->name, bytes_of_string(bytes), "\"abcabc\"");
        assert_json(compression->name, bytes_of_string(g_string_append(bytes, "!!")), "null");
        for (gsize size = UNPACKED_MAX_SIZE; size <= UNPACKED_MAX_SIZE + 1; size++) {
            g_autoptr(GString) out = g_string_new(NULL);
            compression->pack((Bytes){zeros, size}, bytes);
            g_assert_cmpint(compression->unpack(bytes_of_string(bytes), out), ==,
                            size == UNPACKED_MAX_SIZE);
        }
    }
}

static void test_a_mask_hides_what_a_type_reveals(void)
{
    static const char *const cases[][4] = {
        /* written as, value, read as, JSON */
        {"long", "13112341234", "long", "\"********234\""},
        {"long", "1234", "long", "1234"},
        {"long", "13112341234", "hex", "\"****************\""},
        {"long", "13112341234", "millis", "\"***********************\""},
        {"long", "1550031132000", "millis", "\"2019-02-13 04:12:12\""},
        {"double", "13112341234", "double", "\"********234.0\""},
        {"decimal", "13112341234", "decimal", "\"********234\""},
        {"hex", "0000000000030d8ec2f2", "number", "\"**********************\""},
        {"gzip", "call 13112341234", "gzip", "\"call ********234\""},
        {"text", "{\"13112341234\":[13112341234,\"\\x5Cu00313112341234\",5]}", "json",
         "{\"********234\":[\"********234\",\"********234\",5]}"},
        {"protobuf", "{\"1\":13112341234}", "protobuf", "{\"1\":\"********234\"}"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GString) bytes = encoded(cases[i][0], cases[i][1]);
        g_autofree char *json = shown(cases[i][2], bytes_of_string(bytes), mask_append_json);
        g_autofree char *text = shown(cases[i][2], bytes_of_string(bytes), mask_append_text);
        g_assert_cmpstr(json, ==, cases[i][3]);
        g_assert_nonnull(strstr(json, text));
    }
}

static gboolean add_choice(TypeChoices *choices, const char *column, const char *type, ChosenBy by,
                           GError **error)
{
    TypeChoice choice = {.by = by};
    if (!column_pattern_parse(column, choices->arena, &choice.pattern, error) ||
        !type_choice_parse_type(&choice, type, error))
        return FALSE;
    type_choices_add(choices, &choice);
    return TRUE;
}

static void test_the_closest_choice_decides(void)
{
    g_autoptr(TypeChoices) choices = type_choices_new();
    static const char *const chosen[][2] = {{"f:n", "int"},    {"f:n", "long"},
                                            {"f:n*", "short"}, {"f:nn*", "uuid"},
                                            {"f", "json"},     {"f:\\x2A", "bool"}};
    static const char *const found[][2] = {{"f:n", "long"}, {"f:n1", "short"}, {"f:nn1", "uuid"},
                                           {"f:", "json"},  {"f:*", "bool"},   {"f:s", "json"}};
    for (gsize i = 0; i < G_N_ELEMENTS(chosen); i++)
        g_assert_true(add_choice(choices, chosen[i][0], chosen[i][1], CHOSEN_BY_USER, NULL));
    g_assert_true(add_choice(choices, "f:s", "double", CHOSEN_BY_SCHEME, NULL));
    for (gsize i = 0; i < G_N_ELEMENTS(found); i++)
        g_assert_cmpstr(type_choices_find(choices, bytes_of(found[i][0]))->type.base->name, ==,
                        found[i][1]);
    g_assert_null(type_choices_find(choices, bytes_of("ff:n")));
    g_assert_false(add_choice(choices, "f:*x", "long", CHOSEN_BY_USER, NULL));
    g_assert_false(add_choice(choices, "f", "gzip:gzip", CHOSEN_BY_USER, NULL));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/values/java", test_java_vectors);
    g_test_add_func("/values/shortest", test_shortest_reals);
    g_test_add_func("/values/uuid", test_a_uuid_that_is_also_text_keeps_its_guessed_type);
    g_test_add_func("/values/misfits", test_misfits);
    g_test_add_func("/values/json", test_json_keeps_its_numbers_and_is_safe);
    g_test_add_func("/values/text", test_text_is_exact_in_json_if_it_is_utf8);
    g_test_add_func("/values/empty", test_an_empty_cell_is_null);
    g_test_add_func("/values/words", test_a_word_does_not_fit_a_guessed_number);
    g_test_add_func("/values/range", test_a_real_out_of_range_is_refused);
    g_test_add_func("/values/nesting", test_nesting_limits);
    g_test_add_func("/values/compression", test_compression);
    g_test_add_func("/values/mask", test_a_mask_hides_what_a_type_reveals);
    g_test_add_func("/values/choices", test_the_closest_choice_decides);
    return g_test_run();
}
