#include "input/lines.h"

#include <string.h>

/* In bytes. The usual sample holds SAMPLE_ROWS ordinary rows. The largest holds a header and a row of the greatest
 * length, with room to spare. */
#define SAMPLE_SIZE ((size_t)256 * 1024)
#define MAX_SAMPLE_SIZE (3 * INPUT_MAX_ROW)
#define MAX_LONG_LINE_SHOWN 200

void lines_open(line_reader *lines, const char *path, const input_options *options)
{
    *lines = (line_reader){0};
    strbuf_room(&lines->window, 0);
    decoder_open(&lines->decoder, path, options);
}

input_status lines_status(const line_reader *lines)
{
    return lines->decoder.source->status;
}

static bool extend_window(line_reader *lines, bool may_wait)
{
    uint64_t needed_from = lines->held ? lines->held->offset : lines->position.offset;
    strbuf_drop_front(&lines->window, (size_t)(needed_from - lines->window_offset));
    lines->window_offset = needed_from;
    return decoder_read(&lines->decoder, &lines->window, may_wait);
}

strview lines_unread(const line_reader *lines)
{
    size_t start = (size_t)(lines->position.offset - lines->window_offset);
    return (strview){lines->window.data + start, lines->window.length - start};
}

bool lines_read_more(line_reader *lines)
{
    return !lines->sampling && extend_window(lines, true);
}

/* Finds the length of the next line, or of more of it than is allowed. Returns false if there is no whole line. */
static bool measure(line_reader *lines, size_t *length)
{
    size_t end = 0;
    do {
        strview rest = lines_unread(lines);
        while ((end += strcspn(rest.data + end, "\r\n")) < rest.length && rest.data[end] == '\0')
            end++;
        *length = end;
        if (end < rest.length || end > INPUT_MAX_ROW)
            return true;
    } while (lines_read_more(lines));
    return end > 0 && lines_status(lines) == INPUT_END;
}

static void consume(line_reader *lines, size_t length)
{
    strview rest = lines_unread(lines);
    line_position *position = &lines->position;
    position->in_long_line = length == rest.length;
    position->after_cr = rest.data[length] == '\r';
    position->offset += length + !position->in_long_line;
}

/* The LF of a CRLF is taken with the next line, since waiting for it would hold up a line that ends in CR alone. */
static const char *finish_break(line_reader *lines)
{
    if (!lines->position.after_cr)
        return "\n";
    while (lines_unread(lines).length == 0 && lines_read_more(lines))
        continue;
    if (lines_unread(lines).data[0] != '\n')
        return "\r";
    lines->position.offset++;
    lines->position.after_cr = false;
    return "\r\n";
}

/* The size of the invalid sequence or NUL at `bytes`, or 0 if it is text. iconv lets code points past U+10FFFF
 * through. */
static size_t invalid_size(const unsigned char *bytes)
{
    if (bytes[0] != 0 && (bytes[0] < 0xF4 || (bytes[0] == 0xF4 && bytes[1] < 0x90)))
        return 0;
    size_t size = 1;
    while ((bytes[size] & 0xC0) == 0x80)
        size++;
    return size;
}

const char *lines_undecodable(line_reader *lines)
{
    if (lines->undecodable.length == 0)
        strbuf_printf(&lines->undecodable,
                      "the text is not valid %s; name its encoding with --encoding, such as windows-1252",
                      lines->decoder.encoding);
    return lines->undecodable.data;
}

static const char *copy_text(line_reader *lines, strview raw)
{
    const char *problem = NULL;
    size_t copied = 0;
    strbuf_resize(&lines->text, 0);
    for (size_t i = 0; i < raw.length; i++) {
        size_t size = invalid_size((const unsigned char *)raw.data + i);
        if (size == 0)
            continue;
        problem = raw.data[i] ? lines_undecodable(lines) : "the line has a NUL byte in it";
        strbuf_add(&lines->text, raw.data + copied, i - copied);
        strbuf_add_string(&lines->text, "\uFFFD");
        copied = i + size;
        i = copied - 1;
    }
    strbuf_add(&lines->text, raw.data + copied, raw.length - copied);
    return problem;
}

void lines_check_text(line_reader *lines, strview raw, list_line *line)
{
    bool too_long = raw.length > INPUT_MAX_ROW;
    line->problem = copy_text(lines, too_long ? strview_cut(raw, MAX_LONG_LINE_SHOWN) : raw);
    if (too_long)
        line->problem = "the line is longer than 1 MiB";
    line->text = lines->text.data;
    line->length = lines->text.length;
}

void lines_skip(line_reader *lines, size_t length)
{
    line_position *position = &lines->position;
    const char *text = lines_unread(lines).data;
    for (size_t i = 0; i < length; i++) {
        position->lines_before += text[i] == '\r' || (text[i] == '\n' && !position->after_cr);
        position->after_cr = text[i] == '\r';
    }
    position->offset += length;
}

static bool is_binary(strview first_line)
{
    for (size_t i = 0; i < first_line.length; i++)
        if ((unsigned char)first_line.data[i] < '\a')
            return true;
    return false;
}

bool lines_next(line_reader *lines, list_line *line)
{
    size_t length = 0;
    while (lines->position.in_long_line) {
        if (!measure(lines, &length))
            return false;
        consume(lines, length);
    }
    line->previous_break = finish_break(lines);
    if (!measure(lines, &length))
        return false;

    strview raw = {lines_unread(lines).data, length};
    if (lines->position.lines_before == 0 && is_binary(raw))
        return source_fail(lines->decoder.source,
                           "this is a binary file, not a list; if it is UTF-16 with no BOM, add --encoding UTF-16LE");
    if (length <= INPUT_MAX_ROW && starts_with(raw.data, "\uFEFF")) /* on any line, since files get joined */
        raw = (strview){raw.data + 3, raw.length - 3};
    lines_check_text(lines, raw, line);
    line->number = ++lines->position.lines_before;
    consume(lines, length);
    return true;
}

bool lines_sample(line_reader *lines, sample_parser *parse_sample, void *arg)
{
    line_position start = lines->position;
    for (size_t wanted = SAMPLE_SIZE;; wanted = SAMPLE_SIZE + lines->window.length) {
        while (lines->window.length < wanted && extend_window(lines, false))
            continue;
        bool last = lines_status(lines) == INPUT_END || lines->window.length >= MAX_SAMPLE_SIZE;
        lines->sampling = true;
        bool enough = parse_sample(arg, last);
        lines->sampling = false;
        lines->position = start;
        if (enough || (last && lines_status(lines) != INPUT_FAILED))
            return true;
        if (!extend_window(lines, true) && lines_status(lines) != INPUT_END)
            return false;
    }
}

void lines_close(line_reader *lines)
{
    decoder_close(&lines->decoder);
    strbuf_free(&lines->window);
    strbuf_free(&lines->text);
    strbuf_free(&lines->undecodable);
}
