/* Allocation that ends the program when memory runs out. The job's database makes that safe at any moment. */
#ifndef WEFT_CLI_BASE_MEMORY_H
#define WEFT_CLI_BASE_MEMORY_H

#include <stdarg.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/** Sets the advice to print if memory runs out, and makes the exit status EXIT_WORK_LEFT in that case. `lines` is
 *  borrowed. NULL unsets it. */
void memory_set_way_to_resume(const char *lines);

/** Ends the program if the runtime could map no more stacks. Safe in a signal handler. */
void memory_stop_if_short(void);

/** The runtime aborts when it can get no stack or thread. This makes that end like any other lack of memory. */
void memory_catch_aborts(void);

/** Returns `pointer`, the result of an allocation, unless it is NULL. */
void *allocated(void *pointer) __attribute__((returns_nonnull));

/** Zeroed memory. */
void *allocate(size_t size) __attribute__((returns_nonnull));

/** A copy of `text`, or NULL for NULL. */
char *copy_of(const char *text);

/** A new string, as printf() would write it. */
char *formatted(const char *format, ...) __attribute__((returns_nonnull, format(printf, 1, 2)));
char *vformatted(const char *format, va_list arguments) __attribute__((returns_nonnull, format(printf, 1, 0)));

/** Frees `*slot`, and puts `text` there. */
void replace(char **slot, char *text);

#endif
