/* What the tests of weft-posix share. */
#ifndef TESTS_POSIX_SUPPORT_H
#define TESTS_POSIX_SUPPORT_H

#include "foreign.h"
#include "inspect/output.h"
#include <weft/posix.h>

#ifdef __cplusplus
extern "C" {
#endif

#define EXPECT_FAILS(call, error) \
    do {                          \
        EXPECT_EQ(call, -1);      \
        EXPECT_EQ(errno, error);  \
    } while (0)

/** Two blocking descriptors. What is written to `far` can be read from `near`. */
typedef struct ends {
    int near, far;
} ends;

ends open_unix(void);
ends open_tcp(void);
ends open_pipe(void);
/** `near` is the side that a program would have as its terminal. */
ends open_terminal(void);
void close_ends(ends pair);

/** Writes to `fd` until that would block. */
void fill(int fd);

/** Runs `task` within a weft_posix_call() whose context is live, cancelled already, or about to expire. */
void call_live(weft_task *task, void *arg);
void call_cancelled(weft_task *task, void *arg);
void call_briefly(weft_task *task, void *arg);

#ifdef __cplusplus
}
#endif

#endif
