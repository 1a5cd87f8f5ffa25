#include "dial/resolv_conf.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <weft/ip.h>

#define BLANKS " \t\r"
#define NDOTS "ndots:"

enum { MAX_NDOTS = 15 }; /* as in glibc */

static void append(char *list, size_t size, const char *separator, const char *word, size_t length)
{
    size_t used = strlen(list);
    if (used + 1 + length < size)
        (void)snprintf(list + used, size - used, "%s%.*s", used ? separator : "", (int)length, word);
}

static void add_server(weft__resolv_conf *conf, char *words)
{
    const char *address = strtok_r(words, BLANKS, &words);
    weft_ip ip;
    char endpoint[WEFT_ADDRESS_SIZE];
    if (!address || weft_ip_parse(address, &ip) != 0)
        return;
    weft_ip_format_endpoint(&ip, 53, endpoint);
    append(conf->servers, sizeof conf->servers, ",", endpoint, strlen(endpoint));
}

static void set_domains(weft__resolv_conf *conf, const char *words)
{
    conf->domains[0] = '\0';
    while (*(words += strspn(words, BLANKS "."))) {
        size_t length = strcspn(words, BLANKS);
        append(conf->domains, sizeof conf->domains, " ", words, length);
        words += length;
    }
}

static void set_options(weft__resolv_conf *conf, const char *words)
{
    const char *option = strstr(words, NDOTS);
    if (!option)
        return;
    unsigned long ndots = strtoul(option + strlen(NDOTS), NULL, 10);
    conf->ndots = ndots < MAX_NDOTS ? (int)ndots : MAX_NDOTS;
}

/* Without a search list, the machine's own domain is one. */
static void set_own_domain(weft__resolv_conf *conf)
{
    char name[256] = "";
    const char *dot = gethostname(name, sizeof name - 1) == 0 ? strchr(name, '.') : NULL;
    set_domains(conf, dot ? dot : "");
}

void weft__resolv_conf_parse(char *text, weft__resolv_conf *conf)
{
    *conf = (weft__resolv_conf){.ndots = 1};
    set_own_domain(conf);
    for (char *line; (line = strsep(&text, "\n"));) {
        line[strcspn(line, "#;")] = '\0';
        line += strspn(line, BLANKS);
        const char *keyword = strsep(&line, BLANKS);
        if (!line)
            continue;
        if (strcmp(keyword, "nameserver") == 0)
            add_server(conf, line);
        else if (strcmp(keyword, "search") == 0 || strcmp(keyword, "domain") == 0)
            set_domains(conf, line);
        else if (strcmp(keyword, "options") == 0)
            set_options(conf, line);
    }
    const char *domains = secure_getenv("LOCALDOMAIN");
    if (domains)
        set_domains(conf, domains);
    const char *options = secure_getenv("RES_OPTIONS");
    if (options)
        set_options(conf, options);
}
