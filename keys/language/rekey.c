#include "keys/language/rekey.h"

#include <xxhash.h>

#include "base/error.h"
#include "base/escape.h"
#include "keys/language/cell_name.h"
#include "keys/language/encode.h"
#include "keys/language/evaluate.h"

static guint32 fields_read_from_key(const Scheme *scheme)
{
    guint32 fields = 0;
    for (guint i = 0; i < scheme->segment_count; i++)
        fields |= scheme->segments[i]->reversible ? scheme->segments[i]->fields : 0;
    return fields;
}

guint32 rekey_fields_in_cells(const Scheme *scheme)
{
    guint32 fields = 0;
    for (guint i = 0; i < scheme->columns->len; i++) {
        const Column *column = &g_array_index(scheme->columns, Column, i);
        if (column->value->reversible && !(column->name->fields & cell_name_fields(scheme)))
            fields |= column->value->fields;
    }
    return fields;
}

/* Those that make two keys differ. A salt only spreads them. */
static guint32 fields_outside_salt(const Scheme *scheme)
{
    guint32 fields = 0;
    for (guint i = 0; i < scheme->segment_count; i++)
        if (scheme->segments[i]->reversible || !expr_contains(scheme->segments[i], scheme->salt))
            fields |= scheme->segments[i]->fields;
    return fields;
}

static guint32 as_old_fields(const Rekey *rekey, guint32 fields)
{
    guint32 old = 0;
    for (int i = 0; i < rekey->to->field_count; i++)
        if (fields & 1U << i && rekey->old_field[i] >= 0)
            old |= 1U << rekey->old_field[i];
    return old;
}

static const char *kind_of(const Field *field)
{
    if (field->type == FIELD_TIME)
        return "a time";
    return field->type == FIELD_INT ? "an int" : "text";
}

gboolean rekey_same_kind(const Field *a, const Field *b)
{
    return g_str_equal(kind_of(a), kind_of(b));
}

static gboolean match_fields(Rekey *rekey, GError **error)
{
    const Scheme *from = rekey->from;
    const Scheme *to = rekey->to;
    for (int i = 0; i < to->field_count; i++) {
        const Field *field = &to->fields[i];
        int old = rekey->old_field[i] = scheme_field_named(from, field->name);
        if (old >= 0 && !rekey_same_kind(&from->fields[old], field))
            return user_fail(error, "the field %s is %s in the scheme %s, but %s in %s",
                             field->name, kind_of(&from->fields[old]), from->name, kind_of(field),
                             to->name);
    }
    return TRUE;
}

static gboolean has_column(const Scheme *scheme, Bytes name)
{
    for (guint i = 0; i < scheme->columns->len; i++) {
        const Expr *other = g_array_index(scheme->columns, Column, i).name;
        if (expr_is_constant(other) && bytes_equal(other->domain.first, name))
            return TRUE;
    }
    return FALSE;
}

/* Returns the fields of `to` that they are made from. */
static guint32 find_added_columns(Rekey *rekey)
{
    guint32 fields = 0;
    for (guint i = 0; i < rekey->to->columns->len && rekey->added_count < REKEY_MAX_ADDED; i++) {
        const Column *column = &g_array_index(rekey->to->columns, Column, i);
        if (expr_is_constant(column->name) &&
            !has_column(rekey->from, column->name->domain.first) &&
            as_old_fields(rekey, column->value->fields) & rekey->key_fields) {
            rekey->added[rekey->added_count++] = column;
            fields |= column->value->fields;
        }
    }
    return fields;
}

static gboolean check_needs(Rekey *rekey, guint32 needed, GError **error)
{
    const Scheme *from = rekey->from;
    guint32 in_cells = rekey_fields_in_cells(from);
    for (int i = 0; i < rekey->to->field_count; i++) {
        guint32 old = as_old_fields(rekey, 1U << i);
        if (!(needed & 1U << i))
            continue;
        if (!(old & (rekey->key_fields | in_cells)))
            return user_fail(error, "the scheme %s needs the field %s, but %s %s", rekey->to->name,
                             rekey->to->fields[i].name, from->name,
                             old & rekey->name_fields
                                 ? "keeps several values of it in one row, and one row cannot be "
                                   "copied to several rows"
                                 : "cannot read it from a row");
        /* A cell may hold the time more finely than the key does. */
        rekey->reads_cells |= (old & in_cells & (~rekey->key_fields | scheme_time_bit(from))) != 0;
    }
    return TRUE;
}

