/* The links of an HTML page. */
#ifndef WEFT_CLI_CRAWL_HTML_H
#define WEFT_CLI_CRAWL_HTML_H

#include "crawl/html_tree.h"
#include "crawl/references.h"

/** `content_type` may be NULL. Needs a stack of HTML_STACK_SIZE. */
void html_find_links(html_arena *arena, strview page, const char *content_type, references *found);

/** The same for UTF-8, but slower: the parser reads all of the page. */
void html_parse_links(html_arena *arena, strview page, references *found);

#endif
