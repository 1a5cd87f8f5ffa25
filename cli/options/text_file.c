#include "options/text_file.h"

#include "base/file.h"
#include "base/json.h"
#include "markup/transcoder.h"

#include <weft/error.h>

const char *text_file_read(strbuf *text, const char *path, bool must_be_utf8)
{
    strbuf bytes = {0};
    int err = read_file(&bytes, path);
    strbuf_room(text, 0);
    transcode((strview){bytes.data, bytes.length}, "charset=utf-8", text);
    strbuf_free(&bytes);
    if (err)
        return weft_strerror(err);
    if (strlen(text->data) != text->length)
        return "it has a NUL byte, so it is not text";
    return must_be_utf8 && !is_utf8(strview_of(text->data)) ? "it is not text in UTF-8; save it in that encoding"
                                                            : NULL;
}

strview text_file_next_line(const char **rest)
{
    strview line = {*rest, strcspn(*rest, "\r\n")};
    *rest += line.length;
    *rest += **rest == '\r';
    *rest += **rest == '\n';
    return strview_trim(line);
}
