/* A name server on loopback, which answers as a test tells it to. */
#ifndef TESTS_HTTP_DIAL_NAME_SERVER_H
#define TESTS_HTTP_DIAL_NAME_SERVER_H

#include <stdatomic.h>
#include <weft/ip.h>
#include <weft/weft.h>

enum { SERVFAIL = 2, NXDOMAIN = 3, SILENCE = -1 };

typedef struct record {
    int code;
    const char *address; /**< Or NULL for no data. */
    uint32_t ttl;
} record;

typedef record zone(const char *name, bool v6);

typedef struct name_server {
    zone *answer;
    char address[WEFT_ADDRESS_SIZE];
    atomic_int queries; /**< For A. Each is counted before it is answered. */
    weft_socket *socket;
    weft_group *group;
} name_server;

void name_server_start(name_server *server, zone *answer);
void name_server_stop(name_server *server);

#endif
