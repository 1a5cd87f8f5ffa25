#include "queue/fair_queue.h"

static size_t reserve(const weft__fair_queue *fair_queue)
{
    return fair_queue->limit / 8;
}

static bool is_down_to_reserve(const weft__fair_queue *fair_queue)
{
    return fair_queue->running + reserve(fair_queue) >= fair_queue->limit;
}

bool weft__fair_queue_has_room(const weft__fair_queue *fair_queue, weft__rank rank)
{
    if (fair_queue->running >= fair_queue->limit)
        return false;
    if (rank == WEFT__QUICK || fair_queue->keys == 1)
        return true;
    if (rank == WEFT__UNEARNED)
        return 2 * fair_queue->running < fair_queue->limit;
    return !is_down_to_reserve(fair_queue) || fair_queue->credit;
}

static bool admits(const weft__fair_queue *fair_queue, weft__rank rank)
{
    bool quick_go_first = fair_queue->positions[WEFT__QUICK].first && fair_queue->quick_running < fair_queue->limit / 2;
    return (rank == WEFT__QUICK || !quick_go_first) && weft__fair_queue_has_room(fair_queue, rank);
}

weft_time weft__fair_queue_next(const weft__fair_queue *fair_queue, weft__rank rank)
{
    return admits(fair_queue, rank) ? weft__position_due(fair_queue->positions[rank].first) : WEFT_FOREVER;
}

weft__rank weft__fair_queue_choose(const weft__fair_queue *fair_queue)
{
    weft__rank chosen = WEFT__RANKS;
    weft_time earliest = WEFT_FOREVER;
    for (weft__rank rank = WEFT__QUICK; rank < WEFT__RANKS; rank++) {
        const weft__position *first = fair_queue->positions[rank].first;
        if (first && first->due.when < earliest && admits(fair_queue, rank)) {
            earliest = first->due.when;
            chosen = rank;
        }
    }
    return chosen;
}

void weft__fair_queue_start(weft__fair_queue *fair_queue, weft__rank rank)
{
    if (rank != WEFT__QUICK && fair_queue->credit && is_down_to_reserve(fair_queue))
        fair_queue->credit--;
    fair_queue->running++;
    fair_queue->quick_running += rank == WEFT__QUICK;
}

void weft__fair_queue_end(weft__fair_queue *fair_queue, weft__rank rank, bool promoted)
{
    /* Quick keys that hold more than their half must not keep every other key out. */
    if (rank == WEFT__QUICK && fair_queue->quick_running > fair_queue->limit / 2 && !fair_queue->credit)
        fair_queue->credit = 1;
    fair_queue->running--;
    fair_queue->quick_running -= rank == WEFT__QUICK;
    /* One to fill this slot again and one more, so that the reserve opens fully where slots keep coming free. */
    if (rank != WEFT__QUICK && !promoted && fair_queue->credit <= reserve(fair_queue))
        fair_queue->credit += 2;
}
