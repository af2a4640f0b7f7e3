#include "jobs/schemes/from_writer.h"

#include "base/format.h"
#include "jobs/known_writers/writers.h"
#include "keys/parse/parse.h"

static Scheme *parse_all(const Context *context, const Writer *writer, const WriterScheme *found,
                         GError **error)
{
    const char *const *settings = context->request->scheme.settings.all;
    g_autoptr(Scheme) first =
        scheme_parse(writer->name, bytes_of_string(found->text), settings, error);
    Scheme *last = first;
    for (guint i = 0; last && i < found->more_texts->len; i++) {
        g_autofree char *name = g_strdup_printf("%s-%u", writer->name, i + 2);
        last = last->next = scheme_parse(name, bytes_of(found->more_texts->pdata[i]), NULL, error);
    }
    return last ? g_steal_pointer(&first) : NULL;
}

static void warn_of_change(const Context *context, const Writer *writer, const Scheme *scheme,
                           Sink *sink)
{
    g_autoptr(GString) all = g_string_new(scheme->summary);
    while ((scheme = scheme->next))
        g_string_append_printf(all, "; %s", scheme->summary);
    sink_finding(sink, FINDING_WARN, "several-settings",
                 "the table %s was written under several settings (%s), and rowscope reads them "
                 "all. %s",
                 context->table, all->str, writer->after_change);
}

static Scheme *checked_scheme(const Context *context, const Writer *writer,
                              const WriterScheme *found, const GArray *keys, Sink *sink)
{
    g_autoptr(GError) failure = NULL;
    g_autoptr(Scheme) scheme = parse_all(context, writer, found, &failure);
    Fit fit = scheme ? fit_measure(scheme, keys) : (Fit){0};
    if (fit.verdict == FIT_NONE) {
        g_autofree char *reason = scheme ? fit_explain(&fit, keys) : g_strdup(failure->message);
        sink_finding(sink, FINDING_WARN, "writer-misfit",
                     "%s's %s does not fit the table %s, which is read as bytes: %s", writer->title,
                     writer->keeps_layout_in, context->table, reason);
        return NULL;
    }
    for (guint i = 0; i < found->warnings->len; i++)
        sink_finding(sink, FINDING_WARN, "not-decoded", "%s",
                     (const char *)found->warnings->pdata[i]);
    if (scheme->next)
        warn_of_change(context, writer, scheme, sink);
    return g_steal_pointer(&scheme);
}

static void writer_scheme_clear(WriterScheme *found)
{
    g_string_free(found->text, TRUE);
    g_ptr_array_unref(found->warnings);
    g_ptr_array_unref(found->more_texts);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WriterScheme, writer_scheme_clear)

/* Whether the table is this writer's. It fills `found` in any case. */
static gboolean ask_writer(const Writer *writer, const Context *context, const GArray *keys,
                           WriterScheme *found, GError **error)
{
    const WriterTable table = {context->source, context->table, keys, context->cancellable,
                               context->request->scheme.uid_table};
    *found = (WriterScheme){g_string_new(NULL), g_ptr_array_new_with_free_func(g_free),
                            g_ptr_array_new_with_free_func(g_free)};
    return writer->read_scheme(&table, found, error) && found->text->len;
}

Scheme *from_writer(const Context *context, const GArray *keys, Sink *sink)
{
    for (const Writer *const *writer = WRITERS; *writer; writer++) {
        g_auto(WriterScheme) found = {0};
        g_autoptr(GError) failure = NULL;
        if (ask_writer(*writer, context, keys, &found, &failure))
            return checked_scheme(context, *writer, &found, keys, sink);
        if (failure && !g_cancellable_is_cancelled(context->cancellable))
            sink_finding(sink, FINDING_WARN, "writer-unreadable",
                         "%s's %s cannot be read, so the table %s is not read as %s's: %s",
                         (*writer)->title, (*writer)->keeps_layout_in, context->table,
                         (*writer)->title, failure->message);
    }
    return NULL;
}

const char *from_writer_title(const Context *context, const GArray *keys)
{
    for (const Writer *const *writer = WRITERS; *writer; writer++) {
        g_auto(WriterScheme) found = {0};
        if (ask_writer(*writer, context, keys, &found, NULL))
            return (*writer)->title;
    }
    return NULL;
}

void from_writer_report_rows(const LiveRows *live, Sink *sink)
{
    const LiveRowsReport *report = live_rows_report(live);
    double expired = (double)report->expired;
    double entries = (double)report->index_entries;
    double unverified = (double)report->unverified;
    if (report->expired)
        sink_finding(sink, FINDING_NOTE, "expired",
                     "%s %s that Phoenix hides after the TTL of %d s %s left out; `scan` shows "
                     "what is stored",
                     format_count(expired).text, plural(expired, "expired row", "expired rows"),
                     report->ttl, plural(expired, "is", "are"));
    if (report->index_entries)
        sink_finding(sink, FINDING_NOTE, "local-index",
                     "%s %s of Phoenix's local indexes %s left out; `scan` shows what is stored",
                     format_count(entries).text, plural(entries, "entry", "entries"),
                     plural(entries, "is", "are"));
    if (report->ttl_is_unknown)
        sink_finding(sink, FINDING_REJECTED, "ttl-unknown",
                     "the servers did not report the table's TTL, as happens when a row is deleted "
                     "while it is read. Rows that Phoenix hides as expired may be included; try "
                     "again, or use SELECT");
    if (report->has_transactions)
        sink_finding(sink, FINDING_REJECTED, "transactions",
                     "these rows have the timestamps of Phoenix's transactions, which rowscope "
                     "does not check. They may include deleted rows and writes that were never "
                     "committed; use SELECT to be sure");
    if (report->unverified)
        sink_finding(sink, FINDING_REJECTED, "unverified-index",
                     "%s %s of this index %s not verified, and may differ from the table. A SELECT "
                     "through the index repairs them",
                     format_count(unverified).text, plural(unverified, "row", "rows"),
                     plural(unverified, "is", "are"));
}

static void check_id(const Scheme *scheme, NameKind kind, Bytes id, Sink *sink)
{
    g_autoptr(GString) others = g_string_new(NULL);
    if (id_names_find(scheme->names, ID_TO_OTHER_IDS, kind, id, others) != NAME_FOUND)
        return;
    g_autoptr(GString) name = g_string_new(NULL);
    id_names_append(scheme->names, kind, id, name);
    sink_finding(sink, FINDING_REJECTED, "several-ids",
                 "%s gives the name %s to more than one id, and this query reads only the one that "
                 "OpenTSDB uses. For the other points, put %s in place of the name",
                 scheme->writer_table, name->str, others->str);
}

void from_writer_check_query(const Context *context, const Query *query, Sink *sink)
{
    const Scheme *scheme = context->scheme;
    const Value *id = record_get(&query->record, scheme->series.id_field);
    const Value *list = record_get(&query->record, scheme->series.tags_field);
    if (id)
        check_id(scheme, NAME_OF_ID, id->first, sink);
    Bytes tags = list ? list->first : BYTES_NONE;
    for (Tag tag; tags.length && tags_take(&tags, scheme->series.tags, &tag);) {
        check_id(scheme, NAME_OF_TAG, tag.tag, sink);
        check_id(scheme, NAME_OF_TAG_VALUE, tag.value, sink);
    }
}
