#include "keys/review/review.h"

void review_remark(Review *review, RemarkLevel level, const char *check, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Remark remark = {level, check, g_strdup_vprintf(format, arguments)};
    va_end(arguments);
    guint place = 0;
    while (place < review->remarks->len &&
           g_array_index(review->remarks, Remark, place).level >= level)
        place++;
    g_array_insert_val(review->remarks, place, remark);
    review->worst = MAX(review->worst, level);
}

static void clear_remark(gpointer remark)
{
    g_free(((Remark *)remark)->text);
}

Review *review_new(const Census *census, Span period, double heavy_share)
{
    Review *review = g_new0(Review, 1);
    review->remarks = g_array_new(FALSE, FALSE, sizeof(Remark));
    g_array_set_clear_func(review->remarks, clear_remark);
    review_spread(review, census, period, heavy_share);
    review_reading(review, census->scheme, period);
    return review;
}

void review_free(Review *review)
{
    g_array_unref(review->remarks);
    g_free(review);
}
