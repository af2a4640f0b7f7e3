/* A shortest path. A node is one place in each key, and an edge is a part that begins there. */
#include "keys/detect/layout/segment.h"

#include <math.h>

#include "keys/detect/layout/binary_parts.h"
#include "keys/detect/layout/place.h"
#include "keys/detect/layout/text_parts.h"

enum {
    LEFT_OUT = G_MAXUINT16, /* in place of an offset, for a key that does not fit */
    MOST_SAMPLE_BYTES = 1 << 15,
    LONGEST_KEY = 500,   /* on average; longer ones are not cut */
    MOST_NODES = 400,    /* after that many, what is left of a key is one part */
    MOST_WORK = 1 << 21, /* the same, in bytes looked at */
    EXAMPLES = 3, /* the keys whose forms are tried on the others; one of them may be a stray */
};

/* Of leaving all keys out. A share of them costs that share of this. */
#define COST_OF_LEAVING_OUT 60.0

typedef struct Node Node;
struct Node {
    guint16 offsets[PLACE_MOST_KEYS];
    double cost;      /* of the best path from here to the end of the keys */
    Cut cut;          /* its first part */
    const Node *next; /* NULL at the end */
};

struct Segmenter {
    Pieces keys;
    GHashTable *nodes;
    gsize work;
};

static const Cut ALL_THE_REST = {.holds = HOLDS_BYTES, .end = END_WIDTH_BEFORE_END};

static Bytes offsets_of(const Node *node)
{
    return (Bytes){(const char *)node->offsets, sizeof node->offsets};
}

static guint node_hash(gconstpointer node)
{
    return bytes_hash_at((Bytes[]){offsets_of(node)});
}

static gboolean node_equal(gconstpointer a, gconstpointer b)
{
    return bytes_equal(offsets_of(a), offsets_of(b));
}

Segmenter *segmenter_new(Pieces keys)
{
    Segmenter *segmenter = g_new0(Segmenter, 1);
    segmenter->keys.of = keys.of;
    segmenter->nodes = g_hash_table_new_full(node_hash, node_equal, g_free, NULL);
    for (gsize bytes = 0;
         segmenter->keys.count < MIN(keys.count, PLACE_MOST_KEYS) && bytes < MOST_SAMPLE_BYTES;)
        bytes += keys.of[segmenter->keys.count++].length;
    return segmenter;
}

void segmenter_free(Segmenter *segmenter)
{
    g_hash_table_unref(segmenter->nodes);
    g_free(segmenter);
}

static gboolean is_empty(Bytes text)
{
    return text.length == 0;
}

static gboolean begins_in_word(Bytes text)
{
    return text.length && g_ascii_isalnum(*text.data);
}

static gboolean ends_in_word(Bytes text)
{
    return text.length && g_ascii_isalnum(text.data[text.length - 1]);
}

/* A cut inside a word or a run of digits needs evidence. */
static double cost_of_cutting_at(const Place *place)
{
    if (pieces_share(place->before, ends_in_word) < NEARLY_ALL ||
        pieces_share(place->rest, begins_in_word) < NEARLY_ALL)
        return 0;
    return pieces_share(place->before, ends_with_digit) >= NEARLY_ALL &&
                   pieces_share(place->rest, begins_with_digit) >= NEARLY_ALL
               ? 1.5
               : 0.5;
}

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
    Bytes word = bytes_trim_end(pieces.of[0], '\0');
    return word.length < form->width && is_all_of(word, G_CSET_a_2_z) &&
           pieces_are_constant(pieces);
}

static void propose_times(const Place *place, GArray *proposals)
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
            gboolean is_first = pieces_mean_length(place->before) == 0;
            double evidence =
                time_form_evidence(form, taken_pieces(&taken), is_first, digit_follows);
            if (evidence > 0)
                propose(proposals, cut,
                        COST_OF_PART + plain_cost(form, taken_pieces(&taken)) - evidence);
        }
    }
}

static GArray *proposals_at(Segmenter *segmenter, const Place *place)
{
    GArray *proposals = g_array_new(FALSE, FALSE, sizeof(Proposal));
    double length = pieces_mean_length(place->rest);
    segmenter->work += (gsize)length * place->rest.count;
    if (length <= LONGEST_KEY && segmenter->work < MOST_WORK &&
        g_hash_table_size(segmenter->nodes) < MOST_NODES) {
        propose_times(place, proposals);
        text_parts_propose(place, proposals);
        binary_parts_propose(place, proposals);
    }
    propose(proposals, ALL_THE_REST, 4 * COST_OF_PART + COST_OF_ANY_BYTE * length);
    return proposals;
}

static const Node *solve(Segmenter *segmenter, const Node *wanted);

