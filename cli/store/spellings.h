/* Release 1.0 did not spell URLs by the WHATWG standard: it made "100%25" of "100%", and left the quote in "?q=it's".
 * A job knows its rows and pages by their URLs, and saved files are named after them, so a job of that release keeps
 * them as they are. Whatever it is given again is translated into the spelling that it has. */
#ifndef WEFT_CLI_STORE_SPELLINGS_H
#define WEFT_CLI_STORE_SPELLINGS_H

#include "model/link.h"
#include "model/row.h"

/** Never changes once it is loaded. NULL is empty. */
typedef struct spellings spellings;

spellings *spellings_new(void);
void spellings_free(spellings *old);

/** These take a row or a page as the job has it, and keep it if it would now be spelt otherwise. */
void spellings_add_row(spellings *old, const char *given, const char *url, const char *host, const char *problem);
void spellings_add_page(spellings *old, const char *url, const char *host);

bool spellings_have_pages(const spellings *old);

/** Takes each page a second time. Where two pages now have one spelling, links lead to the one that had it before. */
void spellings_prefer_page(spellings *old, const char *url, const char *host);

/** These two return a copy, whose strings are those of the argument or of `old`. */
input_row spellings_of_row(const spellings *old, const input_row *row);
link_target spellings_of_link(const spellings *old, const link_target *target);

#endif
