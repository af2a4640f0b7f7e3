#include "keys/review/result.h"

void review_add_finding(Review *review, FindingLevel level, const char *check, const char *format,
                        ...)
{
    va_list arguments;
    va_start(arguments, format);
    Finding finding = {level, check, g_strdup_vprintf(format, arguments)};
    va_end(arguments);
    guint place = 0;
    while (place < review->findings->len &&
           g_array_index(review->findings, Finding, place).level >= level)
        place++;
    g_array_insert_val(review->findings, place, finding);
    review->worst = MAX(review->worst, level);
}

gboolean review_has(const Review *review, const char *check)
{
    for (guint i = 0; i < review->findings->len; i++)
        if (g_str_equal(g_array_index(review->findings, Finding, i).check, check))
            return TRUE;
    return FALSE;
}

Formatted review_scans_in_words(guint scans)
{
    Formatted words = {"a full scan"};
    if (scans)
        g_snprintf(words.text, sizeof words.text, "%u %s", scans, plural(scans, "scan", "scans"));
    return words;
}

static void clear_finding(gpointer finding)
{
    g_free(((Finding *)finding)->text);
}

Review *review_new_empty(void)
{
    Review *review = g_new0(Review, 1);
    review->findings = g_array_new(FALSE, FALSE, sizeof(Finding));
    g_array_set_clear_func(review->findings, clear_finding);
    return review;
}

void review_free(Review *review)
{
    g_array_unref(review->findings);
    g_free(review);
}
