/* Shares out the process's descriptors among requests and idle connections. */
#include "http/transfer.h"

#include "base/console.h"
#include "base/memory.h"

#include <dirent.h>
#include <sys/resource.h>

enum {
    REQUESTS_PER_LANE = 64,
    LANE_DESCRIPTORS = 4,
    SPARE_DESCRIPTORS = 8, /* for a list, SQLite's temporary files, certificates and the output */
    IDLE_CONNECTIONS = 768,
};

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static size_t raise_descriptor_limit(void)
{
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    if (setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max}) == 0)
        limit.rlim_cur = limit.rlim_max;
    return limit.rlim_cur;
}

static size_t open_descriptors(void)
{
    size_t entries = 0;
    DIR *directory = opendir("/proc/self/fd");
    if (!directory)
        return 16;
    while (readdir(directory))
        entries++;
    closedir(directory);
    return entries - 3; /* ".", ".." and the directory's own */
}

bool make_lanes(http_client *client)
{
    const settings *chosen = client->settings;
    size_t limit = raise_descriptor_limit();
    size_t available = limit - smaller(limit, open_descriptors() + SPARE_DESCRIPTORS);
    size_t per_request = chosen->save ? 2 : 1;
    size_t lanes = smaller(MAX_LANES, 1 + (smaller(chosen->concurrency, available / 2) - 1) / REQUESTS_PER_LANE);
    available -= smaller(available, lanes * LANE_DESCRIPTORS);

    /* A third is kept for idle connections, and for the second socket of a look-up or of a dual-stack connect. */
    client->concurrency = smaller(chosen->concurrency, available * 2 / 3 / per_request);
    if (client->concurrency == 0) {
        say("the limit of %zu open files is too low to fetch anything; raise it with ulimit -n", limit);
        return false;
    }
    if (client->concurrency < chosen->concurrency)
        say("lowering the concurrency from %zu to %zu, since only %zu files may be open; raise that with ulimit -n",
            chosen->concurrency, client->concurrency, limit);

    size_t affordable = (available - client->concurrency * per_request) * 3 / 4 / lanes;
    size_t wanted = (client->concurrency + IDLE_CONNECTIONS) / lanes + smaller(chosen->per_host, client->concurrency);
    weft_curl_options options = {.connections = affordable ? smaller(wanted, affordable) : 1};
    while (client->lane_count < lanes)
        client->lanes[client->lane_count++] = allocated(weft_curl_new(&options));
    return true;
}
