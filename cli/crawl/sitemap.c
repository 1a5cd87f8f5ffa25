#include "crawl/sitemap.h"

#include "base/memory.h"

#include <expat.h>
#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

/* <urlset><url><loc>, or <sitemapindex><sitemap><loc>. Extensions put the <loc> of an image one level deeper. */
enum { ROOT_DEPTH = 1, LOC_DEPTH = 3, MAX_DEPTH = 32, CHUNK_SIZE = 64 * 1024 };

#define MALFORMED "malformed sitemap"
#define TOO_LARGE "sitemap over 50 MiB"

typedef struct {
    XML_Parser parser;
    references *found;
    bool is_sitemap, in_loc;
    int depth;
    strbuf loc;
} reader;

static bool is_named(const char *name, const char *wanted)
{
    const char *colon = strrchr(name, ':');
    return strcmp(colon ? colon + 1 : name, wanted) == 0;
}

static void on_start(void *arg, const char *name, const char **attributes)
{
    (void)attributes;
    reader *in = arg;
    if (++in->depth == ROOT_DEPTH) {
        in->found->are_sitemaps = is_named(name, "sitemapindex");
        in->is_sitemap = in->found->are_sitemaps || is_named(name, "urlset");
    }
    if (!in->is_sitemap || in->depth > MAX_DEPTH)
        XML_StopParser(in->parser, XML_FALSE);
    in->in_loc = in->depth == LOC_DEPTH && is_named(name, "loc");
    strbuf_resize(&in->loc, 0);
}

static void on_text(void *arg, const char *text, int length)
{
    reader *in = arg;
    if (in->in_loc)
        strbuf_add(&in->loc, text, (size_t)length);
}

static void on_end(void *arg, const char *name)
{
    (void)name;
    reader *in = arg;
    if (in->in_loc && in->loc.length)
        references_add(in->found, (strview){in->loc.data, in->loc.length});
    in->in_loc = false;
    in->depth--;
}

/* Only a document type's own declarations could define entities, so none is ever expanded. */
static void on_doctype(void *arg, const char *name, const char *system_id, const char *public_id, int has_declarations)
{
    (void)system_id, (void)public_id;
    reader *in = arg;
    if (!has_declarations)
        return;
    if (is_named(name, "urlset") || is_named(name, "sitemapindex"))
        references_fall_short(in->found, "sitemap that declares entities");
    XML_StopParser(in->parser, XML_FALSE);
}

/* Both return NULL, or why they stopped early. */

static const char *read_plain(reader *in, strview file)
{
    /* Templates often put a blank line before the XML declaration. */
    file = strview_trim(file);
    return XML_Parse(in->parser, file.data, (int)file.length, XML_TRUE) == XML_STATUS_OK ? NULL : MALFORMED;
}

static const char *read_gzipped(reader *in, strview file)
{
    z_stream stream = {.next_in = (const Bytef *)file.data, .avail_in = (uInt)file.length};
    allocated(inflateInit2(&stream, MAX_WBITS + 16) == Z_OK ? &stream : NULL);
    const char *problem = NULL;
    for (int code = Z_OK; code == Z_OK && !problem;) {
        stream.next_out = allocated(XML_GetBuffer(in->parser, CHUNK_SIZE));
        stream.avail_out = CHUNK_SIZE;
        code = inflate(&stream, Z_NO_FLUSH);
        if (XML_ParseBuffer(in->parser, CHUNK_SIZE - (int)stream.avail_out, code != Z_OK) != XML_STATUS_OK)
            problem = MALFORMED;
        else if (stream.total_out > MAX_SITEMAP_SIZE)
            problem = TOO_LARGE;
    }
    inflateEnd(&stream);
    return problem;
}

void sitemap_find_links(strview file, references *found)
{
    reader in = {.parser = allocated(XML_ParserCreate(NULL)), .found = found};
    XML_SetUserData(in.parser, &in);
    XML_SetElementHandler(in.parser, on_start, on_end);
    XML_SetCharacterDataHandler(in.parser, on_text);
    XML_SetStartDoctypeDeclHandler(in.parser, on_doctype);
    bool gzipped = file.length >= 2 && memcmp(file.data, "\x1f\x8b", 2) == 0;
    const char *problem = gzipped ? read_gzipped(&in, file) : read_plain(&in, file);
    if (in.is_sitemap && (problem || file.length > MAX_SITEMAP_SIZE))
        references_fall_short(found, file.length > MAX_SITEMAP_SIZE ? TOO_LARGE : problem);
    XML_ParserFree(in.parser);
    strbuf_free(&in.loc);
}
