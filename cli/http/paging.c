#include "http/paging.h"

#include "base/console.h"
#include "base/json.h"
#include "base/memory.h"
#include "http/next_link.h"
#include "input/json/row.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PAGE_SIZE = 100 << 20 }; /* the default of --max-size */

static atomic_bool has_read_a_page, has_found_the_place;

static json_t *member(const json_t *data, const char *name)
{
    return json_object_get(json_object_get(data, "page"), name);
}

int64_t paging_number(const json_t *data)
{
    return member(data, "number") ? json_integer_value(member(data, "number")) : 1;
}

bool paging_is_from_public(const json_t *data)
{
    return data && json_is_true(member(data, "is_public"));
}

const char *paging_first_url(const request *page)
{
    const char *first = page->data ? json_string_value(member(page->data, "first")) : NULL;
    return first ? first : page->url;
}

bool paging_has_left_origin(const request *page)
{
    if (paging_first_url(page) == page->url)
        return false;
    char *first = url_origin(paging_first_url(page));
    char *own = url_origin(page->url);
    bool differs = strcmp(first, own) != 0;
    free(first);
    free(own);
    return differs;
}

static size_t page_limit(const settings *chosen, const char *url, const char *content_type)
{
    (void)chosen, (void)url, (void)content_type;
    return MAX_PAGE_SIZE;
}

void paging_prepare(const settings *chosen, const request *page, hop *step)
{
    if (chosen->next[0] == '/')
        step->bytes_to_read = page_limit;
    bool is_elsewhere = paging_has_left_origin(page);
    step->left_origin |= is_elsewhere;
    /* A body may hold a secret too. */
    step->turned_to_get |= (is_elsewhere && settings_has_body(chosen)) || json_is_true(member(page->data, "is_get"));
}

/* Takes `detail`. */
static void fail(request *page, const char *cause, char *detail)
{
    page->result.outcome = OUTCOME_UNVERIFIED;
    replace(&page->result.cause, copy_of(cause));
    replace(&page->result.error, formatted("%s: %s", cause, detail));
    free(detail);
}

/* The store finds the loops that do not lead back to the first page. */
static bool is_read_already(const request *page, const hop *step, const char *url)
{
    const char *home = json_string_value(member(page->data, "home"));
    return strcmp(url, step->url) == 0 || strcmp(url, paging_first_url(page)) == 0 || (home && strcmp(url, home) == 0);
}

/* `body` is NULL to keep the request's own, and `cursor` if there is none. */
static void go_on(request *page, const hop *step, const char *target, const char *body, const char *cursor)
{
    next_page *next = &page->next_page;
    if (!url_clean(target, step->url, &next->url)) {
        fail(page, "bad next page", copy_of(next->url.problem));
        return;
    }
    if (!body && is_read_already(page, step, next->url.text)) {
        url_free(&next->url);
        return;
    }
    bool is_first = paging_number(page->data) == 1;
    json_int_t chain = is_first ? page->id.request : json_integer_value(member(page->data, "chain"));
    json_t *data = allocated(page->data ? json_copy(page->data) : json_object());
    json_object_del(data, "old"); /* what a refresh knows of this page says nothing about the next */
    if (body)
        json_object_set_new(data, "body", allocated(json_string(body)));
    next->number = paging_number(page->data) + 1;
    json_t *state =
        json_pack("{sI sI ss ss sb sb ss* sI}", "number", (json_int_t)next->number, "chain", chain, "first",
                  paging_first_url(page), "home", is_first ? step->url : json_string_value(member(page->data, "home")),
                  "is_public", page->progress.from_public, "is_get", step->turned_to_get && !cursor, "cursor", cursor,
                  "size", (json_int_t)page->result.bytes);
    json_object_set_new(data, "page", allocated(state));
    next->data = allocated(json_dumps(data, JSON_COMPACT));
    next->identity = formatted("%lld %s", (long long)chain, body ? body : "");
    json_decref(data);
}

