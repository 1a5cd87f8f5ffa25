#include "crawl/references.h"

#include "base/memory.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

static int compare_texts(const void *left, const void *right)
{
    return strcmp(left, right);
}

void references_add(references *found, strview text)
{
    const char *fragment = memchr(text.data, '#', text.length);
    text.length = fragment ? (size_t)(fragment - text.data) : text.length;
    text = strview_cut(strview_trim(text), MAX_REFERENCE_LENGTH);
    char *copy = allocated(strndup(text.data, text.length));
    if (found->count == MAX_REFERENCES) {
        if (!tfind(copy, &found->by_text, compare_texts))
            references_set_problem(found, "over 50000 links on one page");
        free(copy);
        return;
    }
    if (*(char **)allocated(tsearch(copy, &found->by_text, compare_texts)) != copy) {
        free(copy);
        return;
    }
    if (found->count == found->capacity) {
        found->capacity = 2 * found->capacity + 64;
        found->items = allocated(reallocarray(found->items, found->capacity, sizeof *found->items));
    }
    found->items[found->count++] = copy;
}

void references_set_problem(references *found, const char *reason)
{
    found->problem = found->problem ? found->problem : reason;
}

void references_free(references *found)
{
    tdestroy(found->by_text, free);
    free(found->items);
    free(found->base);
    free(found->refresh);
    *found = (references){0};
}
