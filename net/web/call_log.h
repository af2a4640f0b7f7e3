/* Reads the log of slow and large calls from a region server's page of operation details. */
#pragma once

#include "cluster/access.h"
#include "cluster/load/logged_calls.h"

/* As LiveLoad.read_call_log. The calls have no times: the page's are half an hour off. */
gboolean web_read_call_log(const Access *access, CallLog *log, GCancellable *cancellable,
                           GError **error);

/* Adds the calls that the page lists. */
void web_parse_call_log(const char *page, CallLog *log);
