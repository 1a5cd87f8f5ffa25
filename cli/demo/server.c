/* A web of loopback hosts for `make run` and the benchmarks, where every page has 1 KiB.
 *
 *     weft-test-server HOSTS URLS [DELAY_MS]
 *
 * It prints a list of URLS URLs, closes its standard output, and serves until SIGINT or SIGTERM. */
#include <weft/weft.h>

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum { BODY_SIZE = 1024, MAX_HOSTS = 250 * 250 };

typedef struct {
    weft_socket *listener;
    char address[WEFT_ADDRESS_SIZE];
} site;

static weft_group *tasks;
static weft_duration delay;
static char page[BODY_SIZE + 128];
static atomic_long served, in_flight, most_in_flight;

/* Reads up to the blank line that ends a request. Clients send the next one only after the answer. */
static bool read_request(weft_ctx *ctx, weft_socket *peer)
{
    char block[1024];
    for (int line_ends = 0; line_ends < 2;) {
        size_t count;
        if (weft_socket_read(ctx, peer, block, sizeof block, &count) != 0 || count == 0)
            return false;
        for (size_t i = 0; i < count && line_ends < 2; i++)
            if (block[i] != '\r')
                line_ends = block[i] == '\n' ? line_ends + 1 : 0;
    }
    return true;
}

static int serve(weft_ctx *ctx, void *peer)
{
    while (read_request(ctx, peer)) {
        long now = ++in_flight;
        for (long most = most_in_flight; now > most && !atomic_compare_exchange_weak(&most_in_flight, &most, now);)
            continue;
        weft_sleep(ctx, delay);
        in_flight--;
        served += weft_socket_write(ctx, peer, page, strlen(page), NULL) == 0;
    }
    weft_socket_free(peer);
    return 0;
}

static int accept_all(weft_ctx *ctx, void *listener)
{
    weft_socket *peer;
    int err;
    while ((err = weft_socket_accept(ctx, listener, &peer)) == 0)
        if (weft_group_go(tasks, serve, peer) != 0)
            weft_socket_free(peer);
    return err;
}

static int open_site(site *opened, long number)
{
    snprintf(opened->address, sizeof opened->address, "127.2.%ld.%ld:0", number / 250, number % 250 + 1);
    int err = weft_socket_listen(NULL, opened->address, &opened->listener);
    err = err ? err : weft_socket_local_address(opened->listener, opened->address);
    return err ? err : weft_group_go(tasks, accept_all, opened->listener);
}

static int run_web(site *sites, long hosts, long urls)
{
    for (long i = 0; i < hosts; i++) {
        int err = open_site(&sites[i], i);
        if (err)
            return err;
    }
    for (long i = 0; i < urls; i++)
        printf("http://%s/page/%ld\n", sites[i % hosts].address, i / hosts);
    if (!freopen("/dev/null", "w", stdout))
        return -errno;
    int err = weft_group_wait(tasks);
    return err == WEFT_ECANCELED ? 0 : err;
}

int main(int argc, char **argv)
{
    long hosts = argc > 2 ? strtol(argv[1], NULL, 10) : 0;
    if (hosts < 1 || hosts > MAX_HOSTS) {
        fputs("usage: weft-test-server HOSTS URLS [DELAY_MS]\n", stderr);
        return 1;
    }
    delay = argc > 3 ? strtol(argv[3], NULL, 10) * WEFT_MS : 0;
    snprintf(page, sizeof page, "HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\nContent-Length: %d\r\n\r\n%*s",
             BODY_SIZE, BODY_SIZE, "woven\n");
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});

    weft_ctx *ctx = weft_ctx_with_signals(NULL);
    site *sites = calloc((size_t)hosts, sizeof *sites);
    tasks = weft_group_new(ctx, 0);
    int err = sites && tasks ? run_web(sites, hosts, strtol(argv[2], NULL, 10)) : -ENOMEM;
    weft_group_free(tasks);
    for (long i = 0; sites && i < hosts; i++)
        weft_socket_free(sites[i].listener);
    free(sites);
    weft_ctx_free(ctx);
    if (err)
        fprintf(stderr, "weft-test-server: %s\n", weft_strerror(err));
    else
        fprintf(stderr, "weft-test-server: served %ld requests, at most %ld at once\n", served, most_in_flight);
    return err != 0;
}
