/* What libFuzzer calls, and what the targets share. */
#pragma once

#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

#include "keys/schemes/builtin.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Takes the input's first byte, which chooses among this many variants. */
static inline guint take_choice(Bytes *input, guint count)
{
    guint choice = input->length ? (guint8)input->data[0] % count : 0;
    *input = bytes_skip(*input, 1);
    return choice;
}

/* One of the built-in schemes, which are kept for the whole run. */
static inline const Scheme *take_scheme(Bytes *input)
{
    static GPtrArray *schemes;
    if (!schemes) {
        g_auto(GStrv) names = builtin_scheme_names();
        schemes = g_ptr_array_new();
        for (char **name = names; *name; name++)
            g_ptr_array_add(schemes, builtin_scheme_parse(*name, NULL, NULL));
    }
    return schemes->pdata[take_choice(input, schemes->len)];
}

/* The path of a file with these contents, until the next call. The caller frees it. */
static inline char *as_file(Bytes contents)
{
    static int file = -1;
    if (file < 0)
        file = memfd_create("input", 0);
    g_assert(ftruncate(file, 0) == 0);
    g_assert(pwrite(file, contents.data, contents.length, 0) == (gssize)contents.length);
    return g_strdup_printf("/proc/self/fd/%d", file);
}
