/* This goes along the key as keys/language/plan.c does. What the planner decides from the scheme is
 * decided here, and what it decides from the query becomes a condition in the code. */
#include "keys/code/scans.h"

#include "keys/code/expression.h"
#include "keys/code/fields.h"
#include "keys/code/periods.h"
#include "keys/code/time_range.h"
#include "keys/code/times.h"
#include "keys/query/query.h"

enum {
    HOUR = 3600000,
    DAY = 24 * HOUR,
    MOST_PERIODS = 10000, /* that plan and the code take one by one */
    SAFE_PERIODS = 4000,  /* a range of this many is within the code's limits */
};

/* Ranges that stand for a short query, and for any since 1970. */
static const Span SHORT_RANGE = {1550031132000, 1550038332999};
static const Span SINCE_1970 = {0, 253402300799999};

typedef struct {
    Program *program;
    const Scheme *scheme;
    const Sample *sample;
    Record query;
    Evaluator evaluator; /* its bindings are the numbers that loops of the code count through */
    const char *first, *last; /* the variables that hold the range of time */
    const char *pieces;
    guint settled;    /* in this many of the first segments, `first` stands for the whole range */
    gboolean is_long; /* the range has too many periods to take them one by one */
    Span allowed;
    const char *problem; /* why the function cannot be written */
} Walk;

/* How far a scan has got along the key. */
typedef struct {
    guint segment;
    GArray *parts; /* of Fragment: what its keys begin with. Each step may add to it. */
    guint ranges;  /* the parts with the time that it has passed */
} Position;

Record scans_query(const Scheme *scheme, const Sample *sample, Span times)
{
    Record query = {0};
    record_set(&query, query_first_field(scheme), sample->record.values[query_first_field(scheme)]);
    record_set(&query, scheme->time_field, value_range(times.first, times.last));
    return query;
}

static gboolean is_bounded(const Scheme *scheme, const Sample *sample, Span times)
{
    Record query = scans_query(scheme, sample, times);
    g_autoptr(Plan) plan = plan_new(scheme, &query, NULL);
    return plan && plan->reach == PLAN_BOUNDED;
}

static Value evaluate_at(const Walk *walk, const Expr *expr, Span times)
{
    Record record = {0};
    record_set(&record, walk->scheme->time_field, value_range(times.first, times.last));
    return evaluate_for(walk->scheme, &record, expr, walk->program->arena);
}

/* Whether the code can compute it from these fields and the numbers of its loops. */
static gboolean is_given(const Walk *walk, const Expr *expr, guint32 fields)
{
    for (guint i = 0; i < walk->evaluator.binding_count; i++)
        if (walk->evaluator.bindings[i].expr == expr)
            return TRUE;
    for (guint i = 0; i < expr->arg_count; i++)
        if (!is_given(walk, expr->args[i], fields))
            return FALSE;
    return !expr_calls(expr, "any") && (expr->kind != EXPR_FIELD || expr->fields & fields);
}

/* Raises the first allowed time to where each division in `expr` rounds down. */
static void allow_no_negative(Walk *walk, const Expr *expr)
{
    for (guint i = 0; i < expr->arg_count; i++)
        allow_no_negative(walk, expr->args[i]);
    if (!expr_calls(expr, "/") || expr->args[0]->fields != scheme_time_bit(walk->scheme))
        return;
    Span search = SINCE_1970;
    while (search.first < search.last) {
        gint64 middle = search.first + (search.last - search.first) / 2;
        if (evaluate_at(walk, expr->args[0], (Span){middle, middle}).low >= 0)
            search.last = middle;
        else
            search.first = middle + 1;
    }
    walk->allowed.first = MAX(walk->allowed.first, search.last < SINCE_1970.last ? search.last : 0);
}

static void give_up(Walk *walk, Position at)
{
    if (!walk->problem)
        walk->problem = program_printf(
            walk->program,
            "the bounds of part %u of the key are too unusual to write as code. `rowscope plan` "
            "gives them",
            at.segment + 1);
}

static Fragment join_parts(Walk *walk, Position at)
{
    Fragment joined = expression_join(walk->program, (Fragment *)at.parts->data, at.parts->len);
    return (Fragment){.text = expression_as_bytes(walk->program, joined), .held = HELD_BYTES};
}

