/* Only libpq's blocking call passes over a silent host, and nothing interrupts it. So it runs on a thread that can be
 * abandoned, and sends the connection back through a socket. */
#include "store/postgres/connect.h"

#include "base/memory.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>
#include <weft/weft.h>

typedef struct {
    char *url;
    pg_server server;
    int socket;
} connect_task;

static atomic_int threads; /* that may be inside libpq */

/* Later exit handlers would take apart the libraries that an abandoned thread is using. */
static void skip_exit_handlers(int status, void *arg)
{
    (void)arg;
    if (threads) {
        fflush(NULL);
        _exit(status);
    }
}

pg_server pg_server_of(const PGconn *db)
{
    pg_server server = {0};
    if (db) {
        snprintf(server.host, sizeof server.host, "%s", PQhost(db));
        snprintf(server.address, sizeof server.address, "%s", PQhostaddr(db));
        snprintf(server.port, sizeof server.port, "%s", *PQport(db) ? PQport(db) : "5432");
    }
    return server;
}

static void *connect_and_send(void *arg)
{
    connect_task *task = arg;
    /* A later value overrides an earlier one, unless it is empty. The URL stands for all that it holds. */
    const char *parameters[][2] = {{"fallback_application_name", "weft"},
                                   {"connect_timeout", getenv("PGCONNECT_TIMEOUT") ? "" : "10"},
                                   {"keepalives_idle", "10"},
                                   {"keepalives_interval", "5"},
                                   {"tcp_user_timeout", "30000"},
                                   {"dbname", task->url},
                                   {"client_encoding", "UTF8"},
                                   {"host", task->server.host},
                                   {"hostaddr", task->server.address},
                                   {"port", task->server.port}};
    const char *names[COUNT_OF(parameters) + 1] = {0};
    const char *values[COUNT_OF(parameters) + 1] = {0};
    for (size_t i = 0; i < COUNT_OF(parameters); i++) {
        names[i] = parameters[i][0];
        values[i] = parameters[i][1];
    }
    void *db = allocated(PQconnectdbParams(names, values, 1));
    if (send(task->socket, &db, sizeof db, MSG_NOSIGNAL) < 0)
        PQfinish(db);
    close(task->socket);
    free(task->url);
    free(task);
    threads--;
    return NULL;
}

int pg_connect(weft_ctx *ctx, const char *url, const pg_server *server, PGconn **db)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0, ends) != 0)
        return -errno;
    connect_task *task = allocate(sizeof *task);
    *task = (connect_task){.url = copy_of(url), .socket = ends[1]};
    if (server)
        task->server = *server;
    pthread_t thread;
    threads++;
    allocated(pthread_create(&thread, NULL, connect_and_send, task) == 0 ? task : NULL);

    int err = weft_fd_wait(ctx, ends[0], WEFT_READABLE);
    shutdown(ends[0], SHUT_RD); /* the connection has either arrived by now, or stays with the thread */
    bool has_arrived = recv(ends[0], db, sizeof(void *), 0) > 0;
    close(ends[0]);
    if (has_arrived)
        return -pthread_join(thread, NULL);
    pthread_detach(thread);
    on_exit(skip_exit_handlers, NULL); /* the latest handler runs first */
    return err;
}
