#include "jobs/output/export.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/error.h"
#include "base/escape.h"
#include "base/files.h"
#include "base/used_files.h"
#include "jobs/core/job.h"

enum {
    VERSION = 1,
    MAX_RESUME_SIZE = 1 << 20,
    BUFFER_SIZE = 256 << 10,
};

static void add_values(GChecksum *sum, const Request *request, const char *name)
{
    for (const char *const *value = request_as_typed(request, request_find_option(request, name));
         value && *value; value++) {
        g_autofree char *line = g_strdup_printf("%s=%s\n", name, *value);
        g_checksum_update(sum, (const guchar *)line, -1);
    }
}

/* A digest of the options that decide the file's contents. The gateway is not among them, so that
 * another one can continue the export. */
static char *identify(const Request *request)
{
    static const char *const shared[] = {"table", "scheme", "set", "format", "do-as"};
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    for (gsize i = 0; i < G_N_ELEMENTS(shared); i++)
        add_values(sum, request, shared[i]);
    for (const Option *option = request->job->options; option->name; option++)
        if (!g_str_equal(option->name, "resume"))
            add_values(sum, request, option->name);
    return g_strdup(g_checksum_get_string(sum));
}

static gint64 number_in(const json_t *json, const char *name)
{
    return MAX(json_integer_value(json_object_get(json, name)), 0);
}

/* Without a mark in the file, the table's regions are at least known to be older than the file. */
static TableMark read_table_mark(const json_t *json, const char *path)
{
    GStatBuf status;
    if (!json_object_get(json, "regions") && g_stat(path, &status) == 0)
        return (TableMark){.newest =
                               status.st_mtim.tv_sec * 1000 + status.st_mtim.tv_nsec / 1000000};
    return (TableMark){number_in(json, "oldest_region"), number_in(json, "newest_region"),
                       number_in(json, "regions")};
}

static gboolean read_progress(Export *export, gint64 *bytes, GError **error)
{
    g_autoptr(GString) contents = file_read_output(export->resume_path, MAX_RESUME_SIZE, error);
    if (!contents)
        return FALSE;
    Bytes text = file_text(contents);
    json_auto_t *json = json_loadb(text.data, text.length, 0, NULL);
    g_autoptr(GStringChunk) arena = g_string_chunk_new(64);
    const char *identity = NULL;
    const char *last = NULL;
    json_int_t size = 0;
    json_int_t rows = 0;
    Bytes key;
    if (number_in(json, "version") > VERSION)
        return user_fail(error, "%s was written by a newer rowscope", export->resume_path);
    if (json_unpack(json, "{sssIsIss}", "request", &identity, "bytes", &size, "rows", &rows,
                    "last_key", &last) ||
        !escape_parse(arena, last, &key, NULL) || size < 0 || rows < 0)
        return user_fail(error, "%s is damaged; delete it to start again", export->resume_path);
    if (g_strcmp0(identity, export->identity) != 0)
        return user_fail(error,
                         "%s is from a scan with another table, bounds or format; repeat that "
                         "command, or delete the file",
                         export->resume_path);
    *bytes = size;
    export->columns = g_strdup(json_string_value(json_object_get(json, "columns")));
    export->scheme = g_strdup(json_string_value(json_object_get(json, "scheme")));
    export->table = read_table_mark(json, export->resume_path);
    export->rows = (guint64)rows;
    export->formulas = (guint64)number_in(json, "formulas");
    export->lacks_cells = json_is_true(json_object_get(json, "lacks_cells"));
    bytes_append(export->last_key, key);
    return TRUE;
}

