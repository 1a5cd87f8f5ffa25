#include "input/unpack.h"

#include "base/memory.h"
#include "input/compressed.h"
#include "input/gzip.h"
#include "input/zip_source.h"

#include <ctype.h>
#include <string.h>

/* An archive can hold itself, so there has to be a limit. */
#define MAX_LAYERS 4

#define TAR_SIGNATURE_OFFSET 257

/* In a signature, '?' stands for any byte, and '^' for a control character that text does not have. */
static const struct {
    const char *signature;
    const char *extension;
    list_source *(*open)(list_source *inner);
    const char *advice; /* if it cannot be opened */
} kinds[] = {
    {"\x1F\x8B", ".gz", gzip_open, NULL},
    {"\xFD\x37zXZ", ".xz", xz_open, NULL},
    {"\x28\xB5\x2F\xFD", ".zst", zstd_open, NULL},
    {"?\x2A\x4D\x18", ".zstd", zstd_open, NULL}, /* a skippable frame, as pzstd starts with */
    {"BZh?1AY&", ".bz2", bzip2_open, NULL},
    {"BZh?\x17", NULL, bzip2_open, NULL}, /* an empty stream */
    {"PK\x03\x04", ".zip", zip_open, NULL},
    {"PK^^", ".xlsx", zip_open, NULL},
    {"\xD0\xCF\x11\xE0", NULL, NULL,
     "this is an old workbook (.xls), one with a password, or another Office file; save the sheet as .xlsx or CSV"},
    {"PAR1^", NULL, NULL,
     "this is a Parquet file; convert it to CSV or JSON Lines, as this does: "
     "duckdb -c \"COPY (FROM read_parquet('FILE')) TO '/dev/stdout' (FORMAT json)\" | weft fetch -"},
    {"7z\xBC\xAF", NULL, NULL, "this is a 7-Zip archive; unpack it, or pipe the list in through 7z x -so"},
    {"Rar!^", NULL, NULL, "this is a RAR archive; unpack it"},
    {"\x04\x22\x4D\x18", NULL, NULL, "this is compressed with lz4; unpack it, or pipe it in through lz4cat"},
    {"%PDF", NULL, NULL, "this is a PDF document, not a list; save the URLs as text or CSV"},
    {"{\\rt", NULL, NULL, "this is rich text (RTF); save it as plain text"},
    {"\x89PNG", NULL, NULL, "this is an image, not a list"},
};

typedef enum { MATCH_NONE, MATCH_SO_FAR, MATCH_WHOLE } signature_match;

static signature_match match(const strbuf *head, const char *signature)
{
    for (size_t i = 0; signature[i]; i++) {
        if (i == head->length)
            return MATCH_SO_FAR;
        unsigned char byte = (unsigned char)head->data[i];
        bool fits = byte == (unsigned char)signature[i];
        if (signature[i] == '?')
            fits = byte != '\n' && byte != '\r'; /* or a short first line would be held back */
        else if (signature[i] == '^')
            fits = byte < ' ' && !isspace(byte);
        if (!fits)
            return MATCH_NONE;
    }
    return MATCH_WHOLE;
}

static bool has_extension(const char *name, const char *extension)
{
    const char *dot = strrchr(name, '.');
    return dot && extension && strview_is(strview_of(dot), extension);
}

/* Sets `*kind` to the one that matches best. While that is uncertain, it is one that the name suggests, if any is. */
static signature_match identify(const list_source *source, size_t *kind)
{
    signature_match best = MATCH_NONE;
    for (size_t i = 0; i < COUNT_OF(kinds) && best != MATCH_WHOLE; i++) {
        signature_match found = match(&source->head, kinds[i].signature);
        if (found > best || (found == best && has_extension(source->name, kinds[i].extension))) {
            best = found;
            *kind = i;
        }
    }
    return best;
}

/* "list.csv.gz" holds "list.csv". A list that a browser has unpacked on its way may keep the longer name. */
static void drop_extensions(char *name)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (has_extension(name, kinds[i].extension)) {
            *strrchr(name, '.') = '\0';
            drop_extensions(name);
        }
    }
}

/* Fails with `advice`. The file's name replaces "FILE" in it, unless a shell would need that name quoted. */
static bool refuse(list_source *source, const char *advice)
{
    const char *place = strstr(advice, "FILE");
    bool is_plain = !source->inner && strcmp(source->name, "-") != 0;
    for (const char *at = source->name; *at; at++)
        is_plain &= isalnum((unsigned char)*at) || strchr(" +,-./=_", *at);
    if (!place || !is_plain)
        return source_fail(source, "%s", advice);
    return source_fail(source, "%.*s%s%s", (int)(place - advice), advice, source->name, place + strlen("FILE"));
}

static bool is_tar(const strbuf *head)
{
    return head->length > TAR_SIGNATURE_OFFSET && head->data[TAR_SIGNATURE_OFFSET - 1] == '\0' &&
           starts_with(head->data + TAR_SIGNATURE_OFFSET, "ustar");
}

static size_t count_layers(const list_source *source)
{
    return source->inner ? 1 + count_layers(source->inner) : 0;
}

bool unpack(list_source **outermost, bool may_wait)
{
    list_source *source = *outermost;
    size_t kind = 0;
    signature_match found = MATCH_NONE;
    while ((found = identify(source, &kind)) == MATCH_SO_FAR && source_peek(source, may_wait))
        continue;
    if (found == MATCH_SO_FAR && source->status != INPUT_END)
        return false;
    if (found == MATCH_SO_FAR && has_extension(source->name, kinds[kind].extension))
        return source_fail(source, "the file is empty or cut short; get it again");
    if (is_tar(&source->head))
        return source_fail(source, "this is a tar archive; unpack it, or pipe the list in through tar -xOf");
    if (found != MATCH_WHOLE) {
        drop_extensions(source->name);
        return true;
    }
    if (!kinds[kind].open)
        return refuse(source, kinds[kind].advice);
    if (count_layers(source) == MAX_LAYERS)
        return source_fail(source, "the list is packed more than %d times over; unpack it", MAX_LAYERS);
    drop_extensions(source->name);
    *outermost = kinds[kind].open(source);
    return unpack(outermost, may_wait);
}
