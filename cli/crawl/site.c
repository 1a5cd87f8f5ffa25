#include "crawl/site.h"

#include "base/memory.h"
#include "base/strview.h"

#include <libpsl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* Without a port, or a dot at the end. */
static char *name_of_url(const char *url)
{
    char *name = url_authority(url);
    size_t length = strcspn(name, *name == '[' ? "]" : ":");
    name[length - (name[length - 1] == '.')] = '\0';
    return name;
}

static psl_ctx_t *suffixes;

static void load_suffixes(void)
{
    suffixes = psl_latest(NULL);
}

/* NULL if it has no registrable domain. */
static char *domain_of_url(const char *url)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_suffixes);
    char *name = name_of_url(url);
    bool is_address = *name == '[' || !name[strspn(name, "0123456789.")];
    replace(&name, is_address ? NULL : copy_of(psl_registrable_domain(suffixes, name)));
    return name;
}

char *toggle_www(const char *url)
{
    char *host = url_authority(url);
    bool has_www = starts_with(host, "www.");
    char *variant = formatted("%.*s://%s%s", (int)strcspn(url, ":"), url, has_www ? "" : "www.",
                              has_www ? host + strlen("www.") : host);
    free(host);
    return variant;
}

char *site_of_url(const char *url)
{
    char *domain = domain_of_url(url);
    return domain ? domain : name_of_url(url);
}

static bool have_same(char *(*part_of)(const char *url), const char *url, const char *other)
{
    char *one = part_of(url);
    char *another = part_of(other);
    bool same = one && another && strcmp(one, another) == 0;
    free(one);
    free(another);
    return same;
}

bool is_same_site(const char *url, const char *other)
{
    bool changes_scheme = url_is_https(url) != url_is_https(other);
    return have_same(domain_of_url, url, other) || (changes_scheme && have_same(name_of_url, url, other));
}
