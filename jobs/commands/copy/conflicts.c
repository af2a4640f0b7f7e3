#include "jobs/commands/copy/conflicts.h"

#include "base/escape.h"
#include "jobs/copying/compare.h"

static char *describe_conflict(const char *problem, Bytes key)
{
    g_autofree char *shown = escape(bytes_head(key, 120), ESCAPE_KEY);
    return g_strdup_printf("%s '%s'", problem, shown);
}

/* Whether the row under the new key was copied from this one, which may have changed since. */
static gboolean is_earlier_copy(const Rekey *rekey, const Found *found)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    return bytes_equal(rekey_owner(rekey, found->target, arena), found->moved.row.key);
}

gboolean conflicts_decide(const TablePair *pair, const Found *found, RowFate *fate, char **cause,
                          GError **error)
{
    const CompareRules rules = {pair->rekey, .period = COMPARE_ALL_TIMES};
    const MovedRow *moved = &found->moved;
    *fate = ROW_IS_WRITTEN;
    for (guint i = 0; i < REKEY_RIVALS; i++) {
        const Row *rival = found->rivals[i];
        g_auto(Difference) difference = {0};
        if (!rival || (pair->is_one_table && bytes_equal(rival->key, moved->added.key)))
            continue;
        if (!compare_rows(&rules, pair, moved, &pair->from, rival, &difference, error))
            return FALSE;
        /* After a repair, and before its deletes, the table has the same row under two salts. */
        gboolean is_same_record = i == REKEY_RIVALS - 1 || !moved->added.cell_count;
        if (difference.source.has_more || !is_same_record) {
            *fate = ROW_IS_REJECTED;
            *cause = describe_conflict("it would get the same new key as the row", rival->key);
            return TRUE;
        }
    }
    if (!found->target)
        return TRUE;
    g_auto(Difference) difference = {0};
    if (!compare_rows(&rules, pair, moved, &pair->to, found->target, &difference, error))
        return FALSE;
    if (!difference.source.has_more) {
        *fate = ROW_IS_THERE;
    } else if (difference.target.has_more && !is_earlier_copy(pair->rekey, found)) {
        *fate = ROW_IS_REJECTED;
        *cause = describe_conflict("another row already has its new key,", moved->added.key);
    }
    return TRUE;
}

gboolean conflicts_would_move_again(const Rekey *rekey, const MovedRow *moved, GStringChunk *arena)
{
    Row next = moved->row;
    next.key = moved->added.key;
    NewKey again;
    return !rekey->to->key->has_choice && rekey_row(rekey, &next, arena, &again, NULL) &&
           again.old_salt != SALT_WRONG && !bytes_equal(again.key, next.key);
}
