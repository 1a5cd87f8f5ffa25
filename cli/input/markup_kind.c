#include "input/markup_kind.h"

#include "base/strview.h"

#include <string.h>

#define SPACES " \t\r\n"

/* Passes over declarations and comments. Returns NULL if one of them has not ended. */
static const char *skip_prolog(const char *text)
{
    for (text += strspn(text, SPACES); starts_with(text, "<?") || starts_with(text, "<!");) {
        const char *closer = starts_with(text, "<!--") ? "-->" : ">";
        if (starts_with(text, "<!doctype html") || starts_with(text, "<!doctype netscape"))
            return "<html>";
        text = strstr(text, closer);
        if (!text)
            return NULL;
        text += strlen(closer);
        text += strspn(text, SPACES);
    }
    return text;
}

markup_kind kind_of_markup(const char *text, bool whole)
{
    static const char *const of_sitemaps[] = {"urlset", "sitemapindex", "rss", "feed", "rdf", NULL};
    static const char *const of_pages[] = {"html", "head", "body", "meta", "title", "table", "div", "dl", "dt",
                                           "ul",   "ol",   "li",   "p",    "a",     "h1",    "h2",  NULL};
    if (*text != '<')
        return MARKUP_NONE;
    const char *root = skip_prolog(text);
    size_t length = root && *root == '<' ? strcspn(root + 1, SPACES ">/") : 0;
    if (!whole && (!root || !*root || (*root == '<' && !root[1 + length])))
        return MARKUP_UNDECIDED;
    if (length > 0) {
        const char *colon = memrchr(root, ':', length);
        const char *start = colon ? colon + 1 : root + 1;
        strview name = {start, (size_t)(root + 1 + length - start)};
        if (strview_is_one_of(name, of_sitemaps))
            return MARKUP_SITEMAP;
        if (strview_is_one_of(name, of_pages) && !colon)
            return MARKUP_HTML;
    }
    return starts_with(text, "<?xml") || starts_with(text, "<!doctype") ? MARKUP_OTHER_XML : MARKUP_NONE;
}
