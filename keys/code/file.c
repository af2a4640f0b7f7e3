#include "keys/code/file.h"

#include <string.h>

#include "base/error.h"
#include "keys/code/helpers.h"

typedef struct {
    Program *program;
    gboolean is_java;
    GHashTable *names; /* that the file uses */
    GArray *helpers;   /* of Definition: all that the language has */
    const Import *imports;
    GString *text;
} File;

static gboolean uses(const File *file, const char *name)
{
    /* A variable in Java may have the name of a method. */
    gboolean is_method = file->is_java && g_ascii_islower(*name);
    g_autofree char *wanted = g_strconcat(name, is_method ? "(" : "", NULL);
    return g_hash_table_contains(file->names, wanted);
}

static void collect_names(File *file, const GArray *definitions)
{
    for (guint i = 0; i < definitions->len; i++) {
        const Definition *definition = &g_array_index(definitions, Definition, i);
        if (uses(file, definition->name))
            syntax_collect_names(file->program->language, definition->code, file->names);
    }
}

static void find_names(File *file)
{
    syntax_collect_names(file->program->language, file->program->body->str, file->names);
    for (guint before = 0; before < g_hash_table_size(file->names);) {
        before = g_hash_table_size(file->names);
        collect_names(file, file->helpers);
        collect_names(file, file->program->constants);
    }
}

static void append_origin(File *file)
{
    Program *program = file->program;
    const Scheme *scheme = program->scheme;
    g_autofree char *settings = scheme->settings ? g_strjoinv(", ", scheme->settings) : NULL;
    const char *lines[] = {
        program_printf(program,
                       "Written by `rowscope code` from the scheme %s%s%s. To change the keys, "
                       "change the scheme and run that again.",
                       scheme->name, settings && *settings ? ", with " : "",
                       settings ? settings : ""),
        program_printf(program, "Its key is %s", scheme->key_text), NULL};
    const char *needs = FILL(program, "This needs Java 8", "This needs Python 3.10");
    for (const Import *import = file->imports; import->name; import++)
        if (import->library && uses(file, import->name) && !strstr(needs, import->library))
            needs = program_join(program, needs, ", and ", import->library);
    lines[2] = program_printf(program, "%s.", needs);
    for (gsize i = 0; i < G_N_ELEMENTS(lines); i++)
        syntax_append_comment(file->text, program->language, 0, lines[i]);
}

static void append_imports(File *file)
{
    const Import *previous = NULL;
    for (const Import *import = file->imports; import->name; import++) {
        if (!uses(file, import->name))
            continue;
        gboolean begins_group = !previous || previous->group != import->group;
        g_string_append_printf(file->text, "%s%s\n", begins_group ? "\n" : "", import->statement);
        previous = import;
    }
}

static void append_constants(File *file, const char *before)
{
    for (guint i = 0; i < file->program->constants->len; i++) {
        const Definition *constant = &g_array_index(file->program->constants, Definition, i);
        if (uses(file, constant->name)) {
            g_string_append(g_string_append(file->text, before), constant->code);
            before = "";
        }
    }
}

static void append_functions(File *file)
{
    bytes_append(file->text, bytes_of_string(file->program->body));
    for (guint i = 0; i < file->helpers->len; i++) {
        const Definition *helper = &g_array_index(file->helpers, Definition, i);
        if (!uses(file, helper->name))
            continue;
        g_string_append(file->text, file->is_java ? "\n" : "\n\n");
        g_auto(GStrv) lines = g_strsplit(helper->code, "\n", -1);
        for (char **line = lines; line[1]; line++)
            g_string_append_printf(file->text, "%s%s\n", file->is_java && **line ? "    " : "",
                                   *line);
    }
}

static const char SUMMARY[] =
    "The row keys of an HBase table. A value that the scheme does not allow "
    "raises an exception. Run as a program, this checks itself.";

static gboolean assemble_java(File *file, const char *class_name, GError **error)
{
    const char *dot = strrchr(class_name, '.');
    const char *name = dot ? dot + 1 : class_name;
    /* A class with the name of a package would hide it from the imports. */
    if ((g_ascii_isupper(*name) && uses(file, name)) ||
        g_strv_contains((const char *[]){"java", "net", "org", NULL}, name))
        return user_fail(error, "--class: the code needs the name %s for something else", name);
    append_origin(file);
    if (dot)
        g_string_append_printf(file->text, "\npackage %.*s;\n", (int)(dot - class_name),
                               class_name);
    append_imports(file);
    syntax_append_doc(g_string_append_c(file->text, '\n'), CODE_JAVA, 0, SUMMARY);
    g_string_append_printf(file->text, "public final class %s {\n", name);
    append_constants(file, "");
    g_string_append_printf(file->text, "%s    private %s() {}\n",
                           g_str_has_suffix(file->text->str, "{\n") ? "" : "\n", name);
    append_functions(file);
    g_string_append(file->text, "}\n");
    return TRUE;
}

static void assemble_python(File *file)
{
    syntax_append_doc(file->text, CODE_PYTHON, 0, SUMMARY);
    g_string_append_c(file->text, '\n');
    append_origin(file);
    append_imports(file);
    append_constants(file, "\n");
    append_functions(file);
    g_string_append(file->text, "\n\nif __name__ == \"__main__\":\n    _main()\n");
}

static void add_helpers(GArray *helpers, const Definition *list)
{
    for (; list->name; list++)
        g_array_append_vals(helpers, list, 1);
}

char *file_assemble(Program *program, const char *class_name, GError **error)
{
    gboolean is_java = program->language == CODE_JAVA;
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) helpers = g_array_new(FALSE, FALSE, sizeof(Definition));
    g_autoptr(GString) text = g_string_new(NULL);
    add_helpers(helpers, is_java ? JAVA_KEY_HELPERS : PYTHON_KEY_HELPERS);
    add_helpers(helpers, is_java ? JAVA_SCAN_HELPERS : PYTHON_SCAN_HELPERS);
    File file = {program, is_java, names, helpers, is_java ? JAVA_IMPORTS : PYTHON_IMPORTS, text};
    find_names(&file);
    if (!is_java)
        assemble_python(&file);
    else if (!assemble_java(&file, class_name, error))
        return NULL;
    return g_string_free(g_steal_pointer(&text), FALSE);
}
