#include "run/diagnostics.h"

#include "base/console.h"
#include "base/memory.h"
#include "options/settings.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <weft/http.h>

static void report(const char *message, int code, void *user)
{
    (void)code;
    (void)user;
    say("--diagnostics: %s", message);
}

static int serve(weft_ctx *ctx, void *listener)
{
    weft_http_server_options options = {.handle = weft_http_debug,
                                        .on_error = report,
                                        .max_connections = DIAGNOSTICS_CLIENTS,
                                        .grace = 2 * WEFT_SECOND};
    return weft_http_serve(ctx, listener, &options);
}

static const char *after(const char *prefix, const char *text)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

/* Returns the address to listen on, which the caller frees; or NULL if other machines could reach it. */
static char *local_address(const char *given)
{
    const char *port = after("localhost:", given) ? after("localhost:", given) : given + (*given == ':');
    if (*port && !port[strspn(port, "0123456789")])
        return formatted("127.0.0.1:%s", port);
    weft_ip ip;
    bool is_loopback = weft_ip_parse_endpoint(given, &ip) == 0 && weft_ip_get_kind(&ip) == WEFT_IP_LOOPBACK;
    return is_loopback || after("unix:", given) ? copy_of(given) : NULL;
}

bool diagnostics_start(diagnostics *self, const char *address)
{
    if (!address)
        return true;
    char *local = local_address(address);
    if (!local) {
        say("--diagnostics takes a port, a loopback address such as 127.0.0.1:6060, or unix:PATH, not '%s'", address);
        return false;
    }
    int err = weft_socket_listen(NULL, local, &self->listener);
    free(local);
    const char *path = after("unix:", address);
    if (!err) {
        self->socket_file = path && *path != '@' ? path : NULL;
        self->server = allocated(weft_group_new(NULL, 0));
        err = weft_group_go(self->server, serve, self->listener);
    }
    if (err) {
        say("--diagnostics cannot listen on %s: %s%s", address, weft_strerror(err),
            path && err == -EADDRINUSE ? "; if a run that was killed left that file, remove it" : "");
        return false;
    }
    char bound[WEFT_ADDRESS_SIZE];
    weft_socket_local_address(self->listener, bound);
    say("diagnostics on %s%s", path ? "" : "http://", bound);
    return true;
}

void diagnostics_stop(diagnostics *self)
{
    weft_group_free(self->server);
    weft_socket_free(self->listener);
    if (self->socket_file)
        unlink(self->socket_file);
}
