/* Listening, and then going on in a child process. */
#include "support/actor.h"
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static weft_socket *listener;
static char address[WEFT_ADDRESS_SIZE];

static void listen_on(const char *where)
{
    EXPECT_OK(weft_socket_listen(NULL, where, &listener));
    EXPECT_OK(weft_socket_local_address(listener, address));
}

TASK(accept_one)
{
    weft_socket *connection;
    int err = weft_socket_accept(ctx, listener, &connection);
    weft_socket_free(connection);
    return err;
}

/* The accept waits first, so it needs the poller. */
static void serve_one(void)
{
    actor *server = on_fiber(NULL, accept_one, NULL);
    EXPECT_OK(weft_sleep(NULL, 10 * WEFT_MS));
    weft_socket *client;
    EXPECT_OK(weft_socket_dial(NULL, address, &client));
    EXPECT_OK(join(server));
    weft_socket_free(client);
}

static void serve_one_and_stop(void)
{
    serve_one();
    weft_socket_free(listener);
    EXPECT_OK(weft_shutdown(NULL));
}

static void expect_a_child_to_serve(void)
{
    struct ending ending = run_in_child(serve_one_and_stop);
    if (ending.signal || ending.status)
        FAIL("got signal %d, status %d: %s", ending.signal, ending.status, ending.errors);
}

SINGLE_TEST(a_child_serves_on_a_new_listener)
{
    static const char *const places[] = {"127.0.0.1:0", "localhost:0"};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        listen_on(places[i]);
        expect_a_child_to_serve();
        weft_socket_free(listener);
    }
}

SINGLE_TEST(a_used_listener_outlasts_a_shutdown_in_parent_and_child)
{
    listen_on("127.0.0.1:0");
    for (int round = 0; round < 2; round++) {
        serve_one();
        EXPECT_OK(weft_shutdown(NULL));
        expect_a_child_to_serve();
    }
    weft_socket_free(listener);
}

static void free_the_listener(void)
{
    weft_socket_free(listener);
    _exit(EXIT_SUCCESS); /* a sanitizer's check at exit would wait for locks that other threads held at the fork */
}

/* Parent and child share the poller's descriptor. */
SINGLE_TEST(a_child_that_closes_a_listener_leaves_the_parent_serving)
{
    listen_on("127.0.0.1:0");
    weft_case incoming = weft_case_socket(listener, WEFT_READABLE);
    EXPECT_EQ(weft_try_select(&incoming, 1), WEFT_EAGAIN);
    struct ending ending = run_in_child(free_the_listener);
    EXPECT(!ending.signal && !ending.status);
    weft_socket *client;
    EXPECT_OK(weft_socket_dial(NULL, address, &client));
    weft_ctx *ctx = weft_ctx_with_timeout(NULL, 10 * WEFT_SECOND);
    EXPECT_OK(weft_socket_wait(ctx, listener, WEFT_READABLE));
    weft_ctx_free(ctx);
    weft_socket_free(client);
    weft_socket_free(listener);
}

/* Runs `body` in a child, and returns what it and its descendants wrote to the standard error that it began with. */
static const char *errors_of(void (*body)(void))
{
    static char text[4096];
    int ends[2];
    EXPECT_OK(pipe(ends));
    pid_t child = fork();
    if (child == 0) {
        EXPECT_OK(setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}));
        EXPECT_GE(dup2(ends[1], STDERR_FILENO), 0);
        body();
        _exit(EXIT_SUCCESS);
    }
    close(ends[1]);
    size_t size = 0;
    for (ssize_t got; (got = read(ends[0], text + size, sizeof text - 1 - size)) > 0;)
        size += (size_t)got;
    text[size] = '\0';
    close(ends[0]);
    EXPECT_EQ(waitpid(child, NULL, 0), child);
    return text;
}

static void accept_without_a_shutdown(void)
{
    listen_on("127.0.0.1:0");
    EXPECT_OK(weft_run(NULL, do_nothing, NULL));
    EXPECT_OK(daemon(1, 0));
    accept_one(NULL, NULL);
}

SINGLE_TEST(a_daemon_that_cannot_go_on_tells_the_terminal)
{
    skip_on_musl("its daemon() lets go of standard error before it forks");
    EXPECT_CONTAINS(errors_of(accept_without_a_shutdown), "call weft_shutdown() before the fork");
}

static void leave_a_task_behind(void)
{
    EXPECT_OK(weft_go(NULL, wait_for_cancel, NULL));
    EXPECT_OK(daemon(1, 0));
}

static void fork_beside_a_task(void)
{
    EXPECT_OK(weft_go(NULL, wait_for_cancel, NULL));
    EXPECT_GE(fork(), 0);
}

SINGLE_TEST(daemon_warns_of_lost_tasks_and_fork_does_not)
{
    skip_on_musl("its daemon() lets go of standard error before it forks");
    EXPECT_CONTAINS(errors_of(leave_a_task_behind), "daemon() leaves every unfinished task behind");
    EXPECT(!strstr(errors_of(fork_beside_a_task), "weft: "));
}

static int own_file;

static void reuse_every_descriptor(void)
{
    int null = open("/dev/null", O_WRONLY);
    for (int fd = STDERR_FILENO; fd < 64; fd++)
        dup2(fd == STDERR_FILENO ? null : own_file, fd);
    weft_go(NULL, do_nothing, NULL);
}

SINGLE_TEST(the_message_stays_out_of_the_programs_files)
{
    own_file = memfd_create("own", 0);
    EXPECT_OK(weft_run(NULL, do_nothing, NULL));
    EXPECT_EQ(run_in_child(reuse_every_descriptor).signal, SIGABRT);
    EXPECT_EQ(lseek(own_file, 0, SEEK_END), 0);
    close(own_file);
}
