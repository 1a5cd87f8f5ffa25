/* --next: finds the page that follows an answer. A later page is a request of its own, whose data is that of its row's
 * first, and has the member "page" besides:
 *
 *   number       from 2
 *   chain        the first page's request
 *   first, home  the URL that it asked for, and the one that answered
 *   is_public    a public address has led here
 *   is_get       an earlier page has dropped the method and the body
 *   cursor       the cursor that led here
 *   size, items  the bytes of the page that named it, and the elements of its arrays */
#ifndef WEFT_CLI_PAGING_PAGING_H
#define WEFT_CLI_PAGING_PAGING_H

#include "http/client.h"
#include "model/request.h"

enum { DEFAULT_MAX_PAGES = 10000 }; /**< For each row, so that a service whose pages never end cannot run for ever. */

/* These two take a request's data, which may be NULL. */

int64_t paging_number(const json_t *data);
bool paging_is_from_public(const json_t *data);

/** The URL of the row itself. */
const char *paging_first_url(const request *page);

/** Whether the page is on another origin than its row's URL. */
bool paging_has_left_origin(const request *page);

/** Sets up the hop to read what paging_read() needs, and to send no secret to another origin. */
void paging_prepare(const settings *settings, const request *page, hop *hop);

/** Gives an ok request its `next_page`, if it has one. If that cannot be told, its result is no longer ok. */
void paging_read(const settings *settings, request *page, const hop *hop, const reply *reply);

/** Whether the request is past the limit on pages. It then has its result. */
bool paging_refuses(const settings *settings, request *page);

/** Call this at the end of a run. It warns if no page had what --next names, which is likely a typing mistake. */
void paging_check(const settings *settings);

#endif
