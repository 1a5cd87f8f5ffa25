#include "support/actor.h"

#include <stdatomic.h>
#include <string.h>

TASK(send_seven)
{
    return weft_chan_send(ctx, arg, &(int){7});
}

/* Returns the item, or the error. */
TASK(receive_one)
{
    int item = 0;
    int err = weft_chan_recv(ctx, arg, &item);
    return err ? err : item;
}

TASK(send_sequence)
{
    for (int i = 0; i < scaled(1000); i++)
        EXPECT_OK(weft_chan_send(NULL, arg, &i));
    return weft_chan_close(arg);
}

TEST(keeps_order)
{
    static const size_t capacities[] = {0, 1, 3, 64};
    for (int i = 0; i < 8; i++) {
        weft_chan *chan = weft_chan_new(sizeof(int), capacities[i / 2]);
        actor *sender = on_either(i, NULL, send_sequence, chan);
        for (int next = 0; next < scaled(1000); next++)
            EXPECT_EQ(receive_one(NULL, chan), next);
        EXPECT_EQ(receive_one(NULL, chan), WEFT_ECLOSED);
        EXPECT_OK(join(sender));
        weft_chan_free(chan);
    }
}

TEST(drains_after_close)
{
    weft_chan *chan = weft_chan_new(sizeof(int), 4);
    for (int i = 1; i <= 3; i++)
        EXPECT_OK(weft_chan_send(NULL, chan, &i));
    EXPECT_OK(weft_chan_close(chan));
    EXPECT_EQ(weft_chan_close(chan), WEFT_ECLOSED);
    EXPECT_EQ(send_seven(NULL, chan), WEFT_ECLOSED);
    EXPECT_EQ(weft_chan_try_send(chan, &(int){7}), WEFT_ECLOSED);
    for (int i = 1; i <= 3; i++)
        EXPECT_EQ(receive_one(NULL, chan), i);

    int untouched = 99;
    EXPECT_EQ(weft_chan_recv(NULL, chan, &untouched), WEFT_ECLOSED);
    EXPECT_EQ(weft_chan_try_recv(chan, &untouched), WEFT_ECLOSED);
    EXPECT_EQ(untouched, 99);
    weft_chan_free(chan);
}

TEST(close_wakes_every_waiter)
{
    weft_chan *empty = weft_chan_new(sizeof(int), 1);
    weft_chan *full = weft_chan_new(sizeof(int), 1);
    EXPECT_OK(weft_chan_send(NULL, full, &(int){1}));
    actor *waiters[8];
    for (int i = 0; i < 8; i++)
        waiters[i] = i < 4 ? on_either(i, NULL, receive_one, empty) : on_either(i, NULL, send_seven, full);
    settle();
    EXPECT_OK(weft_chan_close(empty));
    EXPECT_OK(weft_chan_close(full));
    for (int i = 0; i < 8; i++)
        EXPECT_EQ(join(waiters[i]), WEFT_ECLOSED);
    EXPECT_EQ(receive_one(NULL, full), 1);
    EXPECT_EQ(receive_one(NULL, full), WEFT_ECLOSED);
    weft_chan_free(empty);
    weft_chan_free(full);
}

TEST(unbuffered_send_waits_for_a_receiver)
{
    weft_chan *chan = weft_chan_new(sizeof(int), 0);
    EXPECT_EQ(weft_chan_try_send(chan, &(int){1}), WEFT_EAGAIN);
    actor *sender = on_fiber(NULL, send_seven, chan);
    settle();
    EXPECT(!has_ended(sender));
    EXPECT_EQ(weft_chan_len(chan), 0);
    int item = 0;
    EVENTUALLY(weft_chan_try_recv(chan, &item) == 0);
    EXPECT_EQ(item, 7);
    EXPECT_OK(join(sender));

    actor *receiver = on_thread(NULL, receive_one, chan);
    EVENTUALLY(weft_chan_try_send(chan, &(int){8}) == 0);
    EXPECT_EQ(join(receiver), 8);
    weft_chan_free(chan);
}

TEST(try_forms_length_and_capacity)
{
    weft_chan *chan = weft_chan_new(sizeof(int), 3);
    int item = -1;
    EXPECT_EQ(weft_chan_cap(chan), 3);
    EXPECT_EQ(weft_chan_try_recv(chan, &item), WEFT_EAGAIN);
    EXPECT_EQ(item, -1);
    for (int i = 0; i < 3; i++) {
        EXPECT_EQ(weft_chan_len(chan), i);
        EXPECT_OK(weft_chan_try_send(chan, &i));
    }
    EXPECT_EQ(weft_chan_try_send(chan, &item), WEFT_EAGAIN);
    EXPECT_OK(weft_chan_try_recv(chan, NULL));
    EXPECT_OK(weft_chan_try_recv(chan, &item));
    EXPECT_EQ(item, 1);
    EXPECT_EQ(weft_chan_len(chan), 1);
    weft_chan_free(chan);
}

