#include "store/spellings.h"

#include "base/arena.h"
#include "base/memory.h"
#include "base/strbuf.h"
#include "model/url.h"

#include <ctype.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *key;                  /* of a row, the URL as given; of a page, what key_of_page() makes */
    const char *url, *host, *problem; /* as the job has them */
    const char *problem_now;          /* what cleaning the row's URL says today */
} spelling;

struct spellings {
    void *rows, *pages; /* trees */
    arena memory;
};

spellings *spellings_new(void)
{
    return allocate(sizeof(spellings));
}

static int compare_keys(const void *left, const void *right)
{
    return strcmp(((const spelling *)left)->key, ((const spelling *)right)->key);
}

static spelling *find(void *const *tree, const char *key)
{
    spelling **found = tfind(&(spelling){.key = key}, tree, compare_keys);
    return found ? *found : NULL;
}

static const char *keep(spellings *old, const char *text)
{
    return text ? memcpy(arena_take(&old->memory, strlen(text) + 1), text, strlen(text) + 1) : NULL;
}

static spelling *add(spellings *old, void **tree, const char *key, const char *url, const char *host)
{
    spelling *added = arena_take(&old->memory, sizeof *added);
    *added = (spelling){keep(old, key), keep(old, url), keep(old, host), NULL, NULL};
    return *(spelling **)allocated(tsearch(added, tree, compare_keys));
}

static bool is_same_text(const char *left, const char *right)
{
    return left && right ? strcmp(left, right) == 0 : left == right;
}

/* A row that was invalid for another reason than its URL may since have been put right. */
static bool is_problem_of_url(const char *problem)
{
    return starts_with(problem, "the host name ") || starts_with(problem, "the scheme ") ||
           starts_with(problem, "the port ") || starts_with(problem, "not a URL: ") ||
           starts_with(problem, "the URL has no host") || starts_with(problem, "the URL is longer ");
}

void spellings_add_row(spellings *old, const char *given, const char *url, const char *host, const char *problem)
{
    clean_url now;
    url_clean(given, NULL, &now);
    if (!is_same_text(now.text, url) && (url || is_problem_of_url(problem))) {
        spelling *added = add(old, &old->rows, given, url, host);
        added->problem = added->url ? NULL : keep(old, problem);
        added->problem_now = now.problem;
    }
    url_free(&now);
}

/* A crawl does not keep how a link was written, so its page "100%25" stands for a link to "100%" as well. */
static const char *key_of_page(const char *url, strbuf *key)
{
    for (const char *at = url; *at; at++) {
        bool is_lone = *at == '%' && !(isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2]));
        strbuf_add(key, is_lone ? "%25" : at, is_lone ? 3 : 1);
    }
    return strbuf_string(key);
}

void spellings_add_page(spellings *old, const char *url, const char *host)
{
    clean_url now;
    strbuf key = {0};
    if (url_resolve(url, NULL, &now) && (strcmp(now.text, url) != 0 || strstr(now.text, "%25")))
        add(old, &old->pages, key_of_page(now.text, &key), url, host);
    strbuf_free(&key);
    url_free(&now);
}

void spellings_prefer_page(spellings *old, const char *url, const char *host)
{
    spelling *twin = find(&old->pages, url);
    if (twin) {
        twin->url = twin->key;
        twin->host = keep(old, host);
    }
}

bool spellings_have_pages(const spellings *old)
{
    return old->pages != NULL;
}

static void leave_to_arena(void *node)
{
    (void)node;
}

void spellings_free(spellings *old)
{
    if (!old)
        return;
    tdestroy(old->rows, leave_to_arena);
    tdestroy(old->pages, leave_to_arena);
    arena_free(&old->memory);
    free(old);
}

input_row spellings_of_row(const spellings *old, const input_row *row)
{
    input_row copy = *row;
    const spelling *found = old && old->rows ? find(&old->rows, row->given) : NULL;
    if (found && is_same_text(row->problem, found->problem_now)) {
        copy.url = found->url;
        copy.host = found->host;
        copy.problem = found->problem;
    }
    return copy;
}

link_target spellings_of_link(const spellings *old, const link_target *target)
{
    link_target copy = *target;
    strbuf key = {0};
    const spelling *found = old && old->pages ? find(&old->pages, key_of_page(target->url, &key)) : NULL;
    if (found) {
        copy.url = (char *)found->url;
        copy.host = (char *)found->host;
    }
    strbuf_free(&key);
    return copy;
}
