#include "name_server.h"
#include "support/test.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>
#include <weft/resolver.h>
#include <weft/sim.h>

static name_server server;
static weft_resolver *resolver;
static atomic_bool is_mended;

static bool has(const char *name, const char *part)
{
    return strstr(name, part) != NULL;
}

static record usual_zone(const char *name, bool v6)
{
    if (has(name, "silent") || (has(name, "mute6") && v6))
        return (record){.code = SILENCE};
    if (has(name, "broken") || (has(name, v6 ? "fail6" : "fail4") && !is_mended))
        return (record){.code = SERVFAIL};
    if (has(name, "gone"))
        return (record){.code = NXDOMAIN};
    if (has(name, "empty") || (has(name, "only4") && v6))
        return (record){0};
    const char *v4 = has(name, ".corp") || is_mended ? "192.0.2.2" : "192.0.2.1";
    return (record){.address = v6 ? "2001:db8::1" : v4, .ttl = has(name, "ttl0") ? 0 : has(name, "ttl1") ? 1 : 3000};
}

static void start(weft_resolver_options options)
{
    unsetenv("LOCALDOMAIN");
    unsetenv("RES_OPTIONS");
    name_server_start(&server, usual_zone);
    options.servers = server.address;
    options.hosts_file = options.hosts_file ? options.hosts_file : "/nonexistent";
    EXPECT_OK(weft_resolver_new(&options, &resolver));
}

static void stop(void)
{
    weft_resolver_free(resolver);
    name_server_stop(&server);
}

typedef struct {
    int fd;
    char path[32];
} file;

static void append(const file *to, const char *text)
{
    EXPECT_EQ(write(to->fd, text, strlen(text)), strlen(text));
}

static file file_of(const char *text)
{
    file made = {.fd = memfd_create("settings", 0)};
    (void)snprintf(made.path, sizeof made.path, "/proc/self/fd/%d", made.fd);
    append(&made, text);
    return made;
}

/* The addresses between spaces, or "" after an error. */
static const char *addresses_of(const char *name)
{
    static char list[1024];
    weft_resolved found;
    int err = weft_resolver_look_up(NULL, resolver, name, &found);
    EXPECT_EQ(err == 0, found.count > 0);
    char *end = stpcpy(list, "");
    for (size_t i = 0; i < found.count; i++) {
        char text[WEFT_ADDRESS_SIZE];
        end = stpcpy(stpcpy(end, i ? " " : ""), weft_ip_format(&found.addresses[i], text));
    }
    return list;
}

static int look_up(weft_ctx *ctx, void *name)
{
    weft_resolved found;
    return weft_resolver_look_up(ctx, resolver, name, &found);
}

static int result_of(const char *name)
{
    weft_resolved found;
    return weft_resolver_look_up(NULL, resolver, name, &found);
}

static bool is_cached(const char *name)
{
    int before = server.queries;
    EXPECT_OK(result_of(name));
    return server.queries == before;
}

SINGLE_TEST(tells_a_missing_name_from_a_failure)
{
    start((weft_resolver_options){0});
    EXPECT_STR(addresses_of("Both.TEST"), "192.0.2.1 2001:db8::1");
    EXPECT_STR(addresses_of("only4.test."), "192.0.2.1");
    EXPECT_EQ(result_of("gone.test"), WEFT_ENOHOST);
    EXPECT_EQ(result_of("empty.test"), WEFT_ENOHOST);
    EXPECT_EQ(result_of("broken.test"), WEFT_EDNS);
    EXPECT_EQ(result_of("only4.fail4.test"), WEFT_EDNS);
    char too_long[300] = "";
    memset(too_long, 'a', sizeof too_long - 1);
    const char *const bad[] = {"", ".", "a..test", too_long, too_long + 200};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        EXPECT_EQ(result_of(bad[i]), WEFT_ENOHOST);
    stop();
    EXPECT_EQ(weft_resolver_new(&(weft_resolver_options){.servers = "no address"}, &resolver), -EINVAL);
}

