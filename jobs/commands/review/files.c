#include "jobs/commands/review/files.h"

#include <string.h>

#include "base/error.h"
#include "base/escape.h"
#include "base/format.h"
#include "keys/language/encode.h"
#include "keys/review/subject.h"

enum {
    BAD_LINES_SHOWN = 3,
    MAX_ROWS = 1000000000, /* of one line */
    MOST_TIMES = 32,       /* that one line's rows are spread over */
    WHOLE_PHONE_DIGITS = 10,
};

/* One phone in short groups, or a country code and the rest: 131 1234 1234, +86 13112341234. */
#define SPACED_PHONE                                                                               \
    "^(?:\\+\\d{1,3} |00[1-9]\\d{0,2} )(?:\\d{7,}|(?=(?:\\D*\\d){1,11}$)(?:\\(?\\d{1,4}\\)?[ "     \
    "-])+\\d{2,4})$|"                                                                              \
    "^(?=(?:\\D*\\d){1,11}$)(?:\\(?\\d{1,4}\\)?[ -]){2,}\\d{2,4}$"

static void report_bad_line(ReviewFile *file, guint64 number, const GError *fault)
{
    if (++file->bad_lines <= BAD_LINES_SHOWN)
        sink_finding(file->sink, FINDING_WARN, "bad-line",
                     "line %" G_GUINT64_FORMAT " is left out: %.300s%s", number, fault->message,
                     file->bad_lines == BAD_LINES_SHOWN ? "; no more such lines are reported" : "");
}

static gboolean finish(const ReviewFile *file, gboolean has_keys, GError *failure, GError **error)
{
    if (!call_succeeded(&failure, error))
        return FALSE;
    if (!has_keys)
        return user_fail(error, "%s has no record from which a key can be made", file->path);
    double count = (double)file->bad_lines;
    if (file->bad_lines)
        sink_finding(file->sink, FINDING_REJECTED, "bad-lines", "the review leaves out %s %s of %s",
                     format_count(count).text, plural(count, "line", "lines"), file->path);
    return TRUE;
}

/* A call is stored twice, once for each party. */
static gboolean take_rows(Records *records, RecordTaker take, gpointer data)
{
    if (!records_are_calls(records))
        return take(&records->record, data, &records->fault);
    for (gboolean as_given = FALSE; !records->fault && as_given <= TRUE; as_given++) {
        Record side = encode_side(records->scheme, &records->record, as_given);
        take(&side, data, &records->fault);
    }
    return !records->fault;
}

gboolean review_read_log(ReviewFile *file, const Scheme *scheme, RecordTaker take, gpointer data,
                         GError **error)
{
    GError *failure = NULL;
    g_autoptr(Records) records =
        records_open(file->path, scheme, file->options, file->cancellable, &failure);
    gboolean has_keys = FALSE;
    while (records && records_next(records, &failure)) {
        if (!records->fault && take_rows(records, take, data))
            has_keys = TRUE;
        else if (records->fault)
            report_bad_line(file, records->number, records->fault);
    }
    return finish(file, has_keys, failure, error);
}

static gboolean count_record(const Record *record, gpointer distribution, GError **error)
{
    return distribution_add_record(distribution, record, 1, error);
}

gboolean review_count_log(ReviewFile *file, KeyDistribution *distribution, GError **error)
{
    distribution->origin = KEYS_FROM_FILE;
    return review_read_log(file, distribution->scheme, count_record, distribution, error);
}

typedef struct {
    KeyDistribution *distribution;
    RecordMaker maker;
    Span period;
    GRand *random;
    GRegex *spaced_phone;
    GStringChunk *arena;
} ValueList;

static gboolean is_whole_phone(const ValueList *list, const char *text)
{
    guint digits = 0;
    for (const char *at = text; *at; at++)
        digits += g_ascii_isdigit(*at) != 0;
    return g_regex_match(list->spaced_phone, text, 0, NULL) ||
           (!strchr(text, ' ') && digits >= WHOLE_PHONE_DIGITS);
}

