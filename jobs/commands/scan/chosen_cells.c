#include "jobs/commands/scan/chosen_cells.h"

#include "base/error.h"
#include "base/escape.h"
#include "keys/query/clock_time.h"

#define OVER_A_YEAR (G_GINT64_CONSTANT(400) * 24 * 60 * 60 * 1000)

void chosen_cells_clear(ChosenCells *chosen)
{
    g_clear_pointer(&chosen->columns, g_array_unref);
    g_clear_pointer(&chosen->filter, filter_unref);
    filter_needs_clear(&chosen->filter_needs);
    g_clear_pointer(&chosen->zone, g_time_zone_unref);
    g_clear_pointer(&chosen->arena, g_string_chunk_free);
}

static gboolean is_family(Bytes column)
{
    return cell_family(&(Cell){.column = column}).length == column.length;
}

gboolean chosen_cells_have_family(const ChosenCells *chosen)
{
    const GArray *columns = chosen->columns;
    for (guint i = 0; i < columns->len; i++)
        if (is_family(g_array_index(columns, Bytes, i)))
            return TRUE;
    return FALSE;
}

/* Given a family and one of its columns, HBase may read only the column. */
static void drop_columns_of_listed_families(GArray *columns)
{
    for (guint i = columns->len; i-- > 0;) {
        Bytes column = g_array_index(columns, Bytes, i);
        const Cell family = {.column = cell_family(&(Cell){.column = column})};
        if (!is_family(column) && scan_columns_hold(columns, &family))
            g_array_remove_index(columns, i);
    }
}

static gboolean read_columns(const char *list, GStringChunk *arena, GArray *columns, GError **error)
{
    g_auto(GStrv) names = g_strsplit(list ? list : "", ",", -1);
    for (char **name = names; *name; name++) {
        Bytes column;
        if (!escape_parse(arena, *name, &column, error))
            return FALSE;
        if (cell_family(&(Cell){.column = column}).length == 0)
            return user_fail(error, "--columns takes FAMILY or FAMILY:QUALIFIER names, not '%s'",
                             *name);
        g_array_append_val(columns, column);
    }
    drop_columns_of_listed_families(columns);
    return TRUE;
}

static gboolean read_written(ChosenCells *chosen, const char *text, GError **error)
{
    gint64 now = calendar_now();
    Span later = {0};
    if (!clock_time_parse(text, chosen->zone, now, &chosen->written, error))
        return FALSE;
    chosen->is_relative = !clock_time_parse(text, chosen->zone, now + OVER_A_YEAR, &later, NULL) ||
                          later.first != chosen->written.first ||
                          later.last != chosen->written.last;
    return TRUE;
}

gboolean chosen_cells_read(ChosenCells *chosen, const CellOptions *options, Scan *scan,
                           GError **error)
{
    chosen->columns = g_array_new(FALSE, FALSE, sizeof(Bytes));
    chosen->arena = g_string_chunk_new(256);
    chosen->zone = clock_time_zone(options->zone, error);
    if (!chosen->zone || !read_columns(options->columns, chosen->arena, chosen->columns, error) ||
        (options->written && !read_written(chosen, options->written, error)))
        return FALSE;
    if (options->filter && *options->filter) {
        chosen->filter = filter_parse(options->filter, error);
        if (!chosen->filter)
            return FALSE;
        scan->typed_filter = chosen->filter;
        scan->filter_needs = chosen->filter_needs =
            filter_needs_find(chosen->filter, chosen->arena);
    }
    scan->columns = chosen->columns->len ? chosen->columns : NULL;
    scan->column_prefix = options->column_prefix;
    scan->written = options->written ? &chosen->written : NULL;
    scan->versions = (guint)options->versions;
    return TRUE;
}

/* A qualifier typed without its family would otherwise be "no rows", or a Java exception. */
static gboolean check_families(const Context *context, const GArray *columns, GError **error)
{
    g_autoptr(TableInfo) info =
        source_describe(context->source, context->table, context->cancellable, error);
    for (guint i = 0; info && i < columns->len; i++) {
        Bytes family = cell_family(&(Cell){.column = g_array_index(columns, Bytes, i)});
        g_autofree char *name = escape(family, ESCAPE_VALUE);
        if (source_lacks_family(context->source, context->table, info, family,
                                context->cancellable))
            return user_fail(
                error,
                "%s has no family '%s'; --columns takes FAMILY or FAMILY:QUALIFIER "
                "names, as in %s:%s",
                context->table, name,
                info->families->len ? g_array_index(info->families, Family, 0).name : "f", name);
    }
    return info != NULL;
}

static void say_period(const ChosenCells *chosen, Sink *sink)
{
    g_autoptr(GString) text = g_string_new("only cells written");
    if (chosen->written.first > 0)
        calendar_append_instant(g_string_append(text, " at or after "), chosen->zone,
                                chosen->written.first);
    if (calendar_covers(chosen->written.last))
        calendar_append_instant(
            g_string_append(text, chosen->written.first > 0 ? " and before " : " before "),
            chosen->zone, chosen->written.last + 1);
    sink_finding(sink, FINDING_NOTE, "written", "%s, in the zone %s", text->str,
                 g_time_zone_get_identifier(chosen->zone));
}

gboolean chosen_cells_check(const ChosenCells *chosen, const Scan *scan, const Context *context,
                            Sink *sink, GError **error)
{
    const Source *source = context->source;
    if (chosen->filter && !source_can(source, SOURCE_RUNS_FILTERS))
        return user_fail(error, "--filter needs a real HBase, and this is %s", source->label);
    if (!source_check_scan(source, scan, error) ||
        (chosen_cells_have_family(chosen) && !check_families(context, chosen->columns, error)))
        return FALSE;
    if (scan->written)
        say_period(chosen, sink);
    if (scan->written && source->service && !source_can(source, SOURCE_SELECTS_BY_TIME))
        sink_finding(sink, FINDING_NOTE, "written-here",
                     "this is slower on %s, which also sends the older cells; rowscope drops them. "
                     "A Thrift2 gateway sends only the cells of the period",
                     source->service);
    return TRUE;
}