SINGLE_TEST(literals_and_localhost_need_no_server)
{
    start((weft_resolver_options){0});
    EXPECT_STR(addresses_of("192.0.2.9"), "192.0.2.9");
    EXPECT_STR(addresses_of("[2001:DB8::9]"), "2001:db8::9");
    EXPECT_STR(addresses_of("LocalHost."), "127.0.0.1 ::1");
    EXPECT_STR(addresses_of("app.localhost"), "127.0.0.1 ::1");
    EXPECT_EQ(server.queries, 0);
    EXPECT_STR(addresses_of("notlocalhost"), "192.0.2.1 2001:db8::1");
    stop();
}

SINGLE_TEST(the_cache_follows_ttls_and_is_bounded)
{
    start((weft_resolver_options){.cache_size = 2});
    EXPECT(!is_cached("a.test") && !is_cached("b.test") && is_cached("A.test"));
    EXPECT(!is_cached("ttl0.test") && !is_cached("ttl0.test"));
    EXPECT(!is_cached("c.test") && is_cached("a.test") && !is_cached("b.test"));

    weft_resolved found;
    EXPECT_OK(weft_resolver_look_up(NULL, resolver, "ttl1.test", &found));
    EXPECT_LE(found.expires, weft_now() + WEFT_SECOND);
    is_mended = true;
    EXPECT_OK(weft_resolver_refresh(NULL, resolver, "b.test", &(weft_resolved){0}));
    EXPECT(is_cached("b.test"));
    EXPECT_CONTAINS(addresses_of("b.test"), "192.0.2.2");
    weft_sleep(NULL, found.expires - weft_now());
    EXPECT_CONTAINS(addresses_of("ttl1.test"), "192.0.2.2");
    stop();
}

SINGLE_TEST(half_an_answer_is_used_but_not_kept)
{
    start((weft_resolver_options){0});
    EXPECT_STR(addresses_of("fail4.test"), "2001:db8::1");
    EXPECT_STR(addresses_of("fail6.test"), "192.0.2.1");
    weft_resolved found;
    EXPECT_OK(weft_resolver_look_up(NULL, resolver, "mute6.test", &found));
    EXPECT(found.count == 1 && found.is_partial);
    is_mended = true;
    EXPECT_STR(addresses_of("fail4.test"), "192.0.2.2 2001:db8::1");
    EXPECT_STR(addresses_of("fail6.test"), "192.0.2.2 2001:db8::1");
    stop();
}

SINGLE_TEST(a_search_goes_on_past_a_domain_that_fails)
{
    file conf =
        file_of("# the last one counts\r\nsearch other\r\nsearch gone broken empty\r\noptions rotate ndots:2\r\n");
    start((weft_resolver_options){.resolv_conf = conf.path});
    EXPECT_CONTAINS(addresses_of("www.test"), "192.0.2.1");
    EXPECT_GE(server.queries, 4);
    EXPECT_EQ(result_of("gone.test"), WEFT_EDNS);
    EXPECT_EQ(result_of("gone.test."), WEFT_ENOHOST);
    EXPECT_EQ(result_of("www.gone.test"), WEFT_ENOHOST);

    append(&conf, "search broken corp\n");
    EVENTUALLY(has(addresses_of("www.test"), "192.0.2.2"));
    EXPECT_CONTAINS(addresses_of("www.site.test"), "192.0.2.1");
    stop();
}

SINGLE_TEST(the_hosts_file_is_indexed_and_watched)
{
    file hosts = file_of("2001:db8::7 Mine.test\r\n\n 192.0.2.7\tmine.test. alias # gone.test\nnonsense gone.test\n");
    start((weft_resolver_options){.hosts_file = hosts.path});
    EXPECT_STR(addresses_of("mine.test."), "192.0.2.7 2001:db8::7");
    EXPECT_STR(addresses_of("ALIAS"), "192.0.2.7");
    EXPECT_EQ(server.queries, 0);
    EXPECT_EQ(result_of("gone.test"), WEFT_ENOHOST);
    append(&hosts, "192.0.2.8 alias");
    EVENTUALLY(strcmp(addresses_of("alias"), "192.0.2.7 192.0.2.8") == 0);
    stop();
}

