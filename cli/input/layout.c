/* The sample is split with each delimiter in turn, and the reading that looks most like a table wins. */
#include "layout.h"

#include <string.h>

/* A title row can hold a URL, so a header that names its URL column is looked for this far down. */
#define MAX_TITLE_ROWS 30

typedef struct {
    table_layout layout;
    const input *in;
    bool has_url[SAMPLE_ROWS];
    size_t usual_count, usual_extent, usual_filled; /* of a row of data */
    size_t regular;                                 /* how many records have the usual count of cells */
} table_reading;

static void read_sample(table_layout *layout, line_reader *lines)
{
    line_position start = lines->position;
    record_reader reader;
    records_open(&reader, lines, layout->delimiter);
    layout->sample = allocated(calloc(SAMPLE_ROWS, sizeof *layout->sample));
    while (layout->sampled < SAMPLE_ROWS && records_next(&reader, &layout->sample[layout->sampled]))
        layout->sampled++;
    records_close(&reader);
    lines->position = start;
}

void layout_free(table_layout *layout)
{
    for (size_t i = 0; layout->sample && i < SAMPLE_ROWS; i++)
        record_free(&layout->sample[i]);
    free(layout->sample);
    *layout = (table_layout){0};
}

bool is_comment(const table_record *record)
{
    return record->filled == 1 && record->extent == 1 && without_comment(record_cell(record, 0)).length == 0;
}

/* Names such as "user.id" pass for bare URLs, so those count only in a column of full ones, if there is any. */
static void find_urls(table_reading *reading)
{
    const table_layout *layout = &reading->layout;
    bool has_full_url[MAX_COLUMNS] = {0};
    bool any_full_url = false;
    for (value_kind wanted = VALUE_FULL_URL; wanted >= VALUE_BARE_URL; wanted--) {
        for (size_t i = 0; i < layout->sampled; i++) {
            const table_record *record = &layout->sample[i];
            for (size_t c = 0; c < record->extent && c < MAX_COLUMNS; c++) {
                const char *cell = record_cell(record, c);
                bool counts = wanted == VALUE_FULL_URL ? strstr(cell, "://") != NULL
                                                       : !reading->has_url[i] && (has_full_url[c] || !any_full_url);
                if (!counts || kind_of_value(cell) != wanted || kind_of_wanted_name(reading->in, cell) == NAME_IS_URL)
                    continue;
                reading->has_url[i] = true;
                has_full_url[c] |= wanted == VALUE_FULL_URL;
                any_full_url |= wanted == VALUE_FULL_URL;
            }
        }
    }
}

/* Takes the commonest count of cells, among the records with a URL if there are any. */
static void find_usual_shape(table_reading *reading)
{
    const table_layout *layout = &reading->layout;
    bool any_url = memchr(reading->has_url, true, layout->sampled) != NULL;
    uint16_t votes[MAX_COLUMNS + 1] = {0};
    size_t most = 0;
    for (size_t i = 0; i < layout->sampled; i++) {
        const table_record *record = &layout->sample[i];
        if (record->unsplit || (any_url && !reading->has_url[i]))
            continue;
        size_t tally = ++votes[record->count < MAX_COLUMNS ? record->count : MAX_COLUMNS];
        if (tally >= most) {
            most = tally;
            reading->usual_count = record->count;
            reading->usual_extent = record->extent;
            reading->usual_filled = record->filled;
        }
    }
    for (size_t i = 0; i < layout->sampled; i++)
        reading->regular += layout->sample[i].count == reading->usual_count;
}

static name_kind best_name(const table_reading *reading, const table_record *record, size_t *column)
{
    name_kind best = NAME_OTHER;
    for (size_t c = 0; c < record->extent; c++) {
        name_kind kind = kind_of_wanted_name(reading->in, record_cell(record, c));
        if (kind > best) {
            best = kind;
            *column = c;
        }
    }
    return best;
}

/* 0 for what can only be a title. A title is narrower than the rows, or leaves most of its cells empty. */
static int header_score(const table_reading *reading, const table_record *record)
{
    size_t column = 0;
    name_kind name = best_name(reading, record, &column);
    if (record->unsplit || is_comment(record))
        return 0;
    bool wide = record->count >= reading->usual_extent;
    bool full = (record->filled > 1 || reading->usual_extent == 1) && 2 * record->filled >= reading->usual_filled;
    if (wide && full)
        return name == NAME_OTHER ? 3 : 3 + (int)name;
    if (name == NAME_IS_URL)
        return full ? 4 : 2;
    return (wide && record->extent > 1) || (full && name != NAME_OTHER);
}

