/* Release 1.0 did not spell URLs by the WHATWG standard: it made "100%25" of "100%", and left the quote in "?q=it's".
 * A job knows its rows and pages by their URLs, and saved files are named after them, so a job of that release keeps
 * them as they are. Whatever it is given again is translated into the spelling that it has. */
#ifndef WEFT_CLI_STORE_SPELLINGS_H
#define WEFT_CLI_STORE_SPELLINGS_H

#include "store/store.h"

/** Never changes once it is loaded. NULL is empty. */
typedef struct spellings spellings;

/** Finds the pages, and if asked the rows, that would now be spelt otherwise. Fails the store if it cannot. */
spellings *spellings_load(store *store, bool with_rows);

void spellings_free(spellings *old);

/** These two return a copy, whose strings are those of the argument or of `old`. */
input_row spellings_of_row(const spellings *old, const input_row *row);
link_target spellings_of_link(const spellings *old, const link_target *target);

#endif
