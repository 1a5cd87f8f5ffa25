/* Reading the settings for proxies, and choosing one. */
#include "dial/names.h"

#include <openssl/evp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <weft/proxy.h>
#include <weft/url.h>

#define SEPARATORS ", \t"
#define BASIC "Basic "

enum { DEFAULT_PORT = 1080, MAX_SOCKS_TEXT = 255 };

typedef struct {
    weft_proxy proxy; /* no `host` means none */
    weft_url *url;    /* these own its texts */
    char *credentials, *authorization;
} setting;

struct weft_proxies {
    setting http, https;
    char *no_proxy;
};

static const struct {
    const char *scheme;
    weft_proxy_kind kind;
} schemes[] = {
    {"http", WEFT_PROXY_HTTP},       {"https", WEFT_PROXY_HTTPS},     {"socks", WEFT_PROXY_SOCKS4},
    {"socks4", WEFT_PROXY_SOCKS4},   {"socks4a", WEFT_PROXY_SOCKS4A}, {"socks5", WEFT_PROXY_SOCKS5},
    {"socks5h", WEFT_PROXY_SOCKS5H},
};

/* Moves `*text` past the scheme, if there is one. */
static bool take_scheme(const char **text, weft_proxy_kind *kind)
{
    size_t length = strcspn(*text, ":");
    *kind = WEFT_PROXY_HTTP;
    if (strncmp(*text + length, "://", 3) != 0)
        return true;
    for (size_t i = 0; i < sizeof schemes / sizeof *schemes; i++) {
        if (strlen(schemes[i].scheme) == length && strncasecmp(*text, schemes[i].scheme, length) == 0) {
            *kind = schemes[i].kind;
            *text += length + 3;
            return true;
        }
    }
    return false;
}

static int parse_as(const char *scheme, const char *rest, weft_url **url, const char **problem)
{
    char *text;
    if (asprintf(&text, "%s://%s", scheme, rest) < 0)
        return -ENOMEM;
    int err = weft_url_parse(text, NULL, 0, url, problem);
    free(text);
    return err && err != -ENOMEM ? -EINVAL : err;
}

/* A weft_url does not tell a default port from a written one, but only a written one is the same under both schemes. */
static int parse_address(setting *made, const char *rest, const char **problem)
{
    weft_url *as_https = NULL;
    int err = parse_as("http", rest, &made->url, problem);
    if (!err)
        err = parse_as("https", rest, &as_https, problem);
    if (err)
        return err;
    bool is_written = as_https->port == made->url->port;
    made->proxy.host = made->url->host;
    made->proxy.port = is_written || made->proxy.kind == WEFT_PROXY_HTTPS ? as_https->port : DEFAULT_PORT;
    weft_url_free(as_https);
    return 0;
}

static int parse_credentials(setting *made, const char **problem)
{
    const weft_url *url = made->url;
    if (!url->username.size && !url->password.size)
        return 0;
    char *user = made->credentials = malloc(url->username.size + url->password.size + 2);
    if (!user)
        return -ENOMEM;
    size_t user_size = weft_url_decode(url->username, user);
    char *password = user + user_size + 1;
    size_t password_size = weft_url_decode(url->password, password);
    made->proxy.user = user;
    made->proxy.password = password;
    *problem = "the user or the password holds a NUL";
    if (strlen(user) != user_size || strlen(password) != password_size)
        return -EINVAL;
    *problem = "SOCKS allows 255 bytes each for the user and the password";
    if (made->proxy.kind != WEFT_PROXY_HTTP && made->proxy.kind != WEFT_PROXY_HTTPS)
        return user_size > MAX_SOCKS_TEXT || password_size > MAX_SOCKS_TEXT ? -EINVAL : 0;

    size_t size = user_size + 1 + password_size;
    made->proxy.authorization = made->authorization = malloc(sizeof BASIC + (size + 2) / 3 * 4);
    if (!made->authorization)
        return -ENOMEM;
    user[user_size] = ':';
    EVP_EncodeBlock((unsigned char *)stpcpy(made->authorization, BASIC), (unsigned char *)user, (int)size);
    user[user_size] = '\0';
    return 0;
}

