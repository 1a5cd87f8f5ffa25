/* A text file that an option names. */
#ifndef WEFT_CLI_OPTIONS_TEXT_FILE_H
#define WEFT_CLI_OPTIONS_TEXT_FILE_H

#include "base/strbuf.h"

/** Reads the file into the empty `text`, which a NUL then ends. It drops a byte-order mark, and converts UTF-16, which
 *  PowerShell writes, to UTF-8. Returns NULL, or why the file cannot be used. */
const char *text_file_read(strbuf *text, const char *path, bool must_be_utf8);

/** Takes the next line of `*rest`, without the space around it. A line ends with LF, CRLF or CR. */
strview text_file_next_line(const char **rest);

#endif
