/* generate bash|zsh|fish prints completions, and generate FILE fills in a manual page. */
#include <stdio.h>

#include "base/files.h"
#include "cli/generate/generate.h"

enum {
    MAX_PAGE_SIZE = 1 << 20
};

static const struct {
    const char *name;
    void (*generate)(GString *out);
} SHELLS[] = {{"bash", generate_for_bash}, {"zsh", generate_for_zsh}, {"fish", generate_for_fish}};

static GString *generate(const char *what, GError **error)
{
    for (gsize i = 0; i < G_N_ELEMENTS(SHELLS); i++) {
        if (g_str_equal(what, SHELLS[i].name)) {
            GString *text = g_string_new(NULL);
            SHELLS[i].generate(text);
            return text;
        }
    }
    GString *page = file_read(what, "manual page", MAX_PAGE_SIZE, error);
    if (page)
        generate_in_manual(page);
    return page;
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) text = generate(argc == 2 ? argv[1] : "", &error);
    if (error)
        g_printerr("generate: %s\n", error->message);
    return !text || fputs(text->str, stdout) == EOF;
}
