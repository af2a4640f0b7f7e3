/* A key scheme: how the fields of a record become a row. docs/schemes.md has the language. */
#pragma once

#include "keys/language/expr/expr.h"
#include "keys/language/id_names.h"
#include "keys/values/choices.h"

typedef enum {
    FIELD_DIGITS,
    FIELD_PHONE,
    FIELD_TEXT,
    FIELD_INT,
    FIELD_TIME
} FieldType;

typedef struct {
    const char *name;
    FieldType type;
    const char *country;     /* a phone's calling code, or NULL */
    const Expr *expr;        /* its domain and shape say which values it takes */
    const BaseType *format;  /* of a text field whose bytes are a value of this type; or NULL */
    gboolean nullable;       /* no bytes, or no cell, mean NULL */
    const char *writer_name; /* what the table's writer calls it, if not `name`; or NULL */
} Field;

typedef struct {
    const Expr *name;
    const Expr *value;
    Bytes default_value; /* stands for the cell in a row that lacks it; may be empty */
} Column;

typedef enum {
    SPLITS_NONE,
    SPLITS_TEMPLATE,
    SPLITS_HEX,
    SPLITS_DECIMAL,
    SPLITS_UNIFORM,
    SPLITS_LISTED
} SplitsKind;

typedef struct {
    SplitsKind kind;
    const Expr *template;
    const Expr *counter;
    GArray *listed;     /* of Bytes, from 0 to `last`; NULL unless they are listed */
    gint64 first, last; /* HBase's algorithms count from 1 to one less than the regions */
} Splits;

/* A call is stored twice: as given with `flag` = `as_given`, and with `a` and `b` swapped. */
typedef struct {
    int a, b, flag;
    gint64 as_given, swapped;
} Mirror;

/* A table whose row keys are a field's values, and whose qualifiers are this table's keys. */
typedef struct {
    int field;
    const char *table; /* NULL for TABLE_by_FIELD */
    const char *family;
    gboolean bare; /* its keys do not begin with FIELD_ */
    guint32 holds; /* the fields in its values, one bit each */
} Index;

/* The fields of a time series. */
typedef struct {
    int id_field;   /* an id, which is shown by its name */
    int tags_field; /* a list of tags */
    TagWidths tags;
    int value_field;    /* the value of a point; the row's cells then hold points */
    const char *family; /* of those cells */
} Series;

/* Immutable once parsed, so threads can share it. A field index is -1 where there is none. */
typedef struct Scheme {
    const char *name;
    const char *summary; /* its opening comment line, or "" */
    const char *text;    /* the source */
    GStrv settings;      /* the --set options that it was parsed with, or NULL */
    const char *zone_name;
    GTimeZone *zone;
    Field fields[RECORD_MAX_FIELDS];
    int field_count;
    int time_field;
    int duration_field;
    Mirror mirror;
    Series series;
    GHashTable *aliases; /* case-folded name -> Field, or NULL if two fields share it */

    const Expr *key;
    const char *key_text;        /* its template, as written */
    const Expr *const *segments; /* the key, as a flat list of its parts */
    guint segment_count;
    const Expr *salt;    /* NULL if the key has none */
    GArray *columns;     /* of Column */
    TypeChoices *values; /* from its value statements */
    Splits splits;
    GArray *indexes;   /* of Index, as declared */
    GPtrArray *tables; /* the names in its table statements, in which * matches any text */

    const char *writer;       /* the program that keeps the table, or NULL */
    const char *writer_table; /* what that program calls the table, or its table of ids */
    IdNames *names;           /* NULL if there are no ids. This cache does change. */

    /* Owned: another scheme of the same table, with the same fields. It is set before the scheme is
     * shared. */
    struct Scheme *next;

    GPtrArray *nodes;
    GPtrArray *segment_store;
    GStringChunk *arena;
} Scheme;

Scheme *scheme_ref(Scheme *scheme);
void scheme_unref(Scheme *scheme);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scheme, scheme_unref)

/* An empty scheme, for the parser. */
Scheme *scheme_new(void);

/* The field with this name or alias, in any letter case, or -1. Where two fields differ only in
 * letter case, the name must be exact. */
int scheme_field_named(const Scheme *scheme, const char *name);

/* What follows the dot in a word such as tag.host, which begins with a name of the field of tags;
 * else NULL. */
const char *scheme_tag_named(const Scheme *scheme, const char *word);

/* Whether one of its table statements names this table. */
gboolean scheme_is_for_table(const Scheme *scheme, const char *table);
/* Whether a record of one is also a record of the other. */
gboolean scheme_has_same_fields(const Scheme *a, const Scheme *b);
/* Its name and those of the schemes after it, joined by commas. The caller frees them. */
char *scheme_names(const Scheme *scheme);

/* The bit of the time field in a set of fields; 0 if there is none. */
guint32 scheme_time_bit(const Scheme *scheme);

/* The names of the fields whose bits are set, joined by commas. The caller frees them. */
char *scheme_field_names(const Scheme *scheme, guint32 fields);
/* The same for a sentence, and then `last` if it is not NULL: "phone, peer and month". */
char *scheme_fields_in_words(const Scheme *scheme, guint32 fields, const char *last);

/* A field's value as users see it: escaped text, a number, or the start of a time. */
TypedKind scheme_append_value(const Scheme *scheme, int field, const Value *value, GString *out);

/* Whether the column is in the family that holds points. */
gboolean scheme_points_qualifier(const Scheme *scheme, Bytes column, Bytes *qualifier);

/* Whether these bytes are a value of the field's format. */
gboolean scheme_field_takes(const Scheme *scheme, int field, Bytes bytes);

/* What a table's keys cannot confirm, as in "times are in the zone +08:00"; or NULL. The caller
 * frees it. */
char *scheme_assumptions(const Scheme *scheme);
/* Whether the first thing in the key is the time. A varint begins with only its low bits. */
gboolean scheme_leads_with_time(const Scheme *scheme);
