#include "net/shared/stack_trace.h"

#include <glib.h>
#include <string.h>

enum {
    MAX_SUMMARY = 240
};

char *stack_trace_summarise(const char *trace)
{
    g_autofree char *line = g_strndup(trace, strcspn(trace, "\n"));
    g_autofree char *text = g_utf8_substring(line, 0, MIN(g_utf8_strlen(line, -1), MAX_SUMMARY));
    g_autoptr(GRegex) package = g_regex_new("\\b(org|java)(\\.[a-z0-9]+)+\\.(?=[A-Z])", 0, 0, NULL);
    return g_regex_replace_literal(package, text, -1, 0, "", 0, NULL);
}
