/* All that a proxy answers to CONNECT or SOCKS, in the simulator. The first byte chooses the handshake. It ends without
 * a time-out, with a documented result, and a consent leaves all that follows it to the origin. */
#include "dial/dial.h"
#include "fuzz.h"
#include <weft/weft.h>

static const char *const settings[] = {"http://127.0.0.1",    "http://ann:pw@127.0.0.1", "socks4://127.0.0.1",
                                       "socks4a://127.0.0.1", "socks5://127.0.0.1",      "socks5h://ann:pw@127.0.0.1"};

typedef struct trial {
    const char *setting, *host;
    strview answer;
    int err;
    weft__dial_report report;
    size_t unread; /* of the answer, after a consent */
} trial;

static weft_socket *listener;

static int answer(weft_ctx *ctx, void *arg)
{
    const trial *self = arg;
    weft_socket *client;
    if (weft_socket_accept(ctx, listener, &client) != 0)
        return 0;
    weft_socket_write(ctx, client, self->answer.data, self->answer.length, NULL);
    weft_socket_close_write(client);
    weft_ctx_wait(ctx);
    weft_socket_free(client);
    return 0;
}

static size_t count_rest(weft_ctx *ctx, weft_socket *socket)
{
    char piece[512];
    size_t size = 0, count;
    while (weft_socket_read(ctx, socket, piece, sizeof piece, &count) == 0 && count)
        size += count;
    return size;
}

static int dial(weft_ctx *ctx, void *arg)
{
    trial *self = arg;
    weft_proxies *proxies;
    weft__dial_plan plan = {.host = self->host,
                            .port = 443,
                            .addresses = &(weft_ip){{[10] = 255, 255, 127, 0, 0, 2}},
                            .address_count = 1,
                            .tunnels = true};
    weft_group *group = weft_group_new(ctx, 0);
    int err = weft_proxies_new(self->setting, "", NULL, &proxies) || weft_resolver_new(NULL, &plan.resolver) ||
              weft_socket_listen(ctx, "127.0.0.1:1080", &listener) || weft_group_go(group, answer, self);
    assert(!err);
    plan.proxy = weft_proxies_choose(proxies, true, plan.host);
    weft_socket *socket;
    self->err = weft__dial(ctx, &plan, &self->report, &socket);
    assert(!self->err == (socket != NULL));
    self->unread = socket ? count_rest(ctx, socket) : 0;
    weft_socket_free(socket);
    weft_group_free(group);
    weft_socket_free(listener);
    weft_resolver_free(plan.resolver);
    weft_proxies_free(proxies);
    return 0;
}

static void run(trial *self)
{
    int err = weft_sim(dial, self, &(weft_sim_options){.seed = self->answer.length});
    assert(!err);
}

static void check_failure(const trial *self)
{
    int err = self->err;
    bool is_about_origin = err == -ECONNREFUSED || err == -EHOSTUNREACH || err == -ENETUNREACH ||
                           err == -EAFNOSUPPORT || err == -ETIMEDOUT || err == -EACCES;
    assert(is_about_origin || err == WEFT_EPROXY);
    assert(self->report.step == (is_about_origin ? WEFT__DIAL_CONNECT : WEFT__DIAL_PROXY));
    assert(self->report.detail[0]);
    for (const char *at = self->report.detail; *at; at++)
        assert(*at >= ' ' && *at <= '~');
}

/* The bytes that it read are a consent by themselves, and it needed the last of them. */
static void check_consent(trial *self)
{
    self->answer.length -= self->unread;
    run(self);
    assert(!self->err && !self->unread);
    self->answer.length--;
    run(self);
    assert(self->err);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!size)
        return 0;
    trial self = {.setting = settings[data[0] % 8 % (sizeof settings / sizeof *settings)],
                  .host = data[0] & 8 ? "[::1]" : "origin.test",
                  .answer = {(const char *)data + 1, size - 1}};
    run(&self);
    if (self.err)
        check_failure(&self);
    else
        check_consent(&self);
    return 0;
}
