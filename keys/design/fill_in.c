#include "keys/design/fill_in.h"

#include <math.h>
#include <xxhash.h>

enum {
    LONG_PIECE = 32, /* with so many rows, and a whole run, an owner has more rows than were read */
    CHANGED_BYTES = 3,
    SAME_MOMENT = 86400000, /* a timestamp this close to a row's time follows it, in any zone */
};

/* The rows of one run that share the fields in front of the time: their owner. */
typedef struct {
    guint first, count;
    gboolean is_cut; /* it fills its run */
    guint owners_in_run;
    guint64 owner;
    guint64 place;     /* the owner and the salt together */
    double stands_for; /* owners */
    Span times;        /* in which a cut piece's owner is taken to write */
} Piece;

/* What the cut pieces of one owner under one salt show together. */
typedef struct {
    guint pieces;
    double rows;     /* that they stand for */
    double read;     /* their own rows */
    double duration; /* that those cover */
    Span times;
} Owner;

typedef struct {
    const Workload *sampled;
    const SampledRow *about;
    guint32 owner_fields;
    int last_field; /* of those, in the key */
    GArray *pieces;
    Span times; /* of all rows */
    GRand *random;
    GStringChunk *arena;
} Filling;

static void find_owner_fields(Filling *filling)
{
    const Scheme *scheme = filling->sampled->scheme;
    for (guint i = 0; i < scheme->segment_count; i++) {
        const Expr *part = scheme->segments[i];
        if (part->reversible && part->fields & scheme_time_bit(scheme))
            return;
        if (part->reversible) {
            filling->owner_fields |= part->fields;
            filling->last_field = g_bit_nth_msf(part->fields, -1);
        }
    }
}

static gint64 time_of(const Filling *filling, guint row)
{
    Record record;
    workload_record(filling->sampled, row, &record);
    const Value *time = record_get(&record, filling->sampled->scheme->time_field);
    return time ? time->low : 0;
}

static gboolean begins_run(const Filling *filling, guint row)
{
    return row == 0 || row == filling->sampled->rows->len ||
           filling->about[row].weight != filling->about[row - 1].weight;
}

static void find_pieces(Filling *filling)
{
    Piece *piece = NULL;
    for (guint row = 0; row < filling->sampled->rows->len; row++) {
        Record record;
        workload_record(filling->sampled, row, &record);
        guint64 owner = record_digest(&record, filling->owner_fields);
        gint64 time = time_of(filling, row);
        if (!piece || begins_run(filling, row) || owner != piece->owner) {
            Piece next = {row, .owner = owner, .place = owner + (guint64)filling->about[row].salt,
                          .stands_for = filling->about[row].weight, .times = {time, time}};
            g_array_append_val(filling->pieces, next);
            piece = &g_array_index(filling->pieces, Piece, filling->pieces->len - 1);
        }
        piece->count++;
        piece->times = (Span){MIN(piece->times.first, time), MAX(piece->times.last, time)};
        piece->is_cut = filling->owner_fields && piece->count >= LONG_PIECE &&
                        piece->stands_for > 1 && begins_run(filling, piece->first) &&
                        begins_run(filling, row + 1);
        filling->times = (Span){MIN(filling->times.first, time), MAX(filling->times.last, time)};
    }
    Piece *pieces = (Piece *)filling->pieces->data;
    for (guint first = 0, end = 1; end <= filling->pieces->len; end++) {
        if (!begins_run(filling, pieces[end - 1].first + pieces[end - 1].count))
            continue;
        for (guint count = end - first; first < end; first++)
            pieces[first].owners_in_run = count;
    }
}

/* An owner is taken to write all the time at the rate of its cut pieces. If they stand for several
 * times as many rows as that makes, they stand for several owners. */
static void size_cut_pieces(const Filling *filling)
{
    g_autoptr(GHashTable) owners = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Piece *pieces = (Piece *)filling->pieces->data;
    for (const Piece *piece = pieces; piece < pieces + filling->pieces->len; piece++) {
        if (!piece->is_cut)
            continue;
        Owner *owner = g_hash_table_lookup(owners, GSIZE_TO_POINTER(piece->place));
        if (!owner) {
            owner = g_memdup2(&(Owner){.times = piece->times}, sizeof(Owner));
            g_hash_table_insert(owners, GSIZE_TO_POINTER(piece->place), owner);
        }
        *owner = (Owner){owner->pieces + 1,
                         owner->rows + piece->count * piece->stands_for,
                         owner->read + piece->count,
                         owner->duration + (double)(piece->times.last - piece->times.first),
                         {MIN(owner->times.first, piece->times.first),
                          MAX(owner->times.last, piece->times.last)}};
    }
    double whole = (double)filling->times.last - (double)filling->times.first;
    for (Piece *piece = pieces; piece < pieces + filling->pieces->len; piece++) {
        const Owner *owner = g_hash_table_lookup(owners, GSIZE_TO_POINTER(piece->place));
        if (!piece->is_cut)
            continue;
        piece->stands_for =
            owner->duration > 0 ? owner->rows * owner->duration / owner->read / whole : 1;
        /* Three pieces show when it writes. Its first and last rows lie a little outside them. */
        gint64 margin = owner->pieces < 3
                            ? (gint64)whole
                            : (owner->times.last - owner->times.first) / (owner->pieces - 1);
        piece->times = (Span){MAX(owner->times.first - margin, filling->times.first),
                              MIN(owner->times.last + margin, filling->times.last)};
    }
}

