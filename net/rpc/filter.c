#include "net/rpc/filter.h"

#include <string.h>

#include "base/error.h"

#define PACKAGE "org.apache.hadoop.hbase.filter."

/* The flags of java.util.regex.Pattern. */
enum {
    REGEX_ANY_CASE = 2,
    REGEX_DOT_MATCHES_ALL = 32
};

/* An argument, in the member that its letter in a Kind's forms stands for. */
typedef struct {
    ProtobufCBinaryData text;  /* t */
    gint64 number;             /* i for 32 bits, l for 64; neither is negative */
    gboolean truth;            /* b */
    Pb__CompareType operation; /* o */
    Pb__Comparator comparator; /* c, which follows an o */
} Value;

typedef struct {
    const char *name;
    Value *values;
    guint count;
    GStringChunk *arena;
} Parts;

typedef struct {
    const char *name;
    const char *forms; /* the lists of arguments that it takes, with '|' between; '*' repeats */
    Pb__Filter (*build)(const Parts *parts);
    const char *example; /* of its arguments */
} Kind;

static char *class_name(const char *name, GStringChunk *arena)
{
    return (char *)bytes_join(arena, bytes_of(PACKAGE), bytes_of(name)).data;
}

static Pb__Filter message_of(const char *name, const ProtobufCMessage *settings,
                             GStringChunk *arena)
{
    return (Pb__Filter){PB(filter), .name = class_name(name, arena),
                        .serialized_filter = message_pack(arena, settings)};
}

static Pb__Filter wrap(const Parts *parts, const ProtobufCMessage *settings)
{
    return message_of(parts->name, settings, parts->arena);
}

static Pb__Filter build_plain(const Parts *parts)
{
    return wrap(parts, &(Pb__Empty){PB(empty)}.base);
}

static Pb__Filter build_key_only(const Parts *parts)
{
    const Pb__KeyOnlyFilter filter = {PB(key_only_filter),
                                      .len_as_val = parts->count && parts->values[0].truth};
    return wrap(parts, &filter.base);
}

static Pb__Filter build_texts(const Parts *parts)
{
    g_autofree ProtobufCBinaryData *texts = g_new(ProtobufCBinaryData, parts->count);
    for (guint i = 0; i < parts->count; i++)
        texts[i] = parts->values[i].text;
    const Pb__PrefixFilter filter = {PB(prefix_filter), .n_prefix = parts->count, .prefix = texts};
    return wrap(parts, &filter.base);
}

static Pb__Filter build_limit(const Parts *parts)
{
    const Pb__PageFilter filter = {PB(page_filter), .page_size = parts->values[0].number};
    return wrap(parts, &filter.base);
}

static Pb__Filter build_pagination(const Parts *parts)
{
    const Pb__ColumnPaginationFilter filter = {PB(column_pagination_filter),
                                               .limit = (gint32)parts->values[0].number,
                                               .offset = (gint32)parts->values[1].number};
    return wrap(parts, &filter.base);
}

static Pb__Filter build_timestamps(const Parts *parts)
{
    g_autofree gint64 *times = g_new(gint64, parts->count);
    for (guint i = 0; i < parts->count; i++)
        times[i] = parts->values[i].number;
    const Pb__TimestampsFilter filter = {PB(timestamps_filter), .n_timestamps = parts->count,
                                         .timestamps = times};
    return wrap(parts, &filter.base);
}

static Pb__Filter build_range(const Parts *parts)
{
    const Value *values = parts->values;
    const Pb__ColumnRangeFilter filter = {PB(column_range_filter),
                                          .has_min_column = values[0].text.len > 0,
                                          .min_column = values[0].text,
                                          .min_column_inclusive = values[1].truth,
                                          .has_max_column = values[2].text.len > 0,
                                          .max_column = values[2].text,
                                          .max_column_inclusive = values[3].truth};
    return wrap(parts, &filter.base);
}

static Pb__CompareFilter comparison_at(Value *values)
{
    return (Pb__CompareFilter){PB(compare_filter), .compare_op = values[0].operation,
                               .comparator = &values[1].comparator};
}

static Pb__Filter build_comparison(const Parts *parts)
{
    Pb__CompareFilter comparison = comparison_at(parts->values);
    return wrap(parts, &(Pb__RowFilter){PB(row_filter), .compare_filter = &comparison}.base);
}

static Pb__Filter build_dependent(const Parts *parts)
{
    Value *values = parts->values;
    Pb__CompareFilter comparison = {PB(compare_filter), .compare_op = PB__COMPARE_TYPE__NO_OP};
    if (parts->count > 3)
        comparison = comparison_at(&values[3]);
    const Pb__DependentColumnFilter filter = {
        PB(dependent_column_filter), .compare_filter = &comparison, .column_family = values[0].text,
        .column_qualifier = values[1].text,
        .drop_dependent_column = parts->count > 2 && values[2].truth};
    return wrap(parts, &filter.base);
}

