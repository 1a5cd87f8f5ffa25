#include "sync/mutex.h"
#include "sync/scope.h"

typedef struct once_state {
    weft_mutex mutex;
    _Atomic bool done;
} once_state;

_Static_assert(sizeof(once_state) < sizeof(weft_once), "the public struct has room to spare");

static void finish(void *arg)
{
    once_state *self = arg;
    self->done = true;
    weft_mutex_unlock(&self->mutex);
}

void weft_once_call(weft_once *once, void (*init)(void *arg), void *arg)
{
    once_state *self = (once_state *)once;
    /* Not before the first caller has let go, since this one may free it. */
    if (self->done && !((weft__mutex *)&self->mutex)->state)
        return;
    weft_mutex_lock(&self->mutex);
    if (!self->done) {
        weft__cleanup on_panic = {.function = finish, .arg = self};
        weft__cleanup_push(&on_panic);
        init(arg);
        weft__cleanup_remove(&on_panic);
    }
    finish(self);
}
