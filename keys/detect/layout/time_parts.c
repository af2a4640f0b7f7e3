#include "keys/detect/layout/time_parts.h"

#include "keys/detect/layout/binary_parts.h"

enum {
    EXAMPLES = 3 /* the keys whose forms are tried on the others; one of them may be a stray */
};

/* What the bytes would cost as text or as a number, so that the evidence alone decides. */
static double plain_cost(const TimeForm *form, Pieces pieces)
{
    if (!time_form_is_binary(form))
        return COST_OF_TEXT_BYTE * (double)form->width;
    return binary_parts_range(pieces, FALSE).bits;
}

static gboolean is_proposed(const GArray *proposals, const TimeForm *form)
{
    for (guint i = 0; i < proposals->len; i++) {
        const Cut *cut = &g_array_index(proposals, Proposal, i).cut;
        if (cut->holds == HOLDS_TIME && cut->time.number == form->number &&
            cut->time.finest == form->finest)
            return TRUE;
    }
    return FALSE;
}

/* The end of a text and the zero bytes after it, as in "com\0", would be seconds of 2022. */
static gboolean is_end_of_word(const TimeForm *form, Pieces pieces)
{
    Bytes word = pieces.of[0];
    while (word.length && !word.data[word.length - 1])
        word.length--;
    return word.length < form->width && is_all_of(word, G_CSET_a_2_z) &&
           pieces_are_constant(pieces);
}

void time_parts_propose(const Place *place, GArray *proposals)
{
    for (guint example = 0; example < MIN(EXAMPLES, place->rest.count); example++) {
        TimeForm forms[TIME_FORMS_MOST];
        guint count = time_forms_of(place->rest.of[example], forms);
        for (const TimeForm *form = forms; form < forms + count; form++) {
            Cut cut = {HOLDS_TIME, END_AT_WIDTH, .width = form->width, .time = *form};
            Taken taken;
            if (is_proposed(proposals, form) ||
                (time_form_is_binary(form) && place_has_text(place, form->width)) ||
                !place_take(place, &cut, &taken) || is_end_of_word(form, taken_pieces(&taken)))
                continue;
            gboolean digit_follows =
                !time_form_is_binary(form) &&
                pieces_share(taken_after(&taken), begins_with_digit) >= NEARLY_ALL;
            double evidence = time_form_evidence(form, taken_pieces(&taken), place_is_start(place),
                                                 digit_follows);
            if (evidence > 0)
                propose(proposals, cut,
                        COST_OF_PART + plain_cost(form, taken_pieces(&taken)) - evidence);
        }
    }
}
