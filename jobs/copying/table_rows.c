#include "jobs/copying/table_rows.h"

#include "base/error.h"
#include "base/escape.h"
#include "keys/language/cell_name.h"
#include "keys/language/row_filter.h"

enum {
    ARENA_SIZE = 512
};

/* A filter on a cell needs whole rows, and these are read in parts. So only the key is filtered. */
static TableRows open_rows(TableRows rows, Scan scan, const GArray *ranges, Bytes start)
{
    rows.arena = g_string_chunk_new(ARENA_SIZE);
    rows.filter = g_string_new(NULL);
    if (rows.query && source_can(rows.side->context->source, SOURCE_RUNS_FILTERS))
        row_filter_add_key(rows.scheme, &rows.query->record, 0, rows.filter);
    scan.filter = bytes_of_string(rows.filter);
    rows.stream = row_stream_open(rows.side, &scan, ranges, start);
    return rows;
}

TableRows table_rows_of_source(const TablePair *pair, const Scan *scan, const GArray *ranges,
                               const Query *query, Bytes start)
{
    const TableRows rows = {&pair->from, pair->from.context->scheme, query, pair->rekey,
                            .is_one_table = pair->is_one_table};
    return open_rows(rows, *scan, ranges, start);
}

TableRows table_rows_of_target(const TablePair *pair, const GArray *ranges, const Scheme *scheme,
                               const Query *query)
{
    return open_rows((TableRows){&pair->to, scheme, .query = query}, pair->to.all, ranges,
                     BYTES_NONE);
}

void table_rows_clear(TableRows *rows)
{
    row_stream_clear(&rows->stream);
    if (rows->filter)
        g_string_free(g_steal_pointer(&rows->filter), TRUE);
    g_clear_error(&rows->fault);
    g_clear_pointer(&rows->first_cells, page_free);
    g_clear_pointer(&rows->arena, g_string_chunk_free);
}

static void add_column(Bytes name, const TableInfo *info, GArray *columns)
{
    g_autofree char *family = escape(cell_family(&(Cell){.column = name}), ESCAPE_VALUE);
    if (!info->families->len || table_info_family(info, family))
        g_array_append_val(columns, name);
}

static void add_fixed_columns(const Scheme *scheme, const TableInfo *info, GArray *columns)
{
    for (guint i = 0; i < scheme->columns->len; i++) {
        const Expr *name = g_array_index(scheme->columns, Column, i).name;
        if (expr_is_constant(name))
            add_column(name->domain.first, info, columns);
    }
}

static void copy_cells(Page *page, const Row *row)
{
    for (const Cell *cell = row->cells; cell < row->cells + row->cell_count; cell++)
        page_add_cell(page, (Cell){page_keep(page, cell->column), page_keep(page, cell->value),
                                   cell->timestamp, cell->kind});
}

/* The scheme's columns may be in any part of a wide row, so they are asked for by name. */
static gboolean read_first_cells(TableRows *rows, GError **error)
{
    const Context *context = rows->side->context;
    const Row *part = rows->stream.part;
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(Bytes));
    if (rows->query || rows->rekey)
        add_fixed_columns(rows->scheme, rows->side->info, columns);
    for (guint i = 0; rows->query && i < rows->query->columns->len; i++)
        add_column(g_array_index(rows->query->columns, ColumnCondition, i).column, rows->side->info,
                   columns);
    if (rows->rekey)
        add_fixed_columns(rows->rekey->to, rows->side->info, columns);
    const Scan scan = {context->table, part->key, bytes_next_key(rows->arena, part->key),
                       .columns = columns};
    g_autoptr(Page) named =
        columns->len ? source_fetch(context->source, &scan, 1, context->cancellable, error)
                     : page_new();
    if (!named)
        return FALSE;
    Page *page = rows->first_cells = page_new();
    if (named->rows->len)
        copy_cells(page, page_row(named, 0));
    if (rows->query || rows->rekey)
        copy_cells(page, part);
    page_add_row(page, page_keep(page, part->key));
    page_seal(page);
    rows->moved.row = *page_row(page, 0);
    rows->moved.row.continues = TRUE;
    return TRUE;
}

static RowVerdict test_fields(const TableRows *rows)
{
    const Row *row = &rows->moved.row;
    const Scheme *scheme = fit_scheme_for_key(rows->scheme, row->key, rows->arena);
    Decoded decoded;
    /* A row that holds several records is taken if its key agrees with the query. */
    if (!cell_name_fields(scheme))
        return decode_row(scheme, row, &rows->query->record, rows->arena, &decoded);
    if (!decode_key(scheme, row->key, rows->arena, &decoded))
        return ROW_UNREADABLE;
    decode_cells(scheme, row, cell_name_fields(scheme), rows->arena, &decoded.record);
    return decode_verdict(scheme, &decoded.record, &rows->query->record);
}

/* Sets `fault` if the row cannot be tested. */
static RowVerdict test_row(TableRows *rows)
{
    const ColumnCondition *misfit = NULL;
    RowVerdict verdict = column_conditions_test(rows->query->columns, &rows->moved.row, &misfit);
    RowVerdict of_fields = verdict == ROW_DIFFERS ? verdict : test_fields(rows);
    if (of_fields == ROW_UNREADABLE) {
        user_fail(&rows->fault,
                  "the scheme %s cannot read the fields that the query tests in this row",
                  rows->scheme->name);
    } else if (of_fields == ROW_MATCHES && misfit) {
        g_autofree char *problem = column_condition_misfit(misfit);
        user_fail(&rows->fault, "%s", problem);
    }
    return of_fields == ROW_MATCHES ? verdict : of_fields;
}

static void find_new_key(TableRows *rows)
{
    const Row *row = &rows->moved.row;
    NewKey *new_key = &rows->new_key;
    gboolean has_key = rekey_row(rows->rekey, row, rows->arena, new_key, &rows->fault);
    /* An earlier run may have written it, in a form that the old scheme does not read. */
    gboolean may_be_new = new_key->old_salt == SALT_WRONG || rows->rekey->to->key->has_choice;
    rows->stays = rows->is_one_table &&
                  ((has_key && bytes_equal(new_key->key, row->key)) ||
                   (may_be_new && fit_explains_key(rows->rekey->to, row->key, rows->arena)));
    if (rows->stays)
        g_clear_error(&rows->fault);
    else if (has_key)
        rows->moved.added = (Row){new_key->key, new_key->added, .cell_count = new_key->added_count};
}

gboolean table_rows_next(TableRows *rows, GError **error)
{
    g_clear_error(&rows->fault);
    g_clear_pointer(&rows->first_cells, page_free);
    if (!row_stream_next_row(&rows->stream, error))
        return FALSE;
    rows->moved.row = *rows->stream.part;
    if (rows->query || rows->rekey || rows->moved.row.continues)
        g_string_chunk_clear(rows->arena);
    if (rows->moved.row.continues && !read_first_cells(rows, error))
        return FALSE;
    rows->moved.added = (Row){.key = rows->moved.row.key};
    rows->stays = FALSE;
    rows->verdict = rows->query ? test_row(rows) : ROW_MATCHES;
    if (rows->verdict == ROW_MATCHES && rows->rekey)
        find_new_key(rows);
    return TRUE;
}
