/* Text from lists and servers, made safe to show. */
#ifndef WEFT_CLI_BASE_PRINTABLE_H
#define WEFT_CLI_BASE_PRINTABLE_H

#include "base/strbuf.h"

/** Adds UTF-8 in a form that is safe on a terminal and shows no URL's password, cut short after about `limit` bytes. */
void strbuf_add_printable(strbuf *buffer, const char *string, size_t limit);

#endif
