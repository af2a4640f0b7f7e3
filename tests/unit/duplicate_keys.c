/* The keys that `load` remembers, past the point where they spill into a file. */
#include "jobs/writing/duplicate_keys.h"

enum {
    KEYS = 1200000
};

static KeyDigest entry_for(guint32 line)
{
    return duplicate_keys_digest(&(Row){.key = {(const char *)&line, sizeof line}}, line);
}

static void test_none_is_forgotten(void)
{
    DuplicateKeys *seen = duplicate_keys_new(NULL);
    KeyDigest earlier;
    for (guint32 line = 1; line <= KEYS; line++)
        g_assert_true(duplicate_keys_add(seen, entry_for(line), NULL));
    for (guint32 line = 1; line <= KEYS + 1000; line += 7) {
        g_assert_true(duplicate_keys_find(seen, entry_for(line), &earlier, NULL));
        g_assert_cmpuint(earlier.line, ==, line <= KEYS ? line : 0);
    }
    duplicate_keys_free(seen);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/seen/none-is-forgotten", test_none_is_forgotten);
    return g_test_run();
}
