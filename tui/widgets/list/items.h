/* The data of a list: its columns and its items. */
#pragma once

#include "tui/widgets/draw.h"

enum {
    LIST_UNSHOWN = 100 /* the `minor` of a column that is never drawn */
};

typedef struct {
    char *title;
    int minor;             /* above 0, it is dropped when there is no room; the highest first */
    gboolean to_right;     /* as numbers are */
    gboolean in_bytes;     /* so that 1K is 1024 */
    gboolean is_chart;     /* it is never drawn in reverse video, which would invert its bars */
    gboolean is_cut_first; /* when there is no room, it is cut before the other columns */
    gsize least_text;      /* a filter with a shorter text does not search this column */
    int width;             /* of its widest cell */
    gboolean uniform;      /* every line has the same in it */
    guint empty_cells;     /* that are blank or "-"; 0 under a model */
    int drawn_width;       /* 0 if it was dropped */
} ListColumn;

typedef struct {
    guint64 index;   /* the owner's number for it, which is also the unsorted order */
    GStrv cells;     /* under a model, NULL until the item is drawn or selected */
    gpointer values; /* what the cells were made from, or NULL; the item frees it with g_free */
    gboolean marked;
    gboolean passes; /* the filter */
} ListItem;

/* Makes the cells of a long list only as they are needed. Its functions take an item's index. */
typedef struct ListModel ListModel;
struct ListModel {
    /* Returns a text that it has, or one that it has put in `scratch`, which is empty. */
    const char *(*text)(const ListModel *model, guint64 index, guint column, GString *scratch);
    /* Of a column that is `to_right`; NAN if it is unknown. */
    double (*number)(const ListModel *model, guint64 index, guint column);
};

typedef struct {
    GArray *columns;    /* of ListColumn */
    GPtrArray *items;   /* of ListItem */
    GPtrArray *ordered; /* the same, sorted */
    GPtrArray *shown;   /* those of them that pass the filter */
    guint cursor;       /* in `shown` */
    guint top;
    Rect area; /* where the lines were last drawn */

    guint key_column;     /* names an item, so that the cursor stays on it when the items change */
    char *anchor;         /* that name, for the item that the cursor was last put on */
    guint64 anchor_index; /* the index that it had then */
    int sort_column;      /* -1 for the owner's order */
    gboolean reversed;
    char *filter; /* NULL for none */
    Style mark_style;
    const ListModel *model; /* borrowed; may be NULL */
    GString *scratch;
} List;

ListColumn *list_column(const List *list, guint index);

/* The item at a position in `shown`, with its cells made. */
const ListItem *list_shown(const List *list, guint position);
/* NULL if nothing is shown. */
const ListItem *list_selected(const List *list);
/* One cell, without making the others. The text is valid until the next call. */
const char *list_text(const List *list, const ListItem *item, guint column);
/* NAN if the cell is not a number. */
double list_number(const List *list, const ListItem *item, guint column);
