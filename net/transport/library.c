#include "net/transport/library.h"

#include <gmodule.h>
#include <string.h>

gboolean library_open(const char *file, const char *const *names, gpointer pointers)
{
    GModule *module = g_module_open(file, G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL);
    for (gsize i = 0; module && names[i]; i++) {
        gpointer symbol = NULL;
        if (!g_module_symbol(module, names[i], &symbol))
            return FALSE;
        memcpy((char *)pointers + i * sizeof symbol, &symbol, sizeof symbol);
    }
    return module != NULL;
}
