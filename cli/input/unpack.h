/* Removes the layers of compression and archiving from a list. Each is recognised by its first bytes, whatever the file
 * is called. */
#ifndef WEFT_CLI_INPUT_UNPACK_H
#define WEFT_CLI_INPUT_UNPACK_H

#include "input/source.h"

/** Wraps `*outermost` until it gives what is not packed. Returns false as source_read() does, but not at the end of the
 *  bytes. A file of a kind that cannot be read fails, with advice. */
bool unpack(list_source **outermost, bool may_wait);

#endif
