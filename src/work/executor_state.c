#include "work/executor_state.h"

void weft__crew_admit(weft__crew *crew)
{
    for (weft__place *submitter; weft__crew_has_room(crew) && (submitter = weft__waitq_claim(&crew->submitters));) {
        /* One that has only just begun to wait has not heard of a cancellation yet. */
        const weft__job *job = submitter->data;
        int err = weft__ctx_err(job->ctx);
        if (!err) {
            weft__crew_enqueue(crew, job);
            crew->refused--;
            crew->unadmitted--;
        }
        weft__wake(submitter->waiter, err);
    }
}

void weft__crew_wake_all(weft__waitq *queue, int result)
{
    for (weft__place *place; (place = weft__waitq_claim(queue));)
        weft__wake(place->waiter, result);
}
