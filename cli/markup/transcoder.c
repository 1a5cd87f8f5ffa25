#include "markup/transcoder.h"

#include "markup/charset.h"
#include "markup/sniff.h"

#include <errno.h>
#include <string.h>

enum { PIECE_SIZE = 16 << 10 }; /* of output, so that memory does not grow with the input */

/* Adds up to a piece of `*bytes` to `text`. Returns false if only part of a character is left.
 * Not inlined, so that errno's address is not kept across on_text(), which may move the fiber to another thread. */
__attribute__((noinline)) static bool convert_piece(transcoder *self, strview *bytes, strbuf *text)
{
    char *from = (char *)bytes->data;
    size_t room = PIECE_SIZE;
    char *to = strbuf_room(text, room);
    int error = iconv(self->converter, &from, &bytes->length, &to, &room) == (size_t)-1 ? errno : 0;
    strbuf_resize(text, (size_t)(to - text->data));
    if (error == EILSEQ) {
        size_t unit = charset_is_unicode(self->charset) ? 2 : 1;
        unit = unit < bytes->length ? unit : bytes->length;
        from += unit;
        bytes->length -= unit;
        add_code_point(text, 0);
    }
    bytes->data = from;
    return error != EINVAL;
}

/* Returns what could not be passed on yet. */
static strview pass_on(transcoder *self, strview bytes)
{
    if (!self->has_started) {
        self->has_started = true;
        self->charset = sniff_charset(&bytes, self->charset, self->is_html);
        iconv_t converter =
            self->charset && strcmp(self->charset, "UTF-8") != 0 ? iconv_open("UTF-8", self->charset) : NULL;
        self->converter = (intptr_t)converter == -1 ? NULL : converter;
    }
    if (!self->converter) {
        self->on_text(self->arg, bytes);
        return (strview){bytes.data, 0};
    }
    strbuf text = {0};
    for (bool goes_on = true; goes_on && bytes.length; strbuf_resize(&text, 0)) {
        goes_on = convert_piece(self, &bytes, &text);
        self->on_text(self->arg, (strview){strbuf_string(&text), text.length});
    }
    strbuf_free(&text);
    return bytes;
}

void transcoder_push(transcoder *self, strview bytes)
{
    strbuf *unread = &self->unread;
    size_t wanted = self->charset ? BOM_SIZE : SNIFF_SIZE;
    if (bytes.length == 0)
        return;
    if (unread->length == 0 && (self->has_started || bytes.length >= wanted)) {
        strbuf_set(unread, pass_on(self, bytes));
        return;
    }
    strbuf_add(unread, bytes.data, bytes.length);
    if (self->has_started || unread->length >= wanted)
        strbuf_drop_front(unread, unread->length - pass_on(self, (strview){unread->data, unread->length}).length);
}

void transcoder_end(transcoder *self)
{
    if (self->unread.length)
        pass_on(self, (strview){self->unread.data, self->unread.length});
    strbuf_free(&self->unread);
    if (!self->converter)
        return;
    /* Some converters hold a letter back in case an accent follows. */
    char letter[16];
    char *end = letter;
    iconv(self->converter, NULL, NULL, &end, &(size_t){sizeof letter});
    self->on_text(self->arg, (strview){letter, (size_t)(end - letter)});
    iconv_close(self->converter);
}

static void gather(void *text, strview more)
{
    strbuf_add(text, more.data, more.length);
}

const char *transcode(strview bytes, const char *content_type, strbuf *text)
{
    transcoder whole = {
        .on_text = gather, .arg = text, .charset = content_type ? charset_of_type(strview_of(content_type)) : NULL};
    transcoder_push(&whole, bytes);
    transcoder_end(&whole);
    return whole.charset;
}
