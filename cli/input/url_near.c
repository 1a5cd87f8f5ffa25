/* Most URLs are a plain path on a host that has just been checked: that of their page, or of the row before. */
#include "input/url.h"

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

static const char *root_of(const clean_url *url)
{
    return strchr(strstr(url->text, "//") + 2, '/');
}

/* `folder` is a slash in the text of `known`. */
static bool join(const clean_url *known, const char *folder, const char *path, clean_url *url)
{
    size_t kept = (size_t)(folder + 1 - known->text);
    if (kept + strlen(path) > URL_MAX_LENGTH || !is_plain(path))
        return false;
    strbuf text = {0};
    strbuf_add(&text, known->text, kept);
    strbuf_add_string(&text, path);
    *url = (clean_url){.text = text.data, .host = copy_of(known->host)};
    return true;
}

bool url_clean_link(const char *written, const clean_url *base, clean_url *url)
{
    if (!*written || strlen(base->text) + strlen(written) > URL_MAX_LENGTH)
        return url_clean(written, base->text, url);
    const char *root = root_of(base);
    const char *path = written + (*written == '/');
    const char *folder = *written == '/' ? root : slash_before(root + strcspn(root, "?"), root);
    for (; strncmp(path, "../", 3) == 0; path += 3)
        folder = slash_before(folder, root);
    return join(base, folder, path, url) || url_clean(written, base->text, url);
}

bool url_clean_next(const char *given, clean_url *url)
{
    clean_url previous = *url;
    const char *root = previous.text ? root_of(&previous) : NULL;
    size_t origin = root ? (size_t)(root + 1 - previous.text) : 0;
    bool is_near = root && strncmp(given, previous.text, origin) == 0;
    bool is_valid = (is_near && join(&previous, root, given + origin, url)) || url_clean(given, NULL, url);
    url_free(&previous);
    return is_valid;
}
