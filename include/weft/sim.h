/* Running concurrent code under a scheduler that a seed controls, on a virtual clock and a network in memory.
 *
 * Each task of a simulation belongs to a host: that of the task which started it, or "main" for the first. A socket
 * belongs to the host that made it. The calls that name hosts give -ENOTSUP outside a simulation. */
#ifndef WEFT_SIM_H
#define WEFT_SIM_H

#include <weft/error.h>
#include <weft/time.h>

/** Zero means the default. */
typedef struct weft_sim_options {
    uint64_t seed;            /**< Run k, counted from 0, uses seed + k. */
    size_t runs;              /**< Default 1. */
    int procs;                /**< What weft_procs() says inside, on any machine. Default 4. */
    weft_duration time_limit; /**< The virtual time after which a run is over. Default: none. */
    weft_duration max_delay;  /**< The longest that a packet is on its way. Default 1 ms. */
    size_t socket_buffer;     /**< Unread bytes that hold up a writer. Default: 4 to 256 KiB, by the seed. */
    double datagram_loss;     /**< The share of UDP datagrams that are lost, from 0 to 1. */
    double datagram_reorder;  /**< The share that are held back, so that later ones may overtake them. */
    uint64_t reserved[3];
} weft_sim_options;

/** Runs `task(NULL, arg)` and everything that it starts on one thread, and waits for that, once for each run. At each
 *  call that synchronises, even one that otherwise never waits, the seed chooses who goes on. When nobody can, the
 *  clock jumps to the next deadline; when there is none within the time limit, the run is over. Sockets are in memory,
 *  and those that are left are closed with their run. Waiting for a descriptor gives -ENOTSUP. The simulated tasks
 *  must share no weft object with anything that runs outside.
 *
 *  Stops at the first run that fails, and writes its seed to standard error. Returns 0; that run's first failure, of
 *  `task` or a task of weft_sim_go(), or WEFT_EPANIC; else WEFT_EDEADLINE if `task` had not returned by the time limit,
 *  or WEFT_EDEADLOCK if fibers were left waiting with no deadline to come; -EINVAL for an option out of range (`procs`
 *  is at most 1024); or another -errno if it could not start. Fibers that are left are discarded without their
 *  clean-ups, and reported unless `task` had returned by the time limit. */
WEFT_API int weft_sim(weft_task *task, void *arg, const weft_sim_options *options);

/** Starts `task` on `host`, a name or an IP address that others can then dial. That makes a new host, or restarts one
 *  that has crashed. The task gets a child of `ctx`, which a crash cancels and which lasts until the run ends. If it
 *  returns an error while that is not cancelled, the run fails. Never waits. Returns 0, the context's error, -EINVAL
 *  for a malformed or loopback name, WEFT_EFULL beyond 1024 hosts, or -ENOMEM. */
WEFT_API int weft_sim_go(weft_ctx *ctx, const char *host, weft_task *task, void *arg);

/** The same, but it waits for the task and returns its result, which does not fail the run. */
WEFT_API int weft_sim_run(weft_ctx *ctx, const char *host, weft_task *task, void *arg);

/** These stop and restore the traffic between two hosts, or with a NULL `other` between `host` and all the rest.
 *  Meanwhile datagrams are lost, and streams stall and in the end time out as TCP does. They never wait, and return 0
 *  or WEFT_ENOHOST. */
WEFT_API int weft_sim_partition(const char *host, const char *other);
WEFT_API int weft_sim_heal(const char *host, const char *other);

/** Breaks the streams between two hosts, or with a NULL `other` all those of `host`. What is on its way is lost, and
 *  both ends get -ECONNRESET. Never waits. Returns 0 or WEFT_ENOHOST. */
WEFT_API int weft_sim_reset(const char *host, const char *other);

/** Takes `host` off the network without a word to its peers, as a power cut does. Its tasks' contexts are cancelled
 *  with the cause -EHOSTDOWN, and from now on they and its sockets get -ENETDOWN. The tasks of a restart begin once
 *  those that weft_sim_go() and weft_sim_run() gave it before have returned. Never waits. Returns 0, WEFT_ENOHOST, or
 *  -EINVAL for "main". */
WEFT_API int weft_sim_crash(const char *host);

#endif
