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
} candidate_layout;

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

static name_kind best_name(const candidate_layout *candidate, const table_record *record, size_t *column)
{
    name_kind best = NAME_OTHER;
    for (size_t c = 0; c < record->extent; c++) {
        name_kind kind = kind_of_wanted_name(candidate->in, record_cell(record, c));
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
static void find_urls(candidate_layout *candidate)
{
    const table_layout *layout = &candidate->layout;
    bool has_full_url[INPUT_MAX_COLUMNS] = {0};
    bool any_full_url = false;
    for (size_t i = 0; i < layout->sampled; i++) {
        const table_record *record = &layout->sample[i];
        size_t named = 0;
        bool may_be_header = best_name(candidate, record, &named) == NAME_IS_URL; /* whatever it links to */
        for (size_t c = 0; c < record->extent && c < INPUT_MAX_COLUMNS; c++) {
            const char *cell = may_be_header ? record_cell(record, c) : record_target(record, c);
            if (strstr(cell, "://") && kind_of_value(cell) == VALUE_FULL_URL)
                candidate->has_url[i] = has_full_url[c] = any_full_url = true;
        }
    }
    for (size_t i = 0; i < layout->sampled; i++) {
        size_t named = 0;
        if (candidate->has_url[i] || best_name(candidate, &layout->sample[i], &named) == NAME_IS_URL)
            continue;
        for (size_t c = 0; c < layout->sample[i].extent && c < INPUT_MAX_COLUMNS && !candidate->has_url[i]; c++)
            candidate->has_url[i] = (has_full_url[c] || !any_full_url) && has_url_at(layout, i, c);
    }
}

/* Takes the commonest count of cells, among the records with a URL if there are any. */
static void find_usual_shape(candidate_layout *candidate)
{
    const table_layout *layout = &candidate->layout;
    bool any_url = memchr(candidate->has_url, true, layout->sampled) != NULL;
    uint16_t votes[INPUT_MAX_COLUMNS + 1] = {0};
    size_t most = 0;
    for (size_t i = 0; i < layout->sampled; i++) {
        const table_record *record = &layout->sample[i];
        if (record->unsplit || (any_url && !candidate->has_url[i]))
            continue;
        size_t tally = ++votes[record->count < INPUT_MAX_COLUMNS ? record->count : INPUT_MAX_COLUMNS];
        if (tally >= most) {
            most = tally;
            candidate->usual_count = record->count;
            candidate->usual_extent = record->extent;
            candidate->usual_filled = record->filled;
        }
    }
    for (size_t i = 0; i < layout->sampled; i++)
        candidate->regular += layout->sample[i].count == candidate->usual_count;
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
static header_fit fit_as_header(const candidate_layout *candidate, size_t index)
{
    const table_record *record = &candidate->layout.sample[index];
    size_t column = 0;
    name_kind name = best_name(candidate, record, &column);
    if (record->unsplit || is_comment(record) ||
        (name != NAME_IS_URL && (starts_with_number(record) || has_failed_url(&candidate->layout, index))))
        return FIT_NONE;
    bool wide = record->count >= candidate->usual_extent;
    bool full = (record->filled > 1 || candidate->usual_extent == 1) && 2 * record->filled >= candidate->usual_filled;
    if (name == NAME_IS_URL && !full)
        return FIT_SPARSE_NAMED;
    if (name == NAME_IS_URL)
        return wide ? FIT_FULL_NAMED : FIT_FULL_SUGGESTIVE;
    /* "Home page" is a name, and not a value, only if the URLs start right below it. */
    bool suggestive = name == NAME_SUGGESTS_URL && has_url_at(&candidate->layout, index + 1, column);
    if (wide && full)
        return suggestive ? FIT_FULL_SUGGESTIVE : FIT_FULL;
    return (wide && record->extent > 1) || (full && suggestive) ? FIT_SPARSE : FIT_NONE;
}

/* Whether the record at `index` is a header although one above it has a URL, as "Site,https://example.com" has. */
static bool only_titles_above(const candidate_layout *candidate, size_t index)
{
    const table_layout *layout = &candidate->layout;
    const table_record *record = &layout->sample[index];
    size_t column = 0;
    if (best_name(candidate, record, &column) == NAME_OTHER)
        return false;
    if (candidate->in->options.url_template)
        return true;
    bool set_apart = record->line > record[-1].line + 1;
    size_t urls_above = 0;
    for (size_t i = 0; i < index; i++) {
        if (!has_url_at(layout, i, column))
            continue;
        if (column == 0 || ++urls_above > 1 || (!set_apart && layout->sample[i].extent >= record->extent))
            return false;
    }
    return has_url_at(layout, index + 1, column);
}

/* On a tie the earlier record wins: a title mistaken for data is reported as invalid, but data mistaken for a title is
 * lost. */
static void find_header(candidate_layout *candidate)
{
    table_layout *layout = &candidate->layout;
    bool below_url = false;
    header_fit best = FIT_NONE;
    for (size_t i = 0; i < layout->sampled && (!below_url || i < MAX_TITLE_ROWS); i++) {
        below_url |= candidate->has_url[i];
        if (candidate->has_url[i] || (below_url && !only_titles_above(candidate, i)))
            continue;
        header_fit fit = fit_as_header(candidate, i);
        if (fit > best) {
            best = fit;
            layout->header = &layout->sample[i];
            layout->first_row = i + 1;
        }
    }
    for (size_t i = 0; !layout->header && below_url && !candidate->has_url[i] && is_title(layout, i); i++)
        layout->first_row = i + 1;
}

static void take_header_at(table_layout *layout, size_t line)
{
    while (layout->first_row < layout->sampled && layout->sample[layout->first_row].line < (int64_t)line)
        layout->first_row++;
    if (layout->first_row < layout->sampled)
        layout->header = &layout->sample[layout->first_row++];
}

static void make_candidate(candidate_layout *candidate, input *in, char delimiter)
{
    *candidate = (candidate_layout){.layout.delimiter = delimiter, .in = in};
    table_layout *layout = &candidate->layout;
    read_sample(layout, &in->lines);
    find_urls(candidate);
    find_usual_shape(candidate);
    if (in->options.header_line)
        take_header_at(layout, in->options.header_line);
    else if (!in->options.no_header)
        find_header(candidate);
    layout->width = layout->header ? layout->header->count : candidate->usual_count;
}

enum { SCORES = 5 };

/* Scores how much a candidate looks like a table, with the most important score first. A single column scores
 * nothing. */
static void score_candidate(const candidate_layout *candidate, size_t scores[SCORES])
{
    const table_layout *layout = &candidate->layout;
    size_t column = 0;
    if (layout->width < 2)
        return;
    scores[0] = layout->header && best_name(candidate, layout->header, &column) == NAME_IS_URL;
    scores[1] = candidate->usual_count > 1;
    scores[2] = layout->header != NULL;
    scores[3] = candidate->regular;
    scores[4] = layout->header ? layout->width : 1;
    if (layout->delimiter == '\t') /* no URL contains a tab, so it is surely a delimiter */
        scores[4] = SIZE_MAX;
}

/* Above 0 if `a` is the better. */
static int compare_candidates(const candidate_layout *a, const candidate_layout *b)
{
    size_t of_a[SCORES] = {0};
    size_t of_b[SCORES] = {0};
    score_candidate(a, of_a);
    score_candidate(b, of_b);
    for (size_t i = 0; i < SCORES; i++)
        if (of_a[i] != of_b[i])
            return of_a[i] > of_b[i] ? 1 : -1;
    return 0;
}

void layout_find(table_layout *layout, input *in, char delimiter)
{
    candidate_layout best;
    make_candidate(&best, in, (char)(delimiter ? delimiter : in->default_delimiter));
    for (const char *other = ",;\t|"; !delimiter && *other; other++) {
        if (*other == in->default_delimiter || !memchr(in->lines.window.data, *other, in->lines.window.length))
            continue;
        candidate_layout next;
        make_candidate(&next, in, *other);
        int order = compare_candidates(&next, &best);
        if (order == 0 && next.layout.width > 1)
            best.layout.tied_delimiter = *other;
        layout_free(order > 0 ? &best.layout : &next.layout);
        if (order > 0)
            best = next;
    }
    /* Under a header of one name, a comma is part of the value, unless the rows merely end in one. */
    bool padded = best.usual_count > 1 && best.usual_extent == 1;
    if (!delimiter && best.layout.header && best.layout.width == 1 && !padded && best.layout.delimiter != '\t') {
        layout_free(&best.layout);
        make_candidate(&best, in, NO_CHARACTER);
    }
    *layout = best.layout;
}