/* The fewest pieces that no ordinary owner has by chance. If 6,000 owners have one piece and 1,500
 * have two, then about 250 have three, 30 have four, and none has six. */
static guint pieces_of_large_owner(GHashTable *counts)
{
    double with_one = 0;
    double with_two = 0;
    GHashTableIter each;
    g_hash_table_iter_init(&each, counts);
    for (gpointer count; g_hash_table_iter_next(&each, NULL, &count);) {
        with_one += GPOINTER_TO_UINT(count) == 1;
        with_two += GPOINTER_TO_UINT(count) == 2;
    }
    double mean = fmin(2 * with_two / fmax(with_one, 1), 1); /* of a Poisson distribution */
    guint pieces = 3;
    double expected = with_two * mean / pieces;
    while (expected >= 1)
        expected *= mean / ++pieces;
    return pieces;
}

/* A whole piece stands for as many owners as its rows stand for rows, unless its owner is large.
 * The start of each region is read in any case, so to be met there shows nothing. */
static void size_whole_pieces(const Filling *filling)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) cut = g_hash_table_new(NULL, NULL);
    Piece *pieces = (Piece *)filling->pieces->data;
    for (const Piece *piece = pieces; piece < pieces + filling->pieces->len; piece++) {
        gpointer owner = GSIZE_TO_POINTER(piece->owner);
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, owner));
        if (piece->is_cut)
            g_hash_table_add(cut, owner);
        else if (piece->stands_for > 1)
            g_hash_table_insert(counts, owner, GUINT_TO_POINTER(count + 1));
    }
    guint many = pieces_of_large_owner(counts);
    for (Piece *piece = pieces; piece < pieces + filling->pieces->len; piece++) {
        gpointer owner = GSIZE_TO_POINTER(piece->owner);
        if (!piece->is_cut && (g_hash_table_contains(cut, owner) ||
                               GPOINTER_TO_UINT(g_hash_table_lookup(counts, owner)) >= many))
            piece->stands_for = 1;
    }
}

/* Makes the record another owner's that sorts near it. A text gets the end of another sampled one,
 * so the ends keep their shares. */
static void change_owner(const Filling *filling, const Piece *piece, guint number, Record *record)
{
    Value *value = &record->values[filling->last_field];
    if (value->type == VALUE_NUMBER) {
        gint64 highest = filling->sampled->scheme->fields[filling->last_field].expr->domain.high;
        gint64 shift = (gint64)number * piece->owners_in_run;
        if (value->low <= highest - shift)
            *value = value_number(value->low + shift);
        return;
    }
    char *text = (char *)bytes_copy(filling->arena, value->first).data;
    gsize length = value->first.length;
    for (gsize back = 1; back <= MIN(length, CHANGED_BYTES); back++) {
        const guint64 choice[] = {piece->owner, number, back};
        const Piece *giver = &g_array_index(filling->pieces, Piece,
                                            XXH64(choice, sizeof choice, 0) % filling->pieces->len);
        Record other;
        workload_record(filling->sampled, giver->first, &other);
        const Value *given = record_get(&other, filling->last_field);
        if (given && given->first.length >= back)
            text[length - back] = given->first.data[given->first.length - back];
    }
    *value = value_text((Bytes){text, length});
}

/* Gives the record any time at which its owner writes. Returns when it would have been written. */
static gint64 change_time(const Filling *filling, const Piece *piece, gint64 written,
                          Record *record)
{
    Value *time = &record->values[filling->sampled->scheme->time_field];
    gint64 step = time->high - time->low + 1;
    double wanted =
        g_rand_double_range(filling->random, (double)piece->times.first, (double)piece->times.last);
    gint64 shift = ((gint64)wanted - time->low) / step * step;
    *time = value_range(time->low + shift, time->high + shift);
    /* A timestamp that is far from the time is that of an import, and says nothing. */
    gboolean follows_time = fabs((double)written - (double)(time->low - shift)) < SAME_MOMENT;
    return follows_time ? written + shift : written;
}

static void add_row(const Filling *filling, const Piece *piece, guint row, Workload *workload)
{
    Record record;
    workload_record(filling->sampled, row, &record);
    gint64 written = filling->about[row].written;
    g_string_chunk_clear(filling->arena);
    guint number = (guint)(g_rand_double(filling->random) * fmin(piece->stands_for, G_MAXINT32));
    if (number && piece->stands_for >= 2 && record_get(&record, filling->last_field))
        change_owner(filling, piece, number, &record);
    if (piece->is_cut && record_get(&record, filling->sampled->scheme->time_field))
        written = change_time(filling, piece, written, &record);
    workload_add(workload, &record, written);
}

void fill_in_sample(const Workload *sampled, const GArray *about, Workload *workload)
{
    g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(Piece));
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    Filling filling = {sampled,          (const SampledRow *)about->data,   .last_field = -1,
                       .pieces = pieces, .times = {G_MAXINT64, G_MININT64}, .random = random,
                       .arena = arena};
    find_owner_fields(&filling);
    find_pieces(&filling);
    size_cut_pieces(&filling);
    size_whole_pieces(&filling);

    double step = 0;
    for (guint row = 0; row < about->len; row++)
        step += filling.about[row].weight / WORKLOAD_SAMPLED_ROWS;
    double due = step / 2;
    for (guint i = 0; i < pieces->len; i++) {
        const Piece *piece = &g_array_index(pieces, Piece, i);
        for (guint row = piece->first; row < piece->first + piece->count; row++) {
            due -= filling.about[row].weight;
            while (due < 0) {
                add_row(&filling, piece, row, workload);
                due += step;
            }
        }
    }
}
