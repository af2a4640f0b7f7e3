#include "keys/query/field_parse.h"

#include <string.h>

#include "base/error.h"
#include "base/escape.h"
#include "keys/query/period.h"
#include "keys/query/typed.h"

enum {
    /* A phone of this many digits that begins with the country code is likely to include it. */
    DIGITS_WITH_COUNTRY = 11
};

typedef enum {
    YEAR_LAST,
    CLOCK_ALONE,
    GROUPED,
    DURATION,
    DURATION_IN_UNITS,
    SPREADSHEET_QUOTES,
    ZERO_FRACTION,
    FRACTION,
    EXPONENT,
    DAY_NUMBER,
    TITLE_EXTRAS,
    FORM_COUNT
} Form;

static const GRegex *regex_of(Form form)
{
    static const char *const patterns[FORM_COUNT] = {
        [YEAR_LAST] = "^(\\d\\d?)([-/.])(\\d\\d?)\\2(\\d{4}),?( .*|T.*|)$",
        [CLOCK_ALONE] = "^\\s*(?:[上下]午\\s*)?(?:\\d{0,6}\\s*$|\\d\\d?[:时点])",
        [GROUPED] = "^-?[1-9]\\d{0,2}([, '])\\d{3}((?:\\1\\d{3})*)$",
        /* These two give hours, minutes and seconds, any of which may be empty. */
        [DURATION] = "^(?:(\\d{1,3}):(?=[0-5]\\d:))?(\\d{1,4}):([0-5]\\d)$",
        [DURATION_IN_UNITS] = ("^(?=\\d)(?:(\\d{1,4}) ?(?:小?时|h|hrs?|hours?) ?)?"
                               "(?:(\\d{1,6}) ?(?:分钟?|m|mins?|minutes?) ?)?"
                               "(?:(\\d{1,8}) ?(?:秒钟?|s|secs?|seconds?))?()$"),
        /* The quotes that stop a spreadsheet from changing a number. */
        [SPREADSHEET_QUOTES] = "^'|^=\"(?=.*\"$)|\"$",
        /* The .00 or ,00 that a spreadsheet adds to a whole number. */
        [ZERO_FRACTION] = "^(?|([-+]?[\\d, ']+)\\.|([-+]?[\\d ']+),)0{1,2}$",
        [FRACTION] = "^\\d+[.,]\\d+$",
        [EXPONENT] = "^(\\d)(?:\\.(\\d+))?E\\+?(\\d\\d?)$",
        [DAY_NUMBER] = "^\\d{5}([.,]\\d+)?$",
        [TITLE_EXTRAS] = "[(\\[](?:s|secs?|seconds|秒)[)\\]]|[\\s_.:#-]",
    };
    static GRegex *compiled[FORM_COUNT];
    return typed_regex(&compiled[form], patterns[form]);
}

/* NULL if it does not match. The caller owns the groups. */
static GStrv groups_of(Form form, const char *text)
{
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex_of(form), text, 0, &match) ? g_match_info_fetch_all(match) : NULL;
}

static int number_in(const char *digits)
{
    return (int)g_ascii_strtoll(digits, NULL, 10);
}

static DateOrder order_of(char *const *date)
{
    if (number_in(date[1]) > 12 || *date[2] == '.')
        return DATES_DAY_FIRST;
    return number_in(date[3]) > 12 ? DATES_MONTH_FIRST : DATES_UNKNOWN;
}

DateOrder field_date_order(const char *text)
{
    g_auto(GStrv) date = g_utf8_validate(text, -1, NULL) ? groups_of(YEAR_LAST, text) : NULL;
    return date ? order_of(date) : DATES_UNKNOWN;
}

gboolean field_is_clock(Bytes text)
{
    return g_utf8_validate_len(text.data, text.length, NULL) &&
           g_regex_match(regex_of(CLOCK_ALONE), text.data, 0, NULL);
}

/* Whether `expr` uses the field only as the first argument of `function`. `*width` is raised to the
 * greatest width of those calls. */
static gboolean uses_only_in(const Expr *expr, int field, const char *function, gsize *width)
{
    if (!(expr->fields & 1U << field))
        return TRUE;
    if (expr_calls(expr, function) && expr->args[0]->kind == EXPR_FIELD) {
        *width = MAX(*width, expr_width(expr));
        return TRUE;
    }
    for (guint i = 0; i < expr->arg_count; i++)
        if (!uses_only_in(expr->args[i], field, function, width))
            return FALSE;
    return expr->kind != EXPR_FIELD;
}

/* The same for the key and all the columns. */
static gboolean is_stored_only_by(const Scheme *scheme, int field, const char *function,
                                  gsize *width)
{
    for (guint i = 0; i < scheme->columns->len; i++) {
        const Column *column = &g_array_index(scheme->columns, Column, i);
        if (!uses_only_in(column->name, field, function, width) ||
            !uses_only_in(column->value, field, function, width))
            return FALSE;
    }
    return uses_only_in(scheme->key, field, function, width);
}

