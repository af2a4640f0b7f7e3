#include "base/used_files.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/lock.h"

#define SQLITE_HEADER "SQLite format 3"

typedef enum {
    USE_INPUT = 1 << 0,
    USE_OUTPUT = 1 << 1,
} Use;

typedef struct {
    char *path;
    Use use;
    const GThread *command; /* NULL if it is kept until the program ends */
} UsedFile;

/* Files are opened in every layer, far from the command, so the list is that of the process. */
static GMutex lock;
static GSList *used_files;
static _Thread_local const GThread *current_command;

static gboolean is_same_inode(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

/* Two files that do not exist yet are the same if they have one name in one folder. */
static gboolean is_same_file(const char *a, const char *b)
{
    g_autofree char *name_a = g_path_get_basename(a);
    g_autofree char *name_b = g_path_get_basename(b);
    g_autofree char *folder_a = g_path_get_dirname(a);
    g_autofree char *folder_b = g_path_get_dirname(b);
    return is_same_inode(a, b) ||
           (g_str_equal(name_a, name_b) && is_same_inode(folder_a, folder_b));
}

/* SQLite keeps a part of FILE in FILE-wal and its like. This gives FILE for such a name, and else
 * the name itself. The caller frees it. */
static char *main_file_of(const char *path)
{
    static const char *const endings[] = {"-wal", "-shm", "-journal"};
    for (gsize i = 0; i < G_N_ELEMENTS(endings); i++)
        if (g_str_has_suffix(path, endings[i]))
            return g_strndup(path, strlen(path) - strlen(endings[i]));
    return g_strdup(path);
}

static gboolean overlap(const char *a, const char *b)
{
    g_autofree char *main_a = main_file_of(a);
    g_autofree char *main_b = main_file_of(b);
    return is_same_file(a, b) || is_same_file(main_a, main_b);
}

/* `uses` is a set of Use. */
static gboolean check_unused(const char *path, guint uses, GError **error)
{
    LOCK_FOR_SCOPE(&lock);
    for (const GSList *link = used_files; link; link = link->next) {
        const UsedFile *file = link->data;
        if (file->use & uses && overlap(path, file->path))
            return user_fail(error, "cannot write %s, because rowscope %s %s; name another file",
                             path, file->use == USE_INPUT ? "reads" : "also writes", file->path);
    }
    return TRUE;
}

/* Closing a file gives up the locks that SQLite holds on it, so check_unused must come first. */
static gboolean check_not_recording(const char *path, const char *examined, GError **error)
{
    if (!g_file_test(examined, G_FILE_TEST_IS_REGULAR))
        return TRUE;
    int descriptor = open(examined, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return user_fail(error, "cannot tell whether %s is a recording: %s; name another file",
                         examined, g_strerror(errno));
    char head[sizeof SQLITE_HEADER];
    gboolean is_database = read(descriptor, head, sizeof head) == sizeof head &&
                           memcmp(head, SQLITE_HEADER, sizeof head) == 0;
    close(descriptor);
    return !is_database ||
           user_fail(error,
                     "cannot write %s, because %s is a recording or another SQLite database; name "
                     "another file",
                     path, examined);
}

static gboolean check_not_log(const char *path, GError **error)
{
    g_autofree char *main_file = main_file_of(path);
    return g_str_equal(main_file, path) || check_not_recording(path, main_file, error);
}

static void add(const char *path, Use use)
{
    LOCK_FOR_SCOPE(&lock);
    for (const GSList *link = used_files; link; link = link->next) {
        const UsedFile *file = link->data;
        if (file->use == use && file->command == current_command && g_str_equal(file->path, path))
            return;
    }
    UsedFile file = {g_strdup(path), use, current_command};
    used_files = g_slist_append(used_files, g_memdup2(&file, sizeof file));
}

void used_files_add_input(const char *path)
{
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        add(path, USE_INPUT);
}

gboolean used_files_add_output(const char *path, GError **error)
{
    if (!check_unused(path, USE_INPUT | USE_OUTPUT, error) || !check_not_log(path, error))
        return FALSE;
    add(path, USE_OUTPUT);
    return TRUE;
}

static gboolean may_write(const char *path, Use other_use, GError **error)
{
    return check_unused(path, other_use, error) && check_not_log(path, error) &&
           check_not_recording(path, path, error);
}

gboolean used_files_may_replace(const char *path, GError **error)
{
    return may_write(path, USE_INPUT, error);
}

gboolean used_files_may_update(const char *path, GError **error)
{
    return may_write(path, USE_OUTPUT, error);
}

void used_files_begin_command(void)
{
    current_command = g_thread_self();
}

void used_files_end_command(void)
{
    LOCK_FOR_SCOPE(&lock);
    for (GSList **link = &used_files; *link;) {
        UsedFile *file = (*link)->data;
        if (file->command != current_command) {
            link = &(*link)->next;
            continue;
        }
        *link = g_slist_delete_link(*link, *link);
        g_free(file->path);
        g_free(file);
    }
    current_command = NULL;
}