/* Some services end on the cursor that they were given, with an empty page. */
static void end_on_same_cursor(request *page, const char *place)
{
    if (paging_number(page->data) == 2 && page->result.bytes == json_integer_value(member(page->data, "size")))
        fail(page, "cursor ignored",
             formatted("the first page came again; say with --cursor where the cursor goes, which was %s", place));
}

static void follow_cursor(const settings *chosen, request *page, const hop *step, const char *cursor, const char *json)
{
    const char *own_body = json_string_value(json_object_get(page->data, "body"));
    const char *old_body = own_body ? own_body : chosen->data.data;
    char *place = chosen->cursor ? copy_of(chosen->cursor) : usual_cursor_place(chosen->next, page->url, old_body);
    const char *earlier = json_string_value(member(page->data, "cursor"));
    bool is_in_body = place[0] == '/';
    char *changed = is_in_body ? body_with_cursor(old_body, place, json) : url_with_cursor(page->url, place, cursor);
    if (earlier && strcmp(earlier, cursor) == 0)
        end_on_same_cursor(page, place);
    else if (!changed)
        fail(page, "bad next page", formatted("the request's body is not JSON with a place for %s", place));
    else
        go_on(page, step, is_in_body ? page->url : changed, is_in_body ? changed : NULL, cursor);
    free(changed);
    free(place);
}

static void read_json(const settings *chosen, request *page, const hop *step, const strbuf *text)
{
    json_row parsed = {0};
    strbuf problem = {0};
    strbuf json = {0};
    if (text->length > MAX_PAGE_SIZE)
        strbuf_add_string(&problem, "it is over 100 MiB");
    else
        json_row_parse(&parsed, strview_trim((strview){strbuf_string(text), text->length}), &problem);
    const json_t *value = json_at_pointer(parsed.value, chosen->next);
    if (value) {
        has_found_the_place = true;
        json_row_write(&parsed, value, &json);
    }
    const char *string = json_row_string(value);
    if (problem.length)
        fail(page, "unreadable page", copy_of(problem.data));
    else if (json_is_object(value) || json_is_array(value) || json_is_true(value))
        fail(page, "unreadable page", formatted("%s is neither a URL nor a cursor", chosen->next));
    else if (string && !chosen->cursor && is_next_url(chosen->next, string))
        go_on(page, step, string, NULL, NULL);
    else if (value && !json_is_null(value) && !json_is_false(value) && !(string && !*string))
        follow_cursor(chosen, page, step, string ? string : json.data, json.data);
    json_decref(parsed.value);
    strbuf_free(&problem);
    strbuf_free(&json);
}

void paging_read(const settings *chosen, request *page, const hop *step, const reply *seen)
{
    int status = page->result.status;
    if (page->result.outcome != OUTCOME_OK || status / 100 != 2 || page->is_robots)
        return;
    has_read_a_page = true;
    if (chosen->next[0] == '/') {
        if (status != 204)
            read_json(chosen, page, step, &seen->text);
        return;
    }
    char *target = seen->links ? next_in_links(seen->links) : NULL;
    if (seen->links)
        has_found_the_place = true;
    if (target)
        go_on(page, step, target, NULL, NULL);
    free(target);
}

bool paging_refuses(const settings *chosen, request *page)
{
    int64_t limit = chosen->max_pages == INT64_MAX ? DEFAULT_MAX_PAGES : chosen->max_pages;
    if (paging_number(page->data) <= limit || page->is_robots)
        return false;
    fail(page, "more pages than --max-pages",
         formatted("the limit for a row is %lld; weft retry with a higher one goes on", (long long)limit));
    return true;
}

void paging_check(const settings *chosen)
{
    if (has_read_a_page && !has_found_the_place)
        say("no page of this run had %s, so each was taken for the last; if there are more, check --next",
            chosen->next[0] == '/' ? chosen->next : "a Link header");
}
