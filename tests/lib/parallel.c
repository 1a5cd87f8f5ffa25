#include "support/actor.h"
#include <stdatomic.h>
#include <stdlib.h>

struct visits {
    gauge meter;
    char counts[1001];
};

static int visit(weft_ctx *ctx, size_t index, void *arg)
{
    (void)ctx;
    struct visits *visits = arg;
    gauge_enter(&visits->meter);
    visits->counts[index]++;
    weft_yield();
    gauge_leave(&visits->meter);
    return 0;
}

TEST(a_loop_visits_each_index_once_within_its_limit)
{
    const size_t counts[] = {0, 1, 2, 191, 192, 1000};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        struct visits visits = {0};
        EXPECT_OK(weft_parallel_for(NULL, counts[i], 3, visit, &visits));
        EXPECT_LE(visits.meter.peak, 3);
        for (size_t index = 0; index < COUNT_OF(visits.counts); index++)
            EXPECT_EQ(visits.counts[index], index < counts[i]);
    }
}

static int fail_first(weft_ctx *ctx, size_t index, void *arg)
{
    if (index)
        return weft_ctx_wait(ctx);
    return arg ? panic_now(ctx, arg) : 7;
}

TEST(the_first_error_stops_a_loop)
{
    EXPECT_EQ(weft_parallel_for(NULL, SIZE_MAX, 4, fail_first, NULL), 7);
    EXPECT_EQ(weft_parallel_for(NULL, 100, 0, fail_first, &(int){0}), WEFT_EPANIC);
    weft_ctx *cancelled = cancelled_ctx();
    EXPECT_EQ(weft_parallel_for(cancelled, 100, 4, fail_first, NULL), WEFT_ECANCELED);
    weft_ctx_free(cancelled);
}

enum { ITEMS = 500, LIMIT = 4, WINDOW = 10 };

/* Maps the ints below ITEMS to their squares, each in memory of its own. */
struct squares {
    weft_chan *in, *out;
    int bad_item;
    weft_waitgroup first_item;
    gauge meter;
    atomic_int mapped, alive;
};

static int square(weft_ctx *ctx, void *item, void *result, void *arg)
{
    (void)ctx;
    struct squares *squares = arg;
    int number = *(int *)item;
    if (number == squares->bad_item)
        return 7;
    gauge_enter(&squares->meter);
    if (number == 0)
        weft_waitgroup_wait(NULL, &squares->first_item);
    for (int i = 0; i < number % 3; i++)
        weft_yield();
    gauge_leave(&squares->meter);
    int *made = malloc(sizeof *made);
    EXPECT(made);
    *made = number * number;
    *(int **)result = made;
    atomic_fetch_add(&squares->alive, 1);
    atomic_fetch_add(&squares->mapped, 1);
    return 0;
}

static void discard(void *result, void *arg)
{
    free(*(int **)result);
    atomic_fetch_sub(&((struct squares *)arg)->alive, 1);
}

TASK(map_squares)
{
    struct squares *squares = arg;
    weft_map_options options = {.limit = LIMIT, .window = WINDOW, .discard = discard};
    int err = weft_parallel_map(ctx, squares->in, squares->out, square, squares, &options);
    weft_chan_close(squares->out);
    return err;
}

static actor *start_squares(weft_ctx *ctx, struct squares *squares)
{
    squares->in = weft_chan_new(sizeof(int), ITEMS);
    squares->out = weft_chan_new(sizeof(int *), 0);
    for (int i = 0; i < ITEMS; i++)
        EXPECT_OK(weft_chan_send(NULL, squares->in, &i));
    weft_chan_close(squares->in);
    return on_fiber(ctx, map_squares, squares);
}

/* Returns how many results came. */
static int finish_squares(struct squares *squares, actor *mapper, int expected)
{
    int count = 0;
    for (int *result; weft_chan_recv(NULL, squares->out, (void *)&result) == 0; count++) {
        EXPECT_EQ(*result, count * count);
        discard((void *)&result, squares);
    }
    EXPECT_EQ(join(mapper), expected);
    EXPECT_EQ(squares->alive, 0);
    EXPECT_LE(squares->meter.peak, LIMIT);
    weft_chan_free(squares->in);
    weft_chan_free(squares->out);
    return count;
}

TEST(a_map_keeps_the_order_and_runs_only_a_window_ahead)
{
    struct squares squares = {.bad_item = -1};
    close_gate(&squares.first_item);
    actor *mapper = start_squares(NULL, &squares);
    EVENTUALLY(squares.mapped == WINDOW - 1);
    settle();
    EXPECT_EQ(weft_chan_len(squares.in), ITEMS - WINDOW);
    weft_waitgroup_done(&squares.first_item);
    EXPECT_EQ(finish_squares(&squares, mapper, 0), ITEMS);
}

TEST(an_error_stops_a_map_and_no_result_is_lost)
{
    struct squares squares = {.bad_item = 100};
    EXPECT_LE(finish_squares(&squares, start_squares(NULL, &squares), 7), 100);
}

TEST(a_cancellation_or_a_closed_output_stops_a_map)
{
    for (int closes = 0; closes < 2; closes++) {
        struct squares squares = {.bad_item = -1};
        weft_ctx *ctx = weft_ctx_new(NULL);
        actor *mapper = start_squares(ctx, &squares);
        EVENTUALLY(squares.mapped == WINDOW);
        if (closes)
            weft_chan_close(squares.out);
        else
            weft_ctx_cancel(ctx, 0);
        EVENTUALLY(has_ended(mapper));
        EXPECT_EQ(finish_squares(&squares, mapper, closes ? WEFT_ECLOSED : WEFT_ECANCELED), 0);
        weft_ctx_free(ctx);
    }
}
