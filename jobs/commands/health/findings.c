#include "jobs/commands/health/findings.h"

#include "base/escape.h"
#include "keys/shell.h"

enum {
    NAMED_REGIONS = 3,
    SHOWN_COMMANDS = 3,
    SHOWN_COMMAND_BYTES = 400,
    SHOWN_KEY_BYTES = 80,
};

static void finding_free(gpointer data)
{
    HealthFinding *finding = data;
    g_free(finding->table);
    g_array_unref(finding->regions);
    g_string_free(finding->key, TRUE);
    g_free(finding->evidence);
    g_ptr_array_unref(finding->commands);
    g_free(finding);
}

GPtrArray *health_findings_new(void)
{
    return g_ptr_array_new_with_free_func(finding_free);
}

int health_finding_compare_at(gconstpointer a, gconstpointer b)
{
    const HealthFinding *first = *(HealthFinding *const *)a;
    const HealthFinding *second = *(HealthFinding *const *)b;
    if (first->level != second->level)
        return first->level < second->level ? 1 : -1;
    if (first->rank != second->rank)
        return first->rank > second->rank ? 1 : -1;
    return (first->regions->len < second->regions->len) -
           (first->regions->len > second->regions->len);
}

/* Returns how many it has appended. */
static guint append_commands(GString *text, const GPtrArray *commands, guint most, gsize room)
{
    guint count = 0;
    for (; count < MIN(commands->len, most) && strlen(commands->pdata[count]) <= room; count++)
        g_string_append_printf(text, "%s%s", count ? "; " : "", (char *)commands->pdata[count]);
    return count;
}

char *health_finding_text(const HealthFinding *finding)
{
    const GPtrArray *commands = finding->commands;
    g_autoptr(GString) first = g_string_new(NULL);
    guint count = append_commands(first, commands, SHOWN_COMMANDS, SHOWN_COMMAND_BYTES);
    if (commands->len == 0)
        return g_strdup(finding->evidence);
    if (count == commands->len)
        return g_strdup_printf("%s. In hbase shell: %s", finding->evidence, first->str);
    return g_strdup_printf("%s. `health --commands` prints the %s for hbase shell%s%s",
                           finding->evidence, plural(commands->len, "command", "commands"),
                           count ? ", which begin: " : "", first->str);
}

char *health_finding_command(const HealthFinding *finding, guint most)
{
    GString *text = g_string_new(NULL);
    guint count = append_commands(text, finding->commands, most, G_MAXSIZE);
    return g_string_free(text, count == 0);
}

static HealthFinding *add(const Checking *checking, FindingLevel level, const char *text)
{
    HealthFinding *finding = g_new(HealthFinding, 1);
    *finding = (HealthFinding){level,
                               checking->check,
                               g_strdup(checking->table ? checking->table->name : NULL),
                               region_numbers_new(),
                               g_string_new(NULL),
                               g_strdelimit(escape(bytes_of(text), ESCAPE_MESSAGE), "\n", ' '),
                               g_ptr_array_new_with_free_func(g_free),
                               .rank = checking->rank};
    g_ptr_array_add(checking->findings, finding);
    return finding;
}

HealthFinding *checking_report(const Checking *checking, FindingLevel level, const GArray *regions,
                               const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    HealthFinding *finding = add(checking, level, text);
    if (regions)
        g_array_append_vals(finding->regions, regions->data, regions->len);
    return finding;
}

void checking_not_checked(const Checking *checking, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    HealthFinding *finding = add(checking, FINDING_NOTE, text);
    finding->check = CHECK_NOT_CHECKED;
    finding->rank = G_MAXUINT;
}

void health_finding_add_command(HealthFinding *finding, const char *verb, const char *subject,
                                const char *rest)
{
    GString *command = g_string_append_c(g_string_new(verb), ' ');
    shell_append_string(command, bytes_of(subject));
    g_string_append(command, rest ? rest : "");
    g_ptr_array_add(finding->commands, g_string_free(command, FALSE));
}

void health_finding_command_regions(HealthFinding *finding, const Regions *regions,
                                    const char *verb)
{
    for (guint i = 0; i < finding->regions->len; i++) {
        const char *name = regions_at(regions, g_array_index(finding->regions, guint, i))->name;
        if (name)
            health_finding_add_command(finding, verb, name, NULL);
    }
}

void health_finding_add_merge(HealthFinding *finding, const Regions *regions, const GArray *numbers,
                              const char *rest)
{
    g_autoptr(GString) command = g_string_new("merge_region ");
    for (guint i = 0; i < numbers->len; i++) {
        const char *name = regions_at(regions, g_array_index(numbers, guint, i))->name;
        if (!name)
            return;
        shell_append_string(g_string_append(command, i ? ", " : ""), bytes_of(name));
    }
    g_ptr_array_add(finding->commands, g_strconcat(command->str, rest, NULL));
}

GArray *region_numbers_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(guint));
}

char *region_numbers_text(const GArray *numbers)
{
    gboolean names_all = numbers->len <= NAMED_REGIONS;
    GString *text = g_string_new(plural(numbers->len, "region ", "regions "));
    if (!names_all)
        g_string_printf(text, "%s regions (", format_count(numbers->len).text);
    for (guint i = 0; i < MIN(numbers->len, NAMED_REGIONS); i++) {
        const char *joint = i + 1 == numbers->len ? " and " : ", ";
        g_string_append_printf(text, "%s%u", i ? joint : "", g_array_index(numbers, guint, i));
    }
    return g_string_free(g_string_append(text, names_all ? "" : ", ...)"), FALSE);
}

char *health_key_text(Bytes key)
{
    g_autofree char *shown = escape(bytes_head(key, SHOWN_KEY_BYTES), ESCAPE_KEY);
    return g_strdup_printf("'%s%s'", shown, key.length > SHOWN_KEY_BYTES ? "..." : "");
}
