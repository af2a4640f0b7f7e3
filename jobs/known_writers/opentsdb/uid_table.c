#include "jobs/known_writers/opentsdb/uid_table.h"

#include "base/error.h"
#include "cluster/rows/cursor.h"
#include "keys/filter_text.h"

enum {
    NEARBY_IDS = 10000, /* on each side */
    MOST_OTHER_IDS = 8,
};

static const char *const COLUMNS[][NAME_KINDS] = {
    [NAME_TO_ID] = {"id:metrics", "id:tagk", "id:tagv"},
    [ID_TO_NAME] = {"name:metrics", "name:tagk", "name:tagv"},
};

/* OpenTSDB stores names in ISO 8859-1. Empty if the name cannot be written in that. */
static Bytes stored_name(Bytes name, GStringChunk *arena)
{
    g_autoptr(GString) stored = g_string_new(NULL);
    if (!g_utf8_validate_len(name.data, name.length, NULL))
        return name;
    for (const char *at = name.data; at < name.data + name.length; at = g_utf8_next_char(at)) {
        if (g_utf8_get_char(at) > G_MAXUINT8)
            return BYTES_NONE;
        g_string_append_c(stored, (char)g_utf8_get_char(at));
    }
    return bytes_copy(arena, bytes_of_string(stored));
}

static Bytes shown_name(Bytes stored, GStringChunk *arena)
{
    g_autoptr(GString) name = g_string_new(NULL);
    for (gsize i = 0; i < stored.length; i++)
        g_string_append_unichar(name, (guint8)stored.data[i]);
    return bytes_copy(arena, bytes_of_string(name));
}

static Bytes key_for(const WriterNames *names, Bytes asked, GStringChunk *arena)
{
    return names->direction == NAME_TO_ID ? stored_name(asked, arena) : asked;
}

/* `row` is NULL if the table has none for `asked`. */
static void keep_answers(const WriterNames *names, Bytes asked, const Row *row, GStringChunk *arena)
{
    for (NameKind kind = 0; kind < NAME_KINDS; kind++) {
        const Cell *cell = row ? row_cell(row, bytes_of(COLUMNS[names->direction][kind])) : NULL;
        Bytes answer = cell ? cell->value : BYTES_NONE;
        if (names->direction == ID_TO_NAME)
            answer = shown_name(answer, arena);
        else if (cell)
            id_names_add(names->cache, ID_TO_NAME, kind, answer, asked);
        /* Several ids may have this name, and only the name's own row says which one it means. */
        if (names->direction == ID_TO_NAME && cell &&
            id_names_find(names->cache, NAME_TO_ID, kind, answer, NULL) != NAME_FOUND)
            id_names_add(names->cache, NAME_TO_ID, kind, answer, asked);
        id_names_add(names->cache, names->direction, kind, asked, answer);
    }
}

/* Two daemons that meet a new name at the same time can each give it an id. Only one of these is in
 * the name's row. Ids come from a counter, so the other is near it. */
static gboolean find_other_ids(const WriterNames *names, NameKind kind, Bytes name, Bytes id,
                               GStringChunk *arena, GError **error)
{
    guint64 number = (guint64)bytes_big_endian(id, FALSE);
    guint64 above = (G_MAXUINT64 >> (64 - 8 * id.length)) - number;
    g_autoptr(GString) filter = g_string_new("ValueFilter(=,");
    filter_append_text(filter, "binary:", name);
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(Bytes));
    g_array_append_vals(columns, (Bytes[]){bytes_of(COLUMNS[ID_TO_NAME][kind])}, 1);
    CursorScan scan = {
        {.table = names->table,
         .start = bytes_of_number(arena, number - MIN(number, NEARBY_IDS), id.length),
         .stop = bytes_next_key(arena,
                                bytes_of_number(arena, number + MIN(above, NEARBY_IDS), id.length)),
         .columns = columns,
         .filter = bytes_of_string(g_string_append_c(filter, ')'))},
        .limit = MOST_OTHER_IDS + 1};
    g_autoptr(GArray) scans = g_array_new(FALSE, FALSE, sizeof(CursorScan));
    g_autoptr(Cursor) cursor =
        cursor_new(names->source, g_array_append_val(scans, scan), NULL, names->cancellable);
    g_autoptr(GString) others = g_string_new(NULL);
    GError *failure = NULL;
    for (const Row *row; (row = cursor_next(cursor, &failure));)
        if (row->key.length == id.length && !bytes_equal(row->key, id))
            hex_append(g_string_append(others, others->len ? " or 0x" : "0x"), row->key);
    id_names_add(names->cache, ID_TO_OTHER_IDS, kind, id, bytes_of_string(others));
    return call_succeeded(&failure, error);
}

/* `rows` are those of names. */
static gboolean find_all_other_ids(const WriterNames *names, const Page *rows, GStringChunk *arena,
                                   GError **error)
{
    for (guint i = 0; i < rows->rows->len; i++) {
        const Row *row = page_row(rows, i);
        for (NameKind kind = 0; kind < NAME_KINDS; kind++) {
            const Cell *id = row_cell(row, bytes_of(COLUMNS[NAME_TO_ID][kind]));
            if (id && id->value.length && id->value.length <= sizeof(guint64) &&
                !find_other_ids(names, kind, row->key, id->value, arena, error))
                return FALSE;
        }
    }
    return TRUE;
}

gboolean uid_table_fetch(const WriterNames *names, const Page *wanted, GError **error)
{
    g_autoptr(Page) keys = page_new();
    for (guint i = 0; i < wanted->rows->len; i++) {
        Bytes key = key_for(names, page_row(wanted, i)->key, keys->arena);
        if (key.length)
            page_add_row(keys, key);
    }
    page_seal(keys);
    g_autoptr(Page) rows =
        keys->rows->len ? source_get(names->source, names->table, keys, names->cancellable, error)
                        : page_new();
    for (guint i = 0, next = 0; rows && i < wanted->rows->len; i++) {
        Bytes asked = page_row(wanted, i)->key;
        gboolean exists = next < rows->rows->len && bytes_equal(page_row(rows, next)->key,
                                                                key_for(names, asked, keys->arena));
        keep_answers(names, asked, exists ? page_row(rows, next++) : NULL, keys->arena);
    }
    return rows &&
           (names->direction != NAME_TO_ID || find_all_other_ids(names, rows, keys->arena, error));
}
