/* The keys are peeled from the left, all together: each step takes what most of them begin with. */
#include "keys/detect/layout.h"

#include <string.h>

#include "keys/detect/clocks.h"

enum {
    MOBILE_DIGITS = 11,
    LONGEST_SALT = 32,
    LONGEST_JOINED_SALT = 8,
    LONGEST_DECIMAL_SALT = 5,
    MAX_PARTS = 24,
};

typedef struct {
    KeyLayout *layout;
    GArray *rests; /* of Bytes: what is left of each key */
    guint phones, numbers, texts;
    gboolean has_time, has_flag;
} Peeler;

/* How many bytes at the start of `rest` are of one kind; 0 if it does not begin with that kind. */
typedef gsize (*Measurer)(Bytes rest, gconstpointer data);

static gsize run_of(Bytes text, gconstpointer alphabet)
{
    gsize length = 0;
    while (length < text.length && text.data[length] && strchr(alphabet, text.data[length]))
        length++;
    return length;
}

static gsize digits_of(Bytes text)
{
    return run_of(text, G_CSET_DIGITS);
}

static gsize word_of(Bytes text, gconstpointer unused G_GNUC_UNUSED)
{
    gsize length = 0;
    while (length < text.length &&
           (g_ascii_isalnum(text.data[length]) || (guint8)text.data[length] >= 0xC2 ||
            (length && (guint8)text.data[length] >= 0x80 && (guint8)text.data[length - 1] >= 0x80)))
        length++;
    return length;
}

static double share_of(const GArray *rests, Measurer measure, gconstpointer data)
{
    guint count = 0;
    for (guint i = 0; i < rests->len; i++)
        count += measure(g_array_index(rests, Bytes, i), data) > 0;
    return rests->len ? (double)count / rests->len : 0;
}

/* Keys that do not begin so are left for another layout. */
static void peel(GArray *rests, Measurer measure, gconstpointer data)
{
    guint kept = 0;
    for (guint i = 0; i < rests->len; i++) {
        Bytes rest = g_array_index(rests, Bytes, i);
        gsize length = measure(rest, data);
        if (length)
            g_array_index(rests, Bytes, kept++) = bytes_skip(rest, length);
    }
    g_array_set_size(rests, kept);
}

static gsize mobile_of(Bytes rest, gconstpointer unused G_GNUC_UNUSED)
{
    return digits_of(rest) >= MOBILE_DIGITS && rest.data[0] == '1' ? MOBILE_DIGITS : 0;
}

static gsize clock_of(Bytes rest, gconstpointer data)
{
    const ClockForm *form = data;
    Bytes after = bytes_skip(rest, form->width);
    return clock_form_begins(form, rest) && (form->is_binary || !digits_of(after) ||
                                             (form->width > 6 && mobile_of(after, NULL)))
               ? form->width
               : 0;
}

static const ClockForm *find_clock(const GArray *rests, double share)
{
    for (const ClockForm *form = CLOCK_FORMS; form->width; form++)
        if (share_of(rests, clock_of, form) >= share)
            return form;
    return NULL;
}

/* Eleven digits with a time straight after them, from either end. */
static gsize joined_phone_of(Bytes rest, gconstpointer unused G_GNUC_UNUSED)
{
    for (const ClockForm *form = CLOCK_FORMS; digits_of(rest) >= MOBILE_DIGITS && form->width;
         form++)
        if (clock_of(bytes_skip(rest, MOBILE_DIGITS), form))
            return rest.data[0] == '1' || rest.data[MOBILE_DIGITS - 1] == '1' ? MOBILE_DIGITS : 0;
    return 0;
}

static gsize whole_phone_of(Bytes rest, gconstpointer unused G_GNUC_UNUSED)
{
    return digits_of(rest) >= 10 && digits_of(rest) <= 15 ? digits_of(rest) : 0;
}

static gsize bare_mobile_of(Bytes rest, gconstpointer unused G_GNUC_UNUSED)
{
    return digits_of(rest) == MOBILE_DIGITS ? mobile_of(rest, NULL) : 0;
}

