#include "jobs/commands/health/cells.h"

#include "base/cancel.h"
#include "base/error.h"
#include "base/escape.h"
#include "jobs/commands/health/settings.h"
#include "jobs/reading/odd_timestamps.h"
#include "jobs/sample/cell_sample.h"
#include "keys/shell.h"

enum {
    CELLS_A_SECOND = 400000,
    LARGE_CELL = 1 << 20, /* ten times the usual MOB_THRESHOLD */
    WIDE_ROW = 10000,     /* cells */
};
#define LARGE_ROW 0.1 /* of the size at which HBase refuses to return a row */

static const Setting MOST_ROW_BYTES = {"hbase.table.max.rowsize", .usual = 1 << 30};
static const Setting MOST_CELL_BYTES = {"hbase.server.keyvalue.maxsize", .usual = 10 << 20};

/* The largest of some rows or cells. */
typedef struct {
    guint64 count;
    gint64 cells, bytes;
    Bytes key, column;
} Largest;

struct CellFacts {
    const Checking *checking;
    double large_row; /* bytes */
    guint64 rows, stored;
    gboolean is_whole;
    GError *failure;

    /* Of the runs in which most cells are dead: */
    CellCounts deleted; /* of the runs that are mostly deleted */
    guint *region_markers;
    Bytes first_deleted;

    OddTimestamps odd;
    Largest large_cell, wide_row;
    GPtrArray *large_families; /* escaped, in `arena` */
    GStringChunk *arena;
};

static void count_markers(CellFacts *facts, const CellRun *run)
{
    CellCounts counts = cell_run_count(run);
    Bytes family = BYTES_NONE;
    gboolean is_kept = FALSE; /* on purpose, so that no compaction removes it */
    for (guint i = 0; i < run->markers->len; i++) {
        Bytes own = cell_family(&g_array_index(run->markers, Cell, i));
        if (!bytes_equal(own, family))
            is_kept = setting_is_on(facts->checking, own, "KEEP_DELETED_CELLS");
        family = own;
        counts.markers -= is_kept ? 1 : 0;
    }
    /* A few markers among very many dead cells are not why those are dead. */
    if (!cell_counts_are_mostly_deleted(counts) ||
        counts.markers * 100 < counts.stored - counts.live)
        return;
    cell_counts_add(&facts->deleted, counts);
    const Regions *regions = facts->checking->table->regions;
    guint last = regions_find(regions, cell_run_last_key(run));
    for (guint region = regions_find(regions, cell_run_first_key(run)); region <= last; region++)
        facts->region_markers[region] += (guint)counts.markers;
    if (!facts->first_deleted.length ||
        bytes_compare(cell_run_first_key(run), facts->first_deleted) < 0)
        facts->first_deleted = bytes_copy(facts->arena, cell_run_first_key(run));
}

static void note_large_cell(CellFacts *facts, const Row *row, const Cell *cell)
{
    if (setting_is_on(facts->checking, cell_family(cell), "IS_MOB"))
        return;
    g_autofree char *escaped = escape(cell_family(cell), ESCAPE_VALUE);
    char *family = g_string_chunk_insert_const(facts->arena, escaped);
    if (!g_ptr_array_find(facts->large_families, family, NULL))
        g_ptr_array_add(facts->large_families, family);
    Largest *largest = &facts->large_cell;
    largest->count++;
    if (cell_run_length(cell) > largest->bytes)
        *largest =
            (Largest){largest->count, 1, cell_run_length(cell), bytes_copy(facts->arena, row->key),
                      bytes_copy(facts->arena, cell->column)};
}

static void note_row(CellFacts *facts, Largest row)
{
    Largest *largest = &facts->wide_row;
    facts->rows++;
    if (row.cells < WIDE_ROW && (double)row.bytes < facts->large_row)
        return;
    row.count = ++largest->count;
    row.key = bytes_copy(facts->arena, row.key);
    if (row.cells > largest->cells || (row.cells == largest->cells && row.bytes > largest->bytes))
        *largest = row;
}

