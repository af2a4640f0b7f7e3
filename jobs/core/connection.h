/* The options that say how to reach a cluster. */
#pragma once

#include "cluster/backend.h"
#include "jobs/core/options/request.h"

/* Checks them, and reads the secrets that they point to. */
gboolean connection_read(const Request *request, SourceOptions *options, GError **error);
/* How many seconds a read that has begun goes on trying. */
double connection_patience(const Request *request);