static gsize reversed_mobile_of(Bytes rest, gconstpointer unused G_GNUC_UNUSED)
{
    return digits_of(rest) >= MOBILE_DIGITS && rest.data[MOBILE_DIGITS - 1] == '1' ? MOBILE_DIGITS
                                                                                   : 0;
}

static gsize number_of(Bytes rest, gconstpointer unused G_GNUC_UNUSED)
{
    return digits_of(rest) == word_of(rest, NULL) ? digits_of(rest) : 0;
}

static gsize prefix_of(Bytes rest, gconstpointer prefix)
{
    return bytes_has_prefix(rest, *(const Bytes *)prefix) ? ((const Bytes *)prefix)->length : 0;
}

static gsize all_of(Bytes rest, gconstpointer unused G_GNUC_UNUSED)
{
    return rest.length;
}

static void add_part(Peeler *peeler, const char *name, const char *type, const char *expression)
{
    if (name)
        g_string_append_printf(peeler->layout->fields, "field  %s %s\n", name, type);
    g_string_append_printf(peeler->layout->body, "{%s}", expression);
    g_string_append_printf(peeler->layout->parts, ", %s", expression);
}

static gboolean peel_time(Peeler *peeler)
{
    const ClockForm *form = peeler->has_time ? NULL : find_clock(peeler->rests, 0.4);
    if (!form)
        return FALSE;
    g_autofree char *written =
        form->pattern ? g_strdup_printf("fmt(time,\"%s\")", form->pattern) : NULL;
    add_part(peeler, "time", "time", written ? written : form->expression);
    peel(peeler->rests, clock_of, form);
    peeler->layout->has_epoch = !form->pattern;
    return peeler->has_time = TRUE;
}

static gboolean peel_phone(Peeler *peeler)
{
    GArray *rests = peeler->rests;
    gboolean joined = share_of(rests, joined_phone_of, NULL) >= 0.6;
    if (peeler->phones == 2 || (!joined && share_of(rests, whole_phone_of, NULL) < 0.6))
        return FALSE;
    double forwards = share_of(rests, joined ? mobile_of : bare_mobile_of, NULL);
    gboolean reversed =
        share_of(rests, reversed_mobile_of, NULL) > MAX(share_of(rests, mobile_of, NULL), 0.6);
    const char *name = peeler->phones++ ? "peer" : "phone";
    g_autofree char *backwards = g_strdup_printf("rev(%s)", name);
    add_part(peeler, name,
             joined                        ? "digits(11)"
             : reversed || forwards >= 0.6 ? "phone(86)"
                                           : "phone",
             reversed ? backwards : name);
    peel(rests, joined ? joined_phone_of : run_of, G_CSET_DIGITS);
    return TRUE;
}

/* A separator, or a word that all the keys have. */
static gboolean peel_literal(Peeler *peeler)
{
    GArray *rests = peeler->rests;
    for (guint turn = 1; turn <= 3; turn++) {
        Bytes example = g_array_index(rests, Bytes, rests->len * turn / 4);
        gsize word = digits_of(example) ? 0 : word_of(example, NULL);
        Bytes literal = bytes_head(example, word ? word : digits_of(example) ? 0 : 1);
        if (literal.length == 0 || share_of(rests, prefix_of, &literal) < (word ? 1 : 0.6))
            continue;
        g_autoptr(GString) text = g_string_new(NULL);
        for (gsize i = 0; i < literal.length; i++)
            g_string_append_printf(
                text,
                g_ascii_isgraph(literal.data[i]) && !strchr("{}\"\\", literal.data[i]) ? "%c"
                                                                                       : "\\x%02X",
                (guint8)literal.data[i]);
        g_string_append(peeler->layout->body, text->str);
        g_string_append_printf(peeler->layout->parts, ", \"%s\"", text->str);
        if (peeler->layout->fields->len == 0)
            peeler->layout->separator = peeler->layout->parts->len;
        peel(rests, prefix_of, &literal);
        return TRUE;
    }
    return FALSE;
}

