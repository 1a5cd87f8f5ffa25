/* libcurl's sockets and its time-out are gathered in one epoll descriptor, which a driver fiber waits on.
 *
 * Invariants, under `lock`:
 *  - an easy handle is in `multi` exactly while its transfer is in `buckets`;
 *  - while there is a transfer, there is a driver; an idle client has no fiber;
 *  - whenever the lock is free, the driver is busy or `timer` fires no later than `due`. Firing early is harmless,
 *    and saves system calls. */
#include <weft/curl.h>
#include <weft/weft.h>

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/timerfd.h>
#include <unistd.h>

/* The count of chains is prime, since the keys are aligned addresses. One batch of events bounds how long the driver
 * holds the lock. */
enum { DEFAULT_CONNECTIONS = 256, EVENTS_AT_ONCE = 64, BUCKETS = 509 };

typedef struct {
    uint8_t wanted; /* EPOLLIN and EPOLLOUT */
    bool armed;
} socket_state;

/* Lives on its caller's stack. */
typedef struct transfer {
    CURL *easy;
    struct transfer *next;
    CURLcode result;
    bool ended;
    weft_waitgroup running;
} transfer;

struct weft_curl {
    weft_mutex lock;
    CURLM *multi;
    transfer *buckets[BUCKETS];
    size_t transfers;
    socket_state *sockets; /* by descriptor */
    size_t socket_capacity;
    int epoll, timer;
    weft_time due, armed;
    bool has_driver;
    bool driver_is_busy; /* it will take the lock again before it waits */
    weft_waitgroup drivers;
};

/* The link that leads to the handle's transfer, or that ends its chain. This leaves CURLOPT_PRIVATE to the user. */
static transfer **link_to(weft_curl *client, const CURL *easy)
{
    transfer **link = &client->buckets[(uintptr_t)easy % BUCKETS];
    while (*link && (*link)->easy != easy)
        link = &(*link)->next;
    return link;
}

static bool grow_sockets(weft_curl *client, size_t fd)
{
    if (fd < client->socket_capacity)
        return true;
    size_t capacity = 2 * fd + 64;
    socket_state *grown = realloc(client->sockets, capacity * sizeof *grown);
    if (!grown)
        return false;
    memset(grown + client->socket_capacity, 0, (capacity - client->socket_capacity) * sizeof *grown);
    client->sockets = grown;
    client->socket_capacity = capacity;
    return true;
}

static bool arm(weft_curl *client, int fd)
{
    socket_state *state = &client->sockets[fd];
    struct epoll_event event = {.events = state->wanted | EPOLLONESHOT, .data.fd = fd};
    state->armed = true;
    return epoll_ctl(client->epoll, EPOLL_CTL_MOD, fd, &event) == 0 ||
           epoll_ctl(client->epoll, EPOLL_CTL_ADD, fd, &event) == 0 || errno == EBADF;
}

/* A socket stays in the epoll set until it is closed, and each event disarms it. A request on an open connection
 * then costs one cheap epoll_ctl(), and a socket that libcurl no longer cares about fires once at most. */
static int on_socket(CURL *easy, curl_socket_t fd, int what, void *arg, void *unused)
{
    (void)easy, (void)unused;
    weft_curl *client = arg;
    if (!grow_sockets(client, (size_t)fd))
        return -1;
    client->sockets[fd].wanted = (what & CURL_POLL_IN ? EPOLLIN : 0) | (what & CURL_POLL_OUT ? EPOLLOUT : 0);
    return !client->sockets[fd].wanted || arm(client, fd) ? 0 : -1;
}

static int on_timeout_change(CURLM *multi, long milliseconds, void *arg)
{
    (void)multi;
    weft_curl *client = arg;
    weft_duration left = (milliseconds < INT_MAX ? milliseconds : INT_MAX) * WEFT_MS;
    client->due = milliseconds < 0 ? WEFT_FOREVER : weft_now() + left;
    return 0;
}

static void wake_driver_by(weft_curl *client, weft_time when)
{
    if (when >= client->armed || client->driver_is_busy)
        return;
    client->armed = when;
    weft_duration left = when - weft_now();
    left = left > 0 ? left : 1;
    struct itimerspec setting = {.it_value = {left / WEFT_SECOND, left % WEFT_SECOND}};
    timerfd_settime(client->timer, 0, &setting, NULL);
}

