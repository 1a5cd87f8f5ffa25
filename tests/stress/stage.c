/* What all scenes share: players, their bad habits, the weather and the books. */
#include "stress.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_PLAYERS = 16 };

atomic_long conserved;

player understudy(player *self, int index, void *shared)
{
    uint64_t high = random_below(&self->seed, UINT32_MAX);
    return (player){high << 32 | random_below(&self->seed, UINT32_MAX), index, shared};
}

typedef struct casting {
    player self;
    role *part;
} casting;

TASK(perform)
{
    casting *cast = arg;
    cast->part(&cast->self);
    return 0;
}

void play(player *self, int count, role *part, void *shared)
{
    casting cast[MOST_PLAYERS];
    actor *actors[MOST_PLAYERS];
    EXPECT_LE(count, MOST_PLAYERS);
    for (int i = 0; i < count; i++) {
        cast[i] = (casting){understudy(self, i, shared), part};
        actors[i] = (roll(self, 5) ? on_fiber : on_thread)(NULL, perform, &cast[i]);
    }
    for (int i = 0; i < count; i++)
        EXPECT_OK(join(actors[i]));
}

/* In and out of malloc(), so that a preemption may catch it with that lock. */
static void spin(weft_duration duration)
{
    for (weft_time until = weft_now() + duration; weft_now() < until;) {
        void *volatile block = malloc(4000);
        free(block);
    }
}

static void wait_on_one_thread(player *self, void (*begin)(void), void (*end)(void))
{
    int thread = thread_id();
    begin();
    weft_yield();
    EXPECT_OK(weft_sleep(NULL, roll(self, 50) * WEFT_US));
    end();
    EXPECT_EQ(thread_id(), thread);
}

void misbehave(player *self)
{
    int choice = roll(self, 1000);
    if (choice < 100) {
        errno = choice;
        weft_yield();
        EXPECT_EQ(errno, choice);
    } else if (choice < 120) {
        EXPECT_OK(weft_sleep(NULL, roll(self, 100) * WEFT_US));
    } else if (choice < 130) {
        weft_blocking_begin();
        usleep((useconds_t)roll(self, 100));
        weft_blocking_end();
    } else if (choice < 135) {
        wait_on_one_thread(self, weft_blocking_begin, weft_blocking_end);
    } else if (choice < 145) {
        wait_on_one_thread(self, weft_pin, weft_unpin);
    } else if (choice < 148) {
        usleep((useconds_t)roll(self, 3000));
    } else if (choice < 149) {
        spin(roll(self, 15) * WEFT_MS);
    }
}

static struct {
    pthread_t thread;
    atomic_bool over;
    weft_rwlock lock;
    weft_ctx *storm;
    player maker;
} weather;

static void replace_storm(weft_ctx *next)
{
    weft_rwlock_write_lock(&weather.lock);
    weft_ctx *old = weather.storm;
    weather.storm = next;
    weft_rwlock_write_unlock(&weather.lock);
    weft_ctx_free(old);
}

/* A dump reads the stacks and waiters of fibers that run on. */
static void dump_to_nowhere(void)
{
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    EXPECT_OK(weft_dump(nowhere));
    EXPECT_OK(close(nowhere));
}

/* Half the rounds keep their processor count: a change wakes threads, and would hide a wake-up that was lost. */
static void *make_weather(void *unused)
{
    player *self = &weather.maker;
    bool resizes = roll(self, 2);
    while (!weather.over) {
        usleep((useconds_t)roll(self, 2000));
        replace_storm(weft_ctx_new(NULL));
        if (resizes && roll(self, 3) == 0)
            EXPECT_OK(weft_set_procs(roll(self, 9)));
        if (roll(self, 100) == 0)
            dump_to_nowhere();
    }
    return unused;
}

void weather_start(player *self)
{
    EXPECT_OK(weft_set_procs(roll(self, 8) ? 1 << roll(self, 4) : 64));
    weather.maker = understudy(self, 0, NULL);
    weather.over = false;
    replace_storm(weft_ctx_new(NULL));
    EXPECT_OK(pthread_create(&weather.thread, NULL, make_weather, NULL));
}

void weather_stop(void)
{
    weather.over = true;
    EXPECT_OK(pthread_join(weather.thread, NULL));
    replace_storm(NULL);
}

weft_ctx *fickle_ctx(player *self)
{
    int choice = roll(self, 4);
    weft_duration timeout = choice == 1 ? WEFT_FOREVER : roll(self, 200) * WEFT_US;
    if (choice == 0 || choice == 3)
        return choice ? weft_ctx_with_timeout(NULL, timeout) : NULL;
    weft_rwlock_read_lock(&weather.lock);
    weft_ctx *ctx = weft_ctx_with_timeout(weather.storm, timeout);
    weft_rwlock_read_unlock(&weather.lock);
    return ctx;
}

bool succeeded(int result, weft_ctx *ctx)
{
    if (result)
        EXPECT_EQ(result, weft_ctx_err(ctx));
    if (result == WEFT_EDEADLINE)
        EXPECT_GE(weft_now(), weft_ctx_deadline(ctx));
    weft_ctx_free(ctx);
    return !result;
}

entry *ledger_issue(ledger *books, player *self)
{
    int number = atomic_fetch_add(&books->issued, 1);
    if (number >= LEDGER_SIZE)
        return NULL;
    entry *line = &books->entries[number];
    line->seed = understudy(self, 0, NULL).seed;
    line->shared = self->shared;
    return line;
}

player ledger_end(entry *line)
{
    EXPECT_EQ(atomic_fetch_add(&line->ended, 1), 0);
    return (player){.seed = line->seed, .shared = line->shared};
}

void end_entry(void *arg)
{
    ledger_end(arg);
}

void ledger_check(ledger *books)
{
    for (int i = 0; i < LEDGER_SIZE; i++) {
        EXPECT_EQ(books->entries[i].ended, books->entries[i].accepted);
        conserved += books->entries[i].ended;
    }
}
