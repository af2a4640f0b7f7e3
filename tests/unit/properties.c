/* Seeded properties of every scheme that there is: built in, among the vectors, or awkward. */
#include "base/escape.h"
#include "keys/language/decode.h"
#include "keys/language/encode.h"
#include "keys/language/plan.h"
#include "keys/parse/parse.h"
#include "keys/schemes/builtin.h"

enum {
    RECORDS = 250,
    QUERIES = 50
};

#define FIELDS "field p digits\nfield t time\n"
#define NUMBERS "field n int\nfield t time\nfield m int\nfield p digits\n"
static const char *const AWKWARD[] = {
    FIELDS "let salt = jhash(cat(p, fmt(t,\"yyyyMM\"))) % 7\nkey {dec(salt)}|{p}~{dec(t)}",
    FIELDS "let salt = abs32(murmur32(cat(p, dec(t)))) % 16\nkey {be(salt,1)}{p}\\xFF{be(MAX-t,8)}",
    FIELDS "let salt = t / 86400000 & 3\nkey {dec(salt)}_{dec(t/1000)}_{rev(p)}",
    FIELDS "zone Europe/Berlin\nkey {p}_{fmt(t,\"yyyy-MM-dd HH:mm\")}\\xFE",
    FIELDS "key {p}_{fmt(t,\"dd/MM/yyyy HH\")}",
    FIELDS "key {fmt(t,\"yyyyMM\")}_{p}_{fmt(t,\"ddHHmmss\")}",
    FIELDS "key {p}{fmt(t,\"yyyyMMdd\")}",
    FIELDS "key {rpad(p,12,\"_\")}{hex(be(t,6))}",
    "field p text\nfield n int\nfield t time\nkey {p}_{dec(n-3)}_{be(t,8)}",
    FIELDS "key {p}_{varint(t)}",
    FIELDS "key {zigzag(1560000000 - t / 1000)}{p}",
    FIELDS "key {varint(len(p))}{p}{varint(t / 86400000)}{be(t,8)}",
    FIELDS "let salt = crc32(cat(p, varint(t / 86400000))) % 200\nkey {varint(salt)}{p}_{be(t,8)}",
    NUMBERS "key {varint(n)}{zigzag(m)}{varint(t)}{p}",
    NUMBERS "key {zigzag(n)}{be(t,8)}{varint(m)}{p}",
    NUMBERS "key {p}\\x00{varint(n)}{varint(m)}{dec(t)}",
    NUMBERS "key {hex(varint(n))}|{invert(zigzag(MAX - m))}{p}_{be(t,8)}",
    NUMBERS "let salt = any(3)\nkey {be(salt,1)}{varint(n + 120)}{rev(p)}_{zigzag(m)}{be(t,8)}",
    "field n int 0..200\nfield t time\nkey {varint(n * 3)}{fmt(t,\"yyyyMMdd\")}",
};

static void add_scheme(GPtrArray *schemes, const char *name, const char *text)
{
    g_autoptr(GError) error = NULL;
    g_ptr_array_add(schemes, text ? scheme_parse(name, bytes_of(text), NULL, &error)
                                  : builtin_scheme_parse(name, NULL, &error));
    g_assert_no_error(error);
}

static GPtrArray *all_schemes(void)
{
    GPtrArray *schemes = g_ptr_array_new_with_free_func((GDestroyNotify)scheme_unref);
    g_auto(GStrv) names = builtin_scheme_names();
    for (char **name = names; *name; name++)
        add_scheme(schemes, *name, NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(AWKWARD); i++) {
        g_autofree char *name = g_strdup_printf("awkward-%zu", i);
        add_scheme(schemes, name, AWKWARD[i]);
    }
    g_autoptr(GDir) folder = g_dir_open(VECTORS, 0, NULL);
    for (const char *name; (name = g_dir_read_name(folder));) {
        g_autofree char *path = g_build_filename(VECTORS, name, NULL);
        g_autofree char *text = NULL;
        if (g_str_has_suffix(name, ".scheme") && g_file_get_contents(path, &text, NULL, NULL))
            add_scheme(schemes, name, text);
    }
    g_assert_cmpuint(schemes->len, >=, 35);
    return schemes;
}

