/* The stress test runs rounds. In each, several scenes play at once while the weather changes: the processor count
 * jumps, and a context that many calls hang off is cancelled and replaced. A scene checks its own books. */
#ifndef TESTS_STRESS_STRESS_H
#define TESTS_STRESS_STRESS_H

#include "support/actor.h"
#include <stdatomic.h>

/** One fiber or thread of a scene. All its choices come from `seed`. */
typedef struct player {
    uint64_t seed;
    int index;
    void *shared;
} player;

typedef void role(player *self);

static inline int roll(player *self, int sides)
{
    return (int)random_below(&self->seed, (uint32_t)sides);
}

/** A player with a seed of its own. */
player understudy(player *self, int index, void *shared);

/** Runs `count` players of `part` at once, most on fibers and some on plain threads, and waits for them. */
void play(player *self, int count, role *part, void *shared);

/** Mostly nothing; sometimes yields, sleeps, blocks with or without notice, pins, or spins until it is preempted. */
void misbehave(player *self);

/** NULL, or a context that will soon be cancelled or expire. The caller frees it. */
weft_ctx *fickle_ctx(player *self);

/** For the result of a call that only `ctx` may fail: frees `ctx`, and returns true on success. */
bool succeeded(int result, weft_ctx *ctx);

void weather_start(player *self);
void weather_stop(void);

/** Of the tasks or items with numbers below LEDGER_SIZE, each must end as often as it was accepted: once or never. */
enum { LEDGER_SIZE = 1024 };
typedef struct ledger {
    atomic_int issued;
    struct entry {
        atomic_int accepted, ended;
        uint64_t seed;
        void *shared;
    } entries[LEDGER_SIZE];
} ledger;
typedef struct entry entry;

/** An unused entry, or NULL when there are no more. */
entry *ledger_issue(ledger *books, player *self);
/** Counts the entry as ended, and returns a player for its work. */
player ledger_end(entry *line);
/** The same as a callback. */
void end_entry(void *arg);
void ledger_check(ledger *books);

/** Entries checked so far. */
extern atomic_long conserved;

/* The scenes. The first three are in ../posix, ../tls and ../http. */
role call_libc, speak_tls, speak_http;
role lend_resources, share_flights, run_children;
role relay_items, free_after_use, race_a_cancellation, share_locks, pass_tokens, grow_tree, run_group, run_pool,
    run_queue, visit_range, map_stream, stream_bytes, gather_numbers, keep_time;

#endif
