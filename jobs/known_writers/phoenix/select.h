/* A query as Phoenix's SELECT. */
#pragma once

#include "keys/query/query.h"

/* NULL if a name or a value cannot be written as text. The caller frees it. */
char *phoenix_write_select(const Scheme *scheme, const Query *query);
