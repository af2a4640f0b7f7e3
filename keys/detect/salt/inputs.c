#include "keys/detect/salt/inputs.h"

enum {
    MOST_RUN_PARTS = 14 /* past these, the only runs are those to the end of the key */
};

#define LONG_HASH(n) "i32(" n " ^ " n " >>> 32)"
#define UUID_HALVES "(sbe(sub(uuidbytes($), 0, 8)) ^ sbe(sub(uuidbytes($), 8)))"

/* Besides the form that the key has. The hashes are Java's Long.hashCode and UUID.hashCode. */
static const struct {
    PartKind kind;
    TimeUnit needs; /* of a time: the unit that the key must hold */
    const char *form;
} FORMS[] = {
    {PART_NUMBER, .form = "$"},
    {PART_NUMBER, .form = "be($,8)"},
    {PART_NUMBER, .form = "be($,4)"},
    {PART_NUMBER, .form = "rev(be($,8))"}, /* as Guava hashes a long */
    {PART_NUMBER, .form = "rev(be($,4))"},
    {PART_NUMBER, .form = LONG_HASH("$")},
    {PART_PHONE, .form = "$"},
    {PART_PHONE, .form = "be(int($),8)"},
    {PART_PHONE, .form = LONG_HASH("int($)")},
    {PART_HEX, .form = "$"},
    {PART_HEX, .form = "unhex($)"},
    {PART_UUID, .form = "$"},
    {PART_UUID, .form = "uuidbytes($)"},
    {PART_UUID, .form = "hex(uuidbytes($))"},
    {PART_UUID, .form = LONG_HASH(UUID_HALVES)},
    {PART_DOMAIN, .form = "$"},
    {PART_TEXT, .form = "$"},
    {PART_TIME, UNIT_MILLI, "$"},
    {PART_TIME, UNIT_MILLI, "be($,8)"},
    {PART_TIME, UNIT_MILLI, LONG_HASH("$")},
    {PART_TIME, UNIT_MILLI, "(MAX - $)"},
    {PART_TIME, UNIT_SECOND, "$ / 1000"},
    {PART_TIME, UNIT_MINUTE, "$ / 60000"},
    {PART_TIME, UNIT_HOUR, "$ / 3600000"},
    {PART_TIME, UNIT_DAY, "$ / 86400000"},
};

static const struct {
    TimeUnit needs;
    const char *pattern;
} PERIODS[] = {
    {UNIT_MONTH, "yyyyMM"},  {UNIT_YEAR, "yyyy"},       {UNIT_DAY, "yyyyMMdd"},
    {UNIT_MONTH, "yyyy-MM"}, {UNIT_DAY, "yyyy-MM-dd"},  {UNIT_MONTH, "MM"},
    {UNIT_DAY, "dd"},        {UNIT_HOUR, "yyyyMMddHH"},
};

static const char *const SLICES[] = {
    "sub($, -4)",   "rev($)",       "sub($, -2)",   "sub($, -3)",   "sub($, -5)",
    "sub($, -6)",   "sub($, -8)",   "sub($, -1)",   "sub($, 0, 1)", "sub($, 0, 2)",
    "sub($, 0, 3)", "sub($, 0, 4)", "sub($, 0, 6)", "sub($, 0, 7)", "sub($, 0, 8)",
};

typedef struct {
    const Examples *examples;
    GStringChunk *arena;
    GArray *inputs;
} List;

static List list_new(const Examples *examples, GStringChunk *arena)
{
    return (List){examples, arena, g_array_new(FALSE, FALSE, sizeof(Input))};
}

static void add(const List *list, const char *expression)
{
    Input input;
    if (!examples_evaluate(list->examples, expression, list->arena, &input))
        return;
    for (guint i = 0; i < list->inputs->len; i++)
        if (g_str_equal(g_array_index(list->inputs, Input, i).text, input.text))
            return;
    g_array_append_val(list->inputs, input);
}

static void add_form(const List *list, const char *form, const char *of)
{
    g_autofree char *expression = text_replace(form, "$", of);
    add(list, expression);
}

typedef enum {
    SKIP_NOTHING,
    SKIP_SEPARATORS,
    SKIP_TIMES, /* and separators */
} Skip;

static void add_run(const List *list, const Part *first, const Part *last, Skip skip)
{
    g_autoptr(GString) run = g_string_new(NULL);
    guint count = 0;
    for (const Part *part = first; part <= last; part++) {
        if (part->kind == PART_SALT || (skip >= SKIP_SEPARATORS && part->kind == PART_SEPARATOR) ||
            (skip == SKIP_TIMES && part->kind == PART_TIME))
            continue;
        g_string_append_printf(run, "%s%s", count++ ? ", " : "", part->expression);
    }
    if (count)
        add_form(list, count > 1 ? "cat($)" : "$", run->str);
}

