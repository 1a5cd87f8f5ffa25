#include "support/actor.h"

#include <limits.h>
#include <stdatomic.h>

static void make_chans(weft_chan **chans, int count, size_t capacity)
{
    for (int i = 0; i < count; i++)
        chans[i] = weft_chan_new(sizeof(int), capacity);
}

static void free_chans(weft_chan **chans, int count)
{
    for (int i = 0; i < count; i++)
        weft_chan_free(chans[i]);
}

TASK(send_seven)
{
    return weft_chan_send(ctx, arg, &(int){7});
}

TASK(close_soon)
{
    settle();
    return weft_chan_close(arg);
}

TEST(performs_exactly_one_ready_case)
{
    weft_chan *chans[3];
    make_chans(chans, 3, 1);
    EXPECT_OK(send_seven(NULL, chans[0]));
    EXPECT_OK(send_seven(NULL, chans[1]));
    int items[3] = {0, 0, 7};
    weft_case cases[] = {weft_case_recv(chans[0], &items[0]), weft_case_recv(chans[1], &items[1]),
                         weft_case_send(chans[2], &items[2])};
    bool fired[3] = {false};
    for (int round = 0; round < 3; round++) {
        int index = weft_select(NULL, cases, 3);
        EXPECT(index >= 0 && index < 3 && !fired[index]);
        EXPECT_OK(cases[index].err);
        fired[index] = true;
        EXPECT(items[0] == 7 * fired[0] && items[1] == 7 * fired[1]);
        EXPECT_EQ(weft_chan_len(chans[2]), fired[2]);
    }
    EXPECT_EQ(weft_try_select(cases, 3), WEFT_EAGAIN);
    free_chans(chans, 3);
}

TEST(ready_cases_have_equal_chances)
{
    /* Cases that are not ready lie between the others, which would favour their neighbours in a rotating scan. */
    weft_chan *chans[2];
    make_chans(chans, 2, 0);
    EXPECT_OK(weft_chan_close(chans[1]));
    static const int ready[] = {1, 1, 0, 0, 0, 1, 0, 1};
    weft_case cases[8];
    for (int i = 0; i < 8; i++)
        cases[i] = weft_case_recv(chans[ready[i]], NULL);
    int fired[8] = {0};
    for (int i = 0; i < 8000; i++) {
        int index = weft_select(NULL, cases, 8);
        EXPECT_GE(index, 0);
        fired[index]++;
    }
    /* Eight standard deviations. */
    for (int i = 0; i < 8; i++) {
        EXPECT_GE(fired[i], ready[i] * 1690);
        EXPECT_LE(fired[i], ready[i] * 2310);
    }
    free_chans(chans, 2);
}

TEST(never_meets_itself)
{
    weft_chan *chan = weft_chan_new(sizeof(int), 0);
    int got = 0;
    weft_case cases[] = {weft_case_send(chan, &(int){1}), weft_case_recv(chan, &got)};
    EXPECT_EQ(weft_try_select(cases, 2), WEFT_EAGAIN);
    weft_ctx *ctx = brief_ctx();
    EXPECT_EQ(weft_select(ctx, cases, 2), WEFT_EDEADLINE);
    EXPECT_EQ(got, 0);

    actor *other = on_fiber(NULL, send_seven, chan);
    EXPECT_EQ(weft_select(NULL, cases, 2), 1);
    EXPECT_EQ(got, 7);
    EXPECT_OK(join(other));
    weft_ctx_free(ctx);
    weft_chan_free(chan);
}

TEST(channel_listed_twice_gives_one_item)
{
    weft_chan *chan = weft_chan_new(sizeof(int), 0);
    for (int i = 0; i < 20; i++) {
        int got[2] = {0};
        weft_case cases[] = {weft_case_recv(chan, &got[0]), weft_case_recv(chan, &got[1])};
        actor *sender = on_either(i, NULL, send_seven, chan);
        int index = weft_select(NULL, cases, 2);
        EXPECT(index == 0 || index == 1);
        EXPECT(got[index] == 7 && got[1 - index] == 0);
        EXPECT_OK(join(sender));
        EXPECT_EQ(weft_chan_try_send(chan, &i), WEFT_EAGAIN);
    }
    weft_chan_free(chan);
}

TASK(send_until_cancelled)
{
    while (!weft_chan_send(ctx, arg, NULL))
        weft_yield();
    return 0;
}

TEST(equal_cases_have_equal_chances_after_a_wait)
{
    weft_chan *chan = weft_chan_new(0, 0);
    weft_ctx *ctx = weft_ctx_new(NULL);
    actor *sender = on_fiber(ctx, send_until_cancelled, chan);
    weft_case cases[] = {weft_case_recv(chan, NULL), weft_case_recv(chan, NULL), weft_case_recv(chan, NULL)};
    int fired[3] = {0};
    for (int i = 0; i < 900; i++) {
        int index = weft_select(NULL, cases, 3);
        EXPECT_GE(index, 0);
        fired[index]++;
    }
    /* Eight standard deviations. */
    for (int i = 0; i < 3; i++)
        EXPECT_GE(fired[i], 187);
    weft_ctx_cancel(ctx, 0);
    EXPECT_OK(join(sender));
    weft_ctx_free(ctx);
    weft_chan_free(chan);
}

