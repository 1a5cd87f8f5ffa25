#include "run/stack_watch.h"

#include "base/memory.h"

#include <stdatomic.h>
#include <weft/weft.h>

#define START_TIMEOUT (200 * WEFT_MS) /* a task that has not started by then prompts the check of memory */

/* When the trial task was made; 0 once it has started. */
static _Atomic weft_time waiting_since;

static int note_start(weft_ctx *ctx, void *arg)
{
    (void)ctx, (void)arg;
    waiting_since = 0;
    return 0;
}

void stack_watch_check(void)
{
    weft_time since = waiting_since;
    if (!since) {
        waiting_since = weft_now();
        allocated(weft_go(NULL, note_start, NULL) == 0 ? &since : NULL);
    } else if (weft_now() - since > START_TIMEOUT) {
        memory_stop_if_short();
    }
}
