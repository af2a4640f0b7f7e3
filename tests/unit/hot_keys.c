/* The fields of the keys that a probe ranks first. */
#include "keys/detect/hot_keys.h"

#include "cluster/load/incident.h"
#include "keys/parse/parse.h"

/* Shown as 1234, which is four bytes of text too. */
#define STORED_ID ((Bytes){"\x80\x00\x04\xD2", 4})

static Scheme *numbered_scheme(void)
{
    return scheme_parse(
        "numbered",
        bytes_of("field id as phoenix-integer\nfield time time\nkey {id}{fmt(time,\"yyyyMMdd\")}"),
        NULL, NULL);
}

static HotKeys rank_one_key(const Scheme *scheme, GStringChunk *arena)
{
    g_autoptr(GArray) keys = g_array_new(FALSE, FALSE, sizeof(TimedKey));
    TimedKey key = {bytes_join(arena, STORED_ID, bytes_of("20190213")), 0};
    return hot_keys_make(scheme, g_array_append_val(keys, key), 0, arena);
}

static void assert_fields(const Scheme *scheme, const KeyGroup *group)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(64);
    Record record = hot_keys_record(scheme, group, arena);
    g_assert_cmpstr(group->who.data, ==, "1234");
    g_assert_cmpuint(record.known, ==, 3);
    g_assert_true(bytes_equal(record.values[0].first, STORED_ID));
    g_assert_cmpint(record.values[1].low, ==, 1548979200000 /* 2019-02-01 */);
}

static void test_a_typed_field_keeps_its_value(void)
{
    g_autoptr(Scheme) scheme = numbered_scheme();
    g_autoptr(GStringChunk) arena = g_string_chunk_new(64);
    KeyGroup live = rank_one_key(scheme, arena).top[0];
    assert_fields(scheme, &live);
    assert_fields(scheme, &(KeyGroup){.who = live.who, .month = live.month});
}

static void test_a_leader_outlives_its_probe(void)
{
    g_autoptr(Scheme) scheme = numbered_scheme();
    g_autoptr(GStringChunk) kept = g_string_chunk_new(64);
    GStringChunk *probed = g_string_chunk_new(64);
    HotKeys ranking = rank_one_key(scheme, probed);
    Incident incident = {.arena = kept};
    incident_set_leader(&incident, ranking.top, ranking.rows);
    g_string_chunk_free(probed);
    assert_fields(scheme, &incident.leader);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/hot_keys/typed_field", test_a_typed_field_keeps_its_value);
    g_test_add_func("/hot_keys/leader", test_a_leader_outlives_its_probe);
    return g_test_run();
}
