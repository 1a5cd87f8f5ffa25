#include "input/zip.h"

#include "base/json.h"
#include "base/memory.h"
#include "input/unpack.h"
#include "input/workbook.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NAMES_SHOWN 5
#define SHOWN_OF_NAME 60

static bool fail_as_damaged(zip_reader *zip)
{
    return source_fail(zip->owner, "the ZIP archive or workbook is damaged or cut short; get the file again");
}

/* Going by the directory at the archive's end shows at once if it was cut short. */
static bool rewind_archive(zip_reader *zip)
{
    archive_read_free(zip->archive);
    zip->archive = allocated(archive_read_new());
    archive_read_support_format_zip_seekable(zip->archive);
    return (lseek(zip->fd, 0, SEEK_SET) == 0 &&
            archive_read_open_fd(zip->archive, zip->fd, SOURCE_CHUNK) == ARCHIVE_OK) ||
           fail_as_damaged(zip);
}

/* libarchive gives names in the locale's encoding, and none that it cannot convert. */
static int read_header(zip_reader *zip, struct archive_entry **entry)
{
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    locale_t usual = uselocale(utf8);
    int result = archive_read_next_header(zip->archive, entry);
    zip->name = result == ARCHIVE_OK || result == ARCHIVE_WARN ? archive_entry_pathname(*entry) : NULL;
    zip->name = zip->name ? zip->name : "";
    uselocale(usual);
    if (utf8)
        freelocale(utf8);
    return result;
}

/* What macOS and Windows add to a folder unasked. */
static bool is_clutter(const char *path)
{
    static const char *const names[] = {".DS_Store", "Thumbs.db", "desktop.ini", NULL};
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    return starts_with(path, "__MACOSX/") || starts_with(name, "._") || strview_is_one_of(strview_of(name), names);
}

static bool next_file(zip_reader *zip)
{
    for (;;) {
        struct archive_entry *entry = NULL;
        int result = read_header(zip, &entry);
        if (result != ARCHIVE_OK && result != ARCHIVE_WARN)
            return result != ARCHIVE_EOF && fail_as_damaged(zip);
        if (archive_entry_is_encrypted(entry))
            return source_fail(zip->owner, "the ZIP archive has a password; unzip it");
        zip->unread = archive_entry_size(entry);
        if (archive_entry_filetype(entry) != AE_IFDIR && !is_clutter(zip->name))
            return true;
    }
}

bool zip_find(zip_reader *zip, const char *name)
{
    bool more = rewind_archive(zip);
    while (more && (more = next_file(zip)) && !strview_is(strview_of(zip->name), name))
        continue;
    return more;
}

bool zip_read(zip_reader *zip, strbuf *out)
{
    la_ssize_t size = archive_read_data(zip->archive, strbuf_room(out, SOURCE_CHUNK), SOURCE_CHUNK);
    strbuf_resize(out, out->length + (size > 0 ? (size_t)size : 0));
    const char *cause = size < 0 ? archive_error_string(zip->archive) : NULL;
    if (cause && starts_with(cause, "Unsupported ZIP compression"))
        return source_fail(zip->owner, "the ZIP archive uses a method that libarchive lacks; unzip it");
    zip->unread -= size;
    /* libarchive gives no data, and no error, for a file whose damaged header calls it a device. */
    return size > 0 || ((size < 0 || zip->unread > 0) && fail_as_damaged(zip));
}

void zip_close(zip_reader *zip)
{
    archive_read_free(zip->archive);
    if (zip->fd >= 0)
        close(zip->fd);
    *zip = (zip_reader){.fd = -1};
}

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
    for (bool rewound = rewind_archive(zip); rewound && next_file(zip) && count <= NAMES_SHOWN; count++) {
        strbuf_add_string(&names, count ? ", " : "");
        char *name = copy_as_utf8(count < NAMES_SHOWN ? zip->name : "...");
        strbuf_add_printable(&names, name, SHOWN_OF_NAME);
        free(name);
    }
    if (count > 1)
        source_fail(zip->owner, "the ZIP archive holds several files (%s); unzip it, or pipe one in through unzip -p",
                    names.data);
    else if (count == 0)
        source_fail(zip->owner, "the ZIP archive holds no file");
    else if (rewind_archive(zip) && next_file(zip) && strchr(zip->name, '.'))
        replace(&zip->owner->name, copy_of(zip->name));
    strbuf_free(&names);
}

list_source *zip_open(list_source *inner)
{
    static const source_kind kind = {.read = read_only_file, .close = close_zip_source, .packing = "zipped"};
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
