/* A web of loopback hosts for `make run` and the benchmarks, where every page has 1 KiB.
 *
 *     weft-test-server HOSTS URLS [DELAY_MS]
 *
 * It prints a list of URLS URLs, closes its standard output, and serves until SIGINT or SIGTERM. */
#include <weft/http.h>
#include <weft/weft.h>

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

enum { BODY_SIZE = 1024, MAX_HOSTS = 250 * 250 };

typedef struct {
    weft_socket *listener;
    char address[WEFT_ADDRESS_SIZE];
} site;

static weft_group *tasks;
static weft_duration delay;
static char page[BODY_SIZE + 1];
static atomic_long served, in_flight, most_in_flight;

static int send_page(weft_ctx *ctx, weft_http_exchange *exchange, void *user)
{
    (void)user;
    long now = ++in_flight;
    for (long most = most_in_flight; now > most && !atomic_compare_exchange_weak(&most_in_flight, &most, now);)
        continue;
    int err = weft_sleep(ctx, delay);
    in_flight--;
    if (!err)
        err = weft_http_reply(ctx, exchange, 200, "text/plain", page, BODY_SIZE);
    served += !err;
    return err;
}

static int serve(weft_ctx *ctx, void *listener)
{
    /* A benchmark chooses how many requests are in flight. */
    weft_http_server_options options = {.handle = send_page, .max_connections = SIZE_MAX, .max_in_flight = SIZE_MAX};
    return weft_http_serve(ctx, listener, &options);
}

static int open_site(site *opened, long number)
{
    snprintf(opened->address, sizeof opened->address, "127.2.%ld.%ld:0", number / 250, number % 250 + 1);
    int err = weft_socket_listen(NULL, opened->address, &opened->listener);
    err = err ? err : weft_socket_local_address(opened->listener, opened->address);
    return err ? err : weft_group_go(tasks, serve, opened->listener);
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
    snprintf(page, sizeof page, "%*s", BODY_SIZE, "woven\n");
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
