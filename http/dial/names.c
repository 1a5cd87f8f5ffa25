#include "dial/names.h"

#include "dial/ip.h"

#include <string.h>

bool weft__name_is_within(const char *name, const char *domain, size_t domain_length)
{
    size_t length = strlen(name);
    if (length && name[length - 1] == '.')
        length--;
    if (!domain_length || length < domain_length)
        return false;
    const char *tail = name + length - domain_length;
    return (tail == name || tail[-1] == '.') && strncasecmp(tail, domain, domain_length) == 0;
}

bool weft__name_is_fixed(const char *name, weft_resolved *found)
{
    found->count = 0;
    if (weft__name_is_within(name, "localhost", strlen("localhost"))) {
        found->addresses[found->count++] = weft__ip_from_v4((uint8_t[]){127, 0, 0, 1});
        found->addresses[found->count++] = (weft_ip){{[15] = 1}};
    } else if (weft_ip_parse(name, found->addresses) == 0) {
        found->count = 1;
    }
    return found->count > 0;
}
