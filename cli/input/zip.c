#include "input/zip.h"

#include "base/memory.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool fail_as_damaged(zip_reader *zip)
{
    return source_fail(zip->owner, "the ZIP archive or workbook is damaged or cut short; get the file again");
}

/* Going by the directory at the archive's end shows at once if it was cut short. */
bool zip_rewind(zip_reader *zip)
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
static bool is_system_file(const char *path)
{
    static const char *const names[] = {".DS_Store", "Thumbs.db", "desktop.ini", NULL};
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    return starts_with(path, "__MACOSX/") || starts_with(name, "._") || strview_is_one_of(strview_of(name), names);
}

bool zip_next_file(zip_reader *zip)
{
    for (;;) {
        struct archive_entry *entry = NULL;
        int result = read_header(zip, &entry);
        if (result != ARCHIVE_OK && result != ARCHIVE_WARN)
            return result != ARCHIVE_EOF && fail_as_damaged(zip);
        if (archive_entry_is_encrypted(entry))
            return source_fail(zip->owner, "the ZIP archive has a password; unzip it");
        zip->unread = archive_entry_size(entry);
        if (archive_entry_filetype(entry) != AE_IFDIR && !is_system_file(zip->name))
            return true;
    }
}

bool zip_find(zip_reader *zip, const char *name)
{
    bool more = zip_rewind(zip);
    while (more && (more = zip_next_file(zip)) && !strview_is(strview_of(zip->name), name))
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
