/* Cookies are kept by site, so a request looks only at those of its own. A site in the table has at least one. */
#include "cookies/jar.h"

#include "cookies/sites.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <weft/lock.h>

struct weft_cookies {
    size_t max_cookie_size, max_per_site, max_size;
    /* Lets an empty jar skip the lock. It is relaxed and pairs with nothing: the lock orders the cookies. */
    atomic_bool was_used;
    weft_mutex lock;
    site_table sites;
    size_t size;
    uint64_t uses;
};

weft_cookies *weft_cookies_new(const weft_cookies_options *options)
{
    weft_cookies *jar = calloc(1, sizeof *jar);
    if (jar) {
        jar->max_cookie_size = options && options->max_cookie_size ? options->max_cookie_size : 4096;
        jar->max_per_site = options && options->max_per_site ? options->max_per_site : 180;
        jar->max_size = options && options->max_size ? options->max_size : 16 << 20;
    }
    return jar;
}

static size_t size_of(const cookie *one)
{
    return sizeof *one + one->name.size + one->value.size + one->domain.size + one->path.size;
}

/* A cookie's cost includes a site's entry, since it may be the only cookie of its site. */
static size_t cost_of(const cookie *one)
{
    return size_of(one) + sizeof(site) + one->domain.size + 2 * sizeof(site *);
}

static cookie *copy_of(const cookie *given)
{
    cookie *copy = malloc(size_of(given));
    if (!copy)
        return NULL;
    *copy = *given;
    char *text = (char *)(copy + 1);
    span *spans[] = {&copy->name, &copy->value, &copy->domain, &copy->path};
    for (size_t i = 0; i < sizeof spans / sizeof *spans; text += spans[i++]->size)
        spans[i]->data = memcpy(text, spans[i]->data, spans[i]->size);
    return copy;
}

static void drop(weft_cookies *jar, site *owner, cookie **link)
{
    cookie *gone = *link;
    *link = gone->next;
    owner->count--;
    jar->size -= cost_of(gone);
    free(gone);
}

static void drop_expired(weft_cookies *jar, site *owner, int64_t now)
{
    for (cookie **link = &owner->cookies; *link;) {
        if ((*link)->expiry <= now)
            drop(jar, owner, link);
        else
            link = &(*link)->next;
    }
}

static void drop_if_empty(weft_cookies *jar, site *owner)
{
    if (!owner->count)
        weft__sites_remove(&jar->sites, owner);
}

void weft_cookies_free(weft_cookies *jar)
{
    while (jar && jar->sites.count) {
        site *owner = TAILQ_FIRST(&jar->sites.order);
        drop_expired(jar, owner, SESSION);
        weft__sites_remove(&jar->sites, owner);
    }
    free(jar);
}

/* Secure cookies go last, or a flood over plain HTTP could push them out. */
static void evict(weft_cookies *jar, site *owner)
{
    cookie **victim = &owner->cookies;
    for (cookie **link = victim; *link; link = &(*link)->next)
        if ((*link)->secure == (*victim)->secure ? (*link)->last_use < (*victim)->last_use : (*victim)->secure)
            victim = link;
    if (*victim)
        drop(jar, owner, victim);
}

/* Evicts cookies until the limits hold. Returns whether any was evicted. */
static bool keep_limits(weft_cookies *jar, site *owner)
{
    bool was_full = owner->count > jar->max_per_site || jar->size > jar->max_size;
    if (owner->count > jar->max_per_site)
        evict(jar, owner);
    drop_if_empty(jar, owner);
    while (jar->size > jar->max_size) {
        site *oldest = TAILQ_FIRST(&jar->sites.order);
        evict(jar, oldest);
        drop_if_empty(jar, oldest);
    }
    return was_full;
}

static bool replaces(const cookie *fresh, const cookie *old)
{
    return weft__span_equals(fresh->name, old->name) && weft__span_equals(fresh->domain, old->domain) &&
           weft__span_equals(fresh->path, old->path) && fresh->host_only == old->host_only;
}

