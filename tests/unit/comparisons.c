/* Comparisons and open ranges find the rows that brute force finds, and no others. */
#include <string.h>

#include "base/escape.h"
#include "keys/language/decode.h"
#include "keys/language/encode.h"
#include "keys/parse/parse.h"
#include "keys/query/query.h"

static const char *const SIGNS[] = {">", ">=", "<", "<="};
static const char *const TEXTS[] = {"0", "a",  "ab", "abc", "a~", "a!", "b",
                                    "m", "m0", "zz", "~",   "!",  NULL};
static const char *const PAIRS[] = {"aa", "a~", "a!", "ba", "mm", "~~", "!!", NULL};
static const char *const NUMBERS[] = {"0", "7", "99", "100", "255", "256", "999", NULL};
static const char *const SIGNED[] = {"-300", "-1", "0", "7", "255", "256", NULL};
static const char *const DIGITS[] = {"000", "007", "099", "100", "999", NULL};
static const char *const DAYS[] = {"1971-01-01", "1999-12-31", "2019-02-13", "2019-02-14",
                                   "2040-01-01", "2098-01-01", NULL};

typedef struct {
    const char *scheme;
    const char *const *values; /* of the field v */
    gboolean as_numbers;
    gboolean narrows; /* every comparison with a middle value leaves some keys unread */
} Design;

static const Design DESIGNS[] = {
    {"field v text\nkey {v}", TEXTS, FALSE, TRUE},
    {"field v text\nkey {v}\\x00x", TEXTS, FALSE, TRUE},
    {"field v text\nkey {v}_x", TEXTS, FALSE, TRUE},
    {"field v text\nkey {v}|x", TEXTS, FALSE, TRUE},
    {"field v text\nkey {dec(crc32(v) % 4)}#{v}#", TEXTS, FALSE, TRUE},
    {"field v text\nkey {rev(v)}_x", TEXTS, FALSE, FALSE},
    {"field v text(2)\nkey {v}\\xFF", PAIRS, FALSE, TRUE},
    {"field v digits(3)\nkey {v}_", DIGITS, TRUE, TRUE},
    {"field v digits\nkey {v}_", NUMBERS, TRUE, FALSE},
    {"field v int\nkey {be(v,4)}", NUMBERS, TRUE, TRUE},
    {"field v int\nkey {be(v,8)}", SIGNED, TRUE, FALSE},
    {"field v int\nkey {be(v^MIN,8)}", SIGNED, TRUE, FALSE},
    {"field v int -500..500\nkey {be(v,2)}", SIGNED, TRUE, FALSE},
    {"field v int\nkey {dec(v)}_", SIGNED, TRUE, FALSE},
    {"field v time\nkey {be(v,8)}", DAYS, FALSE, TRUE},
    {"field v time\nkey {be(v/1000,4)}", DAYS, FALSE, TRUE},
    {"field v time\nkey {be(MAX-v,8)}", DAYS, FALSE, TRUE},
    {"field v time\nkey {dec(v)}_", DAYS, FALSE, FALSE},
    {"field v time\nzone +08:00\nkey {dec(jhash(fmt(v,\"yyyyMM\")) & 7)}{fmt(v,\"yyyyMMdd\")}",
     DAYS, FALSE, TRUE},
};

static gboolean holds(const Design *design, const char *value, const char *sign, const char *limit)
{
    gint64 order = design->as_numbers
                       ? g_ascii_strtoll(value, NULL, 10) - g_ascii_strtoll(limit, NULL, 10)
                       : strcmp(value, limit);
    if (order == 0)
        return sign[1] == '=';
    return (order > 0) == (sign[0] == '>');
}

static Bytes key_of(const Scheme *scheme, const char *value, GStringChunk *arena)
{
    g_autofree char *word = g_strconcat("v=", value, NULL);
    g_autoptr(Query) query = query_from_arguments(scheme, (const char *[]){word, NULL}, 0, NULL);
    query->record.values[0].high = query->record.values[0].low;
    EncodedKey encoded;
    g_assert_true(encode_key(scheme, &query->record, 0, arena, &encoded, NULL));
    return bytes_copy(arena, encoded.key);
}

static gboolean is_read(const Plan *plan, Bytes key)
{
    for (guint i = 0; i < plan->scans->len; i++) {
        const PlanScan *scan = &g_array_index(plan->scans, PlanScan, i);
        if (bytes_compare(key, scan->start) >= 0 && bytes_before_stop(key, scan->stop))
            return TRUE;
    }
    return FALSE;
}

/* Returns how many keys the scans left unread. */
static guint check(const Design *design, const Scheme *scheme, const char *sign, const char *limit)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    g_autofree char *word = g_strconcat("v", sign, limit, NULL);
    g_autoptr(Query) typed = query_from_arguments(scheme, (const char *[]){word, NULL}, 0, NULL);
    g_autofree char *line = typed ? query_line(scheme, typed) : NULL;
    g_autoptr(Query) query = line ? query_from_line(scheme, line, 0, NULL) : NULL;
    g_autoptr(Plan) plan = query ? query_plan(scheme, query, NULL) : NULL;
    guint unread = 0;
    for (const char *const *value = design->values; *value; value++) {
        Row row = {.key = key_of(scheme, *value, arena)};
        gboolean read = plan && is_read(plan, row.key);
        gboolean found =
            read && decode_row(scheme, &row, &query->record, arena, &(Decoded){0}) == ROW_MATCHES;
        if (found != holds(design, *value, sign, limit))
            g_error("%s: %s, read back as %s, is wrong about '%s'", design->scheme, word, line,
                    *value);
        unread += !read;
    }
    return unread;
}

static void test_against_brute_force(void)
{
    for (const Design *design = DESIGNS; design < DESIGNS + G_N_ELEMENTS(DESIGNS); design++) {
        g_autoptr(Scheme) scheme = scheme_parse("design", bytes_of(design->scheme), NULL, NULL);
        g_assert_nonnull(scheme);
        for (guint sign = 0; sign < G_N_ELEMENTS(SIGNS); sign++) {
            for (guint i = 0; design->values[i]; i++) {
                guint unread = check(design, scheme, SIGNS[sign], design->values[i]);
                if (design->narrows && i == 3 && unread == 0)
                    g_error("%s: %s narrows nothing", design->scheme, SIGNS[sign]);
            }
        }
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/comparisons/against-brute-force", test_against_brute_force);
    return g_test_run();
}
