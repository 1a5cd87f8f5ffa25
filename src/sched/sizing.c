#include "sched/sizing.h"
#include "os/cgroup.h"
#include "os/clock.h"
#include "os/report.h"
#include "sched/procs.h"
#include "sched/runtime.h"
#include "sched/sched.h"
#include <stdlib.h>
#include <string.h>
#include <weft/error.h>

static weft__spinlock sizing;
static _Atomic int fixed_procs; /* 0 follows the container */
static _Atomic weft_time container_read_at;

static int container_procs(void)
{
    weft_cpu_stats limits;
    weft__read_cpu_limits(&limits);
    container_read_at = weft__clock();
    return limits.allowed_procs < WEFT__MAX_PROCS ? limits.allowed_procs : WEFT__MAX_PROCS;
}

void weft__follow_container(void)
{
    if (fixed_procs)
        return;
    int procs = container_procs();
    weft__enter_and_lock(&sizing);
    if (!fixed_procs && procs != weft__sched.procs)
        weft__resize(procs);
    weft__unlock_and_leave(&sizing);
}

static void fix_procs(int procs)
{
    weft__enter_and_lock(&sizing);
    fixed_procs = procs;
    if (procs)
        weft__resize(procs);
    weft__unlock_and_leave(&sizing);
    weft__follow_container();
}

bool weft__procs_are_fixed(void)
{
    return fixed_procs != 0;
}

static int procs_from_environment(void)
{
    const char *text = getenv("WEFT_PROCS");
    if (!text || !text[0])
        return 0;
    char *end;
    long procs = strtol(text, &end, 10);
    if (end != text && !end[strspn(end, " \t\r\n")] && procs >= 0 && procs <= WEFT__MAX_PROCS)
        return (int)procs;
    weft__warn("ignoring WEFT_PROCS: it must be a whole number from 1 to %d, or 0 to follow the container",
               WEFT__MAX_PROCS);
    return 0;
}

void weft__sizing_start(void)
{
    fix_procs(weft__config.procs ? weft__config.procs : procs_from_environment());
}

int weft_procs(void)
{
    if (weft__simulated())
        return weft__simulated()->procs;
    weft__start();
    /* The keeper stops looking while the program is idle. */
    if (!weft__self() && !fixed_procs && weft__clock() - container_read_at > WEFT_SECOND)
        weft__follow_container();
    return weft__sched.procs;
}

int weft_set_procs(int n)
{
    if (n < 0 || n > WEFT__MAX_PROCS)
        return -EINVAL;
    weft__start();
    if (!weft__simulated())
        fix_procs(n);
    else if (n)
        weft__simulated()->procs = n;
    return 0;
}
