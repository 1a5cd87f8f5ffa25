#include "store/postgres/url.h"

#include "base/memory.h"
#include "base/strbuf.h"

#include <string.h>

bool is_postgres_url(const char *location)
{
    return strncmp(location, "postgresql://", strlen("postgresql://")) == 0 ||
           strncmp(location, "postgres://", strlen("postgres://")) == 0;
}

/* Such as sslpassword, oauth_client_secret and scram_client_key. A name with an escape could be any of them. */
static bool is_secret(const char *name, size_t length)
{
    static const char *const signs[] = {"password", "secret", "_key", "%"};
    bool secret = false;
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        secret |= memmem(name, length, signs[i], strlen(signs[i])) != NULL;
    return secret;
}

char *postgres_url_shown(const char *url)
{
    strbuf shown = {0};
    const char *rest = strstr(url, "://") + 3;
    size_t credentials = strcspn(rest, "@/");
    size_t user = strcspn(rest, ":@/");
    if (rest[credentials] == '@' && user < credentials) {
        strbuf_printf(&shown, "%.*s:...", (int)(rest + user - url), url);
        url = rest + credentials;
    }
    for (size_t length = strcspn(url, "?"); *url; url += length, length = *url ? 1 + strcspn(url + 1, "&") : 0) {
        size_t name = strchr("?&", *url) ? strcspn(url, "=") : 0;
        bool secret = is_secret(url, name);
        strbuf_printf(&shown, "%.*s%s", (int)(secret ? name : length), url, secret ? "=..." : "");
    }
    return shown.data;
}
