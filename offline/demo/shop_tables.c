#include "offline/demo/shop_tables.h"

#include "keys/values/integers.h"
#include "keys/values/types.h"
#include "offline/demo/memory.h"

enum {
    SEED = 2024,
    CUSTOMERS = 300,
    FIRST_CUSTOMER = 70001,
    ORDERS = 1500,
    BUCKETS = 8,
    PRODUCTS = 240,
    FRIDGES = 8,
    FIRST_FRIDGE = 101,
    HOURS = 48,
    TEMPERATURE_SECONDS = 300, /* between two temperatures of a fridge */
};

static const gint64 START = 1709251200000; /* 2024-03-01 00:00:00 UTC */
static const gint64 MINUTE = 60000;
static const gint64 HOUR = 3600000;
static const gint64 DAY = 86400000;

static const char *const COLOURS[] = {"black", "blue", "green", "grey", "red", "white"};
static const char *const THINGS[] = {"kettle", "lamp", "mug",   "pan",
                                     "rug",    "tray", "towel", "vase"};

/* Puts one row together at a time. */
typedef struct {
    Source *source;
    GRand *random;
    GString *key;
    GArray *cells;
    GStringChunk *arena;
} Shop;

static int random_below(const Shop *shop, int limit)
{
    return g_rand_int_range(shop->random, 0, limit);
}

/* The columns of a row must be added in order. */
static void add_cell(const Shop *shop, Bytes column, const char *type_name, const char *text)
{
    g_autoptr(GString) value = g_string_new(NULL);
    CellType type;
    if (!cell_type_parse(type_name, &type, NULL) ||
        !cell_type_encode(type, text, NULL, value, NULL))
        g_error("the demo's '%s' is not of type %s", text, type_name);
    Cell cell = {bytes_copy(shop->arena, column), bytes_copy(shop->arena, bytes_of_string(value)),
                 0, CELL_PUT};
    g_array_append_val(shop->cells, cell);
}

G_GNUC_PRINTF(4, 5)
static void add(const Shop *shop, const char *column, const char *type, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    add_cell(shop, bytes_of(column), type, text);
}

static void put_row(const Shop *shop, const char *table, gint64 timestamp)
{
    Row row = {.key = bytes_of_string(shop->key),
               .cells = &g_array_index(shop->cells, Cell, 0),
               .cell_count = shop->cells->len};
    memory_put(shop->source, table, &row, timestamp);
    g_array_set_size(shop->cells, 0);
    g_string_chunk_clear(shop->arena);
}

/* The regions are split at one byte each: `step`, twice `step`, and so on. */
static void create(const Shop *shop, const char *table, const char *family, int regions, int step)
{
    g_autoptr(GArray) splits = g_array_new(FALSE, FALSE, sizeof(Bytes));
    for (int i = 1; i < regions; i++) {
        Bytes split = bytes_copy(shop->arena, (Bytes){&(char){(char)(i * step)}, 1});
        g_array_append_val(splits, split);
    }
    memory_create(shop->source, table, (const char *const[]){family, NULL}, splits);
}

/* A random UUID of version 4. */
static void append_uuid(const Shop *shop, GString *out)
{
    integer_append_bytes(out, g_rand_int(shop->random), 4);
    integer_append_bytes(out, (g_rand_int(shop->random) & 0xFFFF0FFF) | 0x4000, 4);
    integer_append_bytes(out, (g_rand_int(shop->random) & 0x3FFFFFFF) | 0x80000000, 4);
    integer_append_bytes(out, g_rand_int(shop->random), 4);
}

