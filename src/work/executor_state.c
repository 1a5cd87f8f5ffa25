#include "work/executor_state.h"

void weft__executor_admit(weft__executor *executor)
{
    for (weft__wait_node *submitter;
         weft__executor_has_room(executor) && (submitter = weft__waitq_claim(&executor->submitters));) {
        /* One that has only just begun to wait has not heard of a cancellation yet. */
        const weft__job *job = submitter->data;
        int err = weft__ctx_err(job->ctx);
        if (!err) {
            weft__executor_enqueue(executor, job);
            executor->refused--;
            executor->unadmitted--;
        }
        weft__wake(submitter->waiter, err);
    }
}

void weft__executor_wake_all(weft__waitq *queue, int result)
{
    for (weft__wait_node *node; (node = weft__waitq_claim(queue));)
        weft__wake(node->waiter, result);
}
