/* The Java exceptions that a server answers with. */
#pragma once

#include "base/bytes.h"
#include "net/transport/endpoint.h"

typedef struct {
    Bytes class_name;
    Bytes trace;       /* its first line is the message */
    gboolean is_final; /* the server says that asking again will not help */
} Exception;

/* Sets `error` and returns FALSE. ERROR_UNAVAILABLE means that the server did nothing, so even
 * a put can be sent again. After ERROR_INTERNAL, another try of a read may work. */
gboolean exception_fail(const Exception *exception, const Endpoint *server, GError **error);

/* The seconds that a server asks to wait after ERROR_THROTTLED; 0 if it names none. */
double exception_named_wait(const GError *failure);
