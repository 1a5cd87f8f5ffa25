#include "paging/next_link.h"

#include "base/memory.h"
#include "input/json/row.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define SPACE " \t"

/* Moves `*rest` past a parameter's value, which may be quoted. */
static strview take_value(const char **rest)
{
    const char *start = *rest + strspn(*rest, SPACE);
    if (*start != '"') {
        *rest = start + strcspn(start, ";,");
        return (strview){start, (size_t)(*rest - start)};
    }
    const char *end = ++start;
    while (*end && *end != '"')
        end += end[0] == '\\' && end[1] ? 2 : 1;
    *rest = end + (*end == '"');
    return (strview){start, (size_t)(end - start)};
}

static bool has_next(strview relations)
{
    for (size_t start = 0, end = 0; start < relations.length; start = ++end) {
        while (end < relations.length && !strchr(SPACE "'", relations.data[end]))
            end++;
        if (strview_is((strview){relations.data + start, end - start}, "next"))
            return true;
    }
    return false;
}

char *next_in_links(const char *links)
{
    for (const char *open, *close; (open = strchr(links, '<')) && (close = strchr(open, '>'));) {
        bool is_next = false;
        bool is_about_another = false;
        for (links = close + 1; *(links += strspn(links, SPACE)) == ';';) {
            strview name = {links + 1, strcspn(links + 1, "=;,")};
            links = name.data + name.length;
            if (*links != '=')
                continue;
            links++;
            strview value = take_value(&links);
            is_next |= strview_is(strview_trim(name), "rel") && has_next(value);
            is_about_another |= strview_is(strview_trim(name), "anchor") && value.length;
        }
        if (is_next && !is_about_another)
            return formatted("%.*s", (int)(close - open - 1), open + 1);
    }
    return NULL;
}

/* Moves `*rest` past one "/step" of a pointer, and leaves that in `step`. */
static const char *take_step(const char **rest, strbuf *step)
{
    strbuf_set(step, strview_of(""));
    for (++*rest; **rest && **rest != '/'; ++*rest)
        strbuf_add(step, **rest != '~' ? *rest : *++*rest == '0' ? "~" : "/", 1);
    return step->data;
}

/* "-" is the last element, where many services keep the id to go on from. */
static json_t *element_of(json_t *array, const char *step)
{
    if (strcmp(step, "-") == 0)
        return json_array_get(array, json_array_size(array) - 1);
    return *step && !step[strspn(step, "0123456789")] ? json_array_get(array, strtoul(step, NULL, 10)) : NULL;
}

json_t *json_at_pointer(json_t *root, const char *pointer)
{
    strbuf step = {0};
    while (root && *pointer) {
        take_step(&pointer, &step);
        root = json_is_array(root) ? element_of(root, step.data) : json_object_get(root, step.data);
    }
    strbuf_free(&step);
    return root;
}

/* A cursor in base64 may begin with a slash. */
bool is_next_url(const char *pointer, const char *text)
{
    if (starts_with(text, "http://") || starts_with(text, "https://"))
        return true;
    const char *key = strrchr(pointer, '/');
    if (!*text || strcasestr(key, "cursor") || strcasestr(key, "token"))
        return false;
    return text[0] == '/' || strchr(text, '?') || starts_with(text, "./") || starts_with(text, "../") ||
           strcasestr(pointer, "url") || strcasestr(pointer, "link") || strcasestr(key, "href");
}

/* Where "name=" begins in the query of `url`, or NULL. */
static const char *find_parameter(const char *url, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = strchr(url, '?'); at; at = strchr(at + 1, '&'))
        if (strncmp(at + 1, name, length) == 0 && strchr("=&", at[1 + length]))
            return at + 1;
    return NULL;
}

char *usual_cursor_place(const char *pointer, const char *url, const char *body)
{
    const char *key = strrchr(pointer, '/') + 1;
    bool has_prefix = starts_with(key, "next");
    key += has_prefix ? strlen("next") + strspn(key + strlen("next"), "_-") : 0;
    char *name = copy_of(*key ? key : "cursor");
    if (has_prefix && pointer[strlen(pointer) - strlen(key) - strlen("next")] != 'N')
        name[0] = (char)tolower((unsigned char)name[0]);
    if (body && strview_trim(strview_of(body)).data[0] == '{' && !find_parameter(url, name))
        replace(&name, formatted("/%s", name));
    return name;
}

char *url_with_cursor(const char *url, const char *name, const char *cursor)
{
    const char *old = find_parameter(url, name);
    strbuf changed = {0};
    if (old)
        strbuf_printf(&changed, "%.*s%s=", (int)(old - url), url, name);
    else
        strbuf_printf(&changed, "%s%c%s=", url, strchr(url, '?') ? '&' : '?', name);
    for (; *cursor; cursor++) {
        if (isalnum((unsigned char)*cursor) || strchr("-._~", *cursor))
            strbuf_add(&changed, cursor, 1);
        else
            strbuf_add_percent_encoded(&changed, *cursor);
    }
    strbuf_add_string(&changed, old ? strchrnul(old, '&') : "");
    return changed.data;
}

/* The two are parsed as one row, which keeps the digits of large integers in both. */
char *body_with_cursor(const char *body, const char *pointer, const char *cursor)
{
    char *both = formatted("[%s,%s]", cursor, body ? body : "");
    json_row parsed = {0};
    strbuf problem = {0};
    json_row_parse(&parsed, strview_of(both), &problem);
    json_t *root = json_array_size(parsed.value) == 2 ? json_array_get(parsed.value, 1) : NULL;
    const char *last = strrchr(pointer, '/');
    char *parent = formatted("%.*s", (int)(last - pointer), pointer);
    strbuf step = {0};
    strbuf changed = {0};
    if (json_object_set(json_at_pointer(root, parent), take_step(&last, &step), json_array_get(parsed.value, 0)) == 0)
        json_row_write(&parsed, root, &changed);
    json_decref(parsed.value);
    strbuf_free(&problem);
    strbuf_free(&step);
    free(parent);
    free(both);
    return changed.data;
}