/* The key is a salt byte, the customer, and MAX - time, so a customer's newest order is first. */
static void put_order(const Shop *shop)
{
    static const char *const payments[] = {"card", "card", "invoice", "voucher"};
    int customer = FIRST_CUSTOMER + random_below(shop, CUSTOMERS);
    gint64 time = START + random_below(shop, 90) * DAY;
    time += random_below(shop, (int)DAY);
    integer_append_bytes(g_string_truncate(shop->key, 0), (guint64)(customer % BUCKETS), 1);
    integer_append_bytes(shop->key, (guint64)customer, 8);
    integer_append_bytes(shop->key, (guint64)(G_MAXINT64 - time), 8);

    g_autoptr(GString) id = g_string_new(NULL);
    append_uuid(shop, id);
    g_array_append_vals(shop->cells, &(Cell){bytes_of("o:id"), bytes_of_string(id), 0, CELL_PUT},
                        1);
    int count = 1 + random_below(shop, 4);
    int cents = count * (299 + 50 * random_below(shop, 120));
    const char *thing = THINGS[random_below(shop, G_N_ELEMENTS(THINGS))];
    const char *colour = COLOURS[random_below(shop, G_N_ELEMENTS(COLOURS))];
    gboolean is_paid = random_below(shop, 10) > 0;
    add(shop, "o:items", "json", "[{\"name\":\"%s %s\",\"count\":%d}]", colour, thing, count);
    add(shop, "o:paid", "bool", "false");
    add(shop, "o:payment", "text", "%s", payments[random_below(shop, G_N_ELEMENTS(payments))]);
    add(shop, "o:points", "int", "%d", cents / 10);
    if (is_paid && random_below(shop, 5) > 0)
        add(shop, "o:shipped", "long", "%" G_GINT64_FORMAT,
            time - time % MINUTE + (120 + random_below(shop, 3000)) * MINUTE);
    add(shop, "o:total", "decimal", "%d.%02d", cents / 100, cents % 100);
    put_row(shop, SHOP_ORDERS, time);
    if (is_paid) {
        add(shop, "o:paid", "bool", "true");
        put_row(shop, SHOP_ORDERS, time + 5 * MINUTE);
    }
}

/* The key is a UUID in 16 bytes. */
static void put_product(const Shop *shop, int number)
{
    const char *thing = THINGS[number % (int)G_N_ELEMENTS(THINGS)];
    const char *colour = COLOURS[random_below(shop, G_N_ELEMENTS(COLOURS))];
    int width = 5 + random_below(shop, 60);
    int cents = 299 + 50 * random_below(shop, 120);
    append_uuid(shop, g_string_truncate(shop->key, 0));
    add(shop, "p:about", "zstd", "A %s %s, %d cm wide. You can return it within 30 days.", colour,
        thing, width);
    add(shop, "p:details", "gzip:json",
        "{\"colour\":\"%s\",\"width\":%d,\"care\":[\"wipe clean\",\"keep dry\"],"
        "\"maker\":{\"id\":%d,\"country\":\"PT\"}}",
        colour, width, 1 + random_below(shop, 40));
    add(shop, "p:name", "text", "%s %s no. %d", colour, thing, number + 1);
    add(shop, "p:parcel", "protobuf", "{\"1\":%d,\"2\":%d,\"3\":\"box\"}", width + 4,
        200 + random_below(shop, 3000));
    add(shop, "p:price", "double", "%d.%02d", cents / 100, cents % 100);
    add(shop, "p:stock", "long", "%d", random_below(shop, 2000));
    put_row(shop, "products", START - number * HOUR);
}

/* The key is the fridge and an hour in epoch seconds. Each qualifier is a temperature's seconds
 * after that hour, in two bytes. */
static void put_temperatures(const Shop *shop, int fridge, gint64 hour)
{
    g_autoptr(GString) column = g_string_new(NULL);
    integer_append_bytes(g_string_truncate(shop->key, 0), (guint64)fridge, 4);
    integer_append_bytes(shop->key, (guint64)(hour / 1000), 4);
    for (int step = 0; step < HOUR / 1000; step += TEMPERATURE_SECONDS) {
        int offset = step + random_below(shop, 10);
        int tenths = 25 + random_below(shop, 40);
        char degrees[16];
        g_snprintf(degrees, sizeof degrees, "%d.%d", tenths / 10, tenths % 10);
        integer_append_bytes(g_string_assign(column, "t:"), (guint64)offset, 2);
        add_cell(shop, bytes_of_string(column), "float", degrees);
        put_row(shop, "temperatures", hour + offset * (gint64)1000);
    }
}

void demo_add_shop_tables(Source *source)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    g_autoptr(GString) key = g_string_new(NULL);
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(Cell));
    g_autoptr(GStringChunk) arena = g_string_chunk_new(1024);
    const Shop shop = {source, random, key, cells, arena};
    create(&shop, SHOP_ORDERS, "o", BUCKETS, 1);
    memory_keep_versions(source, SHOP_ORDERS, 3);
    create(&shop, "products", "p", 4, 64);
    create(&shop, "temperatures", "t", 1, 0);
    for (int i = 0; i < ORDERS; i++)
        put_order(&shop);
    for (int i = 0; i < PRODUCTS; i++)
        put_product(&shop, i);
    for (int i = 0; i < FRIDGES * HOURS; i++)
        put_temperatures(&shop, FIRST_FRIDGE + i / HOURS, START + i % HOURS * HOUR);
}
