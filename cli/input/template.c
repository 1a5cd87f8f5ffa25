#include "input/template.h"

#include "base/memory.h"
#include "model/url.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

const char *template_parse(url_template *pattern, const char *text)
{
    const char *open = NULL;
    while ((open = strpbrk(text, "{}")) != NULL) {
        const char *close = strpbrk(open + 1, "{}");
        if (*open != '{' || !close || *close != '}')
            return "--url has a brace without its partner; write a brace that is part of the URL as %7B or %7D";
        bool verbatim = open[1] == '+';
        const char *name = open + 1 + verbatim;
        if (name == close)
            return "--url has {} with no column name in it";
        pattern->fields = allocated(reallocarray(pattern->fields, pattern->count + 1, sizeof *pattern->fields));
        pattern->fields[pattern->count++] = (template_field){.before = {text, (size_t)(open - text)},
                                                             .name = allocated(strndup(name, (size_t)(close - name))),
                                                             .verbatim = verbatim};
        text = close + 1;
    }
    pattern->tail = text;
    return NULL;
}

static bool ends_in_host(const char *url)
{
    const char *scheme_end = strstr(url, "://");
    return !strpbrk(scheme_end ? scheme_end + 3 : url, "/?#");
}

/* In the host, a colon may bring a port with it. */
static void add_escaped(strbuf *url, strview value)
{
    const char *kept = ends_in_host(url->data) ? "-._~:[]" : "-._~";
    for (size_t i = 0; i < value.length && url->length <= URL_MAX_LENGTH; i++) {
        if (isalnum((unsigned char)value.data[i]) || strchr(kept, value.data[i]))
            strbuf_add(url, value.data + i, 1);
        else
            strbuf_add_percent_encoded(url, value.data[i]);
    }
}

/* No escaping keeps "." or ".." from naming another path. */
static bool is_dot_segment(const strbuf *url, strview value)
{
    return (strview_is(value, ".") || strview_is(value, "..")) && !strchr(url->data, '?');
}

void template_expand(const url_template *pattern, template_lookup *lookup, void *row, strbuf *url, strbuf *problem)
{
    strbuf_resize(url, 0);
    for (size_t i = 0; i < pattern->count; i++) {
        const template_field *field = &pattern->fields[i];
        strview value = strview_trim(strview_of(lookup(row, field)));
        strbuf_add(url, field->before.data, field->before.length);
        if (problem->length == 0 && value.length == 0)
            strbuf_printf(problem, "there is no value for {%s}", field->name);
        else if (problem->length == 0 && is_dot_segment(url, value))
            strbuf_printf(problem, "the value for {%s} would lead to another path", field->name);
        if (field->verbatim)
            strbuf_add(url, value.data, value.length);
        else
            add_escaped(url, value);
    }
    strbuf_add_string(url, pattern->tail);
}

void template_free(url_template *pattern)
{
    for (size_t i = 0; i < pattern->count; i++)
        free(pattern->fields[i].name);
    free(pattern->fields);
    *pattern = (url_template){0};
}
