#include "tui/views/tables/table_lines.h"

#include "cluster/load/verdict.h"
#include "cluster/load/verdict_text.h"
#include "tui/state/view.h"

enum {
    SHORTEST_NAME = 20,
    OTHER_COLUMNS_WIDTH = 60, /* of those up to the rates, and the finding */
};

typedef enum {
    OF_NAME,
    OF_REGIONS,
    OF_SIZE,
    OF_READS,
    OF_WRITES,
    OF_BYTES,
    OF_READ_MS,
    OF_FINDING,
    OF_EVIDENCE,
    OF_WHOLE_NAME,
} TableColumn;

static const struct {
    const char *title;
    int minor;
} COLUMNS[] = {
    [OF_NAME] = {"table", 0},        [OF_REGIONS] = {"regions", 3},
    [OF_SIZE] = {"size", 2},         [OF_READS] = {"reads", 1},
    [OF_WRITES] = {"writes", 1},     [OF_BYTES] = {"bytes", 4},
    [OF_READ_MS] = {"read_ms", 5},   [OF_FINDING] = {"finding", 0},
    [OF_EVIDENCE] = {"evidence", 6}, [OF_WHOLE_NAME] = {"name", LIST_UNSHOWN},
};

static TableLine *line_at(const TableLines *lines, guint64 index)
{
    return &g_array_index(lines->lines, TableLine, index);
}

static const HealthFinding *worst_of(const TableLine *line)
{
    return line->findings->len ? line->findings->pdata[0] : NULL;
}

static double number_of(const ListModel *model, guint64 index, guint column)
{
    const TableLine *line = line_at((const TableLines *)model, index);
    const double numbers[G_N_ELEMENTS(COLUMNS)] = {
        [OF_REGIONS] = line->table->regions,     [OF_SIZE] = (double)line->table->size.bytes,
        [OF_READS] = line->rates[MEASURE_READS], [OF_WRITES] = line->rates[MEASURE_WRITES],
        [OF_BYTES] = line->reads.bytes,          [OF_READ_MS] = line->reads.read_ms};
    return numbers[column] < 0 ? NAN : numbers[column];
}

/* Long names often differ only in their ends, so the middle is left out. A name in which digits are
 * hidden is left whole, since a part of a number would not be known for one. */
static const char *name_text(const TableLines *lines, const char *name, GString *out)
{
    gsize length = strlen(name);
    gsize head = lines->name_room / 3;
    if (length <= lines->name_room || !*draw_whole_command(name))
        return name;
    g_string_printf(out, "%.*s%s%s", (int)head, name, draw_glyph("…", "~"),
                    name + length - (lines->name_room - head - 1));
    return out->str;
}

static const char *finding_text(const TableLines *lines, const TableLine *line, GString *out)
{
    const HealthFinding *worst = worst_of(line);
    if (!worst)
        return lines->is_checked ? "none" : "-";
    g_string_printf(out, "%s %s", finding_level_name(worst->level), worst->check);
    if (line->findings->len > 1)
        g_string_append_printf(out, " +%u", line->findings->len - 1);
    return out->str;
}

static const char *text_of(const ListModel *model, guint64 index, guint column, GString *out)
{
    const TableLines *lines = (const TableLines *)model;
    const TableLine *line = line_at(lines, index);
    double number = number_of(model, index, column);
    switch (column) {
    case OF_NAME:
        return name_text(lines, line->table->name, out);
    case OF_WHOLE_NAME:
        return line->table->name;
    case OF_SIZE:
        return view_size_text(line->table->size, out);
    case OF_BYTES:
        return view_size_text((Size){isnan(number) ? -1 : (gint64)number, FALSE}, out);
    case OF_FINDING:
        return finding_text(lines, line, out);
    case OF_EVIDENCE:
        return worst_of(line) ? worst_of(line)->evidence : "";
    default:
        return g_string_append(out, format_count(number).text)->str;
    }
}

static void clear_line(gpointer line)
{
    g_ptr_array_unref(((TableLine *)line)->findings);
}

void table_lines_init(TableLines *lines)
{
    *lines = (TableLines){.model = {text_of, number_of},
                          .list = list_new(),
                          .lines = g_array_new(FALSE, FALSE, sizeof(TableLine)),
                          .of_load = health_findings_new(),
                          .name_room = SHORTEST_NAME};
    g_array_set_clear_func(lines->lines, clear_line);
    for (guint i = 0; i < G_N_ELEMENTS(COLUMNS); i++) {
        ListColumn *column = list_add_column(lines->list, COLUMNS[i].title, COLUMNS[i].minor,
                                             i > OF_NAME && i < OF_FINDING);
        column->in_bytes = i == OF_SIZE || i == OF_BYTES;
        column->is_cut_first = i == OF_EVIDENCE;
        column->least_text = i == OF_WHOLE_NAME || i == OF_FINDING ? 0 : G_MAXSIZE;
    }
    lines->list->key_column = OF_WHOLE_NAME;
    lines->list->model = &lines->model;
    lines->list->mark_style = STYLE_BAD;
}

