// Usage: watched ADDRESS COUNT
// Serves the diagnostics under /debug until SIGTERM, beside COUNT fibers that wait all along, and two lambdas.
#include <cstdio>
#include <cstdlib>
#include <weft/http.h>
#include <weft/weft.hpp>

static weft_waitgroup gate, arrived;

extern "C" int stand_in_line(weft_ctx *, void *)
{
    weft_waitgroup_done(&arrived);
    return weft_waitgroup_wait(nullptr, &gate) != 0; // the long wait
}

static int handle(weft_ctx *ctx, weft_http_exchange *exchange, void *)
{
    weft_http_debug_options options{};
    options.prefix = "/debug";
    return weft_http_debug(ctx, exchange, &options);
}

int main(int argc, char **argv) // NOLINT(bugprone-exception-escape): that fails the test
{
    weft_ctx *ctx = weft_ctx_with_signals(nullptr);
    weft_socket *listener = nullptr;
    if (argc != 3 || weft_socket_listen(ctx, argv[1], &listener) != 0)
        return 1;
    weft_task_options named{};
    named.name = "<img src=x onerror=alert(1)> \"&\xff";
    weft_waitgroup_add(&gate, 1);
    for (long count = std::strtol(argv[2], nullptr, 10); count > 0; count--) {
        weft_waitgroup_add(&arrived, 1);
        if (weft_go_with(nullptr, stand_in_line, nullptr, &named) != 0)
            return 1;
    }
    weft_waitgroup_wait(nullptr, &arrived);
    weft::group lambdas(2);
    weft::channel<int> nothing(0);
    lambdas.go([&] {
        nothing.recv(); // through the wrapper
    });
    lambdas.go([ctx] {
        while (weft_sleep(ctx, 5 * WEFT_MS) == 0)
            continue;
    });

    char address[WEFT_ADDRESS_SIZE];
    weft_socket_local_address(listener, address);
    std::puts(address);
    std::fflush(stdout);
    weft_http_server_options options{};
    options.handle = handle;
    options.request_timeout = 50 * WEFT_MS;
    options.grace = WEFT_FOREVER;
    int err = weft_http_serve(ctx, listener, &options);
    weft_waitgroup_done(&gate);
    nothing.close();
    lambdas.wait();
    weft_socket_free(listener);
    weft_ctx_free(ctx);
    return err != 0;
}
