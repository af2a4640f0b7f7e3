#include "keys/review/population.h"

#include "keys/calls/generator.h"

enum {
    BATCHES = 4, /* the same on every machine, so that a seed gives one result */
    FEWEST_FOR_THREADS = 100000,
    SEED_STEP = 1 << 28,
};

gboolean population_count_subject(KeyDistribution *distribution, const RecordMaker *maker,
                                  Value subject, guint rows, Span period, GRand *random,
                                  GError **error)
{
    guint32 bits = g_rand_int(random);
    gint64 offset = (gint64)((double)(period.last - period.first) * bits / G_MAXUINT32);
    Record record;
    made_up_record(maker, subject, period.first + offset, bits, distribution->arena, &record);
    return distribution_add_record(distribution, &record, rows, error);
}

/* A part of a population, counted on a thread of its own. */
typedef struct {
    KeyDistribution *distribution;
    Population population;
    GCancellable *cancellable;
    GError *error;
} Batch;

static gpointer count_batch(gpointer data)
{
    Batch *batch = data;
    const Population *population = &batch->population;
    KeyDistribution *distribution = batch->distribution;
    RecordMaker maker = record_maker_new(distribution->scheme, distribution->scheme->key->fields);
    g_autoptr(GRand) random = g_rand_new_with_seed(population->seed);
    for (guint64 i = 0; i < population->size && !batch->error &&
                        !g_cancellable_set_error_if_cancelled(batch->cancellable, &batch->error);
         i++) {
        char phone[GENERATOR_PHONE_SIZE];
        if (maker.has_phones)
            generator_any_phone(random, population->favoured, phone);
        Value subject = maker.has_phones
                            ? value_text(bytes_of(phone))
                            : made_up_subject(&maker, g_rand_int(random), distribution->arena);
        population_count_subject(distribution, &maker, subject, 1, population->period, random,
                                 &batch->error);
    }
    return NULL;
}

gboolean population_count(const Population *population, KeyDistribution *distribution,
                          GCancellable *cancellable, GError **error)
{
    guint count = population->size < FEWEST_FOR_THREADS ? 1 : BATCHES;
    Batch batches[BATCHES];
    GThread *threads[BATCHES];
    for (guint i = 0; i < count; i++) {
        batches[i] = (Batch){distribution_new(distribution->scheme, distribution->splits,
                                              i ? NULL : distribution->baseline),
                             *population, cancellable, NULL};
        batches[i].distribution->skips_advice = distribution->skips_advice;
        batches[i].population.seed += i * SEED_STEP;
        batches[i].population.size = (population->size + i) / count;
        threads[i] = g_thread_new("review", count_batch, &batches[i]);
    }
    gboolean counted = TRUE;
    for (guint i = 0; i < count; i++) {
        g_thread_join(threads[i]);
        distribution_merge(distribution, batches[i].distribution);
        distribution_free(batches[i].distribution);
        if (batches[i].error)
            g_propagate_error(counted ? error : NULL, batches[i].error);
        counted = counted && !batches[i].error;
    }
    return counted;
}
