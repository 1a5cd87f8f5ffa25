#include "crawl/crawler.h"

#include "base/memory.h"
#include "crawl/document.h"

#include <stdlib.h>
#include <string.h>

struct crawler {
    const settings *settings;
    scope *bounds;
};

static void add_starts(batch *changes, target_list starts)
{
    batch_add_links(changes, 0, starts.items, starts.count);
    target_list_free(&starts);
}

crawler *crawler_new(const settings *chosen)
{
    if (!settings_is_crawl(chosen))
        return NULL;
    crawler *self = allocate(sizeof *self);
    *self = (crawler){chosen, scope_new(chosen)};
    return self;
}

void crawler_free(crawler *self)
{
    if (!self)
        return;
    scope_free(self->bounds);
    free(self);
}

static sitemap_chance chance_of_sitemap(const settings *chosen, const char *url, const char *content_type)
{
    bool looks_like_one =
        strcasestr(url, "sitemap") || strcasestr(url, ".xml") || (content_type && strcasestr(content_type, "/xml"));
    return chosen->sitemaps && looks_like_one ? SITEMAP_POSSIBLE : SITEMAP_UNWANTED;
}

static size_t bytes_to_read(const settings *chosen, const char *url, const char *content_type)
{
    return document_size_limit(content_type, chance_of_sitemap(chosen, url, content_type));
}

void crawler_prepare(const crawler *self, hop *step)
{
    bool inside = scope_is_inside(self->bounds, step->url);
    step->left_origin = !scope_is_home(self->bounds, step->url);
    step->drops_body = !inside;
    step->bytes_to_read = inside ? bytes_to_read : NULL;
}

bool crawler_may_contact(const crawler *self, const char *url)
{
    return self->settings->check_outside || scope_is_inside(self->bounds, url);
}

leads crawler_read(const crawler *self, const char *url, strbuf body, result *ending)
{
    references written = {0};
    document_find_links((strview){body.data, body.length}, ending->content_type,
                        chance_of_sitemap(self->settings, url, ending->content_type), &written);
    strbuf_free(&body);
    leads found = {.targets = scope_judge(self->bounds, url, &written)};
    if (written.shortfall) {
        ending->outcome = OUTCOME_UNVERIFIED;
        ending->cause = copy_of(written.shortfall);
        ending->error = formatted("%s: not all of its links were followed", written.shortfall);
    }
    references_free(&written);
    return found;
}

leads crawler_redirect(const crawler *self, const char *location)
{
    char *only = (char *)location;
    return (leads){scope_judge(self->bounds, location, &(references){.items = &only, .count = 1}), true};
}

void crawler_add_starts(const crawler *self, batch *changes)
{
    add_starts(changes, scope_starts(self->bounds));
}

void crawler_record(const crawler *self, batch *changes, claim_id id, result *ending, const leads *found)
{
    (void)self;
    const target_list *targets = &found->targets;
    if (found->is_redirect) {
        batch_add_redirect(changes, id, targets->items);
        return;
    }
    if (targets->count)
        batch_add_links(changes, id.request, targets->items, targets->count);
    batch_add_result(changes, id, ending);
}

void crawler_add_sitemaps(const crawler *self, batch *changes, const char *url, references *named)
{
    if (!self->settings->sitemaps || !scope_is_inside(self->bounds, url))
        return;
    if (named->count == 0)
        references_add(named, strview_of("/sitemap.xml"));
    named->are_sitemaps = true;
    add_starts(changes, scope_judge(self->bounds, url, named));
}
