#include "keys/code/self_check.h"

#include <zlib.h>

#include "base/escape.h"
#include "keys/code/fields.h"
#include "keys/query/query.h"

static const char *argument_of(Program *program, const Sample *sample, int field, guint32 nullable)
{
    gboolean is_null = (sample->record.nulls & 1U << field) != 0;
    if (program->scheme->fields[field].expr->domain.type == VALUE_TEXT)
        return program_string(program, bytes_of(is_null ? "" : sample->strings[field]));
    if (is_null)
        return FILL(program, "null", "None");
    gint64 number = sample->record.values[field].low;
    gboolean needs_suffix = nullable & 1U << field && number == (gint32)number;
    return FILL(program, needs_suffix ? "$1L" : "$1", "$1", program_number(program, number));
}

static void write_check(Program *program, const char *result, const GString *expected)
{
    LINE(program, "check($1, $2);", "_check($1, $2)", result,
         program_string(program, bytes_of_string(expected)));
}

static void check_key(Program *program, const Sample *sample)
{
    const Scheme *scheme = program->scheme;
    const char *arguments = NULL;
    for (int i = 0; i < scheme->field_count; i++)
        if (scheme->key->fields & 1U << i)
            arguments = program_join(program, arguments, ", ",
                                     argument_of(program, sample, i, fields_nullable(scheme)));
    Evaluator choices = {.scheme = scheme};
    evaluator_first_choice(&choices, scheme->key);
    for (guint i = 0; i < choices.binding_count; i++)
        arguments =
            program_join(program, arguments, ", ", program_number(program, sample->choices[i]));
    g_autoptr(GString) expected = g_string_new(NULL);
    escape_append(expected, sample->key, ESCAPE_KEY);
    write_check(program,
                FILL(program, "printable($1($2))", "_printable($1($2))",
                     choices.binding_count ? FILL(program, "keyWith", "key_with") : "key",
                     arguments),
                expected);
}

/* A list may have thousands of keys, so it is compared by its ends and a checksum. */
static void check_list(Program *program, const char *summary, const GArray *keys)
{
    g_autoptr(GString) expected = g_string_new(NULL);
    uLong checksum = 0;
    for (guint i = 0; i < keys->len; i++) {
        Bytes key = g_array_index(keys, Bytes, i);
        if (key.length)
            checksum = crc32(checksum, (const Bytef *)key.data, (uInt)key.length);
    }
    g_string_printf(expected, "%u keys, CRC %lu: ", keys->len, checksum);
    escape_append(expected, g_array_index(keys, Bytes, 0), ESCAPE_KEY);
    escape_append(g_string_append(expected, " to "), g_array_index(keys, Bytes, keys->len - 1),
                  ESCAPE_KEY);
    write_check(program, summary, expected);
}

static gboolean has_key_at(Program *program, Sample sample, gint64 instant)
{
    record_set(&sample.record, program->scheme->time_field, value_number(instant));
    return samples_encode(program->scheme, &sample, program->arena, NULL);
}

static void check_scans(Program *program, const Sample *sample, const ScansLimits *limits,
                        Span times)
{
    const Scheme *scheme = program->scheme;
    times.last = times.first + MIN(times.last - times.first, limits->longest);
    if (times.first < limits->allowed.first || times.last >= limits->allowed.last ||
        !has_key_at(program, *sample, times.first) || !has_key_at(program, *sample, times.last))
        return;
    Record query = scans_query(scheme, sample, times);
    g_autoptr(Plan) plan = plan_new(scheme, &query, NULL);
    if (!plan || plan->reach != PLAN_BOUNDED)
        return;
    g_autoptr(GArray) keys = g_array_new(FALSE, FALSE, sizeof(Bytes));
    for (guint i = 0; i < plan->scans->len; i++) {
        const PlanScan *scan = &g_array_index(plan->scans, PlanScan, i);
        g_array_append_vals(keys, (Bytes[]){scan->start, scan->stop}, 2);
    }
    check_list(program,
               FILL(program, "summary(boundsOf(scans($1, $2, $3)))",
                    "_summary(_bounds_of(scans($1, $2, $3)))",
                    argument_of(program, sample, query_first_field(scheme), 0),
                    program_number(program, times.first), program_number(program, times.last + 1)),
               keys);
}

void self_check_write(Program *program, const GArray *samples, const GArray *splits,
                      const ScansLimits *scans)
{
    /* From the evening of 30 January 2019 in UTC to a morning in February. */
    static const Span across_months = {1548882907250, 1549162799999};
    program_open_function(
        program, FILL(program, "public static void main(String[] args)", "def _main() -> None"),
        "Checks this file against keys that rowscope computed.");
    for (guint i = 0; i < samples->len; i++)
        check_key(program, &g_array_index(samples, Sample, i));
    if (splits->len)
        check_list(program, FILL(program, "summary(splitKeys())", "_summary(split_keys())"),
                   splits);
    if (scans) {
        const Sample *sample = &g_array_index(samples, Sample, 0);
        check_scans(program, sample, scans, across_months);
        check_scans(program, sample, scans,
                    calendar_span_at(program->scheme->zone, across_months.last, UNIT_MONTH));
    }
    LINE(program, "System.out.println(\"$1\");", "print(\"$1\")",
         "The keys are the same as rowscope's.");
    program_close(program);
}
