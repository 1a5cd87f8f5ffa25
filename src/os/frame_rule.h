/* How to get from a function's frame to its caller's, according to the .eh_frame section (DWARF call frame
 * information). libc's backtrace() cannot serve: it only starts from the calling thread's own stack. */
#ifndef WEFT_OS_FRAME_RULE_H
#define WEFT_OS_FRAME_RULE_H

#include <stdbool.h>
#include <stdint.h>

/* The frame's base is the caller's stack pointer. `fp_place` and `return_place` are the offsets from it at which the
 * frame pointer and the return address were saved, or 0 for a value that is still in its register. */
typedef struct weft__frame_rule {
    bool known; /* false at the outermost frame, and where the rule needs more than these registers */
    bool base_from_fp;
    int32_t base_offset;
    int32_t fp_place, return_place;
} weft__frame_rule;

/* `index` is the .eh_frame_hdr of the file that has `address`. */
weft__frame_rule weft__find_frame_rule(const uint8_t *index, uintptr_t address);

#endif
