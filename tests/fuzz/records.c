/* A file of records, from its format to its last line. */
#include "jobs/input/records.h"

#include "tests/fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Bytes input = {(const char *)data, size};
    const Scheme *scheme = take_scheme(&input);
    g_autofree char *path = as_file(input);
    g_autoptr(Records) records = records_open(path, scheme, &(RecordsOptions){0}, NULL, NULL);
    for (guint64 last = 0; records && records_next(records, NULL); last = records->number)
        g_assert(records->number > last);

    return 0;
}
