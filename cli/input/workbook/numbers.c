#include "input/workbook/numbers.h"

#include "input/workbook/xml.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* A value from 1 to MAX_PADDING is the least number of digits. */
enum { AS_NUMBER = 0, MAX_PADDING = 32, AS_DATE, AS_TIME, AS_DURATION };

enum { DAY_SECONDS = 86400, DAYS_1900_TO_1970 = 25569, DAYS_1904_TO_1970 = 24107, DAYS_1900_TO_10000 = 2958466 };

/* ECMA-376 part 1, 18.8.30. Those from 27 on are East Asian. */
static uint8_t kind_of_built_in(size_t id)
{
    if (id == 46)
        return AS_DURATION;
    if ((id >= 18 && id <= 21) || id == 32 || id == 33 || id == 45 || id == 47)
        return AS_TIME;
    return (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58) ? AS_DATE : AS_NUMBER;
}

static uint8_t kind_of_code(const char *code)
{
    size_t zeros = strspn(code, "0");
    if (!code[zeros])
        return zeros <= MAX_PADDING ? (uint8_t)zeros : AS_NUMBER;
    bool has_date = false;
    bool has_time = false;
    bool has_month_or_minute = false;
    for (const char *at = code; *at && *at != ';'; at += *at != '\0') {
        int letter = tolower((unsigned char)*at);
        if (*at == '[' && at[1 + strspn(at + 1, "hHmMsS")] == ']')
            return AS_DURATION;
        if (*at == '[' || *at == '"')
            at = strchrnul(at + 1, *at == '[' ? ']' : '"');
        else if (strchr("\\_*", *at)) /* the next character is only shown */
            at++;
        has_date |= letter == 'y' || letter == 'd';
        has_time |= letter == 'h' || letter == 's';
        has_month_or_minute |= letter == 'm';
    }
    if (has_time && !has_date)
        return AS_TIME;
    return has_date || has_month_or_minute ? AS_DATE : AS_NUMBER;
}

static strbuf *on_start(void *arg, const char *name, const char **attributes)
{
    number_styles *styles = arg;
    size_t format = strtoul(xml_attribute(attributes, "numFmtId"), NULL, 10);
    styles->in_formats |= strcmp(name, "numFmts") == 0;
    styles->in_styles |= strcmp(name, "cellXfs") == 0;
    if (styles->in_formats && strcmp(name, "numFmt") == 0 && format < MAX_STYLES)
        styles->of_format[format] = kind_of_code(xml_attribute(attributes, "formatCode"));
    else if (styles->in_styles && strcmp(name, "xf") == 0 && styles->styles < MAX_STYLES)
        styles->of_style[styles->styles++] = format < MAX_STYLES ? styles->of_format[format] : AS_NUMBER;
    return NULL;
}

static void on_end(void *arg, const char *name)
{
    number_styles *styles = arg;
    styles->in_formats &= strcmp(name, "numFmts") != 0;
    styles->in_styles &= strcmp(name, "cellXfs") != 0;
}

bool read_styles(zip_reader *zip, const char *part, number_styles *styles)
{
    for (size_t id = 0; id < MAX_STYLES; id++)
        styles->of_format[id] = kind_of_built_in(id);
    return xml_read_part(zip, part, &(xml_visitor){on_start, on_end}, styles);
}

static void add_date(strbuf *out, const number_styles *styles, int kind, double days)
{
    long long seconds = llround(days * DAY_SECONDS);
    if (kind == AS_DURATION || (kind == AS_TIME && days < 1)) {
        strbuf_printf(out, "%02lld:%02lld:%02lld", seconds / 3600, seconds / 60 % 60, seconds % 60);
        return;
    }
    /* Excel counts a 29 February 1900, as day 60. */
    long long epoch = styles->from_1904 ? DAYS_1904_TO_1970 : DAYS_1900_TO_1970 - (days < 60);
    time_t moment = (time_t)(seconds - epoch * DAY_SECONDS);
    struct tm parts;
    char text[sizeof "10000-01-01 00:00:00"];
    strbuf_add(out, text,
               strftime(text, sizeof text, seconds % DAY_SECONDS ? "%F %T" : "%F", gmtime_r(&moment, &parts)));
}

void add_number(strbuf *out, const number_styles *styles, size_t style, const char *value)
{
    int kind = style < MAX_STYLES ? styles->of_style[style] : AS_NUMBER;
    int padding = kind <= MAX_PADDING ? kind : 0;
    size_t digits = strspn(value, "0123456789");
    char *end = NULL;
    double number = strtod(value, &end);
    if (end == value || *end || !isfinite(number)) {
        strbuf_add_string(out, value);
    } else if (kind > MAX_PADDING && number >= 0 && number < DAYS_1900_TO_10000) {
        add_date(out, styles, kind, number);
    } else if (!value[digits]) { /* an id may have more digits than a double */
        for (size_t i = digits; i < (size_t)padding; i++)
            strbuf_add_string(out, "0");
        strbuf_add_string(out, value);
    } else if (number == floor(number) && fabs(number) < 1e18) {
        strbuf_printf(out, "%0*.0f", padding, number);
    } else {
        strbuf_printf(out, "%.*g", DBL_DIG, number); /* as many digits as a spreadsheet shows */
    }
}
