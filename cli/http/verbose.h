/* -v: tells on standard error what happens to each request. Secrets are masked, and say() escapes the rest. */
#ifndef WEFT_CLI_HTTP_VERBOSE_H
#define WEFT_CLI_HTTP_VERBOSE_H

#include "http/client.h"

#include <weft/http_client.h>

/** One line, after the number of the hop's request. */
void verbose_say(const hop *step, const char *format, ...) __attribute__((format(printf, 2, 3)));

void verbose_event(const settings *chosen, const hop *step, const weft_http_event *event);

/** What a hop came to. */
void verbose_reply(const hop *step, const reply *seen);

void verbose_probe(const probe *trial);

#endif
