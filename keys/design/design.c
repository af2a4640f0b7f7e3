#include "keys/design/design.h"

#define CLEAR_GAIN 1.15

void design_free(Design *design)
{
    g_string_free(design->text, TRUE);
    g_clear_pointer(&design->scheme, scheme_unref);
    g_clear_pointer(&design->splits, g_array_unref);
    g_string_chunk_free(design->arena);
    g_array_unref(design->costs);
    trial_clear(&design->trial);
    g_free(design->fault);
    g_free(design);
}

ReadPattern design_goal_read(const DesignGoal *goal, guint index)
{
    return g_array_index(goal->reads, ReadPattern, index);
}

guint32 design_goal_fields(const DesignGoal *goal)
{
    const Scheme *scheme = goal->workload->scheme;
    return scheme->key->fields | read_pattern_fields(scheme, design_goal_read(goal, 0)) |
           goal->workload->extra_fields;
}

guint design_scans(const Design *design, guint read)
{
    return g_array_index(design->costs, ReadCost, read).scans;
}

int design_compare_later_reads(const Design *a, const Design *b)
{
    for (guint i = 1; i < a->costs->len; i++) {
        ReadCost first = g_array_index(a->costs, ReadCost, i);
        ReadCost second = g_array_index(b->costs, ReadCost, i);
        if (!first.scans != !second.scans)
            return first.scans ? -1 : 1;
        if (first.is_narrow != second.is_narrow)
            return first.is_narrow ? -1 : 1;
        if (first.scans != second.scans)
            return first.scans < second.scans ? -1 : 1;
    }
    return 0;
}

gboolean design_has_estimated_splits(const Design *design, const DesignGoal *goal)
{
    return design->choices.kind == DESIGN_UNSALTED &&
           design->scheme->splits.kind == SPLITS_LISTED && goal->workload->is_estimate;
}

gboolean design_has_same_input(const Design *a, const Design *b)
{
    const DesignChoices *first = &a->choices;
    const DesignChoices *second = &b->choices;
    return first->kind == DESIGN_SALTED && second->kind == DESIGN_SALTED &&
           first->hashed == second->hashed && first->period == second->period &&
           first->spread == second->spread && first->regions == second->regions;
}

gboolean design_is_more_even(const Design *a, const Design *b)
{
    return a->trial.compared_fullest * a->trial.compared_hottest * CLEAR_GAIN <
           b->trial.compared_fullest * b->trial.compared_hottest;
}
