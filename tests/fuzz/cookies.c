/* A cookie file, and then Set-Cookie headers from one site. No cookie reaches another, or breaks a header. */
#include "fuzz.h"

#include <stdio.h>
#include <sys/mman.h>
#include <weft/cookies.h>

static void load(weft_cookies *jar, strview bytes)
{
    char path[32];
    char error[WEFT_COOKIES_ERROR_SIZE] = "";
    int fd = memfd_create("cookies", 0);
    set_contents(fd, bytes);
    sprintf(path, "/proc/self/fd/%d", fd);
    assert(weft_cookies_load(jar, path, error) == 0 || strncmp(error, "line ", 5) == 0);
    close(fd);
}

static bool gets_cookies(weft_cookies *jar, const weft_url *url)
{
    char *header;
    assert(weft_cookies_get(jar, url, &header) == 0);
    bool found = header != NULL;
    assert(!found || !strpbrk(header, "\r\n"));
    free(header);
    return found;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const texts[] = {"https://b.co.uk/", "https://www.a.co.uk/x/y", "http://a.co.uk/"};
    weft_url *urls[3];
    for (int i = 0; i < 3; i++)
        assert(weft_url_parse(texts[i], NULL, 0, &urls[i], NULL) == 0);
    strview rest = {(const char *)data, size};
    weft_cookies *jar = weft_cookies_new(&(weft_cookies_options){.max_per_site = 4, .max_size = 1500});
    load(jar, next_part(&rest));
    bool stranger_had_cookies = gets_cookies(jar, urls[0]);
    while (rest.length) {
        strview part = next_part(&rest);
        char *header = strndup(part.data, part.length);
        weft_cookies_set(jar, urls[1 + part.length % 2], header);
        gets_cookies(jar, urls[1]);
        free(header);
    }
    assert(stranger_had_cookies || !gets_cookies(jar, urls[0]));
    weft_cookies_free(jar);
    for (int i = 0; i < 3; i++)
        weft_url_free(urls[i]);
    return 0;
}
