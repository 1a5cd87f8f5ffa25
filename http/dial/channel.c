#include "dial/channel.h"

#include "dial/c_ares.h"

#include <arpa/nameser.h>
#include <stdlib.h>
#include <weft/weft.h>

enum {
    FIRST_TRY_MS = 2000, /* c-ares doubles it for the next try */
    TRIES = 2,
    RECEIVE_BUFFER = 1 << 20, /* so that a burst of answers is not dropped */
    MAX_WAITS = 64,           /* each server may need three: UDP, and both directions of TCP */
};

struct weft__channel {
    atomic_int references; /* the task holds one */
    weft_group *tasks;
    weft_chan *wake;

    /* Only the task uses these. */
    ares_channel ares;
    size_t open_queries;
    struct pollfd waits[MAX_WAITS]; /* each for WEFT_READABLE or WEFT_WRITABLE */
    size_t wait_count;

    weft_mutex lock; /* guards the rest */
    weft__question *queue, **queue_end;
    size_t askers;
    bool is_running;
};

/* Neither callback may wait: c-ares can hold a lock that belongs to the thread. */
static void on_socket(void *arg, ares_socket_t fd, int readable, int writable)
{
    weft__channel *channel = arg;
    size_t count = 0;
    for (size_t i = 0; i < channel->wait_count; i++)
        if (channel->waits[i].fd != fd)
            channel->waits[count++] = channel->waits[i];
    if (readable && count < MAX_WAITS)
        channel->waits[count++] = (struct pollfd){.fd = fd, .events = WEFT_READABLE};
    if (writable && count < MAX_WAITS)
        channel->waits[count++] = (struct pollfd){.fd = fd, .events = WEFT_WRITABLE};
    channel->wait_count = count;
}

static void on_answer(void *arg, int status, int timeouts, unsigned char *message, int size)
{
    (void)timeouts;
    weft__answer *answer = arg;
    answer->question->channel->open_queries--;
    weft__answer_arrive(answer, status, message, size);
}

static void send_all(weft__channel *channel, weft__question *question)
{
    for (weft__question *next; question; question = next) {
        next = question->next;
        /* The second query may end the question while c-ares still reads its name. */
        question->references++;
        channel->open_queries += 2;
        ares_query(channel->ares, question->name, ns_c_in, ns_t_a, on_answer, &question->v4);
        ares_query(channel->ares, question->name, ns_c_in, ns_t_aaaa, on_answer, &question->v6);
        weft__question_drop(question);
    }
}

static void wait_and_process(weft__channel *channel)
{
    weft_case cases[MAX_WAITS + 1];
    size_t count = channel->wait_count;
    for (size_t i = 0; i < count; i++)
        cases[i] = weft_case_fd(channel->waits[i].fd, channel->waits[i].events);
    char signal;
    cases[count] = weft_case_recv(channel->wake, &signal);

    struct timeval room;
    const struct timeval *left = ares_timeout(channel->ares, &(struct timeval){.tv_sec = 1}, &room);
    /* The extra millisecond keeps the context from having ended already. That would hide the answers that have arrived,
     * and c-ares would take them for lost. */
    weft_ctx *bounded = weft_ctx_with_timeout(NULL, left->tv_sec * WEFT_SECOND + left->tv_usec * WEFT_US + WEFT_MS);
    int fired = weft_select(bounded, cases, count + 1);
    weft_ctx_free(bounded);
    if (fired == (int)count)
        return;
    struct pollfd ready = fired >= 0 ? channel->waits[fired] : (struct pollfd){0};
    ares_process_fd(channel->ares, ready.events == WEFT_READABLE ? ready.fd : ARES_SOCKET_BAD,
                    ready.events == WEFT_WRITABLE ? ready.fd : ARES_SOCKET_BAD);
}

static int run(weft_ctx *ctx, void *arg)
{
    (void)ctx;
    weft__channel *channel = arg;
    for (;;) {
        weft_mutex_lock(&channel->lock);
        weft__question *queued = channel->queue;
        channel->queue = NULL;
        channel->queue_end = &channel->queue;
        bool is_wanted = channel->askers > 0;
        bool has_work = queued || channel->open_queries;
        channel->is_running = has_work;
        weft_mutex_unlock(&channel->lock);
        if (!has_work)
            break;
        send_all(channel, queued);
        if (!is_wanted)
            ares_cancel(channel->ares);
        else if (channel->open_queries)
            wait_and_process(channel);
    }
    weft__channel_drop(channel);
    return 0;
}

/* These two are called with the lock. */
static void wake_task(weft__channel *channel)
{
    weft_chan_try_send(channel->wake, "");
}

static bool start_task(weft__channel *channel)
{
    weft__channel_hold(channel);
    channel->is_running = weft_group_go(channel->tasks, run, channel) == 0;
    if (!channel->is_running)
        channel->references--; /* never the last: the asker has one */
    return channel->is_running;
}

weft__question *weft__channel_ask(weft__channel *channel, const char *name)
{
    weft__question *question = weft__question_new(name);
    if (!question)
        return NULL;
    question->channel = channel;
    weft_mutex_lock(&channel->lock);
    if (channel->is_running && !channel->queue)
        wake_task(channel);
    if (channel->is_running || start_task(channel)) {
        *channel->queue_end = question;
        channel->queue_end = &question->next;
        channel->askers++;
    } else {
        free(question);
        question = NULL;
    }
    weft_mutex_unlock(&channel->lock);
    return question;
}

void weft__channel_leave(weft__question *question)
{
    weft__channel *channel = question->channel;
    weft_mutex_lock(&channel->lock);
    if (--channel->askers == 0 && channel->is_running)
        wake_task(channel);
    weft_mutex_unlock(&channel->lock);
    weft__question_drop(question);
}

static int open_ares(weft__channel *channel, const char *servers)
{
    struct ares_options options = {.timeout = FIRST_TRY_MS,
                                   .tries = TRIES,
                                   .socket_receive_buffer_size = RECEIVE_BUFFER,
                                   .sock_state_cb = on_socket,
                                   .sock_state_cb_data = channel};
    int chosen = ARES_OPT_TIMEOUTMS | ARES_OPT_TRIES | ARES_OPT_SOCK_RCVBUF | ARES_OPT_SOCK_STATE_CB;
#ifdef ARES_OPT_QUERY_CACHE
    chosen |= ARES_OPT_QUERY_CACHE; /* with a TTL of 0, which turns it off */
#endif
    if (ares_init_options(&channel->ares, &options, chosen) != ARES_SUCCESS)
        return -ENOMEM;
    int status = *servers ? ares_set_servers_ports_csv(channel->ares, servers) : ARES_SUCCESS;
    return status == ARES_SUCCESS ? 0 : status == ARES_ENOMEM ? -ENOMEM : -EINVAL;
}

int weft__channel_new(const char *servers, weft_group *tasks, weft__channel **channel)
{
    weft__channel *made = *channel = malloc(sizeof *made);
    if (!made)
        return -ENOMEM;
    *made = (weft__channel){.references = 1, .tasks = tasks, .wake = weft_chan_new(1, 1), .queue_end = &made->queue};
    int err = made->wake ? open_ares(made, servers) : -ENOMEM;
    if (err) {
        weft__channel_drop(made);
        *channel = NULL;
    }
    return err;
}

void weft__channel_hold(weft__channel *channel)
{
    channel->references++;
}

void weft__channel_drop(weft__channel *channel)
{
    if (!channel || --channel->references > 0)
        return;
    if (channel->ares)
        ares_destroy(channel->ares);
    weft_chan_free(channel->wake);
    free(channel);
}
