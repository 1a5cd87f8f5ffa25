#include "options/table.h"

#include "options/filter.h"

#include <string.h>

#define AT(field) offsetof(settings, field)

enum {
    FETCH = COMMAND_FETCH,
    CRAWLS = COMMAND_CRAWL | COMMAND_WORK | COMMAND_RETRY,
    RUNS = COMMANDS_THAT_RUN,
    WRITES = RUNS | COMMAND_EXPORT,
    JOBS = WRITES | COMMAND_STATUS,
    FILTERS = COMMAND_EXPORT | COMMAND_RETRY,
    STORED = OPTION_STORED,
    SECRET = OPTION_SECRET,
    OFF = OPTION_OFF,
};

/* clang-format off */
const option_spec option_table[] = {
    {"db", 0, "JOB", parse_text, AT(db), JOBS, 0, NULL,
     "Job", "a SQLite file or a postgresql:// URL; the same command again resumes"},
    {"job", 0, "NAME", parse_line, AT(job), JOBS, 0, NULL,
     "Job", "which of the jobs in a PostgreSQL database [default]"},
    {"lease", 0, "TIME", parse_duration, AT(lease), RUNS, STORED, "10s",
     "Job", "on PostgreSQL, how long a silent worker keeps its hosts"},
    {"input-file", 0, "FILE", parse_list, AT(input_files), 0, STORED, NULL,
     "Job", "an @FILE or a redirected standard input, as the job remembers it"},
    {"help", 'h', NULL, parse_flag, AT(help), JOBS | COMMAND_PROCS, 0, NULL,
     "Job", "show this help"},

    {"output", 'o', "FILE", parse_text, AT(output), WRITES, 0, NULL,
     "Output", "write the whole job in input order, as .csv or .jsonl; or a report, as .html"},
    {"format", 0, "jsonl|csv|html", parse_format, AT(format), WRITES, 0, NULL,
     "Output", "of an -o whose name does not say, or else of standard output"},
    {"broken-links", 0, NULL, parse_flag, AT(broken_links), COMMAND_EXPORT, 0, NULL,
     "Output", "of a crawl: each failure, once for each page that links to it"},
    {"json", 0, NULL, parse_flag, AT(as_json), COMMAND_STATUS, 0, NULL,
     "Output", "as one JSON object, with every host"},
    {"body", 0, NULL, parse_flag, AT(keep_body), RUNS, STORED, NULL,
     "Output", "keep each body in the database and in its record"},
    {"keep-header", 0, "NAME", parse_header_names, AT(kept_headers), RUNS, STORED | OFF | OPTION_LIST, NULL,
     "Output", "add this header of the answer to each record; * is all"},
    {"keep-redirects", 0, NULL, parse_flag, AT(keep_redirects), RUNS & ~COMMAND_CRAWL, STORED, NULL,
     "Output", "add each record's chain of redirects"},
    {"keep-timings", 0, NULL, parse_flag, AT(keep_timings), RUNS, STORED, NULL,
     "Output", "add the time that each phase of its last hop took"},

    {"outcome", 0, "OUTCOME,...", parse_outcomes, AT(filter.outcomes), FILTERS, OPTION_FILTER, NULL,
     "Filters", "only the rows with one of these outcomes, such as broken,unverified"},
    {"host", 0, "HOST[:PORT],...", parse_host_filter, AT(filter.hosts), FILTERS, OPTION_FILTER, NULL,
     "Filters", "only the rows of these hosts; *.example.com is those under a domain"},
    {"cause", 0, "CAUSE,...", parse_list, AT(filter.causes), FILTERS, OPTION_FILTER, NULL,
     "Filters", "only the rows with a cause that weft status shows, or a status: timeout,404,5xx"},

    {"column", 0, "NAME", parse_text, AT(input.column), FETCH, 0, NULL,
     "Lists", "the column of URLs: its name, its number, or a JSON path (a.b)"},
    {"url", 0, "TEMPLATE", parse_text, AT(input.url_template), FETCH, 0, NULL,
     "Lists", "build URLs from columns: 'https://host/orders/{id}'"},
    {"input-format", 0, "FORMAT", parse_text, AT(input.format), FETCH, 0, NULL,
     "Lists", "text, csv, tsv, json, jsonl, html or sitemap, whatever it seems"},
    {"encoding", 0, "NAME", parse_text, AT(input.encoding), FETCH, 0, NULL,
     "Lists", "such as windows-1252; by default UTF-8, or UTF-16 with a BOM"},
    {"delimiter", 0, "CHAR", parse_text, AT(input.delimiter), FETCH, 0, NULL,
     "Lists", "between the columns of a table: one character, or tab"},
    {"header-line", 0, "N", parse_positive, AT(input.header_line), FETCH, 0, NULL,
     "Lists", "the line of a table that names its columns"},
    {"no-header", 0, NULL, parse_flag, AT(input.no_header), FETCH, 0, NULL,
     "Lists", "the first row of a table is data"},
    {"dry-run", 0, NULL, parse_flag, AT(dry_run), FETCH, 0, NULL,
     "Lists", "show how the lists are read, and fetch nothing"},

    {"request", 'X', "METHOD", parse_method, AT(method), FETCH, STORED, NULL,
     "Calling an API", "the method [GET; with a body, POST]"},
    {"data", 'd', "TEXT|@FILE", parse_bytes, AT(data), FETCH, STORED | OPTION_AT_FILE, NULL,
     "Calling an API", "the body of every request"},
    {"json", 0, "TEMPLATE|@FILE", parse_bytes, AT(input.json), FETCH, STORED | OPTION_AT_FILE, NULL,
     "Calling an API", "a JSON body for each row: '{\"id\": \"{id}\"}'"},
    {"data-column", 0, "NAME", parse_line, AT(input.data_column), FETCH, STORED, NULL,
     "Calling an API", "the column that holds each row's body"},
    {"header-column", 0, "HEADER=NAME", parse_header_column, AT(input.header_columns), FETCH, STORED | OPTION_LIST, NULL,
     "Calling an API", "a header from a column"},
    {"header-command", 0, "COMMAND", parse_text, AT(header_command), RUNS, SECRET | OFF, NULL,
     "Calling an API", "prints headers, such as a token; runs again when they stop working"},
    {"next", 0, "link|/POINTER", parse_next, AT(next), FETCH, STORED, NULL,
     "Calling an API", "follow pages: by the Link header, or a URL or cursor in the JSON body"},
    {"cursor", 0, "NAME|/POINTER", parse_cursor, AT(cursor), FETCH, STORED, NULL,
     "Calling an API", "the query parameter, or the place in the body, that gets the cursor"},

    {"save", 0, "DIR", parse_text, AT(save), RUNS, STORED | OFF | OPTION_PATH, NULL,
     "Downloading files", "save each ok body as a file, and record its path and SHA-256"},
    {"name", 0, "TEMPLATE", parse_line, AT(input.file_name), FETCH, STORED, NULL,
     "Downloading files", "name saved files and their folders from columns: '{label}/{id}.jpg'"},
    {"checksum", 0, "COLUMN", parse_line, AT(input.checksum), FETCH, STORED, NULL,
     "Downloading files", "save a file only if it has this MD5, SHA-1, SHA-256 or SHA-512"},
    {"expect-type", 0, "TYPES", parse_media_types, AT(expected_types), RUNS & ~COMMAND_CRAWL, STORED | OFF | OPTION_COMMAS, NULL,
     "Downloading files", "save a file only if it has such a Content-Type: 'image/*'"},

    {"start", 0, "URL", parse_list, AT(starts), 0, STORED, NULL,
     "Crawling a site", "an operand of crawl, as the job stores it"},
    {"max-depth", 0, "N", parse_number, AT(max_depth), CRAWLS, STORED | OFF, NULL,
     "Crawling a site", "follow at most this many links from a start"},
    {"include", 0, "REGEX", parse_pattern, AT(include), CRAWLS, STORED | OFF | OPTION_LIST, NULL,
     "Crawling a site", "fetch only URLs that match this, or another --include"},
    {"exclude", 0, "REGEX", parse_pattern, AT(exclude), CRAWLS, STORED | OFF | OPTION_LIST, NULL,
     "Crawling a site", "skip URLs that match this"},
    {"exclude-from", 0, "FILE", parse_nothing, AT(exclude), CRAWLS, OPTION_LIST, NULL,
     "Crawling a site", "a file with an --exclude on each line; # starts a comment"},
    {"allow-host", 0, "HOST[:PORT]", parse_host, AT(allowed_hosts), CRAWLS, STORED | OFF | OPTION_LIST, NULL,
     "Crawling a site", "crawl this host too, where links lead to it"},
    {"sitemaps", 0, NULL, parse_flag, AT(sitemaps), CRAWLS, STORED, NULL,
     "Crawling a site", "also read the sitemaps that robots.txt names, or /sitemap.xml"},

    {"check-outside", 0, NULL, parse_flag, AT(check_outside), CRAWLS, STORED, NULL,
     "Auditing links", "check links to other hosts, without following their pages"},
    {"check-anchors", 0, NULL, parse_flag, AT(check_anchors), CRAWLS, STORED, NULL,
     "Auditing links", "a link to a #fragment that its page lacks is broken"},
    {"skip-body", 0, NULL, parse_flag, AT(skip_body), RUNS, STORED, NULL,
     "Auditing links", "send GET, and hang up after the headers"},

    {"robots", 0, NULL, parse_yes, AT(robots), RUNS, STORED, NULL,
     "Limits", "obey robots.txt and its Crawl-delay, as a crawl does anyway"},
    {"no-robots", 0, NULL, parse_no, AT(robots), RUNS, STORED, NULL,
     "Limits", "ignore the rules and the Crawl-delay of robots.txt"},
    {"concurrency", 0, "N", parse_positive, AT(concurrency), RUNS, STORED, "256",
     "Limits", "requests at once"},
    {"per-host", 0, "N", parse_positive, AT(per_host), RUNS, STORED, "8",
     "Limits", "requests at once to one host and port"},
    {"per-address", 0, "N", parse_positive, AT(per_address), RUNS, STORED, NULL,
     "Limits", "requests at once to one address and port [32, or --per-host if more]"},
    {"rate", 0, "N/s", parse_rate, AT(rate), RUNS, STORED | OFF, NULL,
     "Limits", "requests a second (/s), minute (/m) or hour (/h), retries included"},
    {"rate-per-host", 0, "N/s", parse_rate, AT(rate_per_host), RUNS, STORED | OFF, NULL,
     "Limits", "the same for each host"},
    {"timeout", 0, "TIME", parse_duration, AT(timeout), RUNS, STORED, NULL,
     "Limits", "for a whole attempt; 0 is none [30s; with --save, of a stall]"},
    {"connect-timeout", 0, "TIME", parse_duration, AT(connect_timeout), RUNS, STORED, "10s",
     "Limits", "for making a connection; 0 is none"},
    {"max-size", 0, "SIZE", parse_size, AT(max_size), RUNS, STORED, NULL,
     "Limits", "of a decompressed body; 0 is none [100M; with --save, none]"},
    {"max-pages", 0, "N", parse_number, AT(max_pages), RUNS, STORED | OFF, NULL,
     "Limits", "pages of a whole crawl; with --next, of each row [10000]"},

    {"retries", 0, "N", parse_count, AT(retries), RUNS, STORED, "3",
     "Failures", "further attempts after a failure that may pass"},
    {"retry-on", 0, "STATUSES", parse_statuses, AT(retry_on), RUNS, STORED | OPTION_COMMAS, "408,421,425,429,5xx",
     "Failures", "the statuses to retry"},
    {"accept", 0, "STATUSES", parse_statuses, AT(accept), RUNS, STORED | OFF | OPTION_COMMAS, NULL,
     "Failures", "statuses that are ok besides 2xx, such as 403,999"},
    {"retry-post", 0, NULL, parse_flag, AT(retry_post), RUNS, STORED, NULL,
     "Failures", "repeat a POST or PATCH that may have taken effect; retry needs it anew"},
    {"max-wait", 0, "TIME", parse_duration, AT(max_wait), RUNS, STORED, "5m",
     "Failures", "how long to wait for a host that throttles; 0 is no limit"},
    {"keep-going", 0, NULL, parse_flag, AT(keep_going), RUNS, STORED, NULL,
     "Failures", "after a run of 401s or a longer wait, leave no rows pending"},

    {"header", 'H', "'NAME: VALUE'", parse_header, AT(headers), RUNS, SECRET | OPTION_AT_FILE, NULL,
     "Headers", "a header; a credential goes to one host name only. @FILE has one a line"},
    {"host-header", 0, "'HOST=NAME: VALUE'", parse_host_header, AT(host_headers), RUNS, SECRET | OPTION_AT_FILE, NULL,
     "Headers", "a header for one host, for *.example.com, or for *"},
    {"without-header", 0, "NAME", parse_list, AT(unwanted_headers), RUNS, 0, NULL,
     "Headers", "go on without a header that the job was started with"},
    {"cookies", 0, "FILE", parse_text, AT(cookies), RUNS, STORED | OFF | OPTION_PATH, NULL,
     "Headers", "start from this Netscape cookie file, with one jar for all rows"},
    {"user-agent", 'A', "TEXT", parse_line, AT(user_agent), RUNS, STORED, NULL,
     "Headers", "in place of weft/VERSION"},

    {"insecure", 'k', NULL, parse_flag, AT(insecure), RUNS, STORED, NULL,
     "Connections", "do not verify certificates"},
    {"cacert", 0, "FILE", parse_text, AT(cacert), RUNS, STORED | OFF | OPTION_PATH, NULL,
     "Connections", "trust the certificates in this PEM file, and no others"},
    {"proxy", 0, "URL", parse_proxy, AT(proxy), RUNS, SECRET | OFF, NULL,
     "Connections", "an HTTP or SOCKS proxy [from https_proxy and its kin]"},
    {"resolve", 0, "HOST:PORT:ADDRESS", parse_resolve, AT(resolve), RUNS, STORED | OFF | OPTION_LIST, NULL,
     "Connections", "use this address for that host"},
    {"dns-servers", 0, "ADDRESS[:PORT],...", parse_text, AT(dns_servers), RUNS, STORED | OFF | OPTION_COMMAS, NULL,
     "Connections", "ask these in place of the system's"},
    {"allow-address", 0, "CIDR", parse_ranges, AT(allowed_addresses), RUNS, STORED | OFF | OPTION_LIST, NULL,
     "Connections", "let public URLs lead to this range, or to all that are private"},
    {"deny-address", 0, "CIDR", parse_ranges, AT(denied_addresses), RUNS, STORED | OFF | OPTION_LIST, NULL,
     "Connections", "never connect to this range; private is all that are not public"},

    {"verbose", 'v', NULL, parse_flag, AT(verbose), RUNS, 0, NULL,
     "Troubleshooting", "show each exchange on standard error, with secrets masked"},
    {"diagnostics", 0, "PORT|unix:PATH", parse_text, AT(diagnostics), RUNS, 0, NULL,
     "Troubleshooting", "serve a live page, metrics and profiles of this process, on loopback"},
    {0},
};

