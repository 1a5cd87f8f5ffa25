/* --header-command: runs the user's command, and decides when to run it again. Safe on any fiber.
 *
 * The headers of one run are a token. A token is proven once a request with it has been served. A refusal renews the
 * token, once for all requests, unless that is known to be of no use:
 *
 *   - a new token has served nothing, so the next would be no better;
 *   - or the token still serves other requests, and renewing it has just failed to help this one or another. */
#ifndef WEFT_CLI_HTTP_HEADER_COMMAND_H
#define WEFT_CLI_HTTP_HEADER_COMMAND_H

#include "model/answer.h"

#include <jansson.h>
#include <weft/context.h>

typedef struct header_command header_command;

/** Borrows `text`, a shell command. Returns NULL if that is NULL. */
header_command *header_command_new(const char *text);
void header_command_free(header_command *command);

typedef struct {
    json_t *headers; /**< An array of "Name: value", for json_decref(). */
    unsigned serial; /**< From 1. */
} token;

/** The current token. It has no headers while a run is due, or after one has failed. */
token header_command_token(header_command *command);

/** Runs the command if that is due, or waits for the caller that is running it. Returns whether this one ran it. */
bool header_command_run(weft_ctx *ctx, header_command *command, weft_duration limit);

/** Why it has failed, or NULL. It is not run again after that. */
const char *header_command_failure(header_command *command);

void header_command_note_served(header_command *command, const token *used, weft_time sent);

typedef enum {
    REFUSAL_RESEND,   /**< Send it again with the next token. */
    REFUSAL_GENUINE,  /**< The refusal is about the request, not the token. */
    REFUSAL_DOUBTFUL, /**< The token has served nothing yet, so it may be to blame. */
} refusal_verdict;

/** Decides on a request that has just been refused. May wait a moment, to see whether the token serves others. */
refusal_verdict header_command_judge(weft_ctx *ctx, header_command *command, const token *used, weft_time sent,
                                     token_history *request);

typedef struct {
    unsigned proven;  /**< The serial of the latest token that has served a request, or 0. */
    bool is_proven;   /**< The current token has served a request. */
    weft_time served; /**< When the latest request began that any token has served, or 0. */
} token_status;

token_status header_command_status(header_command *command);

#endif
