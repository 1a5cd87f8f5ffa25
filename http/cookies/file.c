/* Netscape's cookie file. A line has seven fields with tabs between them: the domain, whether hosts below it get the
 * cookie too, the path, whether it is secure, the expiry, the name and the value. */
#include "ascii.h"
#include "cookies/jar.h"
#include "url/host.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <weft/error.h>

enum { MAX_LINE = 65536, MAX_DOMAIN = 1024 };

static bool skip_prefix(span *text, const char *prefix)
{
    size_t size = strlen(prefix);
    if (text->size < size || strncasecmp(text->data, prefix, size) != 0)
        return false;
    *text = (span){text->data + size, text->size - size};
    return true;
}

static bool read_flag(span field, bool *flag)
{
    *flag = skip_prefix(&field, "TRUE");
    return (*flag || skip_prefix(&field, "FALSE")) && !field.size;
}

/* Writers mark a session cookie with 0, -1 or nothing. Some write a fraction of a second. */
static bool read_expiry(span field, int64_t *expiry)
{
    bool is_negative = skip_prefix(&field, "-");
    span whole = weft__span_take(&field, '.');
    *expiry = 0;
    for (size_t i = 0; i < whole.size; i++) {
        if (hex_value(whole.data[i]) > 9)
            return false;
        if (*expiry < SESSION / 100)
            *expiry = *expiry * 10 + hex_value(whole.data[i]);
    }
    if (is_negative || !*expiry)
        *expiry = SESSION;
    return strspn(field.data, "0123456789") >= field.size;
}

/* Spells it as a URL's host, in `out`. wget adds a port, which cookies ignore, and curl writes IPv6 bare. */
static bool read_domain(span field, char out[MAX_DOMAIN + HOST_MAX_GROWTH + 3], span *domain)
{
    char bracketed[MAX_DOMAIN + 3];
    skip_prefix(&field, ".");
    if (!field.size || field.size > MAX_DOMAIN)
        return false;
    if (memchr(field.data, ':', field.size) == memrchr(field.data, ':', field.size)) {
        field = weft__span_take(&field, ':');
    } else {
        skip_prefix(&field, "[");
        field = weft__span_take(&field, ']');
        field = (span){bracketed, (size_t)sprintf(bracketed, "[%.*s]", (int)field.size, field.data)};
    }
    bool is_address;
    int size = field.size ? weft__url_host(field, out, &is_address) : -EINVAL;
    if (size < 0)
        return false;
    size_t bracket = out[0] == '[';
    *domain = (span){out + bracket, (size_t)size - 2 * bracket};
    return true;
}

static int refuse(const char **problem, const char *text)
{
    *problem = text;
    return -EINVAL;
}

static int add_line(weft_cookies *jar, span line, const char **problem)
{
    if (weft__span_has_control(line))
        return refuse(problem, "it has a control character, so the file is not text in UTF-8");
    skip_prefix(&line, "\xEF\xBB\xBF");
    line = weft__span_trim(line);
    if (!skip_prefix(&line, "#HttpOnly_") && (!line.size || line.data[0] == '#'))
        return 0;
    bool is_json = line.size && (line.data[0] == '[' || line.data[0] == '{');
    span fields[5];
    for (size_t i = 0; i < 5; i++)
        fields[i] = weft__span_trim(weft__span_take(&line, '\t'));
    if (!line.size)
        return refuse(problem, is_json ? "this is JSON, and not Netscape's format"
                                       : "a cookie in Netscape's format has seven fields with tabs between them");

    cookie given = {.path = fields[2].size ? fields[2] : (span){"/", 1}};
    given.name = weft__span_trim(weft__span_take(&line, '\t'));
    given.value = weft__span_trim(line);
    char domain[MAX_DOMAIN + HOST_MAX_GROWTH + 3];
    bool has_subdomains;
    if (!read_domain(fields[0], domain, &given.domain))
        return refuse(problem, "the domain is not a host name");
    if (!read_flag(fields[1], &has_subdomains) || !read_flag(fields[3], &given.secure))
        return refuse(problem, "the second and the fourth field must be TRUE or FALSE");
    if (given.path.data[0] != '/')
        return refuse(problem, "the path does not begin with a slash");
    if (!read_expiry(fields[4], &given.expiry))
        return refuse(problem, "the expiry is not a number");
    given.host_only = !has_subdomains;
    int error = weft__cookies_add(jar, &given);
    if (error == -EFBIG)
        *problem = "the jar has no room for more cookies, of this site or in all";
    return error;
}

/* A line ends with LF, CRLF or CR. Returns its size, which is MAX_LINE if it is too long. */
static size_t read_line(FILE *file, char *line)
{
    size_t size = 0;
    int c = 0;
    while (size < MAX_LINE && (c = getc(file)) != EOF && c != '\n' && c != '\r')
        line[size++] = (char)c;
    if (c == '\r' && (c = getc(file)) != '\n')
        ungetc(c, file);
    line[size] = '\0';
    return size;
}

int weft_cookies_load(weft_cookies *jar, const char *path, char *error)
{
    char *line = malloc(MAX_LINE + 1);
    FILE *file = line ? fopen(path, "re") : NULL;
    int code = file ? 0 : -errno;
    const char *problem = NULL;
    size_t number = 0;
    for (; file && !code && !feof(file); number++) {
        size_t size = read_line(file, line);
        if (ferror(file))
            code = -errno;
        else if (size == MAX_LINE)
            code = refuse(&problem, "it has 64 KiB or more");
        else
            code = add_line(jar, (span){line, size}, &problem);
    }
    if (error && problem)
        snprintf(error, WEFT_COOKIES_ERROR_SIZE, "line %zu: %s", number, problem);
    else if (error && code)
        snprintf(error, WEFT_COOKIES_ERROR_SIZE, "%s", weft_strerror(code));
    if (file)
        fclose(file);
    free(line);
    return code;
}
