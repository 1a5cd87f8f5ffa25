/* The inside of a child process. Its id is safe to signal until it is reaped, and both happen under the mutex. */
#ifndef WEFT_IO_PROCESS_H
#define WEFT_IO_PROCESS_H

#include <weft/lock.h>
#include <weft/process.h>

enum { WEFT__STREAMS = 3 };

typedef struct weft__forwarding weft__forwarding;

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

/* process_program.c. Each result is one block for free(). */

/* Looks `name` up in PATH, unless it has a slash. Returns 0, -ENOENT, -EACCES or -ENOMEM. */
int weft__find_program(const char *name, char **path);

/* NULL without memory. The strings are borrowed. */
const char **weft__make_environment(const char *const *changes, bool clear);

/* process_group.c */

/* Whether the process group has a member that is not a zombie. */
bool weft__group_is_alive(pid_t group);

/* From begin to end, the signals that end this program also go to the group, once that is set. NULL without memory.
 * While the group is WEFT__STARTING they wait for it, so the thread that is to set it must block them. */
enum { WEFT__STARTING = -1 };
weft__forwarding *weft__forwarding_begin(void);
void weft__forwarding_set_group(weft__forwarding *forwarding, pid_t group);
void weft__forwarding_end(weft__forwarding *forwarding);

#endif
