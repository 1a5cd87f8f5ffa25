/* A base and a reference. Whatever is accepted is printable, and parses to itself. */
#include "fuzz.h"

#include <weft/url.h>

static void check(const weft_url *url)
{
    for (size_t i = 0; i < url->size; i++)
        assert(url->text[i] > ' ' && url->text[i] < 0x7F);
    weft_url *again;
    assert(weft_url_parse(url->text, NULL, 0, &again, NULL) == 0);
    assert(strcmp(url->text, again->text) == 0 && weft_url_same_origin(url, again));
    assert(url->host_is_address == again->host_is_address && url->path.data[0] == '/');
    assert(url->username.size == again->username.size && url->password.size == again->password.size);
    assert(url->authority.size == again->authority.size && url->path.size == again->path.size);
    assert(url->query.size == again->query.size && url->fragment.size == again->fragment.size);
    weft_url_free(again);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    strview rest = {(const char *)data, size};
    weft_url *urls[2] = {0};
    for (int i = 0; i < 2; i++) {
        strview part = next_part(&rest);
        char *text = strndup(part.data, part.length);
        if (weft_url_parse(text, urls[0], WEFT_URL_DROP_LINE_BREAKS, &urls[i], NULL) == 0)
            check(urls[i]);
        free(text);
    }
    weft_url_free(urls[0]);
    weft_url_free(urls[1]);
    return 0;
}
