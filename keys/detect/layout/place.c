#include "keys/detect/layout/place.h"

gboolean place_take(const Place *place, const Cut *cut, Taken *taken)
{
    guint may_miss = (guint)(place->rest.count * (1 - NEARLY_ALL));
    taken->count = 0;
    for (guint i = 0; i < place->rest.count; i++) {
        Bytes *piece = &taken->piece[taken->count];
        if (cut_take(cut, place->rest.of[i], piece))
            taken->after[taken->count++] = bytes_skip(place->rest.of[i], piece->length);
        else if (may_miss-- == 0)
            return FALSE;
    }
    return taken->count > 0;
}

Pieces taken_pieces(const Taken *taken)
{
    return (Pieces){taken->piece, taken->count};
}

Pieces taken_after(const Taken *taken)
{
    return (Pieces){taken->after, taken->count};
}

gboolean place_has_text(const Place *place, gsize width)
{
    static const gsize rest_of_a_character = 3;
    guint count = 0;
    for (guint i = 0; i < place->rest.count; i++)
        count +=
            leading_readable(bytes_head(place->rest.of[i], width + rest_of_a_character)) >= width;
    return count >= place->rest.count * NEARLY_ALL;
}

gboolean begins_with_digit(Bytes text)
{
    return text.length && g_ascii_isdigit(*text.data);
}

gboolean ends_with_digit(Bytes text)
{
    return text.length && g_ascii_isdigit(text.data[text.length - 1]);
}

void propose(GArray *proposals, Cut cut, double cost)
{
    g_array_append_vals(proposals, &(Proposal){cut, cost}, 1);
}