static atomic_int paced;
static weft_waitgroup gate;

static void wait_at_gate(weft_ctx *ctx, void *user)
{
    (void)user;
    paced++;
    weft_waitgroup_wait(ctx, &gate);
}

THREAD_TEST(callers_share_a_look_up_and_a_refresh_overtakes_it)
{
    start((weft_resolver_options){.pace = wait_at_gate});
    weft_waitgroup_add(&gate, 1);
    weft_group *callers = weft_group_new(NULL, 0);
    static char name[] = "shared.test";
    for (int i = 0; i < 50; i++)
        EXPECT_OK(weft_group_go(callers, look_up, name));
    EVENTUALLY(paced);
    EXPECT_OK(weft_resolver_refresh(NULL, resolver, "urgent.test", &(weft_resolved){0}));
    weft_waitgroup_done(&gate);
    EXPECT_OK(weft_group_wait(callers));
    weft_group_free(callers);
    EXPECT_EQ(paced, 1);
    stop();
}

THREAD_TEST(silence_ends_by_the_context_or_the_time_out)
{
    start((weft_resolver_options){.timeout = WEFT_FOREVER});
    weft_group *callers = weft_group_new(NULL, 0);
    static char name[] = "silent.test";
    EXPECT_OK(weft_group_go(callers, look_up, name));
    EVENTUALLY(server.queries);
    EXPECT_OK(result_of("other.test"));
    weft_ctx_cancel(weft_group_ctx(callers), 0);
    EXPECT_EQ(weft_group_wait(callers), WEFT_ECANCELED);
    weft_group_free(callers);
    stop();

    start((weft_resolver_options){.timeout = 20 * WEFT_MS});
    EXPECT_EQ(result_of(name), -ETIMEDOUT);
    stop();
}

static int look_up_next(weft_ctx *ctx, void *counter)
{
    char name[32];
    (void)snprintf(name, sizeof name, "n%d.test", ++*(atomic_int *)counter);
    return look_up(ctx, name);
}

SINGLE_TEST(a_burst_of_names_outlasts_a_channel)
{
    start((weft_resolver_options){0});
    weft_group *callers = weft_group_new(NULL, 200);
    atomic_int counter = 0;
    for (int i = 0; i < 1200; i++)
        weft_group_go(callers, look_up_next, &counter);
    EXPECT_OK(weft_group_wait(callers));
    weft_group_free(callers);
    EXPECT_GE(server.queries, 1200);
    stop();
}

SINGLE_TEST(a_lack_of_descriptors_is_not_the_servers_fault)
{
    start((weft_resolver_options){0});
    struct rlimit usual;
    getrlimit(RLIMIT_NOFILE, &usual);
    EXPECT_OK(setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, usual.rlim_max}));
    int err = result_of("a.test");
    EXPECT_OK(setrlimit(RLIMIT_NOFILE, &usual));
    EXPECT_EQ(err, -EMFILE);
    EXPECT_OK(result_of("a.test"));
    stop();
}

static int do_nothing(weft_ctx *ctx, void *arg)
{
    (void)ctx, (void)arg;
    return 0;
}

static int resolve_simulated_hosts(weft_ctx *ctx, void *arg)
{
    EXPECT_OK(weft_sim_run(ctx, "web.test", do_nothing, arg));
    EXPECT_OK(weft_resolver_new(&(weft_resolver_options){.servers = "127.0.0.1:9"}, &resolver));
    EXPECT_OK(result_of("Web.test."));
    EXPECT_EQ(result_of("other.test"), WEFT_ENOHOST);
    weft_resolver_free(resolver);
    return 0;
}

SINGLE_TEST(a_simulation_has_its_own_names)
{
    EXPECT_OK(weft_sim(resolve_simulated_hosts, NULL, &(weft_sim_options){.runs = 3}));
}
