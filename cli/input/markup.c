/* Lists that are markup: a sitemap, a feed, or the links of an HTML file. The parsers in cli/markup deliver links
 * through a callback, so the links of each chunk wait in a queue until next() takes them. */
#include "input/reader.h"

#include "base/memory.h"
#include "markup/html.h"
#include "markup/sitemap.h"
#include "markup/sniff.h"

#include <stdlib.h>
#include <string.h>

/* A bookmarks export closes its list within this many bytes of its end. */
#define TAIL_SIZE 128

typedef struct {
    input *in;
    html_reader *page; /* either this or the sitemap, until the file ends */
    sitemap_reader *sitemap;
    bool decodes_itself; /* it gets the bytes as they are, and heeds the encoding that they name */
    strbuf piece;
    strbuf queue; /* for each link, a queued_link and its URL with a NUL */
    size_t taken; /* bytes of the queue */
    clean_url base;
    bool is_bookmarks, has_links, ends_in_tag;
    strbuf tail;
    const char *problem; /* reported after the last link */
} markup_state;

typedef struct {
    int64_t line;
    link_kind kind;
} queued_link;

/* Browsers drop tabs and line breaks from a link. A link that is only a fragment names nothing to fetch. */
static void enqueue(void *arg, const markup_link *link)
{
    markup_state *state = arg;
    strview url = strview_cut(strview_trim(link->url), INPUT_MAX_ROW);
    if (link->kind == LINK_RESOURCE || link->kind == LINK_REFRESH || url.length == 0 ||
        (state->page && *url.data == '#'))
        return;
    state->has_links |= link->kind != LINK_BASE;
    strbuf_add(&state->queue, (const char *)&(queued_link){link->line, link->kind}, sizeof(queued_link));
    for (size_t i = 0; i < url.length; i++)
        if (!state->page || !strchr("\t\r\n", url.data[i]))
            strbuf_add(&state->queue, url.data + i, 1);
    strbuf_add(&state->queue, "", 1);
}

static void push(markup_state *state, strview bytes)
{
    if (state->sitemap) {
        sitemap_push(state->sitemap, bytes);
        return;
    }
    html_push(state->page, bytes);
    for (size_t i = 0; i < bytes.length; i++)
        state->ends_in_tag = bytes.data[i] == '<' || (state->ends_in_tag && bytes.data[i] != '>');
    strbuf_add(&state->tail, bytes.data, bytes.length);
    strbuf_drop_front(&state->tail, state->tail.length > TAIL_SIZE ? state->tail.length - TAIL_SIZE : 0);
}

/* HTML may leave its elements open, so few files show that they were cut short. */
static const char *close_page(markup_state *state)
{
    const char *problem = html_close(state->page);
    state->page = NULL;
    if (problem)
        return "the HTML has a tag or a style of more than 16 MiB";
    if (state->ends_in_tag || (state->is_bookmarks && !strcasestr(strbuf_string(&state->tail), "</dl>")))
        return "the HTML is cut short; get the file again";
    return state->has_links ? NULL : "this is HTML, and it has no links";
}

static const char *close_sitemap(markup_state *state)
{
    sitemap_result parsed = sitemap_close(state->sitemap);
    state->sitemap = NULL;
    return parsed.problem;
}

/* Returns false if there is nothing more to read. */
static bool read_piece(markup_state *state)
{
    list_decoder *decoder = &state->in->lines.decoder;
    if (!state->page && !state->sitemap)
        return false;
    strbuf_resize(&state->piece, 0);
    if (state->decodes_itself ? source_read(decoder->source, &state->piece, true)
                              : decoder_read(decoder, &state->piece, true))
        push(state, (strview){strbuf_string(&state->piece), state->piece.length});
    else if (decoder->source->status == INPUT_END)
        state->problem = state->page ? close_page(state) : close_sitemap(state);
    else
        return false;
    return true;
}

static bool start(input *in)
{
    bool is_html = in->format == &html_format;
    if (first_named_column(in)) {
        strbuf_printf(&in->error, "%s columns, and a sitemap or an HTML file has none",
                      in->pattern.count ? "--url builds URLs from" : "the options fill in");
        return false;
    }
    markup_state *state = in->state = allocate(sizeof *state);
    state->in = in;
    state->decodes_itself = !in->options.encoding && strcmp(in->lines.decoder.encoding, "UTF-8") == 0;
    strview head = lines_unread(&in->lines);
    state->is_bookmarks = starts_with(strview_trim(head).data, "<!doctype netscape-bookmark");
    if (state->decodes_itself) {
        head = (strview){strbuf_string(&in->first_bytes), in->first_bytes.length};
        in->own_encoding = sniff_charset(&(strview){head.data, head.length}, NULL, is_html);
    }
    /* Without a charset, a reader holds its links back while it looks for one. Only HTML may still name it. */
    char *type = formatted("charset=%s", in->own_encoding ? in->own_encoding : "utf-8");
    if (is_html)
        state->page = html_open(state->decodes_itself && !in->own_encoding ? NULL : type, (link_sink){enqueue, state});
    else
        state->sitemap = sitemap_open(type, (link_sink){enqueue, state});
    free(type);
    strbuf_add_string(&in->description, is_html ? "format: HTML, a row for each link\n" : "format: sitemap or feed\n");
    push(state, head);
    return true;
}

/* Unlike a line of text, a link such as "index.html" does not start with a host. */
static void take_link(markup_state *state, const char *link)
{
    input *in = state->in;
    bool is_relative = link[strcspn(link, ":/\\?#")] != ':';
    clean_url resolved = {0};
    if (is_relative && state->base.text && url_clean(link, state->base.text, &resolved))
        strbuf_add_string(&in->given, resolved.text);
    else
        strbuf_add_string(&in->given, link);
    if (strstr(link, "\uFFFD"))
        set_problem(in, lines_undecodable(&in->lines));
    else if (is_relative && state->base.text)
        set_problem(in, resolved.problem);
    else if (is_relative && !starts_with(link, "//"))
        set_problem(in, "the link is relative, and the file names no base; give the page's URL to `weft crawl`");
    url_free(&resolved);
}

static bool next(input *in)
{
    markup_state *state = in->state;
    for (;;) {
        while (state->taken == state->queue.length) {
            strbuf_resize(&state->queue, state->taken = 0);
            if (!read_piece(state)) {
                strbuf_add_string(&in->error, state->problem ? state->problem : "");
                return false;
            }
        }
        queued_link link;
        memcpy(&link, state->queue.data + state->taken, sizeof link);
        const char *url = state->queue.data + state->taken + sizeof link;
        state->taken += sizeof link + strlen(url) + 1;
        if (link.kind == LINK_SITEMAP && !in->options.format) {
            strbuf_add_string(&in->error, "this is an index of sitemaps, not of pages; give its URL to `weft crawl`, "
                                          "or add --input-format sitemap to fetch the sitemaps themselves");
            return false;
        }
        if (link.kind != LINK_BASE) {
            in->line = link.line;
            take_link(state, url);
            return true;
        }
        if (strstr(url, "//"))
            url_clean(url, NULL, &state->base);
    }
}

static void free_state(void *arg)
{
    markup_state *state = arg;
    if (state->page)
        html_close(state->page);
    if (state->sitemap)
        sitemap_close(state->sitemap);
    strbuf_free(&state->piece);
    strbuf_free(&state->queue);
    strbuf_free(&state->tail);
    url_free(&state->base);
    free(state);
}

const list_format html_format = {.start = start, .next = next, .free_state = free_state};
const list_format sitemap_format = {.start = start, .next = next, .free_state = free_state};
