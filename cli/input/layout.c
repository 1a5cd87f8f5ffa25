/* The sample is split with each delimiter in turn, and the candidate that looks most like a table wins. */
#include "input/layout.h"

#include "base/memory.h"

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
    layout->sample = allocate(SAMPLE_ROWS * sizeof *layout->sample);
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

static bool has_url_at(const table_layout *layout, size_t index, size_t column)
{
    return index < layout->sampled && kind_of_value(record_target(&layout->sample[index], column)) >= VALUE_BARE_URL;
}

/* Names such as "user.id" pass for bare URLs, so those count only in a column of full ones, if there is any. */
static void find_urls(table_reading *reading)
{
    const table_layout *layout = &reading->layout;
    bool has_full_url[INPUT_MAX_COLUMNS] = {0};
    bool any_full_url = false;
    for (size_t i = 0; i < layout->sampled; i++) {
        const table_record *record = &layout->sample[i];
        size_t named = 0;
        bool may_be_header = best_name(reading, record, &named) == NAME_IS_URL; /* whatever it links to */
        for (size_t c = 0; c < record->extent && c < INPUT_MAX_COLUMNS; c++) {
            const char *cell = may_be_header ? record_cell(record, c) : record_target(record, c);
            if (strstr(cell, "://") && kind_of_value(cell) == VALUE_FULL_URL)
                reading->has_url[i] = has_full_url[c] = any_full_url = true;
        }
    }
    for (size_t i = 0; i < layout->sampled; i++) {
        size_t named = 0;
        if (reading->has_url[i] || best_name(reading, &layout->sample[i], &named) == NAME_IS_URL)
            continue;
        for (size_t c = 0; c < layout->sample[i].extent && c < INPUT_MAX_COLUMNS && !reading->has_url[i]; c++)
            reading->has_url[i] = (has_full_url[c] || !any_full_url) && has_url_at(layout, i, c);
    }
}