void table_lines_clear(TableLines *lines)
{
    list_free(lines->list);
    g_array_unref(lines->lines);
    g_ptr_array_unref(lines->of_load);
}

/* Of the measures in which the table has a hot region, the one that costs the most. */
static void check_hot_regions(const Checking *checking, const Load *load, const TableLine *line,
                              const TopologyTable *table)
{
    int place = -1;
    Measure measure = MEASURE_READS;
    double highest = 0;
    for (Measure each = 0; each < MEASURE_COUNT; each++) {
        int busiest = load_busiest(load, table->name, each);
        double cost = busiest >= 0 && load->regions[busiest].hot[each]
                          ? measure_cost(each, load_rate(load, (guint)busiest, each))
                          : 0;
        if (cost > highest) {
            place = busiest;
            measure = each;
            highest = cost;
        }
    }
    if (place < 0)
        return;
    double rate = load_rate(load, (guint)place, measure);
    guint number = (guint)place - table->first;
    g_array_append_val(
        checking_report(
            checking, FINDING_WARN, NULL,
            "region %u takes %s of the table's %s (%s/s)%s. To find the keys, press p in Load",
            number, format_share(rate / line->rates[measure]).text, measure_name(measure),
            format_count(rate).text,
            table->regions->items->len == 1 ? " and is its only region" : "")
            ->regions,
        number);
}

/* What the load shows is happening now, so it has the rank 0, before the other warnings. */
static void add_load(const TableLines *lines, TableLine *line, const Load *load)
{
    const TopologyTable *table = topology_table_named(load->topology, line->table->name);
    if (!table)
        return;
    for (guint i = 0; i < table->regions->items->len; i++)
        for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
            line->rates[measure] =
                rate_sum(line->rates[measure], load_rate(load, table->first + i, measure));
    line->reads = load_table_reads(load, table->name);

    Checking checking = {.table = &(InventoryTable){.name = line->table->name},
                         .check = "hot-region",
                         .findings = lines->of_load};
    check_hot_regions(&checking, load, line, table);
    if (reads_trouble(&line->reads) == READS_FINE)
        return;
    g_autofree char *trouble = verdict_describe_reads(&line->reads);
    checking.check = reads_trouble(&line->reads) == READS_HEAVY ? "heavy-reads" : "slow-reads";
    checking_report(&checking, FINDING_WARN, NULL,
                    "the table is %s. To find the rows, press p in Load", trouble);
}

static void share_out(GHashTable *by_name, const GPtrArray *findings)
{
    for (guint i = 0; findings && i < findings->len; i++) {
        HealthFinding *finding = findings->pdata[i];
        GPtrArray *own = finding->table ? g_hash_table_lookup(by_name, finding->table) : NULL;
        if (own)
            g_ptr_array_add(own, finding);
    }
}

/* The sort is stable, so tables with like troubles, or with none, stay in the order of their names.
 */
static int compare_lines(gconstpointer a, gconstpointer b)
{
    const HealthFinding *first = worst_of(a);
    const HealthFinding *second = worst_of(b);
    if (!first || !second)
        return (first == NULL) - (second == NULL);
    return health_finding_compare_at(&first, &second);
}

void table_lines_fill(TableLines *lines, const TableChecks *checks, const Load *load)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_array_set_size(lines->lines, 0);
    g_ptr_array_set_size(lines->of_load, 0);
    for (guint i = 0; checks->tables && i < checks->tables->len; i++) {
        TableLine line = {&g_array_index(checks->tables, CheckedTable, i),
                          g_ptr_array_new(),
                          {NAN, NAN, NAN},
                          READS_UNKNOWN};
        const SampledTable *sampled = table_checks_sampled(checks, line.table->name);
        g_hash_table_insert(by_name, line.table->name, line.findings);
        share_out(by_name, sampled ? sampled->findings : NULL);
        if (load && !load->problem)
            add_load(lines, &line, load);
        g_array_append_val(lines->lines, line);
    }
    share_out(by_name, checks->findings);
    share_out(by_name, lines->of_load);
    for (guint i = 0; i < lines->lines->len; i++)
        g_ptr_array_sort(line_at(lines, i)->findings, health_finding_compare_at);
    g_array_sort(lines->lines, compare_lines);

    lines->is_checked = checks->findings != NULL;
    lines->troubled = 0;
    list_reset_items(lines->list, lines->lines->len);
    for (guint i = 0; i < lines->lines->len; i++) {
        const HealthFinding *worst = worst_of(line_at(lines, i));
        lines->troubled += worst && worst->level >= FINDING_WARN;
        ((ListItem *)lines->list->items->pdata[i])->marked = worst && worst->level == FINDING_FAIL;
    }
    list_refresh(lines->list);
}

void table_lines_fit(TableLines *lines, int width)
{
    gsize room = (gsize)MAX(width - OTHER_COLUMNS_WIDTH, SHORTEST_NAME);
    if (room == lines->name_room)
        return;
    lines->name_room = room;
    list_remake_cells(lines->list);
}

const TableLine *table_lines_selected(const TableLines *lines)
{
    const ListItem *item = list_selected(lines->list);
    return item ? line_at(lines, item->index) : NULL;
}
