/* A child's life: waiting for it, signalling it and ending it. */
#include "io/process.h"
#include "io/process_group.h"
#include "net/descriptor.h"
#include "os/clock.h"
#include "os/spawn.h"
#include "sync/context.h"
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#define DEFAULT_GRACE WEFT_SECOND /* from SIGTERM to SIGKILL: time to clean up, without stalling a cancellation */

/* Where it has to poll, the pauses double: a quick exit is seen soon, and a slow one costs little. */
#define FIRST_PAUSE (250 * WEFT_US)
#define LONGEST_PAUSE (20 * WEFT_MS)
/* SIGKILL needs a moment, or much longer for a process that is stuck in the kernel. */
#define KILL_TIMEOUT WEFT_SECOND

static void destroy(weft_process *process)
{
    for (int i = 0; i < WEFT__STREAMS; i++)
        weft_process_close_pipe(process, i);
    if (process->pidfd >= 0)
        close(process->pidfd);
    weft__forwarding_end(process->forwarding);
    free(process);
}

int weft_process_start(weft_ctx *ctx, const char *const argv[], const weft_process_options *options,
                       weft_process **process)
{
    static const weft_process_options defaults;
    *process = NULL;
    if (!options)
        options = &defaults;
    if (!argv || !argv[0] || options->input || options->capture_out || options->capture_err)
        return -EINVAL;
    int err = weft__simulated() ? -ENOTSUP : weft__ctx_err(ctx);
    if (err)
        return err;
    weft_process *made = malloc(sizeof *made);
    if (!made)
        return -ENOMEM;
    *made = (weft_process){.pidfd = -1, .pipes = {-1, -1, -1}, .leads_group = !options->foreground};
    made->grace = options->grace ? options->grace : DEFAULT_GRACE;
    made->forwarding = made->leads_group ? weft__forwarding_begin() : NULL;
    err = made->leads_group && !made->forwarding ? -ENOMEM : weft__process_spawn(made, argv, options);
    if (err) {
        destroy(made);
        return err;
    }
    *process = made;
    return 0;
}

pid_t weft_process_id(const weft_process *process)
{
    return process->id;
}

int weft_process_pipe(const weft_process *process, int stream)
{
    return stream >= 0 && stream < WEFT__STREAMS && process->pipes[stream] >= 0 ? process->pipes[stream] : -EBADF;
}

void weft_process_close_pipe(weft_process *process, int stream)
{
    if (weft_process_pipe(process, stream) < 0)
        return;
    close(process->pipes[stream]);
    process->pipes[stream] = -1;
}

/* Under the mutex. False once the child is reaped, by anybody: its id may then be another's. */
static bool is_ours(const weft_process *process)
{
    siginfo_t info;
    return !process->reaped && waitid(P_PID, (id_t)process->id, &info, WEXITED | WNOHANG | WNOWAIT) == 0;
}

static int send_signal(weft_process *process, bool to_group, int number)
{
    weft_mutex_lock(&process->mutex);
    int err = -ESRCH;
    if (is_ours(process))
        err = kill(to_group && process->leads_group ? -process->id : process->id, number) == 0 ? 0 : -errno;
    weft_mutex_unlock(&process->mutex);
    return err;
}

int weft_process_signal(weft_process *process, int number)
{
    return send_signal(process, false, number);
}

int weft_process_signal_group(weft_process *process, int number)
{
    return send_signal(process, true, number);
}

static bool try_to_reap(weft_process *process)
{
    weft_mutex_lock(&process->mutex);
    pid_t found = process->reaped ? 0 : waitpid(process->id, &process->status, WNOHANG);
    if (found) {
        process->reaped = true;
        if (found < 0)
            process->status = weft__status_of_reaped(process->pidfd);
        weft__forwarding_end(process->forwarding);
        process->forwarding = NULL;
    }
    bool reaped = process->reaped;
    weft_mutex_unlock(&process->mutex);
    return reaped;
}

static int pause_longer(weft_ctx *ctx, weft_duration *pause)
{
    *pause = *pause ? weft__earlier_of(2 * *pause, LONGEST_PAUSE) : FIRST_PAUSE;
    return weft_sleep(ctx, *pause);
}

/* Only the context can fail this. Without a pidfd to wait on, or while a debugger holds back the status, it polls. */
static int reap(weft_ctx *ctx, weft_process *process)
{
    int err = weft__ctx_err(ctx);
    if (err || try_to_reap(process))
        return err;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    weft__purpose purpose = {WEFT__FOR_PROCESS, (void *)(intptr_t)process->id, NULL};
    if (process->pidfd >= 0)
        weft__poll_for(ctx, &(struct pollfd){.fd = process->pidfd, .events = POLLIN}, 1, purpose);
    for (weft_duration pause = 0; !err && !try_to_reap(process);)
        err = pause_longer(ctx, &pause);
    return err;
}

int weft_process_wait(weft_ctx *ctx, weft_process *process, int *status)
{
    weft__ctx_hold(ctx);
    int err = reap(ctx, process);
    weft__ctx_drop(ctx);
    if (status)
        *status = err ? -1 : process->status;
    return !err && process->status == -1 ? -ECHILD : err;
}

/* Nothing announces the end of a group, so this polls. A group's id is not reused while it has members. */
static void wait_for_group(weft_process *process, weft_duration patience)
{
    weft_ctx *ctx = weft_ctx_with_timeout(NULL, patience);
    int err = reap(ctx, process);
    for (weft_duration pause = 0; !err && process->leads_group && weft__group_is_alive(process->id);)
        err = pause_longer(ctx, &pause);
    weft_ctx_free(ctx);
}

/* Unlike weft_process_signal_group(), this reaches the members that have outlived the child. */
static bool signal_all(weft_process *process, int number)
{
    return process->leads_group ? kill(-process->id, number) == 0 : send_signal(process, false, number) == 0;
}

void weft__process_stop(weft_process *process)
{
    if (process->reaped)
        return;
    /* If somebody else has reaped the child, a process with its id is a stranger, and so is that group. */
    bool id_is_reused = !is_ours(process) && getpgid(process->id) >= 0;
    if (!id_is_reused) {
        if (process->grace > 0 && signal_all(process, SIGTERM)) {
            signal_all(process, SIGCONT);
            wait_for_group(process, process->grace);
        }
        if (signal_all(process, SIGKILL))
            wait_for_group(process, KILL_TIMEOUT);
    }
    reap(NULL, process);
}

void weft_process_free(weft_process *process)
{
    if (!process)
        return;
    /* First, so that the child cannot spend its grace waiting for us to read or write. */
    for (int i = 0; i < WEFT__STREAMS; i++)
        weft_process_close_pipe(process, i);
    weft__process_stop(process);
    destroy(process);
}
