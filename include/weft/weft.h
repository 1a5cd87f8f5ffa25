/* weft: fibers, channels and bounded concurrency for C. Every call works from a fiber and from a plain thread. */
#ifndef WEFT_WEFT_H
#define WEFT_WEFT_H

#include <weft/chan.h>
#include <weft/context.h>
#include <weft/debug.h>
#include <weft/error.h>
#include <weft/fd.h>
#include <weft/future.h>
#include <weft/group.h>
#include <weft/limiter.h>
#include <weft/lock.h>
#include <weft/parallel.h>
#include <weft/pool.h>
#include <weft/queue.h>
#include <weft/runtime.h>
#include <weft/select.h>
#include <weft/sem.h>
#include <weft/sim.h>
#include <weft/socket.h>
#include <weft/stats.h>
#include <weft/task.h>
#include <weft/time.h>
#include <weft/timer.h>
#include <weft/typed_chan.h>
#include <weft/waitgroup.h>

#endif