static void take_run(gpointer run_data, gpointer facts_data)
{
    const CellRun *run = run_data;
    CellFacts *facts = facts_data;
    const GArray *parts = run->live->rows;
    facts->stored += run->stored->cells->len;
    count_markers(facts, run);
    Largest row = {0};
    for (guint i = 0; i < parts->len; i++) {
        const Row *part = page_row(run->live, i);
        odd_timestamps_add(&facts->odd, part);
        row.key = part->key;
        row.cells += part->cell_count;
        for (const Cell *cell = part->cells; cell < part->cells + part->cell_count; cell++) {
            row.bytes += cell_run_length(cell);
            if (cell_run_length(cell) >= LARGE_CELL)
                note_large_cell(facts, part, cell);
        }
        if (i + 1 == parts->len || !bytes_equal(part[1].key, part->key)) {
            note_row(facts, row);
            row = (Largest){0};
        }
    }
}

CellFacts *cell_facts_read(const Checking *checking, double seconds, GCancellable *cancellable)
{
    const InventoryTable *table = checking->table;
    CellFacts *facts = g_new(CellFacts, 1);
    *facts = (CellFacts){checking,
                         setting_read(checking, &MOST_ROW_BYTES).value * LARGE_ROW,
                         .region_markers = g_new0(guint, table->regions->items->len),
                         .odd.now = checking->inventory->now,
                         .large_families = g_ptr_array_new(),
                         .arena = g_string_chunk_new(256)};
    g_auto(Sampler) sampler =
        sampler_new(checking->context->source, table->name, table->regions, cancellable);
    sampler.deadline = seconds_from_now(seconds);
    const CellBudget budget = {(guint64)(seconds * CELLS_A_SECOND), WIDE_ROW};
    facts->is_whole = cell_sample_read(&sampler, budget, take_run, facts);
    facts->failure = g_steal_pointer(&sampler.failure);
    return facts;
}

void cell_facts_free(CellFacts *facts)
{
    g_clear_error(&facts->failure);
    g_free(facts->region_markers);
    odd_timestamps_clear(&facts->odd);
    g_ptr_array_unref(facts->large_families);
    g_string_chunk_free(facts->arena);
    g_free(facts);
}

static void point_at_row(const Checking *checking, HealthFinding *finding, Bytes key)
{
    guint region = regions_find(checking->table->regions, key);
    bytes_append(finding->key, key);
    if (finding->regions->len == 0)
        g_array_append_val(finding->regions, region);
}

static const char *where(const CellFacts *facts)
{
    return facts->is_whole ? "" : "in a sample, ";
}

static void add_rewrite_commands(const Checking *checking, HealthFinding *finding)
{
    health_finding_add_command(finding, "flush", checking->table->name, NULL);
    health_finding_add_command(finding, "major_compact", checking->table->name, NULL);
}

void check_delete_markers(const Checking *checking, const CellFacts *facts)
{
    const CellCounts deleted = facts->deleted;
    if (!cell_counts_slow_reads(deleted))
        return;
    const Regions *regions = checking->table->regions;
    g_autoptr(GArray) found = region_numbers_new();
    for (guint i = 0; i < regions->items->len; i++)
        if (facts->region_markers[i])
            g_array_append_val(found, i);
    g_autofree char *names = region_numbers_text(found);
    g_autofree char *from = health_key_text(facts->first_deleted);
    HealthFinding *finding = checking_report(
        checking, FINDING_WARN, found,
        "%s %s at least %s delete markers, from %s on. A scan there must skip %s dead cells to "
        "return %s",
        names, plural(found->len, "has", "have"), format_count((double)deleted.markers).text, from,
        format_count((double)(deleted.stored - deleted.live)).text,
        format_count((double)deleted.live).text);
    if (facts->is_whole && found->len * 2 <= regions->items->len) {
        health_finding_command_regions(finding, regions, "flush");
        health_finding_command_regions(finding, regions, "major_compact");
    } else {
        add_rewrite_commands(checking, finding);
    }
}

