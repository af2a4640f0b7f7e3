#include "jobs/known_writers/writers.h"

#include "jobs/known_writers/opentsdb/opentsdb.h"
#include "jobs/known_writers/phoenix/phoenix.h"

const Writer *const WRITERS[] = {&PHOENIX_WRITER, &OPENTSDB_WRITER, NULL};

const Writer *writer_of(const Scheme *scheme)
{
    const Writer *const *writer = WRITERS;
    while (*writer && g_strcmp0((*writer)->name, scheme->writer) != 0)
        writer++;
    return *writer;
}
