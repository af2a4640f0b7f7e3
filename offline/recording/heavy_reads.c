#include "offline/recording/heavy_reads.h"

void heavy_reads_store(Database *database, const Load *load, gint64 began, gint64 ended)
{
    for (guint i = 0; load->verdict.heavy >= 0 && i < load->reads->len; i++) {
        const TableReads *part = load_reads_at(load, i);
        const Reads *reads = &part->reads;
        if (reads_trouble(load_whole_reads(load, part)) == READS_FINE)
            continue;
        const SqlValue *values =
            SQL_VALUES(sql_number(began), sql_number(ended), sql_text(load_reads_table(load, part)),
                       sql_text(load_server(load, part->server)->name), sql_real(reads->bytes),
                       sql_real(reads->read_ms), sql_real(reads->large_gets),
                       sql_real(reads->large_bytes), sql_real(reads->slow_ms));
        /* Several samples have the same figures, since those come less often. */
        database_run(
            database,
            "UPDATE heavy_reads SET ended = ?2 WHERE ended = ?1 AND (table_name, server,"
            " bytes, read_ms, large_gets, large_bytes, slow_ms) IS (?3, ?4, ?5, ?6, ?7, ?8, ?9)",
            values);
        if (sqlite3_changes(database->handle) == 0)
            database_run(database, "INSERT INTO heavy_reads VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                         values);
    }
}

/* FALSE if the load lacks the row's table or its server. */
static gboolean find_subject(const Load *load, Statement *row, TableReads *part)
{
    part->table = load_find_table(load, column_raw(row, 0));
    while (part->server < load->servers->len &&
           g_strcmp0(load_server(load, part->server)->name, column_raw(row, 1)) != 0)
        part->server++;
    return part->server < load->servers->len && (part->table >= 0 || !column_raw(row, 0));
}

void heavy_reads_restore(Database *database, Span period, Load *load)
{
    if (!database_run(database, "SELECT 1 FROM pragma_table_info('heavy_reads')", NULL))
        return;
    /* With max(), SQLite takes the other columns from the row that has it. */
    g_autoptr(Statement) row = database_query(
        database,
        "SELECT table_name, server, bytes, read_ms, large_gets, large_bytes, slow_ms,"
        " max(large_bytes + slow_ms) FROM heavy_reads WHERE ended > ? AND began <= ?"
        " GROUP BY table_name, server",
        SQL_VALUES(sql_number(period.first), sql_number(period.last)));
    while (database_next(database, row)) {
        TableReads part = {.reads = reads_of_figures((const double[READS_FIGURES]){
                               column_rate(row, 2), column_rate(row, 3), column_rate(row, 4),
                               column_rate(row, 5), column_rate(row, 6)})};
        if (find_subject(load, row, &part))
            g_array_append_val(load->reads, part);
    }
}
