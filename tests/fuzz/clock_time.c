/* A typed --written. What is accepted is a range that HBase can take. */
#include "keys/query/clock_time.h"

#include "tests/fuzz/target.h"

#define NOW G_GINT64_CONSTANT(1554081600000)

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_strndup(size ? (const char *)data : "", size);
    g_autoptr(GTimeZone) zone = calendar_zone_parse("Europe/Berlin", NULL);
    Span span;
    if (clock_time_parse(text, zone, NOW, &span, NULL))
        g_assert(span.first >= 0 && span.first <= span.last && span.last < G_MAXINT64);
    return 0;
}
