/* Classes and cases of ASCII characters. Unlike <ctype.h>, these ignore the locale. */
#ifndef WEFT_HTTP_ASCII_H
#define WEFT_HTTP_ASCII_H

#include <stdbool.h>

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/** The value of a hexadecimal digit, or 16. */
static inline unsigned hex_value(char digit)
{
    unsigned letter = ((unsigned char)digit | 0x20u) - 'a';
    return digit >= '0' && digit <= '9' ? (unsigned)(digit - '0') : letter < 6 ? letter + 10 : 16;
}

static inline char ascii_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

#endif
