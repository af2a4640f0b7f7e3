/* One JSON object for each row. */
#include <jansson.h>
#include <stdlib.h>

#include "keys/escape.h"
#include "tui/commands/format.h"

/* Escaped text is always valid UTF-8. */
static json_t *string_of(const GString *text)
{
    return json_stringn_nocheck(text->str, text->len);
}

static json_t *fields_of(const Scheme *scheme, const Record *record, GString *scratch)
{
    json_t *object = json_object();
    for (int i = 0; i < scheme->field_count; i++) {
        const Value *value = record_get(record, i);
        json_t *member = json_null();
        if (value && scheme->fields[i].type == FIELD_INT) {
            member = json_integer(value->low);
        } else if (value) {
            scheme_append_value(scheme, i, value, g_string_truncate(scratch, 0));
            member = string_of(scratch);
        }
        json_object_set_new_nocheck(object, scheme->fields[i].name, member);
    }
    return object;
}

static json_t *cells_of(const Row *row, GString *scratch)
{
    json_t *object = json_object();
    for (guint i = 0; i < row->cell_count; i++) {
        escape_append(g_string_truncate(scratch, 0), row->cells[i].value, ESCAPE_VALUE);
        json_t *value = string_of(scratch);
        escape_append(g_string_truncate(scratch, 0), row->cells[i].column, ESCAPE_VALUE);
        json_object_set_new_nocheck(object, scratch->str, value);
    }
    return object;
}

static json_t *range_of(const Datum *datum)
{
    json_t *array = json_array();
    for (gint64 number = datum->number; number <= datum->last; number++)
        json_array_append_new(array, json_integer(number));
    return array;
}

static json_t *json_of(const Heading *heading, const Datum *datum, GString *scratch)
{
    switch (datum->type) {
    case DATUM_NULL:
        return json_null();
    case DATUM_BOOL:
        return json_boolean(datum->number);
    case DATUM_NUMBER:
        return json_integer(datum->number);
    case DATUM_RANGE:
        return range_of(datum);
    case DATUM_FIELDS:
        return fields_of(heading->scheme, datum->record, scratch);
    case DATUM_CELLS:
        return cells_of(datum->row, scratch);
    default:
        grid_append_datum(g_string_truncate(scratch, 0), datum);
        return string_of(scratch);
    }
}

static void write_row(Output *output, const Datum *data)
{
    const Heading *heading = &output->grid->heading;
    g_autoptr(GString) scratch = g_string_sized_new(64);
    json_auto_t *object = json_object();
    for (const JobColumn *column = heading->columns; column->name; column++)
        json_object_set_new_nocheck(object, column->name, json_of(heading, data++, scratch));
    char *line = json_dumps(object, JSON_COMPACT);
    (void)fputs(line, output->stream);
    (void)putc('\n', output->stream);
    free(line);
}

const Format JSONL_FORMAT = {write_row, NULL};
