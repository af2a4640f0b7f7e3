#include "offline/demo/troubled_tables.h"

#include "offline/demo/memory.h"

enum {
    REGIONS = 8,
    ROWS = 800,
    MESSAGES = 1500,
    WAITING_MESSAGES = 40,
    STORE_FILES = 2, /* of a sound region */
};
#define QUEUE "mail_queue"

static const gint64 MINUTE = 60000;
static const gint64 HOUR = 3600000;

static const char *const NAMES[] = {"accounts", "clicks", "invoices_2023", "profiles", "sensors"};
static const char *const FAMILIES[] = {"f", NULL};

typedef struct {
    Source *source;
    const char *name;
    guint region; /* the one with the trouble, where only one has it */
    gint64 now;
} Troubled;

static void put(const Troubled *table, const char *key, const char *column, const char *value,
                gint64 timestamp)
{
    const Cell cell = {.column = bytes_of(column), .value = bytes_of(value)};
    memory_put(table->source, table->name,
               &(Row){.key = bytes_of(key), .cells = &cell, .cell_count = 1}, timestamp);
}

/* The key is a hash of the row's number, so the rows spread evenly. */
static void put_numbered(const Troubled *table, guint number, gint64 timestamp)
{
    g_autofree char *value = g_strdup_printf("%s no. %u", table->name, number);
    g_autofree char *key = g_compute_checksum_for_string(G_CHECKSUM_MD5, value, -1);
    put(table, key, "f:name", value, timestamp);
}

static void make_sound(const Troubled *table)
{
    static const char digits[] = "02468ace";
    g_autoptr(GArray) splits = g_array_new(FALSE, FALSE, sizeof(Bytes));
    for (guint i = 1; i < REGIONS; i++)
        g_array_append_vals(splits, &(Bytes){&digits[i], 1}, 1);
    memory_create(table->source, table->name, FAMILIES, splits);
    for (guint i = 0; i < ROWS; i++)
        put_numbered(table, i, table->now - 3 * HOUR - i * MINUTE);
    for (guint i = 0; i < REGIONS; i++)
        memory_flush(table->source, table->name, i, STORE_FILES, 1);
}

static void close_region(const Troubled *table)
{
    memory_move_region(table->source, table->name, table->region, MEMORY_NO_SERVER,
                       table->now - 2 * HOUR);
}

static void pile_up_files(const Troubled *table)
{
    memory_stop_compactions(table->source, table->name);
    for (guint i = 0; i < REGIONS; i++)
        memory_flush(table->source, table->name, i, i == table->region ? 15 : 7 + (gint32)i % 4, 1);
}

static void disable(const Troubled *table)
{
    memory_disable(table->source, table->name);
}

/* As after a restart of the other servers. The regions that moved left their files behind. */
static void gather_regions(const Troubled *table)
{
    guint server = table->region % MEMORY_SERVERS;
    for (guint i = 0; i < REGIONS; i++) {
        if (i % MEMORY_SERVERS == server)
            continue;
        memory_move_region(table->source, table->name, i, (int)server, table->now - HOUR);
        memory_flush(table->source, table->name, i, STORE_FILES, 0.05F * (float)i);
    }
}

static void write_microseconds(const Troubled *table)
{
    for (guint i = 0; i < 10 + table->region; i++)
        put_numbered(table, ROWS + i, (table->now - i * MINUTE) * 1000);
}

/* Its reader deletes each message that it has sent. */
static void add_queue(const Troubled *table)
{
    memory_create(table->source, table->name, FAMILIES, NULL);
    guint count = MESSAGES + 100 * table->region;
    for (guint i = 0; i < count; i++) {
        g_autofree char *key = g_strdup_printf("mail-%06u", i);
        g_autofree char *address = g_strdup_printf("user%u@example.com", i * 7919 % 500);
        gint64 written = table->now - (gint64)(count - i) * 1000;
        put(table, key, "f:to", address, written);
        if (i + WAITING_MESSAGES < count)
            memory_delete(table->source, table->name, bytes_of(key), written + 30000);
    }
}

void demo_add_troubled_tables(Source *source, guint variant)
{
    static void (*const causes[G_N_ELEMENTS(NAMES)])(const Troubled *table) = {
        close_region, pile_up_files, disable, gather_regions, write_microseconds};
    Troubled table = {source, QUEUE, (variant + 3) % REGIONS, calendar_now()};
    add_queue(&table);
    for (gsize i = 0; i < G_N_ELEMENTS(causes); i++) {
        table.name = NAMES[(variant + i) % G_N_ELEMENTS(NAMES)];
        make_sound(&table);
        causes[i](&table);
    }
}
