#include "input/workbook/xml.h"

#include "base/memory.h"

#include <expat.h>
#include <string.h>

/* expat keeps each open element, and the whole of a tag, in memory. Real workbooks stay far below both limits. */
#define MAX_DEPTH 64
#define MAX_TAG_SIZE (4 * INPUT_MAX_ROW)

typedef struct {
    zip_reader *zip;
    XML_Parser parser;
    const xml_visitor *visitor;
    void *arg;
    strbuf *text;
    size_t depth;
} xml_reader;

bool workbook_is_damaged(zip_reader *zip, const char *problem)
{
    return source_fail(zip->owner, "the workbook is damaged: %s; get the file again, or save the sheet as CSV",
                       problem);
}

static const char *without_prefix(const char *name)
{
    const char *colon = strchr(name, ':');
    return colon ? colon + 1 : name;
}

const char *xml_attribute(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (strcmp(without_prefix(attributes[0]), name) == 0 && strncmp(attributes[0], "xmlns:", 6) != 0)
            return attributes[1];
    return "";
}

static bool has_failed(const xml_reader *reader)
{
    return reader->zip->owner->status != INPUT_ROW;
}

static void on_start(void *arg, const char *name, const char **attributes)
{
    xml_reader *reader = arg;
    if (++reader->depth > MAX_DEPTH)
        workbook_is_damaged(reader->zip, "its XML is nested too deep");
    reader->text = has_failed(reader) ? NULL : reader->visitor->start(reader->arg, without_prefix(name), attributes);
}

static void on_end(void *arg, const char *name)
{
    xml_reader *reader = arg;
    reader->depth--;
    reader->text = NULL;
    if (reader->visitor->end && !has_failed(reader))
        reader->visitor->end(reader->arg, without_prefix(name));
}

static void on_text(void *arg, const char *text, int length)
{
    xml_reader *reader = arg;
    if (reader->text && reader->text->length <= INPUT_MAX_ROW)
        strbuf_add(reader->text, text, (size_t)length);
}

static void on_doctype(void *arg, const char *name, const char *system_id, const char *public_id, int has_subset)
{
    (void)name, (void)system_id, (void)public_id, (void)has_subset;
    xml_reader *reader = arg;
    workbook_is_damaged(reader->zip, "its XML has a DOCTYPE");
    XML_StopParser(reader->parser, XML_FALSE);
}

bool xml_read_part(zip_reader *zip, const char *part, const xml_visitor *visitor, void *arg)
{
    if (zip->owner->status != INPUT_ROW || !zip_find(zip, part))
        return false;
    XML_Parser parser = allocated(XML_ParserCreate(NULL));
    xml_reader reader = {.zip = zip, .parser = parser, .visitor = visitor, .arg = arg};
    XML_SetUserData(parser, &reader);
    XML_SetElementHandler(parser, on_start, on_end);
    XML_SetCharacterDataHandler(parser, on_text);
    XML_SetStartDoctypeDeclHandler(parser, on_doctype);

    strbuf bytes = {0};
    XML_Index fed = 0;
    XML_Index parsed = 0;
    for (bool more = true; more && !has_failed(&reader); strbuf_resize(&bytes, 0)) {
        more = zip_read(zip, &bytes);
        fed += (XML_Index)bytes.length;
        if (XML_Parse(parser, bytes.data, (int)bytes.length, !more) != XML_STATUS_OK)
            workbook_is_damaged(zip, "its XML is not well formed");
        if (XML_GetCurrentByteIndex(parser) > parsed)
            parsed = XML_GetCurrentByteIndex(parser);
        if (fed - parsed > (XML_Index)MAX_TAG_SIZE)
            workbook_is_damaged(zip, "a tag is longer than 4 MiB");
    }
    strbuf_free(&bytes);
    XML_ParserFree(parser);
    return !has_failed(&reader);
}
