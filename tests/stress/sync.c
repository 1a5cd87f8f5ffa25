/* Scenes for channels and locks. What a lock guards is not atomic, so that ThreadSanitizer checks the lock too. */
#include "stress.h"

enum { LANES = 3, TURNS = 100 };

typedef struct relay {
    weft_chan *lanes[LANES];
    int senders;
    atomic_int senders_done;
    ledger books;
} relay;

static bool send_somehow(player *self, entry *item)
{
    relay *race = self->shared;
    weft_chan *lane = race->lanes[roll(self, LANES)];
    if (roll(self, 5) == 0)
        return weft_chan_try_send(lane, &item) == 0;
    weft_ctx *ctx = fickle_ctx(self);
    if (roll(self, 2))
        return succeeded(weft_chan_send(ctx, lane, &item), ctx);
    weft_case cases[] = {weft_case_send(lane, &item), weft_case_send(race->lanes[roll(self, LANES)], &item)};
    int fired = weft_select(ctx, cases, COUNT_OF(cases));
    return succeeded(fired < 0 ? fired : cases[fired].err, ctx);
}

static void send_items(player *self)
{
    relay *race = self->shared;
    for (entry *item; (item = ledger_issue(&race->books, self)); misbehave(self))
        item->accepted = send_somehow(self, item);
    if (atomic_fetch_add(&race->senders_done, 1) + 1 == race->senders)
        for (int i = 0; i < LANES; i++)
            EXPECT_OK(weft_chan_close(race->lanes[i]));
}

static void receive_from_all(player *self)
{
    relay *race = self->shared;
    entry *item = NULL;
    weft_case cases[LANES];
    for (int i = 0; i < LANES; i++)
        cases[i] = weft_case_recv(race->lanes[i], &item);
    for (int open = LANES; open; misbehave(self)) {
        weft_ctx *ctx = fickle_ctx(self);
        int fired = roll(self, 5) ? WEFT_EAGAIN : weft_try_select(cases, LANES);
        if (fired == WEFT_EAGAIN)
            fired = weft_select(ctx, cases, LANES);
        if (!succeeded(fired < 0 ? fired : 0, ctx))
            continue;
        if (cases[fired].err) {
            cases[fired].chan = NULL;
            open--;
        } else {
            ledger_end(item);
        }
    }
}

static void receive_from_one(player *self)
{
    relay *race = self->shared;
    weft_chan *lane = race->lanes[roll(self, LANES)];
    for (int result = 0; result != WEFT_ECLOSED; misbehave(self)) {
        entry *item = NULL;
        weft_ctx *ctx = fickle_ctx(self);
        result = roll(self, 5) ? WEFT_EAGAIN : weft_chan_try_recv(lane, &item);
        if (result == WEFT_EAGAIN)
            result = weft_chan_recv(ctx, lane, &item);
        succeeded(result == WEFT_ECLOSED ? 0 : result, ctx);
        EXPECT_EQ(item != NULL, result == 0);
        if (item)
            ledger_end(item);
    }
}

static void run_leg(player *self)
{
    relay *race = self->shared;
    if (self->index < race->senders)
        send_items(self);
    else if (self->index == race->senders || roll(self, 2))
        receive_from_all(self);
    else
        receive_from_one(self);
}

void relay_items(player *self)
{
    relay race = {.senders = 1 + roll(self, 6)};
    for (int i = 0; i < LANES; i++)
        race.lanes[i] = weft_chan_new(sizeof(entry *), roll(self, 2) ? 0 : (size_t)roll(self, 9));
    play(self, race.senders + 1 + roll(self, 6), run_leg, &race);
    for (int i = 0; i < LANES; i++)
        weft_chan_free(race.lanes[i]);
    ledger_check(&race.books);
}

/* One player lends the other a context and some channels, and frees them as soon as its send has been taken. */
typedef struct loan {
    weft_ctx *ctx;
    weft_chan *chans[8];
} loan;

static void lend(player *self, int turn)
{
    loan lent = {.ctx = weft_ctx_new(NULL)};
    for (size_t i = 0; i < COUNT_OF(lent.chans); i++)
        lent.chans[i] = weft_chan_new(sizeof turn, 0);
    EXPECT_OK(weft_chan_send(NULL, self->shared, &lent));
    int result = WEFT_EAGAIN;
    for (int tries = roll(self, 2000); tries && result; tries--)
        result = weft_chan_try_send(lent.chans[0], &turn);
    if (result)
        EXPECT_OK(weft_chan_send(NULL, lent.chans[0], &turn));
    weft_ctx_free(lent.ctx);
    for (size_t i = COUNT_OF(lent.chans); i--;)
        weft_chan_free(lent.chans[i]);
}