static gboolean open_partial(Export *export, gint64 kept, GError **error)
{
    /* O_NONBLOCK makes it fail, and not wait, if a FIFO has this name. */
    int descriptor =
        open(export->partial_path, O_WRONLY | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
    export->stream = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (!export->stream)
        return user_fail(error, "cannot write %s: %s", export->partial_path, g_strerror(errno));
    if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return user_fail(error, "another rowscope is writing %s", export->partial_path);
    if (lseek(descriptor, 0, SEEK_END) < kept)
        return user_fail(error, "%s is shorter than it was; delete %s to start again",
                         export->partial_path, export->resume_path);
    (void)setvbuf(export->stream, NULL, _IOFBF, BUFFER_SIZE);
    return (ftruncate(descriptor, kept) == 0 && fseeko(export->stream, kept, SEEK_SET) == 0) ||
           user_fail(error, "cannot write %s: %s", export->partial_path, g_strerror(errno));
}

/* Such a name promises what the file would not be. With --format, the user has said what a text
 * file is to hold. */
static gboolean check_ending(const Request *request, GError **error)
{
    static const char *const binary[] = {
        "7z",     "arrow",   "avro",   "br",     "bz2",     "db",  "doc",  "docx",
        "duckdb", "feather", "gz",     "h5",     "hfile",   "lz4", "ods",  "orc",
        "parq",   "parquet", "pb",     "pdf",    "pickle",  "pkl", "png",  "pq",
        "rar",    "seq",     "snappy", "sqlite", "sqlite3", "tar", "tgz",  "xls",
        "xlsb",   "xlsm",    "xlsx",   "xz",     "zip",     "zst", "zstd", NULL};
    static const char *const text[] = {"htm", "html", "json", "md",  "psv",  "sql", "svg",
                                       "tab", "toml", "tsv",  "xml", "yaml", "yml", NULL};
    const char *dot = strrchr(request->shared.output, '.');
    g_autofree char *ending = g_ascii_strdown(dot ? dot + 1 : "", -1);
    gboolean is_text = g_strv_contains(text, ending);
    if (is_text ? request->shared.format != FORMAT_UNSAID : !g_strv_contains(binary, ending))
        return TRUE;
    return user_fail(error,
                     "--output does not write %s files; end the name in .csv, .jsonl or .txt%s",
                     dot, is_text ? ", or say what it holds with --format" : "");
}

static gboolean check_files(const Export *export, GError **error)
{
    return used_files_may_replace(export->path, error) &&
           used_files_may_replace(export->partial_path, error) &&
           used_files_may_replace(export->resume_path, error);
}

gboolean export_check_options(const Request *request, GError **error)
{
    return request->shared.output || !OPTIONS_OF(request, ExportOptions)->resume ||
           user_fail(error,
                     "--resume needs --output FILE, with the file of the interrupted export");
}

Export *export_open(const Request *request, GError **error)
{
    const char *path = request->shared.output;
    g_autoptr(Export) export = g_new(Export, 1);
    *export = (Export){.path = g_strdup(path),
                       .partial_path = g_strconcat(path, ".partial", NULL),
                       .resume_path = g_strconcat(path, ".resume", NULL),
                       .last_key = g_string_new(NULL),
                       .saved_at = g_get_monotonic_time()};
    /* Under --mask no key may be saved. A job that only reports resumes its own work. */
    if (job_takes(request->job, "resume") && !request->job->reports && !request->shared.mask)
        export->identity = identify(request);
    if (!used_files_add_output(export->partial_path, error) ||
        !used_files_add_output(export->resume_path, error) || !check_files(export, error))
        return NULL;
    gboolean begun = g_file_test(export->resume_path, G_FILE_TEST_EXISTS);
    gint64 kept = 0;
    if (!*path || g_file_test(path, G_FILE_TEST_IS_SYMLINK) ||
        (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR)))
        user_fail(error,
                  "--output takes an ordinary file, and '%s' is not one; redirect the output to it",
                  path);
    else if (OPTIONS_OF(request, ExportOptions)->resume && !export->identity)
        user_fail(error, "--resume cannot be used with --mask, because it must save a whole key");
    else if (begun && !OPTIONS_OF(request, ExportOptions)->resume)
        user_fail(error,
                  "an export to %s was interrupted; add --resume to continue it, or delete %s",
                  path, export->resume_path);
    else if ((begun ? read_progress(export, &kept, error) : check_ending(request, error)) &&
             open_partial(export, kept, error))
        return g_steal_pointer(&export);
    return NULL;
}

void export_free(Export *export)
{
    if (export->stream)
        (void)fclose(export->stream);
    g_string_free(export->last_key, TRUE);
    g_free(export->columns);
    g_free(export->scheme);
    g_free(export->identity);
    g_free(export->resume_path);
    g_free(export->partial_path);
    g_free(export->path);
    g_free(export);
}

static char *identify_columns(const Heading *heading)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; heading->cell_columns && i < heading->cell_columns->columns->len; i++) {
        column_pattern_append(text,
                              g_array_index(heading->cell_columns->columns, ColumnPattern, i));
        g_string_append_c(text, '\n');
    }
    for (guint i = 0; heading->types && i < heading->types->choices->items->len; i++) {
        const TypeChoice *choice = heading->types->choices->items->pdata[i];
        g_autofree char *type = cell_type_name(choice->type);
        column_pattern_append(text, choice->pattern);
        g_string_append_printf(text, " %s\n", type);
    }
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, -1);
}

