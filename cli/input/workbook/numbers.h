/* A workbook keeps dates and zero-padded codes as numbers, and only the cell's style tells them apart. */
#ifndef WEFT_CLI_INPUT_WORKBOOK_NUMBERS_H
#define WEFT_CLI_INPUT_WORKBOOK_NUMBERS_H

#include "input/zip.h"

/** Above Excel's limits on both styles and formats. */
#define MAX_STYLES 65536

/** Zeroed has only plain numbers. */
typedef struct {
    uint8_t of_style[MAX_STYLES], of_format[MAX_STYLES]; /* how numbers are written */
    size_t styles;
    bool in_formats, in_styles;
    bool from_1904; /* dates count from there, as on early Macs */
} number_styles;

/** As xml_read_part(). */
bool read_styles(zip_reader *zip, const char *part, number_styles *styles);

/** Adds a number in full, with a point, or a date or time as in ISO 8601. */
void add_number(strbuf *out, const number_styles *styles, size_t style, const char *value);

#endif