static void borrow(player *self, int turn)
{
    loan lent;
    EXPECT_OK(weft_chan_recv(NULL, self->shared, &lent));
    int got = -1;
    weft_case cases[COUNT_OF(lent.chans)];
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cases[i] = weft_case_recv(lent.chans[i], &got);
    EXPECT_OK(roll(self, 2) ? weft_select(lent.ctx, cases, COUNT_OF(cases))
                            : weft_chan_recv(lent.ctx, lent.chans[0], &got));
    EXPECT_EQ(got, turn);
}

static void lend_or_borrow(player *self)
{
    for (int turn = 0; turn < TURNS; turn++, misbehave(self))
        (self->index ? lend : borrow)(self, turn);
}

void free_after_use(player *self)
{
    weft_chan *loans = weft_chan_new(sizeof(loan), 1);
    play(self, 2, lend_or_borrow, loans);
    weft_chan_free(loans);
}

enum { SLOTS = 5 };

typedef struct locks {
    weft_once once;
    int inits;
    weft_mutex mutex;
    int count;
    weft_rwlock rwlock;
    int left, right;
    weft_sem *sem;
    atomic_int slots_taken;
} locks;

static void count_init(void *arg)
{
    weft_yield();
    ++*(int *)arg;
}

static void use_rwlock(player *self, locks *all)
{
    if (roll(self, 4)) {
        weft_rwlock_read_lock(&all->rwlock);
        int left = all->left;
        misbehave(self);
        EXPECT_EQ(all->right, left);
        weft_rwlock_read_unlock(&all->rwlock);
        return;
    }
    weft_rwlock_write_lock(&all->rwlock);
    all->left++;
    misbehave(self);
    all->right++;
    weft_rwlock_write_unlock(&all->rwlock);
}

static void use_sem(player *self, locks *all)
{
    int wanted = 1 + roll(self, SLOTS);
    weft_ctx *ctx = fickle_ctx(self);
    if (!succeeded(weft_sem_acquire(ctx, all->sem, (size_t)wanted), ctx))
        return;
    EXPECT_LE(atomic_fetch_add(&all->slots_taken, wanted) + wanted, SLOTS);
    misbehave(self);
    all->slots_taken -= wanted;
    weft_sem_release(all->sem, (size_t)wanted);
}

static void use_locks(player *self)
{
    locks *all = self->shared;
    weft_once_call(&all->once, count_init, &all->inits);
    EXPECT_EQ(all->inits, 1);
    for (int turn = 0; turn < TURNS; turn++) {
        if (roll(self, 4) || weft_mutex_try_lock(&all->mutex) != 0)
            weft_mutex_lock(&all->mutex);
        int count = all->count;
        misbehave(self);
        all->count = count + 1;
        weft_mutex_unlock(&all->mutex);
        (roll(self, 2) ? use_rwlock : use_sem)(self, all);
    }
}

void share_locks(player *self)
{
    locks all = {.sem = weft_sem_new(SLOTS)};
    int players = 2 + roll(self, 7);
    play(self, players, use_locks, &all);
    EXPECT_EQ(all.count, players * TURNS);
    EXPECT_OK(weft_sem_try_acquire(all.sem, SLOTS));
    weft_sem_free(all.sem);
}

typedef struct tokens {
    weft_mutex mutex;
    weft_cond returned;
    int free;
} tokens;

/* One signal for each token, so a cancelled wait that swallows one leaves the others hanging. */
static void take_and_return(player *self)
{
    tokens *box = self->shared;
    for (int turn = 0; turn < TURNS; turn++) {
        weft_ctx *ctx = fickle_ctx(self);
        int result = 0;
        weft_mutex_lock(&box->mutex);
        while (!box->free && !result)
            result = weft_cond_wait(ctx, &box->returned, &box->mutex);
        box->free -= !result;
        weft_mutex_unlock(&box->mutex);
        if (!succeeded(result, ctx))
            continue;
        misbehave(self);
        weft_mutex_lock(&box->mutex);
        box->free++;
        weft_mutex_unlock(&box->mutex);
        (roll(self, 8) ? weft_cond_signal : weft_cond_broadcast)(&box->returned);
    }
}

void pass_tokens(player *self)
{
    int count = 1 + roll(self, 2);
    tokens box = {.free = count};
    play(self, 3 + roll(self, 6), take_and_return, &box);
    EXPECT_EQ(box.free, count);
}
