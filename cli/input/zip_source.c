#include "input/zip_source.h"

#include "base/json.h"
#include "base/memory.h"
#include "base/printable.h"
#include "input/workbook.h"
#include "input/zip.h"

#include <stdlib.h>
#include <string.h>

#define NAMES_SHOWN 5
#define MAX_NAME_SHOWN 60

typedef struct {
    list_source source;
    zip_reader zip;
} zip_source;

static bool read_only_file(list_source *source, strbuf *out, bool may_wait)
{
    (void)may_wait;
    if (zip_read(&((zip_source *)source)->zip, out))
        return true;
    if (source->status == INPUT_ROW)
        source->status = INPUT_END;
    return false;
}

static void close_zip_source(list_source *source)
{
    zip_close(&((zip_source *)source)->zip);
}

static void choose_only_file(zip_reader *zip)
{
    strbuf names = {0};
    size_t count = 0;
    for (bool rewound = zip_rewind(zip); rewound && zip_next_file(zip) && count <= NAMES_SHOWN; count++) {
        strbuf_add_string(&names, count ? ", " : "");
        char *name = copy_as_utf8(count < NAMES_SHOWN ? zip->name : "...");
        strbuf_add_printable(&names, name, MAX_NAME_SHOWN);
        free(name);
    }
    if (count > 1)
        source_fail(zip->owner, "the ZIP archive holds several files (%s); unzip it, or pipe one in through unzip -p",
                    names.data);
    else if (count == 0)
        source_fail(zip->owner, "the ZIP archive holds no file");
    else if (zip_rewind(zip) && zip_next_file(zip) && strchr(zip->name, '.'))
        replace(&zip->owner->name, copy_of(zip->name));
    strbuf_free(&names);
}

list_source *zip_open(list_source *inner)
{
    static const source_kind kind = {.read = read_only_file, .close = close_zip_source, .label = "zipped"};
    zip_source *self = source_wrap(inner, &kind, sizeof *self);
    zip_reader *zip = &self->zip;
    *zip = (zip_reader){.fd = source_inner_as_file(&self->source), .owner = &self->source};
    if (zip->fd < 0)
        return &self->source;
    if (zip_find(zip, "[Content_Types].xml"))
        return workbook_open(&self->source, zip);
    if (zip_find(zip, "META-INF/manifest.xml"))
        source_fail(&self->source, "this is an OpenDocument file (.ods); save the sheet as .xlsx or CSV");
    choose_only_file(zip);
    return &self->source;
}