/* What the stop key has after the last prefix, where this segment comes next. */
static const char *ending(Walk *walk, guint segment)
{
    if (segment < walk->scheme->segment_count &&
        expr_calls(walk->scheme->segments[segment], "asc_end"))
        return FILL(walk->program, "\"\\1\"", "b\"\\x01\"");
    return FILL(walk->program, "\"$1\"", "b\"$1\"",
                plan_bar_follows(walk->scheme, segment) ? "|" : "");
}

static void add_piece(Walk *walk, const char *piece)
{
    LINE(walk->program, "$1.add($2);", "$1.append($2)", walk->pieces, piece);
}

static void add_all_under(Walk *walk, const char *prefix, guint segment)
{
    add_piece(walk, FILL(walk->program, "allUnder($1, $2)", "_all_under($1, $2)", prefix,
                         ending(walk, segment)));
}

static void extend(Walk *walk, Position at);

/* Goes on in a block of the code, whose variables end with it. */
static void extend_inside(Walk *walk, Position at)
{
    guint outer = walk->program->scope->len;
    extend(walk, at);
    g_array_set_size(walk->program->scope, outer);
}

static void add_time_range(Walk *walk, Position at)
{
    Program *program = walk->program;
    const Expr *segment = walk->scheme->segments[at.segment];
    if (!time_range_can_write(walk->scheme, segment, &walk->allowed)) {
        give_up(walk, at);
        return;
    }
    const char *suffix = at.ranges ? program_printf(program, "%u", at.ranges + 1) : "";
    const char *prefix = program_local(program, program_printf(program, "prefix%s", suffix));
    program_declare(program, prefix, join_parts(walk, at));
    TimeRange range = time_range_write(program, segment, walk->first, walk->last, suffix);

    const Fragment parts[] = {{.text = prefix, .held = HELD_BYTES},
                              {.text = range.low, .held = HELD_BYTES}};
    g_array_append_vals(g_array_set_size(at.parts, 0), parts, G_N_ELEMENTS(parts));
    OPEN(program, "if ($1)", "if $1", range.is_single);
    extend_inside(walk, (Position){at.segment + 1, at.parts, at.ranges + 1});
    if (range.has_order) {
        if (range.is_ordered)
            REOPEN(program, "else if ($1)", "elif $1", range.is_ordered);
        else
            REOPEN(program, "else", "else");
        const char *bounds = program_printf(program, "%s, %s, %s", prefix, range.low, range.high);
        const char *end = FILL(program, "\"$1\"", "b\"$1\"",
                               plan_bar_follows(walk->scheme, at.segment + 1) ? "|" : "");
        if (range.width) {
            const char *width = program_local(program, program_printf(program, "width%s", suffix));
            LINE(program, "int $1 = $2;", "$1 = $2", width, range.width);
            add_piece(walk, FILL(program, "betweenTimes($1, $2, $3)", "_between_times($1, $2, $3)",
                                 bounds, width, end));
        } else {
            add_piece(walk, FILL(program, "between($1, $2)", "_between($1, $2)", bounds, end));
        }
    }
    if (!range.has_order || range.is_ordered) {
        REOPEN(program, "else", "else");
        add_all_under(walk, prefix, at.segment);
    }
    program_close(program);
}

/* A loop over the values of a number in the segment, such as a salt that the query does not
 * settle. FALSE if it has none with few enough values. */
