/* Shares out the process's descriptors among requests, idle connections and probes. */
#include "http/transfer.h"

#include "base/console.h"
#include "base/memory.h"

#include <dirent.h>
#include <sys/resource.h>

enum {
    SPARE_DESCRIPTORS = 12, /* for a list, SQLite's temporary files, certificates, look-ups and the output */
    IDLE_CONNECTIONS = 256, /* or the concurrency if that is more; no more, since each may hold 55 KiB */
    MAX_LOOK_UPS = 1024,    /* at once; this and the next bound the probes' memory when descriptors are plenty */
    MAX_SILENT = 16384,     /* trial connections at once */
};

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static size_t at_least_one(size_t count)
{
    return count ? count : 1;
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

bool share_descriptors(http_client *client, weft_http_client_options *pool)
{
    const settings *settings = client->settings;
    size_t limit = raise_descriptor_limit();
    size_t watching = settings->diagnostics ? 2 * DIAGNOSTICS_CLIENTS : 0; /* a socket and a file each */
    size_t available = limit - smaller(limit, open_descriptors() + SPARE_DESCRIPTORS + watching);
    size_t per_request = 1 + (settings->save ? 2 : 0) + settings->keep_body; /* a saved file, and its partial file */

    /* A third is kept for idle connections, for probes, and for the second socket of a dual-stack connect. */
    size_t concurrency = smaller(settings->concurrency, available * 2 / 3 / per_request);
    if (concurrency == 0) {
        say("the limit of %zu open files is too low to fetch anything; raise it with ulimit -n", limit);
        return false;
    }
    if (concurrency < settings->concurrency)
        say("lowering the concurrency from %zu to %zu, since only %zu files may be open; raise that with ulimit -n",
            settings->concurrency, concurrency, limit);

    size_t spare = available - concurrency * per_request;
    size_t wanted = concurrency > IDLE_CONNECTIONS ? concurrency : IDLE_CONNECTIONS;
    size_t idle = smaller(wanted, spare / 2);
    size_t look_ups = at_least_one(smaller(MAX_LOOK_UPS, spare / 16)); /* of two descriptors each */
    size_t silent = at_least_one(smaller(MAX_SILENT, spare - smaller(spare, idle + 2 * look_ups + spare / 8)));
    client->capacity = (http_capacity){concurrency, look_ups, silent};
    pool->max_idle = (int)at_least_one(idle);
    pool->max_connections = available;
    return true;
}
