/* Turns a document that arrives in pieces into UTF-8. What is UTF-8 already passes unchecked: see charset_repair(). */
#ifndef WEFT_CLI_MARKUP_TRANSCODER_H
#define WEFT_CLI_MARKUP_TRANSCODER_H

#include "base/strbuf.h"

#include <iconv.h>

/** The owner sets the first four fields, and zeroes the rest. */
typedef struct {
    void (*on_text)(void *arg, strview text);
    void *arg;
    const char *charset; /**< That of the header, or NULL. From the first on_text(), what sniff_charset() found. */
    bool is_html;

    bool has_started;
    iconv_t converter; /**< NULL for UTF-8. */
    strbuf unread;
} transcoder;

/** Holds back the first bytes, until sniff_charset() has enough. */
void transcoder_push(transcoder *self, strview bytes);

/** Passes on what is left, and frees it. */
void transcoder_end(transcoder *self);

/** Adds a whole document to `text`, and returns its charset, or NULL. `content_type` may be NULL. */
const char *transcode(strview bytes, const char *content_type, strbuf *text);

#endif
