#include "jobs/commands/health/settings.h"

#include "base/escape.h"

static gboolean parse(Bytes text, double *value)
{
    g_autofree char *word = g_strstrip(bytes_to_text(text));
    gboolean is_true = g_ascii_strcasecmp(word, "true") == 0;
    gboolean is_word = is_true || g_ascii_strcasecmp(word, "false") == 0;
    char *end = NULL;
    double number = is_word ? is_true : g_ascii_strtod(word, &end);
    if (!is_word && (end == word || *end || !(number >= 0 && number <= (double)G_MAXINT64 / 4)))
        return FALSE;
    *value = number;
    return TRUE;
}

static void take(SettingValue *found, Bytes text, const char *name, const char *whose)
{
    if (parse(text, &found->value))
        *found = (SettingValue){found->value, name, whose, TRUE};
}

static const char *cluster_value(const Checking *checking, const char *name)
{
    const char *value =
        checking->configuration ? g_hash_table_lookup(checking->configuration, name) : NULL;
    return value ? value : "";
}

SettingValue setting_read(const Checking *checking, const Setting *setting)
{
    const TableInfo *info = checking->table->info;
    const char *name = setting->name;
    SettingValue found = {setting->usual, name, "the default", checking->configuration != NULL};
    take(&found, bytes_of(cluster_value(checking, name)), name, "the cluster's");
    found.is_certain &= info->has_settings;
    take(&found, table_info_setting(info, WHOLE_TABLE, name), name, "the table's");
    if (setting->attribute)
        take(&found, table_info_setting(info, WHOLE_TABLE, setting->attribute), setting->attribute,
             "the table's");
    SettingValue highest = found;
    for (guint i = 0; i < info->families->len; i++) {
        SettingValue own = found;
        take(&own, table_info_setting(info, g_array_index(info->families, Family, i).name, name),
             name, "the family's");
        if (i == 0 || own.value > highest.value)
            highest = own;
    }
    return highest;
}

gboolean setting_contains(const Checking *checking, const char *name, const char *text)
{
    return strstr(cluster_value(checking, name), text) != NULL;
}

gboolean setting_is_on(const Checking *checking, Bytes family, const char *name)
{
    g_autofree char *escaped = escape(family, ESCAPE_VALUE);
    double value = 0;
    return parse(table_info_setting(checking->table->info, escaped, name), &value) && value > 0;
}

FindingLevel setting_level(SettingValue limit)
{
    return limit.is_certain ? FINDING_WARN : FINDING_NOTE;
}

char *setting_describe(SettingValue limit, const char *shown_value)
{
    return g_strdup_printf("%s %s of %s%s", limit.whose, limit.name, shown_value,
                           limit.is_certain ? "" : " (unless this table has another)");
}