const command_spec command_table[] = {
    {COMMAND_FETCH, "fetch", "[FILE | URL | -]...", "fetch every URL of a list: text, a table, JSON, a sitemap or HTML"},
    {COMMAND_CRAWL, "crawl", "URL...", "fetch these pages, and follow their links"},
    {COMMAND_WORK, "work", "--db JOB", "join or resume a stored job"},
    {COMMAND_RETRY, "retry", "--db JOB", "fetch a job's failures again, and rows that lack a file or a body"},
    {COMMAND_REFRESH, "refresh", "--db JOB", "ask again for the ok rows, and fetch what has changed or is missing"},
    {COMMAND_STATUS, "status", "--db JOB", "show a job's progress, by host and by error"},
    {COMMAND_EXPORT, "export", "--db JOB", "print every row of a job, in input order"},
    {COMMAND_PROCS, "procs", "", "show the CPU quota, and whether it is throttling"},
    {0},
};
/* clang-format on */

const option_spec *option_named(const char *name)
{
    const option_spec *found = NULL;
    for (const option_spec *spec = option_table; spec->name; spec++)
        if (strcmp(spec->name, name) == 0 && (!found || spec->traits & OPTION_STORED))
            found = spec;
    return found;
}

const option_spec *option_of_command(const char *name, command which)
{
    for (const option_spec *spec = option_table; spec->name; spec++)
        if (spec->commands & which && strcmp(spec->name, name) == 0)
            return spec;
    return option_named(name);
}

bool option_can_be_switched_off(const option_spec *spec)
{
    return spec->traits & OPTION_OFF || (spec->traits & OPTION_STORED && spec->parse == parse_flag);
}

command command_named(const char *name)
{
    for (const command_spec *spec = command_table; spec->name; spec++)
        if (strcmp(spec->name, name) == 0)
            return spec->which;
    return 0;
}
