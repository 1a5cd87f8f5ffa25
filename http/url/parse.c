/* The URL Standard's basic parser, for http and https. It reads the parts from left to right, and writes each in its
 * normal spelling. What a relative reference leaves out is copied from the base. */
#include "url/parse.h"

#include "ascii.h"
#include "url/host.h"
#include "url/url.h"

#include <errno.h>
#include <string.h>

/* The standard's percent-encode sets. Each also has the controls, the space and all that is not ASCII. */
enum { FRAGMENT = 1, QUERY = 2, PATH = 4, USERINFO = 8, ALL = 15 };
static const uint8_t sets_of[128] = {['"'] = ALL,
                                     ['<'] = ALL,
                                     ['>'] = ALL,
                                     ['`'] = FRAGMENT | PATH | USERINFO,
                                     ['\''] = QUERY,
                                     ['#'] = QUERY | PATH | USERINFO,
                                     ['?'] = PATH | USERINFO,
                                     ['^'] = PATH | USERINFO,
                                     ['{'] = PATH | USERINFO,
                                     ['}'] = PATH | USERINFO,
                                     ['/'] = USERINFO,
                                     [':'] = USERINFO,
                                     [';'] = USERINFO,
                                     ['='] = USERINFO,
                                     ['@'] = USERINFO,
                                     ['['] = USERINFO,
                                     ['\\'] = USERINFO,
                                     [']'] = USERINFO,
                                     ['|'] = USERINFO};

static int fail(parser *p, int error, const char *problem)
{
    p->problem = problem;
    return error;
}

/* NUL at the end. */
static char peek(const parser *p, size_t ahead)
{
    return ahead < (size_t)(p->end - p->at) ? p->at[ahead] : '\0';
}

static bool is_slash(char c)
{
    return c == '/' || c == '\\';
}

/* Where the authority or a segment of the path ends. */
static const char *segment_end(const parser *p)
{
    static const bool ends[256] = {['/'] = true, ['\\'] = true, ['?'] = true, ['#'] = true};
    const char *at = p->at;
    while (at < p->end && !ends[(unsigned char)*at])
        at++;
    return at;
}

static weft_url_part written_since(const parser *p, const char *start)
{
    return (weft_url_part){start, (size_t)(p->out - start)};
}

static weft_url_part copy(parser *p, const char *text, size_t size)
{
    p->out = mempcpy(p->out, text, size);
    return written_since(p, p->out - size);
}

/* Reads up to `end`, and writes it with the bytes of `set` percent-encoded. */
static weft_url_part encode(parser *p, const char *end, unsigned set)
{
    char *start = p->out;
    char *out = start;
    for (const char *at = p->at; at < end; at++) {
        unsigned char byte = (unsigned char)*at;
        if (byte > ' ' && byte < 0x7F && !(sets_of[byte] & set)) {
            *out++ = *at;
        } else {
            *out++ = '%';
            *out++ = "0123456789ABCDEF"[byte >> 4];
            *out++ = "0123456789ABCDEF"[byte & 15];
        }
    }
    p->at = end;
    p->out = out;
    return written_since(p, start);
}

static bool equals_ignoring_case(const char *text, const char *lower, size_t size)
{
    for (size_t i = 0; i < size; i++)
        if ((text[i] | 0x20) != lower[i])
            return false;
    return true;
}