static gboolean check_columns(Export *export, const Heading *heading, GError **error)
{
    g_autofree char *columns = identify_columns(heading);
    if (!export->columns)
        export->columns = g_strdup(columns);
    g_autofree char *scheme =
        heading->scheme
            ? g_compute_checksum_for_string(G_CHECKSUM_SHA256, heading->scheme->text, -1)
            : NULL;
    if (!export->scheme)
        export->scheme = g_strdup(scheme);
    return (g_str_equal(export->columns, columns) && g_strcmp0(export->scheme, scheme) == 0) ||
           user_fail(error,
                     "the columns or their types are not those in %s, because the table or its "
                     "scheme has changed; delete %s to start again",
                     export->partial_path, export->resume_path);
}

static gboolean refuse_table(const Export *export, const Context *context, GError **error)
{
    return user_fail(error,
                     "%s is not the table whose rows are in %s: it was truncated or made again, or "
                     "this is another cluster; delete %s to start again",
                     context->table, export->partial_path, export->resume_path);
}

static gboolean check_table(Export *export, Context *context, GError **error)
{
    /* A table whose regions cannot be listed can still be exported. */
    if (!context_need_regions(context, export->table.regions ? error : NULL))
        return !export->table.regions;
    TableMark now = table_mark_of(context->regions);
    gboolean is_same = table_mark_may_remain(export->table, context->regions);
    if (!is_same && !table_mark_is_gone(export->table, context->regions)) {
        /* Every region may have been split. The last row is then older than all the regions. */
        g_autoptr(GStringChunk) arena = g_string_chunk_new(64);
        Scan scan = {
            .table = context->table, .start = bytes_of_string(export->last_key), .keys_only = TRUE};
        scan.stop = scan_next_key(&scan, scan.start, arena);
        g_autoptr(Page) page = source_fetch(context->source, &scan, 1, context->cancellable, error);
        if (!page)
            return FALSE;
        const Row *row = page->rows->len ? page_row(page, 0) : NULL;
        is_same = row && row->cell_count && row->cells->timestamp < now.oldest;
    }
    if (!is_same)
        return refuse_table(export, context, error);
    export->table = now;
    return TRUE;
}

gboolean export_begin(Export *export, Context *context, const Heading *heading, GError **error)
{
    return check_files(export, error) &&
           (!export->identity || check_table(export, context, error)) &&
           check_columns(export, heading, error);
}

gboolean export_end(const Export *export, const Context *context, GError **error)
{
    /* Without that file, the export was too short for a table to be made again. */
    gboolean was_long = g_file_test(export->resume_path, G_FILE_TEST_EXISTS);
    g_autoptr(Regions) regions =
        was_long && export->table.regions
            ? source_regions(context->source, context->table, context->cancellable, NULL)
            : NULL;
    if (regions && table_mark_is_gone(export->table, regions))
        return refuse_table(export, context, error);
    return check_files(export, error);
}

void export_add(Export *export, Bytes key)
{
    export->rows++;
    bytes_append(g_string_truncate(export->last_key, 0), key);
}

gboolean export_is_due(const Export *export)
{
    return g_get_monotonic_time() - export->saved_at > G_USEC_PER_SEC;
}

static gboolean reaches_disk(const Export *export)
{
    return fflush(export->stream) == 0 && !ferror(export->stream) &&
           fdatasync(fileno(export->stream)) == 0;
}

/* If this fails, the earlier FILE.resume is still right. */
void export_save(Export *export)
{
    if (export->identity && export->rows && reaches_disk(export)) {
        g_autofree char *key = escape(bytes_of_string(export->last_key), ESCAPE_KEY);
        json_auto_t *json = json_pack(
            "{si ss sI sI ss ss* ss* sI sI sI sI sb}", "version", VERSION, "request",
            export->identity, "bytes", (json_int_t)ftello(export->stream), "rows",
            (json_int_t) export->rows, "last_key", key, "columns", export->columns, "scheme",
            export->scheme, "oldest_region", (json_int_t) export->table.oldest, "newest_region",
            (json_int_t) export->table.newest, "regions", (json_int_t) export->table.regions,
            "formulas", (json_int_t) export->formulas, "lacks_cells", export->lacks_cells);
        char *text = json_dumps(json, 0);
        file_write_private(export->resume_path, bytes_of(text), NULL);
        free(text);
    }
    export->saved_at = g_get_monotonic_time();
}

gboolean export_complete(Export *export, GError **error)
{
    if (!reaches_disk(export) || g_rename(export->partial_path, export->path) != 0) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, "cannot write %s: %s", export->path,
                    g_strerror(errno));
        return FALSE;
    }
    g_unlink(export->resume_path);
    return TRUE;
}

gboolean export_abandon(Export *export)
{
    gboolean resumable = g_file_test(export->resume_path, G_FILE_TEST_EXISTS);
    if (!resumable)
        g_unlink(export->partial_path);
    return resumable;
}
