/* A task for which there is no stack waits in silence, and the requests that stall would pass for an outage. */
#ifndef WEFT_CLI_RUN_STACK_WATCH_H
#define WEFT_CLI_RUN_STACK_WATCH_H

/** Ends the program if tasks cannot start for lack of memory. Call it several times a second, from one fiber. */
void stack_watch_check(void);

#endif
