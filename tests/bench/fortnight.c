/* Writes fourteen days of 1,000 busy regions to a recording, through the recorder's own code.
 *
 * Every region is busy in all three measures, with rates of four digits or with a decimal. There
 * are 48 incidents, 24 splits and 96 moves a day. To save time, samples are 3 s apart only where
 * thinning would keep them, and else a minute apart: the file that results is of the same size. */
#include "cluster/load/verdict.h"
#include "offline/recording/samples.h"
#include "offline/recording/writer.h"

enum {
    DAYS = 14,
    REGIONS = 1000,
    SERVERS = 20,
    SAMPLE_MS = 3000,
    INCIDENT_PERIOD = 30 * MINUTE_MS,
    MOVE_PERIOD = 15 * MINUTE_MS,
};

typedef struct {
    guint start, generation, server;
} Part;

static Topology *make_layout(const GArray *parts)
{
    g_autoptr(Regions) regions = regions_new();
    for (guint i = 0; i < parts->len; i++) {
        const Part *part = &g_array_index(parts, Part, i);
        g_autofree char *start = g_strdup_printf("%08x", part->start);
        g_autofree char *end = i + 1 < parts->len ? g_strdup_printf("%08x", part[1].start) : NULL;
        g_autofree char *server = g_strdup_printf("rs%u.example.com:16020", part->server);
        g_autofree char *name = g_strdup_printf("%024x%08x", part->generation, part->start);
        regions_add(regions, bytes_of(i ? start : ""), bytes_of(end ? end : ""), bytes_of(server),
                    bytes_of(name));
    }
    Topology *topology = topology_new();
    topology_add_table(topology, "events", regions);
    return topology;
}

/* Moves a region. Once an hour it also splits one and merges two, so that their number stays. */
static void change_regions(GArray *parts, gint64 time, GRand *random)
{
    guint place = (guint)g_rand_int_range(random, 1, REGIONS - 2);
    Part *part = &g_array_index(parts, Part, place);
    part->server = (part->server + 1) % SERVERS;
    if (time % HOUR_MS)
        return;
    part->generation++;
    Part daughter = *part;
    daughter.start += (part[1].start - part->start) / 2;
    g_array_insert_val(parts, place + 1, daughter);
    place = (guint)g_rand_int_range(random, 1, REGIONS - 2);
    g_array_index(parts, Part, place).generation++;
    g_array_remove_index(parts, place + 1);
}

static Load *make_load(Topology *topology, gint64 time, GRand *random)
{
    g_autoptr(Sample) sample = sample_new(time, topology);
    Load *load = load_new(sample);
    for (guint place = 0; place < REGIONS; place++) {
        sample->rates[MEASURE_READS][place] = (float)g_rand_double_range(random, 1000, 5000);
        sample->rates[MEASURE_WRITES][place] = (float)g_rand_double_range(random, 1000, 3000);
        sample->rates[MEASURE_FILTERED][place] = (float)g_rand_double_range(random, 10, 99);
        load->regions[place].state = RATE_KNOWN;
        load->regions[place].sizes.stored = (gint64)g_rand_double_range(random, 1e9, 9e9);
        load->regions[place].sizes.memstore = (gint64)g_rand_double_range(random, 1e7, 1e8);
    }
    /* Three incidents of each day are higher than the others, so their samples are kept. */
    gint64 number = time / INCIDENT_PERIOD;
    if (time % INCIDENT_PERIOD == 5L * MINUTE_MS)
        sample->rates[MEASURE_WRITES][number * 37 % REGIONS] = number % 16 ? 20000 : 90000;
    load->source = "a simulation";
    load->settled = TRUE;
    load_judge(load);
    return load;
}

static gint64 next_time(gint64 time, gint64 end)
{
    gint64 from_peak = time % (16L * INCIDENT_PERIOD) - 5L * MINUTE_MS;
    gboolean is_kept = ABS(from_peak) <= MINUTE_MS || end - time <= 70L * MINUTE_MS;
    return is_kept ? time + SAMPLE_MS : (time / MINUTE_MS + 1) * MINUTE_MS;
}

static gboolean simulate(RecordingWriter *writer, GError **error)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(DAYS);
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(Part));
    for (guint i = 0; i < REGIONS; i++)
        g_array_append_val(parts, ((Part){i << 22, 0, i % SERVERS}));
    g_autoptr(Topology) topology = make_layout(parts);
    /* Just before old rows are deleted again, when the file is largest. */
    gint64 end = calendar_now() / HOUR_MS * HOUR_MS - MINUTE_MS;
    gint64 start = end + MINUTE_MS - (gint64)DAYS * DAY_MS;
    for (gint64 time = start; time < end; time = next_time(time, end)) {
        if (time % MOVE_PERIOD == 0) {
            change_regions(parts, time, random);
            topology_unref(topology);
            topology = make_layout(parts);
        }
        g_autoptr(Load) load = make_load(topology, time, random);
        g_autoptr(GPtrArray) incidents = recording_writer_add(writer, load, error);
        if (!incidents)
            return FALSE;
    }
    return TRUE;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        g_printerr("usage: fortnight FILE\n");
        return 2;
    }
    g_autoptr(GError) error = NULL;
    RecordingOptions options = {
        .origin = "simulation", .keep = (gint64)DAYS * DAY_MS, .longest = MINUTE_MS};
    g_autoptr(RecordingWriter) writer = recording_writer_open(argv[1], &options, &error);
    if (writer && simulate(writer, &error))
        return 0;
    g_printerr("%s\n", error->message);
    return 1;
}
