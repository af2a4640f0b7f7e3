#include "keys/analysis/generator.h"

struct Generator {
    GeneratorOptions options;
    GRand *random;
    guint made;
};

Generator *generator_new(const GeneratorOptions *options)
{
    Generator *generator = g_new(Generator, 1);
    *generator = (Generator){*options, g_rand_new_with_seed(options->seed), 0};
    return generator;
}

void generator_free(Generator *generator)
{
    g_rand_free(generator->random);
    g_free(generator);
}

/* No mobile number begins with 120. The multiplier is coprime to 10^8, so no two phones collide. */
static void name_phone(char *phone, guint index)
{
    guint64 number = (index + (guint64)1) * 61803399 % 100000000;
    g_snprintf(phone, GENERATOR_PHONE_SIZE, "120%08u", (guint)number);
}

static guint below(Generator *generator, guint limit)
{
    return (guint)g_rand_int_range(generator->random, 0, (gint32)limit);
}

gboolean generator_next(Generator *generator, PhoneCall *call)
{
    const GeneratorOptions *options = &generator->options;
    if (generator->made == options->calls)
        return FALSE;

    guint caller = below(generator, options->phones);
    name_phone(call->caller, caller);
    name_phone(call->callee,
               (caller + 1 + below(generator, options->phones - 1)) % options->phones);
    if (options->heavy_phone && g_rand_double(generator->random) < options->heavy_share)
        g_strlcpy(g_rand_boolean(generator->random) ? call->caller : call->callee,
                  options->heavy_phone, GENERATOR_PHONE_SIZE);

    /* Each call falls somewhere in its own slice of the period. */
    double progress = (generator->made++ + g_rand_double(generator->random)) / options->calls;
    gint64 offset = (gint64)(progress * (double)(options->period.last - options->period.first));
    call->time = options->period.first + offset / 1000 * 1000;
    /* Most calls are short. */
    double length = g_rand_double(generator->random);
    call->seconds = 5 + (gint64)(length * length * length * 1800);
    return TRUE;
}

Record generator_record(const Scheme *scheme, const PhoneCall *call)
{
    Record record = {0};
    record_set(&record, scheme->mirror.a, value_text(bytes_of(call->caller)));
    record_set(&record, scheme->mirror.b, value_text(bytes_of(call->callee)));
    if (scheme->time_field >= 0)
        record_set(&record, scheme->time_field, value_number(call->time));
    if (scheme->duration_field >= 0)
        record_set(&record, scheme->duration_field, value_number(call->seconds));
    return record;
}
