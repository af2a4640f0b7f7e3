/* A source file while it is being written: its names, its constants and its statements. */
#pragma once

#include "keys/code/syntax.h"
#include "keys/language/scheme.h"

/* What holds a value in the code. A string stands for its bytes in UTF-8. */
typedef enum {
    HELD_NUMBER,
    HELD_STRING,
    HELD_BYTES
} Held;

/* An expression of the code. */
typedef struct {
    const char *text;
    Held held;
    gboolean is_int;  /* in Java, its type is int and not long */
    const Expr *expr; /* what it computes; may be NULL */
} Fragment;

/* A constant or a function, which the file has only if it uses the name. */
typedef struct {
    const char *name;
    const char *code;
} Definition;

/* Every string that the functions here return lives as long as the program. */
typedef struct {
    const Scheme *scheme;
    CodeLanguage language;
    GStringChunk *arena;
    GString *body;
    guint depth;

    GArray *constants;         /* of Definition */
    GHashTable *constant_keys; /* a wanted name and a value -> the constant's name */
    GHashTable *taken;         /* the names in use */
    GHashTable *variables;     /* Expr -> its name, which is the same in every function */
    GHashTable *locals;        /* a wanted name -> that of a variable of the code's own */
    GArray *scope;             /* of Fragment: the variables that exist here, the newest last */
    gboolean inlines_lets;     /* a let is computed where it is used, and gets no variable */
    guint32 nullable;          /* the fields that may be NULL here */
    GError *error;             /* the first part that could not be written */
} Program;

Program *program_new(const Scheme *scheme, CodeLanguage language);
void program_free(Program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)

/* The template of the program's language, with $1 to $9 replaced by the further arguments. */
#define FILL(program, java, python, ...)                                                           \
    program_fill((program), (java), (python), (const char *const[]){NULL, __VA_ARGS__})
/* The same as a statement; as one that opens a block; and as one that ends a block and opens the
 * next. An empty template adds nothing. */
#define LINE(program, ...) program_line((program), FILL(program, __VA_ARGS__))
#define OPEN(program, ...) program_open((program), FILL(program, __VA_ARGS__))
#define REOPEN(program, ...) program_reopen((program), FILL(program, __VA_ARGS__))

const char *program_fill(Program *program, const char *java, const char *python,
                         const char *const *args);
const char *program_printf(Program *program, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Adds an item to a list, which is NULL at first. */
const char *program_join(Program *program, const char *list, const char *separator,
                         const char *item);

void program_line(Program *program, const char *statement);
void program_open(Program *program, const char *statement);
void program_reopen(Program *program, const char *statement);
/* Opens a loop from `first` to `last`, which is below the greatest long. */
void program_open_count(Program *program, const char *counter, gint64 first, gint64 last);
void program_close(Program *program);
void program_comment(Program *program, const char *text);
/* Opens a function, in which no variable exists yet. `doc` must not hold text of the scheme. */
void program_open_function(Program *program, const char *signature, const char *doc);

/* The name of a variable of the code's own, as near to `wanted` as the scheme's names allow. */
const char *program_local(Program *program, const char *wanted);
/* The name of the variable for a field, a let or another part of the key. */
const char *program_name_of(Program *program, const Expr *expr, const char *wanted);
/* From here on, a variable holds the value of `expr`. */
void program_bind(Program *program, const Expr *expr, const char *name, Held held);
/* NULL if no variable does. */
const Fragment *program_bound(const Program *program, const Expr *expr);
void program_declare(Program *program, const char *name, Fragment value);
/* The name of a constant with this value. */
const char *program_constant(Program *program, const char *wanted, const char *java_type,
                             const char *value);

/* Defines the constants that program_number uses. Call it before any name is taken. */
void program_define_limits(Program *program);

const char *program_java_type(Held held);
const char *program_number(Program *program, gint64 number);
/* `text` must be UTF-8. */
const char *program_string(Program *program, Bytes text);
const char *program_bytes(Program *program, Bytes bytes);

/* Records why the scheme cannot be written, unless there is a reason already. */
void program_refuse(Program *program, const char *format, ...) G_GNUC_PRINTF(2, 3);
