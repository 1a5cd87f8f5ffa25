#include "paging/paging.h"

#include "base/console.h"
#include "base/json.h"
#include "base/memory.h"
#include "input/json/row.h"
#include "paging/next_link.h"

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

static bool is_same_origin(const char *url, const char *other)
{
    char *left = url_origin(url);
    char *right = url_origin(other);
    bool is_same = strcmp(left, right) == 0;
    free(left);
    free(right);
    return is_same;
}

bool paging_has_left_origin(const request *page)
{
    return paging_first_url(page) != page->url && !is_same_origin(paging_first_url(page), page->url);
}

static size_t page_limit(const settings *settings, const char *url, const char *content_type)
{
    (void)settings, (void)url, (void)content_type;
    return MAX_PAGE_SIZE;
}

void paging_prepare(const settings *settings, const request *page, hop *hop)
{
    if (settings->next[0] == '/')
        hop->bytes_to_read = page_limit;
    bool is_elsewhere = paging_has_left_origin(page);
    hop->left_origin |= is_elsewhere;
    /* A body may hold a secret too. */
    hop->turned_to_get |= (is_elsewhere && settings_has_body(settings)) || json_is_true(member(page->data, "is_get"));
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
static bool is_read_already(const request *page, const hop *hop, const char *url)
{
    const char *home = json_string_value(member(page->data, "home"));
    return strcmp(url, hop->url) == 0 || strcmp(url, paging_first_url(page)) == 0 || (home && strcmp(url, home) == 0);
}

/* The "user:password@" of a cleaned URL, which is empty if it has none. */
static strview user_info(const char *url)
{
    const char *authority = strstr(url, "://") + strlen("://");
    size_t length = strcspn(authority, "@/");
    return (strview){authority, authority[length] == '@' ? length + 1 : 0};
}

/* A service names its next page without the password that the row's URL has. */
static void inherit_user_info(const char *first, char **url)
{
    strview given = user_info(first);
    strview own = user_info(*url);
    if (given.length && !own.length && is_same_origin(first, *url))
        replace(url, formatted("%.*s%s", (int)(given.data + given.length - first), first, own.data));
}

/* The cursor that a page names. */
typedef struct {
    const char *text, *json;
    json_int_t items; /* of that page, as count_items() gives them */
} page_cursor;

/* `body` is NULL to keep the request's own, and `cursor` if there is none. */
static void go_on(request *page, const hop *hop, const char *target, const char *body, const page_cursor *cursor)
{
    next_page *next = &page->next_page;
    if (!url_clean(target, hop->url, &next->url)) {
        fail(page, "bad next page", copy_of(next->url.problem));
        return;
    }
    inherit_user_info(paging_first_url(page), &next->url.text);
    if (!body && is_read_already(page, hop, next->url.text)) {
        url_free(&next->url);
        return;
    }
    bool is_first = paging_number(page->data) == 1;
    json_int_t chain = is_first ? page->id.request : json_integer_value(member(page->data, "chain"));
    json_t *data = allocated(page->data ? json_copy(page->data) : json_object());
    if (body)
        json_object_set_new(data, "body", allocated(json_string(body)));
    next->number = paging_number(page->data) + 1;
    json_t *state = json_pack(
        "{sI sI ss ss sb sb ss* sI sI}", "number", (json_int_t)next->number, "chain", chain, "first",
        paging_first_url(page), "home", is_first ? hop->url : json_string_value(member(page->data, "home")),
        "is_public", page->progress.from_public, "is_get", hop->turned_to_get && !cursor, "cursor",
        cursor ? cursor->text : NULL, "items", cursor ? cursor->items : 0, "size", (json_int_t)page->result.bytes);
    json_object_set_new(data, "page", allocated(state));
    next->data = allocated(json_dumps(data, JSON_COMPACT));
    next->identity = formatted("%lld %s", (long long)chain, body ? body : "");
    json_decref(data);
}

/* The elements of all the arrays within `value`, or -1 if it has no array. */
static json_int_t count_items(json_t *value)
{
    json_int_t count = json_is_array(value) ? (json_int_t)json_array_size(value) : -1;
    void *at = json_object_iter(value);
    for (size_t i = 0; at || i < json_array_size(value); i++, at = json_object_iter_next(value, at)) {
        json_int_t within = count_items(at ? json_object_iter_value(at) : json_array_get(value, i));
        if (within >= 0)
            count = (count > 0 ? count : 0) + within;
    }
    return count;
}

/* Some services end on the cursor that they were given, with an empty page. A page's items tell that better than its
 * size, which changes with any time stamp in it. */
static void end_on_same_cursor(request *page, const page_cursor *cursor, const char *place)
{
    bool is_as_full = cursor->items < 0
                          ? page->result.bytes == json_integer_value(member(page->data, "size"))
                          : cursor->items && cursor->items >= json_integer_value(member(page->data, "items"));
    if (paging_number(page->data) == 2 && is_as_full)
        fail(page, "cursor ignored",
             formatted("the first page came again; say with --cursor where the cursor goes, which was %s", place));
}

static void follow_cursor(const settings *settings, request *page, const hop *hop, const page_cursor *cursor)
{
    const char *own_body = json_string_value(json_object_get(page->data, "body"));
    const char *old_body = own_body ? own_body : settings->data.data;
    char *place =
        settings->cursor ? copy_of(settings->cursor) : usual_cursor_place(settings->next, page->url, old_body);
    const char *earlier = json_string_value(member(page->data, "cursor"));
    bool is_in_body = place[0] == '/';
    char *changed =
        is_in_body ? body_with_cursor(old_body, place, cursor->json) : url_with_cursor(page->url, place, cursor->text);
    if (earlier && strcmp(earlier, cursor->text) == 0)
        end_on_same_cursor(page, cursor, place);
    else if (!changed)
        fail(page, "bad next page", formatted("the request's body is not JSON with a place for %s", place));
    else
        go_on(page, hop, is_in_body ? page->url : changed, is_in_body ? changed : NULL, cursor);
    free(changed);
    free(place);
}

/* A next page or offset of 0 would be the first again, so it stands for none. An id of 0 is like any other. */
static bool is_the_end(const char *pointer, const char *json)
{
    static const char *const nothing[] = {"null", "false", "\"\"", "[]", "{}", NULL};
    return strview_is_one_of(strview_of(json), nothing) ||
           (strcmp(json, "0") == 0 && strcasestr(strrchr(pointer, '/'), "next"));
}

/* `value` is what --next points to in `body`, and `json` its text. */
static void follow_value(const settings *settings, request *page, const hop *hop, json_t *body, const json_t *value,
                         const char *json)
{
    const char *string = json_row_string(value);
    bool goes_in_body = settings->cursor && settings->cursor[0] == '/';
    bool is_usable = !json_is_true(value) && (goes_in_body || !(json_is_object(value) || json_is_array(value)));
    if (!is_usable)
        fail(page, "unreadable page", formatted("%s is neither a URL nor a cursor", settings->next));
    else if (string && !settings->cursor && is_next_url(settings->next, string))
        go_on(page, hop, string, NULL, NULL);
    else
        follow_cursor(settings, page, hop, &(page_cursor){string ? string : json, json, count_items(body)});
}

static void read_json(const settings *settings, request *page, const hop *hop, const strbuf *text)
{
    json_row parsed = {0};
    strbuf problem = {0};
    if (text->length > MAX_PAGE_SIZE)
        strbuf_add_string(&problem, "it is over 100 MiB");
    else
        json_row_parse(&parsed, strview_trim((strview){strbuf_string(text), text->length}), &problem);
    const json_t *value = json_at_pointer(parsed.value, settings->next);
    strbuf json = {0};
    if (value) {
        has_found_the_place = true;
        json_row_write(&parsed, value, &json);
    }
    if (problem.length)
        fail(page, "unreadable page", copy_of(problem.data));
    else if (value && !is_the_end(settings->next, json.data))
        follow_value(settings, page, hop, parsed.value, value, json.data);
    json_decref(parsed.value);
    strbuf_free(&problem);
    strbuf_free(&json);
}

void paging_read(const settings *settings, request *page, const hop *hop, const reply *reply)
{
    int status = page->result.status;
    if (page->result.outcome != OUTCOME_OK || status / 100 != 2 || page->is_robots)
        return;
    has_read_a_page = true;
    if (settings->next[0] == '/') {
        if (status != 204)
            read_json(settings, page, hop, &reply->text);
        return;
    }
    char *target = reply->links ? next_in_links(reply->links) : NULL;
    if (reply->links)
        has_found_the_place = true;
    if (target)
        go_on(page, hop, target, NULL, NULL);
    free(target);
}

bool paging_refuses(const settings *settings, request *page)
{
    int64_t limit = settings->max_pages == INT64_MAX ? DEFAULT_MAX_PAGES : settings->max_pages;
    if (paging_number(page->data) <= limit || page->is_robots)
        return false;
    fail(page, "more pages than --max-pages",
         formatted("the limit for a row is %lld; weft retry with a higher one goes on", (long long)limit));
    return true;
}

void paging_check(const settings *settings)
{
    if (has_read_a_page && !has_found_the_place)
        say("no page of this run had %s, so each was taken for the last; if there are more, check --next",
            settings->next[0] == '/' ? settings->next : "a Link header");
}
