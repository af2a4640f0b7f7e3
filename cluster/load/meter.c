#include "cluster/load/meter.h"

void meter_free(Meter *meter)
{
    if (meter->clear)
        meter->clear(meter);
    g_free(meter->label);
    g_free(meter);
}

double meter_patience(const Meter *meter, double usual)
{
    return meter->patience > 0 ? MIN(meter->patience, usual) : usual;
}
