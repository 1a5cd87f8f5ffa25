#include "markup/charset.h"

#include "base/json.h"
#include "base/memory.h"

#include <ctype.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>

#define SPACES " \t\n\f\r"

enum { REPLACEMENT_CHARACTER = 0xFFFD, MAX_LABEL = 32 };

/* The labels are in lower case, with only their letters and digits. Many name a subset of the charset that is used. */
static const struct {
    const char *charset, *labels;
} charsets[] = {
    {"UTF-8", " utf8 unicode11utf8 unicode20utf8 xunicode20utf8 "},
    {"UTF-16LE", " utf16 utf16le unicode unicodefeff csunicode ucs2 iso10646ucs2 "},
    {"UTF-16BE", " utf16be unicodefffe "},
    {"CP1252", " windows1252 cp1252 xcp1252 iso88591 iso885911987 latin1 l1 csisolatin1 isoir100 cp819 ibm819 ascii"
               " usascii ansix341968 xuserdefined "},
    {"CP1250", " windows1250 cp1250 xcp1250 "},
    {"CP1251", " windows1251 cp1251 xcp1251 "},
    {"CP1253", " windows1253 cp1253 xcp1253 "},
    {"CP1254", " windows1254 cp1254 xcp1254 iso88599 iso885991989 latin5 l5 csisolatin5 isoir148 "},
    {"CP1255", " windows1255 cp1255 xcp1255 "},
    {"CP1256", " windows1256 cp1256 xcp1256 "},
    {"CP1257", " windows1257 cp1257 xcp1257 "},
    {"CP1258", " windows1258 cp1258 xcp1258 "},
    {"CP874", " windows874 dos874 iso885911 tis620 "},
    {"IBM866", " ibm866 866 cp866 csibm866 "},
    {"ISO-8859-2", " iso88592 iso885921987 latin2 l2 csisolatin2 isoir101 "},
    {"ISO-8859-3", " iso88593 iso885931988 latin3 l3 csisolatin3 isoir109 "},
    {"ISO-8859-4", " iso88594 iso885941988 latin4 l4 csisolatin4 isoir110 "},
    {"ISO-8859-5", " iso88595 iso885951988 cyrillic csisolatincyrillic isoir144 "},
    {"ISO-8859-6", " iso88596 iso885961987 iso88596e iso88596i csiso88596e csiso88596i arabic csisolatinarabic"
                   " asmo708 ecma114 isoir127 "},
    {"ISO-8859-7", " iso88597 iso885971987 greek greek8 csisolatingreek ecma118 elot928 isoir126 suneugreek "},
    {"ISO-8859-8", " iso88598 iso885981988 iso88598e iso88598i csiso88598e csiso88598i hebrew csisolatinhebrew"
                   " isoir138 visual logical "},
    {"ISO-8859-10", " iso885910 latin6 l6 csisolatin6 isoir157 "},
    {"ISO-8859-13", " iso885913 "},
    {"ISO-8859-14", " iso885914 "},
    {"ISO-8859-15", " iso885915 l9 csisolatin9 "},
    {"ISO-8859-16", " iso885916 "},
    {"KOI8-R", " koi8r koi8 koi cskoi8r "},
    {"KOI8-U", " koi8u koi8ru "},
    {"MACINTOSH", " macintosh mac csmacintosh xmacroman "},
    {"MAC-CYRILLIC", " xmaccyrillic xmacukrainian "},
    {"GB18030", " gb18030 gbk xgbk gb2312 gb231280 csgb2312 chinese csiso58gb231280 isoir58 "},
    {"BIG5-HKSCS", " big5 big5hkscs cnbig5 csbig5 xxbig5 "},
    {"EUC-JP-MS", " eucjp xeucjp cseucpkdfmtjapanese "},
    {"ISO-2022-JP", " iso2022jp csiso2022jp "},
    {"CP932", " shiftjis sjis xsjis csshiftjis ms932 mskanji windows31j "},
    {"CP949", " euckr cseuckr windows949 korean ksc5601 ksc56011987 ksc56011989 csksc56011987 isoir149 "},
};

const char *charset_of_label(strview label)
{
    char word[MAX_LABEL + sizeof "  "] = " ";
    size_t length = 1;
    for (size_t i = 0; i < label.length && length <= MAX_LABEL; i++)
        if (isalnum((unsigned char)label.data[i]))
            word[length++] = (char)tolower((unsigned char)label.data[i]);
    word[length] = ' ';
    for (size_t i = 0; length > 1 && i < COUNT_OF(charsets); i++)
        if (strstr(charsets[i].labels, word))
            return charsets[i].charset;
    return NULL;
}

