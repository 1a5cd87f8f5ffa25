/* Splits HTML or XML that arrives in pieces into tags and text, by HTML5's rules for tags, comments and raw text.
 * It builds no tree, so nesting costs nothing. Only an unfinished tag is kept from one piece to the next. */
#ifndef WEFT_CLI_MARKUP_TOKENIZER_H
#define WEFT_CLI_MARKUP_TOKENIZER_H

#include "base/strbuf.h"
#include "markup/tag.h"

#include <stdint.h>

/** Room for an inline image. A longer tag may stop the tokenizer, and one of twice this size does. */
#define MAX_TAG_SIZE ((size_t)16 << 20)

typedef enum {
    IN_TEXT,
    IN_COMMENT,
    IN_DECLARATION, /**< From "<!", "<?" or "</" without a name, to the next ">". */
    IN_CDATA,
    IN_RAW_TEXT,
    IN_SCRIPT_COMMENT, /**< After "<!--" in a script. */
    IN_NESTED_SCRIPT,  /**< After a "<script" in such a comment, which hides the next end tag. */
} tokenizer_state;

/** The owner sets the first four fields, and zeroes the rest. */
typedef struct {
    void (*on_tag)(void *arg, const markup_tag *tag);
    void (*on_text)(void *arg, strview text); /**< In any number of parts, and not decoded. */
    void *arg;
    bool is_xml; /**< It has CDATA sections, and no raw text. */

    bool wants_text; /**< The callbacks may change these two. */
    bool is_stopped;

    bool has_long_tag; /**< It has stopped at a tag over MAX_TAG_SIZE. */
    tokenizer_state state;
    strview raw_name; /**< Of the element whose raw text this is. */
    strbuf unread;
    size_t wait_for; /**< `unread` is not looked at again before it is this long. */
    const char *at, *counted;
    int64_t line_breaks; /**< Before `counted`. */
    markup_tag tag;      /* the latest */
} tokenizer;

void tokenizer_push(tokenizer *self, strview text);

/** Reads what is left, and frees it. */
void tokenizer_end(tokenizer *self);

/** For the callbacks: the line on which their tag or text starts. */
int64_t tokenizer_line(tokenizer *self);

#endif
