/* Finding the link or cursor of the next page, and building its request. Pure functions; the caller frees the strings
 * that they return. */
#ifndef WEFT_CLI_PAGING_NEXT_LINK_H
#define WEFT_CLI_PAGING_NEXT_LINK_H

#include <jansson.h>
#include <stdbool.h>

/** The first target with the relation "next" in a Link header (RFC 8288), or NULL. */
char *next_in_links(const char *links);

/** What a JSON pointer (RFC 6901) names, or NULL. `root` may be NULL. */
json_t *json_at_pointer(json_t *root, const char *pointer);

/** Whether the text at `pointer` is a URL, rather than a cursor. */
bool is_next_url(const char *pointer, const char *text);

/** Where the cursor at `pointer` goes if the user does not say, as --cursor takes it. `body` may be NULL. */
char *usual_cursor_place(const char *pointer, const char *url, const char *body);

/** `url` with that parameter set. */
char *url_with_cursor(const char *url, const char *name, const char *cursor);

/** `body` with the JSON `cursor` at `pointer`. NULL unless the body is JSON, and has an object there to hold it. */
char *body_with_cursor(const char *body, const char *pointer, const char *cursor);

#endif