static bool shadows_secure_cookie(const site *owner, const cookie *fresh)
{
    for (const cookie *old = owner->cookies; old; old = old->next)
        if (old->secure && weft__span_equals(fresh->name, old->name) &&
            weft__cookie_path_matches(fresh->path, old->path) &&
            (weft__cookie_domain_matches(fresh->domain, old->domain) ||
             weft__cookie_domain_matches(old->domain, fresh->domain)))
            return true;
    return false;
}

/* A cookie that replaces another takes its place in the order. */
static void insert(weft_cookies *jar, site *owner, cookie *fresh)
{
    cookie **link = &owner->cookies;
    while (*link && (*link)->path.size >= fresh->path.size && !replaces(fresh, *link))
        link = &(*link)->next;
    if (*link && replaces(fresh, *link))
        drop(jar, owner, link);
    fresh->next = *link;
    fresh->last_use = ++jar->uses;
    *link = fresh;
    owner->count++;
    jar->size += cost_of(fresh);
}

static int add(weft_cookies *jar, const cookie *given, bool is_trusted, int64_t now)
{
    span name = weft__cookie_site(given->domain);
    cookie *fresh = copy_of(given);
    if (!fresh)
        return -ENOMEM;
    atomic_store_explicit(&jar->was_used, true, memory_order_relaxed);
    weft_mutex_lock(&jar->lock);
    site *owner = weft__sites_use(&jar->sites, name);
    int error = owner || (owner = weft__sites_add(&jar->sites, name)) ? 0 : -ENOMEM;
    if (!error) {
        drop_expired(jar, owner, now);
        error = !is_trusted && shadows_secure_cookie(owner, fresh) ? -EINVAL : 0;
    }
    if (error) {
        free(fresh);
    } else {
        insert(jar, owner, fresh);
        drop_expired(jar, owner, now); /* which is how a server deletes one */
        error = keep_limits(jar, owner) ? -EFBIG : 0;
    }
    weft_mutex_unlock(&jar->lock);
    return error;
}

int weft__cookies_add(weft_cookies *jar, const cookie *given)
{
    return add(jar, given, true, time(NULL));
}

int weft_cookies_set(weft_cookies *jar, const weft_url *url, const char *set_cookie)
{
    int64_t now = time(NULL);
    cookie given;
    if (!weft__cookie_parse(set_cookie, url, now, &given) || given.name.size + given.value.size > jar->max_cookie_size)
        return -EINVAL;
    int error = add(jar, &given, url->secure, now);
    return error == -EFBIG ? 0 : error;
}

static bool goes_to(const cookie *one, const weft_url *url, span host)
{
    return (url->secure || !one->secure) && weft__cookie_path_matches(url->path, one->path) &&
           (one->host_only ? weft__span_equals(host, one->domain) : weft__cookie_domain_matches(host, one->domain));
}

static int write_header(weft_cookies *jar, site *owner, const weft_url *url, span host, char **header)
{
    uint64_t use = ++jar->uses;
    size_t size = 0;
    for (cookie *one = owner->cookies; one; one = one->next) {
        if (goes_to(one, url, host)) {
            one->last_use = use;
            size += one->name.size + one->value.size + strlen("=; ");
        }
    }
    if (!size)
        return 0;
    char *out = *header = malloc(size);
    if (!out)
        return -ENOMEM;
    for (const cookie *one = owner->cookies; one; one = one->next) {
        if (one->last_use != use)
            continue;
        if (out != *header)
            out = stpcpy(out, "; ");
        if (one->name.size)
            out = stpcpy(mempcpy(out, one->name.data, one->name.size), "=");
        out = mempcpy(out, one->value.data, one->value.size);
    }
    *out = '\0';
    return 0;
}

int weft_cookies_get(weft_cookies *jar, const weft_url *url, char **header)
{
    *header = NULL;
    if (!atomic_load_explicit(&jar->was_used, memory_order_relaxed))
        return 0;
    span host = {url->host, strlen(url->host)};
    span name = weft__cookie_site(host);
    int error = 0;
    weft_mutex_lock(&jar->lock);
    site *owner = weft__sites_use(&jar->sites, name);
    if (owner) {
        drop_expired(jar, owner, time(NULL));
        error = write_header(jar, owner, url, host, header);
        drop_if_empty(jar, owner);
    }
    weft_mutex_unlock(&jar->lock);
    return error;
}
