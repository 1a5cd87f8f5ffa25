/* Catching what the library writes. There is one text at a time: each call that gives one ends the one before. */
#ifndef TESTS_INSPECT_OUTPUT_H
#define TESTS_INSPECT_OUTPUT_H

#include "support/actor.h"
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __cplusplus
extern "C" {
#endif

/** For a function that must show in a stack. It must not end in a tail call either. */
#define FRAME __attribute__((noinline))

#define EXPECT_LACKS(text, part) EXPECT_EQ(occurrences(text, part), 0)

/** An empty file in memory. */
int new_file(void);
/** What the file holds now. */
const char *contents(int fd);

const char *dump(void);
/** The first dump that contains `part`. */
const char *dump_with(const char *part);

/** Between these two, standard error goes to a file, which errors() reads. */
void catch_errors(void);
const char *release_errors(void);
const char *errors(void);

int occurrences(const char *text, const char *part);

/** Expects the parts, which end with NULL, to come in this order. */
__attribute__((sentinel)) void expect_in_order(const char *text, ...);

/** Starts a task with a name, from a function called start_named(). */
void start_named(const char *name, weft_task *task, void *arg);

#ifdef __cplusplus
}
#endif

#endif