static void end_transfer(weft_curl *client, transfer *ended, CURLcode result)
{
    curl_multi_remove_handle(client->multi, ended->easy);
    *link_to(client, ended->easy) = ended->next;
    client->transfers--;
    ended->result = result;
    ended->ended = true;
    weft_waitgroup_done(&ended->running);
}

static void end_finished_transfers(weft_curl *client)
{
    int left;
    for (CURLMsg *message; (message = curl_multi_info_read(client->multi, &left));) {
        transfer *found = *link_to(client, message->easy_handle);
        if (found && message->msg == CURLMSG_DONE)
            end_transfer(client, found, message->data.result);
    }
}

static void act(weft_curl *client, curl_socket_t fd, int events)
{
    int running;
    CURLMcode code = curl_multi_socket_action(client->multi, fd, events, &running);
    end_finished_transfers(client);
    /* Only a lack of memory, ours or the kernel's, fails a multi handle. It recovers once it is empty. */
    for (size_t i = 0; code != CURLM_OK && i < BUCKETS; i++)
        while (client->buckets[i])
            end_transfer(client, client->buckets[i], CURLE_OUT_OF_MEMORY);
}

static void on_due(weft_curl *client)
{
    act(client, CURL_SOCKET_TIMEOUT, 0);
    /* libcurl may not call on_timeout_change(), either because that was its last time-out or because it finds that the
     * time-out is not quite due. So ask it. */
    long milliseconds = 1;
    curl_multi_timeout(client->multi, &milliseconds);
    on_timeout_change(client->multi, milliseconds, client);
}

static void on_timer(weft_curl *client)
{
    uint64_t firings;
    if (read(client->timer, &firings, sizeof firings) > 0) /* or else it was set again meanwhile */
        client->armed = WEFT_FOREVER;
}

static void on_ready(weft_curl *client, int fd, uint32_t events)
{
    client->sockets[fd].armed = false;
    if (client->sockets[fd].wanted)
        act(client, fd,
            (events & (EPOLLIN | EPOLLHUP | EPOLLERR) ? CURL_CSELECT_IN : 0) |
                (events & EPOLLOUT ? CURL_CSELECT_OUT : 0));
    if (client->sockets[fd].wanted && !client->sockets[fd].armed)
        arm(client, fd);
}

static int handle_events(weft_curl *client)
{
    struct epoll_event events[EVENTS_AT_ONCE];
    if (client->due <= weft_now())
        on_due(client);
    int count = epoll_wait(client->epoll, events, EVENTS_AT_ONCE, 0);
    for (int i = 0; i < count; i++) {
        if (events[i].data.fd == client->timer)
            on_timer(client);
        else
            on_ready(client, events[i].data.fd, events[i].events);
    }
    client->driver_is_busy = count > 0;
    wake_driver_by(client, client->due);
    return count;
}

static int drive(weft_ctx *ctx, void *arg)
{
    weft_curl *client = arg;
    for (;;) {
        weft_mutex_lock(&client->lock);
        int handled = handle_events(client);
        /* Going on after the last transfer has ended lets its caller start another without a new driver. */
        bool has_driver = client->has_driver = client->transfers || handled > 0;
        weft_mutex_unlock(&client->lock);
        if (!has_driver)
            break;
        if (handled > 0)
            weft_yield();
        else if (weft_fd_wait(ctx, client->epoll, WEFT_READABLE) != 0)
            weft_sleep(ctx, WEFT_MS);
    }
    weft_waitgroup_done(&client->drivers);
    return 0;
}

static bool ensure_driver(weft_curl *client)
{
    static const weft_task_options options = {.name = "weft-curl", .stack_size = (size_t)256 * 1024};
    if (client->has_driver)
        return true;
    weft_waitgroup_add(&client->drivers, 1);
    client->has_driver = weft_go_with(NULL, drive, client, &options) == 0;
    if (!client->has_driver)
        weft_waitgroup_done(&client->drivers);
    return client->has_driver;
}