const char *charset_of_type(strview content_type)
{
    char *type = allocated(strndup(content_type.length ? content_type.data : "", content_type.length));
    const char *at = strcasestr(type, "charset");
    at = at ? at + strlen("charset") : "";
    at += strspn(at, SPACES "=\"'");
    const char *charset = charset_of_label((strview){at, strcspn(at, SPACES "\"';,")});
    free(type);
    return charset;
}

bool charset_is_unicode(const char *charset)
{
    return !charset || starts_with(charset, "UTF");
}

void add_code_point(strbuf *to, uint32_t code)
{
    static const unsigned char first_bytes[] = {0, 0xC0, 0xE0, 0xF0};
    if (code == 0 || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF))
        code = REPLACEMENT_CHARACTER;
    size_t more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    char bytes[4];
    for (size_t i = more; i > 0; i--, code >>= 6)
        bytes[i] = (char)(0x80 | (code & 0x3F));
    bytes[0] = (char)(first_bytes[more] | code);
    strbuf_add(to, bytes, more + 1);
}

void add_windows_1252(strbuf *to, unsigned char byte)
{
    static const uint16_t from_0x80[] = u"€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8DŽ\x8F\x90‘’“”•–—˜™š›œ\x9DžŸ";
    add_code_point(to, byte >= 0x80 && byte < 0xA0 ? from_0x80[byte - 0x80] : byte);
}

static bool is_ascii(strview text)
{
    size_t length = 0;
    while (length < text.length && text.data[length] && !(text.data[length] & 0x80))
        length++;
    return length == text.length;
}

/* The first character of `text`, going by its first byte. */
static strview first_character(const char *text, const char *end)
{
    unsigned char byte = (unsigned char)*text;
    size_t length = 1 + (byte >= 0xC0) + (byte >= 0xE0) + (byte >= 0xF0);
    return (strview){text, length <= (size_t)(end - text) ? length : 1};
}

strview charset_repair(const char *charset, strview text, strbuf *scratch)
{
    if (is_ascii(text))
        return text;
    bool falls_back = !charset && !is_utf8(text);
    strbuf_resize(scratch, 0);
    for (const char *at = text.data, *end = at + text.length; at < end;) {
        strview character = first_character(at, end);
        bool is_valid = !falls_back && *at && is_utf8(character);
        if (is_valid)
            strbuf_add(scratch, at, character.length);
        else
            add_windows_1252(scratch, falls_back ? (unsigned char)*at : 0);
        at += is_valid ? character.length : 1;
    }
    return (strview){scratch->data, scratch->length};
}

static uint32_t code_point_of(strview character)
{
    uint32_t code = (unsigned char)character.data[0] & (0xFFU >> character.length);
    for (size_t i = 1; i < character.length; i++)
        code = code << 6 | (character.data[i] & 0x3F);
    return code;
}

/* Adds UTF-8 in the converter's charset, and escapes the bytes that a query cannot have. */
static void add_converted(strbuf *to, iconv_t converter, strview text)
{
    char *from = (char *)text.data;
    while (text.length) {
        char bytes[64];
        char *end = bytes;
        size_t room = sizeof bytes / 2;
        const char *before = from;
        iconv(converter, &from, &text.length, &end, &room);
        room = sizeof bytes / 2;
        if (from == before || !text.length)
            iconv(converter, NULL, NULL, &end, &room);
        for (const char *at = bytes; at < end; at++) {
            if (*at & 0x80 || *at == '#' || *at == '\033')
                strbuf_add_percent_encoded(to, *at);
            else
                strbuf_add(to, at, 1);
        }
        if (from == before) { /* The charset lacks it, so it goes as "&#233;". */
            strview character = first_character(from, from + text.length);
            strbuf_printf(to, "%%26%%23%u%%3B", code_point_of(character));
            from += character.length;
            text.length -= character.length;
        }
    }
}

strview charset_encode_query(const char *charset, strview url, strbuf *scratch)
{
    if (charset_is_unicode(charset) || is_ascii(url))
        return url;
    const char *end = url.data + url.length;
    const char *fragment = memchr(url.data, '#', url.length);
    fragment = fragment ? fragment : end;
    const char *query = memchr(url.data, '?', (size_t)(fragment - url.data));
    iconv_t converter = query ? iconv_open(charset, "UTF-8") : NULL;
    if (!query || (intptr_t)converter == -1)
        return url;
    strbuf_set(scratch, (strview){url.data, (size_t)(query - url.data)});
    add_converted(scratch, converter, (strview){query, (size_t)(fragment - query)});
    strbuf_add(scratch, fragment, (size_t)(end - fragment));
    iconv_close(converter);
    return (strview){scratch->data, scratch->length};
}