TASK(send_nothing)
{
    return weft_chan_send(ctx, arg, NULL);
}

TEST(zero_size_items_are_counted)
{
    weft_chan *chan = weft_chan_new(0, 2);
    actor *senders[4];
    for (int i = 0; i < 4; i++)
        senders[i] = on_either(i, NULL, send_nothing, chan);
    EVENTUALLY(weft_chan_len(chan) == 2);
    for (int i = 0; i < 4; i++)
        EXPECT_OK(weft_chan_recv(NULL, chan, NULL));
    for (int i = 0; i < 4; i++)
        EXPECT_OK(join(senders[i]));
    EXPECT_EQ(weft_chan_try_recv(chan, NULL), WEFT_EAGAIN);
    weft_chan_free(chan);
}

TEST(copies_exactly_the_item_size)
{
    static const size_t sizes[] = {1, 2, 3, 4, 7, 8, 9, 16, 17, 1000};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        weft_chan *chan = weft_chan_new(sizes[i], 3);
        for (int round = 1; round < 8; round++) {
            unsigned char in[1002], out[1002] = {0};
            memset(in, round, sizeof in);
            EXPECT_OK(weft_chan_send(NULL, chan, in + 1));
            EXPECT_OK(weft_chan_recv(NULL, chan, out + 1));
            EXPECT_OK(memcmp(in + 1, out + 1, sizes[i]));
            EXPECT(out[0] == 0 && out[sizes[i] + 1] == 0);
        }
        weft_chan_free(chan);
    }
}

SINGLE_TEST(sizes_that_overflow_are_refused)
{
    EXPECT(!weft_chan_new(8, SIZE_MAX / 8 + 1));
    EXPECT(!weft_chan_new(1, SIZE_MAX));
    EXPECT(!weft_chan_new(SIZE_MAX, 1));
    weft_chan_free(NULL);
}

TEST(null_channel_is_never_ready)
{
    weft_ctx *ctx = brief_ctx();
    EXPECT_EQ(receive_one(ctx, NULL), WEFT_EDEADLINE);
    weft_ctx_free(ctx);
    ctx = brief_ctx();
    EXPECT_EQ(send_seven(ctx, NULL), WEFT_EDEADLINE);
    weft_ctx_free(ctx);
    EXPECT_EQ(weft_chan_try_send(NULL, &(int){0}), WEFT_EAGAIN);
    EXPECT_EQ(weft_chan_try_recv(NULL, NULL), WEFT_EAGAIN);
}

TEST(cancelled_context_fails_a_call_that_could_proceed)
{
    weft_chan *chan = weft_chan_new(sizeof(int), 2);
    weft_ctx *ctx = cancelled_ctx();
    EXPECT_OK(send_seven(NULL, chan));
    EXPECT_EQ(send_seven(ctx, chan), WEFT_ECANCELED);
    EXPECT_EQ(receive_one(ctx, chan), WEFT_ECANCELED);
    EXPECT_EQ(weft_chan_len(chan), 1);
    weft_ctx_free(ctx);
    weft_chan_free(chan);
}

TEST(cancelled_waiters_leave_nothing_behind)
{
    weft_chan *chan = weft_chan_new(sizeof(int), 0);
    for (int i = 0; i < 4; i++) {
        weft_ctx *ctx = weft_ctx_new(NULL);
        actor *waiter = on_either(i, ctx, i < 2 ? send_seven : receive_one, chan);
        settle();
        weft_ctx_cancel(ctx, 5);
        EXPECT_EQ(join(waiter), WEFT_ECANCELED);
        EXPECT_EQ(weft_chan_try_recv(chan, NULL), WEFT_EAGAIN);
        EXPECT_EQ(weft_chan_try_send(chan, &i), WEFT_EAGAIN);
        weft_ctx_free(ctx);
    }
    weft_chan_free(chan);
}

enum { SENDERS = 4, MOST_ITEMS = 2000 };

struct traffic {
    weft_chan *chan;
    int items; /* Of each sender. */
    bool impatient;
    atomic_int senders, finished, receivers;
    atomic_char arrived[SENDERS][MOST_ITEMS];
};