void check_odd_timestamps(const Checking *checking, const CellFacts *facts)
{
    for (TimestampKind kind = 0; kind < TIMESTAMP_USUAL; kind++) {
        const OddCells *cells = &facts->odd.of[kind];
        if (cells->count == 0)
            continue;
        g_autofree char *text = odd_timestamps_describe(&facts->odd, kind);
        Bytes key = bytes_of_string(cells->key);
        g_autofree char *command = shell_delete_version_command(
            checking->table->name, key, bytes_of_string(cells->column), cells->newest);
        /* It loses a value, so it is not among the commands, which a user may run without reading.
         */
        point_at_row(checking,
                     checking_report(checking, FINDING_WARN, NULL,
                                     "%s%s. Correct the program that writes them. To remove this "
                                     "version, with its value, in hbase shell: %s",
                                     where(facts), text, command),
                     key);
    }
}

void check_large_cells(const Checking *checking, const CellFacts *facts)
{
    const Largest *largest = &facts->large_cell;
    if (largest->count == 0)
        return;
    SettingValue limit = setting_read(checking, &MOST_CELL_BYTES);
    g_autofree char *source = setting_describe(limit, format_size((gint64)limit.value).text);
    g_autofree char *key = health_key_text(largest->key);
    g_autofree char *column = health_key_text(largest->column);
    gboolean is_near_limit = limit.value > 0 && (double)largest->bytes * 2 >= limit.value;
    HealthFinding *finding = checking_report(
        checking, FINDING_WARN, NULL,
        "%s%s %s 1M or more; %s of the row %s has %s%s%s. Every compaction copies such cells, "
        "unless their family stores them as MOB",
        where(facts), format_count((double)largest->count).text,
        plural((double)largest->count, "cell has", "cells have"), column, key,
        format_size(largest->bytes).text, is_near_limit ? ", and a put fails above " : "",
        is_near_limit ? source : "");
    point_at_row(checking, finding, largest->key);
    for (guint i = 0; i < facts->large_families->len; i++) {
        g_autoptr(GStringChunk) arena = g_string_chunk_new(32);
        g_autoptr(GString) change = g_string_new(", {NAME => ");
        shell_append_string(change,
                            family_name(&(Family){.name = facts->large_families->pdata[i]}, arena));
        health_finding_add_command(finding, "alter", checking->table->name,
                                   g_string_append(change, ", IS_MOB => true}")->str);
    }
    add_rewrite_commands(checking, finding);
}

void check_wide_rows(const Checking *checking, const CellFacts *facts)
{
    const Largest *widest = &facts->wide_row;
    if (widest->count == 0)
        return;
    SettingValue limit = setting_read(checking, &MOST_ROW_BYTES);
    g_autofree char *source = setting_describe(limit, format_size((gint64)limit.value).text);
    g_autofree char *key = health_key_text(widest->key);
    point_at_row(checking,
                 checking_report(
                     checking, FINDING_WARN, NULL,
                     "%s%s %s very wide; %s has at least %s cells and %s of values. A row cannot "
                     "be split, and a get of it fails above %s. To fix that, move a part of the "
                     "column's name into the row key. `count --by row` lists the largest rows",
                     where(facts), format_count((double)widest->count).text,
                     plural((double)widest->count, "row is", "rows are"), key,
                     format_count((double)widest->cells).text, format_size(widest->bytes).text,
                     source),
                 widest->key);
}

void check_cell_sample(const Checking *checking, const CellFacts *facts)
{
    if (error_is(facts->failure, ERROR_UNASSIGNED))
        return;
    const char *what = facts->stored ? "some of the cells" : "the cells";
    if (error_is_cancel(facts->failure) && facts->stored == 0)
        checking_not_checked(
            checking,
            "the cells were not checked, because none came in time; give a longer --budget");
    else if (facts->failure && !error_is_cancel(facts->failure))
        checking_not_checked(checking, "%s were not checked: %s", what, facts->failure->message);
}
