/* weft_url_parse(): checks the length, strips white space and provides a buffer, and then runs the parser. */
#include "url/host.h"
#include "url/parse.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Reads from a copy in `out` that has no tabs or line breaks. */
static void drop_line_breaks(parser *p, char *out)
{
    const char *at = p->at;
    for (p->at = out; at < p->end; at++)
        if (*at != '\t' && *at != '\n' && *at != '\r')
            *out++ = *at;
    p->end = out;
}

static int prepare_and_parse(parser *p, const weft_url *base, unsigned flags, weft_url **url)
{
    size_t size = (size_t)(p->end - p->at);
    if (size > WEFT_URL_MAX_LENGTH)
        return -ENAMETOOLONG;
    bool has_line_breaks = strpbrk(p->at, "\t\n\r");
    if (has_line_breaks && !(flags & WEFT_URL_DROP_LINE_BREAKS)) {
        p->problem = "the URL has a tab or a line break in it";
        return -EINVAL;
    }
    while (p->at < p->end && (unsigned char)*p->at <= ' ')
        p->at++;
    while (p->at < p->end && (unsigned char)p->end[-1] <= ' ')
        p->end--;

    char small[1536];
    size_t room = (base ? base->size : 0) + 3 * size + HOST_MAX_GROWTH + sizeof "https:///";
    char *buffer = room + size <= sizeof small ? small : malloc(room + size);
    if (!buffer)
        return -ENOMEM;
    if (has_line_breaks)
        drop_line_breaks(p, buffer + room);
    p->url.text = p->out = buffer;
    int error = weft__url_read(p, base, url);
    if (buffer != small)
        free(buffer);
    return error;
}

int weft_url_parse(const char *text, const weft_url *base, unsigned flags, weft_url **url, const char **problem)
{
    parser p = {.at = text, .end = text + strnlen(text, WEFT_URL_MAX_LENGTH + 1)};
    *url = NULL;
    int error = prepare_and_parse(&p, base, flags, url);
    if (problem)
        *problem = error == -ENOMEM         ? "out of memory"
                   : error == -ENAMETOOLONG ? "the URL is longer than 65536 bytes"
                                            : p.problem;
    return error;
}
