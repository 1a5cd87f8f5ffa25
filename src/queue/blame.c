#include "queue/blame.h"

enum {
    SELECTIVE_AFTER = 3, /* failed trials in a row that make a key selective */
    AVERAGE_OVER = 16,   /* values in the moving averages */
};

/* `count` includes the new value. */
static void average_in(double *average, double value, uint64_t count)
{
    *average += (value - *average) / (double)(count < AVERAGE_OVER ? count : AVERAGE_OVER);
}

/* Each item served earns twice the refusals that bad items would bring. Saved credit covers a run of bad ones. */
static void earn_credit(weft__blame *blame, double served)
{
    double expected = blame->usual_run * blame->bad_share;
    double most = 4 + 24 * expected;
    blame->credit = (blame->credit > 0 ? blame->credit : 0) + served * (2 * expected + 1.0 / AVERAGE_OVER);
    if (blame->credit > most)
        blame->credit = most;
}

void weft__blame_served(weft__blame *blame, const weft__refusals *item, uint64_t number)
{
    if (!blame->served || item->count < blame->baseline)
        blame->baseline = item->count < WEFT__FREE_REFUSALS ? item->count : WEFT__FREE_REFUSALS;
    blame->served++;
    if (number > blame->latest_served)
        blame->latest_served = number;
    average_in(&blame->usual_run, (double)blame->run, blame->served);
    blame->run = 0;
    blame->stalled_since = WEFT_FOREVER;

    bool was_refused = item->count > blame->baseline;
    blame->served_new_item = !was_refused;
    if (was_refused) {
        blame->latest_recovered = number > blame->latest_recovered ? number : blame->latest_recovered;
        blame->failed_trials = 0;
        average_in(&blame->bad_share, 0, ++blame->trials);
    }
    earn_credit(blame, 1);
}

static void note_failed_trial(weft__blame *blame, weft__refusals *item)
{
    if (!item->skipped && blame->served_new_item)
        average_in(&blame->bad_share, 1, ++blame->trials);
    item->skipped = true;
    blame->failed_trials += blame->served_new_item;
    blame->served_new_item = false;
    if (blame->failed_trials >= SELECTIVE_AFTER && !blame->selective) {
        blame->selective = true;
        earn_credit(blame, AVERAGE_OVER);
    }
}

weft__culprit weft__blame_refused(weft__blame *blame, weft__refusals *item, uint64_t number, weft_time now)
{
    if (blame->stalled_since == WEFT_FOREVER)
        blame->stalled_since = now;
    if (item->count == blame->baseline) {
        blame->run++;
        blame->credit--;
    } else if (item->count > blame->baseline && blame->latest_served > item->latest) {
        note_failed_trial(blame, item);
    }
    bool has_recovered_since = blame->latest_recovered > item->latest;
    item->latest = number;
    if (++item->count <= blame->baseline)
        return WEFT__THE_BASELINE;

    /* An item that is known to be refused says nothing about the key, even while that is out of credit. */
    bool is_known = item->skipped && item->excused >= 2;
    if (!blame->selective || (blame->credit < 0 && !is_known))
        return WEFT__THE_KEY;
    item->excused++;
    /* While it serves items that it had refused, this one may be as good as those. */
    return item->count > WEFT__FREE_REFUSALS && !has_recovered_since ? WEFT__THE_ITEM : WEFT__MAYBE_THE_ITEM;
}
