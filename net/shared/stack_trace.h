/* Java's exceptions, as short messages. */
#pragma once

enum {
    STACK_TRACE_MAX = 64 << 10 /* bytes that are worth keeping */
};

/* The first line of an escaped trace, with the package dropped from each class name. The caller
 * frees it. */
char *stack_trace_summarise(const char *trace);
