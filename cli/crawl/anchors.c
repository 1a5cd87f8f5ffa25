#include "crawl/anchors.h"

#include "base/memory.h"
#include "crawl/document.h"
#include "crawl/scope.h"
#include "model/url.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { SNIFFED_SIZE = 1024 };

anchors anchors_new(void)
{
    return (anchors){json_object(), json_object()};
}

/* A fragment in the URL of an image, a frame or a style is mostly a parameter, and no place to go to. */
void anchors_take(void *arg, const markup_link *link)
{
    anchors *found = arg;
    strview text = link->kind == LINK_ANCHOR ? link->url : strview_trim(link->url);
    if (link->kind == LINK_ANCHOR)
        json_object_setn_new_nocheck(found->names, text.data, text.length, json_null());
    else if ((link->kind == LINK_PAGE || link->kind == LINK_REFRESH) && text.length <= URL_MAX_LENGTH &&
             memchr(text.data, '#', text.length))
        json_object_setn_new_nocheck(found->links, text.data, text.length, json_null());
}

/* The HTML standard's "indicated part", after the directive of a text fragment has been taken off. */
bool anchor_is_among(const json_t *names, const char *fragment)
{
    const char *directive = strstr(fragment, ":~:");
    size_t length = directive ? (size_t)(directive - fragment) : strlen(fragment);
    if (!length || json_object_getn(names, fragment, length))
        return true;
    char *room = allocate(length + 1);
    strview decoded = {room, weft_url_decode((weft_url_part){fragment, length}, room)};
    bool is_there = json_object_getn(names, decoded.data, decoded.length) || strview_is(decoded, "top");
    free(room);
    return is_there;
}

/* NULL if `link` is no URL of the web. */
static weft_url *resolved(const char *link, const weft_url *base)
{
    weft_url *target;
    int err = weft_url_parse(link, base, WEFT_URL_DROP_LINE_BREAKS, &target, NULL);
    allocated(err == -ENOMEM ? NULL : &target);
    return err ? NULL : target;
}

static bool needs_checking(const weft_url *target, const char *url, const json_t *names)
{
    size_t length = target->size - target->fragment.size;
    bool is_own = length == strlen(url) && memcmp(target->text, url, length) == 0;
    return target->fragment.size && length <= MAX_CRAWLED_URL &&
           !anchor_is_among(is_own ? names : NULL, target->fragment.data + 1);
}

static json_t *links_to_check(const anchors *found, const char *url, references *document)
{
    clean_url named = {0};
    if (document->base)
        url_clean(document->base, url, &named);
    weft_url *base = url_parsed(named.text ? named.text : url);
    json_t *links = json_array();
    for (void *at = json_object_iter(found->links); at; at = json_object_iter_next(found->links, at)) {
        weft_url *target = resolved(json_object_iter_key(at), base);
        bool is_wanted = target && needs_checking(target, url, found->names);
        if (is_wanted && json_array_size(links) == MAX_REFERENCES)
            references_set_problem(document, "over 50000 links on one page");
        else if (is_wanted)
            json_array_append_new(links, json_string(target->text));
        weft_url_free(target);
    }
    weft_url_free(base);
    url_free(&named);
    return links;
}

static bool looks_like_html(strview body)
{
    char *start =
        allocated(strndup(body.length ? body.data : "", body.length < SNIFFED_SIZE ? body.length : SNIFFED_SIZE));
    bool found = strcasestr(start, "<html") || strcasestr(start, "<!doctype html");
    free(start);
    return found;
}

static json_t *keys_of(json_t *set)
{
    json_t *keys = json_array();
    for (void *at = json_object_iter(set); at; at = json_object_iter_next(set, at))
        json_array_append_new(keys, json_string(json_object_iter_key(at)));
    return keys;
}

static char *as_text(json_t *kept)
{
    char *text = allocated(json_dumps(kept, JSON_COMPACT));
    json_decref(kept);
    return text;
}

char *anchors_of_page(anchors *found, const char *url, strview body, const result *result, references *document)
{
    bool is_html = result->outcome == OUTCOME_OK && document_is_html(result->content_type);
    json_t *links = links_to_check(found, url, document);
    json_t *kept = is_html || json_array_size(links) ? json_pack("{sO}", "links", links) : NULL;
    /* Any other status that is accepted comes with a part of the page, or with another. */
    bool is_whole = (result->status == 200 || result->status == 203) && !document->problem && !document->is_sitemap;
    if (is_html && is_whole && (result->content_type || looks_like_html(body)))
        json_object_set_new(kept, "names", keys_of(found->names));
    json_decref(links);
    json_decref(found->names);
    json_decref(found->links);
    return kept ? as_text(kept) : NULL;
}

char *anchors_of_redirect(const char *target, const char *location)
{
    weft_url *base = url_parsed(target);
    weft_url *final_url = resolved(strchrnul(location, '#'), base);
    char *text = as_text(json_pack("{ss}", "location", final_url ? final_url->text : target));
    weft_url_free(final_url);
    weft_url_free(base);
    return text;
}
