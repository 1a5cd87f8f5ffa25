/* Most links are a plain path on the host of their page, which has been checked already. */
#include "crawl/link.h"

#include "base/memory.h"
#include "base/strbuf.h"

#include <ctype.h>
#include <string.h>

/* Nothing to escape, no scheme, host or query, and no segment that starts with a dot. */
static bool is_plain(const char *path)
{
    for (const char *at = path; *at; at++) {
        bool starts_segment = at == path || at[-1] == '/';
        if (!isalnum((unsigned char)*at) && *at != '-' && *at != '_' && (starts_segment || (*at != '.' && *at != '/')))
            return false;
    }
    return true;
}

/* The last slash before `end`, but never one before `root`. */
static const char *slash_before(const char *end, const char *root)
{
    return end > root ? memrchr(root, '/', (size_t)(end - root)) : root;
}

bool link_clean(const char *written, const clean_url *base, clean_url *url)
{
    const char *root = strchr(strstr(base->text, "//") + 2, '/');
    const char *path = written + (*written == '/');
    const char *folder = *written == '/' ? root : slash_before(root + strcspn(root, "?"), root);
    for (; strncmp(path, "../", 3) == 0; path += 3)
        folder = slash_before(folder, root);
    if (!*written || !is_plain(path) || strlen(base->text) + strlen(written) > URL_MAX_LENGTH)
        return url_clean(written, base->text, url);
    strbuf text = {0};
    strbuf_add(&text, base->text, (size_t)(folder + 1 - base->text));
    strbuf_add_string(&text, path);
    *url = (clean_url){.text = text.data, .host = copy_of(base->host)};
    return true;
}
