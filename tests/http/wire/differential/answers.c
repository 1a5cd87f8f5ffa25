#include "answers.h"

#include "samples.h"
#include "support/test.h"
#include <stdlib.h>

#define ONE_OF(seed, array) (array)[random_below(seed, COUNT_OF(array))]

/* Appends `lines`, with `eol` for each line feed and after the last. */
static void append_lines(text *to, const char *lines, const char *eol)
{
    for (; *lines; lines++)
        *lines == '\n' ? append_format(to, "%s", eol) : append(to, lines, 1);
    append_format(to, "%s", eol);
}

static void append_other_headers(text *to, const char *eol, uint64_t *seed)
{
    static const char *const headers[] = {
        "Server: s",        "Connection: close", "Connection: Keep-Alive",     "Content-Type:text/html",
        "Empty:",           "Odd name: 1",       "X_[\xc3\xa9]@: \xff\x01",    "Folded: a\n\tb\n c",
        "Set-Cookie: a=b;", "Location: /else",   "Content-Encoding: identity",
    };
    for (uint32_t i = random_below(seed, 3); i > 0; i--)
        append_lines(to, ONE_OF(seed, headers), eol);
    if (random_below(seed, 200) == 0)
        append_format(to, "Set-Cookie: huge=%0*d%s", 90000, 0, eol);
}

static void append_chunks(text *to, weft__bytes data, const char *eol, uint64_t *seed)
{
    static const char *const after_size[] = {"", "", "", " ", ";a=b", " ; a=\"b c\""};
    for (size_t at = 0, size = 1; size; at += size) {
        size = at < data.size ? 1 + random_below(seed, (uint32_t)(data.size - at)) : 0;
        append_format(to, random_below(seed, 2) ? "%zx" : "%04zX", size);
        append_lines(to, ONE_OF(seed, after_size), eol);
        append(to, data.data + at, size);
        if (!size && random_below(seed, 4) == 0)
            append_lines(to, "Trailer: t", eol);
        append_lines(to, "", eol);
    }
}

size_t append_sloppy_answer(text *answer, text *body, uint64_t *seed)
{
    static const char *const eols[] = {"\r\n", "\r\n", "\n"};
    static const char *const starts[] = {
        "HTTP/1.1 200 OK",
        "HTTP/1.1 200",
        "HTTP/1.0 200 ",
        "HTTP/1.1  404 Not here",
        "HTTP/1.1 302 Found",
        "HTTP/1.1 999 \xe9",
        "HTTP/1.1 100 Continue\n\nHTTP/1.1 201 Created",
        "HTTP/1.1 103 Early Hints\nLink: <a>\n\nHTTP/1.1 500 Oops",
    };
    static const char *const probes[] = {"Probe: a b", "probe:a", "PROBE: \t a:b \t", "Probe: a\n b", "Other: a"};
    static const char *const lengths[] = {"Content-Length: %1$zu%2$s", "content-length:  0%1$zu %2$s",
                                          "Content-Length: %1$zu, %1$zu%2$s",
                                          "Content-Length: %1$zu%2$sContent-Length: %1$zu%2$s"};
    static const char *const chunked[] = {"Transfer-Encoding: chunked", "transfer-encoding:Chunked ",
                                          "Content-Length: 3\nTransfer-Encoding: chunked"};

    const char *eol = ONE_OF(seed, eols);
    bool no_content = random_below(seed, 20) == 0;
    append_lines(answer, no_content ? "HTTP/1.1 204 No Content" : ONE_OF(seed, starts), eol);
    append_other_headers(answer, eol, seed);
    append_lines(answer, ONE_OF(seed, probes), eol);

    text content = {0};
    append_prose(body, no_content ? 0 : random_below(seed, 60), seed);
    uint32_t as = no_content ? FORMATS : random_below(seed, 3 * FORMATS);
    if (as < FORMATS) {
        append_format(answer, "Content-Encoding: %s%s", labels[as], eol);
        append_compressed(&content, (format)as, bytes_of(body));
    } else {
        append(&content, body->data, body->size);
    }

    enum { LENGTH, CHUNKED, CLOSE } framing = no_content ? CLOSE : random_below(seed, 5) / 2;
    if (framing == LENGTH)
        append_format(answer, ONE_OF(seed, lengths), content.size, eol);
    if (framing == CHUNKED)
        append_lines(answer, ONE_OF(seed, chunked), eol);
    append_other_headers(answer, eol, seed);
    append_lines(answer, "", eol);

    size_t head_size = answer->size;
    if (framing == CHUNKED)
        append_chunks(answer, bytes_of(&content), eol, seed);
    else
        append(answer, content.data, content.size);
    free(content.data);
    return head_size;
}
