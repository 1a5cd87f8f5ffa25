/* The input is the XML parts of a workbook. They are zipped here, since hardly any changed archive passes its
 * checksums.
 */
#include "rows.h"

#include <archive.h>
#include <archive_entry.h>
#include <sys/mman.h>

static void add_part(struct archive *zip, const char *name, strview content)
{
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, name);
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_size(entry, (int64_t)content.length);
    archive_write_header(zip, entry);
    la_ssize_t written = archive_write_data(zip, content.data, content.length);
    assert(written == (la_ssize_t)content.length);
    archive_entry_free(entry);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const parts[] = {
        "xl/s.xml",        "xl/sharedStrings.xml",       "xl/_rels/s.xml.rels", "xl/styles.xml",
        "xl/workbook.xml", "xl/_rels/workbook.xml.rels", "[Content_Types].xml", NULL};
    int fd = memfd_create("workbook", 0);
    struct archive *zip = archive_write_new();
    archive_write_set_format_zip(zip);
    archive_write_zip_set_compression_store(zip);
    archive_write_open_fd(zip, fd);
    strview rest = {(const char *)data, size};
    for (const char *const *name = parts; *name; name++)
        add_part(zip, *name, next_part(&rest));
    archive_write_free(zip);
    check_list(fd, &(input_options){0});
    close(fd);
    return 0;
}
