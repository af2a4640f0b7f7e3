/* The declaration of an option. The command line, `:`, profiles, the help, the manual and the
 * completions all work from it. */
#pragma once

#include <stddef.h>

#include "base/bytes.h"

/* Every value of an option that may be given more than once. Both are NULL if there is none. */
typedef struct {
    const char *const *all;
    const char *last;
} Texts;

typedef enum {
    OPTION_FLAG,
    OPTION_TEXT,
    OPTION_TEXTS,
    OPTION_BYTES,   /* typed as a key is, with \xNN */
    OPTION_NUMBER,  /* whole, from `least` to `most` */
    OPTION_SECONDS, /* above 0, and at most a day */
    OPTION_CHOICE,  /* one of the words in `value`, written a|b; the first is 1 */
} OptionType;

/* What a word names. Shells complete it by this, and the files of a request are found by it. */
typedef enum {
    WORD_PLAIN,
    WORD_PATH,
    WORD_SCHEME, /* a built-in name, or a path */
    WORD_TARGET, /* may hold file:PATH */
    WORD_SECRET, /* may hold file:PATH */
    WORD_QUERY,
    WORD_BUILT_IN_SCHEME,
    WORD_LESSON,
    WORD_HELP_SUBJECT,
} WordKind;

/* Every command accepts the options on these topics, so that a profile or a script can give the
 * same to all. Only a command that uses them offers them. */
typedef enum {
    TOPIC_SCHEME = 1 << 0,
    TOPIC_METRICS = 1 << 1,
    TOPIC_WRITING = 1 << 2,
} OptionTopic;

/* Where the help lists an option that every command takes. */
typedef enum {
    PLACE_USUAL,        /* with the command's own */
    PLACE_CONNECTION,   /* under their own heading */
    PLACE_HELP_CONNECT, /* only in `help connect`, since it is rarely needed */
    PLACE_MAIN_HELP,
} OptionPlace;

/* A list of these ends with a NULL name. The first four members are given by position. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding) */
typedef struct {
    const char *name;
    char letter;
    const char *value; /* what the help calls its value; NULL for a flag */
    const char *help;

    guint64 usual;          /* the default of a number, of seconds or of a choice; 0 for none */
    const char *usual_text; /* the default of a text */
    guint64 least, most;    /* of a number; with `most` at 0, it goes from 1 up */
    gboolean allows_zero;   /* seconds */
    gboolean keeps_lowest;  /* of several numbers, in place of the last */
    gboolean is_list;       /* its values add up, and a profile puts commas between them */
    WordKind kind;
    gboolean is_output; /* it names a file that is written, and not one that is read */

    /* One of the ..._IN macros below sets these four. */
    OptionType type;
    const char *struct_name; /* of the struct that it fills */
    guint struct_size, offset;

    OptionTopic topic; /* 0 for none */
    OptionPlace place;

    gboolean in_profile;      /* a profile may set it */
    gboolean for_any_cluster; /* it is passed on to a request for another cluster */
} Option;

/* Each names the member that gets the value. A member of another type does not compile. */
/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): types and members cannot stand in parentheses */
#define OPTION_IN(Struct, member, Type, option_type) \
    .type = (option_type), \
    .struct_name = #Struct, .struct_size = sizeof(Struct), \
    .offset = _Generic(((Struct *)NULL)->member, Type: offsetof(Struct, member))
/* NOLINTEND(bugprone-macro-parentheses) */
#define FLAG_IN(Struct, member) OPTION_IN(Struct, member, gboolean, OPTION_FLAG)
#define TEXT_IN(Struct, member) OPTION_IN(Struct, member, const char *, OPTION_TEXT)
#define PATH_IN(Struct, member) TEXT_IN(Struct, member), .kind = WORD_PATH
#define TEXTS_IN(Struct, member) OPTION_IN(Struct, member, Texts, OPTION_TEXTS)
#define BYTES_IN(Struct, member) OPTION_IN(Struct, member, Bytes, OPTION_BYTES)
#define NUMBER_IN(Struct, member) OPTION_IN(Struct, member, guint64, OPTION_NUMBER)
#define SECONDS_IN(Struct, member) OPTION_IN(Struct, member, double, OPTION_SECONDS)
#define CHOICE_IN(Struct, member) OPTION_IN(Struct, member, guint, OPTION_CHOICE)
/* clang-format on */

/* NULL if the list, which may be NULL, has none of this name. */
const Option *option_named(const Option *options, const char *name);

/* Gives the option's member its default. */
void option_reset(const Option *option, void *member);
/* Stores the last of `texts` in the option's member, which then borrows from them and from `arena`.
 * After a failure the member is as it was. */
gboolean option_parse(const Option *option, const char *const *texts, GStringChunk *arena,
                      void *member, GError **error);
/* For a number whose highest value is known only once the job runs. */
gboolean option_check_most(const char *name, guint64 number, guint64 most, GError **error);

/* The path with which a value of the option ends, or NULL. */
const char *option_path_in(const Option *option, const char *value);

/* Its help, with its default. The caller frees it. */
char *option_help(const Option *option);
