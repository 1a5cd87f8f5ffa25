/* Compares a weft_reader with plain searches of the whole stream. For a seeded test, and for the fuzzer. */
#ifndef TESTS_SUPPORT_READER_MODEL_H
#define TESTS_SUPPORT_READER_MODEL_H

#include <stddef.h>
#include <stdint.h>

/** `seed` chooses the limit, the calls, how the stream is split, and when reading it fails. Aborts on a difference. */
void check_reader(const char *stream, size_t size, uint64_t seed);

#endif
