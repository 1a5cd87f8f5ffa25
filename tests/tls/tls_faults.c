/* Fails each allocation of weft's in turn, under a workload with full and resumed handshakes. */
#include "support.h"
#include <stdlib.h>
#include <string.h>

enum { EXIT_NOT_REACHED = 42 };

static int failing_call;
static atomic_int calls;
static atomic_bool armed;

#define WRAP(type, name, parameters, arguments)                                                     \
    type __real_##name parameters;                                                                  \
    type __wrap_##name parameters;                                                                  \
    type __wrap_##name parameters                                                                   \
    {                                                                                               \
        return armed && ++calls == failing_call ? (errno = ENOMEM, NULL) : __real_##name arguments; \
    }

// clang-format off
WRAP(void *, malloc, (size_t size), (size))
WRAP(void *, calloc, (size_t count, size_t size), (count, size))
WRAP(void *, realloc, (void *old, size_t size), (old, size))
WRAP(char *, strdup, (const char *text), (text))
WRAP(char *, strndup, (const char *text, size_t size), (text, size))
// clang-format on

static weft_tls *tls;
static atomic_int out_of_memory, other_errors;

/* The side that lacked memory must say so. The other sees it go. */
static bool worked(int err)
{
    out_of_memory += err == -ENOMEM;
    other_errors += err && err != -ENOMEM;
    return !err;
}

static void talk(weft_socket *socket, bool first)
{
    char word[4];
    struct iovec parts[] = {{"wo", 2}, {"rd", 2}};
    weft_tls_info info;
    size_t count;
    if (first && !worked(weft_socket_writev(NULL, socket, parts, 2, NULL)))
        return;
    for (size_t done = 0; done < sizeof word; done += count) {
        if (!worked(weft_socket_read(NULL, socket, word + done, sizeof word - done, &count)) || !worked(!count))
            return;
    }
    EXPECT_EQ(memcmp(word, "word", 4), 0);
    if (worked(weft_tls_get_info(socket, &info)) && !first)
        worked(weft_socket_write(NULL, socket, word, sizeof word, NULL));
}

TASK(serve)
{
    if (worked(weft_tls_accept(ctx, tls, arg)))
        talk(arg, false);
    weft_socket_close(arg);
    return 0;
}

static void run_the_workload(void)
{
    weft_tls_options options = {.ca_file = authority()->file, .certificate_file = usual_server()->file};
    armed = true;
    for (int i = 0; i < 2 && (tls || worked(weft_tls_new(&options, &tls))); i++) {
        armed = false;
        pair ends = plain_pair();
        actor *server = on_fiber(NULL, serve, ends.server);
        armed = true;
        if (worked(weft_tls_connect(NULL, tls, ends.client, "a.test")))
            talk(ends.client, true);
        weft_socket_close(ends.client);
        join(server);
        free_pair(ends);
    }
    armed = false;
    weft_tls_free(tls);
    EXPECT_OK(weft_shutdown(NULL));
    EXPECT(out_of_memory || !other_errors);
    if (calls < failing_call) {
        EXPECT_EQ(out_of_memory, 0);
        exit(EXIT_NOT_REACHED);
    }
}

SINGLE_TEST(allocation)
{
    usual_server();
    for (failing_call = 1;; failing_call++) {
        struct ending ending = run_in_child(run_the_workload);
        if (ending.status == EXIT_NOT_REACHED)
            break;
        if (ending.signal || ending.status)
            FAIL("call %d: signal %d, status %d: %s", failing_call, ending.signal, ending.status, ending.errors);
    }
    EXPECT_GT(failing_call, 20);
}
