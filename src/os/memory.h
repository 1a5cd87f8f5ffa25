/* Memory straight from the kernel. Unlike malloc it takes no lock that a preempted fiber could hold.
 * Everything here keeps errno. */
#ifndef WEFT_OS_MEMORY_H
#define WEFT_OS_MEMORY_H

#include <stdbool.h>
#include <stddef.h>

/* Zeroed pages, or NULL. */
void *weft__map(size_t size);

/* The same for stacks, which are mostly untouched and so must get neither huge pages nor a swap reservation. */
void *weft__map_sparse(size_t size);

void weft__unmap(void *address, size_t size);

/* Gives pages back to the kernel and keeps their addresses. Guards stay. */
void weft__discard(void *address, size_t size);

/* Makes pages fault without splitting their mapping. False on kernels before 6.13. */
bool weft__guard_in_place(void *address, size_t size);

/* Makes pages fault at the cost of two of the process's limited number of mappings. */
bool weft__guard_by_splitting(void *address, size_t size);

/* That limit: vm.max_map_count. */
size_t weft__max_mappings(void);

#endif
