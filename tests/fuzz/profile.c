/* The file of profiles. */
#include "jobs/core/options/profile.h"

#include "jobs/core/job.h"
#include "tests/fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *path = as_file((Bytes){(const char *)data, size});
    g_autoptr(Request) request = job_request(NULL);
    g_autoptr(GError) error = NULL;
    request_set_option(request, "connect", "@prod");
    g_assert(profile_apply_from(path, request, &error) == !error);
    return 0;
}