/* Makes the proposal the node's best path, if it is better than what the node has. */
static void follow(Segmenter *segmenter, Node *node, const Proposal *proposal)
{
    Node next = {0};
    guint left_out = 0;
    gboolean moved = FALSE;
    for (guint i = 0; i < segmenter->keys.count; i++) {
        Bytes piece;
        next.offsets[i] = LEFT_OUT;
        if (node->offsets[i] == LEFT_OUT)
            continue;
        if (!cut_take(&proposal->cut, bytes_skip(segmenter->keys.of[i], node->offsets[i]),
                      &piece)) {
            left_out++;
            continue;
        }
        next.offsets[i] = (guint16)MIN(node->offsets[i] + piece.length, KEY_MAX_LENGTH);
        moved |= next.offsets[i] != node->offsets[i];
    }
    if (!moved)
        return;
    const Node *solved = solve(segmenter, &next);
    double cost =
        proposal->cost + COST_OF_LEAVING_OUT * left_out / segmenter->keys.count + solved->cost;
    /* Of two equal paths the earlier stays, whatever the rounding. */
    if (cost < node->cost - 1e-6) {
        node->cost = cost;
        node->cut = proposal->cut;
        node->next = solved;
    }
}

static const Node *solve(Segmenter *segmenter, const Node *wanted)
{
    Node *node = g_hash_table_lookup(segmenter->nodes, wanted);
    if (node)
        return node;
    node = g_memdup2(wanted, sizeof *wanted);
    g_hash_table_add(segmenter->nodes, node);

    g_autofree Bytes *before = g_new(Bytes, 2 * (gsize)PLACE_MOST_KEYS);
    Bytes *rest = before + PLACE_MOST_KEYS;
    guint count = 0;
    for (guint i = 0; i < segmenter->keys.count; i++) {
        if (node->offsets[i] != LEFT_OUT) {
            before[count] = bytes_head(segmenter->keys.of[i], node->offsets[i]);
            rest[count++] = bytes_skip(segmenter->keys.of[i], node->offsets[i]);
        }
    }
    Place place = {{before, count}, {rest, count}};
    double ended = pieces_share(place.rest, is_empty);
    if (ended >= NEARLY_ALL) {
        node->cost =
            (COST_OF_LEAVING_OUT * (1 - ended)) + COST_OF_ANY_BYTE * pieces_mean_length(place.rest);
        return node;
    }
    node->cost = INFINITY;
    g_autoptr(GArray) proposals = proposals_at(segmenter, &place);
    for (guint i = 0; i < proposals->len; i++)
        follow(segmenter, node, &g_array_index(proposals, Proposal, i));
    node->cost += cost_of_cutting_at(&place);
    return node;
}

static gboolean is_open_text(const Cut *cut)
{
    return cut->holds == HOLDS_TEXT && cut->end != END_AT_WIDTH && cut->end != END_OF_READABLE;
}

static Segmentation path_from(const Node *node)
{
    Segmentation path = {.cost = node->cost};
    for (; node->next && path.count < SEGMENT_MOST_CUTS; node = node->next)
        path.cuts[path.count++] = node->cut;
    if (node->next)
        path.cuts[path.count - 1] = ALL_THE_REST;
    /* A scheme could not tell where such a text ends and the rest begins. */
    if (path.count > 1 && is_open_text(&path.cuts[path.count - 2]) &&
        path.cuts[path.count - 1].holds == HOLDS_BYTES &&
        path.cuts[path.count - 1].end == END_WIDTH_BEFORE_END)
        path.cuts[--path.count - 1] = ALL_THE_REST;
    return path;
}

Segmentation segmenter_best(Segmenter *segmenter)
{
    return path_from(solve(segmenter, &(Node){0}));
}

Segmentation segmenter_best_after(Segmenter *segmenter, Cut first)
{
    static const Bytes nothing[PLACE_MOST_KEYS];
    Place start = {{nothing, segmenter->keys.count}, segmenter->keys};
    Node node = {.cost = INFINITY};
    Taken taken;
    if (!place_take(&start, &first, &taken))
        return path_from(&node);
    Pieces pieces = taken_pieces(&taken);
    Proposal proposal = {first, COST_OF_PART + COST_OF_ANY_BYTE * (double)first.width};
    if (first.holds == HOLDS_TEXT)
        proposal.cost = text_cost(&start, &taken);
    else if (place_has_text(&start, first.width))
        proposal.cost = INFINITY;
    else if (first.holds == HOLDS_NUMBER)
        proposal.cost = COST_OF_PART + binary_parts_range(pieces, FALSE).bits;
    if (isfinite(proposal.cost))
        follow(segmenter, &node, &proposal);
    return path_from(&node);
}
