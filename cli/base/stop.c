#include "base/stop.h"

#include "base/console.h"
#include "base/memory.h"

#include <signal.h>

#define STAGE_TIME (600 * WEFT_MS) /* two stages and the last commit must fit into two seconds */

static void run_stages(void *arg)
{
    stopper *stop = arg;
    weft_time began = weft_now();
    if (!stop->faulted) {
        console_set_deadline(began + 2 * STAGE_TIME);
        say("stopping; a second Ctrl-C stops at once");
    }
    weft_sleep(stop->destroyed, began + STAGE_TIME - weft_now());
    weft_ctx_cancel(stop->transfers, 0);
    weft_sleep(stop->destroyed, began + 2 * STAGE_TIME - weft_now());
    weft_ctx_cancel(stop->output, 0);
}

/* A closed terminal may send SIGHUP twice, from the shell and from the kernel, and that is still one request. */
static void on_hangup(int number)
{
    signal(number, SIG_IGN);
    /* ThreadSanitizer runs a handler with all signals blocked, and would put this one off until a thread next wakes. */
    sigset_t term;
    sigemptyset(&term);
    sigaddset(&term, SIGTERM);
    pthread_sigmask(SIG_UNBLOCK, &term, NULL);
    raise(SIGTERM);
}

void stopper_init(stopper *stop)
{
    if (signal(SIGHUP, SIG_IGN) != SIG_IGN) /* as it is under nohup */
        sigaction(SIGHUP, &(struct sigaction){.sa_handler = on_hangup, .sa_flags = SA_RESTART}, NULL);
    *stop = (stopper){.work = weft_ctx_with_signals(NULL),
                      .transfers = weft_ctx_new(NULL),
                      .output = weft_ctx_new(NULL),
                      .destroyed = weft_ctx_new(NULL)};
    stop->stages = allocated(weft_ctx_on_cancel(stop->work, run_stages, stop));
}

void stopper_destroy(stopper *stop)
{
    weft_ctx_cancel(stop->destroyed, 0);
    weft_hook_free(stop->stages);
    weft_ctx_free(stop->work);
    weft_ctx_free(stop->transfers);
    weft_ctx_free(stop->output);
    weft_ctx_free(stop->destroyed);
}

void stop_because(stopper *stop, const char *reason)
{
    if (!atomic_exchange(&stop->faulted, true))
        say("stopping: %s", reason);
    weft_ctx_cancel(stop->work, 0);
}
