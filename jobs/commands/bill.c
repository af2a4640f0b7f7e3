#include "keys/calls/bill.h"
#include "base/error.h"
#include "jobs/core/job.h"
#include "jobs/reading/matches.h"
#include "jobs/reading/options.h"
#include "jobs/schemes/choose.h"

static const JobColumn COLUMNS[] = {
    {.name = "month"},
    {.name = "calls"},
    {.name = "seconds"},
    {.name = "seconds_calling"},
    {.name = "seconds_called"},
    {.name = "undecoded"},
    {0},
};

static gboolean add_month(const Bill *bill, const char *name, const Totals *totals, Sink *sink,
                          GError **error)
{
    /* Calls of unknown length do not add up to 0. */
    gboolean timed = totals->timed > 0 || totals->calls == 0;
    gboolean directed =
        bill->scheme->mirror.flag >= 0 && (totals->undecoded < totals->calls || totals->calls == 0);
    const Datum row[] = {datum_text(name),
                         datum_number(totals->calls),
                         timed ? datum_number(totals->seconds) : DATUM_NONE,
                         directed ? datum_number(totals->seconds_calling) : DATUM_NONE,
                         directed ? datum_number(totals->seconds_called) : DATUM_NONE,
                         datum_number(totals->undecoded)};
    return sink_row(sink, row, error);
}

static gboolean add_months(const Bill *bill, Sink *sink, GError **error)
{
    gint64 dated = 0;
    for (guint i = 0; i < bill->months->len; i++)
        dated += g_array_index(bill->months, BillMonth, i).totals.calls;
    /* A scheme whose rows do not give their time back has one total, for no month. */
    if (dated < bill->totals.calls)
        return add_month(bill, NULL, &bill->totals, sink, error);
    for (guint i = 0; dated && i < bill->months->len; i++) {
        const BillMonth *month = &g_array_index(bill->months, BillMonth, i);
        g_autofree char *name = bill_month_name(bill, month);
        if (!add_month(bill, name, &month->totals, sink, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean run(Context *context, Sink *sink, GError **error)
{
    g_auto(Matches) matches = {0};
    if (!context_try_recent_scheme(context, sink, error) ||
        !matches_plan(&matches, context, sink, error))
        return FALSE;
    if (context->scheme->duration_field < 0)
        return user_fail(
            error, "the scheme %s has no duration statement, so there are no seconds to add up",
            context->scheme->name);
    if (!matches_open(&matches, error))
        return FALSE;

    g_autoptr(Bill) bill = bill_new(context->scheme, &matches.query->record);
    GError *failure = NULL;
    while (matches_next(&matches, &failure))
        bill_add(bill, &matches.decoded.record);
    if (!call_succeeded(&failure, error) || !matches_finish(&matches, error))
        return FALSE;
    if (bill->totals.undecoded)
        sink_finding(sink, FINDING_REJECTED, "incomplete-bill",
                     "the seconds are incomplete: could not decode the length or direction of "
                     "%" G_GINT64_FORMAT " of %" G_GINT64_FORMAT " calls",
                     bill->totals.undecoded, bill->totals.calls);
    sink_begin(sink, &(Heading){.columns = COLUMNS});
    return add_months(bill, sink, error);
}

const Job BILL_JOB = {
    .name = "bill",
    .arguments = "QUERY",
    .argument_kind = WORD_QUERY,
    .group = GROUP_LOOK,
    .summary = "add up a phone's calls and seconds for each month",
    .examples = {{"The totals for each month of 2019", "-c demo 13112341234 2019", NULL},
                 {"Three months, as CSV", "-c demo 13112341234 2019-01..2019-03 -f csv", NULL}},
    .options = (const Option[]){QUERY_FULL_SCAN_OPTION, INDEX_OPTIONS, CONDITION_TYPE_OPTION, {0}},
    .topics = TOPIC_SCHEME,
    .columns = COLUMNS,
    .noun = "month",
    .run = run,
};
