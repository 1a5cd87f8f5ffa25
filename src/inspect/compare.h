/* For comparison functions. */
#ifndef WEFT_INSPECT_COMPARE_H
#define WEFT_INSPECT_COMPARE_H

#include <stdint.h>

/* Returns from the caller if the field, a number or a pointer, tells `a` from `b`. */
#define WEFT__COMPARE_BY(a, b, field)                                      \
    do {                                                                   \
        if ((a)->field != (b)->field)                                      \
            return (uintptr_t)(a)->field < (uintptr_t)(b)->field ? -1 : 1; \
    } while (0)

#endif
