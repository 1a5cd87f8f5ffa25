/* A slab is one mapping: a header, then up to 64 slots of a guard and a stack each. Free slots are bits in the header,
 * so a free stack's own pages can go back to the kernel; and when all are free, the page tables go too. */
#include "sched/stack.h"
#include "os/memory.h"
#include "sched/thread.h"
#include "util/list.h"
#include <unistd.h>

/* A slab has a bit for each slot in one word, and at most 16 MiB of stacks unless a single stack is larger. */
enum { MAX_SLOTS = 64, SLAB_ORDER = 24, HEADER_SIZE = WEFT__GUARD_SIZE, CANARY_SIZE = 4096 };

typedef struct weft__slab {
    weft__link link; /* in with_room[], while a slot is free */
    weft__link in_all;
    int order;
    uint64_t all, free;
    uint64_t dirty; /* free, and holding pages */
    uint64_t stale; /* dirty already at the last trim */
    _Atomic uint64_t guarded, split;
} slab;

static struct {
    weft__spinlock lock;
    weft__list with_room[WEFT__MAX_STACK_ORDER + 1]; /* the latest freed first */
    weft__list all;                                  /* only the holder of `trimming` removes from it */
    _Atomic size_t in_use, unguarded, splits, max_splits;
} stacks;

static pthread_mutex_t trimming = PTHREAD_MUTEX_INITIALIZER;

static int slots_in_slab(int order)
{
    int slots = order >= SLAB_ORDER ? 1 : 1 << (SLAB_ORDER - order);
    return slots < MAX_SLOTS ? slots : MAX_SLOTS;
}

static size_t slot_size(int order)
{
    return WEFT__GUARD_SIZE + ((size_t)1 << order);
}

static size_t slab_size(int order)
{
    return HEADER_SIZE + (size_t)slots_in_slab(order) * slot_size(order);
}

static char *guard_of(slab *owner, int slot)
{
    return (char *)owner + HEADER_SIZE + (size_t)slot * slot_size(owner->order);
}

int weft__stack_order(size_t size)
{
    /* AddressSanitizer's frames and interceptors can fill the smallest stack by themselves. */
    int least = WEFT__MIN_STACK_ORDER + (__sanitizer_start_switch_fiber ? 2 : 0);
    /* ThreadSanitizer writes its reports on the stack of the task. */
    if (weft__tsan_active())
        least = WEFT__DEFAULT_STACK_ORDER;
    /* A stack of less than a page would leave the guards off the page boundaries, where none can be made. */
    size_t page = (size_t)getpagesize();
    size = size < page ? page : size;
    for (int order = least; order <= WEFT__MAX_STACK_ORDER; order++)
        if (size <= (size_t)1 << order)
            return order;
    return -1;
}

static slab *map_slab(int order)
{
    slab *made = weft__map_sparse(slab_size(order));
    if (made) {
        made->order = order;
        made->all = made->free = UINT64_MAX >> (MAX_SLOTS - slots_in_slab(order));
    }
    return made;
}

/* Guards that split a mapping may use three quarters of the process's limit on mappings, and each takes two. The rest
 * is the program's. */
static bool may_split(void)
{
    if (!stacks.max_splits)
        stacks.max_splits = weft__max_mappings() * 3 / 8;
    return stacks.splits < stacks.max_splits;
}

static bool ensure_guard(slab *owner, int slot)
{
    uint64_t bit = UINT64_C(1) << slot;
    if (owner->guarded & bit)
        return true;
    if (!weft__guard_in_place(guard_of(owner, slot), WEFT__GUARD_SIZE)) {
        if (!may_split() || !weft__guard_by_splitting(guard_of(owner, slot), WEFT__GUARD_SIZE))
            return false;
        owner->split |= bit;
        stacks.splits++;
    }
    owner->guarded |= bit;
    return true;
}

static bool refill(weft__stack_batch *batch, int order)
{
    weft__list *with_room = &stacks.with_room[order];
    weft__spin_lock(&stacks.lock);
    if (!with_room->first) {
        weft__spin_unlock(&stacks.lock);
        slab *made = map_slab(order);
        if (!made)
            return false;
        weft__spin_lock(&stacks.lock);
        weft__list_append(with_room, &made->link);
        weft__list_prepend(&stacks.all, &made->in_all);
    }
    slab *owner = WEFT__CONTAINER_OF(with_room->first, slab, link);
    batch->slab = owner;
    batch->size = !batch->size ? 1 : batch->size < WEFT__STACK_BATCH ? 2 * batch->size : WEFT__STACK_BATCH;
    /* Slots that still have their pages go first, and are not mixed with fresh ones. */
    uint64_t offered = owner->dirty ? owner->dirty : owner->free;
    unsigned count = 0;
    for (; offered && count < batch->size; offered &= offered - 1, count++)
        batch->slots |= offered & -offered;
    owner->free &= ~batch->slots;
    owner->dirty &= owner->free;
    owner->stale &= owner->free;
    if (!owner->free)
        weft__list_remove(with_room, &owner->link);
    weft__add_relaxed(&stacks.in_use, count);
    weft__spin_unlock(&stacks.lock);
    return true;
}