static gboolean peel_number(Peeler *peeler)
{
    if (share_of(peeler->rests, number_of, NULL) < 0.9)
        return FALSE;
    gsize shortest = G_MAXSIZE;
    gsize longest = 0;
    gsize padded = 0; /* the longest that begins with a zero */
    gboolean is_flag = !peeler->has_flag && peeler->phones;
    for (guint i = 0; i < peeler->rests->len; i++) {
        Bytes rest = g_array_index(peeler->rests, Bytes, i);
        gsize length = number_of(rest, NULL);
        shortest = length ? MIN(shortest, length) : shortest;
        longest = MAX(longest, length);
        padded = length > 1 && rest.data[0] == '0' ? MAX(padded, length) : padded;
        is_flag &= length == 1 && rest.data[0] <= '1';
    }
    g_autofree char *name = is_flag ? g_strdup("flag") : g_strdup_printf("n%u", ++peeler->numbers);
    g_autofree char *number = g_strdup_printf(padded ? "dec(%s,%zu)" : "dec(%s)", name, padded);
    gboolean is_text = longest > 18 || padded > shortest || peeler->layout->fields->len == 0;
    add_part(peeler, name,
             is_flag   ? "int 0..1"
             : is_text ? "digits"
                       : "int",
             is_text ? name : number);
    peeler->has_flag |= is_flag;
    peel(peeler->rests, number_of, NULL);
    return TRUE;
}

static void peel_text(Peeler *peeler, gboolean is_last)
{
    g_autofree char *name =
        peeler->layout->fields->len ? g_strdup_printf("text%u", ++peeler->texts) : g_strdup("id");
    add_part(peeler, name, "text", name);
    peel(peeler->rests, is_last || share_of(peeler->rests, word_of, NULL) < 0.9 ? all_of : word_of,
         NULL);
}

static gboolean is_binary(Bytes bytes)
{
    for (gsize i = 0; i < bytes.length; i++)
        if (g_ascii_iscntrl(bytes.data[i]))
            return TRUE;
    return FALSE;
}

/* A key's punctuation, past its first byte, which may be a salt or a sign. */
static char *signature_of(Bytes key)
{
    GString *marks = g_string_new(NULL);
    for (gsize i = 1; i < key.length && !is_binary(bytes_skip(key, 1)); i++)
        if (g_ascii_ispunct(key.data[i]) || key.data[i] == ' ')
            g_string_append_c(marks, key.data[i]);
    return g_string_free(marks, FALSE);
}

static GArray *most_common_kind(const GArray *keys)
{
    g_autoptr(GHashTable) kinds =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    GArray *best = NULL;
    for (guint i = 0; i < keys->len; i++) {
        g_autofree char *signature = signature_of(g_array_index(keys, Bytes, i));
        GArray *kind = g_hash_table_lookup(kinds, signature);
        if (!kind)
            g_hash_table_insert(kinds, g_steal_pointer(&signature),
                                kind = g_array_new(FALSE, FALSE, sizeof(Bytes)));
        g_array_append_vals(kind, &g_array_index(keys, Bytes, i), 1);
        best = !best || kind->len > best->len ? kind : best;
    }
    return best ? g_array_ref(best) : NULL;
}

Bytes key_layout_salt(const KeyLayout *layout, Bytes key)
{
    gsize sign = layout->form == SALT_FORM_DECIMAL && bytes_has_prefix(key, bytes_of("-"));
    if (layout->width || layout->form == SALT_FORM_NONE)
        return bytes_head(key, layout->width);
    return bytes_head(key, sign + word_of(bytes_skip(key, sign), NULL));
}

gboolean key_layout_salt_number(const KeyLayout *layout, Bytes salt, gint64 *number)
{
    *number = bytes_big_endian(salt, FALSE);
    if (salt.length == 0 || layout->form == SALT_FORM_BYTE)
        return salt.length > 0;
    if (layout->form == SALT_FORM_DECIMAL)
        return digits_of(bytes_skip(salt, *salt.data == '-')) <= LONGEST_DECIMAL_SALT &&
               bytes_to_number(salt, number);
    if (layout->form == SALT_FORM_LETTER) {
        *number = g_ascii_tolower(*salt.data) - 'a';
        return salt.length == 1 && g_ascii_isalpha(*salt.data);
    }
    *number = 0;
    for (gsize i = 0; i < MIN(salt.length, 8); i++)
        *number = *number * 16 + g_ascii_xdigit_value(salt.data[i]);
    return run_of(salt, G_CSET_DIGITS "abcdef") == salt.length && salt.length <= LONGEST_SALT;
}