static gboolean check_losses(const Rekey *rekey, GError **error)
{
    const Scheme *from = rekey->from;
    const Scheme *to = rekey->to;
    guint32 kept = as_old_fields(rekey, fields_read_from_key(to) | rekey_fields_in_cells(to));
    guint32 readable = rekey->key_fields | rekey_fields_in_cells(from);
    g_autofree char *hidden = scheme_field_names(from, fields_outside_salt(from) & ~readable);
    g_autofree char *lost = scheme_field_names(from, rekey->key_fields & ~kept);
    if (*hidden)
        return user_fail(error,
                         "the keys of the scheme %s are made from %s, which it cannot read back "
                         "from a row, so a new key would lose it",
                         from->name, hidden);
    return !*lost || user_fail(error,
                               "%s would be lost: it is in the old key, but not in the key of the "
                               "scheme %s. Give it a `column` with a fixed name there",
                               lost, to->name);
}

gboolean rekey_init(Rekey *rekey, const Scheme *from, const Scheme *to, GError **error)
{
    *rekey = (Rekey){from, to, .key_fields = fields_read_from_key(from),
                     .name_fields = cell_name_fields(from)};
    return match_fields(rekey, error) &&
           check_needs(rekey, to->key->fields | find_added_columns(rekey), error) &&
           check_losses(rekey, error);
}

gboolean rekey_adds_column(const Rekey *rekey, Bytes column)
{
    for (guint i = 0; i < rekey->added_count; i++)
        if (bytes_equal(rekey->added[i]->name->domain.first, column))
            return TRUE;
    return FALSE;
}

void rekey_record(const Rekey *rekey, const Record *old, Record *record)
{
    record->known = record->nulls = 0;
    for (int i = 0; i < rekey->to->field_count; i++) {
        int field = rekey->old_field[i];
        if (record_get(old, field))
            record_set(record, i, old->values[field]);
        else if (field >= 0 && old->nulls & 1U << field)
            record->nulls |= 1U << i;
    }
}

/* A key that holds only the second or the day gives the start of that period. */
static void take_start_of_times(const Scheme *scheme, Record *record)
{
    for (int i = 0; i < scheme->field_count; i++)
        if (record->known & 1U << i && scheme->fields[i].type == FIELD_TIME)
            record->values[i].high = record->values[i].low;
}

static gboolean add_cells(const Rekey *rekey, const Row *row, GStringChunk *arena, NewKey *new_key,
                          GError **error)
{
    gint64 newest = 0;
    for (guint i = 0; i < row->cell_count; i++)
        newest = MAX(newest, row->cells[i].timestamp);
    const Evaluator evaluator = {
        .scheme = rekey->to, .record = &new_key->record, .arena = arena, .exact_times = TRUE};
    for (guint i = 0; i < rekey->added_count; i++) {
        const Column *column = rekey->added[i];
        if (encode_leaves_out(column, &new_key->record))
            continue;
        Bytes name = column->name->domain.first;
        Value value = evaluate(&evaluator, column->value);
        const Cell *own = row_cell(row, name);
        if (!value_is_exact(&value) || (own && !bytes_equal(own->value, value.first))) {
            g_autofree char *shown = escape(name, ESCAPE_VALUE);
            return user_fail(error,
                             value_is_exact(&value)
                                 ? "it has another value in %s, which the new scheme writes to"
                                 : "it has no value for the new column %s",
                             shown);
        }
        new_key->added[new_key->added_count++] = (Cell){name, value.first, newest, CELL_PUT};
    }
    return TRUE;
}

gboolean rekey_row(const Rekey *rekey, const Row *row, GStringChunk *arena, NewKey *new_key,
                   GError **error)
{
    Decoded old;
    const Scheme *from = decode_key_by_any(rekey->from, row->key, arena, &old);
    new_key->old_salt = from ? old.check : SALT_WRONG;
    if (!from)
        return user_fail(error, "its key does not have the layout of the scheme %s",
                         rekey->from->name);
    if (old.ambiguous)
        return user_fail(error, "its key can be split into fields in more than one way");
    const Value *time = record_get(&old.record, from->time_field);
    new_key->time_in_key = time ? time->low : 0;
    if (rekey->reads_cells)
        decode_cells(from, row, rekey->name_fields, arena, &old.record);
    /* Where the cells' names hold offsets, the row is of the whole period. */
    if (!(rekey->name_fields & scheme_time_bit(from)))
        take_start_of_times(from, &old.record);
    rekey_record(rekey, &old.record, &new_key->record);

    EncodedKey encoded;
    guint64 choice = rekey->to->key->has_choice ? XXH3_64bits(row->key.data, row->key.length) : 0;
    if (!encode_key(rekey->to, &new_key->record, choice, arena, &encoded, error)) {
        g_prefix_error(error, "its new key cannot be built: ");
        return FALSE;
    }
    if (encoded.key.length == 0 || encoded.key.length > KEY_MAX_LENGTH)
        return user_fail(error, "its new key has %zu bytes, but HBase allows 1 to %d",
                         encoded.key.length, KEY_MAX_LENGTH);
    new_key->key = encoded.key;
    new_key->added_count = 0;
    return !rekey->added_count || add_cells(rekey, row, arena, new_key, error);
}

