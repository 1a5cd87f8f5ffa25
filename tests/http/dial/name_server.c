#include "name_server.h"

#include "support/test.h"

#include <arpa/nameser.h>
#include <string.h>

/* Returns where the name ends. */
static size_t read_name(const uint8_t *packet, char *name)
{
    size_t at = NS_HFIXEDSZ;
    for (; packet[at]; at += 1U + packet[at]) {
        if (at > NS_HFIXEDSZ)
            *name++ = '.';
        name = mempcpy(name, packet + at + 1, packet[at]);
    }
    *name = '\0';
    return at + 1;
}

static size_t write_record(uint8_t *out, record found, bool v6)
{
    weft_ip ip;
    EXPECT_OK(weft_ip_parse(found.address, &ip));
    uint8_t size = v6 ? 16 : 4;
    uint8_t head[12] = {0xc0, NS_HFIXEDSZ, 0, v6 ? ns_t_aaaa : ns_t_a, 0, ns_c_in, [11] = size};
    memcpy(head + 6, &(uint32_t){htobe32(found.ttl)}, 4);
    memcpy(mempcpy(out, head, sizeof head), ip.bytes + sizeof ip.bytes - size, size);
    return sizeof head + size;
}

static int serve(weft_ctx *ctx, void *arg)
{
    name_server *server = arg;
    uint8_t packet[NS_PACKETSZ];
    char from[WEFT_ADDRESS_SIZE];
    for (size_t size; weft_socket_receive_from(ctx, server->socket, packet, sizeof packet, &size, from) == 0;) {
        char name[NS_MAXDNAME];
        size = read_name(packet, name) + NS_QFIXEDSZ;
        bool v6 = packet[size - 3] == ns_t_aaaa;
        server->queries += !v6;
        record found = server->answer(name, v6);
        if (found.code == SILENCE)
            continue;
        const uint8_t head[] = {0x81, (uint8_t)(0x80 | found.code), 0, 1, 0, found.address != NULL, 0, 0, 0, 0};
        memcpy(packet + 2, head, sizeof head);
        size += found.address ? write_record(packet + size, found, v6) : 0;
        weft_socket_send_to(ctx, server->socket, packet, size, from);
    }
    return 0;
}

void name_server_start(name_server *server, zone *answer)
{
    *server = (name_server){.answer = answer, .group = weft_group_new(NULL, 0)};
    EXPECT_OK(weft_socket_listen_with(NULL, "127.0.0.1:0", &(weft_socket_options){.datagram = true}, &server->socket));
    EXPECT_OK(weft_socket_local_address(server->socket, server->address));
    EXPECT_OK(weft_group_go(server->group, serve, server));
}

void name_server_stop(name_server *server)
{
    weft_group_free(server->group);
    weft_socket_free(server->socket);
}
