/* A page for people, built in memory as HTML or Markdown. Each text that it is given stays text:
 * none becomes markup. Texts are valid UTF-8 with no control characters but newlines. */
#pragma once

#include "jobs/core/options/request.h"
#include "jobs/output/heat_text.h"

typedef enum {
    DOCUMENT_TEXT,
    DOCUMENT_NUMBER,
    DOCUMENT_KEY,
} DocumentColumnKind;

/* A list of these ends with a NULL title. */
typedef struct {
    const char *title;
    DocumentColumnKind kind;
} DocumentColumn;

typedef struct Document Document;

typedef struct {
    const char *ending; /* of a file's name */
    guint map_bands, map_columns;
    void (*begin)(Document *document, const char *title);
    void (*heading)(Document *document, const char *text);
    void (*paragraph)(Document *document, const char *label, const char *text); /* label or NULL */
    void (*command)(Document *document, const char *text);
    void (*begin_table)(Document *document, const DocumentColumn *columns);
    /* One cell for each column. */
    void (*row)(Document *document, const DocumentColumn *columns, const char *const *cells);
    void (*end_table)(Document *document);
    /* `unit` is that of its rates. The map has at least one band and one column. */
    void (*heat_map)(Document *document, const Heat *map, GTimeZone *zone, const char *unit);
    const char *end;
} DocumentFormat;

/* One file with inline styles and SVG, and with no script or link. */
extern const DocumentFormat HTML_DOCUMENT;
/* With GitHub's tables. A heat map is drawn with characters. */
extern const DocumentFormat MARKDOWN_DOCUMENT;

struct Document {
    const DocumentFormat *format;
    const Request *request; /* borrowed; it says what is to be hidden */
    GString *out;
};

/* The caller clears the result. */
Document document_begin(const DocumentFormat *format, const Request *request, const char *title);
void document_clear(Document *document);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Document, document_clear)

/* The whole page, which the document owns. Nothing may be added after this. */
Bytes document_end(Document *document);

/* A paragraph, which begins with `label` in bold unless that is NULL. */
void document_say(Document *document, const char *label, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Whether no part of this text would be hidden. */
gboolean document_shows_all(const Document *document, const char *text);
/* A sentence, after a space, that tells the reader what is hidden; or "". */
const char *document_hidden_note(const Document *document);

/* For the formats: the text on one line, without what is to be hidden. The caller frees it. */
char *document_shown(const Document *document, const char *text);
