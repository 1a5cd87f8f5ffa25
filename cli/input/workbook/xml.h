/* Reads one XML part of a workbook, in bounded memory. Names come without their prefixes, since writers differ. */
#ifndef WEFT_CLI_INPUT_WORKBOOK_XML_H
#define WEFT_CLI_INPUT_WORKBOOK_XML_H

#include "input/zip.h"

typedef struct {
    /** Returns where the text directly inside the element is to be added, or NULL. That text stops growing once it is
     *  past INPUT_MAX_ROW. */
    strbuf *(*start)(void *arg, const char *name, const char **attributes);
    void (*end)(void *arg, const char *name); /* may be NULL */
} xml_visitor;

/** Returns false if there is no such part, or if the archive's owner has failed, which a visitor may also make it do.
 */
bool xml_read_part(zip_reader *zip, const char *part, const xml_visitor *visitor, void *arg);

/** "" if there is none. */
const char *xml_attribute(const char **attributes, const char *name);

/** Fails the archive's owner, and returns false. `problem` follows "the workbook is damaged: ". */
bool workbook_is_damaged(zip_reader *zip, const char *problem);

#endif