static Bytes old_key_of(const Rekey *rekey, const Record *record, GStringChunk *arena)
{
    Record old;
    old.known = old.nulls = 0;
    for (int i = 0; i < rekey->to->field_count; i++) {
        int field = rekey->old_field[i];
        if (field >= 0 && record->known & 1U << i)
            record_set(&old, field, record->values[i]);
        else if (field >= 0 && record->nulls & 1U << i)
            old.nulls |= 1U << field;
    }
    take_start_of_times(rekey->from, &old);
    EncodedKey encoded;
    return encode_key(rekey->from, &old, 0, arena, &encoded, NULL) ? encoded.key : BYTES_NONE;
}

Bytes rekey_owner(const Rekey *rekey, const Row *new_row, GStringChunk *arena)
{
    Decoded decoded;
    if (!decode_key(rekey->to, new_row->key, arena, &decoded))
        return BYTES_NONE;
    if (new_row->cell_count)
        decode_cells(rekey->to, new_row, cell_name_fields(rekey->to), arena, &decoded.record);
    return old_key_of(rekey, &decoded.record, arena);
}

static gboolean has_nanos(const Value *time)
{
    return bytes_trim_end(time->first, '\0').length > 0;
}

static gboolean is_given_back(const Rekey *rekey, const NewKey *new_key, const Record *back,
                              int field)
{
    const Value *given = record_get(&new_key->record, field);
    const Value *read = record_get(back, field);
    if (!given || !read)
        return (new_key->record.nulls & 1U << field) != 0 && !read;
    if (given->type == VALUE_TEXT)
        return bytes_equal(given->first, read->first);
    if (has_nanos(given) && !bytes_equal(given->first, read->first))
        return FALSE;
    return read->low == given->low || (rekey->old_field[field] == rekey->from->time_field &&
                                       read->low == new_key->time_in_key);
}

gboolean rekey_is_owner(const Rekey *rekey, const Row *row, const NewKey *new_key,
                        GStringChunk *arena)
{
    /* With an added column, the key is most likely not enough to tell two rows apart. */
    return !rekey->added_count && new_key->old_salt != SALT_WRONG &&
           bytes_equal(rekey_owner(rekey, &(Row){.key = new_key->key}, arena), row->key);
}

gboolean rekey_check(const Rekey *rekey, const Row *row, const NewKey *new_key, GStringChunk *arena,
                     Bytes rivals[REKEY_RIVALS], GError **error)
{
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(Cell));
    g_array_append_vals(cells, new_key->added, new_key->added_count);
    g_array_append_vals(cells, row->cells, row->cell_count);
    const Row new_row = {new_key->key, (const Cell *)cells->data, .cell_count = cells->len};
    Decoded back;
    /* Where the key splits in several ways, the record picks one. */
    decode_row(rekey->to, &(Row){.key = new_key->key}, &new_key->record, arena, &back);
    decode_cells(rekey->to, &new_row, cell_name_fields(rekey->to), arena, &back.record);
    for (int i = 0; i < rekey->to->field_count; i++)
        if (as_old_fields(rekey, 1U << i) & rekey->key_fields &&
            !is_given_back(rekey, new_key, &back.record, i))
            return user_fail(error,
                             "its %s could not be read back in full from the new row. Give that "
                             "field a `column` in the scheme %s, or more room in the key",
                             rekey->to->fields[i].name, rekey->to->name);
    rivals[0] = rekey_owner(rekey, &(Row){.key = new_key->key}, arena);
    rivals[1] = rekey_owner(rekey, &new_row, arena);
    if (bytes_equal(rivals[1], rivals[0]) || bytes_equal(rivals[1], row->key))
        rivals[1] = BYTES_NONE;
    if (bytes_equal(rivals[0], row->key))
        rivals[0] = BYTES_NONE;
    return TRUE;
}
