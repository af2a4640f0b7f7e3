#include "offline/recording/probes.h"

#include "cluster/load/incident.h"
#include "keys/parse/parse.h"

enum {
    PROBES_READ = 32
};

/* In the order of TEXT_COLUMNS. */
static const ReportText TEXTS[] = {REPORT_TABLE,   REPORT_REGION, REPORT_CAUSE, REPORT_EVIDENCE,
                                   REPORT_MEANING, REPORT_NEXT,   REPORT_SHELL, REPORT_LIMITS};
#define TEXT_COLUMNS "table_name, region_name, reading, evidence, meaning, next, shell, limits"

gint64 schemes_store(Database *database, const char *table, const Scheme *scheme, const Fit *fit,
                     gint64 time)
{
    g_autofree char *settings = scheme->settings ? g_strjoinv("\n", scheme->settings) : NULL;
    gint64 id = database_run(
        database, "SELECT id FROM schemes WHERE table_name = ? AND text = ? AND settings IS ?",
        SQL_VALUES(sql_text(table), sql_text(scheme->text), sql_text(settings)));
    return database_insert(
        database,
        "INSERT OR REPLACE INTO schemes (id, table_name, name, text, settings, sampled, fitting,"
        " time) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        SQL_VALUES(id ? sql_number(id) : SQL_NULL, sql_text(table), sql_text(scheme->name),
                   sql_text(scheme->text), sql_text(settings), sql_number(fit->keys),
                   sql_number(fit->right), sql_number(time)));
}

Scheme *schemes_read(Database *database, gint64 id, Fit *fit)
{
    g_autoptr(Statement) row = database_query(
        database, "SELECT name, text, settings, sampled, fitting FROM schemes WHERE id = ?",
        SQL_VALUES(sql_number(id)));
    if (!database_next(database, row) || !column_raw(row, 0) || !column_raw(row, 1))
        return NULL;
    if (fit) {
        *fit = (Fit){.verdict = FIT_UNTESTED, .keys = (guint)column_number(row, 3, 0, G_MAXINT)};
        fit->right = (guint)column_number(row, 4, 0, fit->keys);
        if (fit->keys)
            fit->verdict = fit->right == fit->keys ? FIT_ALL : FIT_MOST;
    }
    g_autoptr(GStringChunk) arena = g_string_chunk_new(64);
    g_auto(GStrv) settings = column_raw(row, 2) ? g_strsplit(column_raw(row, 2), "\n", -1) : NULL;
    return scheme_parse(column_text(row, 0, arena), bytes_of(column_raw(row, 1)),
                        (const char *const *)settings, NULL);
}

gint64 schemes_find(Database *database, const char *table)
{
    return database_run(database, "SELECT id FROM schemes WHERE table_name = ? ORDER BY time DESC",
                        SQL_VALUES(sql_text(table)));
}

static void insert_key_group(Database *database, gint64 probe, guint rank, const KeyGroup *group)
{
    database_run(database,
                 "INSERT INTO probe_keys (probe, rank, keys, key, is_one_row, who, month)"
                 " VALUES (?, ?, ?, ?, ?, ?, ?)",
                 SQL_VALUES(sql_number(probe), sql_number(rank), sql_number(group->rows),
                            sql_key(group->key), sql_number(group->is_one_row),
                            sql_sentence(group->who.length ? group->who.data : NULL),
                            sql_text(group->month.length ? group->month.data : NULL)));
}

void probes_insert(Database *database, gint64 incident, const ProbeReport *report, gint64 scheme)
{
    const HotKeys *ranking = &report->ranking;
    const char *const *texts = report->texts;
    gint64 id = database_insert(
        database,
        "INSERT INTO probes (incident, time, region, measure, keys, key_groups, "
        "scheme, client, " TEXT_COLUMNS ") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        SQL_VALUES(sql_number(incident), sql_number(report->time), sql_number(report->number),
                   sql_text(incident_measure_name(report->measure)), sql_number(ranking->rows),
                   sql_number(ranking->groups), scheme ? sql_number(scheme) : SQL_NULL,
                   sql_text(report->client), sql_text(texts[REPORT_TABLE]),
                   sql_sentence(texts[REPORT_REGION]), sql_sentence(texts[REPORT_CAUSE]),
                   sql_sentence(texts[REPORT_EVIDENCE]), sql_sentence(texts[REPORT_MEANING]),
                   sql_sentence(texts[REPORT_NEXT]), sql_command(texts[REPORT_SHELL]),
                   sql_sentence(texts[REPORT_LIMITS])));
    for (guint i = 0; i < ranking->top_count; i++)
        insert_key_group(database, id, i + 1, &ranking->top[i]);
}

static Bytes text_or_empty(Statement *row, int column, GStringChunk *arena)
{
    const char *text = column_text(row, column, arena);
    return bytes_of(text ? text : "");
}

KeyGroup probes_read_key_group(Statement *row, int first, GStringChunk *arena)
{
    return (KeyGroup){.rows = (guint)column_number(row, first, 0, G_MAXINT),
                      .key = column_bytes(row, first + 1, arena),
                      .is_one_row = (gboolean)column_number(row, first + 2, FALSE, TRUE),
                      .who = text_or_empty(row, first + 3, arena),
                      .month = text_or_empty(row, first + 4, arena)};
}

static void read_key_groups(Database *database, gint64 probe, ProbeReport *report)
{
    HotKeys *ranking = &report->ranking;
    g_autoptr(Statement) rows = database_query(
        database,
        "SELECT keys, key, is_one_row, who, month FROM probe_keys WHERE probe = ? ORDER BY rank",
        SQL_VALUES(sql_number(probe)));
    while (ranking->top_count < HOT_KEYS_MAX_GROUPS && database_next(database, rows)) {
        KeyGroup group = probes_read_key_group(rows, 0, report->arena);
        if (group.rows == 0 || group.rows > ranking->rows)
            database_fail_damaged(database, "a probe");
        ranking->top[ranking->top_count++] = group;
    }
}

static ProbeReport *read_probe(Database *database, Statement *row)
{
    ProbeReport *report = probe_report_new();
    report->time = column_time(row, 1);
    report->number = (guint)column_number(row, 2, 0, G_MAXINT);
    report->measure = incident_measure_named(column_raw(row, 3)) == MEASURE_WRITES ? MEASURE_WRITES
                                                                                   : MEASURE_READS;
    report->ranking.rows = (guint)column_number(row, 4, 0, G_MAXINT);
    report->ranking.groups = (guint)column_number(row, 5, 0, G_MAXINT);
    report->client = column_text(row, 6, report->arena);
    for (int i = 0; i < (int)G_N_ELEMENTS(TEXTS); i++)
        report->texts[TEXTS[i]] = text_or_empty(row, 7 + i, report->arena).data;
    read_key_groups(database, sqlite3_column_int64(row, 0), report);
    return report;
}

GPtrArray *probes_read(Database *database, Span period)
{
    GPtrArray *reports = probe_reports_new(NULL);
    g_autoptr(Statement) rows = database_query(
        database,
        "SELECT id, time, region, measure, keys, key_groups, client, " TEXT_COLUMNS " FROM probes"
        " WHERE incident IN (SELECT id FROM incidents WHERE ended > ? AND began <= ?)"
        " ORDER BY incident DESC, id DESC LIMIT ?",
        SQL_VALUES(sql_number(period.first), sql_number(period.last), sql_number(PROBES_READ)));
    while (database_next(database, rows))
        g_ptr_array_insert(reports, 0, read_probe(database, rows));
    return reports;
}