static gboolean fan_out(Walk *walk, Position at)
{
    Program *program = walk->program;
    Evaluator *evaluator = &walk->evaluator;
    Value values;
    const Expr *open = plan_narrowest(evaluator, walk->scheme->segments[at.segment], &values);
    if (!open)
        return FALSE;
    /* The loop must be the same for every query. */
    Value always = evaluate_at(walk, open, SINCE_1970);
    if (always.low != values.low || always.high != values.high || values.high == G_MAXINT64 ||
        (!walk->is_long && is_given(walk, open, walk->query.known))) {
        give_up(walk, at);
        return TRUE;
    }
    if (open->domain.low != values.low || open->domain.high != values.high)
        walk->allowed.first = MAX(walk->allowed.first, SINCE_1970.first);

    const char *name = program_name_of(program, open, "bucket");
    if (values.one_negative)
        OPEN(program, "for (long $1 : oneNegativeAndUpTo($2, $3))", "for $1 in ($2, *range($4))",
             name, program_number(program, values.low), program_number(program, values.high),
             program_number(program, values.high + 1));
    else
        program_open_count(program, name, values.low, values.high);
    guint outer = program->scope->len;
    program_bind(program, open, name, HELD_NUMBER);
    evaluator->bindings[evaluator->binding_count++] = (Binding){open, values.high};
    extend(walk, at);
    evaluator->binding_count--;
    g_array_set_size(program->scope, outer);
    program_close(program);
    return TRUE;
}

/* For a segment that depends on the time in no order, and that no period settles. */
static void add_if_one_instant(Walk *walk, Position at)
{
    Program *program = walk->program;
    Record two_instants =
        scans_query(walk->scheme, walk->sample, (Span){SHORT_RANGE.first, SHORT_RANGE.first + 1});
    Evaluator evaluator = walk->evaluator;
    evaluator.record = &two_instants;
    Value value = evaluate(&evaluator, walk->scheme->segments[at.segment]);
    if (value_is_exact(&value) || plan_goes_past(walk->scheme, walk->query.known, at.segment)) {
        give_up(walk, at);
        return;
    }
    const char *prefix = join_parts(walk, at).text;
    guint settled = walk->settled;
    walk->settled = at.segment + 1;
    record_set(&walk->query, walk->scheme->time_field, value_number(SHORT_RANGE.first));
    OPEN(program, "if ($1 == $2)", "if $1 == $2", walk->first, walk->last);
    extend_inside(walk, at);
    REOPEN(program, "else", "else");
    add_all_under(walk, prefix, at.segment);
    program_close(program);
    walk->settled = settled;
}

/* Adds the piece or pieces for a segment whose bytes the code cannot compute. */
static void add_open_segment(Walk *walk, Position at, const Value *value)
{
    const Expr *segment = walk->scheme->segments[at.segment];
    guint32 known = walk->query.known;
    if (segment->reversible && segment->fields & known)
        add_time_range(walk, at);
    else if (!walk->is_long && is_given(walk, segment, known))
        add_if_one_instant(walk, at);
    else if (value_is_exact(value))
        give_up(walk, at);
    else if (segment->reversible || !plan_goes_past(walk->scheme, known, at.segment) ||
             walk->evaluator.binding_count == EVALUATOR_MAX_BINDINGS || !fan_out(walk, at))
        add_all_under(walk, join_parts(walk, at).text, at.segment);
}

static void extend(Walk *walk, Position at)
{
    Program *program = walk->program;
    guint32 time = scheme_time_bit(walk->scheme);
    guint32 first_field = walk->query.known & ~time;
    for (; at.segment < walk->scheme->segment_count; at.segment++) {
        const Expr *segment = walk->scheme->segments[at.segment];
        Value value = evaluate(&walk->evaluator, segment);
        Fragment part = {.held = HELD_BYTES};
        if (is_given(walk, segment, first_field | (at.segment < walk->settled ? time : 0))) {
            part = expression_write(program, segment);
            if (!value_is_exact(&value))
                give_up(walk, at);
        } else if (expr_is_separator(segment) && value_is_exact(&value) &&
                   !(segment->fields & first_field)) {
            part.text = program_bytes(program, value.first);
        } else {
            add_open_segment(walk, at, &value);
            return;
        }
        g_array_append_val(at.parts, part);
    }
    add_all_under(walk, join_parts(walk, at).text, at.segment);
}

/* Writes the pieces for the range that `first` and `last` hold, of which `example` is one. Before
 * them it declares the two variables with these values, where they are used and have one. */
