/* What the user asked for. Every string is borrowed from the command line that made the settings. */
#ifndef WEFT_CLI_OPTIONS_SETTINGS_H
#define WEFT_CLI_OPTIONS_SETTINGS_H

#include "base/strbuf.h"
#include "input/types.h"

#include <weft/ip.h>
#include <weft/time.h>

/** The value of a duration or a size that the user did not give. */
#define NOT_GIVEN (-1)

/** Connections at once to the server of --diagnostics. */
enum { DIAGNOSTICS_CLIENTS = 8 };

typedef struct {
    bool has[1000];
} status_set;

static inline bool status_set_has(const status_set *set, long status)
{
    return status >= 0 && status < 1000 && set->has[status];
}

typedef struct {
    weft_ip_range range;
    bool is_private; /**< In place of a range: all addresses that are not public. */
} address_range;

typedef struct {
    address_range *items;
    size_t count;
} address_ranges;

typedef struct {
    char name[272]; /**< In the form of clean_url.host, but perhaps without the port. */
    bool has_port;
    bool is_wildcard; /**< It stands for the hosts under that name. */
} host_pattern;

typedef struct {
    host_pattern *items;
    size_t count;
} host_patterns;

/** See filter.h. */
typedef struct {
    unsigned outcomes;
    host_patterns hosts;
    text_list causes;
} row_filter;

/** The state of a pair of options such as --robots and --no-robots. The later one wins. */
typedef enum { PREFER_DEFAULT, PREFER_YES, PREFER_NO } preference;

typedef enum { FORMAT_DEFAULT, FORMAT_JSONL, FORMAT_CSV, FORMAT_HTML } output_format;

typedef struct {
    const char *db, *job;
    weft_duration lease;
    text_list sources;
    text_list input_files; /**< Read for an @FILE, or as standard input. */
    input_options input;
    bool dry_run, help;

    size_t concurrency, per_host, retries;
    size_t per_address; /**< 0 if not given. */
    double rate, rate_per_host;
    weft_duration timeout, connect_timeout, max_wait;
    int64_t max_size;
    status_set accept, retry_on;
    bool retry_post, keep_going;

    const char *method, *user_agent, *cacert, *proxy, *dns_servers, *cookies;
    strview data;
    text_list headers, host_headers, unwanted_headers, resolve;
    address_ranges allowed_addresses, denied_addresses;
    bool insecure;
    const char *header_command, *next, *cursor;

    text_list kept_headers;
    bool keep_redirects, keep_timings, verbose;
    const char *diagnostics;

    text_list starts, allowed_hosts, include, exclude;
    int64_t max_depth, max_pages;
    bool check_outside, check_anchors, sitemaps, broken_links;
    preference robots;

    const char *save, *expected_types, *output;
    bool keep_body, skip_body;
    output_format format;
    bool as_json;
    row_filter filter;

    /* What preflight_begin() makes of the above. The first two are NULL where there is nothing to check. */
    struct credential *credential;
    struct placeholders *placeholders;
    struct weft_proxies *proxies;
} settings;

/** Whether requests have a body, the same one or each its own. */
static inline bool settings_has_body(const settings *settings)
{
    return settings->data.data || settings->input.json.data || settings->input.data_column;
}

static inline const char *settings_method(const settings *settings)
{
    if (settings->method)
        return settings->method;
    return settings_has_body(settings) ? "POST" : "GET";
}

static inline size_t settings_per_address(const settings *settings)
{
    if (settings->per_address)
        return settings->per_address;
    return settings->per_host > 32 ? settings->per_host : 32;
}

static inline bool settings_is_crawl(const settings *settings)
{
    return settings->starts.count > 0;
}

static inline bool settings_obeys_robots(const settings *settings)
{
    return settings->robots == PREFER_DEFAULT ? settings_is_crawl(settings) : settings->robots == PREFER_YES;
}

#endif
