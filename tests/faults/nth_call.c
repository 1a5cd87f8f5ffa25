/* Fails the first, second, third... call of a libc function under a workload that uses every part of the library.
 * Each run must finish, with errors where there should be results, or abort with a message. A hang is a time-out.
 * The linker's --wrap option sends the library's calls here. */
#include "support/actor.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

enum { EXIT_NOT_REACHED = 42 };

static const char *victim = "";
static int failing_call;
static atomic_int calls;
static atomic_bool armed;

static bool should_fail(const char *name)
{
    return armed && strstr(victim, name) && ++calls == failing_call;
}

#define WRAP(type, name, failure, parameters, arguments)                 \
    type __real_##name parameters;                                       \
    type __wrap_##name parameters;                                       \
    type __wrap_##name parameters                                        \
    {                                                                    \
        return should_fail(#name) ? (failure) : __real_##name arguments; \
    }

// clang-format off
WRAP(void *, malloc, (errno = ENOMEM, NULL), (size_t size), (size))
WRAP(void *, calloc, (errno = ENOMEM, NULL), (size_t count, size_t size), (count, size))
WRAP(void *, realloc, (errno = ENOMEM, NULL), (void *old, size_t size), (old, size))
WRAP(void *, aligned_alloc, (errno = ENOMEM, NULL), (size_t alignment, size_t size), (alignment, size))
WRAP(void *, mmap, (errno = ENOMEM, MAP_FAILED), (void *at, size_t size, int access, int flags, int fd, off_t offset),
     (at, size, access, flags, fd, offset))
WRAP(int, mprotect, (errno = ENOMEM, -1), (void *at, size_t size, int access), (at, size, access))
WRAP(int, madvise, (errno = ENOMEM, -1), (void *at, size_t size, int advice), (at, size, advice))
WRAP(int, pthread_create, EAGAIN, (pthread_t *id, const pthread_attr_t *how, void *(*run)(void *), void *arg),
     (id, how, run, arg))
WRAP(int, timer_create, (errno = EAGAIN, -1), (clockid_t clock, struct sigevent *event, timer_t *id),
     (clock, event, id))
WRAP(int, epoll_create1, (errno = EMFILE, -1), (int flags), (flags))
WRAP(int, epoll_ctl, (errno = ENOSPC, -1), (int epoll, int op, int fd, struct epoll_event *event),
     (epoll, op, fd, event))
WRAP(int, eventfd, (errno = EMFILE, -1), (unsigned count, int flags), (count, flags))
WRAP(int, pipe2, (errno = EMFILE, -1), (int ends[2], int flags), (ends, flags))
WRAP(int, socket, (errno = EMFILE, -1), (int family, int type, int protocol), (family, type, protocol))
WRAP(int, accept4, (errno = EMFILE, -1), (int fd, struct sockaddr *from, socklen_t *size, int flags),
     (fd, from, size, flags))
// clang-format on

/* False for an error that the injected failure explains. */
static bool worked(int err)
{
    if (err && calls < failing_call)
        FAIL("%s, before any call had failed", weft_strerror(err));
    EXPECT(err == 0 || err == -ENOMEM || err == -EMFILE || err == -ENOSPC || err == WEFT_ECANCELED);
    return err == 0;
}

static bool made(const void *object)
{
    return worked(object ? 0 : -ENOMEM);
}

static atomic_int promised, kept;

static void keep_promise(void *arg)
{
    (void)arg;
    kept++;
}

TASK(keep_promises)
{
    static const weft_local local = {.destroy = keep_promise};
    promised += worked(weft_defer(keep_promise, NULL));
    promised += worked(weft_local_set(&local, &kept));
    keep_promise(NULL);
    return 0;
}

static void use_tasks(weft_ctx *ctx)
{
    promised += worked(weft_run_with(ctx, keep_promises, NULL, &(weft_task_options){.name = "named"}));
    promised += worked(weft_go_with(ctx, keep_promises, NULL, &(weft_task_options){.stack_size = 1 << 20}));
    weft_group *group = weft_group_new(ctx, 1);
    if (made(group)) {
        for (int i = 0; i < 2; i++)
            promised += worked(weft_group_go(group, keep_promises, NULL));
        worked(weft_group_wait(group));
    }
    weft_group_free(group);

    weft_pool *pool = weft_pool_new(&(weft_pool_options){.workers = 2, .task_timeout = 1000 * WEFT_SECOND});
    weft_future *future = NULL;
    if (made(pool)) {
        promised += worked(weft_pool_submit(ctx, pool, keep_promises, NULL));
        promised += worked(weft_pool_submit_future(ctx, pool, keep_promises, NULL, &future));
    }
    if (future)
        EXPECT_OK(weft_future_wait(NULL, future));
    weft_future_free(future);
    weft_pool_free(pool);
}

static void use_waits(weft_ctx *ctx)
{
    weft_sem *sem = weft_sem_new(1);
    weft_chan *chan = weft_chan_new(1, 1);
    weft_timer *timer = weft_timer_new(100 * WEFT_US);
    if (made(sem) && made(chan) && made(timer)) {
        weft_case cases[] = {weft_case_recv(weft_timer_chan(timer), NULL), weft_case_recv(chan, NULL)};
        worked(weft_select(ctx, cases, 2));
    }
    weft_timer_free(timer);
    weft_chan_free(chan);
    weft_sem_free(sem);

    weft_ctx *signals = weft_ctx_with_signals(ctx);
    weft_hook *hook = weft_ctx_on_cancel(signals, keep_promise, NULL);
    weft_ctx_free(signals);
    promised += made(hook) && !weft_hook_free(hook);
}

static int move_then_retry(weft_ctx *ctx, weft_item *item, void *user)
{
    (void)ctx, (void)user;
    return item->key[0] == 'a' ? weft_item_move(item, "b") : weft_item_retry(item, 1);
}

static void finish_item(const weft_item *item, int result, void *user)
{
    EXPECT(result == 1 || !worked(result));
    (void)item;
    keep_promise(user);
}

static void use_queue(weft_ctx *ctx)
{
    weft_queue_options options = {.handle = move_then_retry, .finish = finish_item, .attempts = 2, .backoff = WEFT_MS};
    weft_queue *queue = weft_queue_new(ctx, &options);
    if (made(queue)) {
        promised += worked(weft_queue_add(ctx, queue, "a", NULL));
        worked(weft_queue_wait(NULL, queue));
    }
    weft_queue_free(queue);
}

static void use_descriptors(weft_ctx *ctx)
{
    int ends[2];
    EXPECT_OK(pipe(ends));
    weft_ctx *brief = weft_ctx_with_timeout(ctx, WEFT_MS);
    int err = weft_fd_wait(brief, ends[0], WEFT_READABLE);
    EXPECT(err == WEFT_EDEADLINE || !worked(err));
    weft_ctx_free(brief);

    weft_socket *listener = NULL, *client = NULL, *server = NULL;
    char address[WEFT_ADDRESS_SIZE];
    size_t count;
    if (worked(weft_socket_listen(ctx, "127.0.0.1:0", &listener)) &&
        worked(weft_socket_local_address(listener, address)) && worked(weft_socket_dial(ctx, address, &client)) &&
        worked(weft_socket_accept(ctx, listener, &server)) && worked(weft_socket_write(ctx, client, "x", 1, NULL)))
        worked(weft_socket_read(ctx, server, address, 1, &count));
    weft_socket_free(server);
    weft_socket_free(client);
    weft_socket_free(listener);
}

static void poll_and_select(weft_ctx *ctx, weft_socket *idle)
{
    struct pollfd fds[8];
    for (size_t i = 0; i < COUNT_OF(fds); i++)
        fds[i] = (struct pollfd){weft_socket_fd(idle), POLLIN, 0};
    weft_ctx *brief = weft_ctx_with_timeout(ctx, WEFT_MS);
    int result = weft_poll(brief, fds, COUNT_OF(fds));
    EXPECT(result == WEFT_EDEADLINE || !worked(result));
    weft_ctx_free(brief);

    weft_case cases[] = {weft_case_socket(idle, WEFT_READABLE), weft_case_fd(fds[0].fd, WEFT_READABLE)};
    brief = weft_ctx_with_timeout(ctx, WEFT_MS);
    result = weft_select(brief, cases, COUNT_OF(cases));
    EXPECT(result == WEFT_EDEADLINE || !worked(result < 0 ? result : cases[result].err));
    weft_ctx_free(brief);
}

static void use_datagrams(weft_ctx *ctx)
{
    weft_socket_options options = {.datagram = true};
    weft_socket *server = NULL, *client = NULL;
    char address[WEFT_ADDRESS_SIZE], found[1][WEFT_ADDRESS_SIZE];
    int count = weft_socket_resolve(ctx, "localhost:0", found, 1);
    worked(count < 0 ? count : 0);
    if (worked(weft_socket_listen_with(ctx, "127.0.0.1:0", &options, &server)) &&
        worked(weft_socket_local_address(server, address)) &&
        worked(weft_socket_dial_any(ctx, (const char *[]){address, address}, 2, &options, &client))) {
        poll_and_select(ctx, server);
        if (worked(weft_socket_send_to(ctx, client, "x", 1, address)))
            worked(weft_socket_receive_from(ctx, server, address, 1, &(size_t){0}, NULL));
    }
    weft_socket_free(client);
    weft_socket_free(server);
}

static int read_nothing(void *state, void *buffer, size_t size, size_t *count)
{
    (void)state, (void)buffer, (void)size;
    *count = 0;
    return 0;
}

static int always_readable(void *state)
{
    (void)state;
    return 0;
}

static int discard(void *state, const struct iovec *parts, size_t n, size_t *count)
{
    (void)state, (void)n;
    *count = parts->iov_len;
    return 0;
}

static void use_a_layer(weft_ctx *ctx)
{
    static const weft_layer sink = {.read = read_nothing, .readable = always_readable, .write = discard};
    int ends[2], zeroes = open("/dev/zero", O_RDONLY);
    EXPECT_OK(socketpair(AF_UNIX, SOCK_STREAM, 0, ends));
    weft_socket *socket, *below;
    if (!worked(weft_socket_adopt(ends[0], &socket)))
        EXPECT_OK(close(ends[0]));
    else if (worked(weft_layer_push(socket, &sink, NULL, &below)))
        worked(weft_socket_sendfile(ctx, socket, zeroes, 0, 10, NULL));
    weft_socket_free(socket);
    close(ends[1]);
    close(zeroes);
}

static int create_promise(weft_ctx *ctx, void **value, void *user)
{
    (void)ctx;
    *value = user;
    promised++;
    return 0;
}

static int load_promise(weft_ctx *ctx, const char *key, void **value, void *user)
{
    (void)key;
    return create_promise(ctx, value, user);
}

static void destroy_promise(void *value, void *user)
{
    (void)user;
    keep_promise(value);
}

static void use_sharing(weft_ctx *ctx)
{
    weft_resource_pool *pool = weft_resource_pool_new(
        &(weft_resource_pool_options){.create = create_promise, .destroy = destroy_promise, .idle_timeout = 1});
    weft_resource *resource;
    if (made(pool) && worked(weft_resource_acquire(ctx, pool, &resource))) {
        weft_resource_release(resource);
        weft_resource_pool_counters counters;
        EVENTUALLY((weft_resource_pool_get_counters(pool, &counters), counters.open == 0));
    }
    weft_resource_pool_free(pool);

    weft_singleflight *group =
        weft_singleflight_new(ctx, &(weft_singleflight_options){.load = load_promise, .destroy = destroy_promise});
    weft_flight *flight = NULL;
    if (made(group))
        worked(weft_singleflight_do(ctx, group, "key", &flight));
    weft_flight_free(flight);
    weft_singleflight_free(group);
}

TASK(use_children)
{
    static const char *const cat[] = {"cat", NULL};
    weft_capture out;
    weft_process_options options = {.input = "text", .input_size = 4, .capture_out = &out};
    if (worked(weft_process_run(ctx, cat, &options, NULL)))
        EXPECT_STR(out.data, "text");
    free(out.data);

    weft_process *child;
    options = (weft_process_options){.in.kind = WEFT_STDIO_PIPE, .out.kind = WEFT_STDIO_PIPE};
    if (worked(weft_process_start(ctx, cat, &options, &child))) {
        weft_writer *writer = weft_writer_new_fd(weft_process_pipe(child, STDIN_FILENO), 0);
        weft_reader *reader = weft_reader_new_fd(weft_process_pipe(child, STDOUT_FILENO), 0);
        char *line;
        if (made(writer) && made(reader) && worked(weft_writer_printf(ctx, writer, "%5000d\n", 1)) &&
            worked(weft_writer_flush(ctx, writer)) && worked(weft_reader_line(ctx, reader, &line, NULL)))
            EXPECT_EQ(strlen(line), 5000);
        weft_reader_free(reader);
        weft_writer_free(writer);
    }
    weft_process_free(child);
    EXPECT_EQ(waitpid(-1, NULL, WNOHANG), -1);
    return 0;
}

TASK(use_simulated_sockets)
{
    weft_socket *listener = NULL, *client = NULL, *server = NULL;
    char text[8];
    if (worked(weft_socket_listen(ctx, ":80", &listener)) &&
        worked(weft_socket_set_option(listener, SOL_SOCKET, SO_KEEPALIVE, &(int){1}, sizeof(int))) &&
        worked(weft_socket_dial(ctx, "server:80", &client)) && worked(weft_socket_accept(ctx, listener, &server)) &&
        worked(weft_socket_write(ctx, client, "several", 7, NULL)))
        EXPECT_OK(weft_socket_read(ctx, server, text, sizeof text, &(size_t){0}));
    weft_socket_free(server);
    weft_socket_free(client);
    weft_socket_free(listener);

    if (worked(weft_socket_listen_with(ctx, ":53", &(weft_socket_options){.datagram = true}, &server)) &&
        worked(weft_socket_send_to(ctx, server, "x", 1, "localhost:53")))
        EXPECT_OK(weft_socket_read(ctx, server, text, sizeof text, &(size_t){0}));
    weft_socket_free(server);
    return 0;
}

TASK(use_a_host)
{
    promised += worked(weft_sim_go(ctx, "idle", keep_promises, NULL));
    return weft_sim_run(ctx, "server", use_simulated_sockets, NULL);
}

TASK(use_the_simulator)
{
    worked(weft_sim(use_a_host, NULL, NULL));
    return 0;
}

TASK(use_everything)
{
    weft_ctx *own = weft_ctx_with_timeout(NULL, 1000 * WEFT_SECOND);
    EXPECT(weft_ctx_cause(own) == 0 || weft_ctx_cause(own) == -ENOMEM);
    use_tasks(own);
    use_waits(own);
    use_queue(own);
    use_sharing(own);
    use_descriptors(own);
    use_datagrams(own);
    use_a_layer(own);
    weft_ctx_free(own);
    return 0;
}

static weft_task *workload = use_everything;

static void run_the_workload(void)
{
    armed = true;
    worked(weft_run(NULL, workload, NULL));
    EXPECT_OK(weft_shutdown(NULL));
    armed = false;
    EXPECT_EQ(kept, promised);
    if (calls < failing_call)
        exit(EXIT_NOT_REACHED);
}

static void fail_each_call_of(const char *names)
{
    victim = names;
    for (failing_call = 1;; failing_call++) {
        struct ending ending = run_in_child(run_the_workload);
        if (ending.status == EXIT_NOT_REACHED)
            break;
        bool explained = ending.signal == SIGABRT && strstr(ending.errors, "weft: ");
        if (!explained && (ending.signal || ending.status))
            FAIL("call %d: signal %d, status %d: %s", failing_call, ending.signal, ending.status, ending.errors);
    }
    EXPECT_GT(failing_call, 1);
}

SINGLE_TEST(allocation)
{
    fail_each_call_of("malloc calloc realloc aligned_alloc");
}

SINGLE_TEST(mapping)
{
    fail_each_call_of("mmap mprotect madvise");
}

SINGLE_TEST(thread)
{
    fail_each_call_of("pthread_create timer_create");
}

SINGLE_TEST(descriptor)
{
    fail_each_call_of("epoll_create1 epoll_ctl eventfd pipe2 socket accept4");
}

/* Apart from the rest, since each run would otherwise pay for starting them. */
SINGLE_TEST(children)
{
    workload = use_children;
    fail_each_call_of("malloc calloc realloc");
    fail_each_call_of("epoll_ctl pipe2");
}

SINGLE_TEST(allocation_in_the_simulator)
{
    workload = use_the_simulator;
    fail_each_call_of("malloc calloc realloc aligned_alloc");
}
