#include "crawl/document.h"

#include "base/memory.h"
#include "markup/css.h"
#include "markup/html.h"
#include "markup/sitemap.h"
#include "model/link.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

enum { PIECE_SIZE = 64 << 10 };

static const char too_large[] = "sitemap over 50 MiB";

bool document_is_html(const char *content_type)
{
    return !content_type || starts_with(content_type, "text/html") || starts_with(content_type, "application/xhtml");
}

static bool is_css(const char *content_type)
{
    return content_type && starts_with(content_type, "text/css");
}

static bool is_media(const char *content_type)
{
    static const char *const kinds[] = {"image/", "audio/", "video/", "font/", "application/pdf", "application/zip"};
    for (size_t i = 0; content_type && i < COUNT_OF(kinds); i++)
        if (starts_with(content_type, kinds[i]))
            return true;
    return false;
}

/* Whether the name is that of a sitemap for programs. /sitemap and /sitemap.html may be pages for people. */
static bool has_name_of_sitemap(const char *url)
{
    static const char *const names[] = {"*sitemap*.xml", "*sitemap*.txt", "*sitemap*.gz"};
    const char *end = strchrnul(url, '?');
    const char *start = (const char *)memrchr(url, '/', (size_t)(end - url)) + 1;
    char *name = allocated(strndup(start, (size_t)(end - start)));
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        found |= fnmatch(names[i], name, FNM_CASEFOLD) == 0;
    free(name);
    return found;
}

sitemap_chance sitemap_chance_of(unsigned roles, const char *url, const char *content_type, bool are_wanted)
{
    if (roles & ROLE_SITEMAP || (roles & ROLE_START && has_name_of_sitemap(url)))
        return SITEMAP_EXPECTED;
    if (roles & ROLE_GUESS)
        return SITEMAP_GUESSED;
    if (roles & ROLE_START)
        return is_media(content_type) ? SITEMAP_UNWANTED : SITEMAP_POSSIBLE;
    /* A link may lead to a sitemap before an index names it as one. */
    bool looks_like_one = are_wanted && (strcasestr(url, "sitemap") || strcasestr(url, ".xml") ||
                                         (content_type && strcasestr(content_type, "/xml")));
    return looks_like_one ? SITEMAP_POSSIBLE : SITEMAP_UNWANTED;
}

size_t document_size_limit(const char *content_type, sitemap_chance chance)
{
    if (chance != SITEMAP_UNWANTED)
        return MAX_SITEMAP_SIZE;
    return document_is_html(content_type) || is_css(content_type) ? MAX_PAGE_SIZE : 0;
}

static void take_link(void *arg, const markup_link *link)
{
    references *found = arg;
    if (found->anchors.take)
        found->anchors.take(found->anchors.arg, link);
    if (link->kind == LINK_ANCHOR)
        return;
    found->are_sitemaps = link->kind == LINK_SITEMAP;
    if (link->kind == LINK_REFRESH && !found->refresh)
        found->refresh = allocated(strndup(link->url.data, link->url.length));
    if (link->kind == LINK_BASE)
        found->base = allocated(strndup(link->url.data, link->url.length));
    else
        references_add(found, link->url);
}

static bool is_gzipped(const void *bytes, size_t size)
{
    return size >= 2 && memcmp(bytes, "\x1f\x8b", 2) == 0;
}

/* Returns NULL, or why the reader did not get all of it. */
static const char *push_gzipped(sitemap_reader *reader, strview file)
{
    z_stream stream = {.next_in = (const Bytef *)file.data, .avail_in = (uInt)file.length};
    allocated(inflateInit2(&stream, MAX_WBITS + 16) == Z_OK ? &stream : NULL);
    char *piece = allocate(PIECE_SIZE);
    size_t total = 0;
    int code = Z_OK;
    for (bool wants_more = true; wants_more && code == Z_OK && total <= MAX_SITEMAP_SIZE;) {
        stream.next_out = (Bytef *)piece;
        stream.avail_out = PIECE_SIZE;
        code = inflate(&stream, Z_NO_FLUSH);
        total += PIECE_SIZE - stream.avail_out;
        wants_more = sitemap_push(reader, (strview){piece, PIECE_SIZE - stream.avail_out});
        if (code == Z_STREAM_END && is_gzipped(stream.next_in, stream.avail_in))
            code = inflateReset(&stream);
    }
    free(piece);
    inflateEnd(&stream);
    if (total > MAX_SITEMAP_SIZE)
        return too_large;
    return code == Z_OK || code == Z_STREAM_END ? NULL : "sitemap with damaged gzip data";
}

static bool mentions(strview file, const char *text)
{
    return file.length && memmem(file.data, file.length, text, strlen(text));
}

/* Returns whether the file is a sitemap. */
static bool read_sitemap(strview file, const char *content_type, sitemap_chance chance, references *found)
{
    bool is_packed = is_gzipped(file.data, file.length);
    /* The charset that a server adds to the type of a packed file is only its default. */
    sitemap_reader *reader = sitemap_open(is_packed ? NULL : content_type, (link_sink){take_link, found});
    const char *problem = NULL;
    if (is_packed)
        problem = push_gzipped(reader, file);
    else
        sitemap_push(reader, file);
    sitemap_result parsed = sitemap_close(reader);
    if (file.length > MAX_SITEMAP_SIZE)
        problem = too_large;
    bool is_meant =
        chance == SITEMAP_GUESSED && (is_packed || mentions(file, "<urlset") || mentions(file, "<sitemapindex"));
    if (parsed.form != SITEMAP_NONE || chance == SITEMAP_EXPECTED || is_meant)
        references_set_problem(found, problem ? problem : parsed.problem);
    found->is_sitemap = parsed.form != SITEMAP_NONE;
    return found->is_sitemap;
}

void document_find_links(strview body, const char *content_type, sitemap_chance chance, references *found)
{
    if (chance != SITEMAP_UNWANTED && read_sitemap(body, content_type, chance, found))
        return;
    if (!document_is_html(content_type) && !is_css(content_type))
        return;
    if (body.length > MAX_PAGE_SIZE) {
        references_set_problem(found, "page over 10 MiB");
        body.length = MAX_PAGE_SIZE;
    }
    link_sink sink = {take_link, found};
    if (is_css(content_type)) {
        css_read(body, content_type, sink);
        return;
    }
    html_reader *reader = html_open(content_type, sink);
    if (found->anchors.take)
        html_yield_anchors(reader);
    html_push(reader, body);
    references_set_problem(found, html_close(reader));
}
