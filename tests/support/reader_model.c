#include "reader_model.h"

#undef NDEBUG
#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <weft/buffered.h>

typedef struct model {
    const char *stream;
    size_t size, limit, longest_piece;
    size_t delivered, consumed;
    uint64_t seed;
    bool failed; /* during the latest call */
    weft_reader *reader;
} model;

static size_t choose(model *self, size_t bound)
{
    self->seed = self->seed * UINT64_C(6364136223846793005) + 1;
    return (size_t)(self->seed >> 33) % bound;
}

static size_t smaller_of(size_t a, size_t b)
{
    return a < b ? a : b;
}

static int deliver(weft_ctx *ctx, void *user, void *buffer, size_t size, size_t *count)
{
    (void)ctx;
    model *self = user;
    assert(size > 0 && !self->failed);
    self->failed = choose(self, 16) == 0;
    size_t piece = self->failed ? 0 : 1 + choose(self, self->longest_piece);
    *count = smaller_of(smaller_of(piece, size), self->size - self->delivered);
    memcpy(buffer, self->stream + self->delivered, *count);
    self->delivered += *count;
    return self->failed ? WEFT_EDEADLINE : 0;
}

static int end_error(size_t left)
{
    return left ? -ENODATA : WEFT_EOF;
}

/* Without a delimiter, it reads a line. */
static void read_record(model *self, const char *delimiter)
{
    const char *rest = self->stream + self->consumed, *wanted = delimiter ? delimiter : "\n";
    size_t left = self->size - self->consumed, window = smaller_of(left, self->limit), skipped = strlen(wanted);
    char *data;
    size_t size, at = 0;
    int err = delimiter ? weft_reader_until(NULL, self->reader, delimiter, skipped, &data, &size)
                        : weft_reader_line(NULL, self->reader, &data, &size);
    assert(err ? !data && !size : data != NULL);
    if (self->failed) {
        assert(err == WEFT_EDEADLINE);
        return;
    }
    while (at + skipped <= window && memcmp(rest + at, wanted, skipped) != 0)
        at++;
    if (at + skipped > window) {
        if (left >= self->limit || delimiter || !left) {
            assert(err == (left >= self->limit ? -EMSGSIZE : end_error(left)));
            return;
        }
        at = left;
        skipped = 0;
    } else if (!delimiter && at && rest[at - 1] == '\r') {
        at--;
        skipped++;
    }
    assert(!err && size == at && !memcmp(data, rest, at) && !data[at]);
    self->consumed += at + skipped;
}

enum { PEEK, EXACT, SOME, WAYS };

static void read_count(model *self, size_t way)
{
    size_t left = self->size - self->consumed, size = choose(self, choose(self, 8) ? 8 : self->limit + 2), count = size;
    char *copy = malloc(size + 1);
    const char *data = copy;
    int err = way == PEEK    ? weft_reader_peek(NULL, self->reader, size, &data)
              : way == EXACT ? weft_reader_exact(NULL, self->reader, copy, size)
                             : weft_reader_read(NULL, self->reader, copy, size, &count);
    if (self->failed)
        assert(err == WEFT_EDEADLINE);
    else if (way == SOME)
        assert(!err && count <= smaller_of(size, left) && (count || !size || !left));
    else
        assert(err == (size > self->limit ? -EMSGSIZE : size > left ? end_error(left) : 0));
    assert(err || !memcmp(data, self->stream + self->consumed, count));
    self->consumed += err || way == PEEK ? 0 : count;
    free(copy);
}

void check_reader(const char *stream, size_t size, uint64_t seed)
{
    static const char *const delimiters[] = {NULL, NULL, "\n", "\r\n", "\r\n\r\n", "aab"};
    static const size_t scales[] = {1, 4, 64, 3000, 20000};
    model self = {.stream = stream, .size = size, .seed = seed};
    self.limit = 1 + choose(&self, scales[choose(&self, 5)]);
    self.longest_piece = scales[choose(&self, 5)];
    self.reader = weft_reader_new_custom(deliver, &self, self.limit);
    for (int calls_at_the_end = 0; calls_at_the_end < 12; calls_at_the_end += self.consumed == size) {
        size_t call = choose(&self, WAYS + sizeof delimiters / sizeof *delimiters);
        self.failed = false;
        if (call < WAYS)
            read_count(&self, call);
        else
            read_record(&self, delimiters[call - WAYS]);
        assert(weft_reader_buffered(self.reader) == self.delivered - self.consumed);
        assert(weft_reader_buffered(self.reader) <= (self.limit > 2048 ? 2 * self.limit : 4096));
    }
    weft_reader_free(self.reader);
}