static CURLcode start_transfer(weft_curl *client, transfer *started)
{
    transfer **link = link_to(client, started->easy);
    CURLMcode code = *link ? CURLM_ADDED_ALREADY : curl_multi_add_handle(client->multi, started->easy);
    if (code != CURLM_OK)
        return code == CURLM_OUT_OF_MEMORY ? CURLE_OUT_OF_MEMORY : CURLE_FAILED_INIT;
    *link = started;
    client->transfers++;
    weft_waitgroup_add(&started->running, 1);
    curl_easy_setopt(started->easy, CURLOPT_NOSIGNAL, 1L);
    /* A busy driver starts all new transfers together, which uses the caches better. If it is waiting, start this one
     * here without waking it: on an open connection the request is then sent at once. */
    if (!client->driver_is_busy)
        on_due(client);
    if (!started->ended && !ensure_driver(client))
        end_transfer(client, started, CURLE_OUT_OF_MEMORY);
    return CURLE_OK;
}

/* Unlocks after a caller's change. If no transfer is left, it wakes the driver so that it exits. */
static void unlock_for_driver(weft_curl *client)
{
    wake_driver_by(client, client->transfers ? client->due : 0);
    weft_mutex_unlock(&client->lock);
}

static int perform(weft_ctx *ctx, weft_curl *client, CURL *easy)
{
    transfer mine = {.easy = easy};
    weft_mutex_lock(&client->lock);
    CURLcode refusal = start_transfer(client, &mine);
    unlock_for_driver(client);
    if (refusal)
        return (int)refusal;

    int err = weft_waitgroup_wait(ctx, &mine.running);
    if (!err)
        return (int)mine.result;
    weft_mutex_lock(&client->lock);
    if (mine.ended)
        err = (int)mine.result;
    else
        end_transfer(client, &mine, CURLE_ABORTED_BY_CALLBACK);
    unlock_for_driver(client);
    return err;
}

int weft_curl_perform(weft_ctx *ctx, weft_curl *client, CURL *easy)
{
    int err = weft_ctx_err(ctx);
    if (err)
        return err;
    if (!easy)
        return CURLE_BAD_FUNCTION_ARGUMENT;
    /* Its owner may free `ctx` once the request has left, which is before the wait. A child keeps it alive. */
    weft_ctx *child = ctx ? weft_ctx_new(ctx) : NULL;
    err = weft_ctx_cause(child) == -ENOMEM ? CURLE_OUT_OF_MEMORY : perform(child, client, easy);
    weft_ctx_free(child);
    return err;
}

weft_curl *weft_curl_new(const weft_curl_options *options)
{
    weft_curl *client = calloc(1, sizeof *client);
    if (!client)
        return NULL;
    client->due = client->armed = WEFT_FOREVER;
    client->epoll = epoll_create1(EPOLL_CLOEXEC);
    client->timer = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC);
    client->multi = curl_multi_init();
    struct epoll_event event = {.events = EPOLLIN, .data.fd = client->timer};
    if (!client->multi || epoll_ctl(client->epoll, EPOLL_CTL_ADD, client->timer, &event) != 0) {
        weft_curl_free(client);
        return NULL;
    }
    size_t connections = options && options->connections ? options->connections : DEFAULT_CONNECTIONS;
    curl_multi_setopt(client->multi, CURLMOPT_MAXCONNECTS, (long)(connections < INT_MAX ? connections : INT_MAX));
    curl_multi_setopt(client->multi, CURLMOPT_SOCKETFUNCTION, on_socket);
    curl_multi_setopt(client->multi, CURLMOPT_SOCKETDATA, client);
    curl_multi_setopt(client->multi, CURLMOPT_TIMERFUNCTION, on_timeout_change);
    curl_multi_setopt(client->multi, CURLMOPT_TIMERDATA, client);
    return client;
}

void weft_curl_free(weft_curl *client)
{
    if (!client)
        return;
    weft_mutex_lock(&client->lock);
    bool in_use = client->transfers > 0;
    weft_mutex_unlock(&client->lock);
    if (in_use) {
        fputs("weft: a curl client was freed while a transfer is running\n", stderr);
        abort();
    }
    weft_waitgroup_wait(NULL, &client->drivers);
    curl_multi_cleanup(client->multi);
    if (client->timer >= 0)
        close(client->timer);
    if (client->epoll >= 0)
        close(client->epoll);
    free(client->sockets);
    free(client);
}
