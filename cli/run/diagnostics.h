/* The server of --diagnostics. */
#ifndef WEFT_CLI_RUN_DIAGNOSTICS_H
#define WEFT_CLI_RUN_DIAGNOSTICS_H

#include <weft/weft.h>

/** Zeroed is off. */
typedef struct {
    weft_socket *listener;
    weft_group *server;
    const char *socket_file;
} diagnostics;

/** Does nothing if `address` is NULL, and otherwise borrows it. Returns false after saying what is wrong. */
bool diagnostics_start(diagnostics *self, const char *address);

/** Also for after a start that failed. */
void diagnostics_stop(diagnostics *self);

#endif
