/* The links in the body of an answer: a page, a style sheet or a sitemap. */
#ifndef WEFT_CLI_CRAWL_DOCUMENT_H
#define WEFT_CLI_CRAWL_DOCUMENT_H

#include "crawl/references.h"

/** A page is held in memory while it is parsed. Links past this many bytes are not found. */
#define MAX_PAGE_SIZE ((size_t)10 << 20)

/** The limit of sitemaps.org. It applies both before and after decompression. */
#define MAX_SITEMAP_SIZE ((size_t)50 << 20)

/** Servers give sitemaps all kinds of types, so where one may come, the bytes decide. */
typedef enum { SITEMAP_UNWANTED, SITEMAP_POSSIBLE, SITEMAP_GUESSED, SITEMAP_EXPECTED } sitemap_chance;

/** For a page with the `roles` of model/link.h, at a cleaned URL. `are_wanted` is --sitemaps. */
sitemap_chance sitemap_chance_of(unsigned roles, const char *url, const char *content_type, bool are_wanted);

/** Also true without a type, since such an answer may be HTML. */
bool document_is_html(const char *content_type);

/** How much of a body is worth reading; 0 if it has no links. `content_type` may be NULL. */
size_t document_size_limit(const char *content_type, sitemap_chance chance);

/** Adds the links of `body` to `found`. A sitemap may be gzipped. It notes that links may be missing if the body is
 *  over that limit, or if it was expected or evidently meant to be a sitemap and is none. */
void document_find_links(strview body, const char *content_type, sitemap_chance chance, references *found);

#endif
