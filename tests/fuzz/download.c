/* The input is a header of an answer, or a cell that names a file or gives its checksum. */
#include "fuzz.h"
#include "http/validators.h"
#include "input/file_columns.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    byte_range range;
    if (parse_content_range(text, &range))
        assert(range.start >= 0 && range.start < range.end && range.end <= range.total);
    if (strong_validator(text, NULL, NULL))
        assert(text[0] == '"' && !strpbrk(text, "\r\n"));

    strbuf scratch = {0};
    if (add_checksum(&scratch, text))
        assert(scratch.length >= 32 && strspn(scratch.data, "0123456789abcdef") == scratch.length);
    strbuf_resize(&scratch, 0);
    strbuf_printf(&scratch, "/%s/", text);
    if (!file_name_problem(text))
        assert(!strstr(scratch.data, "/../") && !strstr(scratch.data, "//") && !strchr(text, '\n'));
    strbuf_free(&scratch);
    free(text);
    return 0;
}
