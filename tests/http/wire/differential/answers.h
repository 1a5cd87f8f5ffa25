/* Makes up the answers of a sloppy server. */
#ifndef TESTS_HTTP_WIRE_ANSWERS_H
#define TESTS_HTTP_WIRE_ANSWERS_H

#include "model.h"

/* Appends an answer that clients are expected to understand, and returns the size of its head. `body` gets what they
 * should read from it. Most answers have a header called Probe. */
size_t append_sloppy_answer(text *answer, text *body, uint64_t *seed);

#endif