/* From October 2018 for 16 months, and often on the very edge of a day or a month. */
static gint64 random_time(const Scheme *scheme, GRand *random)
{
    gint64 time = 1538352000000 + (gint64)(g_rand_double(random) * 42e9);
    Span unit =
        calendar_span_at(scheme->zone, time, g_rand_boolean(random) ? UNIT_DAY : UNIT_MONTH);
    const gint64 choices[] = {time, time, unit.first, unit.last};
    return choices[g_rand_int_range(random, 0, 4)];
}

/* Near where a varint gains a byte or changes its sign. */
static gint64 random_edge(GRand *random)
{
    static const gint64 edges[] = {0, 64, -64, 128, 256, 16384, 1LL << 56, G_MININT64};
    return (gint64)((guint64)edges[g_rand_int_range(random, 0, G_N_ELEMENTS(edges))] +
                    (guint64)g_rand_int_range(random, -6, 6));
}

static Value random_value(const Scheme *scheme, const Field *field, GRand *random)
{
    static const char *const texts[] = {"13112341234", "12000001234", "12099990001", "131123"};
    const Expr *expr = field->expr;
    if (field->type == FIELD_TIME)
        return value_number(random_time(scheme, random));
    if (field->type == FIELD_INT) {
        gboolean has_varint = expr_uses(scheme->key, "varint");
        gint64 number = has_varint ? random_edge(random) : g_rand_int_range(random, 0, 15);
        return value_number(CLAMP(number, expr->domain.low, expr->domain.high));
    }
    int count = expr->shape.min_length == expr->shape.max_length ? 3 : 4;
    return value_text(bytes_of(texts[g_rand_int_range(random, 0, count)]));
}

static Record random_record(const Scheme *scheme, GRand *random)
{
    Record record = {0};
    for (int i = 0; i < scheme->field_count; i++)
        record_set(&record, i, random_value(scheme, &scheme->fields[i], random));
    return record;
}

static Bytes key_of(const Scheme *scheme, const Record *record, GRand *random, GStringChunk *arena)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) keys = encode_keys(scheme, record, arena, &error);
    g_assert_no_error(error);
    return g_array_index(keys, EncodedKey, g_rand_int_range(random, 0, (gint32)keys->len)).key;
}

/* A query that `near` matches, with some fields left out and the numbers widened. */
static Record random_query(const Scheme *scheme, const Record *near, GRand *random)
{
    Record query = {0};
    for (int i = 0; i < scheme->field_count; i++) {
        Value value = near->values[i];
        if (scheme->fields[i].type == FIELD_TIME) {
            gint64 other = g_rand_boolean(random) ? value.low : random_time(scheme, random);
            TimeUnit unit = (TimeUnit)g_rand_int_range(random, UNIT_YEAR, UNIT_COUNT);
            value = value_range(calendar_span_at(scheme->zone, MIN(value.low, other), unit).first,
                                calendar_span_at(scheme->zone, MAX(value.low, other), unit).last);
        } else if (value.type == VALUE_NUMBER && g_rand_boolean(random)) {
            gint64 most = scheme->fields[i].expr->domain.high;
            gint64 more = g_rand_int_range(random, 0, 4) ? 9 : 5000;
            value.high = value.high > most - more ? most : value.high + more;
        }
        if (g_rand_double(random) < (i < 2 ? 0.85 : 0.4))
            record_set(&query, i, value);
    }
    return query;
}

static gboolean matches(const Scheme *scheme, const Record *query, const Record *record)
{
    for (int i = 0; i < scheme->field_count; i++) {
        const Value *want = record_get(query, i);
        const Value *have = &record->values[i];
        if (want && (want->type == VALUE_TEXT ? !bytes_equal(want->first, have->first)
                                              : have->low < want->low || have->low > want->high))
            return FALSE;
    }
    return TRUE;
}

