/* Each line is copied to the end of the fields' text, and is cut up there once its line feed has come. So no byte is
 * searched twice, however the input is split. The first line stays at the start of the text. */
#include "wire/head.h"

#include "ascii.h"
#include "wire/framing.h"
#include <string.h>
#include <weft/error.h>

static int refuse(weft__head *head, const char *problem)
{
    if (head->kind == WEFT__REQUEST && !head->status)
        head->status = 400;
    head->problem = problem;
    return WEFT_EHTTP;
}

static char *skip_blanks(char *at, const char *end)
{
    while (at < end && weft__is_blank(*at))
        at++;
    return at;
}

static char *trim_end(const char *start, char *end)
{
    while (end > start && weft__is_blank(end[-1]))
        end--;
    return end;
}

/* Whether the first line can still turn out well. A peer with another protocol may never send a line feed. */
static bool begins_well(const weft__head *head, const char *line, size_t size)
{
    static const char *const prefixes[] = {"", "H", "HT", "HTT", "HTTP"};
    size_t known = size < 4 ? size : 4;
    if (line[0] == '\r' || line[0] == '\n')
        return true;
    return head->kind == WEFT__REQUEST ? weft__is_token(line, 1)
                                       : weft__bytes_are((weft__bytes){line, known}, prefixes[known]);
}

/* In the functions for one line, `end` points at a NUL, and there is none before it. */

static int parse_request_line(weft__head *head, char *line, const char *end)
{
    char *target = strchr(line, ' ');
    if (!target || !weft__is_token(line, (size_t)(target - line)))
        return refuse(head, "a malformed request line");
    *target++ = '\0';

    char *version = target;
    while ((unsigned char)*version > ' ' && *version != 0x7f)
        version++;
    if (version == target || end - version != 9 || memcmp(version, " HTTP/", 6) || !is_digit(version[6]) ||
        version[7] != '.' || !is_digit(version[8]))
        return refuse(head, "a malformed request line");
    if (version[6] != '1') {
        head->status = 505;
        return refuse(head, "a version other than HTTP/1");
    }
    head->minor = version[8] != '0';
    *version = '\0';
    return 0;
}

/* Leaves only the reason in `line`. A version that is missing or odd counts as 1.0, which promises the least. */
static int parse_status_line(weft__head *head, char *line, char *end)
{
    if (end - line < 4 || !weft__bytes_are((weft__bytes){line, 4}, "HTTP"))
        return refuse(head, "a message that is not HTTP");
    char *at = line + 4;
    if (*at == '/') {
        head->minor = at[1] == '1' && at[2] == '.' && is_digit(at[3]) && at[3] != '0';
        for (at++; is_digit(*at) || *at == '.';)
            at++;
    }
    char *code = skip_blanks(at, end);
    if (code == at || !is_digit(code[0]) || code[0] == '0' || !is_digit(code[1]) || !is_digit(code[2]) ||
        is_digit(code[3]))
        return refuse(head, "a malformed status line");
    head->status = (code[0] - '0') * 100 + (code[1] - '0') * 10 + (code[2] - '0');

    char *reason = skip_blanks(code + 3, end);
    size_t size = (size_t)(trim_end(reason, end) - reason);
    memmove(line, reason, size);
    line[size] = '\0';
    return 0;
}

static int parse_field(weft__head *head, char *line, char *end)
{
    const char *text = head->fields.block;
    bool strict = head->kind == WEFT__REQUEST;
    char *name = skip_blanks(line, end);
    end = trim_end(name, end);
    if (name > line && strict)
        return refuse(head, "a folded header");
    if (name > line && head->fields.count) {
        weft__fields_unfold(&head->fields, (size_t)(name - text), (size_t)(end - name));
        return 0;
    }

    char *colon = memchr(name, ':', (size_t)(end - name));
    if (!colon)
        return refuse(head, "a header without a colon");
    char *value = skip_blanks(colon + 1, end);
    if (strict && !weft__is_token(name, (size_t)(colon - name)))
        return refuse(head, "an invalid header name");
    if (strict && !weft__is_field_value(value, (size_t)(end - value)))
        return refuse(head, "a control character in a header");
    return weft__fields_index(&head->fields, (size_t)(name - text), (size_t)(trim_end(name, colon) - name),
                              (size_t)(value - text), (size_t)(end - value));
}

