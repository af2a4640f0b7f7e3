#include "offline/demo/demo.h"

#include "base/error.h"
#include "keys/calls/generator.h"
#include "keys/language/encode.h"
#include "keys/schemes/builtin.h"
#include "offline/demo/derived_tables.h"
#include "offline/demo/memory.h"
#include "offline/demo/shop_tables.h"
#include "offline/demo/troubled_tables.h"

#define TABLE "calls"
#define PHONE "13112341234"
#define HOT_PHONE "12099990000"
#define IDLE_ADVICE "`rowscope demo:hot-phone` has traffic."

/* December 2018 to January 2020, at +08:00. */
static const GeneratorOptions HISTORY = {
    .seed = 2019,
    .phones = 120,
    .calls = 4000,
    .period = {1543593600000, 1580486399999},
    .heavy_share = 0.075,
};

/* The calls that the manual uses as examples: 2018-12-12 12:12:21 and 2019-02-13 12:12:12. */
static const PhoneCall EXAMPLES[] = {
    {PHONE, "18998769876", 1544587941000, 568},
    {PHONE, "18998769876", 1550031132000, 568},
};

static const TrafficMix TROUBLED_MIX = {.writes = 600, .reads = 300, .large_gets = 5};

typedef struct {
    const char *target;
    const char *scheme; /* NULL for the default */
    TrafficMix mix;
    gboolean is_shop; /* it has only the shop's tables, and no calls */
    gboolean is_troubled;
} Scenario;

static const Scenario SCENARIOS[] = {
    {.target = "demo"},
    {"demo:even", .mix = {.writes = 1200, .reads = 300}},
    {"demo:hot-phone",
     .mix = {.writes = 600, .reads = 300, .hot_writes = 2000, .hot_phone = HOT_PHONE}},
    {"demo:hot-read",
     .mix = {.writes = 600, .reads = 300, .hot_reads = 2000, .hot_phone = HOT_PHONE}},
    {"demo:time-first", "time-first", .mix = {.writes = 1200}},
    {"demo:hot-server", .mix = {.writes = 600, .reads = 300, .server_writes = 1800}},
    {"demo:large-gets", .mix = {.writes = 600, .reads = 300, .large_gets = 5}},
    {"demo:troubled", .is_troubled = TRUE},
    {"demo:shop", .is_shop = TRUE},
};

static gboolean takes(const char *target)
{
    return g_str_equal(target, "demo") ||
           (g_str_has_prefix(target, "demo:") && !g_ascii_isdigit(target[sizeof "demo"]));
}

static GStrv demo_targets(void)
{
    g_autoptr(GStrvBuilder) targets = g_strv_builder_new();
    for (gsize i = 0; i < G_N_ELEMENTS(SCENARIOS); i++)
        g_strv_builder_add(targets, SCENARIOS[i].target);
    return g_strv_builder_end(targets);
}

static const Scenario *find_scenario(const char *target, GError **error)
{
    for (gsize i = 0; i < G_N_ELEMENTS(SCENARIOS); i++)
        if (g_str_equal(target, SCENARIOS[i].target))
            return &SCENARIOS[i];
    g_auto(GStrv) targets = demo_targets();
    g_autofree char *names = g_strjoinv(", ", targets);
    user_fail(error, "there is no '%s'; the demos are %s, and the recording demo:night", target,
              names);
    return NULL;
}

static gboolean check_target(const char *target, GError **error)
{
    return find_scenario(target, error) != NULL;
}

static const Scheme *writer_of(const DemoSetup *setup, const PhoneCall *call, gboolean as_given)
{
    gboolean is_other = setup->stray_scheme && call->time >= setup->stray.first &&
                        call->time <= setup->stray.last &&
                        g_str_equal(as_given ? call->caller : call->callee, setup->caller);
    return is_other ? setup->stray_scheme : setup->scheme;
}

/* Writes the caller's row and the callee's through the scheme, as a real writer would. */
static gboolean store(Source *source, const DemoSetup *setup, const PhoneCall *call, GError **error)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(512);
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(Cell));
    for (gboolean as_given = FALSE; as_given <= TRUE; as_given++) {
        const Scheme *scheme = writer_of(setup, call, as_given);
        Record record = generator_record(scheme, call);
        Record side = encode_side(scheme, &record, as_given);
        Row row;
        if (!encode_row(scheme, &side, 0, arena, cells, &row, error))
            return FALSE;
        memory_put(source, TABLE, &row, call->time + call->seconds * 1000);
    }
    return TRUE;
}

