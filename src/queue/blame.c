#include "queue/blame.h"

enum {
    PROOF = 3,   /* failed trials in a row that make a key choosy */
    MEMORY = 16, /* of the moving averages */
};

/* `count` includes the new value. */
static void average_in(double *average, double value, uint64_t count)
{
    *average += (value - *average) / (double)(count < MEMORY ? count : MEMORY);
}

/* Each item served earns twice the refusals that hopeless items would bring, and savings ride out their bad luck. */
static void earn_credit(weft__blame *blame, double served)
{
    double expected = blame->usual_run * blame->hopeless_share;
    double most = 4 + 24 * expected;
    blame->credit = (blame->credit > 0 ? blame->credit : 0) + served * (2 * expected + 1.0 / MEMORY);
    if (blame->credit > most)
        blame->credit = most;
}

void weft__blame_served(weft__blame *blame, const weft__refusals *item, uint64_t number)
{
    if (!blame->served || item->count < blame->toll)
        blame->toll = item->count < WEFT__FREE_REFUSALS ? item->count : WEFT__FREE_REFUSALS;
    blame->served++;
    if (number > blame->latest_served)
        blame->latest_served = number;
    average_in(&blame->usual_run, (double)blame->run, blame->served);
    blame->run = 0;
    blame->stalled_since = WEFT_FOREVER;

    bool relented = item->count > blame->toll;
    blame->has_witness = !relented;
    if (relented) {
        blame->latest_relented = number > blame->latest_relented ? number : blame->latest_relented;
        blame->failed_trials = 0;
        average_in(&blame->hopeless_share, 0, ++blame->trials);
    }
    earn_credit(blame, 1);
}

static void note_failed_trial(weft__blame *blame, weft__refusals *item)
{
    if (!item->passed_over && blame->has_witness)
        average_in(&blame->hopeless_share, 1, ++blame->trials);
    item->passed_over = true;
    blame->failed_trials += blame->has_witness;
    blame->has_witness = false;
    if (blame->failed_trials >= PROOF && !blame->choosy) {
        blame->choosy = true;
        earn_credit(blame, MEMORY);
    }
}

weft__culprit weft__blame_refused(weft__blame *blame, weft__refusals *item, uint64_t number, weft_time now)
{
    if (blame->stalled_since == WEFT_FOREVER)
        blame->stalled_since = now;
    if (item->count == blame->toll) {
        blame->run++;
        blame->credit--;
    } else if (item->count > blame->toll && blame->latest_served > item->latest) {
        note_failed_trial(blame, item);
    }
    bool has_relented_since = blame->latest_relented > item->latest;
    item->latest = number;
    if (++item->count <= blame->toll)
        return WEFT__THE_TOLL;

    /* An item that is known to be refused says nothing about the key, even while that is out of credit. */
    bool is_known = item->passed_over && item->overlooked >= 2;
    if (!blame->choosy || (blame->credit < 0 && !is_known))
        return WEFT__THE_KEY;
    item->overlooked++;
    /* While it serves items that it had refused, this one may be as good as those. */
    return item->count > WEFT__FREE_REFUSALS && !has_relented_since ? WEFT__THE_ITEM : WEFT__MAYBE_THE_ITEM;
}