static bool is_in_scheme(char c, bool is_first)
{
    bool is_letter = (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
    return is_letter || (!is_first && ((c >= '0' && c <= '9') || c == '+' || c == '-' || c == '.'));
}

static int parse_scheme(parser *p, const weft_url *base)
{
    size_t size = 0;
    while (is_in_scheme(peek(p, size), size == 0))
        size++;
    if (size && peek(p, size) == ':') {
        if ((size != 4 && size != 5) || !equals_ignoring_case(p->at, "https", size))
            return fail(p, -EPROTONOSUPPORT, "the scheme is not http or https");
        p->url.secure = size == 5;
        p->at += size + 1;
    } else if (base) {
        p->url.secure = base->secure;
    } else {
        return fail(p, -EINVAL, "the URL has no scheme");
    }
    p->out = stpcpy(p->out, p->url.secure ? "https://" : "http://");
    return 0;
}

static void parse_userinfo(parser *p, const char *end)
{
    const char *at_sign = memrchr(p->at, '@', (size_t)(end - p->at));
    p->url.username = p->url.password = written_since(p, p->out);
    if (!at_sign)
        return;
    const char *colon = memchr(p->at, ':', (size_t)(at_sign - p->at));
    p->url.username = encode(p, colon ? colon : at_sign, USERINFO);
    if (colon && colon + 1 < at_sign) {
        *p->out++ = *p->at++;
        p->url.password = encode(p, at_sign, USERINFO);
    }
    if (p->url.username.size || p->url.password.size)
        *p->out++ = '@';
    p->at = at_sign + 1;
}

static int parse_port(parser *p, const char *end)
{
    unsigned usual = p->url.secure ? 443 : 80;
    unsigned port = p->at < end ? 0 : usual;
    while (end - p->at > 1 && *p->at == '0')
        p->at++;
    for (const char *at = p->at; at < end; at++) {
        port = port * 10 + hex_value(*at);
        if (hex_value(*at) > 9 || port > UINT16_MAX)
            return fail(p, -EINVAL, "the port is not a number up to 65535");
    }
    if (port != usual) {
        *p->out++ = ':';
        copy(p, p->at, (size_t)(end - p->at));
    }
    p->url.port = (uint16_t)port;
    p->at = end;
    return 0;
}

static int parse_authority(parser *p, weft_url_part *host)
{
    while (is_slash(peek(p, 0)))
        p->at++;
    const char *end = segment_end(p);
    parse_userinfo(p, end);

    const char *colon = p->at;
    for (bool in_brackets = false; colon < end && (*colon != ':' || in_brackets); colon++)
        in_brackets = *colon == '[' || (in_brackets && *colon != ']');
    if (colon == p->at)
        return fail(p, -EINVAL, "the URL has no host");
    char *start = p->out;
    int size = weft__url_host((weft_url_part){p->at, (size_t)(colon - p->at)}, start, &p->url.host_is_address);
    if (size < 0)
        return fail(p, size, "the host name is not valid");
    size_t bracket = *start == '[';
    *host = (weft_url_part){start + bracket, (size_t)size - 2 * bracket};
    p->out += size;
    p->at = colon + (colon < end);
    int error = parse_port(p, end);
    p->url.authority = written_since(p, start);
    return error;
}

static void inherit_authority(parser *p, const weft_url *base, weft_url_part *host)
{
    const char *text = p->url.text;
    copy(p, base->username.data, (size_t)(base->path.data - base->username.data));
    p->url.username = (weft_url_part){text + (base->username.data - base->text), base->username.size};
    p->url.password = (weft_url_part){text + (base->password.data - base->text), base->password.size};
    p->url.authority = written_since(p, p->out - base->authority.size);
    p->url.port = base->port;
    p->url.host_is_address = base->host_is_address;
    *host = (weft_url_part){base->host, strlen(base->host)};
}

/* 1 for ".", 2 for "..", and otherwise 0. A dot may be written %2e. */
static int count_dots(const char *at, const char *end)
{
    int dots = 0;
    for (; at < end && dots < 2; dots++) {
        if (*at != '.' && !(end - at >= 3 && at[0] == '%' && at[1] == '2' && (at[2] | 0x20) == 'e'))
            return 0;
        at += *at == '.' ? 1 : 3;
    }
    return at == end ? dots : 0;
}

/* Takes back the last segment of the path that begins at `root`, with the slash before it. */
static void drop_segment(parser *p, const char *root)
{
    while (p->out > root && *--p->out != '/')
        continue;
}

/* Adds segments to the path that begins at `root`. */
static void parse_segments(parser *p, const char *root)
{
    for (bool more = true; more; p->at += more) {
        const char *end = segment_end(p);
        int dots = count_dots(p->at, end);
        more = end < p->end && is_slash(*end);
        if (dots == 2)
            drop_segment(p, root);
        if (!dots || !more)
            *p->out++ = '/';
        if (!dots)
            encode(p, end, PATH);
        p->at = end;
    }
}

/* `base` is NULL if the reference had an authority of its own. */
static void parse_target(parser *p, const weft_url *base)
{
    const char *root = p->out;
    char first = peek(p, 0);
    bool keeps_path = base && (!first || first == '?' || first == '#');
    if (is_slash(first))
        p->at++;
    else if (base)
        copy(p, base->path.data, base->path.size);
    if (!keeps_path) {
        drop_segment(p, root);
        parse_segments(p, root);
    }
    p->url.path = written_since(p, root);

    const char *hash = memchr(p->at, '#', (size_t)(p->end - p->at));
    if (keeps_path && first != '?')
        p->url.query = copy(p, base->query.data, base->query.size);
    else
        p->url.query = encode(p, hash ? hash : p->end, QUERY);
    p->url.target = written_since(p, root);
    p->url.fragment = encode(p, p->end, FRAGMENT);
}

int weft__url_read(parser *p, const weft_url *base, weft_url **url)
{
    int error = parse_scheme(p, base);
    if (error)
        return error;
    weft_url_part host;
    bool is_relative = base && base->secure == p->url.secure && !(is_slash(peek(p, 0)) && is_slash(peek(p, 1)));
    if (is_relative)
        inherit_authority(p, base, &host);
    else if ((error = parse_authority(p, &host)))
        return error;
    parse_target(p, is_relative ? base : NULL);
    p->url.size = (size_t)(p->out - p->url.text);
    if (p->url.size > WEFT_URL_MAX_LENGTH)
        return -ENAMETOOLONG;
    *url = weft__url_new(&p->url, host);
    return *url ? 0 : -ENOMEM;
}
