/* Sweeps a group's limit from 1 to none, for a job that computes and for one that asks a rationed server on loopback.
 * Each run is a process of its own, so that its peak memory is its own. Prints Markdown tables. */
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <weft/weft.h>

enum {
    COMPUTATIONS = 4000,
    WORDS = 16 * 1024, /* the working memory of one */
    PASSES = 8,
    REQUESTS = 4000,
    RATION = 32, /* requests that the server takes at once */
    SERVED = 'y',
    REFUSED = 'n', /* its 429 */
};
#define LATENCY (10 * WEFT_MS)
#define RETRY_DELAY (50 * WEFT_MS)

static char server_address[WEFT_ADDRESS_SIZE];
static atomic_long refusals;
static atomic_ulong checksum;

static void check(int err)
{
    if (err) {
        (void)fprintf(stderr, "sweep: %s\n", weft_strerror(err));
        _exit(1);
    }
}

static int answer(weft_ctx *ctx, void *client)
{
    static atomic_int active;
    char byte;
    for (size_t length; weft_socket_read(ctx, client, &byte, 1, &length) == 0 && length;) {
        byte = REFUSED;
        for (int seen = active; seen < RATION && byte == REFUSED;) {
            if (atomic_compare_exchange_weak(&active, &seen, seen + 1))
                byte = SERVED;
        }
        if (byte == SERVED) {
            weft_sleep(ctx, LATENCY);
            atomic_fetch_sub(&active, 1);
        }
        weft_socket_write(ctx, client, &byte, 1, NULL);
    }
    weft_socket_free(client);
    return 0;
}

static pid_t start_server(void)
{
    int ends[2];
    check(pipe(ends) ? -errno : 0);
    pid_t pid = fork();
    check(pid < 0 ? -errno : 0);
    if (pid) {
        close(ends[1]);
        check(read(ends[0], server_address, sizeof server_address) > 0 ? 0 : -EPIPE);
        close(ends[0]);
        return pid;
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    weft_socket *listener;
    check(weft_socket_listen(NULL, "127.0.0.1:0", &listener));
    check(weft_socket_local_address(listener, server_address));
    check(write(ends[1], server_address, sizeof server_address) > 0 ? 0 : -errno);
    for (weft_socket *client;;) {
        check(weft_socket_accept(NULL, listener, &client));
        check(weft_go(NULL, answer, client));
    }
}

static bool is_served(weft_ctx *ctx, weft_socket *socket)
{
    char byte = 0;
    size_t length;
    check(weft_socket_write(ctx, socket, &byte, 1, NULL));
    check(weft_socket_read(ctx, socket, &byte, 1, &length));
    check(length ? 0 : -ECONNRESET);
    atomic_fetch_add(&refusals, byte == REFUSED);
    return byte == SERVED;
}

static int request(weft_ctx *ctx, void *arg)
{
    (void)arg;
    weft_socket *socket;
    check(weft_socket_dial(ctx, server_address, &socket));
    while (!is_served(ctx, socket))
        weft_sleep(ctx, RETRY_DELAY);
    weft_socket_free(socket);
    return 0;
}

static int request_item(weft_ctx *ctx, weft_item *item, void *user)
{
    (void)user;
    weft_socket *socket;
    check(weft_socket_dial(ctx, server_address, &socket));
    bool served = is_served(ctx, socket);
    weft_socket_free(socket);
    return served ? 0 : weft_item_throttled(item, REFUSED, 0);
}

/* It yields between passes, as a job does that logs, or sends on a channel. */
static int compute(weft_ctx *ctx, void *arg)
{
    (void)ctx, (void)arg;
    uint64_t *words = calloc(WORDS, sizeof *words);
    if (!words)
        return -ENOMEM;
    uint64_t hash = 1;
    for (int pass = 0; pass < PASSES; pass++) {
        for (int i = 0; i < WORDS; i++)
            words[i] = hash = (hash ^ words[i]) * UINT64_C(6364136223846793005) + 1;
        weft_yield();
    }
    atomic_fetch_add(&checksum, hash);
    free(words);
    return 0;
}

static void run_group(weft_task *task, size_t limit, size_t count)
{
    weft_group *group = weft_group_new(NULL, limit);
    check(group ? 0 : -ENOMEM);
    for (size_t i = 0; i < count; i++)
        check(weft_group_go(group, task, NULL));
    check(weft_group_wait(group));
    weft_group_free(group);
}

static void run_queue(size_t limit, size_t count)
{
    weft_queue *queue = weft_queue_new(NULL, &(weft_queue_options){.handle = request_item, .concurrency = limit});
    check(queue ? 0 : -ENOMEM);
    for (size_t i = 0; i < count; i++)
        check(weft_queue_add(NULL, queue, NULL, NULL));
    check(weft_queue_wait(NULL, queue));
    weft_queue_counters counters;
    weft_queue_get_counters(queue, &counters);
    check(counters.failed ? WEFT_EFULL : 0);
    weft_queue_free(queue);
}

/* Without a task, the requests go through a work queue. */
static void print_row(weft_task *task, size_t limit, size_t count)
{
    pid_t pid = fork();
    check(pid < 0 ? -errno : 0);
    if (pid) {
        int status = 0;
        waitpid(pid, &status, 0);
        check(status ? -ECHILD : 0);
        return;
    }
    weft_time start = weft_now();
    if (task)
        run_group(task, limit, count);
    else
        run_queue(limit, count);
    double seconds = (double)(weft_now() - start) / WEFT_SECOND;

    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    if (limit)
        printf("| %zu%s ", limit, task ? "" : ", work queue");
    else
        printf("| none ");
    printf("| %.0f | %.1f ", (double)count / seconds, (double)usage.ru_maxrss / 1024);
    if (task != compute)
        printf("| %.1f ", 100.0 * (double)refusals / (double)count);
    puts("|");
    _exit(0);
}

int main(void)
{
    static const size_t limits[] = {1, 2, 4, 8, 16, 32, 64, 256, 1024, 0};
    const size_t rows = sizeof limits / sizeof *limits;
    (void)setvbuf(stdout, NULL, _IOLBF, 0);
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);

    puts("| limit | computations a second | peak MiB |\n|---|---|---|");
    for (size_t i = 0; i < rows; i++)
        print_row(compute, limits[i], COMPUTATIONS);

    pid_t server = start_server();
    puts("\n| limit | requests served a second | peak MiB | 429s for 100 served |\n|---|---|---|---|");
    for (size_t i = 0; i < rows; i++)
        print_row(request, limits[i], limits[i] && limits[i] < RATION ? 50 * limits[i] : REQUESTS);
    print_row(NULL, 256, REQUESTS);
    kill(server, SIGKILL);
    waitpid(server, NULL, 0);
    return 0;
}