static gsize salt_of(Bytes key, gconstpointer layout)
{
    Bytes salt = key_layout_salt(layout, key);
    return salt.length < key.length && key_layout_salt_number(layout, salt, &(gint64){0})
               ? salt.length
               : 0;
}

static gsize unprintable_of(Bytes key, gconstpointer unused G_GNUC_UNUSED)
{
    if (key.length == 0 || g_ascii_isprint(*key.data))
        return 0;
    gsize word = word_of(key, NULL);
    return word && g_utf8_validate_len(key.data, word, NULL) ? 0 : 1;
}

static gboolean begins_with_a_field(const GArray *rests)
{
    return share_of(rests, joined_phone_of, NULL) >= 0.6 ||
           share_of(rests, bare_mobile_of, NULL) >= 0.6 || find_clock(rests, 0.6);
}

static gboolean choose_form(KeyLayout *layout, const GArray *keys)
{
    static const SaltForm forms[] = {SALT_FORM_DECIMAL, SALT_FORM_LETTER, SALT_FORM_HEX};
    for (gsize i = 0; i < G_N_ELEMENTS(forms); i++) {
        layout->form = forms[i];
        /* A few hex salts may have a letter, where the others have none. */
        if (share_of(keys, salt_of, layout) >= (forms[i] == SALT_FORM_HEX ? 0.9 : 0.97))
            return TRUE;
    }
    return FALSE;
}

static void find_salt(KeyLayout *layout, const GArray *keys)
{
    gboolean varies = bytes_common_length(g_array_index(keys, Bytes, 0),
                                          g_array_index(keys, Bytes, keys->len - 1)) <
                      MAX(word_of(g_array_index(keys, Bytes, 0), NULL), 1);
    layout->spread = varies;
    layout->form = SALT_FORM_BYTE;
    layout->width = 1;
    if (varies && !begins_with_a_field(keys)) {
        if (share_of(keys, unprintable_of, NULL) > 0.1)
            return;
        for (; layout->width <= LONGEST_JOINED_SALT; layout->width++) {
            g_autoptr(GArray) rests = g_array_copy((GArray *)keys);
            if (!choose_form(layout, keys))
                break;
            peel(rests, salt_of, layout);
            if (begins_with_a_field(rests) && share_of(keys, word_of, NULL) > 0.9)
                return;
        }
        layout->width = 0;
        if (share_of(keys, whole_phone_of, NULL) < 0.6 && choose_form(layout, keys))
            return;
    }
    layout->form = SALT_FORM_NONE;
    layout->width = 0;
}

KeyLayout *key_layout_infer(const GArray *keys)
{
    g_autoptr(GArray) rests = most_common_kind(keys);
    if (!rests)
        return NULL;
    g_autoptr(KeyLayout) layout = g_new(KeyLayout, 1);
    *layout = (KeyLayout){
        .fields = g_string_new(NULL), .body = g_string_new(NULL), .parts = g_string_new(NULL)};
    g_array_sort(rests, bytes_compare_at);
    find_salt(layout, rests);
    if (layout->form != SALT_FORM_NONE)
        peel(rests, salt_of, layout);
    Peeler peeler = {.layout = layout, .rests = rests};
    for (guint part = 1; share_of(rests, all_of, NULL) >= 0.5; part++)
        if (part >= MAX_PARTS || !(peel_time(&peeler) || peel_phone(&peeler) ||
                                   peel_literal(&peeler) || peel_number(&peeler)))
            peel_text(&peeler, part >= MAX_PARTS);
    return layout->fields->len ? g_steal_pointer(&layout) : NULL;
}

void key_layout_free(KeyLayout *layout)
{
    g_string_free(layout->fields, TRUE);
    g_string_free(layout->body, TRUE);
    g_string_free(layout->parts, TRUE);
    g_free(layout);
}
