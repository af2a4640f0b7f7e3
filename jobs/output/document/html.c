#include "jobs/output/document/document.h"

#include "base/escape.h"
#include "base/format.h"

/* In the units of the SVG. */
enum {
    WIDTH = 860,
    LINE_HEIGHT = 15,
    TEXT_DROP = 11, /* from the top of a line to the base of its text */
    LETTER_WIDTH = 7,
    WIDEST_NAMES = 300,
    BARS_HEIGHT = 70,
    SPACE = 8,
    LEGEND_ITEM_WIDTH = 115,
};

/* Paper gets the light colours. In both sets, the higher the load, the more its shade differs in
 * brightness from the background, so a map also reads in grey. */
static const char HEAD[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<meta http-equiv=\"Content-Security-Policy\""
    " content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
    "<style>\n"
    ":root { color-scheme: light dark; --paper: #fff; --ink: #1c1e21; --faint: #5a6069;\n"
    "  --rule: #d5d8dd; --s0: #f3f4f6; --s1: #fde9c4; --s2: #f9b962; --s3: #e2672a;\n"
    "  --s4: #931b14; --unknown: #a9b3c1 }\n"
    "@media screen and (prefers-color-scheme: dark) {\n"
    "  :root { --paper: #16181c; --ink: #e4e6ea; --faint: #a0a6b0; --rule: #3a3f47;\n"
    "    --s0: #21242a; --s1: #48301f; --s2: #93481d; --s3: #e2792c; --s4: #ffd98a;\n"
    "    --unknown: #55647a } }\n"
    "body { background: var(--paper); color: var(--ink); font: 15px/1.5 system-ui, sans-serif;\n"
    "  max-width: 860px; margin: 2em auto; padding: 0 1em; overflow-wrap: break-word }\n"
    "h1 { font-size: 1.5em; line-height: 1.25 }\n"
    "h2 { font-size: 1.15em; margin: 1.8em 0 .5em; break-after: avoid }\n"
    "p { margin: .5em 0 }\n"
    "table { border-collapse: collapse; margin: .8em 0; font-size: .93em }\n"
    "th, td { border-bottom: 1px solid var(--rule); padding: .2em 1.2em .2em 0; text-align: left;\n"
    "  vertical-align: top }\n"
    "th { color: var(--faint); font-weight: 600 }\n"
    ".number { text-align: right; font-variant-numeric: tabular-nums }\n"
    "td.key, pre { font-family: monospace; white-space: pre-wrap; overflow-wrap: anywhere }\n"
    "pre { background: var(--s0); padding: .6em .8em }\n"
    "svg { width: 100%; height: auto; margin: .5em 0; shape-rendering: crispEdges }\n"
    "svg, tr { break-inside: avoid }\n"
    "text { fill: var(--faint); font-size: 11px }\n"
    ".s0 { fill: var(--s0) } .s1 { fill: var(--s1) } .s2 { fill: var(--s2) }\n"
    ".s3 { fill: var(--s3) } .s4 { fill: var(--s4) } .unknown { fill: var(--unknown) }\n"
    "</style>\n";

/* Each of the attributes begins with a space. */
static void add_element(Document *document, const char *attributes, const char *name,
                        const char *text)
{
    g_autofree char *shown = document_shown(document, text);
    g_autofree char *safe = g_markup_escape_text(shown, -1);
    g_string_append_printf(document->out, "<%s%s>%s</%s>", name, attributes, safe, name);
}

static void add_line(Document *document, const char *name, const char *text)
{
    add_element(document, "", name, text);
    g_string_append_c(document->out, '\n');
}

static void begin(Document *document, const char *title)
{
    g_string_append(document->out, HEAD);
    add_line(document, "title", title);
    g_string_append(document->out, "</head>\n<body>\n");
    add_line(document, "h1", title);
}

static void heading(Document *document, const char *text)
{
    add_line(document, "h2", text);
}

static void paragraph(Document *document, const char *label, const char *text)
{
    g_string_append(document->out, "<p>");
    if (label)
        add_line(document, "b", label);
    add_element(document, "", "span", text);
    g_string_append(document->out, "</p>\n");
}

static void command(Document *document, const char *text)
{
    add_line(document, "pre", text);
}

static const char *class_of(const DocumentColumn *column)
{
    static const char *const classes[] = {[DOCUMENT_TEXT] = "",
                                          [DOCUMENT_NUMBER] = " class=\"number\"",
                                          [DOCUMENT_KEY] = " class=\"key\""};
    return classes[column->kind];
}

static void begin_table(Document *document, const DocumentColumn *columns)
{
    g_string_append(document->out, "<table>\n<thead><tr>");
    for (const DocumentColumn *column = columns; column->title; column++)
        add_element(document, class_of(column), "th", column->title);
    g_string_append(document->out, "</tr></thead>\n");
}

static void row(Document *document, const DocumentColumn *columns, const char *const *cells)
{
    g_string_append(document->out, "<tr>");
    for (const DocumentColumn *column = columns; column->title; column++)
        add_element(document, class_of(column), "td", *cells++);
    g_string_append(document->out, "</tr>\n");
}

static void end_table(Document *document)
{
    g_string_append(document->out, "</table>\n");
}

typedef struct {
    Document *document;
    const Heat *map;
    int left; /* of the columns */
    int top;  /* of what is drawn next */
} Picture;

static int x_of(const Picture *picture, guint column)
{
    return picture->left + (WIDTH - picture->left) * (int)column / (int)picture->map->columns;
}

static void draw_box(const Picture *picture, int x, int y, int width, int height, int shade)
{
    static const char *const classes[HEAT_SHADES] = {"s0", "s1", "s2", "s3", "s4"};
    g_string_append_printf(picture->document->out,
                           "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" class=\"%s\"/>\n", x,
                           y, width, height, shade == HEAT_UNKNOWN ? "unknown" : classes[shade]);
}

static void draw_text(const Picture *picture, int x, const char *anchor, const char *text)
{
    g_autofree char *attributes = g_strdup_printf(" x=\"%d\" y=\"%d\" text-anchor=\"%s\"", x,
                                                  picture->top + TEXT_DROP, anchor);
    add_element(picture->document, attributes, "text", text);
}

static guint highest_band(const Heat *map, guint column)
{
    guint highest = 0;
    for (guint band = 1; band < map->bands->len; band++)
        if (heat_rate(map, band, column) > rate_sum(heat_rate(map, highest, column), 0))
            highest = band;
    return highest;
}

/* The shades are wide ranges, so these bars show the highest rate of each column exactly. */
static void draw_bars(Picture *picture, const char *unit)
{
    const Heat *map = picture->map;
    g_autofree char *title = g_strdup_printf("The highest rate of the lines below, in %s", unit);
    draw_text(picture, picture->left, "start", title);
    picture->top += LINE_HEIGHT + SPACE / 2;
    draw_text(picture, picture->left - SPACE, "end", format_count(map->peak).text);
    picture->top += BARS_HEIGHT;
    for (guint column = 0; column < map->columns; column++) {
        guint band = highest_band(map, column);
        double rate = heat_rate(map, band, column);
        int height = rate > 0 ? (int)ceil(BARS_HEIGHT * fmin(rate / map->peak, 1)) : 0;
        int x = x_of(picture, column);
        if (height)
            draw_box(picture, x, picture->top - height, x_of(picture, column + 1) - x, height,
                     MAX(heat_shade(map, band, column), 2));
    }
    picture->top += SPACE;
}

static void draw_band(Picture *picture, guint band)
{
    const Heat *map = picture->map;
    g_autofree char *name = heat_text_band(map, band);
    draw_text(picture, picture->left - SPACE, "end", name);
    for (guint first = 0, end = 0; first < map->columns; first = end) {
        int shade = heat_shade(map, band, first);
        while (end < map->columns && heat_shade(map, band, end) == shade)
            end++;
        int x = x_of(picture, first);
        draw_box(picture, x, picture->top, x_of(picture, end) - x, LINE_HEIGHT - 1, shade);
    }
    picture->top += LINE_HEIGHT;
}

static void draw_times(Picture *picture, GTimeZone *zone)
{
    int free_from = 0;
    for (guint column = 0; column < picture->map->columns; column++) {
        g_autofree char *time = heat_text_time(picture->map, zone, column);
        int x = x_of(picture, column);
        int end = x + SPACE + escape_width(time) * LETTER_WIDTH;
        gboolean is_round = picture->map->columns < 30 || column % 10 == 0;
        if (x < free_from || end > WIDTH || !is_round)
            continue;
        draw_box(picture, x, picture->top, 1, LINE_HEIGHT, HEAT_UNKNOWN);
        draw_text(picture, x + SPACE / 2, "start", time);
        free_from = end;
    }
    picture->top += LINE_HEIGHT + SPACE;
}

static void draw_legend(Picture *picture)
{
    int width = MIN(LEGEND_ITEM_WIDTH, (WIDTH - picture->left) / (HEAT_SHADES + 1));
    for (int shade = HEAT_UNKNOWN; shade < HEAT_SHADES; shade++) {
        int x = picture->left + (shade - HEAT_UNKNOWN) * width;
        g_autofree char *limit =
            g_strconcat("up to ", heat_shade_limit(picture->map, MAX(shade, 0)).text, NULL);
        const char *low = shade == 0 ? "none" : "no figures";
        draw_box(picture, x, picture->top, LINE_HEIGHT, LINE_HEIGHT - 1, shade);
        draw_text(picture, x + LINE_HEIGHT + SPACE / 2, "start", shade > 0 ? limit : low);
    }
    picture->top += LINE_HEIGHT;
}

static void heat_map(Document *document, const Heat *map, GTimeZone *zone, const char *unit)
{
    int letters = escape_width(format_count(map->peak).text);
    for (guint band = 0; band < map->bands->len; band++) {
        g_autofree char *name = heat_text_band(map, band);
        letters = MAX(letters, escape_width(name));
    }
    Picture picture = {document, map, MIN(letters * LETTER_WIDTH + SPACE, WIDEST_NAMES), 0};
    gssize start = (gssize)document->out->len;
    draw_bars(&picture, unit);
    for (guint band = 0; band < map->bands->len; band++)
        draw_band(&picture, band);
    draw_times(&picture, zone);
    draw_legend(&picture);
    g_autofree char *opening = g_strdup_printf(
        "<svg viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"Load by region and time\">\n", WIDTH,
        picture.top);
    g_string_append(g_string_insert(document->out, start, opening), "</svg>\n");
}

const DocumentFormat HTML_DOCUMENT = {
    .ending = ".html",
    .map_bands = 20,
    .map_columns = 160,
    .begin = begin,
    .heading = heading,
    .paragraph = paragraph,
    .command = command,
    .begin_table = begin_table,
    .row = row,
    .end_table = end_table,
    .heat_map = heat_map,
    .end = "</body>\n</html>\n",
};