static Pb__Filter build_column_value(const Parts *parts)
{
    Value *values = parts->values;
    const Pb__ColumnValueFilter filter = {
        PB(column_value_filter), .family = values[0].text, .qualifier = values[1].text,
        .compare_op = values[2].operation, .comparator = &values[3].comparator};
    return wrap(parts, &filter.base);
}

static Pb__SingleColumnValueFilter single_column(const Parts *parts)
{
    Value *values = parts->values;
    gboolean has_flags = parts->count > 4;
    return (Pb__SingleColumnValueFilter){PB(single_column_value_filter),
                                         .column_family = values[0].text,
                                         .column_qualifier = values[1].text,
                                         .compare_op = values[2].operation,
                                         .comparator = &values[3].comparator,
                                         .filter_if_missing = has_flags && values[4].truth,
                                         .latest_version_only = !has_flags || values[5].truth};
}

static Pb__Filter build_single_column(const Parts *parts)
{
    const Pb__SingleColumnValueFilter filter = single_column(parts);
    return wrap(parts, &filter.base);
}

static Pb__Filter build_single_column_exclude(const Parts *parts)
{
    Pb__SingleColumnValueFilter inner = single_column(parts);
    const Pb__SingleColumnValueExcludeFilter filter = {PB(single_column_value_exclude_filter),
                                                       .single_column_value_filter = &inner};
    return wrap(parts, &filter.base);
}

static const Kind KINDS[] = {
    {"ColumnCountGetFilter", "i", build_limit, "10"},
    {"ColumnPaginationFilter", "ii", build_pagination, "10,0"},
    {"ColumnPrefixFilter", "t", build_texts, "'a'"},
    {"ColumnRangeFilter", "tbtb", build_range, "'a',true,'z',false"},
    {"ColumnValueFilter", "ttoc", build_column_value, "'f','q',=,'binary:1'"},
    {"DependentColumnFilter", "tt|ttb|ttboc", build_dependent, "'f','q',true,=,'binary:1'"},
    {"FamilyFilter", "oc", build_comparison, "=,'binary:f'"},
    {"FirstKeyOnlyFilter", "", build_plain, ""},
    {"InclusiveStopFilter", "t", build_texts, "'key'"},
    {"KeyOnlyFilter", "|b", build_key_only, ""},
    {"MultipleColumnPrefixFilter", "t*", build_texts, "'a','b'"},
    {"PageFilter", "l", build_limit, "10"},
    {"PrefixFilter", "t", build_texts, "'176_'"},
    {"QualifierFilter", "oc", build_comparison, "=,'binary:q'"},
    {"RowFilter", "oc", build_comparison, "=,'substring:2019'"},
    {"SingleColumnValueExcludeFilter", "ttoc|ttocbb", build_single_column_exclude,
     "'f','q',=,'binary:1',true,true"},
    {"SingleColumnValueFilter", "ttoc|ttocbb", build_single_column,
     "'f','q',=,'binary:1',true,true"},
    {"TimestampsFilter", "l*", build_timestamps, "1546300800000"},
    {"ValueFilter", "oc", build_comparison, "=,'binary:1'"},
};

static gboolean is_word(Bytes text, const char *word)
{
    return text.length == strlen(word) && g_ascii_strncasecmp(text.data, word, text.length) == 0;
}

static gboolean read_operation(Bytes text, Pb__CompareType *operation)
{
    static const char *const signs[] = {
        [PB__COMPARE_TYPE__LESS] = "<",    [PB__COMPARE_TYPE__LESS_OR_EQUAL] = "<=",
        [PB__COMPARE_TYPE__EQUAL] = "=",   [PB__COMPARE_TYPE__NOT_EQUAL] = "!=",
        [PB__COMPARE_TYPE__GREATER] = ">", [PB__COMPARE_TYPE__GREATER_OR_EQUAL] = ">="};
    for (*operation = 0; *operation < (int)G_N_ELEMENTS(signs); (*operation)++)
        if (is_word(text, signs[*operation]))
            return TRUE;
    return FALSE;
}

static Pb__Comparator comparator_of(const char *name, const ProtobufCMessage *settings,
                                    GStringChunk *arena)
{
    return (Pb__Comparator){PB(comparator), .name = class_name(name, arena),
                            .serialized_comparator = message_pack(arena, settings)};
}