static const char *check_host(const weft__head *head)
{
    size_t index = 0;
    const char *host = weft__fields_next(&head->fields, "Host", &index);
    if (!host)
        return head->minor ? "no Host" : NULL;
    if (strpbrk(host, " \t\"#/<>?@\\^`{|}"))
        return "an invalid Host";
    return weft__fields_next(&head->fields, "Host", &index) ? "more than one Host" : NULL;
}

static int finish(weft__head *head)
{
    const char *problem;
    if (head->kind == WEFT__REQUEST) {
        head->method = head->fields.block;
        head->target = head->method + strlen(head->method) + 1;
        problem = check_host(head);
        if (!problem)
            problem = weft__frame_request(head);
    } else {
        head->reason = head->fields.block;
        problem = weft__frame_response(head);
    }
    return problem ? refuse(head, problem) : 0;
}

/* Parses the last line of the text, which ends in its line feed. Returns what weft__head_parse() does. */
static int parse_line(weft__head *head)
{
    char *line = head->fields.block + head->line, *end = head->fields.block + head->fields.used - 1;
    bool strict = head->kind == WEFT__REQUEST;
    if (strict && (end == line || *--end != '\r'))
        return refuse(head, "a line feed without a carriage return");
    while (!strict && end > line && end[-1] == '\r')
        end--;
    *end = '\0';

    if (end == line) {
        if (head->started)
            return finish(head);
        weft__fields_clear(&head->fields); /* Some peers end the body before with a spare line break. */
        return WEFT_EAGAIN;
    }

    while (!strict && head->started && *line == '\r')
        line++; /* Some servers have their line breaks the wrong way round. */

    /* No value keeps a carriage return, so none can split a message that it is copied into. */
    for (char *odd = line; (odd = strchrnul(odd, '\r')) < end; *odd = ' ')
        if (strict || !*odd)
            return refuse(head, "a control character in the head");

    int error = head->started ? parse_field(head, line, end)
                : strict      ? parse_request_line(head, line, end)
                              : parse_status_line(head, line, end);
    head->started = true;
    head->line = head->fields.used;
    return error ? error : WEFT_EAGAIN;
}

void weft__head_start(weft__head *head, weft__head_kind kind, size_t limit)
{
    if (!limit)
        limit = kind == WEFT__REQUEST ? WEFT__REQUEST_HEAD_LIMIT : WEFT__RESPONSE_HEAD_LIMIT;
    *head = (weft__head){.fields = head->fields, .kind = kind, .limit = limit};
    weft__fields_clear(&head->fields);
}

int weft__head_parse(weft__head *head, weft__bytes *input)
{
    int result = WEFT_EAGAIN;
    while (result == WEFT_EAGAIN && input->size) {
        size_t room = head->limit - head->size;
        if (!room) {
            if (head->kind == WEFT__REQUEST)
                head->status = head->started ? 431 : 414;
            head->problem = "a head that is too large";
            return WEFT_ETOOLARGE;
        }
        size_t size = input->size < room ? input->size : room;
        const char *feed = memchr(input->data, '\n', size);
        if (feed)
            size = (size_t)(feed + 1 - input->data);
        int error = weft__fields_append(&head->fields, input->data, size);
        if (error)
            return error;
        head->size += size;
        *input = (weft__bytes){input->data + size, input->size - size};

        if (!head->started && !begins_well(head, head->fields.block, head->fields.used))
            return refuse(head, "a message that is not HTTP");
        if (feed)
            result = parse_line(head);
    }
    return result;
}

void weft__head_free(weft__head *head)
{
    weft__fields_free(&head->fields);
}
