/* A formula is an input, a hash, a sign rule and a bucket count. The first two are tried here, one
 * by one; buckets.c works out the others. */
#include "keys/detect/salt/search.h"

#include "keys/detect/salt/buckets.h"
#include "keys/detect/salt/hashes.h"
#include "keys/detect/salt/inputs.h"

enum {
    MOST_FIELDS = 4,        /* that are paired, sliced or hashed together */
    SLICES_WITH_PERIOD = 8, /* of the first field */
};

typedef struct {
    Formulas *formulas;
    const Examples *examples;
    Effort *effort;
    guint64 paid; /* of the formulas tried, those that the effort has been charged for */
    GStringChunk *arena;
} Search;

gboolean effort_is_left(const Effort *effort)
{
    return effort->formulas_left > 0 && !g_cancellable_is_cancelled(effort->cancellable);
}

static gboolean may_go_on(Search *search)
{
    search->effort->formulas_left -= (gint64)(search->formulas->tried - search->paid);
    search->paid = search->formulas->tried;
    return effort_is_left(search->effort);
}

static const Input *input_at(const GArray *inputs, guint index)
{
    return &g_array_index(inputs, Input, index);
}

static gboolean salt_is_number(const Search *search)
{
    return search->examples->style.form != SALT_NOT_A_NUMBER;
}

/* Only a salt in hex or bytes can be the start of a digest. */
static gboolean salt_may_be_digest(const Search *search)
{
    SaltForm form = search->examples->style.form;
    return form != SALT_DECIMAL && form != SALT_LETTER && form != SALT_CHARACTER;
}

static void try_each(Search *search, const GArray *inputs, gboolean with_rare)
{
    Hashed unused;
    for (guint i = 0; i < inputs->len && may_go_on(search); i++) {
        /* Only beside another can a constant matter, as the month does in one month's table. */
        if (pieces_are_constant((Pieces){input_at(inputs, i)->of, search->examples->count}))
            continue;
        hashes_try_slices(search->formulas, input_at(inputs, i));
        if (salt_is_number(search))
            hashes_try_common(search->formulas, input_at(inputs, i), &unused);
        if (salt_is_number(search) && with_rare)
            hashes_try_rare(search->formulas, input_at(inputs, i));
    }
}

static void try_joined(Search *search, const Input *a, const Input *b)
{
    static const char *const separators[] = {"", "_", "-", ",", "|", ":", " "};
    g_autoptr(GStringChunk) arena = g_string_chunk_new(4096);
    Hashed unused;
    for (gsize i = 0; i < G_N_ELEMENTS(separators); i++) {
        Input joined = inputs_join(search->examples, a, separators[i], b, arena);
        if (salt_may_be_digest(search) && i < 2)
            hashes_try_slices(search->formulas, &joined);
        if (salt_is_number(search))
            hashes_try_common(search->formulas, &joined, &unused);
    }
}

/* `a` with each of `others`, from the one at `first` on. */
static void try_pairs(Search *search, const Input *a, const GArray *others, guint first)
{
    Hashed a_hashed;
    Hashed b_hashed;
    if (salt_is_number(search) && first < others->len)
        hashes_try_common(search->formulas, a, &a_hashed);
    for (guint i = first; i < others->len && may_go_on(search); i++) {
        const Input *b = input_at(others, i);
        try_joined(search, a, b);
        try_joined(search, b, a);
        if (salt_is_number(search)) {
            hashes_try_common(search->formulas, b, &b_hashed);
            hashes_try_combined(search->formulas, a, &a_hashed, b, &b_hashed);
        }
    }
}

static gboolean is_open(const Search *search)
{
    return !formulas_are_settled(search->formulas);
}

/* The hash of some of the fields. */
typedef struct {
    const char *text;
    Numbers numbers;
    guint used; /* one bit for each */
} Partial;

/* Tries each field that is not yet used as the next one. */
static void try_next_field(const Search *search, const GArray *codes, const Partial *before)
{
    const Examples *examples = search->examples;
    for (guint field = 0; field < MIN(codes->len, MOST_FIELDS); field++) {
        const Input *code = input_at(codes, field);
        Partial next = {.used = before->used | 1U << field};
        if (next.used == before->used || !examples_as_numbers(examples, code, &next.numbers))
            continue;
        for (guint i = 0; i < examples->count; i++)
            next.numbers.of[i] = (gint32)(31 * before->numbers.of[i] + next.numbers.of[i]);
        next.text = before->text
                        ? arena_printf(search->arena, "(31 * %s + %s)", before->text, code->number)
                        : code->number;
        if (before->text)
            buckets_try(search->formulas, &next.numbers, FALSE,
                        (const char *const[]){"i32", next.text, NULL});
        try_next_field(search, codes, &next);
    }
}

/* Salts from the hashCode of an object with several fields: Objects.hash(a, b, c), and the methods
 * that editors and records write. Each is 31 times the hash so far, plus the next field's. */
static void try_java_objects(const Search *search)
{
    static const struct {
        const char *text;
        gint64 number;
    } starts[] = {{NULL, 0}, {"1", 1}, {"17", 17}};
    for (int as_longs = TRUE; as_longs >= FALSE; as_longs--) {
        g_autoptr(GArray) codes = inputs_hash_codes(search->examples, as_longs, search->arena);
        for (gsize s = 0; s < G_N_ELEMENTS(starts) && is_open(search); s++) {
            Partial start = {.text = starts[s].text};
            for (guint i = 0; i < MOST_EXAMPLES; i++)
                start.numbers.of[i] = starts[s].number;
            try_next_field(search, codes, &start);
        }
    }
}

static void try_slices(Search *search, const GArray *fields, const GArray *periods)
{
    for (guint i = 0; i < fields->len && is_open(search); i++) {
        g_autoptr(GArray) slices =
            inputs_slices(search->examples, input_at(fields, i), G_MAXUINT, search->arena);
        try_each(search, slices, FALSE);
    }
    if (fields->len == 0)
        return;
    g_autoptr(GArray) slices =
        inputs_slices(search->examples, input_at(fields, 0), SLICES_WITH_PERIOD, search->arena);
    for (guint i = 0; i < slices->len && is_open(search); i++)
        try_pairs(search, input_at(slices, i), periods, 0);
}

void search_step(Formulas *formulas, SearchStep step, Effort *effort)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(1 << 16);
    Search search = {formulas, formulas->examples, effort, formulas->tried, arena};
    if (step == SEARCH_WHOLE_FIELDS) {
        g_autoptr(GArray) inputs = inputs_whole(search.examples, arena);
        try_each(&search, inputs, TRUE);
    } else {
        g_autoptr(GArray) fields = inputs_fields(search.examples, arena);
        g_autoptr(GArray) periods = inputs_periods(search.examples, arena);
        g_array_set_size(fields, MIN(fields->len, MOST_FIELDS));
        for (guint i = 0; step == SEARCH_PAIRS && i < fields->len && is_open(&search); i++) {
            try_pairs(&search, input_at(fields, i), periods, 0);
            try_pairs(&search, input_at(fields, i), fields, i + 1);
        }
        if (step == SEARCH_PAIRS && salt_is_number(&search) && is_open(&search))
            try_java_objects(&search);
        if (step == SEARCH_SLICES)
            try_slices(&search, fields, periods);
    }
    may_go_on(&search);
}