/* TYPE:VALUE. Text can only be tested for a match, so it takes = and != alone. */
static gboolean read_comparator(Bytes text, Pb__CompareType operation, GStringChunk *arena,
                                Pb__Comparator *comparator)
{
    const char *colon = memchr(text.data, ':', text.length);
    Bytes type = bytes_head(text, colon ? (gsize)(colon - text.data) : 0);
    ProtobufCBinaryData value = bytes_to_pb(bytes_skip(text, type.length + 1));
    gboolean is_match =
        operation == PB__COMPARE_TYPE__EQUAL || operation == PB__COMPARE_TYPE__NOT_EQUAL;
    gboolean any_case = is_word(type, "regexstringnocase");
    Pb__ByteArrayComparable bytes = {PB(byte_array_comparable), .value = value};
    const Pb__BinaryComparator binary = {PB(binary_comparator), .comparable = &bytes};
    const Pb__SubstringComparator part = {PB(substring_comparator), .substr = value};
    const Pb__RegexStringComparator regex = {
        PB(regex_string_comparator), .pattern = value, .charset = (char *)"UTF-8",
        .pattern_flags = REGEX_DOT_MATCHES_ALL | (any_case ? REGEX_ANY_CASE : 0)};
    if (is_word(type, "binary"))
        *comparator = comparator_of("BinaryComparator", &binary.base, arena);
    else if (is_word(type, "binaryprefix"))
        *comparator = comparator_of("BinaryPrefixComparator", &binary.base, arena);
    else if (is_match && is_word(type, "substring"))
        *comparator = comparator_of("SubstringComparator", &part.base, arena);
    else if (is_match && (any_case || is_word(type, "regexstring")))
        *comparator = comparator_of("RegexStringComparator", &regex.base, arena);
    else
        return FALSE;
    return TRUE;
}

static gboolean read_value(char letter, const FilterArgument *argument, Value *value,
                           GStringChunk *arena)
{
    Bytes text = argument->text;
    if (argument->is_quoted != (letter == 't' || letter == 'c'))
        return FALSE;
    switch (letter) {
    case 't':
        value->text = bytes_to_pb(text);
        return TRUE;
    case 'b':
        value->truth = is_word(text, "true");
        return value->truth || is_word(text, "false");
    case 'o':
        return read_operation(text, &value->operation);
    case 'c':
        return read_comparator(text, value[-1].operation, arena, &value->comparator);
    default:
        return bytes_to_number(text, &value->number) && value->number >= 0 &&
               (letter == 'l' || value->number <= G_MAXINT32);
    }
}

static gboolean read_form(const char *form, gsize length, const GArray *arguments,
                          const Parts *parts)
{
    gboolean repeats = length && form[length - 1] == '*';
    gboolean fits = repeats || length == arguments->len;
    for (guint i = 0; fits && i < arguments->len; i++)
        fits = read_value(form[repeats ? 0 : i], &g_array_index(arguments, FilterArgument, i),
                          &parts->values[i], parts->arena);
    return fits;
}

static gboolean build_call(const Filter *call, GStringChunk *arena, Pb__Filter *message,
                           GError **error)
{
    const GArray *arguments = call->arguments;
    const Kind *kind = KINDS;
    while (kind < KINDS + G_N_ELEMENTS(KINDS) && !g_str_equal(call->name, kind->name))
        kind++;
    if (kind == KINDS + G_N_ELEMENTS(KINDS))
        return user_fail(error,
                         "could not parse --filter: HBase's filter language has no %.80s. A filter "
                         "that was added to a gateway works only through that gateway",
                         call->name);
    g_autofree Value *values = g_new0(Value, arguments->len);
    const Parts parts = {kind->name, values, arguments->len, arena};
    for (const char *form = kind->forms;; form++) {
        gsize length = strcspn(form, "|");
        if (read_form(form, length, arguments, &parts)) {
            *message = kind->build(&parts);
            return TRUE;
        }
        form += length;
        if (!*form)
            break;
    }
    return user_fail(error, "could not parse --filter: check the arguments of %s, as in %s(%s)%s",
                     kind->name, kind->name, kind->example,
                     strchr(kind->forms, 'c')
                         ? ". The comparators are binary: and binaryprefix:, and after = or != "
                           "also substring:, regexstring: and regexstringnocase:"
                         : "");
}

gboolean filter_to_message(const Filter *filter, GStringChunk *arena, Pb__Filter *message,
                           GError **error)
{
    if (filter->kind == FILTER_CALL)
        return build_call(filter, arena, message, error);
    g_autoptr(GPtrArray) operands = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < filter->operands->len; i++) {
        if (!filter_to_message(filter->operands->pdata[i], arena, message, error))
            return FALSE;
        g_ptr_array_add(operands, g_memdup2(message, sizeof *message));
    }
    const Pb__SkipFilter outer = {PB(skip_filter), .filter = operands->pdata[0]};
    const Pb__FilterList list = {
        PB(filter_list), .n_filters = operands->len, .filters = (Pb__Filter **)operands->pdata,
        .operator_ = filter->kind == FILTER_OR ? PB__FILTER_LIST__OPERATOR__MUST_PASS_ONE
                                               : PB__FILTER_LIST__OPERATOR__MUST_PASS_ALL};
    /* A list of one filter is sent as that filter, which `message` already holds. */
    if (filter->kind == FILTER_SKIP)
        *message = message_of("SkipFilter", &outer.base, arena);
    else if (filter->kind == FILTER_WHILE)
        *message = message_of("WhileMatchFilter", &outer.base, arena);
    else if (operands->len > 1)
        *message = message_of("FilterList", &list.base, arena);
    return TRUE;
}
