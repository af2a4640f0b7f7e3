#include "jobs/core/sink.h"

#include <math.h>

#include "base/escape.h"
#include "base/format.h"

Datum datum_bool(gboolean value)
{
    return (Datum){.type = DATUM_BOOL, .number = value};
}

Datum datum_number(gint64 number)
{
    return (Datum){.type = DATUM_NUMBER, .number = number};
}

Datum datum_instant(gint64 milliseconds)
{
    return (Datum){.type = DATUM_INSTANT, .number = milliseconds};
}

Datum datum_real(double real, int decimals)
{
    double scale = pow(10, decimals);
    return isfinite(real) ? (Datum){.type = DATUM_REAL,
                                    .number = decimals,
                                    .real = round(real * scale) / scale}
                          : DATUM_NONE;
}

Datum datum_text(const char *text)
{
    return text ? (Datum){.type = DATUM_TEXT, .bytes = bytes_of(text)} : DATUM_NONE;
}

Datum datum_key(Bytes key)
{
    return (Datum){.type = DATUM_KEY, .bytes = key};
}

Datum datum_value(Bytes value)
{
    return (Datum){.type = DATUM_VALUE, .bytes = value};
}

Datum datum_salt(const Value *salt)
{
    if (!value_is_exact(salt))
        return DATUM_NONE;
    return salt->type == VALUE_NUMBER ? datum_number(salt->low) : datum_key(salt->first);
}

Datum datum_salt_check(SaltCheck check)
{
    return check == SALT_UNKNOWN ? DATUM_NONE : datum_bool(check == SALT_RIGHT);
}

Datum datum_fields(const Record *record)
{
    return (Datum){.type = DATUM_FIELDS, .record = record};
}

Datum datum_cell(Bytes key, const Cell *cell)
{
    return (Datum){.type = DATUM_CELL, .bytes = key, .cell = cell};
}

Datum datum_cells(const Row *row)
{
    return (Datum){.type = DATUM_CELLS, .row = row};
}

Datum datum_excerpt(const Typed *typed, gint64 most)
{
    return (Datum){.type = DATUM_EXCERPT, .number = most, .typed = typed};
}

Typed typed_of_field(const Scheme *scheme, int field, const Value *value, GString *store)
{
    const BaseType *format = scheme->fields[field].format;
    TypedKind kind = scheme_append_value(scheme, field, value, g_string_truncate(store, 0));
    Bytes text = kind <= TYPED_MISFIT ? value->first : bytes_of_string(store);
    return (Typed){kind == TYPED_MISFIT ? TYPED_BINARY : kind, text,
                   format && format->hides_digits};
}

void sink_begin(Sink *sink, const Heading *heading)
{
    sink->begin(sink, heading);
}

gboolean sink_row(Sink *sink, const Datum *data, GError **error)
{
    sink->row_count += !sink->in_row;
    return sink->row(sink, data, error);
}

void sink_finding(Sink *sink, FindingLevel level, const char *check, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    sink->worst = MAX(sink->worst, level);
    sink->has_spoken = TRUE;
    if (sink->finding)
        sink->finding(sink, &(Finding){level, check, text});
}

typedef struct {
    NoteShow show;
    const char *check;
    char *text; /* NULL once it has been shown */
} HeldNote;

void sink_optional_note(Sink *sink, NoteShow show, const char *check, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!sink->held_notes) {
        sink_finding(sink, FINDING_NOTE, check, "%s", text);
        return;
    }
    HeldNote note = {show, g_intern_string(check), g_steal_pointer(&text)};
    g_array_append_val(sink->held_notes, note);
}

void sink_hold_notes(Sink *sink)
{
    sink->held_notes = g_array_new(FALSE, FALSE, sizeof(HeldNote));
}

void sink_release_notes(Sink *sink, gboolean is_in_doubt)
{
    g_autoptr(GArray) notes = g_steal_pointer(&sink->held_notes);
    const HeldNote *last = NULL;
    for (guint i = 0; notes && i < notes->len; i++) {
        const HeldNote *note = &g_array_index(notes, HeldNote, i);
        if (note->show == NOTE_IF_ALONE)
            last = note;
        if (note->text && note->show <= (is_in_doubt ? NOTE_IF_IN_DOUBT : NOTE_WITH_LIMIT))
            sink_finding(sink, FINDING_NOTE, note->check, "%s", note->text);
    }
    if (last && !sink->has_spoken)
        sink_finding(sink, FINDING_NOTE, last->check, "%s", last->text);
    for (guint i = 0; notes && i < notes->len; i++)
        g_free(g_array_index(notes, HeldNote, i).text);
}

const JobColumn FINDING_COLUMNS[] = {{.name = "level"}, {.name = "check"}, {.name = "text"}, {0}};

void sink_check(Sink *sink, FindingLevel level, const char *check, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *safe = g_strdelimit(escape(bytes_of(text), ESCAPE_MESSAGE), "\n", ' ');
    g_autoptr(GError) ignored = NULL;
    sink->worst = MAX(sink->worst, level);
    sink_row(sink,
             (Datum[]){datum_text(finding_level_name(level)), datum_text(check), datum_text(safe)},
             &ignored);
}

void sink_progress(Sink *sink, double done, guint64 count, const char *what)
{
    gint64 now = sink->progress ? g_get_monotonic_time() : 0;
    if (!sink->progress || now < sink->progress_due)
        return;
    g_autofree char *text = g_strjoin(" ", format_count((double)count).text, what, NULL);
    /* The first call shows nothing, so that a quick job shows no progress. */
    if (sink->progress_due)
        sink->progress(sink, done, text);
    sink->progress_due = now + G_USEC_PER_SEC / 4;
}

void sink_end_progress(Sink *sink)
{
    if (sink->progress)
        sink->progress(sink, NAN, "");
}

void sink_flush(Sink *sink)
{
    if (sink->flush)
        sink->flush(sink);
}

gboolean sink_await_rows(Sink *sink, GError **error)
{
    return !sink->await_rows || sink->await_rows(sink, error);
}

gboolean sink_is_past_limit(Sink *sink, guint64 limit)
{
    if (limit == 0 || sink->in_row || sink->row_count < limit)
        return FALSE;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "stopped at --limit %" G_GUINT64_FORMAT "; there are more rows", limit);
    for (guint i = 0; sink->held_notes && i < sink->held_notes->len; i++) {
        HeldNote *note = &g_array_index(sink->held_notes, HeldNote, i);
        if (note->show != NOTE_WITH_LIMIT || !note->text)
            continue;
        g_string_append_printf(text, ". %c%s", g_ascii_toupper(*note->text), note->text + 1);
        g_clear_pointer(&note->text, g_free);
    }
    sink_finding(sink, FINDING_NOTE, CHECK_MORE_ROWS, "%s", text->str);
    return TRUE;
}
