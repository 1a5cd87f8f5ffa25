#include "input/decoder.h"

#include "input/unpack.h"
#include "input/workbook.h"

#include <errno.h>
#include <string.h>

#define SIGNATURE_SIZE 4 /* enough for any byte-order mark */

static iconv_t open_converter(const char *encoding)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    return (intptr_t)converter == -1 ? NULL : converter;
}

bool decoder_knows(const char *encoding)
{
    iconv_t converter = *encoding ? open_converter(encoding) : NULL;
    if (converter)
        iconv_close(converter);
    return converter != NULL;
}

void decoder_open(list_decoder *decoder, const char *path, const input_options *options)
{
    *decoder = (list_decoder){.encoding = options->encoding ? options->encoding : "UTF-8",
                              .source = source_open(path, options)};
}

static bool has_signature(const strbuf *bytes, const char *signature)
{
    return strncmp(strbuf_string(bytes), signature, strlen(signature)) == 0;
}

/* A byte-order mark outranks --encoding, which may be meant for another list of the same command. */
static bool start(list_decoder *decoder)
{
    const strbuf *bytes = &decoder->bytes;
    if (has_signature(bytes, "\xEF\xBB\xBF") || workbook_description(decoder->source))
        decoder->encoding = "UTF-8";
    else if ((has_signature(bytes, "\xFF\xFE") && !strstr(decoder->encoding, "32")) || has_signature(bytes, "\xFE\xFF"))
        decoder->encoding = "UTF-16";
    decoder->converter = open_converter(decoder->encoding);
    return decoder->converter || source_fail(decoder->source, "iconv could not start");
}

/* Not inlined, so that the address of errno is not kept across a wait, which may move the fiber to another thread. */
__attribute__((noinline)) static void convert(list_decoder *decoder, strbuf *out)
{
    size_t unit = starts_with(decoder->encoding, "UTF") && strstr(decoder->encoding, "16") ? 2 : 1;
    char *from = decoder->bytes.data;
    size_t left = decoder->bytes.length;
    while (left > 0) {
        size_t room = 4 * left + 16;
        char *to = strbuf_room(out, room);
        int error = iconv(decoder->converter, &from, &left, &to, &room) == (size_t)-1 ? errno : 0;
        strbuf_resize(out, (size_t)(to - out->data));
        if (error == EINVAL && decoder->source->status != INPUT_END)
            break; /* the rest of the character is still to come */
        if (error == EINVAL || error == EILSEQ) {
            size_t skipped = left < unit ? left : unit;
            from += skipped;
            left -= skipped;
            strbuf_add_string(out, UNDECODABLE);
        }
    }
    strbuf_drop_front(&decoder->bytes, decoder->bytes.length - left);
}

/* Some converters hold a letter back in case an accent follows. */
static void finish(list_decoder *decoder, strbuf *out)
{
    size_t room = 16;
    char *to = strbuf_room(out, room);
    iconv(decoder->converter, NULL, NULL, &to, &room);
    strbuf_resize(out, (size_t)(to - out->data));
    decoder->finished = true;
}

bool decoder_read(list_decoder *decoder, strbuf *out, bool may_wait)
{
    strbuf *bytes = &decoder->bytes;
    if (!decoder->unpacked && !unpack(&decoder->source, may_wait))
        return false;
    decoder->unpacked = true;
    size_t start_of_new = bytes->length;
    bool more = source_read(decoder->source, bytes, may_wait);
    if (more && decoder->copy)
        strbuf_add(decoder->copy, bytes->data + start_of_new, bytes->length - start_of_new);
    if (!more && (decoder->source->status != INPUT_END || decoder->finished))
        return false;
    if (!decoder->converter) {
        if (more && bytes->length < SIGNATURE_SIZE && !memchr(bytes->data, '\n', bytes->length))
            return true;
        if (!start(decoder))
            return false;
    }
    convert(decoder, out);
    if (!more)
        finish(decoder, out);
    return true;
}

void decoder_close(list_decoder *decoder)
{
    if (decoder->converter)
        iconv_close(decoder->converter);
    strbuf_free(&decoder->bytes);
    source_close(decoder->source);
}
