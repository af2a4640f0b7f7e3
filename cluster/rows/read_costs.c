#include "cluster/rows/read_costs.h"

void read_costs_add(ReadCosts *total, const ReadCosts *more)
{
    __atomic_fetch_add(&total->calls, more->calls, __ATOMIC_RELAXED);
    __atomic_fetch_add(&total->rows_read, more->rows_read, __ATOMIC_RELAXED);
    __atomic_fetch_add(&total->rows_filtered, more->rows_filtered, __ATOMIC_RELAXED);
    __atomic_fetch_add(&total->bytes, more->bytes, __ATOMIC_RELAXED);
}

ReadCosts read_costs_since(const ReadCosts *total, const ReadCosts *before)
{
    return (ReadCosts){__atomic_load_n(&total->calls, __ATOMIC_RELAXED) - before->calls,
                       __atomic_load_n(&total->rows_read, __ATOMIC_RELAXED) - before->rows_read,
                       __atomic_load_n(&total->rows_filtered, __ATOMIC_RELAXED) -
                           before->rows_filtered,
                       __atomic_load_n(&total->bytes, __ATOMIC_RELAXED) - before->bytes};
}