TEST(close_fires_the_case_with_an_error)
{
    for (int sends = 0; sends < 2; sends++) {
        weft_chan *chans[2];
        make_chans(chans, 2, 0);
        int item = 3;
        weft_case cases[] = {weft_case_recv(chans[0], &item),
                             sends ? weft_case_send(chans[1], &item) : weft_case_recv(chans[1], &item)};
        actor *closer = on_fiber(NULL, close_soon, chans[1]);
        for (int again = 0; again < 2; again++) {
            EXPECT_EQ(weft_select(NULL, cases, 2), 1);
            EXPECT_EQ(cases[1].err, WEFT_ECLOSED);
            EXPECT_EQ(item, 3);
        }
        EXPECT_OK(join(closer));

        cases[1].chan = weft_chan_new(sizeof(int), 1);
        if (!sends)
            EXPECT_OK(send_seven(NULL, cases[1].chan));
        EXPECT_EQ(weft_select(NULL, cases, 2), 1);
        EXPECT_OK(cases[1].err);
        weft_chan_free(cases[1].chan);
        free_chans(chans, 2);
    }
}

TEST(without_live_cases_waits_for_the_context)
{
    weft_case off[] = {weft_case_recv(NULL, NULL), weft_case_send(NULL, NULL)};
    for (size_t n = 0; n <= 2; n++) {
        weft_ctx *ctx = brief_ctx();
        EXPECT_EQ(weft_select(ctx, off, n), WEFT_EDEADLINE);
        EXPECT_EQ(weft_try_select(off, n), WEFT_EAGAIN);
        weft_ctx_free(ctx);
    }
    EXPECT_EQ(weft_select(NULL, off, (size_t)INT_MAX + 1), -EINVAL);
}

TEST(cancelled_context_does_nothing)
{
    weft_chan *chan = weft_chan_new(sizeof(int), 1);
    weft_ctx *ctx = cancelled_ctx();
    weft_case sending = weft_case_send(chan, &(int){1});
    EXPECT_EQ(weft_select(ctx, &sending, 1), WEFT_ECANCELED);
    EXPECT_EQ(weft_chan_len(chan), 0);
    weft_ctx_free(ctx);
    weft_chan_free(chan);
}

TEST(takes_hundreds_of_cases)
{
    enum { COUNT = 300 };
    weft_chan *chans[COUNT];
    weft_case cases[COUNT];
    make_chans(chans, COUNT, 0);
    for (int i = 0; i < COUNT; i++)
        cases[i] = weft_case_recv(chans[i], NULL);
    for (int i = 0; i < COUNT; i += 23) {
        actor *sender = on_fiber(NULL, send_seven, chans[i]);
        EXPECT_EQ(weft_select(NULL, cases, COUNT), i);
        EXPECT_OK(join(sender));
    }
    free_chans(chans, COUNT);
}

struct market {
    weft_chan *chans[3];
    atomic_int traders;
    atomic_long deals, balance;
};

/* Sends and receives on every channel at once, in an order of its own, and sometimes gives up. */
TASK(trade)
{
    struct market *market = arg;
    uint64_t seed = (uint64_t)market->traders++;
    while (market->deals < scaled(5000)) {
        int offered = (int)random_below(&seed, 1000000);
        int got = 0;
        weft_case cases[6];
        uint32_t first = random_below(&seed, 6);
        for (uint32_t i = 0; i < 6; i++) {
            weft_chan *chan = market->chans[i % 3];
            cases[(first + i) % 6] = i < 3 ? weft_case_send(chan, &offered) : weft_case_recv(chan, &got);
        }
        weft_ctx *limit = weft_ctx_with_timeout(NULL, random_below(&seed, 200 * WEFT_US));
        int index = weft_select(limit, cases, 6);
        weft_ctx_free(limit);
        EXPECT(index >= 0 || (index == WEFT_EDEADLINE && got == 0));
        if (index >= 0) {
            market->balance += cases[index].sends ? offered : -got;
            market->deals++;
        }
    }
    return 0;
}

THREAD_TEST(crossing_selects_lose_nothing)
{
    for (size_t capacity = 0; capacity < 2; capacity++) {
        struct market market = {0};
        make_chans(market.chans, 3, capacity);
        run_crowd(8, trade, &market);
        for (int i = 0; i < 3; i++)
            for (int left; weft_chan_try_recv(market.chans[i], &left) == 0;)
                market.balance -= left;
        EXPECT_EQ(market.balance, 0);
        free_chans(market.chans, 3);
    }
}
