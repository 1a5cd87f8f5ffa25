/* Unwinding a stack, and printing it. */
#ifndef WEFT_OS_BACKTRACE_H
#define WEFT_OS_BACKTRACE_H

#include "os/code_map.h"
#include "os/registers.h"

/* Deeper frames are left out, so that a backtrace fits in an array on the stack. */
enum { WEFT__MAX_FRAMES = 48 };

/* Follows the declaration of a function that calls a user's task. A trimmed backtrace ends just above its frame. */
#define WEFT__TASK_CALLER_PREFIX "weft__task_caller_"
#define WEFT__TASK_CALLER(name) __asm__(WEFT__TASK_CALLER_PREFIX #name)

/* Stores an address within each active call, innermost first, and returns how many. It reads only between `low`
 * and `end`, so a stack that changes meanwhile gives nonsense but no fault. */
size_t weft__unwind(weft__code_map *map, weft__registers from, uintptr_t low, uintptr_t end,
                    uintptr_t frames[WEFT__MAX_FRAMES]);

/* Keeps only the user's frames: from the call into weft down to the task's function. Returns the index of the first,
 * and lowers `*count`. */
size_t weft__trim_frames(weft__code_map *map, const uintptr_t *frames, size_t *count);

/* Gives a readable name to be freed, or NULL to keep the symbol's. */
typedef char *weft__name_filter(const char *name);

/* Unwinds, trims, and writes the frames to standard error as "name (file+0x1234)", with the address that addr2line
 * wants. `demangle` may be NULL. */
void weft__print_stack(weft__registers from, uintptr_t low, uintptr_t end, weft__name_filter *demangle);

/* Whether one of the caller's nearest callers is `function`. */
bool weft__is_called_from(const char *function);

#endif