static void write_pieces(Walk *walk, Span example, const char *first, const char *last)
{
    Program *program = walk->program;
    GString *head = program->body;
    g_autoptr(GString) pieces = g_string_new(NULL);
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(Fragment));
    walk->query = scans_query(walk->scheme, walk->sample, example);
    walk->evaluator =
        (Evaluator){.scheme = walk->scheme, .record = &walk->query, .arena = program->arena};
    program->body = pieces;
    extend_inside(walk, (Position){.parts = parts});
    program->body = head;

    g_autoptr(GHashTable) used = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    syntax_collect_names(program->language, pieces->str, used);
    if (first && g_hash_table_contains(used, walk->first))
        program_declare(program, walk->first, (Fragment){.text = first});
    if (g_hash_table_contains(used, walk->last))
        program_declare(program, walk->last, (Fragment){.text = last});
    bytes_append(head, bytes_of_string(pieces));
}

/* As plan does, tries every salt where a range has too many periods. FALSE if it cannot. */
static gboolean write_long_range(Walk *walk, const Periods *periods, const char *list,
                                 const char *from, const char *last)
{
    Program *program = walk->program;
    gsize length = program->body->len;
    Walk long_walk = *walk;
    long_walk.is_long = TRUE;
    OPEN(program, "if ($1.isEmpty())", "if not $1", list);
    program_comment(program, "With so many periods, it takes fewer scans to try every salt.");
    Span shortest = {SHORT_RANGE.first, SHORT_RANGE.first + periods->length * MOST_PERIODS};
    write_pieces(&long_walk, shortest, from, last);
    program_close(program);
    shortest.last += 2 * periods->length;
    if (long_walk.problem || !is_bounded(walk->scheme, walk->sample, shortest)) {
        /* A function that takes only a few seconds or days would be of no use. */
        if (periods->length < HOUR)
            give_up(walk, (Position){0});
        g_string_truncate(program->body, length);
        return FALSE;
    }
    walk->allowed = long_walk.allowed;
    return TRUE;
}

/* Returns the length of the longest range that is sure to be taken. */
static gint64 write_periods(Walk *walk, const Periods *periods, const char *from, const char *last)
{
    Program *program = walk->program;
    const char *list = program_local(program, "periods");
    LINE(program, "List<long[]> $1 = cutIntoPeriods($2, $3, $4);",
         "$1 = _cut_into_periods($2, $3, $4)", list, from, last,
         periods_end_function(program, periods));
    if (periods->length > (gint64)2 * DAY || !write_long_range(walk, periods, list, from, last))
        LINE(program, "require(!$1.isEmpty(), \"$2\");", "_require(bool($1), \"$2\")", list,
             "the range of time is too long; ask for parts of it");

    const char *period = program_local(program, "period");
    OPEN(program, "for (long[] $1 : $2)", "for $1 in $2", period, list);
    walk->settled = periods->segments;
    write_pieces(walk, periods->example, program_printf(program, "%s[0]", period),
                 program_printf(program, "%s[1]", period));
    program_close(program);

    for (guint i = 0; i < periods->segments && periods->length > 1; i++)
        allow_no_negative(walk, walk->scheme->segments[i]);
    /* Earlier, a zone's offset may not be whole minutes. */
    if (periods->kind == PERIODS_OF_LENGTH && periods->length > 1 &&
        times_have_clock_changes(walk->scheme))
        walk->allowed.first = MAX(walk->allowed.first, SINCE_1970.first);
    return periods->length * SAFE_PERIODS;
}

static gboolean formats_minutes(const Expr *expr)
{
    for (guint i = 0; i < expr->arg_count; i++)
        if (formats_minutes(expr->args[i]))
            return TRUE;
    return expr->pattern && pattern_finest(expr->pattern, expr->pattern->width) >= UNIT_MINUTE;
}

/* Whether a range cannot end inside the hour that repeats when the clocks go back. */
static gboolean follows_clock(const Scheme *scheme)
{
    return times_have_clock_changes(scheme) && formats_minutes(scheme->key);
}

static void open_function(Program *program, guint32 field, const char *from, const char *to)
{
    const char *doc = FILL(
        program,
        "The start and stop keys of the scans for one {@code $1}, from the time {@code $2} up to "
        "but not including {@code $3}, in epoch milliseconds.",
        "The start and stop keys of the scans for one `$1`, from the time `$2` up to but not "
        "including `$3`, in epoch milliseconds.",
        fields_arguments(program, field), from, to);
    program_open_function(
        program,
        FILL(program, "public static List<byte[][]> scans($1, long $2, long $3)",
             "def scans($1, $2: int, $3: int) -> list[tuple[bytes, bytes]]",
             fields_parameters(program, field), from, to),
        program_printf(
            program,
            "%s They are in key order, and may hold other rows too. An empty stop key is "
            "the end of the table.%s",
            doc,
            follows_clock(program->scheme)
                ? " Neither time may be inside the hour that repeats when the clocks go back."
                : ""));
}

