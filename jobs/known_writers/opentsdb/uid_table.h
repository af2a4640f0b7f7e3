/* The table tsdb-uid, which has a row for each name and a row for each id. */
#pragma once

#include "jobs/known_writers/interface/writer.h"

/* As Writer.fetch_names. */
gboolean uid_table_fetch(const WriterNames *names, const Page *wanted, GError **error);
