/* A file of records, from its layout to its last line. */
#include "net/input/records.h"

#include <sys/mman.h>
#include <unistd.h>

#include "tests/fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Bytes input = {(const char *)data, size};
    const Scheme *scheme = take_scheme(&input);
    int file = memfd_create("records", 0);
    g_assert(write(file, input.data, input.length) == (gssize)input.length);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);
    g_autoptr(Request) request = request_new(NULL);
    g_autoptr(Records) records = records_open(path, scheme, request, NULL, NULL);
    for (guint64 last = 0; records && records_next(records, NULL); last = records->number)
        g_assert(records->number > last);
    close(file);
    return 0;
}