static guint scans_holding(const Plan *plan, Bytes key)
{
    guint count = 0;
    for (guint i = 0; i < plan->scans->len; i++) {
        const PlanScan *scan = &g_array_index(plan->scans, PlanScan, i);
        count += bytes_compare(key, scan->start) >= 0 && bytes_before_stop(key, scan->stop);
    }
    return count;
}

/* Returns how many times a plan passed over a row. */
static guint check_plans(const Scheme *scheme, GRand *random)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(4096);
    g_autofree Record *records = g_new(Record, RECORDS);
    Bytes keys[RECORDS];
    for (int i = 0; i < RECORDS; i++) {
        records[i] = random_record(scheme, random);
        keys[i] = key_of(scheme, &records[i], random, arena);
    }
    guint passed_over = 0;
    for (int round = 0; round < QUERIES; round++) {
        Record query = random_query(scheme, &records[round], random);
        g_autoptr(GError) error = NULL;
        g_autoptr(Plan) plan = plan_new(scheme, &query, &error);
        g_assert_no_error(error);
        for (int i = 0; i < RECORDS; i++) {
            guint count = scans_holding(plan, keys[i]);
            passed_over += count == 0;
            if (count > 1 || (count == 0 && matches(scheme, &query, &records[i])))
                g_error("%s, query %d: %u scans hold %s", scheme->name, round, count,
                        escape(keys[i], ESCAPE_KEY));
        }
    }
    return passed_over;
}

static void test_plans_lose_no_row(void)
{
    g_autoptr(GPtrArray) schemes = all_schemes();
    g_autoptr(GRand) random = g_rand_new_with_seed(2019);
    guint passed_over = 0;
    for (guint i = 0; i < schemes->len; i++)
        passed_over += check_plans(g_ptr_array_index(schemes, i), random);
    /* Always reading the whole table would lose no row either. */
    g_assert_cmpuint(passed_over, >, (guint64)RECORDS * QUERIES * schemes->len / 2);
}

/* Returns whether the key gave back every field that it was made from. */
static gboolean check_round_trip(const Scheme *scheme, GRand *random)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    Record record = random_record(scheme, random);
    Bytes key = key_of(scheme, &record, random, arena);
    Decoded decoded;
    if (!decode_key(scheme, key, arena, &decoded) || decoded.check == SALT_WRONG ||
        !(decoded.ambiguous || matches(scheme, &decoded.record, &record)))
        g_error("%s misreads %s", scheme->name, escape(key, ESCAPE_KEY));
    if (scheme->key->fields & ~decoded.record.known)
        return FALSE;

    const Value *time = record_get(&decoded.record, scheme->time_field);
    if (time)
        record_set(&decoded.record, scheme->time_field, value_number(time->low));
    g_autoptr(GArray) again = encode_keys(scheme, &decoded.record, arena, NULL);
    gboolean found = FALSE;
    for (guint i = 0; again && i < again->len; i++)
        found |= bytes_equal(g_array_index(again, EncodedKey, i).key, key);
    if (!found)
        g_error("%s does not encode %s back", scheme->name, escape(key, ESCAPE_KEY));
    return TRUE;
}

static void test_decoded_keys_encode_to_themselves(void)
{
    g_autoptr(GPtrArray) schemes = all_schemes();
    g_autoptr(GRand) random = g_rand_new_with_seed(2018);
    guint whole = 0;
    for (guint i = 0; i < schemes->len * RECORDS; i++)
        whole += check_round_trip(g_ptr_array_index(schemes, i / RECORDS), random) ? 1 : 0;
    /* Only opentsdb keeps no more than a part of a field. */
    g_assert_cmpuint(whole, >=, (guint64)RECORDS * (schemes->len - 1));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/properties/plans-lose-no-row", test_plans_lose_no_row);
    g_test_add_func("/properties/decoded-keys-encode-to-themselves",
                    test_decoded_keys_encode_to_themselves);
    return g_test_run();
}
