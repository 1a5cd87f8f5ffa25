#include "sync/scope.h"
#include <weft/lock.h>

/* A caller that has returned may free the once. So callers may skip the mutex only after the first has unlocked it. The
 * second caller knows that it has, and sets SETTLED. */
typedef enum { NOT_RUN, RUN, SETTLED } once_phase;

typedef struct once_state {
    weft_mutex mutex;
    _Atomic once_phase phase;
} once_state;

_Static_assert(sizeof(once_state) < sizeof(weft_once), "the public struct has room to spare");

static void finish(void *arg)
{
    once_state *self = arg;
    if (self->phase == NOT_RUN)
        weft__race_release(&self->phase);
    else
        weft__race_acquire(&self->phase);
    self->phase = self->phase == NOT_RUN ? RUN : SETTLED;
    weft__race_hide(); /* later callers follow only the first */
    weft_mutex_unlock(&self->mutex);
    weft__race_show();
}

void weft_once_call(weft_once *once, void (*init)(void *arg), void *arg)
{
    once_state *self = (once_state *)once;
    if (self->phase == SETTLED) {
        weft__race_acquire(&self->phase);
        return;
    }
    weft_mutex_lock(&self->mutex);
    if (self->phase == NOT_RUN) {
        weft__cleanup on_panic = {.function = finish, .arg = self};
        weft__cleanup_push(&on_panic);
        init(arg);
        weft__cleanup_remove(&on_panic);
    }
    finish(self);
}
