/* Finding the parts of a JSON text. */
#include "net/web/json_slice.h"

static void assert_is(Bytes bytes, const char *text)
{
    g_assert_true(bytes_equal(bytes, bytes_of(text)));
}

/* A region's name holds its start key, which can be any text. */
static void test_keys_that_look_like_json(void)
{
    const char *text = "[{\"a\":\"list\",\"list\" : {\"t,}\\\"{\\\\\":{\"n\":\"}\",\"m\":{}}, "
                       "\"\\\"list\\\":{\":{}}},{\"list\":{}}]";
    g_autoptr(GString) rest = g_string_new(NULL);
    g_autoptr(GArray) lists = json_slice_objects(bytes_of(text), "list", rest);
    g_assert_cmpstr(rest->str, ==, "[{\"a\":\"list\",\"list\" : 0},{\"list\":1}]");
    g_assert_cmpuint(lists->len, ==, 2);

    Bytes *list = &g_array_index(lists, Bytes, 0);
    Bytes key;
    Bytes value;
    g_assert_true(json_slice_next_member(list, &key, &value));
    assert_is(key, "t,}\\\"{\\\\");
    assert_is(value, "{\"n\":\"}\",\"m\":{}}");
    g_assert_true(json_slice_next_member(list, &key, &value));
    assert_is(key, "\\\"list\\\":{");
    g_assert_false(json_slice_next_member(list, &key, &value));
    g_assert_false(json_slice_next_member(list + 1, &key, &value));
}

static void test_what_is_cut_off_is_left_for_the_parser(void)
{
    Bytes text = bytes_of("{\"list\":{\"a\\\\\":{}}");
    for (gsize length = 0; length < text.length; length++) {
        g_autoptr(GString) rest = g_string_new(NULL);
        g_autoptr(GArray) lists = json_slice_objects(bytes_head(text, length), "list", rest);
        g_assert_cmpuint(lists->len, ==, 0);
        assert_is(bytes_head(text, length), rest->str);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/outline/keys", test_keys_that_look_like_json);
    g_test_add_func("/outline/cut-off", test_what_is_cut_off_is_left_for_the_parser);
    return g_test_run();
}
