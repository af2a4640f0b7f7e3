/* Byte strings, ordered as HBase orders keys. */
#pragma once

#include <glib.h>

/* A view of bytes that something else owns. They may include NUL. */
typedef struct {
    const char *data;
    gsize length;
} Bytes;

#define BYTES_NONE ((Bytes){NULL, 0})

/* HBase's limit on a row key. */
enum {
    KEY_MAX_LENGTH = 32767
};

Bytes bytes_of(const char *text);
Bytes bytes_of_string(const GString *string);

/* The first `count` bytes, and all but the first `count`. Both stop at the end. */
Bytes bytes_head(Bytes bytes, gsize count);
Bytes bytes_skip(Bytes bytes, gsize count);
/* Without every `byte` that it ends in. */
Bytes bytes_trim_end(Bytes bytes, char byte);

int bytes_compare(Bytes a, Bytes b);
/* For sorting an array of Bytes, or of structs that begin with one. */
int bytes_compare_at(gconstpointer a, gconstpointer b);
/* For a GHashTable whose keys point to Bytes. */
guint bytes_hash_at(gconstpointer data);
gboolean bytes_equal_at(gconstpointer a, gconstpointer b);
/* For sorting an array of C strings. */
int text_compare_at(gconstpointer a, gconstpointer b);
gboolean bytes_equal(Bytes a, Bytes b);
gboolean bytes_has_prefix(Bytes bytes, Bytes prefix);
/* How many leading bytes they share. */
gsize bytes_common_length(Bytes a, Bytes b);

/* Whether `key` sorts before `stop`. An empty `stop` is the end of the table. */
gboolean bytes_before_stop(Bytes key, Bytes stop);

void bytes_append(GString *out, Bytes bytes);
/* Two lower-case digits for each byte. */
void hex_append(GString *out, Bytes bytes);
/* Appends the bytes that `text` stands for. FALSE unless it is pairs of hex digits. */
gboolean hex_read(Bytes text, GString *out);
/* A C string of the bytes up to any NUL, which is never NULL. The caller frees it. */
char *bytes_to_text(Bytes bytes);

/* The text with each `old` in it replaced. The caller frees it. */
char *text_replace(const char *text, const char *old, const char *with);

/* Without the byte order mark that some editors put first. `data` stays a pointer into `text`. */
Bytes bytes_skip_bom(Bytes text);
/* The lines of a text file, which end in LF, CRLF or CR, up to any NUL. The caller frees them. */
GStrv bytes_split_lines(Bytes text);

/* These results live in `arena` and are followed by a NUL. */
Bytes bytes_copy(GStringChunk *arena, Bytes bytes);
Bytes bytes_join(GStringChunk *arena, Bytes a, Bytes b);
Bytes bytes_reverse(GStringChunk *arena, Bytes bytes);
/* The low `width` bytes of a number, at most eight, big endian. */
Bytes bytes_of_number(GStringChunk *arena, guint64 number, gsize width);
/* The first key above this one that HBase can take. */
Bytes bytes_next_key(GStringChunk *arena, Bytes key);
/* The first key past all that begin with `prefix`; empty if there is none. */
Bytes bytes_successor(GStringChunk *arena, Bytes prefix);

gsize bytes_leading_digits(Bytes text);
/* FALSE for an empty text. */
gboolean bytes_are_digits(Bytes text);
/* Reads an optional sign and decimal digits. FALSE for anything else, or on overflow. */
gboolean bytes_to_number(Bytes text, gint64 *number);
/* The last eight bytes at most, as an unsigned or a two's complement big-endian number. */
gint64 bytes_big_endian(Bytes bytes, gboolean is_signed);