/* Whether the records above `index` are titles although one has a URL: none is shaped like the rows below. */
static bool only_titles_above(const table_reading *reading, size_t index)
{
    const table_record *sample = reading->layout.sample;
    size_t column = 0;
    if (best_name(reading, &sample[index], &column) == NAME_OTHER || index + 1 == reading->layout.sampled ||
        kind_of_value(record_cell(&sample[index + 1], column)) < VALUE_BARE_URL)
        return false;
    bool set_apart = sample[index].line > sample[index - 1].line + 1;
    for (size_t i = 0; i < index; i++)
        if (kind_of_value(record_cell(&sample[i], column)) >= VALUE_BARE_URL &&
            (column == 0 || (!set_apart && sample[i].extent >= sample[index].extent) || i > 3))
            return false;
    return true;
}

/* Of equals the first wins: a row mistaken for data is reported as invalid, but one mistaken for a title is lost. */
static void find_header(table_reading *reading)
{
    table_layout *layout = &reading->layout;
    size_t first_url = layout->sampled;
    int best = 0;
    for (size_t i = 0; i < layout->sampled && (i < first_url || i < MAX_TITLE_ROWS); i++) {
        const table_record *record = &layout->sample[i];
        size_t column = 0;
        if (reading->has_url[i] && i < first_url)
            first_url = i;
        if (reading->has_url[i] || (i > first_url && !only_titles_above(reading, i)))
            continue;
        int score = header_score(reading, record);
        /* Below a fair header, "home page" is more likely a value than a name, unless the URLs start right there. */
        if (best >= 3 && best_name(reading, record, &column) == NAME_SUGGESTS_URL &&
            (i + 1 == layout->sampled || kind_of_value(record_cell(&layout->sample[i + 1], column)) < VALUE_BARE_URL))
            continue;
        if (score > best) {
            best = score;
            layout->header = record;
            layout->first_row = i + 1;
        }
    }
    while (!layout->header && layout->first_row < first_url && first_url < layout->sampled &&
           layout->sample[layout->first_row].filled == 1 && !layout->sample[layout->first_row].problem)
        layout->first_row++;
}

static void take_header_at(table_layout *layout, size_t line)
{
    while (layout->first_row < layout->sampled && layout->sample[layout->first_row].line < (int64_t)line)
        layout->first_row++;
    if (layout->first_row < layout->sampled)
        layout->header = &layout->sample[layout->first_row++];
}

static void make_reading(table_reading *reading, input *in, char delimiter)
{
    *reading = (table_reading){.layout.delimiter = delimiter, .in = in};
    table_layout *layout = &reading->layout;
    read_sample(layout, &in->lines);
    find_urls(reading);
    find_usual_shape(reading);
    if (in->options.header_line)
        take_header_at(layout, in->options.header_line);
    else if (!in->options.no_header)
        find_header(reading);
    layout->width = layout->header ? layout->header->count : reading->usual_count;
}

/* Above 0 if `a` looks more like a table than `b`. */
static int compare_readings(const table_reading *a, const table_reading *b)
{
    size_t merits[2][5] = {0};
    for (int side = 0; side < 2; side++) {
        const table_reading *reading = side ? b : a;
        const table_layout *layout = &reading->layout;
        size_t column = 0;
        if (layout->width < 2)
            continue;
        merits[side][0] = layout->header && best_name(reading, layout->header, &column) == NAME_IS_URL;
        merits[side][1] = reading->usual_count > 1;
        merits[side][2] = layout->header != NULL;
        merits[side][3] = reading->regular;
        merits[side][4] = layout->delimiter == '\t' ? SIZE_MAX : layout->header ? layout->width : 1;
    }
    for (size_t i = 0; i < sizeof merits[0] / sizeof merits[0][0]; i++)
        if (merits[0][i] != merits[1][i])
            return merits[0][i] > merits[1][i] ? 1 : -1;
    return 0;
}

void layout_find(table_layout *layout, input *in, char delimiter)
{
    table_reading best;
    make_reading(&best, in, (char)(delimiter ? delimiter : in->usual_delimiter));
    for (const char *other = ",;\t|"; !delimiter && *other; other++) {
        if (*other == in->usual_delimiter || !memchr(in->lines.window.data, *other, in->lines.window.length))
            continue;
        table_reading next;
        make_reading(&next, in, *other);
        int order = compare_readings(&next, &best);
        if (order == 0 && next.layout.width > 1)
            best.layout.rival = *other;
        layout_free(order > 0 ? &best.layout : &next.layout);
        if (order > 0)
            best = next;
    }
    /* Under a header of one name, a comma is part of the value, unless the rows merely end in one. */
    bool padded = best.usual_count > 1 && best.usual_extent == 1;
    if (!delimiter && best.layout.header && best.layout.width == 1 && !padded && best.layout.delimiter != '\t') {
        layout_free(&best.layout);
        make_reading(&best, in, NO_CHARACTER);
    }
    *layout = best.layout;
}
