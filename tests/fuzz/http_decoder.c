/* The input is a Content-Encoding, a form feed, and the body. */
#include "../http/wire/model.h"
#include "fuzz.h"

enum { MOST = 64 * 1024 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    strview rest = {(const char *)data, size}, label = next_part(&rest);
    text encoding = {0}, whole = {0}, split = {0}, kept = {0};
    append(&encoding, label.data, label.length);
    weft__bytes body = {rest.data, rest.length};

    int whole_error = decode(NULL, encoding.data, WEFT__DECODE_ALL, body, WHOLE, MOST, &whole);
    int split_error = decode(NULL, encoding.data, WEFT__DECODE_ALL, body, 2 + size, MOST, &split);
    int kept_error = decode(NULL, encoding.data, WEFT__DECODE_KEEP_GZIP, body, 2 + size, MOST, &kept);
    if (!whole_error && !split_error)
        assert(same_bytes(bytes_of(&whole), bytes_of(&split)));

    /* libzstd judges a damaged frame by other checks when it has all of it at once. And with several layers, the split
     * decides whether damage just past the limit on trailing bytes is seen. */
    bool one_layer = !strchr(encoding.data, ',');
    if (one_layer && !strcasestr(encoding.data, "zstd")) {
        assert(!whole_error == !split_error);
        assert(whole_error == -E2BIG || kept_error == -E2BIG || !whole_error == !kept_error);
    }
    if (!whole_error && !kept_error && one_layer)
        assert(same_bytes(bytes_of(&kept), body) || same_bytes(bytes_of(&kept), bytes_of(&whole)));

    free(encoding.data);
    free(whole.data);
    free(split.data);
    free(kept.data);
    return 0;
}