static void write_function(Walk *walk, const Periods *periods, ScansLimits *limits)
{
    Program *program = walk->program;
    const Expr *field = walk->scheme->fields[query_first_field(walk->scheme)].expr;
    const char *from = program_local(program, FILL(program, "from", "start"));
    const char *to = program_local(program, FILL(program, "to", "end"));
    const char *last = program_printf(program, "%s - 1", to);
    program->nullable =
        field->domain.type == VALUE_TEXT ? fields_nullable(walk->scheme) & field->fields : 0;
    open_function(program, field->fields, from, to);
    fields_check(program, field->fields);

    /* The check of the range comes first in the code, but its limits are known last. */
    GString *head = program->body;
    g_autoptr(GString) rest = g_string_new(NULL);
    program->body = rest;
    walk->pieces = program_local(program, "pieces");
    walk->first = periods->kind == PERIODS_NONE ? from : program_local(program, "first");
    walk->last = program_local(program, "last");
    program_bind(program, walk->scheme->fields[walk->scheme->time_field].expr, walk->first,
                 HELD_NUMBER);
    LINE(program, "List<Piece> $1 = new ArrayList<>();", "$1 = []", walk->pieces);
    limits->longest = G_MAXINT64;
    if (periods->kind == PERIODS_NONE)
        write_pieces(walk, SHORT_RANGE, NULL, last);
    else
        limits->longest = write_periods(walk, periods, from, last);
    LINE(program, "return merge($1);", "return _merge($1)", walk->pieces);
    program->body = head;

    limits->allowed = walk->allowed;
    Value allowed = value_range(walk->allowed.first, walk->allowed.last);
    fields_check_number(program, from, &allowed);
    fields_check_number(program, to, &allowed);
    LINE(program, "require($1 < $2, \"$3\");", "_require($1 < $2, \"$3\")", from, to,
         "the range of time is empty");
    for (guint i = 0; i < 2 && follows_clock(walk->scheme); i++)
        LINE(program, "checkNotRepeated(\"$1\", $1);", "_check_not_repeated(\"$1\", $1)",
             i ? to : from);
    bytes_append(head, bytes_of_string(rest));
    program_close(program);
}

static const char *why_no_read(Program *program, const Sample *sample)
{
    const Scheme *scheme = program->scheme;
    int first = query_first_field(scheme);
    if (!(scheme->key->fields & scheme_time_bit(scheme)))
        return "the key holds no time";
    if (first < 0 || !(scheme->key->fields & 1U << first))
        return "the key does not hold the scheme's first field";
    if (!is_bounded(scheme, sample, SHORT_RANGE))
        return program_printf(program,
                              "to find one %s in a range of time, they would read the whole table",
                              scheme->fields[first].name);
    return NULL;
}

gboolean scans_write(Program *program, const Sample *sample, ScansLimits *limits)
{
    Walk walk = {.program = program,
                 .scheme = program->scheme,
                 .sample = sample,
                 .allowed = {G_MININT64, G_MAXINT64},
                 .problem = why_no_read(program, sample)};
    gsize length = program->body->len;
    if (!walk.problem) {
        Record query = scans_query(walk.scheme, sample, SHORT_RANGE);
        Periods periods = periods_find(walk.scheme, &query);
        if (periods.kind == PERIODS_IRREGULAR)
            walk.problem = "the salt changes at times that are too irregular to write as code. "
                           "`rowscope plan` gives the bounds";
        else
            write_function(&walk, &periods, limits);
    }
    if (!walk.problem)
        return TRUE;
    g_string_append(g_string_truncate(program->body, length), FILL(program, "\n", "\n\n"));
    program_comment(program, program_printf(program, "There are no scans(): %s.", walk.problem));
    return FALSE;
}
