/* The parts are a path, and a robots.txt. */
#include "crawl/robots.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    strview text = {(const char *)data, size};
    strview path = next_part(&text);
    references sitemaps = {0};
    robots *rules = robots_parse(text, "weft/1.0", &sitemaps);
    assert(robots_delay(rules) >= 0);
    assert(robots_allow(rules, "http://localhost/robots.txt"));

    strbuf url = {0};
    strbuf_add(&url, "http://localhost/", strlen("http://localhost/"));
    for (size_t i = 0; i < path.length; i++)
        if (path.data[i] > ' ' && path.data[i] < 0x7F)
            strbuf_add(&url, &path.data[i], 1);
    robots_allow(rules, url.data);

    strbuf_free(&url);
    robots_free(rules);
    references_free(&sitemaps);
    return 0;
}
