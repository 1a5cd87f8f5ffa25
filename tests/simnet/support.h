/* What the tests of the simulated network share. */
#ifndef TESTS_SIMNET_SUPPORT_H
#define TESTS_SIMNET_SUPPORT_H

#include "inspect/output.h"

/** A case whose body runs in the simulator under many seeds, with the options that follow its name. */
#define SIM_TEST(name, ...)                                                                                    \
    static void name##_body(void);                                                                             \
    TASK(name##_task)                                                                                          \
    {                                                                                                          \
        name##_body();                                                                                         \
        return 0;                                                                                              \
    }                                                                                                          \
    SINGLE_TEST(name)                                                                                          \
    {                                                                                                          \
        EXPECT_OK(weft_sim(name##_task, NULL, &(weft_sim_options){.runs = (size_t)scaled(200), __VA_ARGS__})); \
    }                                                                                                          \
    static void name##_body(void)

/** A NULL `host` is the caller's, so these also work outside a simulation. They expect success. */
weft_socket *listen_at(const char *host, const char *address, bool datagram);
weft_socket *dial_from(const char *host, const char *address, bool datagram);

/** What dialling gives. It frees the socket. */
int dial_result(const char *host, const char *address, bool datagram);

typedef struct pair {
    weft_socket *client, *server;
} pair;

/** A connection to a listener that is gone again. */
pair connect_at(const char *address);
/** The same from the host "client" to port 80 of the host "server". */
pair connect_hosts(void);
void pair_free(pair ends);

/** The text lasts for the next few calls. */
const char *local_address(weft_socket *socket);
const char *peer_address(weft_socket *socket);

int write_text(weft_socket *socket, const char *text);
void expect_text(weft_socket *socket, const char *text);
void expect_datagram(weft_socket *socket, const char *text, char from[WEFT_ADDRESS_SIZE]);
/** The result of a read that is expected to give no bytes. */
int read_result(weft_socket *socket);
/** Writes until that fails, and returns the error. */
int write_until_error(weft_socket *socket);

/** Sends back what the socket at `arg` receives, to the end of the stream, and then ends its own. */
int echo(weft_ctx *ctx, void *arg);
/** Writes `size` bytes to a socket whose peer echoes, and meanwhile expects them back. */
void expect_echo(weft_socket *socket, size_t size);

#endif
