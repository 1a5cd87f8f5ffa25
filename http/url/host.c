#include "url/host.h"

#include "ascii.h"

#include <arpa/inet.h>
#include <errno.h>
#include <idn2.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* inet_ntop() would write some addresses with dots, which the standard never does. */
static int write_ipv6(const uint8_t bytes[16], char *out)
{
    int gap = -1; /* the first of the longest runs of two or more zero groups */
    int gap_size = 1;
    for (int group = 0, run = 0; group < 8; group++) {
        run = bytes[2 * group] || bytes[2 * group + 1] ? 0 : run + 1;
        if (run > gap_size) {
            gap = group + 1 - run;
            gap_size = run;
        }
    }
    char *at = stpcpy(out, "[");
    for (int group = 0; group < 8; group++) {
        if (group == gap) {
            at = stpcpy(at, group ? ":" : "::");
            group += gap_size - 1;
        } else {
            at += sprintf(at, group < 7 ? "%x:" : "%x", bytes[2 * group] << 8 | bytes[2 * group + 1]);
        }
    }
    return (int)(stpcpy(at, "]") - out);
}

static int normalize_ipv6(weft_url_part written, char *out)
{
    char text[INET6_ADDRSTRLEN] = {0};
    uint8_t bytes[16];
    if (written.data[written.size - 1] != ']' || written.size - 2 >= sizeof text)
        return -EINVAL;
    memcpy(text, written.data + 1, written.size - 2);
    return inet_pton(AF_INET6, text, bytes) == 1 ? write_ipv6(bytes, out) : -EINVAL;
}

/* Reads a decimal, octal or hexadecimal number up to a dot or the end, and returns that place, or NULL. A number past
 * 32 bits stays past them. */
static const char *read_number(const char *at, uint64_t *number)
{
    if (!is_digit(*at))
        return NULL;
    unsigned radix = at[0] != '0' ? 10 : at[1] == 'x' ? 16 : 8;
    at += radix == 16 ? 2 : 0;
    for (*number = 0; *at && *at != '.'; at++) {
        if (hex_value(*at) >= radix)
            return NULL;
        if (*number <= UINT32_MAX)
            *number = *number * radix + hex_value(*at);
    }
    return at;
}

static bool ends_in_number(const char *name, size_t size)
{
    const char *end = name + size - (name[size - 1] == '.');
    const char *label = end;
    while (label > name && label[-1] != '.')
        label--;
    uint64_t number;
    return is_digit(*label) && (read_number(label, &number) || label + strspn(label, "0123456789") == end);
}

/* Up to four numbers, of which the last fills the bytes that remain: 127.1 is 127.0.0.1. */
static int normalize_ipv4(char *name)
{
    uint64_t address = 0;
    const char *at = name;
    for (int bits_left = 32;; bits_left -= 8) {
        uint64_t number;
        if (!bits_left || !(at = read_number(at, &number)))
            return -EINVAL;
        bool is_last = !*at || !*++at;
        if (number >> (is_last ? bits_left : 8))
            return -EINVAL;
        address |= is_last ? number : number << (bits_left - 8);
        if (is_last)
            break;
    }
    char *out = name;
    for (int shift = 24; shift >= 0; shift -= 8) {
        unsigned byte = address >> shift & 0xFF;
        if (byte >= 100)
            *out++ = '0' + byte / 100;
        if (byte >= 10)
            *out++ = '0' + byte / 10 % 10;
        *out++ = '0' + byte % 10;
        *out++ = shift ? '.' : '\0';
    }
    return (int)(out - 1 - name);
}

static bool is_ascii(const char *text, size_t size)
{
    unsigned char all = 0;
    for (size_t i = 0; i < size; i++)
        all |= (unsigned char)text[i];
    return all < 0x80;
}

/* libidn2 allows symbols, such as emoji, only under the transitional rules. Those change four characters (sharp s,
 * final sigma and the two joiners) and so would name another host. */
static int label_to_ascii(const char *label, char **ascii)
{
    int code = idn2_to_ascii_8z(label, ascii, IDN2_NFC_INPUT | IDN2_NONTRANSITIONAL);
    if (code != IDN2_OK && !strstr(label, "\u00DF") && !strstr(label, "\u03C2") && !strstr(label, "\u200C") &&
        !strstr(label, "\u200D"))
        code = idn2_to_ascii_8z(label, ascii, IDN2_NFC_INPUT | IDN2_TRANSITIONAL);
    return code == IDN2_OK ? 0 : code == IDN2_MALLOC ? -ENOMEM : -EINVAL;
}

/* Label by label, because libidn2 refuses ASCII labels that browsers take, such as "ab--c". */
static int name_to_ascii(char *name)
{
    char result[HOST_MAX_GROWTH];
    size_t size = 0;
    for (char *rest = name; rest;) {
        char *label = strsep(&rest, ".");
        char *converted = NULL;
        int error = is_ascii(label, strlen(label)) ? 0 : label_to_ascii(label, &converted);
        if (error)
            return error;
        size +=
            (size_t)snprintf(result + size, sizeof result - size, rest ? "%s." : "%s", converted ? converted : label);
        idn2_free(converted);
        if (size >= sizeof result)
            return -EINVAL;
    }
    memcpy(name, result, size + 1);
    return (int)size;
}

static bool is_forbidden(char c)
{
    static const bool forbidden[128] = {['#'] = 1, ['%'] = 1, ['/'] = 1,  [':'] = 1, ['<'] = 1, ['>'] = 1, ['?'] = 1,
                                        ['@'] = 1, ['['] = 1, ['\\'] = 1, [']'] = 1, ['^'] = 1, ['|'] = 1};
    unsigned char byte = (unsigned char)c;
    return byte <= ' ' || byte >= 0x7F || forbidden[byte];
}

int weft__url_host(weft_url_part written, char *out, bool *is_address)
{
    *is_address = written.data[0] == '[';
    if (*is_address)
        return normalize_ipv6(written, out);

    int size = (int)weft_url_decode(written, out);
    if (!is_ascii(out, (size_t)size))
        size = strlen(out) == (size_t)size ? name_to_ascii(out) : -EINVAL;
    if (size <= 0)
        return size ? size : -EINVAL;
    for (int i = 0; i < size; i++) {
        if (is_forbidden(out[i]))
            return -EINVAL;
        if (out[i] >= 'A' && out[i] <= 'Z')
            out[i] += 'a' - 'A';
    }
    *is_address = ends_in_number(out, (size_t)size);
    return *is_address ? normalize_ipv4(out) : size;
}
