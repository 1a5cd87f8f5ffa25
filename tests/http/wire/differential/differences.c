#include "differences.h"

#define OK "HTTP/1.1 200 OK\r\n"
#define CHUNKED OK "Transfer-Encoding: chunked\r\n\r\n"
#define GZIPPED_HI "\x1f\x8b\x08\0\0\0\0\0\0\x03\xcb\xc8\x04\0\xac\x2a\x93\xd8\x02\0\0\0"
#define EXAMPLE(literal)             \
    {                                \
        literal, sizeof(literal) - 1 \
    }

/* Patterns for the start of any head in an answer, and for whole lines within it. */
#define HEAD_START "(^|\n\r?\n)"
#define LINES "HTTP([^\n]*[^\r\n]\r*\n)*"

#define ODD_STATUS_LINE \
    HEAD_START "HTTP([^/]|/[^1]|/1[^.]|/1\\.[^01]|/1\\.[01]([^ ]| +([^1-9 ]|[0-9]{1,2}[^0-9]|[0-9]{4})))"

#define ACCEPTS "^ok$"
#define ANYTHING ""

const difference differences[] = {
    /* weft refuses what would give a wrong result. */
    {"a compressed stream that is cut short is not the whole body", "compressed data lacks its end", ACCEPTS,
     "Encoding:", EXAMPLE(OK "Content-Encoding: gzip\r\n\r\n\x1f\x8b\x08\0\0\0\0\0\0\x03\xcb\xc8\x04")},
    {"a head that is cut short is no answer", "ended within the head", ACCEPTS, ANYTHING, EXAMPLE(OK "Content-Le")},
    {"a chunked body needs its last line feed", "ended within the body", ACCEPTS, "chunked.*\n\r$",
     EXAMPLE(CHUNKED "0\r\n\r")},
    {"of two lengths that differ, neither can be trusted", "Content-Lengths that differ", ACCEPTS, ANYTHING,
     EXAMPLE(OK "Content-Length: 1\r\nContent-Length: 2\r\n\r\nhi")},
    {"a length is not read up to the first odd character if more digits follow", "an invalid Content-Length", ACCEPTS,
     "Content-Length:[^0-9]*[0-9]+[^0-9]", EXAMPLE(OK "Content-Length: 1e1\r\n\r\n0123456789")},
    {"a lone CR in a chunk's size line may be its end, so what follows is not skipped", "a malformed chunk size",
     ACCEPTS, "\n[0-9a-f][^\n]*\r[^\r\n]", EXAMPLE(CHUNKED "2\rab\r\ncd\r\n0\r\n\r\n")},
    {"a line that starts with NUL is refused like any other that has one", "a control character in the head", ACCEPTS,
     "\1", EXAMPLE(OK "\0A: b\r\n\r\n")},
    {"an unknown Transfer-Encoding is refused also if no body follows", "unknown Transfer-Encoding", ACCEPTS,
     "\n\r?\n$", EXAMPLE(OK "Transfer-Encoding: other\r\n\r\n")},
    {"a 101 that nobody asked for is no answer", "switched protocols", ACCEPTS, ANYTHING,
     EXAMPLE("HTTP/1.1 101 Switching\r\n\r\nhi")},
    {"a 206 that nobody asked for is not the whole body", "part", ACCEPTS, "^HTTP[^\n]* 206",
     EXAMPLE("HTTP/1.1 206 Partial\r\n\r\nhi")},

    /* weft reads what libcurl refuses. */
    {"an unknown label of Content-Encoding is ignored", ACCEPTS, "Unrecognized content encoding",
     "Content-Encoding:", EXAMPLE(OK "Content-Encoding: UTF-8\r\n\r\nhi")},
    {"what trails a compressed stream is ignored", ACCEPTS, "^Failed writing|Transfer-Encoding: (Failed reading|$)",
     "Content-Encoding:", EXAMPLE(OK "Content-Encoding: gzip\r\n\r\n" GZIPPED_HI "\n")},
    {"raw deflate is recognized however it is split", ACCEPTS, "content unencoding", "deflate",
     EXAMPLE(
         OK
         "Content-Encoding: deflate\r\nTransfer-Encoding: chunked\r\n\r\n1\r\n\xcb\r\n3\r\n\xc8\x04\0\r\n0\r\n\r\n")},
    {"an odd version counts as HTTP/1.0", ACCEPTS, "^Unsupported protocol", ODD_STATUS_LINE,
     EXAMPLE("HTTP/1.2 200 OK\r\n\r\n")},
    {"blank lines before the status line are skipped", ANYTHING, ANYTHING, "(^|\n\r*\n)\r*\nHTTP",
     EXAMPLE("\r\n" OK "\r\n")},
    {"a length does not matter beside chunks or in a 204, and empty items in it are skipped", ACCEPTS,
     "Invalid Content-Length", "chunked| 204|Content-Length:[ \t]*[,\r\n\v\f]",
     EXAMPLE(OK "Content-Length: x\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n")},
    {"a line break among the trailers may have several CRs, like any other", ACCEPTS, "Malformed encoding",
     "\n0[^\n]*\n(.*\n)?[^\n]*\r\r+\n", EXAMPLE(CHUNKED "0\r\n\r\r\n")},
    {"trailers are dropped, so their characters do not matter", ACCEPTS, "Failed reading the chunked",
     "\n0+[^\n]*\n.*(\1|\r[^\n])", EXAMPLE(CHUNKED "0\r\nA\0: b\r\n\r\n")},

    /* They read the same bytes in different ways. */
    {"libcurl takes a status line that it cannot read for 200; weft reads it in any case, or refuses it", ANYTHING,
     ANYTHING, ODD_STATUS_LINE, EXAMPLE("http/1.1 404 Not Found\r\n\r\n")},
    {"a lone CR in a head is a space, or nothing at a line's start; for libcurl it ends the value or the head",
     ANYTHING, ANYTHING, HEAD_START LINES "[^\n]*\r[^\n]", EXAMPLE(OK "Probe: a\rb\r\n\r\n")},
    {"blanks around a name are not part of it", ANYTHING, ANYTHING, "(Probe|Length|Encoding)[ \t]+:|HTTP[^\n]*\n[ \t]",
     EXAMPLE(OK "Content-Length : 1\r\n\r\nhi")},
    {"a folded line is part of the value also where that frames or encodes the body", ANYTHING, ANYTHING,
     "(Content-Length|-Encoding):[^\n]*\n[ \t]", EXAMPLE(OK "Content-Length:\r\n 1\r\n\r\nhi")},
};

const size_t difference_count = sizeof differences / sizeof *differences;