gboolean field_is_local_time(const Scheme *scheme, int field)
{
    return is_stored_only_by(scheme, field, "fmt", &(gsize){0});
}

/* Where the clocks go back, a second on the clock is two seconds an hour apart. */
static gboolean happens_twice(Span second)
{
    return second.last - second.first >= 1000;
}

/* The fast path for nearly every line: yyyy-MM-dd HH:mm:ss, with the usual separators or none. */
static gboolean read_plain_time(Bytes text, GTimeZone *zone, Value *value)
{
    static const char *const separators[] = {"", "-/.", "-/.", " T", ":", ":"};
    gboolean spaced = text.length == sizeof "yyyy-MM-dd HH:mm:ss" - 1;
    const char *at = text.data;
    Civil civil = {0};
    Span span;
    if (!spaced && text.length != sizeof "yyyyMMddHHmmss" - 1)
        return FALSE;
    for (TimeUnit unit = UNIT_YEAR; unit <= UNIT_SECOND; unit++) {
        if (spaced && unit > UNIT_YEAR && (!*at || !strchr(separators[unit], *at++)))
            return FALSE;
        for (int digits = unit == UNIT_YEAR ? 4 : 2; digits > 0; digits--, at++) {
            if (!g_ascii_isdigit(*at))
                return FALSE;
            civil.part[unit] = civil.part[unit] * 10 + *at - '0';
        }
    }
    if (civil.part[UNIT_YEAR] < 1970 || civil.part[UNIT_YEAR] > 2099 ||
        !calendar_span(zone, &civil, UNIT_SECOND, &span) || happens_twice(span))
        return FALSE;
    *value = value_number(span.first);
    return TRUE;
}

static gboolean put_year_first(GString *text, DateOrder order, GError **error)
{
    g_auto(GStrv) date = groups_of(YEAR_LAST, text->str);
    if (date && !order && order_of(date) == DATES_UNKNOWN &&
        number_in(date[1]) != number_in(date[3]))
        return user_fail(
            error,
            "'%s' could have the day or the month first; say which with --dates dmy or --dates mdy",
            text->str);
    if (date) {
        gboolean day_first = (order ? order : order_of(date)) == DATES_DAY_FIRST;
        g_string_printf(text, "%s-%s-%s%s", date[4], date[day_first ? 3 : 1],
                        date[day_first ? 1 : 3], date[5]);
    }
    return TRUE;
}

static gboolean read_time(const Scheme *scheme, int index, const char *typed, DateOrder order,
                          Value *value, GError **error)
{
    /* Ten digits that begin with 19 or 20 are a date and an hour. */
    Bytes digits = bytes_of(typed);
    if (bytes_are_digits(digits) &&
        (digits.length == 13 || (digits.length == 10 && strcmp(typed, "19") < 0))) {
        *value = value_number(g_ascii_strtoll(typed, NULL, 10) * (digits.length == 10 ? 1000 : 1));
        return TRUE;
    }
    if (g_regex_match(regex_of(DAY_NUMBER), typed, 0, NULL))
        return user_fail(error,
                         "'%s' looks like a spreadsheet's day number; format the column as "
                         "yyyy-mm-dd hh:mm:ss",
                         typed);
    g_autoptr(GString) text = g_string_new(typed);
    const PeriodReader reader = {.zone = scheme->zone,
                                 .is_local = field_is_local_time(scheme, index)};
    Period period;
    if (!put_year_first(text, order, error))
        return FALSE;
    if (period_parse_one(text->str, &reader, &period, error)) {
        gboolean is_exact = period.from.unit >= UNIT_SECOND;
        *value = value_range(period.span.first, is_exact ? period.span.first : period.span.last);
        return TRUE;
    }
    /* What fails only in the scheme's zone is at a change of its clocks, and the error says so. */
    if (period_parse_one(text->str, &(PeriodReader){.zone = calendar_utc()}, &period, NULL))
        return FALSE;
    g_clear_error(error);
    return user_fail(error,
                     "'%s' is not a time that exists, or not in a form such as 2019-02-13 12:12:12",
                     typed);
}

static gboolean read_duration(const char *typed, gint64 *seconds)
{
    g_auto(GStrv) parts = groups_of(strchr(typed, ':') ? DURATION : DURATION_IN_UNITS, typed);
    if (parts)
        *seconds = (number_in(parts[1]) * 60 + number_in(parts[2])) * 60 + number_in(parts[3]);
    return parts != NULL;
}

