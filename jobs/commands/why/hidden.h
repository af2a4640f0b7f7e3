/* The query's rows that HBase still stores, but leaves out of scans: expired and deleted ones. */
#pragma once

#include "jobs/commands/why/search.h"
#include "jobs/reading/odd_timestamps.h"

typedef struct {
    guint count;
    Bytes key;     /* of the row with the newest timestamp */
    gint64 newest; /* that timestamp */
} RowsOfKind;

typedef struct {
    RowsOfKind expired, deleted;
    RowsOfKind partly_deleted; /* they have markers, and scans still show them */
    RowsOfKind unexplained;    /* what hides them is not known */
    OddTimestamps odd;         /* of those */
} HiddenRows;

gboolean why_find_hidden(WhySearch *search, const TableInfo *info, HiddenRows *hidden,
                         GError **error);
/* Call it when the query's own rows have been read, and no others. */
void why_report_expired(const WhySearch *search, const TableInfo *info, const HiddenRows *hidden);
void why_report_deleted(const WhySearch *search, const HiddenRows *hidden);

void hidden_rows_clear(HiddenRows *hidden);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HiddenRows, hidden_rows_clear)
