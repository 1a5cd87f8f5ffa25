#include "queue/fair_queue.h"

static size_t reserve(const weft__line *line)
{
    return line->limit / 8;
}

static bool is_down_to_reserve(const weft__line *line)
{
    return line->running + reserve(line) >= line->limit;
}

bool weft__line_has_room(const weft__line *line, weft__rank rank)
{
    if (line->running >= line->limit)
        return false;
    if (rank == WEFT__QUICK || line->keys == 1)
        return true;
    if (rank == WEFT__UNEARNED)
        return 2 * line->running < line->limit;
    return !is_down_to_reserve(line) || line->credit;
}

static bool admits(const weft__line *line, weft__rank rank)
{
    bool quick_go_first = line->places[WEFT__QUICK].first && line->quick_running < line->limit / 2;
    return (rank == WEFT__QUICK || !quick_go_first) && weft__line_has_room(line, rank);
}

weft_time weft__line_next(const weft__line *line, weft__rank rank)
{
    return admits(line, rank) ? weft__place_due(line->places[rank].first) : WEFT_FOREVER;
}

weft__rank weft__line_choose(const weft__line *line)
{
    weft__rank chosen = WEFT__RANKS;
    weft_time earliest = WEFT_FOREVER;
    for (weft__rank rank = WEFT__QUICK; rank < WEFT__RANKS; rank++) {
        const weft__place *first = line->places[rank].first;
        if (first && first->due.when < earliest && admits(line, rank)) {
            earliest = first->due.when;
            chosen = rank;
        }
    }
    return chosen;
}

void weft__line_start(weft__line *line, weft__rank rank)
{
    if (rank != WEFT__QUICK && line->credit && is_down_to_reserve(line))
        line->credit--;
    line->running++;
    line->quick_running += rank == WEFT__QUICK;
}

void weft__line_end(weft__line *line, weft__rank rank, bool promoted)
{
    /* Quick keys that hold more than their half must not keep every other key out. */
    if (rank == WEFT__QUICK && line->quick_running > line->limit / 2 && !line->credit)
        line->credit = 1;
    line->running--;
    line->quick_running -= rank == WEFT__QUICK;
    /* One to fill this slot again and one more, so that the reserve opens fully where slots keep coming free. */
    if (rank != WEFT__QUICK && !promoted && line->credit <= reserve(line))
        line->credit += 2;
}
