/* An unlock may not touch its lock after the store, so threads cannot sleep on the lock itself. They sleep on a slot of
 * a table, which holds a tag that identifies their lock.
 *
 * No fence separates the unlock's store from its load of weft__awaited_locks, since one would double the cost of every
 * lock. So an unlock can miss the first sleeper while that is filling the slot. The first sleeper therefore has a short
 * time-out, and its own unlock later wakes the rest. */
#include "os/spin.h"
#include "os/clock.h"
#include "os/futex.h"

#define FIRST_SLEEP (20 * WEFT_US)         /* of weft__back_off(); it doubles up to 2.56 ms */
#define SLEEP_WITHOUT_SLOT (200 * WEFT_US) /* another lock's sleepers have it, which is rare */
#define FIRST_SLEEPER_TIMEOUT WEFT_MS      /* bounds the delay when an unlock has missed it */
#define SLEEPER_TIMEOUT (100 * WEFT_MS)    /* long, or thousands of sleepers would use up the CPUs by waking */
/* Spinning is SPINS rounds of 16 to 128 pauses. That outlasts a short section, unless its holder is off the CPU. */
enum {
    FIRST_PAUSES = 16,
    PAUSE_DOUBLINGS = 3,
    SPINS = 12,
    SLEEP_DOUBLINGS = 7,
    LOOKS_BEFORE_SLEEP = 64,
    SLOT_BITS = 8
};

weft__lock_count weft__awaited_locks;
static _Atomic uint32_t slots[1 << SLOT_BITS];

/* Long pauses let one core do a run of operations while it has the cache line. After SPINS rounds this sleeps, since
 * the kernel may have descheduled the holder. The sleeps grow, or many waiters would use up the CPUs that the holder
 * needs just by waking. */
void weft__back_off(unsigned *attempt)
{
    if (*attempt >= SPINS) {
        weft__thread_sleep(FIRST_SLEEP << (*attempt - SPINS));
        *attempt += *attempt < SPINS + SLEEP_DOUBLINGS;
        return;
    }
    unsigned pauses = (unsigned)FIRST_PAUSES << (*attempt < PAUSE_DOUBLINGS ? *attempt : PAUSE_DOUBLINGS);
    while (pauses--)
        weft__pause();
    ++*attempt;
}

static _Atomic uint32_t *slot_of(const weft__spinlock *lock)
{
    return &slots[((uintptr_t)lock * UINT64_C(0x9e3779b97f4a7c15)) >> (64 - SLOT_BITS)];
}

/* Never 0. Two locks with the same slot and tag only wake each other's sleepers. */
static uint32_t tag_of(const weft__spinlock *lock)
{
    return (uint32_t)(uintptr_t)lock | 1;
}

/* "used": on x86-64 only assembly calls it. */
__attribute__((used)) void weft__wake_lock_sleepers(const weft__spinlock *lock)
{
    _Atomic uint32_t *slot = slot_of(lock);
    uint32_t tag = tag_of(lock);
    if (weft__load_relaxed(slot) != tag || !atomic_compare_exchange_strong(slot, &tag, 0))
        return;
    weft__awaited_locks.count--;
    weft__futex_wake_all(slot);
}

#ifdef __x86_64__
/* The lock's address lies on the stack, which need not be aligned. */
__asm__(".pushsection .text\n"
        ".globl weft__wake_keeping_registers\n"
        ".hidden weft__wake_keeping_registers\n"
        ".type weft__wake_keeping_registers, @function\n"
        "weft__wake_keeping_registers:\n"
        "    push %rbp; mov %rsp, %rbp; and $-16, %rsp; sub $8, %rsp\n"
        "    push %rax; push %rcx; push %rdx; push %rsi; push %rdi; push %r8; push %r9; push %r10; push %r11\n"
        "    mov 16(%rbp), %rdi\n"
        "    call weft__wake_lock_sleepers\n"
        "    pop %r11; pop %r10; pop %r9; pop %r8; pop %rdi; pop %rsi; pop %rdx; pop %rcx; pop %rax\n"
        "    leave; ret\n"
        ".size weft__wake_keeping_registers, . - weft__wake_keeping_registers\n"
        ".popsection");
#endif

/* Returns the tag that was in the slot, or 0 if this filled it. The count goes up first: if it were ever too low,
 * the unlocks of other locks would pass over their sleepers. */
static uint32_t fill_slot(_Atomic uint32_t *slot, uint32_t tag)
{
    uint32_t found = *slot;
    if (found)
        return found;
    weft__awaited_locks.count++;
    if (!atomic_compare_exchange_strong(slot, &found, tag))
        weft__awaited_locks.count--;
    return found;
}

/* Whoever fills a slot takes the lock later, so an unlock always comes to empty it. */
static void sleep_until_unlocked(weft__spinlock *lock)
{
    _Atomic uint32_t *slot = slot_of(lock);
    uint32_t tag = tag_of(lock), found = fill_slot(slot, tag);
    if (found && found != tag)
        weft__thread_sleep(SLEEP_WITHOUT_SLOT);
    else if (lock->held)
        weft__futex_wait(slot, tag, weft__clock() + (found ? SLEEPER_TIMEOUT : FIRST_SLEEPER_TIMEOUT));
}

void weft__spin_lock_contended(weft__spinlock *lock)
{
    for (unsigned attempt = 0;;) {
        if (attempt < SPINS)
            weft__back_off(&attempt);
        else
            sleep_until_unlocked(lock);
        /* After a sleep, look several times: a lock that is only busy must not cost another sleep. */
        for (int looks = attempt < SPINS ? 1 : LOOKS_BEFORE_SLEEP; looks; looks--) {
            if (!weft__load_relaxed(&lock->held) && weft__spin_try_lock(lock))
                return;
            weft__pause();
        }
    }
}
