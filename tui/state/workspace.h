/* The table that the interface has open: its source, regions and scheme, found on a thread. */
#pragma once

#include "jobs/core/job.h"
#include "tui/state/monitor.h"

typedef enum {
    WORKSPACE_OPENING,
    WORKSPACE_FAILED,   /* `problem` says why */
    WORKSPACE_NO_TABLE, /* there are several, and none was named */
    /* In these states the table is open: */
    WORKSPACE_MISFIT,    /* the scheme that was named does not fit */
    WORKSPACE_GUESSING,  /* no known scheme fits, and the keys are being sampled */
    WORKSPACE_GUESSED,   /* the scheme is a guess from the sample */
    WORKSPACE_NO_SCHEME, /* none could be guessed; `problem` says why */
    WORKSPACE_READY,
} WorkspaceState;

typedef struct Opening Opening;
typedef struct SampleTask SampleTask;

typedef struct {
    Request *given;   /* the options that the program was given */
    Request *request; /* the same, with the table and the scheme that are now in use */
    Context context;  /* until a table is open, its scheme is the named or the default one */
    WorkspaceState state;
    char *problem;   /* the error or the warnings of the last opening; may be NULL */
    GError *failure; /* that error; may be NULL */
    Monitor monitor;
    char *at;         /* the moment of a recording to begin with, as it was typed; may be NULL */
    Opening *opening; /* NULL when it has ended */
    SampleTask *sample_task; /* the same. It fills the context's sample. */
    gboolean has_sampled;    /* `sample_task` has been started for this table */
    TypeChoices *types;      /* the column types that the user chose with a key */
    guint types_version;     /* grows when they change */
} Workspace;

/* Checks the options and starts opening. Copies the request. The caller owns the workspace. */
Workspace *workspace_new(const Request *request, GError **error);
/* The same for a source that is already open. A NULL table is its usual one. */
Workspace *workspace_new_on(Source *source, const char *table);
void workspace_free(Workspace *workspace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workspace, workspace_free)

/* Opens another table, or with NULL the same one again. */
void workspace_open(Workspace *workspace, const char *table);
/* Opens a table with the scheme in this file. */
void workspace_open_with(Workspace *workspace, const char *table, const char *scheme_path);

/* Whether the table has a known scheme whose queries begin with a phone. */
gboolean workspace_has_calls(const Workspace *workspace);
/* Samples the table, unless that has been done. Most tables are sampled when they open. */
void workspace_start_sample(Workspace *workspace);

/* The sampled columns that have one type with this one: itself, or all with its prefix. */
ColumnPattern workspace_column_group(const Workspace *workspace, Bytes column);
void workspace_set_type(Workspace *workspace, ColumnPattern columns, CellType type);

/* Watches the load of every table, or of the open one if there is one. */
void workspace_watch(Workspace *workspace, gboolean all_tables);
/* Gets the latest load and regions. TRUE when the table, its scheme or its columns have changed. */
gboolean workspace_update(Workspace *workspace);

/* A context for a request. It shares the workspace's source, table and scheme, unless the request
 * names others. The request gets the workspace's options where it has none of its own. The caller
 * clears the context. */
Context workspace_context_for(const Workspace *workspace, Request *request);

/* Another context with the same source, table, sample and scheme. The caller clears it. */
Context workspace_copy_context(const Context *context, const Request *request);
