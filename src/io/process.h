/* The inside of a child process. Its id is safe to signal until it is reaped, and both happen under the mutex. */
#ifndef WEFT_IO_PROCESS_H
#define WEFT_IO_PROCESS_H

#include "io/process_group.h"
#include <weft/lock.h>
#include <weft/process.h>

enum { WEFT__STREAMS = 3 };

struct weft_process {
    pid_t id;
    int pidfd;                /* or -1, where there are none */
    int pipes[WEFT__STREAMS]; /* or -1 */
    bool leads_group;
    weft_duration grace;

    weft_mutex mutex; /* for the rest */
    bool reaped;
    int status;                   /* -1 if it was lost */
    weft__forwarding *forwarding; /* until it is reaped, if it leads a group */
};

/* process_spawn.c: starts the child, and sets `id`, `pidfd` and `pipes`, some of them also after an error. */
int weft__process_spawn(weft_process *process, const char *const argv[], const weft_process_options *options);

/* process.c: ends and reaps the child, as weft_process_free() describes. */
void weft__process_stop(weft_process *process);

#endif
