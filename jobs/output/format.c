#include "jobs/output/format.h"

Output output_for(FILE *stream)
{
    return (Output){.stream = stream, .line = g_string_new(NULL)};
}

void output_clear(Output *output)
{
    g_clear_pointer(&output->grid, grid_free);
    g_clear_pointer(&output->alignments, g_array_unref);
    g_string_free(output->line, TRUE);
}
