#include "report/by_page.h"

#include "base/memory.h"
#include "base/printable.h"
#include "report/format.h"

#include <search.h>
#include <stdlib.h>

typedef struct {
    char *url;
    strbuf lines;
} page;

typedef struct {
    void *pages; /* a tree */
    strbuf *to;
    bool in_color;
} listing;

static int compare_pages(const void *left, const void *right)
{
    return strcmp(((const page *)left)->url, ((const page *)right)->url);
}

static bool take_link(void *arg, const record *row)
{
    listing *self = arg;
    page **found = tfind(&(page){.url = (char *)row->referrer}, &self->pages, compare_pages);
    if (!found) {
        page *added = allocate(sizeof *added);
        added->url = copy_of(row->referrer);
        found = allocated(tsearch(added, &self->pages, compare_pages));
    }
    strbuf_add_string(&(*found)->lines, "  ");
    format_failure(&(*found)->lines, row, self->in_color);
    return true;
}

static void add_page(const void *node, VISIT visit, void *arg)
{
    const listing *self = arg;
    const page *source = *(page *const *)node;
    if (visit != postorder && visit != leaf)
        return;
    strbuf_add_string(self->to, self->in_color ? "\033[1m" : "");
    strbuf_add_printable(self->to, *source->url ? source->url : "(a start)", SIZE_MAX);
    strbuf_printf(self->to, "%s\n%s\n", self->in_color ? "\033[0m" : "", source->lines.data);
}

static void free_page(void *old)
{
    page *source = old;
    free(source->url);
    strbuf_free(&source->lines);
    free(source);
}

bool list_by_page(strbuf *to, record_source links, bool in_color)
{
    listing self = {.to = to, .in_color = in_color};
    bool whole = links.each(links.arg, (record_sink){take_link, &self});
    twalk_r(self.pages, add_page, &self);
    tdestroy(self.pages, free_page);
    return whole;
}
