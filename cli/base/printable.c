#include "base/printable.h"

#include "base/secret.h"

void strbuf_add_printable(strbuf *buffer, const char *string, size_t limit)
{
    strbuf masked = {0};
    string = mask_passwords(string, &masked);
    strview shown = strview_cut(strview_of(string), limit);
    const unsigned char *bytes = (const unsigned char *)string;
    for (size_t i = 0; i < shown.length; i++) {
        bool c1_control = bytes[i] == 0xC2 && bytes[i + 1] >= 0x80 && bytes[i + 1] < 0xA0;
        i += c1_control;
        if (c1_control || bytes[i] < ' ' || bytes[i] == 0x7F)
            strbuf_printf(buffer, "\\x%02x", bytes[i]);
        else
            strbuf_add(buffer, string + i, 1);
    }
    strbuf_add_string(buffer, string[shown.length] ? "..." : "");
    strbuf_free(&masked);
}
