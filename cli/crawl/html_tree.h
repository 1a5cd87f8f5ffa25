/* Runs the Gumbo parser so that no page can end the program, or use up its memory. */
#ifndef WEFT_CLI_CRAWL_HTML_TREE_H
#define WEFT_CLI_CRAWL_HTML_TREE_H

#include "base/strbuf.h"

#include <gumbo.h>

/** The stack that the caller needs: Gumbo recurses once for each level of a subtree that it drops. */
#define HTML_STACK_SIZE ((size_t)64 << 20)

/** The memory of one tree at a time. */
typedef struct html_arena html_arena;

html_arena *html_arena_new(void);
void html_arena_free(html_arena *arena);

/** Parses UTF-8. The tree borrows `text`, and lasts until the arena's next use. Returns NULL if Gumbo cannot parse it
 *  within time and memory that are in proportion. Never waits. */
const GumboNode *html_tree(html_arena *arena, strview text);

#endif
