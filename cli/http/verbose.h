/* -v: tells on standard error what happens to each request. Secrets are masked, and say() escapes the rest. */
#ifndef WEFT_CLI_HTTP_VERBOSE_H
#define WEFT_CLI_HTTP_VERBOSE_H

#include "base/vector.h"
#include "http/messages.h"

#include <weft/http_client.h>

/** What -v remembers during one hop. Starts zeroed. */
typedef struct {
    VECTOR(char *) secrets; /**< The words of the values that it has masked. */
    strbuf body;            /**< The start of an error's body. */
    bool hides_bodies;      /**< The request's body holds a credential, which the answer may quote. */
} verbose_log;

/** One line, after the number of the hop's request. */
void verbose_say(const hop *hop, const char *format, ...) __attribute__((format(printf, 2, 3)));

void verbose_event(const settings *settings, const hop *hop, verbose_log *log, const weft_http_event *event);

/** Takes a piece of an error's body, which often says what is wrong. */
void verbose_keep_piece(verbose_log *log, const char *data, size_t size);

/** Says how a hop ended, and frees what its log holds. */
void verbose_reply(const hop *hop, verbose_log *log, const reply *reply);

void verbose_probe(const probe *probe);

#endif
