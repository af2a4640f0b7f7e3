#include "jobs/known_writers/phoenix/sql_types.h"

enum {
    FIRST_ARRAY = 3000 /* an array's number is this plus that of its elements */
};

static const SqlType TYPES[] = {
    {12, "VARCHAR", SQL_VARIABLE, NULL, NULL, NULL},
    {1, "CHAR", SQL_SIZED, "phoenix-char", NULL, NULL},
    {-2, "BINARY", SQL_SIZED, "phoenix-binary", NULL, NULL},
    {SQL_VARBINARY, "VARBINARY", SQL_VARIABLE, "phoenix-binary", NULL, NULL},
    {SQL_DECIMAL, "DECIMAL", SQL_VARIABLE, "phoenix-decimal", NULL, NULL},
    {16, "BOOLEAN", SQL_FIXED, "phoenix-boolean", .in_index = "phoenix-index-boolean"},
    {-6, "TINYINT", SQL_FIXED, "phoenix-tinyint", .in_index = "phoenix-index-whole"},
    {5, "SMALLINT", SQL_FIXED, "phoenix-smallint", .in_index = "phoenix-index-whole"},
    {4, "INTEGER", SQL_FIXED, "phoenix-integer", .in_index = "phoenix-index-whole"},
    {-5, "BIGINT", SQL_FIXED, "phoenix-bigint", .in_index = "phoenix-index-whole"},
    {6, "FLOAT", SQL_FIXED, "phoenix-float", .in_index = "phoenix-index-float"},
    {8, "DOUBLE", SQL_FIXED, "phoenix-double", .in_index = "phoenix-index-double"},
    {11, "UNSIGNED_TINYINT", SQL_FIXED, "phoenix-unsigned-tinyint",
     .in_index = "phoenix-index-whole"},
    {13, "UNSIGNED_SMALLINT", SQL_FIXED, "phoenix-unsigned-smallint",
     .in_index = "phoenix-index-whole"},
    {9, "UNSIGNED_INT", SQL_FIXED, "phoenix-unsigned-int", .in_index = "phoenix-index-whole"},
    {10, "UNSIGNED_LONG", SQL_FIXED, "phoenix-unsigned-long", .in_index = "phoenix-index-whole"},
    {14, "UNSIGNED_FLOAT", SQL_FIXED, "phoenix-unsigned-float", .in_index = "phoenix-index-float"},
    {15, "UNSIGNED_DOUBLE", SQL_FIXED, "phoenix-unsigned-double",
     .in_index = "phoenix-index-double"},
    {91, "DATE", SQL_TIME, "phoenix-date", "sortable($,8)", NULL},
    {92, "TIME", SQL_TIME, "phoenix-date", "sortable($,8)", NULL},
    {93, "TIMESTAMP", SQL_TIME, "phoenix-timestamp", "cat(sortable($,8),nanos($))", NULL},
    {19, "UNSIGNED_DATE", SQL_TIME, "phoenix-unsigned-date", "be($,8)", NULL},
    {18, "UNSIGNED_TIME", SQL_TIME, "phoenix-unsigned-date", "be($,8)", NULL},
    {20, "UNSIGNED_TIMESTAMP", SQL_TIME, "phoenix-unsigned-timestamp", "cat(be($,8),nanos($))",
     NULL},
};

const SqlType *sql_type_numbered(gint64 number)
{
    for (gsize i = 0; i < G_N_ELEMENTS(TYPES); i++)
        if (TYPES[i].number == number)
            return &TYPES[i];
    return NULL;
}

char *sql_type_name(gint64 number)
{
    static const struct {
        gint64 number;
        const char *name;
    } undecoded[] = {{5000, "JSON"}, {7000, "BSON"}, {9000, "VARBINARY_ENCODED"}};
    for (gsize i = 0; i < G_N_ELEMENTS(undecoded); i++)
        if (undecoded[i].number == number)
            return g_strdup(undecoded[i].name);
    const SqlType *element = sql_type_numbered(number - FIRST_ARRAY);
    return element ? g_strconcat(element->name, " ARRAY", NULL)
                   : g_strdup_printf("the type with number %" G_GINT64_FORMAT, number);
}
