/* Notices when memory is too short for fiber stacks. A task that gets no stack just waits, so the stalled requests
 * would look like an outage of the network. */
#ifndef WEFT_CLI_RUN_STACK_WATCH_H
#define WEFT_CLI_RUN_STACK_WATCH_H

/** Ends the program if tasks cannot start for lack of memory. Call it several times a second, from one fiber. */
void stack_watch_check(void);

#endif
