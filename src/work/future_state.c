#include "work/future_state.h"

void weft__future_drop(weft_future *future)
{
    if (--future->references == 0)
        weft__race_free(future);
}

void weft__future_queued(weft_future *future, size_t position)
{
    future->position = position;
}

void weft__future_started(weft_future *future, struct weft__worker *worker)
{
    future->worker = worker;
}

void weft__future_ended(weft_future *future, int result)
{
    weft__list chosen = {0};
    weft__race_release(future);
    weft__enter_and_lock(&future->lock);
    future->result = result;
    future->done = true;
    weft__waitq_claim_all(&future->waiters, &chosen);
    weft__unlock_and_wake_all(&future->lock, &chosen, result);
    weft__future_drop(future);
}
