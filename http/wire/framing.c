#include "wire/framing.h"

#include "ascii.h"
#include "wire/codec.h"
#include <string.h>

#define TOO_LONG UINT64_MAX

/* Reads the digits at `text`, and returns their end. A number above INT64_MAX becomes TOO_LONG. */
static const char *read_number(const char *text, uint64_t *number)
{
    for (*number = 0; is_digit(*text); text++) {
        uint64_t digit = (uint64_t)(*text - '0');
        *number = *number > (INT64_MAX - digit) / 10 ? TOO_LONG : *number * 10 + digit;
    }
    return text;
}

static bool wants_keep_alive(const weft__head *head)
{
    return !weft__fields_list(&head->fields, "Connection", "close") &&
           (head->minor > 0 || weft__fields_list(&head->fields, "Connection", "keep-alive"));
}

static const char *frame_encoded_request(weft__head *head)
{
    if (head->minor == 0)
        return "Transfer-Encoding in HTTP/1.0";
    if (weft__fields_get(&head->fields, "Content-Length"))
        return "both Transfer-Encoding and Content-Length";

    size_t index = 0, codings = 0, chunked = 0;
    const char *last = "";
    for (const char *list; (list = weft__fields_next(&head->fields, "Transfer-Encoding", &index));) {
        const char *comma = strrchr(list, ',');
        last = comma ? comma + 1 + strspn(comma + 1, " \t") : list;
        for (weft__bytes coding; weft__list_next(&list, &coding); codings++)
            chunked += weft__bytes_are(coding, "chunked");
    }
    if (chunked != 1 || !weft__bytes_are((weft__bytes){last, strlen(last)}, "chunked"))
        return "a Transfer-Encoding that does not end in a single chunked";
    if (codings > 1) {
        head->status = 501;
        return "a Transfer-Encoding other than chunked";
    }
    index = 0;
    if (weft__fields_next(&head->fields, "Transfer-Encoding", &index) != last)
        return "an empty item in Transfer-Encoding";
    head->framing = WEFT__FRAMING_CHUNKED;
    return NULL;
}

const char *weft__frame_request(weft__head *head)
{
    head->keep_alive = wants_keep_alive(head);
    if (weft__fields_get(&head->fields, "Transfer-Encoding"))
        return frame_encoded_request(head);

    size_t index = 0;
    const char *length = weft__fields_next(&head->fields, "Content-Length", &index);
    if (!length)
        return NULL;
    if (!*length || *read_number(length, &head->length) || head->length == TOO_LONG)
        return "an invalid Content-Length";
    return weft__fields_next(&head->fields, "Content-Length", &index) ? "more than one Content-Length" : NULL;
}

/* Takes "+5" and "5 bytes" for 5, but not "5e3" or "5 000", where that would cut the body short. */
static bool read_sloppy_length(weft__bytes text, uint64_t *length)
{
    const char *digits = text.data + (text.data[0] == '+');
    for (const char *rest = read_number(digits, length); rest < text.data + text.size; rest++)
        if (is_digit(*rest))
            return false;
    return is_digit(*digits);
}

/* A length may be repeated, in a list or in further fields. */
static const char *frame_by_length(weft__head *head)
{
    size_t index = 0;
    bool named = false, found = false;
    uint64_t agreed = TOO_LONG;
    for (const char *list; (list = weft__fields_next(&head->fields, "Content-Length", &index)); named = true) {
        for (weft__bytes item; weft__list_next(&list, &item); found = true) {
            uint64_t length;
            if (!read_sloppy_length(item, &length))
                return "an invalid Content-Length";
            if (found && length != agreed)
                return "Content-Lengths that differ";
            agreed = length;
        }
    }
    if (named && !found)
        return "an empty Content-Length";

    /* Some servers print an unknown length of -1 as an unsigned number. */
    if (agreed == TOO_LONG)
        head->framing = WEFT__FRAMING_CLOSE;
    else
        head->length = agreed;
    return NULL;
}

/* Unlike a label of Content-Encoding, an unknown one is refused here: ignoring it would leave framing in the body. */
static const char *frame_response_body(weft__head *head)
{
    size_t index = 0;
    bool chunked = false, compressed = false;
    for (const char *list; (list = weft__fields_next(&head->fields, "Transfer-Encoding", &index));) {
        for (weft__bytes coding; weft__list_next(&list, &coding);) {
            if (weft__bytes_are(coding, "chunked"))
                chunked = true;
            else if (weft__codec_find(coding))
                compressed = true;
            else if (!weft__bytes_are(coding, "identity"))
                return "an unknown Transfer-Encoding";
        }
    }
    if (!chunked && !compressed)
        return frame_by_length(head);
    head->framing = chunked ? WEFT__FRAMING_CHUNKED : WEFT__FRAMING_CLOSE;
    if (head->minor == 0 || weft__fields_get(&head->fields, "Content-Length"))
        head->keep_alive = false;
    return NULL;
}

const char *weft__frame_response(weft__head *head)
{
    head->keep_alive = wants_keep_alive(head);
    if (head->kind == WEFT__RESPONSE_TO_HEAD || head->status < 200 || head->status == 304)
        return NULL;

    const char *problem = frame_response_body(head);
    if (head->status == 204) {
        /* It has no body. If it announces one all the same, that must not be taken for the next response. */
        if (problem || head->length || head->framing == WEFT__FRAMING_CHUNKED)
            head->keep_alive = false;
        head->framing = WEFT__FRAMING_LENGTH;
        head->length = 0;
        return NULL;
    }
    if (head->framing == WEFT__FRAMING_CLOSE)
        head->keep_alive = false;
    return problem;
}