bool weft__stack_take(weft__stack_batch *batch, weft__stack *stack, int order)
{
    if (batch->slots && batch->slab->order != order)
        weft__stack_batch_give_back(batch);
    if (!batch->slots && !refill(batch, order))
        return false;
    slab *owner = batch->slab;
    int slot = __builtin_ctzll(batch->slots);
    batch->slots &= batch->slots - 1;
    *stack = (weft__stack){owner, guard_of(owner, slot) + WEFT__GUARD_SIZE, order, slot, ensure_guard(owner, slot)};
    if (!stack->guarded)
        stacks.unguarded++;
    return true;
}

static void add_free_slots(slab *owner, uint64_t slots)
{
    weft__list *with_room = &stacks.with_room[owner->order];
    if (owner->free)
        weft__list_remove(with_room, &owner->link);
    owner->free |= slots;
    if (owner->dirty)
        weft__list_prepend(with_room, &owner->link);
    else
        weft__list_append(with_room, &owner->link);
}

static void give_back_slots(slab *owner, uint64_t slots)
{
    owner->dirty |= slots;
    add_free_slots(owner, slots);
    weft__add_relaxed(&stacks.in_use, -(size_t)__builtin_popcountll(slots));
}

void weft__stacks_give_back(const weft__stack *used, size_t count)
{
    weft__spin_lock(&stacks.lock);
    for (const weft__stack *stack = used; stack < used + count; stack++) {
        if (!stack->guarded)
            stacks.unguarded--;
        give_back_slots(stack->slab, UINT64_C(1) << stack->slot);
    }
    weft__spin_unlock(&stacks.lock);
}

void weft__stack_batch_give_back(weft__stack_batch *batch)
{
    if (batch->slots) {
        weft__spin_lock(&stacks.lock);
        give_back_slots(batch->slab, batch->slots);
        weft__spin_unlock(&stacks.lock);
    }
    *batch = (weft__stack_batch){0};
}

/* The canary is the untouched page where the guard would be: it reads as zeros and takes no memory. */
bool weft__stack_canary_died(const weft__stack *stack)
{
    const uint64_t *word = (const void *)(stack->low - CANARY_SIZE);
    uint64_t written = 0;
    for (size_t i = 0; i < CANARY_SIZE / sizeof *word; i++)
        written |= word[i];
    return written != 0;
}

/* Returns the pages of some free slots, or with all of them the whole slab.
 * The lock is held at the start and the end, but not over the system calls. */
static void trim_slab(slab *owner, uint64_t taken)
{
    owner->free &= ~taken;
    owner->dirty &= ~taken;
    owner->stale = 0;
    if (!owner->free)
        weft__list_remove(&stacks.with_room[owner->order], &owner->link);
    if (taken == owner->all)
        weft__list_remove(&stacks.all, &owner->in_all);
    weft__spin_unlock(&stacks.lock);

    if (taken == owner->all) {
        stacks.splits -= (size_t)__builtin_popcountll(owner->split);
        weft__unmap(owner, slab_size(owner->order));
        weft__spin_lock(&stacks.lock);
        return;
    }
    for (uint64_t left = taken; left; left &= left - 1)
        weft__discard(guard_of(owner, __builtin_ctzll(left)) + WEFT__GUARD_SIZE, (size_t)1 << owner->order);
    weft__spin_lock(&stacks.lock);
    add_free_slots(owner, taken);
}

bool weft__stacks_trim(void)
{
    if (pthread_mutex_trylock(&trimming) != 0)
        return true;
    bool more = false;
    weft__spin_lock(&stacks.lock);
    for (weft__link *link = stacks.all.first, *next; link; link = next) {
        next = link->next;
        slab *each = WEFT__CONTAINER_OF(link, slab, in_all);
        bool goes = each->free == each->all && each->stale == each->dirty;
        if (goes || each->stale)
            trim_slab(each, goes ? each->all : each->stale);
        if (!goes) {
            each->stale = each->dirty;
            more |= each->dirty != 0;
        }
    }
    weft__spin_unlock(&stacks.lock);
    pthread_mutex_unlock(&trimming);
    return more;
}

void weft__stacks_freeze(void)
{
    pthread_mutex_lock(&trimming);
}

void weft__stacks_unfreeze(void)
{
    pthread_mutex_unlock(&trimming);
}

void weft__stacks_each(void (*visit)(const weft__stack *stack, void *arg), void *arg)
{
    weft__enter_and_lock(&stacks.lock);
    WEFT__EACH (link, &stacks.all) {
        slab *each = WEFT__CONTAINER_OF(link, slab, in_all);
        uint64_t used = each->all & ~each->free;
        weft__unlock_and_leave(&stacks.lock);
        for (; used; used &= used - 1) {
            int slot = __builtin_ctzll(used);
            visit(&(weft__stack){each, guard_of(each, slot) + WEFT__GUARD_SIZE, each->order, slot, true}, arg);
        }
        weft__enter_and_lock(&stacks.lock);
    }
    weft__unlock_and_leave(&stacks.lock);
}

void weft__stacks_count(size_t *in_use, size_t *unguarded)
{
    *in_use = stacks.in_use;
    *unguarded = stacks.unguarded;
}
