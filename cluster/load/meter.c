#include "cluster/load/meter.h"

void meter_free(Meter *meter)
{
    if (meter->clear)
        meter->clear(meter);
    g_free(meter->label);
    g_free(meter);
}
