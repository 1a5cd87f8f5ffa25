/* Scenes for the parallel calls. */
#include "stress.h"

typedef struct pipeline {
    weft_chan *in, *out;
    ledger books;
} pipeline;

static int visit(weft_ctx *ctx, size_t index, void *arg)
{
    (void)ctx;
    player self = ledger_end(&((ledger *)arg)->entries[index]);
    misbehave(&self);
    return 0;
}

void visit_range(player *self)
{
    ledger books = {0};
    while (ledger_issue(&books, self))
        continue;
    weft_ctx *ctx = roll(self, 2) ? NULL : fickle_ctx(self);
    bool complete = succeeded(weft_parallel_for(ctx, LEDGER_SIZE, (size_t)roll(self, 9), visit, &books), ctx);
    for (int i = 0; i < LEDGER_SIZE; i++)
        books.entries[i].accepted = complete ? 1 : books.entries[i].ended;
    ledger_check(&books);
}

static void feed(player *self)
{
    pipeline *line = self->shared;
    for (entry *item; (item = ledger_issue(&line->books, self)); misbehave(self))
        item->accepted = weft_chan_send(NULL, line->in, &item) == 0;
    weft_chan_close(line->in);
}

static int pass_through(weft_ctx *ctx, void *item, void *result, void *arg)
{
    (void)ctx;
    entry *passing = *(entry **)result = *(entry **)item;
    misbehave(&(player){.seed = passing->seed, .shared = arg});
    return 0;
}

static void discard(void *result, void *arg)
{
    (void)arg;
    ledger_end(*(entry **)result);
}

/* An item ends in the output, as a discarded result, or here if the map stopped before it. */
static void map(player *self)
{
    pipeline *line = self->shared;
    weft_map_options options = {.limit = (size_t)roll(self, 9), .discard = discard};
    weft_ctx *ctx = roll(self, 2) ? NULL : fickle_ctx(self);
    succeeded(weft_parallel_map(ctx, line->in, line->out, pass_through, line, &options), ctx);
    EXPECT_OK(weft_chan_close(line->out));
    weft_chan_close(line->in);
    for (entry *item; weft_chan_recv(NULL, line->in, &item) == 0;)
        ledger_end(item);
}

static void collect(player *self)
{
    pipeline *line = self->shared;
    entry *expected = line->books.entries;
    for (entry *item; weft_chan_recv(NULL, line->out, &item) == 0; misbehave(self)) {
        EXPECT(item == expected++);
        ledger_end(item);
    }
}

static role *const stages[] = {feed, map, collect};

static void take_a_stage(player *self)
{
    stages[self->index](self);
}

void map_stream(player *self)
{
    pipeline line = {.in = weft_chan_new(sizeof(entry *), (size_t)roll(self, 3))};
    line.out = weft_chan_new(sizeof(entry *), (size_t)roll(self, 3));
    play(self, COUNT_OF(stages), take_a_stage, &line);
    weft_chan_free(line.in);
    weft_chan_free(line.out);
    ledger_check(&line.books);
}
