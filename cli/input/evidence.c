#include "input/evidence.h"

#include "base/strbuf.h"
#include "model/url.h"

#include <ctype.h>
#include <string.h>

static const char *const url_words[] = {"url", "uri", "urls", "href", NULL};

strview last_word(strview name)
{
    size_t start = name.length;
    while (start > 0 && isalpha((unsigned char)name.data[start - 1])) {
        start--;
        if (start > 0 && isupper((unsigned char)name.data[start]) && islower((unsigned char)name.data[start - 1]))
            break;
    }
    return (strview){name.data + start, name.length - start};
}

name_kind kind_of_name(const char *name)
{
    static const char *const hints[] = {"link",     "links",  "website", "site",    "page",     "homepage",
                                        "endpoint", "domain", "host",    "address", "hostname", NULL};
    strview trimmed = strview_trim(strview_of(name));
    if (strview_is(trimmed, "url") || strview_is(trimmed, "uri"))
        return NAME_IS_URL;
    strview word = last_word(trimmed);
    bool suggests = strview_is_one_of(word, url_words) || strview_is_one_of(word, hints);
    return suggests && !strchr(name, '/') ? NAME_SUGGESTS_URL : NAME_OTHER;
}

value_kind kind_of_value(const char *value)
{
    strview trimmed = strview_trim(strview_of(value));
    if (trimmed.length == 0)
        return VALUE_BLANK;
    if (starts_with(trimmed.data + strcspn(trimmed.data, " :/"), "://"))
        return VALUE_FULL_URL;
    if (!strpbrk(value, ".:") || (!strchr(value, '/') && strview_is_one_of(last_word(trimmed), url_words)))
        return VALUE_OTHER; /* "page.url" is a name */
    clean_url url;
    bool usable = url_clean(value, NULL, &url);
    url_free(&url);
    return usable || starts_with(trimmed.data, "mailto:") ? VALUE_BARE_URL : VALUE_OTHER;
}

/* Detects values that parse as URLs but are probably something else, such as file names. One value proves nothing, so
 * the tests ask whether most values of a column are like that. */

/* None is a top-level domain but "zip" and "mov", which are far more often files. */
static const char file_extensions[] =
    " 7z aac apk arrow asp aspx avi avif avro bak bat bin bmp bz2 c cfg cgi cpp crt css csv dat db dcm deb dll dmg doc"
    " docx dwg eml eps epub exe fasta fastq fits flac flv geojson gif go gpx gz h5 hdf5 heic htm html ico ics ini ipynb"
    " iso jar jp2 jpeg jpg js json jsonl jsp kml log m3u8 m4a m4v mid mkv mov mp3 mp4 mpeg mpg msi nc npy npz odp ods"
    " odt ogg onnx opus otf parquet pdf pem php pkl png ppt pptx psd rar rb rpm rst rtf safetensors shp sql sqlite srt"
    " svg tar tex tgz tif tiff toml ts tsv ttf txt vcf vtt warc wasm wav webm webp whl wma wmv woff woff2 xls xlsm xlsx"
    " xml xz yaml yml zip zst ";

/* Extensions that are also the top-level domains of countries. */
static const char country_extensions[] = " md py sh ";

enum { MAX_EXTENSION_LENGTH = 11 };

static bool has_extension_in(strview name, const char *extensions)
{
    const char *dot = memrchr(name.data, '.', name.length);
    size_t length = dot ? (size_t)(name.data + name.length - dot - 1) : 0;
    if (length == 0 || length > MAX_EXTENSION_LENGTH)
        return false;
    char word[MAX_EXTENSION_LENGTH + sizeof "  "] = " ";
    memcpy(word + 1, dot + 1, length);
    word[length + 1] = ' ';
    return strcasestr(extensions, word) != NULL;
}

static bool starts_with_url(strview text)
{
    strbuf copy = {0};
    bool is_url = kind_of_value(strbuf_set(&copy, text)) >= VALUE_BARE_URL;
    strbuf_free(&copy);
    return is_url;
}

/* "a/1,2" and "a?q=x,y" are usual URLs. So a value is taken for a row of a table only if the delimiter is in its path,
 * and where a URL would hardly have one: after a file's extension, or before a quote or another URL. */
static bool is_row(const char *value)
{
    size_t length = strcspn(value, ",;|?#");
    const char *next = value + length + 1;
    if (!value[length] || !strchr(",;|", value[length]))
        return false;
    bool is_parameter = value[length] == ';' && strchr(next, '='); /* a.jsp;jsessionid=1 */
    bool ends_file = has_extension_in((strview){value, length}, file_extensions) && !is_parameter;
    return (ends_file || *next == '"' || starts_with(next, "http://") || starts_with(next, "https://")) &&
           starts_with_url((strview){value, length});
}

void sample_value(column_evidence *column, const char *value)
{
    value_kind kind = kind_of_value(value);
    column->values[kind]++;
    strview text = strview_trim(strview_of(value));
    if (kind == VALUE_BARE_URL && !strpbrk(value, "/\\:?")) {
        column->file_names += has_extension_in(text, file_extensions);
        column->country_files += has_extension_in(text, country_extensions);
    }
    if (kind == VALUE_BLANK || strchr("<\"'", *text.data) || strchr(value, '\t'))
        return; /* brackets and quotes say where a URL ends, and a tab is reported with its line */
    const char *space = memchr(text.data, ' ', text.length);
    if (is_row(text.data))
        column->rows++;
    else if (space)
        column->with_names += starts_with_url((strview){text.data, (size_t)(space - text.data)});
}

static bool is_most_of(const column_evidence *column, size_t count)
{
    const size_t *values = column->values;
    return 2 * count > values[VALUE_OTHER] + values[VALUE_BARE_URL] + values[VALUE_FULL_URL];
}

/* Names with a space or a folder do not pass for hosts, so they count for neither side. */
bool is_mostly_file_names(const column_evidence *column)
{
    return 2 * column->file_names > column->values[VALUE_BARE_URL] + column->values[VALUE_FULL_URL];
}

bool is_mostly_urls_with_names(const column_evidence *column)
{
    return column->with_names >= 2 && is_most_of(column, column->with_names);
}

bool is_mostly_rows(const column_evidence *column)
{
    return column->rows >= 2 && is_most_of(column, column->rows);
}

bool is_failed_url(const char *value)
{
    static const char *const placeholders[] = {"n/a", "#n/a", "na",  "nan",     "none",    "null", "-", "--",
                                               "?",   "tbd",  "tba", "missing", "unknown", "\\N",  NULL};
    strview text = strview_trim(strview_of(value));
    if (strview_is_one_of(text, placeholders))
        return true;
    return !memchr(text.data, ' ', text.length) && strchr(value, '/') &&
           (strchr(value, '.') || *text.data == '/' || starts_with(text.data, "http"));
}
