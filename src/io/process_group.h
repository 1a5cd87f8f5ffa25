/* The children's process groups, and passing signals on to them. */
#ifndef WEFT_IO_PROCESS_GROUP_H
#define WEFT_IO_PROCESS_GROUP_H

#include <stdbool.h>
#include <sys/types.h>

typedef struct weft__forwarding weft__forwarding;

/* Whether the process group has a member that is not a zombie. */
bool weft__group_is_alive(pid_t group);

/* From begin to end, the signals that end this program also go to the group, once that is set. NULL without memory.
 * While the group is WEFT__STARTING they wait for it, so the thread that is to set it must block them. */
enum { WEFT__STARTING = -1 };
weft__forwarding *weft__forwarding_begin(void);
void weft__forwarding_set_group(weft__forwarding *forwarding, pid_t group);
void weft__forwarding_end(weft__forwarding *forwarding);

#endif
