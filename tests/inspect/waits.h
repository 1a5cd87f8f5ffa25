/* One fiber for each way of waiting that only another task can end. */
#ifndef TESTS_INSPECT_WAITS_H
#define TESTS_INSPECT_WAITS_H

/** Makes the objects and starts the fibers, in weft_sim() or outside. */
void start_waits(void);
/** The first of their descriptions that `text` lacks, or NULL. */
const char *missing_wait(const char *text);
/** Lets the fibers end, and frees the objects. */
void end_waits(void);

#endif
