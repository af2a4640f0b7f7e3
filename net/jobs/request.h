/* A job with its options and arguments, as typed. */
#pragma once

#include <glib.h>

typedef struct Job Job;

/* A list of these ends with a NULL name. */
typedef struct {
    const char *name;
    char letter;
    const char *value; /* what it takes, for the help; NULL for a flag */
    const char *help;
} JobOption;

typedef struct {
    const Job *job;       /* NULL when the interface is asked for */
    GHashTable *options;  /* name -> NULL-terminated GPtrArray of the values given, in order */
    GPtrArray *arguments; /* NULL-terminated */
} Request;

Request *request_new(const Job *job);
void request_free(Request *request);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Request, request_free)

/* These copy what they are given. A flag's value is "". */
void request_add_option(Request *request, const char *name, const char *value);
void request_add_argument(Request *request, const char *argument);

/* Gives `request` the values of an option from `other`, unless it has its own. */
void request_inherit(Request *request, const Request *other, const char *name);

/* The option's last value, or all of them; NULL if it was not given. */
const char *request_option(const Request *request, const char *name);
const char *const *request_option_values(const Request *request, const char *name);

const char *const *request_arguments(const Request *request);

/* A whole number from 1 up; 0 if the option was not given. */
gboolean request_count(const Request *request, const char *name, guint64 *count, GError **error);

/* `*number` stays as it is if the option was not given. */
gboolean request_within(const Request *request, const char *name, guint64 least, guint64 most,
                        guint64 *number, GError **error);
/* Above 0 and at most a day. `*seconds` stays as it is if the option was not given. */
gboolean request_seconds(const Request *request, const char *name, double *seconds, GError **error);
/* Which of the words in `choices`, written a|b, was given, counting from 1; 0 for none. */
gboolean request_choice(const Request *request, const char *name, const char *choices,
                        guint *choice, GError **error);
