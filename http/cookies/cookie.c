#include "cookies/cookie.h"

#include <arpa/inet.h>
#include <libpsl.h>
#include <pthread.h>
#include <string.h>

static psl_ctx_t *public_suffixes;

static void load_public_suffixes(void)
{
    public_suffixes = psl_latest(NULL);
}

span weft__cookie_site(span host)
{
    char name[256];
    size_t size = host.size - (host.data[host.size - 1] == '.');
    if (size >= sizeof name)
        return host;
    *(char *)mempcpy(name, host.data, size) = '\0';
    struct in_addr address;
    if (inet_pton(AF_INET, name, &address) == 1)
        return host;

    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_public_suffixes);
    const char *site = psl_registrable_domain(public_suffixes, name);
    size_t start = site ? (size_t)(site - name) : 0;
    return (span){host.data + start, host.size - start};
}

bool weft__cookie_domain_matches(span host, span domain)
{
    if (host.size < domain.size)
        return false;
    const char *tail = host.data + host.size - domain.size;
    return (tail == host.data || tail[-1] == '.') && memcmp(tail, domain.data, domain.size) == 0;
}

bool weft__cookie_path_matches(span path, span folder)
{
    return path.size >= folder.size && memcmp(path.data, folder.data, folder.size) == 0 &&
           (path.size == folder.size || folder.data[folder.size - 1] == '/' || path.data[folder.size] == '/');
}

bool weft__span_equals(span a, span b)
{
    return a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
}

span weft__span_trim(span text)
{
    while (text.size && (text.data[0] == ' ' || text.data[0] == '\t'))
        text = (span){text.data + 1, text.size - 1};
    while (text.size && (text.data[text.size - 1] == ' ' || text.data[text.size - 1] == '\t'))
        text.size--;
    return text;
}

bool weft__span_has_control(span text)
{
    for (size_t i = 0; i < text.size; i++)
        if (((unsigned char)text.data[i] < ' ' && text.data[i] != '\t') || text.data[i] == 0x7F)
            return true;
    return false;
}

span weft__span_take(span *rest, char separator)
{
    const char *end = memchr(rest->data, separator, rest->size);
    span taken = {rest->data, end ? (size_t)(end - rest->data) : rest->size};
    size_t used = taken.size + (end != NULL);
    *rest = (span){rest->data + used, rest->size - used};
    return taken;
}
