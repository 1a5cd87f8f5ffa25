#include "http/revalidate.h"

#include "base/memory.h"
#include "http/validators.h"
#include "save/expect.h"
#include "save/saved_body.h"

#include <stdlib.h>
#include <sys/stat.h>

static bool has_file(const hop *hop, const json_t *old)
{
    char *path = saved_body_path(hop->first_url, hop->data);
    const char *recorded = json_string_value(json_object_get(old, "path"));
    struct stat status;
    bool found = recorded && same_file(recorded, path) && stat(path, &status) == 0 &&
                 status.st_size == json_integer_value(json_object_get(old, "bytes"));
    free(path);
    return found;
}

static bool is_complete(const settings *settings, const hop *hop, const json_t *old)
{
    return (!settings->save || has_file(hop, old)) &&
           (!settings->keep_body || json_is_true(json_object_get(old, "has_body"))) &&
           type_is_expected(settings->expected_types, json_string_value(json_object_get(old, "content_type")));
}

conditions conditions_for(const settings *settings, const hop *hop)
{
    const json_t *old = json_object_get(hop->data, "old");
    if (!old)
        return (conditions){0};
    const char *url = json_string_value(json_object_get(old, "final_url"));
    const char *etag = json_string_value(json_object_get(old, "etag"));
    const char *date = json_string_value(json_object_get(old, "last_modified"));
    if (!url || !is_same_resource(url, hop->url, etag) || !is_complete(settings, hop, old))
        return (conditions){0};
    bool has_date = validator_is_usable(date) && is_same_resource(url, hop->url, false);
    return (conditions){{validator_is_usable(etag) ? formatted("If-None-Match: %s", etag) : NULL,
                         has_date ? formatted("If-Modified-Since: %s", date) : NULL}};
}

const char *type_lost_to_html(const settings *settings, const hop *hop, const char *type)
{
    const json_t *old = json_object_get(hop->data, "old");
    const char *old_type = json_string_value(json_object_get(old, "content_type"));
    bool has_data = json_is_string(json_object_get(old, "path")) || json_is_true(json_object_get(old, "has_body"));
    return has_data && !settings->expected_types && type_is_html(type) && !type_is_html(old_type) ? old_type : NULL;
}
