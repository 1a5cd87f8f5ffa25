/* A file that may be a sitemap, and then the inside of one, which is read whole and in pieces. */
#include "markup/sitemap.h"
#include "markup.h"

static uint64_t digest_of(const char *opening, strview file, size_t size)
{
    uint64_t digest = HASH_START;
    sitemap_reader *reader = sitemap_open(opening ? "charset=utf-8" : NULL, (link_sink){add_to_digest, &digest});
    if (opening)
        sitemap_push(reader, strview_of(opening));
    while (file.length && sitemap_push(reader, next_piece(&file, size)))
        continue;
    sitemap_result ending = sitemap_close(reader);
    assert(ending.form != SITEMAP_NONE || (ending.problem && digest == HASH_START));
    return hash_text(digest, ending.problem ? ending.problem : "");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const openings[] = {"<urlset>", "<urlset>", "<feed>", "http://localhost/\n"};
    strview file = {(const char *)data, size};
    digest_of(NULL, file, size);
    assert(digest_of(openings[size % 4], file, size) == digest_of(openings[size % 4], file, 1 + size % 23));
    return 0;
}
