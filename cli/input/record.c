#include "input/record.h"

#include "base/memory.h"

#include <stdlib.h>

void record_add_cell(table_record *record, strview cell)
{
    if (record->count == record->capacity) {
        record->capacity = 2 * record->capacity + 8;
        record->cells = allocated(reallocarray(record->cells, record->capacity, sizeof *record->cells));
    }
    record->cells[record->count].link = 0;
    record->cells[record->count++].text = record->text.length;
    strbuf_add(&record->text, cell.data, cell.length);
    strbuf_add(&record->text, "", 1);
    if (strview_trim(cell).length > 0) {
        record->extent = record->count;
        record->filled++;
    }
}

const char *record_cell(const table_record *record, size_t index)
{
    return index < record->count ? record->text.data + record->cells[index].text : "";
}

const char *record_link(const table_record *record, size_t index)
{
    return index < record->count && record->cells[index].link ? record->text.data + record->cells[index].link : NULL;
}

const char *record_target(const table_record *record, size_t index)
{
    const char *link = record_link(record, index);
    return link && *link ? link : record_cell(record, index);
}

void record_free(table_record *record)
{
    strbuf_free(&record->text);
    free(record->cells);
    *record = (table_record){0};
}