struct item {
    int sender, number;
};

static weft_ctx *patience(const struct traffic *traffic, uint64_t *seed)
{
    return traffic->impatient ? weft_ctx_with_timeout(NULL, random_below(seed, 60 * WEFT_US)) : NULL;
}

TASK(produce)
{
    struct traffic *traffic = arg;
    struct item item = {traffic->senders++, 0};
    for (uint64_t seed = (uint64_t)item.sender; item.number < traffic->items;) {
        weft_ctx *limit = patience(traffic, &seed);
        int err = weft_chan_send(limit, traffic->chan, &item);
        weft_ctx_free(limit);
        EXPECT(err == 0 || err == WEFT_EDEADLINE);
        item.number += err == 0;
        if (traffic->impatient && random_below(&seed, 4) == 0)
            EXPECT_OK(weft_sleep(NULL, random_below(&seed, 60 * WEFT_US)));
    }
    return ++traffic->finished == SENDERS ? weft_chan_close(traffic->chan) : 0;
}

TASK(consume)
{
    struct traffic *traffic = arg;
    int lowest[SENDERS] = {0};
    for (uint64_t seed = 100 + (uint64_t)traffic->receivers++;;) {
        struct item item;
        weft_ctx *limit = patience(traffic, &seed);
        int err = weft_chan_recv(limit, traffic->chan, &item);
        weft_ctx_free(limit);
        if (err == WEFT_ECLOSED)
            return 0;
        if (err == WEFT_EDEADLINE)
            continue;
        EXPECT_OK(err);
        EXPECT_GE(item.number, lowest[item.sender]);
        lowest[item.sender] = item.number + 1;
        traffic->arrived[item.sender][item.number]++;
        if (traffic->impatient && random_below(&seed, 4) == 0)
            EXPECT_OK(weft_sleep(NULL, random_below(&seed, 60 * WEFT_US)));
    }
}

static void expect_each_item_once(size_t capacity, int items, bool impatient)
{
    struct traffic traffic = {
        .chan = weft_chan_new(sizeof(struct item), capacity), .items = items, .impatient = impatient};
    actor *actors[2 * SENDERS];
    for (int i = 0; i < 2 * SENDERS; i++)
        actors[i] = on_either(i % SENDERS == 0, NULL, i < SENDERS ? produce : consume, &traffic);
    for (int i = 0; i < 2 * SENDERS; i++)
        EXPECT_OK(join(actors[i]));
    for (int sender = 0; sender < SENDERS; sender++)
        for (int number = 0; number < items; number++)
            EXPECT_EQ(traffic.arrived[sender][number], 1);
    weft_chan_free(traffic.chan);
}

THREAD_TEST(many_senders_and_receivers)
{
    expect_each_item_once(0, scaled(MOST_ITEMS), false);
    expect_each_item_once(5, scaled(MOST_ITEMS), false);
}

THREAD_TEST(time_out_racing_a_send_neither_loses_nor_doubles)
{
    expect_each_item_once(0, scaled(500), true);
    expect_each_item_once(1, scaled(500), true);
}

TEST(typed_channel_carries_its_type)
{
    WEFT_CHAN(struct item) items;
    EXPECT(WEFT_CHAN_INIT(items, 3));
    const struct item sent[] = {{1, 2}, {3, 4}, {5, 6}};
    const struct item *next = sent;
    EXPECT_OK(WEFT_SEND(NULL, items, next++));
    EXPECT_OK(WEFT_TRY_SEND(items, next++));
    weft_case sending = WEFT_CASE_SEND(items, next++);
    EXPECT_OK(weft_select(NULL, &sending, 1));

    struct item got[3];
    EXPECT_OK(WEFT_RECV(NULL, items, &got[0]));
    EXPECT_OK(WEFT_TRY_RECV(items, &got[1]));
    weft_case receiving = WEFT_CASE_RECV(items, &got[2]);
    EXPECT_OK(weft_select(NULL, &receiving, 1));
    EXPECT_OK(memcmp(got, sent, sizeof got));
    weft_chan_free(items.chan);
}

TASK(free_under_a_receiver)
{
    weft_chan *chan = weft_chan_new(sizeof(int), 0);
    EXPECT_OK(weft_go(NULL, receive_one, chan));
    settle();
    weft_chan_free(chan);
    return 0;
}

DEATH_TEST(free_with_a_waiter_aborts, "freed while a call was waiting")
{
    run_alone(free_under_a_receiver);
}
