#include "keys/code/key_functions.h"

#include "keys/code/expression.h"
#include "keys/code/fields.h"
#include "keys/language/evaluate.h"

enum {
    /* A Java method has at most 64 KB of instructions, and a listed key takes 11 bytes. */
    MOST_LISTED = 5000,
};

static void open_key(Program *program, const char *name, const char *parameters, const char *doc)
{
    program_open_function(
        program,
        FILL(program, "public static byte[] $1($2)", "def $1($2) -> bytes", name, parameters), doc);
}

/* Where the writer chooses a part of the key, key() chooses at random, and a second function takes
 * the choice. That one is left open. */
static void write_choosing(Program *program, const Evaluator *choices, const char *doc)
{
    guint32 fields = program->scheme->key->fields;
    const char *name = FILL(program, "keyWith", "key_with");
    const char *parameters = fields_parameters(program, fields);
    const char *arguments = fields_arguments(program, fields);
    open_key(program, "key", parameters,
             program_printf(program, "%s A part of it is chosen at random.", doc));
    for (guint i = 0; i < choices->binding_count; i++) {
        const Expr *any = choices->bindings[i].expr;
        parameters = FILL(program, "$1, long $2", "$1, $2: int", parameters,
                          program_name_of(program, any, "choice"));
        arguments = FILL(program, "$1, ThreadLocalRandom.current().nextLong($2)",
                         "$1, random.randrange($2)", arguments,
                         expression_write(program, any->args[0]).text);
    }
    LINE(program, "return $1($2);", "return $1($2)", name, arguments);
    program_close(program);

    open_key(program, name, parameters,
             "The row key for one choice. To find a record, try each, or use the scans.");
    for (guint i = 0; i < choices->binding_count; i++) {
        const Expr *any = choices->bindings[i].expr;
        fields_check_number(program, program_name_of(program, any, NULL), &any->domain);
        program_bind(program, any, program_name_of(program, any, NULL), HELD_NUMBER);
    }
}

void key_functions_write_key(Program *program)
{
    const Expr *key = program->scheme->key;
    program->nullable = fields_nullable(program->scheme);
    const char *doc =
        program_printf(program, "The row key.%s", fields_describe(program, key->fields));
    Evaluator choices = {.scheme = program->scheme};
    if (!evaluator_first_choice(&choices, key)) {
        program_refuse(program, "any() allows more than %d keys", EVALUATOR_MAX_CHOICES);
        return;
    }
    if (choices.binding_count)
        write_choosing(program, &choices, doc);
    else
        open_key(program, "key", fields_parameters(program, key->fields), doc);
    fields_check(program, key->fields);
    const char *bytes = expression_bytes(program, key);
    if (key->shape.max_length > KEY_MAX_LENGTH)
        LINE(program, "return checkKey($1);", "return _check_key($1)", bytes);
    else
        LINE(program, "return $1;", "return $1", bytes);
    program_close(program);
}

/* Whether the template gives the keys in their order. */
static gboolean counts_in_order(Program *program, const GArray *keys)
{
    const Splits *splits = &program->scheme->splits;
    Evaluator evaluator = {.scheme = program->scheme,
                           .record = &(Record){0},
                           .arena = program->arena,
                           .binding_count = 1};
    for (guint i = 0; i < keys->len; i++) {
        evaluator.bindings[0] = (Binding){splits->counter, splits->first + i};
        if (!bytes_equal(evaluate(&evaluator, splits->template).first,
                         g_array_index(keys, Bytes, i)))
            return FALSE;
    }
    return TRUE;
}

static void write_template(Program *program, const GArray *keys)
{
    const Splits *splits = &program->scheme->splits;
    const char *list = program_local(program, "keys");
    const char *counter = program_name_of(program, splits->counter, NULL);
    LINE(program, "List<byte[]> $1 = new ArrayList<>();", "$1 = []", list);
    program_open_count(program, counter, splits->first, splits->last);
    program_bind(program, splits->counter, counter, HELD_NUMBER);
    LINE(program, "$1.add($2);", "$1.append($2)", list,
         expression_bytes(program, splits->template));
    program_close(program);
    gboolean is_sorted = counts_in_order(program, keys);
    if (!is_sorted)
        LINE(program, "$1.sort((a, b) -> compare(a, b));", "", list);
    LINE(program, "return $1.toArray(new byte[0][]);",
         is_sorted ? "return $1" : "return sorted($1)", list);
}

static void write_list(Program *program, const GArray *keys)
{
    if (keys->len > MOST_LISTED && program->language == CODE_JAVA)
        program_refuse(program, "its %u split keys are more than the %d that one method can list",
                       keys->len, MOST_LISTED);
    LINE(program, "return new byte[][] {", "return [");
    program->depth++;
    for (guint i = 0; i < keys->len; i++) {
        Bytes key = g_array_index(keys, Bytes, i);
        const char *literal = program_bytes(program, key);
        if (g_str_has_prefix(literal, "new ")) {
            g_autoptr(GString) hex = g_string_new(NULL);
            hex_append(hex, key);
            literal =
                program_printf(program, "unhex(%s)", program_string(program, bytes_of_string(hex)));
        }
        LINE(program, "$1,", "$1,", literal);
    }
    program->depth--;
    LINE(program, "};", "]");
}

void key_functions_write_splits(Program *program, const GArray *keys)
{
    const Splits *splits = &program->scheme->splits;
    const char *regions = program_number(program, keys->len + 1);
    program_open_function(
        program,
        FILL(program, "public static byte[][] splitKeys()", "def split_keys() -> list[bytes]"),
        keys->len
            ? program_printf(program, "The split keys for %u regions, in order.", keys->len + 1)
            : "The scheme has no split keys.");
    if (splits->kind == SPLITS_NONE)
        LINE(program, "return new byte[0][];", "return []");
    else if (splits->kind == SPLITS_HEX)
        LINE(program, "return textSplits($1, 1L << 32, \"%08x\");",
             "return _text_splits($1, 1 << 32, b\"%08x\")", regions);
    else if (splits->kind == SPLITS_DECIMAL)
        LINE(program, "return textSplits($1, 100_000_000, \"%08d\");",
             "return _text_splits($1, 100_000_000, b\"%08d\")", regions);
    else if (splits->kind == SPLITS_UNIFORM)
        LINE(program, "return uniformSplits($1);", "return _uniform_splits($1)", regions);
    else if (splits->kind == SPLITS_TEMPLATE && splits->last < G_MAXINT64)
        write_template(program, keys);
    else
        write_list(program, keys);
    program_close(program);
}
