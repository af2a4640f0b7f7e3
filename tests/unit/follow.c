/* The rounds of --follow against simulated servers, and its memory of cells. */
#include "jobs/following/rounds.h"
#include "jobs/following/seen_cells.h"

enum {
    MINUTE = 60 * 1000,
    HOUR = 60 * MINUTE,
    WRITES = 400,
};
static const gint64 EPOCH = 1800000000000;

typedef struct {
    gint64 timestamp, visible_at; /* by the true clock, from EPOCH on */
    guint times_shown;
} Write;

/* Rounds take a random time and sometimes fail. A write's timestamp is up to six minutes old. */
static void simulate(GRand *random, gint64 clock_error)
{
    Write writes[WRITES];
    for (guint i = 0; i < WRITES; i++) {
        gint64 visible_at = g_rand_int_range(random, 1, HOUR);
        gint64 late = g_rand_int_range(random, 0, i % 4 ? 100 : ROUNDS_LATEST_WRITE);
        writes[i] = (Write){EPOCH + visible_at - late, visible_at, 0};
    }
    g_autoptr(SeenCells) seen = seen_cells_new(100000, TRUE);
    Rounds rounds = rounds_start((Clocks){0, EPOCH + clock_error});
    for (gint64 now = 0; now < HOUR + 10 * MINUTE;) {
        Round round = rounds_next(&rounds, (Clocks){now, EPOCH + now + clock_error});
        gint64 cost = g_rand_int_range(random, 0, 2000);
        gboolean fails = g_rand_int_range(random, 0, 10) == 0;
        for (guint i = 0; i < (fails ? WRITES / 2 : WRITES); i++) {
            gint64 read_at = now + cost * i / WRITES;
            Write *write = &writes[i];
            if (write->visible_at > read_at || write->timestamp < round.first)
                continue;
            const Cell cell = {bytes_of("f:q"), .timestamp = write->timestamp};
            gboolean is_new =
                seen_cells_add(seen, (Bytes){(char *)&i, sizeof i}, &cell, FALSE) == CELL_IS_NEW;
            write->times_shown += is_new ? 1 : 0;
            rounds_saw(&rounds, write->timestamp, is_new,
                       (Clocks){read_at, EPOCH + read_at + clock_error});
        }
        now += cost + (fails ? 20000 : rounds_finish(&rounds, &round, cost));
        seen_cells_forget_before(seen, rounds_oldest(&rounds));
    }
    for (guint i = 0; i < WRITES; i++)
        g_assert_cmpuint(writes[i].times_shown, ==, 1);
    /* It has not simply kept everything. */
    g_assert_cmpint(seen_cells_oldest(seen), >, EPOCH + MIN(clock_error, 0));
}

static void test_each_write_is_shown_once_whatever_the_clock(void)
{
    const gint64 errors[] = {0, 30000, -30000, 8L * HOUR, -20L * MINUTE};
    g_autoptr(GRand) random = g_rand_new_with_seed(23);
    for (gsize i = 0; i < 4 * G_N_ELEMENTS(errors); i++)
        simulate(random, errors[i % G_N_ELEMENTS(errors)]);
}

static void test_the_pause_grows_with_the_cost(void)
{
    const Clocks now = {0, EPOCH};
    Rounds rounds = rounds_start(now);
    Round round = rounds_next(&rounds, now);
    g_assert_cmpint(round.first, ==, EPOCH - 2000);
    g_assert_cmpint(rounds_finish(&rounds, &round, 5), ==, 1000);
    g_assert_cmpint(rounds_finish(&rounds, &round, 3000), ==, 3000);
    g_assert_cmpint(rounds_finish(&rounds, &round, 3000), ==, 12000);
    g_assert_cmpint(rounds_finish(&rounds, &round, 5), ==, 1000);
}

static void test_a_timestamp_in_the_future_hides_no_write(void)
{
    const Clocks now = {0, EPOCH};
    Rounds rounds = rounds_start(now);
    Round round = rounds_next(&rounds, now);
    rounds_saw(&rounds, EPOCH + HOUR, TRUE, now);
    rounds_finish(&rounds, &round, 1);
    g_assert_cmpint(rounds_next(&rounds, (Clocks){10000, EPOCH + 10000}).first, <, EPOCH);
}

static void test_a_full_memory_forgets_the_oldest(void)
{
    g_autoptr(SeenCells) seen = seen_cells_new(1000, TRUE);
    Cell cell = {.column = bytes_of("f:q")};
    for (cell.timestamp = EPOCH; cell.timestamp < EPOCH + 100000; cell.timestamp += 10)
        g_assert_cmpint(seen_cells_add(seen, bytes_of("k"), &cell, FALSE), ==, CELL_IS_NEW);
    g_assert_cmpint(seen_cells_dropped_before(seen), ==, EPOCH + 92000);
    for (cell.timestamp = EPOCH; cell.timestamp < EPOCH + 100000; cell.timestamp += 10)
        g_assert_cmpint(seen_cells_add(seen, bytes_of("k"), &cell, FALSE), ==, CELL_WAS_SEEN);
    cell.timestamp -= 10;
    cell.value = bytes_of("another value in the same millisecond");
    g_assert_cmpint(seen_cells_add(seen, bytes_of("k"), &cell, FALSE), ==, CELL_IS_NEW);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/follow/once", test_each_write_is_shown_once_whatever_the_clock);
    g_test_add_func("/follow/pause", test_the_pause_grows_with_the_cost);
    g_test_add_func("/follow/future", test_a_timestamp_in_the_future_hides_no_write);
    g_test_add_func("/follow/full", test_a_full_memory_forgets_the_oldest);
    return g_test_run();
}
