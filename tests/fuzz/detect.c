/* A file of keys, and the schemes found in it, which must parse. */
#include "keys/detect/detect.h"

#include "jobs/input/key_file.h"
#include "keys/parse/parse.h"
#include "tests/fuzz/target.h"

enum {
    MOST_KEYS = 200
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *path = as_file((Bytes){(const char *)data, size});
    g_autoptr(GStringChunk) arena = g_string_chunk_new(4096);
    g_autoptr(GArray) keys = key_file_read(path, NULL, MOST_KEYS, arena, NULL, NULL);
    g_auto(DetectedSchemes) schemes = {0};
    const GArray *found =
        keys && detect_schemes(keys, NULL, &schemes, NULL, NULL) ? schemes.detections : NULL;
    for (guint i = 0; found && i < found->len; i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(Scheme) scheme = scheme_parse(
            "detected", bytes_of_string(g_array_index(found, Detection, i).text), NULL, &error);
        g_assert_no_error(error);
        g_assert(scheme);
    }
    return 0;
}
