/* Seeing what fibers are doing. Function names come from the ELF symbol tables, so only `strip` hides them.
 *
 * The environment variable WEFT_DEBUG takes a comma-separated list, and its output goes to standard error:
 *     schedtrace=1000   a line of statistics every 1000 ms
 *     stuck=10s         report fibers that have waited, or been blocked, that long
 *     locks=off         do not report cycles of locks, nor waits for a lock whose holder has ended
 *     dump=QUIT         as weft_dump_on_signal(SIGQUIT); or USR1, or USR2
 *
 * Text for people may change between releases. The calls that take a descriptor wait for their writes. */
#ifndef WEFT_DEBUG_H
#define WEFT_DEBUG_H

#include <weft/time.h>

/** Writes every fiber, and every thread that waits in weft: its name, its state, on what and how long it waits, who
 *  holds that lock, where it was started, and its stack. Equal ones are grouped. The program runs on meanwhile.
 *  Returns 0 or -errno. */
WEFT_API int weft_dump(int fd);

/** Makes the signal `number` write that dump to standard error; 0 undoes this. Never waits. Returns 0 or -EINVAL. */
WEFT_API int weft_dump_on_signal(int number);

/** Writes the `limit` longest of the waits that have lasted 100 ms or more, grouped as in a dump, as a JSON array.
 *  Returns 0 or -errno. */
WEFT_API int weft_write_longest_waits(int fd, size_t limit);

/** Writes the fibers' stacks as a profile for `pprof`, with files and lines for code that was built with -g.
 *  Returns 0 or -errno. */
WEFT_API int weft_write_profile(int fd);

/** Starts adding up the time that fibers and threads wait in weft, by call site. Waits are slower meanwhile.
 *  Never waits. Returns 0, -ENOMEM, -EBUSY if it has been started already, or -ENOTSUP in a simulation. */
WEFT_API int weft_wait_profile_start(void);

/** Stops, and writes that as a profile for `pprof`. A wait counts with its part between the start and the stop, even
 *  if it goes on. Returns 0, -errno, or -EINVAL if it was not started. */
WEFT_API int weft_wait_profile_stop(int fd);

/** Starts recording which fiber runs on which processor, up to a million turns. Switches are slower meanwhile.
 *  Never waits. Returns 0, -ENOMEM, or -EBUSY if it has been started already. */
WEFT_API int weft_trace_start(void);

/** Stops, and writes the record as JSON for Perfetto. Returns 0, -errno, or -EINVAL if it was not started. */
WEFT_API int weft_trace_stop(int fd);

/** For the end of a test. Waits up to `patience` for all tasks to end, the calling one aside; then writes those that
 *  are left, and where each was started. Returns their number. */
WEFT_API size_t weft_check_leaks(int fd, weft_duration patience);

/** When nothing can ever run again, weft writes a report to standard error and aborts. This has `hook` called
 *  instead, once for each standstill; NULL undoes that. The hook runs on one of the runtime's threads, where it may
 *  cancel, close or exit, but must not wait for a fiber. `report` is valid until it returns. Never waits. */
WEFT_API void weft_on_deadlock(void (*hook)(const char *report, void *user), void *user);

#endif
