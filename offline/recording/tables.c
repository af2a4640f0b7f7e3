#include "offline/recording/tables.h"

#include "base/error.h"

/* clang-format off */
static const char TABLES[] =
    "CREATE TABLE recording (origin TEXT NOT NULL, metrics TEXT, masked INTEGER NOT NULL,\n"
    "  keep INTEGER);\n"
    "CREATE TABLE servers (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);\n"
    "CREATE TABLE regions (id INTEGER PRIMARY KEY, table_name TEXT NOT NULL, name TEXT,\n"
    "  start_key TEXT NOT NULL, end_key TEXT NOT NULL, slot INTEGER NOT NULL,\n"
    "  since INTEGER NOT NULL, until INTEGER);\n"
    "CREATE TABLE placements (region INTEGER NOT NULL, since INTEGER NOT NULL,\n"
    "  number INTEGER NOT NULL, server INTEGER, PRIMARY KEY (region, since)) WITHOUT ROWID;\n"
    "CREATE TABLE samples (step INTEGER NOT NULL, began INTEGER NOT NULL, ended INTEGER NOT NULL,\n"
    "  covered INTEGER NOT NULL, states TEXT, peak_reads TEXT, peak_writes TEXT,\n"
    "  peak_filtered TEXT, reads TEXT, writes TEXT, filtered TEXT);\n"
    "CREATE UNIQUE INDEX samples_by_time ON samples (step, ended, began);\n"
    "CREATE TABLE sizes (time INTEGER PRIMARY KEY, stored TEXT, memstore TEXT);\n"
    "CREATE TABLE gaps (began INTEGER PRIMARY KEY, ended INTEGER NOT NULL, reason TEXT NOT NULL);\n"
    "CREATE TABLE incidents (id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL,\n"
    "  began INTEGER NOT NULL, ended INTEGER NOT NULL, peak_time INTEGER NOT NULL,\n"
    "  table_name TEXT, region INTEGER, region_name TEXT, server TEXT, measure TEXT, peak REAL,\n"
    "  queue INTEGER, gc_share REAL, blocked INTEGER);\n"
    "CREATE TABLE schemes (id INTEGER PRIMARY KEY, table_name TEXT NOT NULL, name TEXT NOT NULL,\n"
    "  text TEXT NOT NULL, settings TEXT, sampled INTEGER NOT NULL, fitting INTEGER NOT NULL,\n"
    "  time INTEGER NOT NULL);\n"
    "CREATE TABLE probes (id INTEGER PRIMARY KEY, incident INTEGER NOT NULL,\n"
    "  time INTEGER NOT NULL, region INTEGER NOT NULL, measure TEXT NOT NULL,\n"
    "  keys INTEGER NOT NULL, key_groups INTEGER NOT NULL, scheme INTEGER, client TEXT,\n"
    "  table_name TEXT, region_name TEXT, reading TEXT, evidence TEXT, meaning TEXT, next TEXT,\n"
    "  shell TEXT, limits TEXT);\n"
    "CREATE INDEX probes_by_incident ON probes (incident);\n"
    "CREATE TABLE probe_keys (probe INTEGER NOT NULL, rank INTEGER NOT NULL,\n"
    "  keys INTEGER NOT NULL, key TEXT NOT NULL, is_one_row INTEGER NOT NULL, who TEXT,\n"
    "  month TEXT, PRIMARY KEY (probe, rank)) WITHOUT ROWID;\n"
    "CREATE VIEW rates AS SELECT step, began, ended, table_name, p.number AS region,\n"
    "  r.name AS region_name, start_key, v.name AS server,\n"
    "  json_extract(reads, '$[' || slot || ']') AS reads,\n"
    "  json_extract(writes, '$[' || slot || ']') AS writes,\n"
    "  json_extract(filtered, '$[' || slot || ']') AS filtered,\n"
    "  json_extract(ifnull(peak_reads, reads), '$[' || slot || ']') AS peak_reads,\n"
    "  json_extract(ifnull(peak_writes, writes), '$[' || slot || ']') AS peak_writes,\n"
    "  json_extract(ifnull(peak_filtered, filtered), '$[' || slot || ']') AS peak_filtered\n"
    "  FROM samples JOIN regions r ON r.since < ended AND (until IS NULL OR until > began)\n"
    "  JOIN placements p ON p.region = r.id AND p.since =\n"
    "    (SELECT max(since) FROM placements WHERE region = r.id AND since < ended)\n"
    "  LEFT JOIN servers v ON v.id = p.server;\n";
/* clang-format on */

void tables_create(Database *database)
{
    g_autofree char *marks = g_strdup_printf("PRAGMA application_id = %d; PRAGMA user_version = %d",
                                             RECORDING_APPLICATION_ID, RECORDING_VERSION);
    database_run_all(database, TABLES);
    database_run_all(database, marks);
}

void tables_check_version(Database *database)
{
    gint64 version = database_run(database, "PRAGMA user_version", NULL);
    if (version > RECORDING_VERSION)
        user_fail(&database->failure,
                  "the recording %s has format version %" G_GINT64_FORMAT
                  ", and this rowscope reads up to %d; use a newer one",
                  database->path, version, RECORDING_VERSION);
}

void tables_upgrade(Database *database)
{
    if (!database_run(database, "SELECT 1 FROM pragma_table_info('recording') WHERE name = 'keep'",
                      NULL))
        database_run_all(database, "ALTER TABLE recording ADD COLUMN keep INTEGER");
    database_run_all(
        database,
        "CREATE TABLE IF NOT EXISTS heavy_reads (began INTEGER NOT NULL, ended INTEGER NOT NULL,\n"
        "  table_name TEXT, server TEXT NOT NULL, bytes REAL, read_ms REAL, large_gets REAL,\n"
        "  large_bytes REAL, slow_ms REAL);\n"
        "CREATE INDEX IF NOT EXISTS heavy_reads_by_time ON heavy_reads (ended)");
}