/* A number with marks between its thousands. */
static gboolean read_grouped(const char *typed, const FieldStyle *style, gint64 *number,
                             GError **error)
{
    g_auto(GStrv) parts = groups_of(GROUPED, typed);
    if (parts && *parts[1] == ',' && !*parts[2] && style->comma_may_be_decimal)
        return user_fail(error,
                         "the comma in '%s' could mark decimals or thousands; save the file with "
                         "plain whole numbers",
                         typed);
    g_autoptr(GString) digits = g_string_new(typed);
    if (parts)
        g_string_replace(digits, parts[1], "", 0);
    return bytes_to_number(bytes_of_string(digits), number) ||
           user_fail(error, "'%s' is not a whole number", typed);
}

static gboolean read_number(const Scheme *scheme, int index, const char *typed,
                            const FieldStyle *style, Value *value, GError **error)
{
    const Value *domain = &scheme->fields[index].expr->domain;
    gboolean is_duration = index == scheme->duration_field;
    gint64 number = 0;
    if (!bytes_to_number(bytes_of(typed), &number) &&
        !(is_duration && read_duration(typed, &number)) &&
        !read_grouped(typed, style, &number, error))
        return FALSE;
    *value = value_number(number);
    if (number < domain->low || number > domain->high || (is_duration && number < 0))
        return user_fail(error, "%s is out of range", typed);
    /* be() drops the high bytes. The rest may be read as signed or as unsigned. */
    gsize width = 0;
    return !is_stored_only_by(scheme, index, "be", &width) || width == 0 || width == 8 ||
           number >> (8 * width) == 0 || number >> (8 * width - 1) == -1 ||
           user_fail(error, "%s does not fit in be(%s,%zu)", typed, scheme->fields[index].name,
                     width);
}

static gboolean read_digits(const char *typed, GStringChunk *arena, Value *value, GError **error)
{
    *value = value_text(bytes_copy(arena, bytes_of(typed)));
    return bytes_are_digits(value->first) || user_fail(error, "'%s' is not all digits", typed);
}

static gboolean may_include_country(const Field *field, Bytes digits)
{
    return field->country && digits.length >= DIGITS_WITH_COUNTRY &&
           g_str_has_prefix(digits.data, field->country);
}

static gboolean read_phone(const Field *field, const char *typed, GStringChunk *arena, Value *value,
                           GError **error)
{
    if (g_regex_match(regex_of(FRACTION), typed, 0, NULL))
        return user_fail(error, "'%s' has decimals; save the column as text", typed);
    g_autofree char *digits = typed_phone(typed, field->country, error);
    if (!digits || !read_digits(digits, arena, value, error))
        return FALSE;
    gboolean is_international = strchr(typed, '+') || g_str_has_prefix(typed, "00");
    return is_international || !may_include_country(field, value->first) ||
           user_fail(error,
                     "'%s' may begin with the country code %s. If it does, write +%s; if not, "
                     "remove (%s) from the scheme's field",
                     typed, field->country, field->country, field->country);
}

/* Whether a cell that is all digits is this field's value just as it is. */
static gboolean is_as_stored(const Field *field, Bytes digits, const FieldStyle *style)
{
    if (field->type != FIELD_PHONE)
        return field->type == FIELD_DIGITS;
    return style->is_escaped || (digits.length < 15 && !g_str_has_prefix(digits.data, "00") &&
                                 !may_include_country(field, digits));
}

/* The regular expressions above would match them, and they would be read as 0. */
static gboolean has_foreign_digit(const char *text)
{
    for (; *text; text = g_utf8_next_char(text))
        if (!g_ascii_isdigit(*text) && g_unichar_isdigit(g_utf8_get_char(text)))
            return TRUE;
    return FALSE;
}

/* Undoes what a spreadsheet does to a number. The caller frees the result. */
static char *plain_text(const char *text)
{
    g_autofree char *normal = typed_normalise(text);
    g_autofree char *bare =
        g_regex_replace_literal(regex_of(SPREADSHEET_QUOTES), normal, -1, 0, "", 0, NULL);
    g_auto(GStrv) whole = groups_of(ZERO_FRACTION, bare);
    if (whole)
        return g_strdup(whole[1]);
    /* A number such as 1.3112341234E+10 is read only if no digit was lost. */
    g_auto(GStrv) parts = groups_of(EXPONENT, bare);
    gsize places = parts ? (gsize)number_in(parts[3]) : 0;
    if (parts && strlen(parts[2]) >= places && !parts[2][places + strspn(parts[2] + places, "0")])
        return g_strdup_printf("%s%.*s", parts[1], (int)places, parts[2]);
    return g_steal_pointer(&bare);
}