/* Cuts the number of rows off the line, and returns it; or NULL if the line has none. */
static char *cut_count(const ValueList *list, char *line)
{
    FieldType type = list->maker.scheme->fields[list->maker.subject].type;
    char *cut = strpbrk(line, type == FIELD_TEXT ? "\t" : "\t,;");
    if (!cut && type != FIELD_TEXT && !(list->maker.has_phones && is_whole_phone(list, line))) {
        cut = strrchr(line, ' ');
        g_autofree char *front = cut ? g_strchomp(g_strndup(line, (gsize)(cut - line))) : NULL;
        if (cut && list->maker.has_phones && !is_whole_phone(list, front))
            cut = NULL;
    }
    if (cut)
        *cut++ = '\0';
    g_strchomp(line);
    if (!cut)
        return NULL;
    /* A spreadsheet may end the line with empty cells. */
    for (char *end = cut + strlen(cut); end > cut && strchr(" \t,;", end[-1]); end--)
        end[-1] = '\0';
    return g_strstrip(cut);
}

static void add_rows(const ValueList *list, const char *text, guint rows, GError **fault)
{
    Value value;
    g_string_chunk_clear(list->arena);
    if (!field_parse(list->maker.scheme, list->maker.subject, bytes_of(text), &(FieldStyle){0},
                     list->arena, &value, fault))
        return;
    if (list->maker.has_phones && value.type != VALUE_TEXT)
        value = value_text(bytes_of(text));
    guint times = MIN(rows, MOST_TIMES);
    for (guint i = 0; i < times && !*fault; i++)
        population_count_subject(list->distribution, &list->maker, value, (rows + i) / times,
                                 list->period, list->random, fault);
}

/* FALSE, with `error` set, if the whole list is in a form that could be misread. */
static gboolean add_line(const ValueList *list, ReviewFile *file, Line line, GError **error)
{
    const Scheme *scheme = list->maker.scheme;
    g_autofree char *text = g_strstrip(g_strdelimit(bytes_to_text(line.text), "\"", ' '));
    g_autofree char *title = g_strndup(text, strcspn(text, " \t,;"));
    if (!*text || field_for_title(scheme, text) >= 0 ||
        (line.number == 1 && field_for_title(scheme, title) >= 0))
        return TRUE;
    g_autofree char *shown = escape(bytes_head(bytes_of(text), 60), ESCAPE_VALUE);
    const char *count = cut_count(list, text);
    guint64 rows = 1;
    gboolean is_clear =
        !count || !*count || g_ascii_string_to_unsigned(count, 10, 0, MAX_ROWS, &rows, NULL);
    if (list->maker.has_phones && !count && strchr(text, ' ') && !is_whole_phone(list, text))
        is_clear = strpbrk(text, G_CSET_DIGITS) == NULL;
    if (!is_clear)
        return user_fail(error,
                         "line %" G_GUINT64_FORMAT " of %s, '%s', could be read in more than one "
                         "way. Write the %s with no spaces, and after it nothing, or a tab and its "
                         "number of rows",
                         line.number, file->path, shown, subject_name(scheme));
    g_autoptr(GError) fault = NULL;
    add_rows(list, text, (guint)rows, &fault);
    if (fault)
        report_bad_line(file, line.number, fault);
    return TRUE;
}

gboolean review_count_list(ReviewFile *file, const Population *population,
                           KeyDistribution *distribution, GError **error)
{
    const Scheme *scheme = distribution->scheme;
    if (subject_field(scheme) < 0)
        return user_fail(error, "a list gives values of a field, and this key holds only the time");
    GError *failure = NULL;
    g_autoptr(Lines) lines =
        lines_open(file->path, file->options->encoding, file->cancellable, &failure);
    g_autoptr(GRand) random = g_rand_new_with_seed(population->seed);
    g_autoptr(GRegex) spaced_phone = g_regex_new(SPACED_PHONE, G_REGEX_RAW, 0, NULL);
    g_autoptr(GStringChunk) arena = g_string_chunk_new(64);
    ValueList list = {distribution,       record_maker_new(scheme, scheme->key->fields),
                      population->period, random,
                      spaced_phone,       arena};
    distribution->origin = KEYS_FROM_FILE;
    for (Line line; lines && lines_peek(lines, 0, &line, &failure); lines_skip(lines, 1))
        if (!add_line(&list, file, line, &failure))
            break;
    return finish(file, distribution->keys > 0, failure, error);
}
