/* A command with its arguments and its options. Each option is parsed as it is added, so a job
 * finds typed values, or their defaults, in the structs that its options name. */
#pragma once

#include "jobs/core/options/shared.h"

typedef struct Job Job;

typedef struct {
    const Job *job; /* NULL when the interface is asked for */
    SharedOptions shared;
    SchemeOptions scheme;
    MetricsOptions metrics;
    WriteOptions write;

    const Option *own_options;
    GHashTable *structs;    /* the name of each struct that options fill -> that struct */
    GPtrArray *own_structs; /* those that are not members here */
    GHashTable *given;      /* Option -> NULL-terminated GPtrArray of its values, as typed */
    GPtrArray *arguments;   /* NULL-terminated */
    GStringChunk *arena;
} Request;

/* With no job; job_request makes one for a job. The caller owns it. */
Request *request_new(const Option *own_options);
void request_free(Request *request);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Request, request_free)

/* The struct of this type that the request's own options fill. It is all zero if none does. */
#define OPTIONS_OF(request, Struct)                                                                \
    ((const Struct *)request_struct((request), #Struct, sizeof(Struct)))
const void *request_struct(const Request *request, const char *name, gsize size);

/* The declaration of an option that this request takes, or NULL. */
const Option *request_find_option(const Request *request, const char *name);

/* These copy what they are given. The request must take the option. A flag's text is "". */
gboolean request_add_option(Request *request, const char *name, const char *text, GError **error);
void request_add_argument(Request *request, const char *argument);
/* The same for a text that cannot be wrong, since the program made it or any text will do. */
void request_set_option(Request *request, const char *name, const char *text);
/* Gives the option its default again. */
void request_remove_option(Request *request, const char *name);

/* Gives `request` the values of a common option from `other`, unless it has its own. */
void request_inherit(Request *request, const Request *other, const Option *option);
void request_inherit_all(Request *request, const Request *other, const Option *options);

/* The same for the options that hold on any cluster: no address, credential or --write. */
void request_inherit_for_other_cluster(Request *request, const Request *other);

/* Whether the option that fills this member of a struct was given. */
gboolean request_was_given(const Request *request, const void *member);
/* An option's values as they were typed, to show or to pass on; NULL if it was not given. */
const char *const *request_as_typed(const Request *request, const Option *option);

const char *const *request_arguments(const Request *request);
