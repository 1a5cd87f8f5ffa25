/* The parts are a --json template, a cell, and a Link header. */
#include "base/json.h"
#include "fuzz.h"
#include "input/request_template.h"
#include "paging/next_link.h"

static json_t *parsed(const char *text)
{
    return json_loads(text, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, NULL);
}

/* Whatever the cell holds, the body is JSON. */
static void fill(strview json, const char *cell)
{
    request_template pattern = {0};
    strbuf problem = {0};
    if (!request_template_parse(&pattern, &(input_options){.json = json})) {
        FOR_EACH (slot, pattern.slots)
            add_json_string(&slot->value, strview_of(cell));
        const char *data = request_template_fill(&pattern, &problem);
        json_t *members = data ? parsed(data) : NULL;
        json_t *body = data ? parsed(json_string_value(json_object_get(members, "body"))) : NULL;
        assert(body || problem.length);
        json_decref(body);
        json_decref(members);
    }
    request_template_free(&pattern);
    strbuf_free(&problem);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    strview rest = {(const char *)data, size};
    strbuf json = {0};
    strbuf cell = {0};
    strbuf links = {0};
    strbuf_set(&json, next_part(&rest));
    strbuf_set(&cell, next_part(&rest));
    fill((strview){json.data, json.length}, cell.data);
    free(next_in_links(strbuf_set(&links, rest)));
    free(url_with_cursor(links.data, "cursor", cell.data));
    free(body_with_cursor(json.data, "/a/0/b~1", "1"));
    strbuf_free(&json);
    strbuf_free(&cell);
    strbuf_free(&links);
    return 0;
}
