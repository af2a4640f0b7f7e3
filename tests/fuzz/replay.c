/* Gives a target each file that is named, and prints how many there were. */
#include "tests/fuzz/target.h"

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        g_autofree char *contents = NULL;
        gsize size = 0;
        if (!g_file_get_contents(argv[i], &contents, &size, NULL))
            return 1;
        LLVMFuzzerTestOneInput((const uint8_t *)contents, size);
    }
    g_print("%d\n", argc - 1);
    return 0;
}