static void add_runs(const List *list)
{
    const KeyLayout *layout = list->examples->layout;
    const Part *end = layout->parts + layout->part_count;
    for (const Part *first = layout->parts; first < end; first++) {
        if (first->kind == PART_SALT ||
            (first->kind == PART_SEPARATOR && first - 1 != layout->salt))
            continue;
        for (const Part *last = first; last < end; last++) {
            if (last + 1 < end && (!part_is_field(last) || last >= layout->parts + MOST_RUN_PARTS))
                continue;
            add_run(list, first, last, SKIP_NOTHING);
            add_run(list, first, last, SKIP_SEPARATORS);
        }
    }
    add_run(list, layout->parts, end - 1, SKIP_TIMES);
}

static void add_periods(const List *list)
{
    const Part *time = list->examples->layout->time;
    for (gsize i = 0; time && i < G_N_ELEMENTS(PERIODS); i++)
        if (time->cut.time.finest >= PERIODS[i].needs)
            add(list, arena_printf(list->arena, "fmt(%s, \"%s\")", time->name, PERIODS[i].pattern));
}

/* An expression for the part as a number, or NULL. Digits with zeros in front may be one too. */
static const char *number_of(const Part *part, GStringChunk *arena)
{
    if (part->kind == PART_DIGITS)
        return arena_printf(arena, "int(%s)", part->name);
    return part->kind == PART_NUMBER ? part->name : NULL;
}

static void add_forms(const List *list, const Part *part)
{
    const char *number = number_of(part, list->arena);
    for (gsize i = 0; i < G_N_ELEMENTS(FORMS); i++) {
        const char *of = FORMS[i].kind == part->kind ? part->name : NULL;
        if (FORMS[i].kind == PART_NUMBER)
            of = number;
        if (of && part->cut.time.finest >= FORMS[i].needs)
            add_form(list, FORMS[i].form, of);
    }
}

GArray *inputs_whole(const Examples *examples, GStringChunk *arena)
{
    List list = list_new(examples, arena);
    const KeyLayout *layout = examples->layout;
    for (const Part *part = layout->parts; part < layout->parts + layout->part_count; part++)
        add_forms(&list, part);
    add_runs(&list);
    add_periods(&list);
    return list.inputs;
}

GArray *inputs_fields(const Examples *examples, GStringChunk *arena)
{
    List list = list_new(examples, arena);
    const KeyLayout *layout = examples->layout;
    for (const Part *part = layout->parts; part < layout->parts + layout->part_count; part++) {
        /* Zeros in front of a number are part of its text. */
        gboolean is_padded = g_str_has_prefix(part->form, "dec($,");
        if (part->kind > PART_TIME)
            add(&list, is_padded ? part->expression : part->name);
    }
    return list.inputs;
}

GArray *inputs_hash_codes(const Examples *examples, gboolean as_longs, GStringChunk *arena)
{
    List list = list_new(examples, arena);
    const KeyLayout *layout = examples->layout;
    for (const Part *part = layout->parts; part < layout->parts + layout->part_count; part++) {
        const char *number = as_longs ? number_of(part, arena) : NULL;
        if (part->kind == PART_TIME || number)
            add_form(&list, LONG_HASH("$"), number ? number : part->name);
        else if (part->kind == PART_NUMBER)
            add_form(&list, "jhash(dec($))", part->name);
        else if (part_is_field(part))
            add_form(&list, "jhash($)", part->name);
    }
    return list.inputs;
}

GArray *inputs_slices(const Examples *examples, const Input *field, guint most, GStringChunk *arena)
{
    List list = list_new(examples, arena);
    for (gsize i = 0; i < MIN(most, G_N_ELEMENTS(SLICES)); i++)
        add_form(&list, SLICES[i], field->text);
    /* The number in an id such as dev0017. */
    gsize letters = 0;
    while (letters < field->of[0].length && !g_ascii_isdigit(field->of[0].data[letters]))
        letters++;
    if (most > G_N_ELEMENTS(SLICES) && letters && letters < field->of[0].length)
        add(&list, arena_printf(arena, "sub(%s, %zu)", field->text, letters));
    return list.inputs;
}

GArray *inputs_periods(const Examples *examples, GStringChunk *arena)
{
    List list = list_new(examples, arena);
    add_periods(&list);
    return list.inputs;
}

Input inputs_join(const Examples *examples, const Input *a, const char *separator, const Input *b,
                  GStringChunk *arena)
{
    Input joined = {.fields = a->fields | b->fields};
    joined.text = *separator
                      ? arena_printf(arena, "cat(%s, \"%s\", %s)", a->text, separator, b->text)
                      : arena_printf(arena, "cat(%s, %s)", a->text, b->text);
    for (guint i = 0; i < examples->count; i++)
        joined.of[i] =
            bytes_join(arena, bytes_join(arena, a->of[i], bytes_of(separator)), b->of[i]);
    if (examples_as_numbers(examples, &joined, &(Numbers){0}))
        joined.number = arena_printf(arena, "int(%s)", joined.text);
    return joined;
}