static int parse(setting *made, const char *text, const char **problem)
{
    text += strspn(text, " \t");
    *problem = "the scheme must be http, https, socks4, socks4a, socks5 or socks5h";
    if (!take_scheme(&text, &made->proxy.kind))
        return -EINVAL;
    made->proxy.resolves_names = made->proxy.kind != WEFT_PROXY_SOCKS4 && made->proxy.kind != WEFT_PROXY_SOCKS5;
    int err = parse_address(made, text, problem);
    return err ? err : parse_credentials(made, problem);
}

/* The first of the variables that is not empty, or NULL. */
static const char *first_set(const char *const variables[])
{
    for (; *variables; variables++) {
        const char *value = getenv(*variables);
        if (value && *value)
            return *variables;
    }
    return NULL;
}

static int choose(setting *made, const char *given, const char *const variables[], char *error)
{
    const char *variable = given ? NULL : first_set(variables);
    const char *text = variable ? getenv(variable) : given;
    const char *problem = "";
    int err = text && *text ? parse(made, text, &problem) : 0;
    if (err == -EINVAL && error)
        (void)snprintf(error, WEFT_PROXY_ERROR_SIZE, "%s: %s", variable ? variable : "the proxy", problem);
    return err;
}

int weft_proxies_new(const char *proxy, const char *no_proxy, char error[WEFT_PROXY_ERROR_SIZE], weft_proxies **proxies)
{
    /* HTTP_PROXY is left out: in a CGI program, a request's Proxy header sets it. */
    static const char *const for_http[] = {"http_proxy", "all_proxy", "ALL_PROXY", NULL};
    static const char *const for_https[] = {"https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY", NULL};
    static const char *const for_none[] = {"no_proxy", "NO_PROXY", NULL};
    *proxies = NULL;
    const char *variable = no_proxy ? NULL : first_set(for_none);
    no_proxy = variable ? getenv(variable) : no_proxy;
    if (no_proxy && strcmp(no_proxy, "*") == 0)
        proxy = "";
    weft_proxies *made = calloc(1, sizeof *made);
    if (!made)
        return -ENOMEM;
    made->no_proxy = strdup(no_proxy ? no_proxy : "");
    int err = made->no_proxy ? choose(&made->http, proxy, for_http, error) : -ENOMEM;
    if (!err)
        err = choose(&made->https, proxy, for_https, error);
    if (err)
        weft_proxies_free(made);
    else
        *proxies = made;
    return err;
}

static void free_setting(setting *made)
{
    weft_url_free(made->url);
    free(made->credentials);
    free(made->authorization);
}

void weft_proxies_free(weft_proxies *proxies)
{
    if (!proxies)
        return;
    free_setting(&proxies->http);
    free_setting(&proxies->https);
    free(proxies->no_proxy);
    free(proxies);
}

static bool range_matches(const char *entry, size_t length, const weft_ip *ip)
{
    char text[WEFT_ADDRESS_SIZE];
    weft_ip_range range;
    (void)snprintf(text, sizeof text, "%.*s", (int)length, entry);
    return weft_ip_range_parse(text, &range) == 0 && weft_ip_range_contains(&range, ip);
}

static bool domain_matches(const char *entry, size_t length, const char *host)
{
    if (entry[length - 1] == '.')
        length--;
    bool has_dot = length && entry[0] == '.';
    return weft__name_is_within(host, entry + has_dot, length - has_dot);
}

const weft_proxy *weft_proxies_choose(const weft_proxies *proxies, bool https, const char *host)
{
    const weft_proxy *proxy = https ? &proxies->https.proxy : &proxies->http.proxy;
    if (!proxy->host)
        return NULL;
    weft_ip ip;
    bool is_address = weft_ip_parse(host, &ip) == 0;
    for (const char *entry = proxies->no_proxy; *(entry += strspn(entry, SEPARATORS));) {
        size_t length = strcspn(entry, SEPARATORS);
        if (is_address ? range_matches(entry, length, &ip) : domain_matches(entry, length, host))
            return NULL;
        entry += length;
    }
    return proxy;
}
