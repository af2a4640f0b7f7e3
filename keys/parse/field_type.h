/* What follows the name in a field statement. */
#pragma once

#include "keys/parse/parser.h"

/* Fills in the field but for its name and its node, and gives the values that the node takes. */
gboolean field_type_read(Parser *parser, Field *field, Value *domain, Shape *shape);

/* Whether the rest of the scheme has what the fields of a time series need. */
gboolean field_type_check_series(const Scheme *scheme, const char *origin, GError **error);
