/* A key's entries go in the order in which they came, until it refuses one. From then on the order is chosen to find
 * out why it refuses (see blame.h). */
#include "queue/order.h"

enum { STRETCHES = 64, STRIDE = 39 /* odd, so that it visits all; near the golden section, so that it jumps far */ };

#define STALL WEFT_SECOND /* without an entry served, after which the waiting ones are shuffled */

weft__entry *weft__order_pop(weft__key *key)
{
    weft__link *link = weft__list_pop(key->waiting.first ? &key->waiting : &key->refused);
    return link ? weft__entry_of(link) : NULL;
}

void weft__order_grant_trial(weft__key *key)
{
    weft__link *link = weft__list_pop(&key->refused);
    if (link)
        weft__list_prepend(&key->waiting, link);
}

bool weft__order_retries_at_once(const weft__key *key)
{
    return !key->blame.served && !key->running && key->queued && key->immediate_retries < WEFT__FREE_REFUSALS;
}

/* Bad items often stand together, as the URLs of one directory do. So a key that refuses everything is offered one from
 * each stretch of its list in turn, and distant stretches first. */
static void shuffle(weft__list *entries)
{
    weft__list stretches[STRETCHES] = {0};
    size_t count = 0;
    WEFT__EACH (link, entries)
        count++;
    for (size_t i = 0; i < count; i++)
        weft__list_append(&stretches[i * STRETCHES / count], weft__list_pop(entries));
    for (size_t i = STRETCHES - 1; count; i = (i + STRIDE) % STRETCHES) {
        weft__link *link = weft__list_pop(&stretches[i]);
        if (link) {
            weft__list_append(entries, link);
            count--;
        }
    }
}

void weft__order_put_back(weft__entry *entry, bool named_pause, weft_time now)
{
    weft__key *key = entry->key;
    /* The count keeps the cost of shuffling constant for each entry. */
    if (now - key->blame.stalled_since >= STALL && key->unshuffled > key->queued / 4) {
        shuffle(&key->waiting);
        key->unshuffled = 0;
    }
    bool retries_at_once = weft__order_retries_at_once(key);
    key->immediate_retries += retries_at_once;
    /* If this refusal began a stall and named a pause, the best moment to retry its entry is right after that pause. */
    if (retries_at_once || (named_pause && key->blame.served && key->blame.stalled_since == now))
        weft__list_prepend(&key->waiting, &entry->link);
    else
        weft__list_append(&key->refused, &entry->link);
    key->queued++;
}
