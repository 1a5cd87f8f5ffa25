/* Who may ask for diagnostics. No test can be a client on another machine, so these call the rule itself. */
#include "debug/access.h"
#include "support/test.h"

static bool admits(weft_http_debug_options options, const char *address, const char *host)
{
    return !weft__debug_refusal(&options, &(weft__debug_client){.address = address, .host = host});
}

SINGLE_TEST(only_local_clients_unless_allowed)
{
    const char *const local[] = {"127.0.0.1:1", "127.8.8.8:1", "[::1]:1", "[::ffff:127.0.0.1]:1", "unix:", "unix:@a"};
    for (size_t i = 0; i < COUNT_OF(local); i++)
        EXPECT(admits((weft_http_debug_options){0}, local[i], "localhost"));
    const char *const remote[] = {"192.0.2.1:1", "10.0.0.1:1", "[2001:db8::1]:1", "[2002:7f00:1::]:1", ""};
    for (size_t i = 0; i < COUNT_OF(remote); i++) {
        EXPECT(!admits((weft_http_debug_options){0}, remote[i], "localhost"));
        EXPECT(admits((weft_http_debug_options){.allow_remote = true}, remote[i], "localhost"));
    }
}

SINGLE_TEST(only_hosts_that_a_stranger_cannot_point_here)
{
    weft_http_debug_options options = {.hosts = (const char *const[]){"ops.test", NULL}, .allow_remote = true};
    const char *const known[] = {"LocalHost:80", "127.0.0.1", "192.0.2.1:6060", "[::1]", "[::1]:80",
                                 "OPS.test:1",   NULL};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        EXPECT(admits(options, "127.0.0.1:1", known[i]));
    const char *const others[] = {"a.test", "localhost.a.test:80", "127.0.0.1.a.test", "ops.test.a.test", "ops", ""};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        EXPECT(!admits(options, "127.0.0.1:1", others[i]));
}
