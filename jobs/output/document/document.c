#include "jobs/output/document/document.h"

#include "keys/calls/mask.h"

Document document_begin(const DocumentFormat *format, const Request *request, const char *title)
{
    Document document = {format, request, g_string_new(NULL)};
    format->begin(&document, title);
    return document;
}

void document_clear(Document *document)
{
    g_string_free(document->out, TRUE);
}

Bytes document_end(Document *document)
{
    return bytes_of_string(g_string_append(document->out, document->format->end));
}

void document_say(Document *document, const char *label, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    document->format->paragraph(document, label, text);
}

gboolean document_shows_all(const Document *document, const char *text)
{
    return !(document->request->shared.mask && mask_would_change(text));
}

const char *document_hidden_note(const Document *document)
{
    return document->request->shared.mask ? " Long numbers and binary keys are masked." : "";
}

char *document_shown(const Document *document, const char *text)
{
    char *shown = g_strdelimit(g_strdup(text), "\n", ' ');
    if (document->request->shared.mask)
        mask_text(shown);
    return shown;
}
