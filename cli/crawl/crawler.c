#include "crawl/crawler.h"

#include "base/memory.h"
#include "crawl/document.h"

#include <stdlib.h>
#include <string.h>

struct crawler {
    const settings *settings;
    store *job;
    scope *bounds;
    bool has_news;
};

static void add_starts(crawler *self, target_list starts)
{
    store_add_links(self->job, 0, starts.items, starts.count);
    target_list_free(&starts);
    self->has_news = true;
}

crawler *crawler_new(const settings *chosen, store *job)
{
    if (!settings_is_crawl(chosen))
        return NULL;
    crawler *self = allocate(sizeof *self);
    *self = (crawler){chosen, job, scope_new(chosen), false};
    add_starts(self, scope_starts(self->bounds));
    if (store_pass_is_open(job))
        store_end_pass(job);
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

int64_t crawler_record(crawler *self, lease *held, int64_t id, const result *ending, const leads *found,
                       record_sink sink)
{
    const target_list *targets = &found->targets;
    self->has_news |= targets->count > 0;
    if (found->is_redirect)
        return store_redirect(self->job, held, id, targets->items, sink);
    if (targets->count)
        store_add_links(self->job, id, targets->items, targets->count);
    store_finish(self->job, held, id, ending, sink);
    return 0;
}

void crawler_add_sitemaps(crawler *self, const char *url, references *named)
{
    if (!self->settings->sitemaps || !scope_is_inside(self->bounds, url))
        return;
    if (named->count == 0)
        references_add(named, strview_of("/sitemap.xml"));
    named->are_sitemaps = true;
    add_starts(self, scope_judge(self->bounds, url, named));
}

bool crawler_has_news(const crawler *self)
{
    return self && self->has_news;
}

void crawler_admit(crawler *self, record_sink sink, void (*announce)(void *arg, int64_t host), void *arg)
{
    if (!crawler_has_news(self))
        return;
    self->has_news = false;
    crawl_limits limits = {self->settings->max_depth, self->settings->max_pages};
    store_admit(self->job, limits, sink, announce, arg);
}