static gboolean read_value(const Scheme *scheme, int index, Bytes text, const FieldStyle *style,
                           GStringChunk *arena, Value *value, GError **error)
{
    const Field *field = &scheme->fields[index];
    gboolean plain = bytes_are_digits(text);
    *value = value_text(text);
    if (field->type == FIELD_TIME && read_plain_time(text, scheme->zone, value))
        return TRUE;
    if (plain && field->type == FIELD_INT)
        return read_number(scheme, index, text.data, style, value, error);
    if (plain && is_as_stored(field, text, style))
        return TRUE;
    if (strlen(text.data) < text.length)
        return user_fail(error, "it has a zero byte");
    if (!g_utf8_validate_len(text.data, text.length, NULL))
        return user_fail(error, "it is not UTF-8; name the file's character set with --encoding");
    if (field->format) {
        g_autoptr(GString) stored = g_string_new(NULL);
        gboolean fits = cell_type_encode((CellType){field->format, NULL}, text.data, scheme->zone,
                                         stored, error);
        *value = value_text(bytes_copy(arena, bytes_of_string(stored)));
        return fits;
    }
    if (field->type == FIELD_TEXT) {
        if (style->is_escaped && escape_parse(arena, text.data, &text, NULL))
            *value = value_text(text);
        return text.length || !(scheme->key->fields & 1U << index) ||
               user_fail(error, "it is empty");
    }

    g_autofree char *typed = plain_text(text.data);
    if (!*typed)
        return user_fail(error, "it is empty");
    if (has_foreign_digit(typed))
        return user_fail(error, "'%s' has digits other than 0 to 9", typed);
    if (field->type == FIELD_TIME)
        return read_time(scheme, index, typed, style->dates, value, error);
    if (field->type == FIELD_PHONE)
        return read_phone(field, typed, arena, value, error);
    if (field->type == FIELD_DIGITS)
        return read_digits(typed, arena, value, error);
    /* In 1,500.00 the comma cannot mark the decimals. */
    FieldStyle own = *style;
    own.comma_may_be_decimal &= !strchr(text.data, '.');
    return read_number(scheme, index, typed, &own, value, error);
}

static gboolean check_shape(const Shape *shape, Bytes bytes, GError **error)
{
    if (bytes.length < shape->min_length || bytes.length > shape->max_length)
        return user_fail(error, "it has %zu bytes, but the scheme needs %zu", bytes.length,
                         shape->max_length);
    gsize allowed = shape_allowed_length(shape, bytes);
    return allowed == bytes.length ||
           user_fail(error, "byte %zu of it is not allowed by the field's type", allowed + 1);
}

gboolean field_parse(const Scheme *scheme, int field, Bytes text, const FieldStyle *style,
                     GStringChunk *arena, Value *value, GError **error)
{
    const Shape *shape = &scheme->fields[field].expr->shape;
    if (read_value(scheme, field, text, style, arena, value, error) &&
        (value->type == VALUE_NUMBER || check_shape(shape, value->first, error)))
        return TRUE;
    g_prefix_error(error, "%s: ", scheme->fields[field].name);
    return FALSE;
}

static char *plain_title(const char *title)
{
    g_autofree char *normal = typed_normalise(title);
    g_autofree char *folded = g_utf8_casefold(normal, -1);
    return g_regex_replace_literal(regex_of(TITLE_EXTRAS), folded, -1, 0, "", 0, NULL);
}

static gboolean is_among(const char *title, const char *words)
{
    g_autofree char *plain = plain_title(title);
    g_auto(GStrv) list = g_strsplit(words, " ", -1);
    return g_strv_contains((const char *const *)list, plain);
}

gboolean field_title_is_date(const char *title)
{
    return is_among(title, "date day calldate startdate 日期 通话日期");
}

int field_for_title(const Scheme *scheme, const char *title)
{
    const struct {
        int field;
        const char *titles;
    } roles[] = {
        {scheme->mirror.a, "caller callernumber callerid calling callingnumber from source src "
                           "anumber 主叫 主叫号码"},
        {scheme->mirror.b,
         "callee calleenumber called callednumber to destination dst bnumber 被叫 被叫号码"},
        {scheme->time_field, "time start starttime calltime datetime timestamp started startedat "
                             "时间 通话时间 开始时间 呼叫时间"},
        {scheme->duration_field,
         "duration callduration seconds secs durations durationsec durationseconds 时长 通话时长"},
    };
    g_autofree char *plain = plain_title(title);
    GHashTableIter each;
    gpointer name = NULL;
    for (g_hash_table_iter_init(&each, scheme->aliases);
         g_hash_table_iter_next(&each, &name, NULL);) {
        g_autofree char *alias = plain_title(name);
        if (g_str_equal(alias, plain))
            return scheme_field_named(scheme, name);
    }
    for (gsize i = 0; i < G_N_ELEMENTS(roles); i++)
        if (roles[i].field >= 0 && is_among(title, roles[i].titles))
            return roles[i].field;
    return -1;
}
