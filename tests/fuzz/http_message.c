/* The input is an HTTP/1.1 message, with its head and its chunks. How it is split must make no difference, and the end
 * of a request must be where a lenient reader would see it too. */
#include "../http/wire/model.h"
#include "fuzz.h"

static void check_splits(weft__head_kind kind, weft__bytes wire)
{
    text whole = describe_message(kind, wire, WHOLE);
    text split = describe_message(kind, wire, wire.size % 2 ? BYTEWISE : wire.size);
    assert(same_bytes(bytes_of(&whole), bytes_of(&split)));
    free(whole.data);
    free(split.data);
}

/* How many bytes follow the body, or -1 if it has no proper end. */
static long left_after_body(const weft__head *head, weft__bytes input)
{
    weft__body body;
    weft__body_start(&body, head);
    for (weft__bytes piece; input.size && !weft__body_done(&body);)
        if (weft__body_parse(&body, &input, SIZE_MAX, &piece))
            return -1;
    return weft__body_done(&body) ? (long)input.size : -1;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    weft__bytes wire = {(const char *)data, size};
    check_splits(WEFT__REQUEST, wire);
    check_splits(WEFT__RESPONSE, wire);

    weft__head head = {0};
    weft__head_start(&head, WEFT__REQUEST, 0);
    if (weft__head_parse(&head, &wire) == 0) {
        long left = left_after_body(&head, wire);
        head.kind = WEFT__RESPONSE;
        assert(left < 0 || left == left_after_body(&head, wire));
    }
    weft__head_free(&head);
    return 0;
}