/* Takes the commonest count of cells, among the records with a URL if there are any. */
static void find_usual_shape(table_reading *reading)
{
    const table_layout *layout = &reading->layout;
    bool any_url = memchr(reading->has_url, true, layout->sampled) != NULL;
    uint16_t votes[INPUT_MAX_COLUMNS + 1] = {0};
    size_t most = 0;
    for (size_t i = 0; i < layout->sampled; i++) {
        const table_record *record = &layout->sample[i];
        if (record->unsplit || (any_url && !reading->has_url[i]))
            continue;
        size_t tally = ++votes[record->count < INPUT_MAX_COLUMNS ? record->count : INPUT_MAX_COLUMNS];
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

static bool starts_with_number(const table_record *record)
{
    const char *cell = record_cell(record, 0);
    return *cell && cell[strspn(cell, "0123456789")] == '\0';
}

/* Whether the record has a placeholder or a mistyped URL in a column where the next record has a URL. */
static bool has_failed_url(const table_layout *layout, size_t index)
{
    const table_record *record = &layout->sample[index];
    for (size_t c = 0; c < record->extent; c++)
        if (is_failed_url(record_cell(record, c)) && has_url_at(layout, index + 1, c))
            return true;
    return false;
}

/* With no header to go by, "Ann," may be a row that lacks its URL. */
static bool is_title(const table_layout *layout, size_t index)
{
    const table_record *record = &layout->sample[index];
    return record->count == 1 && !record->unsplit && !starts_with_number(record) && !has_failed_url(layout, index);
}

typedef enum { FIT_NONE, FIT_SPARSE, FIT_SPARSE_NAMED, FIT_FULL, FIT_FULL_SUGGESTIVE, FIT_FULL_NAMED } header_fit;

/* A title is narrower than the rows, or leaves most of its cells empty. */
static header_fit fit_as_header(const table_reading *reading, size_t index)
{
    const table_record *record = &reading->layout.sample[index];
    size_t column = 0;
    name_kind name = best_name(reading, record, &column);
    if (record->unsplit || is_comment(record) ||
        (name != NAME_IS_URL && (starts_with_number(record) || has_failed_url(&reading->layout, index))))
        return FIT_NONE;
    bool wide = record->count >= reading->usual_extent;
    bool full = (record->filled > 1 || reading->usual_extent == 1) && 2 * record->filled >= reading->usual_filled;
    if (name == NAME_IS_URL && !full)
        return FIT_SPARSE_NAMED;
    if (name == NAME_IS_URL)
        return wide ? FIT_FULL_NAMED : FIT_FULL_SUGGESTIVE;
    /* "Home page" is a name, and not a value, only if the URLs start right below it. */
    bool suggestive = name == NAME_SUGGESTS_URL && has_url_at(&reading->layout, index + 1, column);
    if (wide && full)
        return suggestive ? FIT_FULL_SUGGESTIVE : FIT_FULL;
    return (wide && record->extent > 1) || (full && suggestive) ? FIT_SPARSE : FIT_NONE;
}

/* Whether the record at `index` is a header although one above it has a URL, as "Site,https://example.com" has. */
static bool only_titles_above(const table_reading *reading, size_t index)
{
    const table_layout *layout = &reading->layout;
    const table_record *record = &layout->sample[index];
    size_t column = 0;
    if (best_name(reading, record, &column) == NAME_OTHER)
        return false;
    if (reading->in->options.url_template)
        return true;
    bool set_apart = record->line > record[-1].line + 1;
    size_t lookalikes = 0;
    for (size_t i = 0; i < index; i++) {
        if (!has_url_at(layout, i, column))
            continue;
        if (column == 0 || ++lookalikes > 1 || (!set_apart && layout->sample[i].extent >= record->extent))
            return false;
    }
    return has_url_at(layout, index + 1, column);
}

/* On a tie the earlier record wins: a title mistaken for data is reported as invalid, but data mistaken for a title is
 * lost. */
static void find_header(table_reading *reading)
{
    table_layout *layout = &reading->layout;
    bool below_url = false;
    header_fit best = FIT_NONE;
    for (size_t i = 0; i < layout->sampled && (!below_url || i < MAX_TITLE_ROWS); i++) {
        below_url |= reading->has_url[i];
        if (reading->has_url[i] || (below_url && !only_titles_above(reading, i)))
            continue;
        header_fit fit = fit_as_header(reading, i);
        if (fit > best) {
            best = fit;
            layout->header = &layout->sample[i];
            layout->first_row = i + 1;
        }
    }
    for (size_t i = 0; !layout->header && below_url && !reading->has_url[i] && is_title(layout, i); i++)
        layout->first_row = i + 1;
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

enum { MERITS = 5 };

/* Scores how much a candidate looks like a table, with the most important score first. A single column scores
 * nothing. */
static void list_merits(const table_reading *reading, size_t merits[MERITS])
{
    const table_layout *layout = &reading->layout;
    size_t column = 0;
    if (layout->width < 2)
        return;
    merits[0] = layout->header && best_name(reading, layout->header, &column) == NAME_IS_URL;
    merits[1] = reading->usual_count > 1;
    merits[2] = layout->header != NULL;
    merits[3] = reading->regular;
    merits[4] = layout->header ? layout->width : 1;
    if (layout->delimiter == '\t') /* no URL contains a tab, so it is surely a delimiter */
        merits[4] = SIZE_MAX;
}

/* Above 0 if `a` is the better. */
static int compare_readings(const table_reading *a, const table_reading *b)
{
    size_t of_a[MERITS] = {0};
    size_t of_b[MERITS] = {0};
    list_merits(a, of_a);
    list_merits(b, of_b);
    for (size_t i = 0; i < MERITS; i++)
        if (of_a[i] != of_b[i])
            return of_a[i] > of_b[i] ? 1 : -1;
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
