/* The value that a setting of HBase has for a table. */
#pragma once

#include "jobs/commands/health/findings.h"

typedef struct {
    const char *name;      /* as in hbase-site.xml */
    const char *attribute; /* the table's own name for it, or NULL */
    double usual;          /* HBase's default. "true" is 1 and "false" is 0. */
} Setting;

typedef struct {
    double value;
    const char *name;    /* under which it was found */
    const char *whose;   /* "the table's", "the cluster's" or "the default" */
    gboolean is_certain; /* nothing that could replace it is hidden from this user */
} SettingValue;

/* A family's value comes before the table's, and that before the cluster's. Where the families
 * differ, this is the highest. */
SettingValue setting_read(const Checking *checking, const Setting *setting);
/* Whether the cluster's value of a setting has this text in it. */
gboolean setting_contains(const Checking *checking, const char *name, const char *text);
/* Whether the table has this family, with this setting turned on. */
gboolean setting_is_on(const Checking *checking, Bytes family, const char *name);

/* FINDING_WARN, or only FINDING_NOTE if the limit may be another. */
FindingLevel setting_level(SettingValue limit);
/* Such as "the table's MAX_FILESIZE of 10G". The caller frees it. */
char *setting_describe(SettingValue limit, const char *shown_value);
