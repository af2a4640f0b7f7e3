#include "keys/detect/answer.h"

#include "base/format.h"
#include "keys/detect/best_draft.h"
#include "keys/language/decode.h"

static void answer_free(gpointer data)
{
    Answer *answer = data;
    detection_clear(&answer->detection);
    scheme_unref(answer->scheme);
    g_hash_table_unref(answer->explained);
    g_free(answer);
}

GPtrArray *answers_new(void)
{
    return g_ptr_array_new_with_free_func(answer_free);
}

/* Every key is read by the scheme language, as a lookup would read it. */
static void find_explained(Answer *answer, const Draft *draft)
{
    const KeyLayout *layout = draft->layout;
    g_autoptr(GStringChunk) arena = g_string_chunk_new(1024);
    g_autoptr(Scheme) bare = examples_scheme_without_salt(layout);
    guint ambiguous = 0;
    for (guint i = 0; bare && i < layout->keys.count; i++) {
        Decoded decoded = {0};
        gboolean explained = FALSE;
        g_string_chunk_clear(arena);
        if (draft->formula.expression)
            explained = salt_is_right(answer->scheme, layout->keys.of[i], arena);
        else if (!layout->salt ||
                 salt_style_read(&draft->style, layout->salt->pieces.of[i], &(gint64){0}))
            explained =
                decode_key(bare, examples_key_without_salt(layout, i, arena), arena, &decoded);
        if (explained)
            g_hash_table_add(answer->explained, (char *)layout->keys.of[i].data);
        ambiguous += decoded.ambiguous ? 1 : 0;
    }
    if (ambiguous)
        g_string_append_printf(
            answer->detection.text,
            "# Assumed: where one field ends and the next begins. %s of the keys "
            "can be split in more than one way.\n",
            format_share((double)ambiguous / layout->keys.count).text);
}

Answer *answers_add(GPtrArray *answers, const Draft *draft, char *evidence)
{
    Scheme *scheme = draft_parse(draft);
    if (!scheme) {
        g_free(evidence);
        return NULL;
    }
    Answer *answer = g_new(Answer, 1);
    *answer = (Answer){{.text = draft_text(draft), .key = draft_key(draft), .evidence = evidence},
                       scheme,
                       g_hash_table_new(NULL, NULL)};
    if (draft->formula.expression) {
        answer->detection.salt = formula_text(&draft->formula);
        answer->detection.kind = DETECTED_FORMULA;
    } else {
        answer->detection.kind = draft->layout->salt ? DETECTED_LAYOUT : DETECTED_UNSALTED;
    }
    find_explained(answer, draft);
    g_ptr_array_add(answers, answer);
    return answer;
}

gboolean answer_explains(const Answer *answer, Bytes key)
{
    return g_hash_table_contains(answer->explained, key.data);
}

gboolean answers_explain(const GPtrArray *answers, Bytes key)
{
    for (guint i = 0; i < answers->len; i++)
        if (answer_explains(answers->pdata[i], key))
            return TRUE;
    return FALSE;
}

GArray *answers_misfits(const GPtrArray *answers, Pieces keys)
{
    GArray *misfits = g_array_new(FALSE, FALSE, sizeof(Bytes));
    for (guint i = 0; i < keys.count; i++)
        if (!answers_explain(answers, keys.of[i]))
            g_array_append_val(misfits, keys.of[i]);
    return misfits;
}
