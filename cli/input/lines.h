/* Splits decoded text into lines, ended by LF, CRLF or CR, with bounded lookahead. A caller can rewind to a saved
 * position. */
#ifndef WEFT_CLI_INPUT_LINES_H
#define WEFT_CLI_INPUT_LINES_H

#include "input/decoder.h"

/** A format samples at most this many rows to detect a list's layout. */
#define SAMPLE_ROWS 1000

typedef struct {
    int64_t number;
    const char *text;           /* valid UTF-8, whatever the problem; lasts until the next line is read */
    size_t length;              /* of `text` */
    const char *previous_break; /* what ended the line before */
    const char *problem;        /* NULL, or why `text` is not what the file has */
} list_line;

typedef struct {
    uint64_t offset;
    int64_t lines_before;
    bool after_cr;     /* an LF that comes next belongs to the last break */
    bool in_long_line; /* the rest of a line that was refused is still to be skipped */
} line_position;

typedef struct {
    list_decoder decoder;
    strbuf window;
    uint64_t window_offset;
    line_position position;
    const line_position *held; /* if set, the text from here on is kept, so `position` may be set back to it */
    bool sampling;
    strbuf text, undecodable;
} line_reader;

void lines_open(line_reader *lines, const char *path, const input_options *options);

/** Returns false when there are no more lines; lines_status() says why. */
bool lines_next(line_reader *lines, list_line *line);

/** INPUT_ROW means that only a sample has ended. */
input_status lines_status(const line_reader *lines);

/* For a format whose rows are not lines. */

/** The text that has arrived and has not been read. A NUL follows it. */
strview lines_unread(const line_reader *lines);

/** Waits for more text, except while sampling. Returns false if there is none. */
bool lines_read_more(line_reader *lines);

/** Skips `length` bytes of the unread text, and counts their lines. */
void lines_skip(line_reader *lines, size_t length);

/** Validates `raw`, which the caller has collected from the unread text, and sets the text and the problem of
 *  `line`. */
void lines_check_text(line_reader *lines, strview raw, list_line *line);

/** The problem of a row that has bytes which are not valid in the encoding. */
const char *lines_undecodable(line_reader *lines);

/** Reads a sample with lines_next(), and returns whether it has seen enough. With `last`, no larger one follows. */
typedef bool sample_parser(void *arg, bool last);

/** Offers `parse_sample` the lines that can be had without waiting, then more as they arrive, and consumes none of
 * them. Returns false if the source stopped or failed first. */
bool lines_sample(line_reader *lines, sample_parser *parse_sample, void *arg);

void lines_close(line_reader *lines);

#endif
