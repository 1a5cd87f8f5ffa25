#include "dial/hosts_file.h"

#include "ascii.h"

#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r"

/* Both texts lie within the file's. An address is parsed only when it is asked for. */
typedef struct entry {
    const char *name, *address;
    struct entry *next; /* in its bucket, in the order of the file */
} entry;

struct weft__hosts {
    char *text;
    entry *entries;
    size_t count, room;
    entry **buckets; /* `count` and one more */
};

static bool add(weft__hosts *hosts, char *name, const char *address)
{
    if (hosts->count == hosts->room) {
        hosts->room = 2 * hosts->room + 16;
        entry *grown = realloc(hosts->entries, hosts->room * sizeof *grown);
        if (!grown)
            return false;
        hosts->entries = grown;
    }
    for (char *c = name; *c; c++)
        *c = *c == '.' && !c[1] ? '\0' : ascii_lower(*c);
    hosts->entries[hosts->count++] = (entry){name, address, NULL};
    return true;
}

static bool add_lines(weft__hosts *hosts)
{
    char *rest = hosts->text;
    for (char *line; (line = strsep(&rest, "\n"));) {
        line[strcspn(line, "#")] = '\0';
        char *words;
        const char *address = strtok_r(line, BLANKS, &words);
        for (char *name; address && (name = strtok_r(NULL, BLANKS, &words));)
            if (!add(hosts, name, address))
                return false;
    }
    return true;
}

static entry **bucket_of(const weft__hosts *hosts, const char *name)
{
    return &hosts->buckets[weft__name_hash(name) % (hosts->count + 1)];
}

weft__hosts *weft__hosts_parse(char *text)
{
    weft__hosts *hosts = calloc(1, sizeof *hosts);
    if (!hosts) {
        free(text);
        return NULL;
    }
    hosts->text = text;
    if (add_lines(hosts))
        hosts->buckets = calloc(hosts->count + 1, sizeof(entry *));
    if (!hosts->buckets) {
        weft__hosts_free(hosts);
        return NULL;
    }
    for (size_t i = hosts->count; i-- > 0;) {
        entry **bucket = bucket_of(hosts, hosts->entries[i].name);
        hosts->entries[i].next = *bucket;
        *bucket = &hosts->entries[i];
    }
    return hosts;
}

void weft__hosts_free(weft__hosts *hosts)
{
    if (!hosts)
        return;
    free(hosts->text);
    free(hosts->entries);
    free(hosts->buckets);
    free(hosts);
}

static void add_family(const entry *each, const char *name, bool v4, weft_resolved *found)
{
    for (size_t limit = found->count + WEFT__MAX_PER_FAMILY; each && found->count < limit; each = each->next) {
        weft_ip ip;
        if (strcmp(each->name, name) == 0 && weft_ip_parse(each->address, &ip) == 0 && weft_ip_is_v4(&ip) == v4)
            found->addresses[found->count++] = ip;
    }
}

bool weft__hosts_get(const weft__hosts *hosts, const char *name, weft_resolved *found)
{
    const entry *first = *bucket_of(hosts, name);
    found->count = 0;
    add_family(first, name, true, found);
    add_family(first, name, false, found);
    return found->count > 0;
}
