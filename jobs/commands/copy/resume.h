/* How far a copy has got, in a file of the state folder that is named after the request. */
#pragma once

#include "jobs/copying/selection.h"

typedef struct {
    guint64 read, written, unchanged, rejected, cells;
} CopyCounts;

/* Every row before `next_key` has been dealt with. */
typedef struct {
    Bytes next_key;
    CopyCounts counts;
    gint64 rejects_size; /* of the file of --rejects */
} ResumePoint;

typedef struct {
    const TablePair *pair;
    const Selection *selection;
    char *path; /* NULL if nothing is saved */
    GStringChunk *arena;
} Resume;

/* It borrows its arguments. `rejects` is the name of that file, or NULL. */
Resume resume_new(const TablePair *pair, const Selection *selection, const char *rejects);
void resume_clear(Resume *resume);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Resume, resume_clear)

/* Whether this copy was begun before, and not completed. */
gboolean resume_exists(const Resume *resume);
/* Reads where it stopped, and the period of --written as it was then. `point` borrows from
 * `resume`. It is left at the start if one of the tables may have been made again. */
gboolean resume_read(const Resume *resume, ResumePoint *point, Span *period, GError **error);
/* If this fails, it warns and saves no more. An earlier point is still right. */
void resume_save(Resume *resume, const ResumePoint *point);
void resume_remove(const Resume *resume);
