#include "save/own_files.h"

#include "base/memory.h"
#include "save/saved_body.h"

#include <stdlib.h>

/* The last parts of the names are compared first, which spares nearly every row the system calls. */
static bool is_file(const char *path, const char *own, const char *suffix)
{
    if (!own || !starts_with(basename(path), basename(own)))
        return false;
    char *whole = formatted("%s%s", own, suffix);
    bool is_same = same_file(path, whole);
    free(whole);
    return is_same;
}

static bool is_any_file(const char *path, const text_list *own)
{
    for (size_t i = 0; i < own->count; i++)
        if (is_file(path, own->items[i], ""))
            return true;
    return false;
}

bool would_replace_own_file(const settings *settings, const json_t *data)
{
    if (!json_object_get(data, "name"))
        return false;
    char *path = saved_body_path(NULL, data);
    bool found = is_file(path, settings->db, "") || is_file(path, settings->db, "-wal") ||
                 is_file(path, settings->db, "-shm") || is_file(path, settings->output, "") ||
                 is_file(path, settings->cacert, "") || is_file(path, settings->cookies, "") ||
                 is_any_file(path, &settings->sources) || is_any_file(path, &settings->input_files);
    free(path);
    return found;
}
