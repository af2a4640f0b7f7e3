/* A scheme file, and all that is derived from one that parses. */
#include "keys/language/decode.h"
#include "keys/language/derivation.h"
#include "keys/language/encode.h"
#include "keys/language/plan.h"
#include "keys/parse/parse.h"
#include "tests/fuzz/target.h"

static Record record_for(const Scheme *scheme)
{
    Record record = {0};
    for (int i = 0; i < scheme->field_count; i++) {
        const Expr *field = scheme->fields[i].expr;
        Bytes digits = bytes_head(bytes_of("13112341234"), field->shape.max_length);
        if (field->domain.type == VALUE_NUMBER)
            record_set(&record, i,
                       value_number(CLAMP(1550031132000, field->domain.low, field->domain.high)));
        else if (digits.length >= field->shape.min_length)
            record_set(&record, i, value_text(digits));
    }
    return record;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Scheme) scheme =
        scheme_parse("fuzz", (Bytes){(const char *)data, size}, NULL, &error);
    g_assert(!scheme != !error);
    if (!scheme)
        return 0;
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    Record record = record_for(scheme);
    g_array_unref(derivation_steps(scheme, &record));
    g_autoptr(GArray) splits = scheme->splits.last < 2000 && scheme->splits.first > -2000
                                   ? encode_splits(scheme, arena, NULL)
                                   : NULL;
    g_assert(!splits || splits->len > 0);
    g_autoptr(GArray) keys = encode_keys(scheme, &record, arena, NULL);
    g_autoptr(Plan) plan = plan_new(scheme, &record, NULL);
    if (!keys || !plan)
        return 0;

    /* A plan never loses a row. */
    Bytes key = g_array_index(keys, EncodedKey, 0).key;
    gboolean covered = FALSE;
    for (guint i = 0; i < plan->scans->len; i++) {
        const PlanScan *scan = &g_array_index(plan->scans, PlanScan, i);
        covered |= bytes_compare(key, scan->start) >= 0 && bytes_before_stop(key, scan->stop);
    }
    g_assert(covered);
    decode_key(scheme, key, arena, &(Decoded){0});
    return 0;
}
