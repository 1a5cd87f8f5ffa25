/* All events share one timer, since a timer may not free itself. */
#include "simnet/events.h"
#include "os/clock.h"
#include "simnet/world.h"

#define DEFAULT_MAX_DELAY WEFT_MS
#define DRAW(choices) ((choices)[weft__random_below(sizeof(choices) / sizeof *(choices))])

static weft_time run_events(weft__timer *timer, weft_time now)
{
    weft__simnet *net = WEFT__CONTAINER_OF(timer, weft__simnet, timer);
    net->runs_events = true;
    while (weft__heap_next(&net->events) <= now) {
        weft__net_event *event = WEFT__CONTAINER_OF(net->events.first, weft__net_event, in_heap);
        weft__heap_set(&net->events, &event->in_heap, WEFT_FOREVER);
        event->run(event);
    }
    net->runs_events = false;
    return weft__heap_next(&net->events);
}

void weft__net_event_set(weft__net_event *event, weft_time when)
{
    weft__simnet *net = weft__simnet_here();
    weft_time before = weft__heap_next(&net->events);
    weft__heap_set(&net->events, &event->in_heap, when);
    weft_time next = weft__heap_next(&net->events);
    if (net->runs_events || next == before)
        return;
    weft__timer_stop(&net->timer);
    net->timer.fire = run_events;
    if (next != WEFT_FOREVER)
        weft__timer_start(&net->timer, next);
}

/* Chooses the run's speed and splitting. Some faults need a slow network or bytes in small pieces, and others a fast
 * one and whole messages. */
static const weft__simnet *with_conditions(void)
{
    static const weft_duration speeds[] = {1, 1, 10, 100};
    static const uint32_t split_odds[] = {0, 1, 2, 8};
    weft__simnet *net = weft__simnet_here();
    if (!net->max_delay) {
        weft_duration most = (net->options->max_delay ? net->options->max_delay : DEFAULT_MAX_DELAY) / DRAW(speeds);
        net->max_delay = most ? most : 1;
        net->split_one_in = DRAW(split_odds);
    }
    return net;
}

static double draw_fraction(void)
{
    return weft__random_below(UINT32_MAX) / (double)UINT32_MAX;
}

weft_duration weft__draw_delay(void)
{
    weft_duration most = with_conditions()->max_delay;
    return 1 + (weft_duration)(draw_fraction() * (double)most);
}

/* The least is about the least that Linux allows. */
size_t weft__draw_buffer(void)
{
    static const size_t sizes[] = {4 << 10, 16 << 10, 64 << 10, 256 << 10};
    size_t chosen = weft__simnet_here()->options->socket_buffer;
    return chosen ? chosen : DRAW(sizes);
}

size_t weft__draw_piece(size_t size)
{
    enum { HEADER = 8 };
    uint32_t one_in = with_conditions()->split_one_in;
    if (!one_in || weft__random_below(one_in))
        return size;
    /* An even draw would seldom cut the header of a long message. */
    size_t most = size > HEADER && !weft__random_below(4) ? HEADER : size;
    return 1 + (size_t)(draw_fraction() * (double)most);
}

bool weft__draw_chance(double probability)
{
    return probability > 0 && draw_fraction() < probability;
}