static gboolean check_scheme(const Scheme *scheme, GError **error)
{
    return !scheme || (scheme->mirror.a >= 0 && scheme->time_field >= 0) ||
           user_fail(error, "the demo holds calls, and %s is not a scheme for calls", scheme->name);
}

static gboolean fill(Source *source, const DemoSetup *setup, GError **error)
{
    if (!check_scheme(setup->scheme, error) || !check_scheme(setup->stray_scheme, error))
        return FALSE;
    g_autoptr(GStringChunk) arena = g_string_chunk_new(4096);
    g_autoptr(GArray) splits = encode_any_splits(setup->scheme, arena, error);
    g_auto(GStrv) families = splits ? encode_families(setup->scheme, error) : NULL;
    if (!families)
        return FALSE;
    memory_create(source, TABLE, (const char *const *)families, splits);
    GeneratorOptions history = HISTORY;
    history.heavy_phone = setup->caller;
    g_autoptr(Generator) generator = generator_new(&history);
    for (PhoneCall call; generator_next(generator, &call);)
        if (!store(source, setup, &call, error))
            return FALSE;
    for (gsize i = 0; i < G_N_ELEMENTS(EXAMPLES); i++)
        if (!store(source, setup, &EXAMPLES[i], error))
            return FALSE;
    return TRUE;
}

static void add_other_tables(Source *source)
{
    demo_add_derived_tables(source);
    memory_defer(source, demo_add_shop_tables);
}

Source *demo_open_with(const char *label, const DemoSetup *setup, GError **error)
{
    g_autoptr(Scheme) scheme = setup->scheme
                                   ? scheme_ref(setup->scheme)
                                   : builtin_scheme_parse(BUILTIN_SCHEME_DEFAULT, NULL, NULL);
    g_autoptr(Source) source = memory_open(label);
    DemoSetup whole = *setup;
    if (setup->is_troubled && !setup->mix.writes)
        whole.mix = TROUBLED_MIX;
    whole.scheme = scheme;
    whole.caller = setup->caller ? setup->caller : PHONE;
    whole.mix.hot_phone = setup->mix.hot_phone ? setup->mix.hot_phone : whole.caller;
    if (!fill(source, &whole, error))
        return NULL;
    if (setup->is_troubled)
        demo_add_troubled_tables(source, setup->variant);
    source->hints.table = setup->is_troubled || setup->mix.large_gets ? NULL : TABLE;
    source->hints.example_query = PHONE " 2019-02";
    source->hints.idle_advice = IDLE_ADVICE;
    source->hints.scheme = setup->announced ? scheme_ref(scheme) : NULL;
    if (whole.mix.writes)
        traffic_start(source, TABLE, scheme, &whole.mix);
    else if (!setup->scheme)
        memory_defer(source, add_other_tables);
    return g_steal_pointer(&source);
}

static Source *open_shop(const char *label)
{
    Source *source = memory_open(label);
    demo_add_shop_tables(source);
    source->hints.table = SHOP_ORDERS;
    source->hints.idle_advice = IDLE_ADVICE;
    return source;
}

static Source *open_scenario(const char *target, const SourceOptions *options G_GNUC_UNUSED,
                             GCancellable *cancellable G_GNUC_UNUSED, GError **error)
{
    const Scenario *scenario = find_scenario(target, error);
    if (!scenario)
        return NULL;
    if (scenario->is_shop)
        return open_shop(target);
    g_autoptr(Scheme) scheme =
        scenario->scheme ? builtin_scheme_parse(scenario->scheme, NULL, NULL) : NULL;
    return demo_open_with(
        target,
        &(DemoSetup){.scheme = scheme, .mix = scenario->mix, .is_troubled = scenario->is_troubled},
        error);
}

const Backend DEMO_BACKEND = {
    .takes = takes, .check = check_target, .open = open_scenario, .fixed_targets = demo_targets};
