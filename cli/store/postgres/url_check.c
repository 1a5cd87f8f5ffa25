/* The part of url.h that needs libpq. */
#include "store/postgres/url.h"

#include <libpq-fe.h>
#include <string.h>

/* A bare @ or / in a password pushes the rest of it into these parts. */
static bool has_stray_text(const PQconninfoOption *part)
{
    if (!part->val || !*part->val)
        return false;
    if (strcmp(part->keyword, "port") == 0)
        return part->val[strspn(part->val, "0123456789,")] != '\0';
    return (strcmp(part->keyword, "host") == 0 || strcmp(part->keyword, "dbname") == 0) && strchr(part->val, '@');
}

/* libpq ends the user's name and password at the first @, even one among the parameters if no / comes before. */
static bool has_stray_at_sign(const char *authority)
{
    const char *at = authority + strcspn(authority, "@/");
    return *at == '@' && (memchr(authority, '?', strcspn(authority, ":@")) || at[1 + strcspn(at + 1, "@/?")] == '@');
}

bool postgres_url_is_sound(const char *url)
{
    bool sound = !has_stray_at_sign(strstr(url, "://") + 3);
    PQconninfoOption *parts = PQconninfoParse(url, NULL);
    for (const PQconninfoOption *part = parts; part && part->keyword; part++)
        sound &= !has_stray_text(part);
    sound &= parts != NULL;
    PQconninfoFree(parts);
    return sound;
}
