#include "input/workbook/package.h"

#include "base/memory.h"
#include "input/workbook/sheet.h"
#include "input/workbook/xml.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    zip_reader *zip;
    cell_store *cells;
    sheet_choice *choice;
    number_styles styles;
    const char *owner; /* the part whose relationships are being read */
    char *workbook, *strings, *style_sheet, *sheet;
} package;

/* The length of the folder that a part is in, with its slash. */
static int folder_length(const char *part)
{
    const char *slash = strrchr(part, '/');
    return slash ? (int)(slash + 1 - part) : 0;
}

static char *resolve_part(const char *owner, const char *target)
{
    if (*target == '/')
        return copy_of(target + 1);
    return formatted("%.*s%s", folder_length(owner), owner, target + (starts_with(target, "./") ? 2 : 0));
}

/* The ids of sheets and those of hyperlinks are of different parts, and may be the same. A chart's target is "". */
static char *sheet_key(const char *id)
{
    return formatted("sheet %s", id);
}

static strbuf *on_relationship(void *arg, const char *name, const char **attributes)
{
    package *parts = arg;
    const char *type = strrchr(xml_attribute(attributes, "Type"), '/');
    const char *id = xml_attribute(attributes, "Id");
    const char *target = xml_attribute(attributes, "Target");
    if (strcmp(name, "Relationship") != 0 || !type)
        return NULL;
    if (parts->sheet) {
        cells_add_target(parts->cells, id, target);
    } else if (!*parts->owner) {
        if (strcmp(type, "/officeDocument") == 0)
            replace(&parts->workbook, resolve_part(parts->owner, target));
    } else if (strcmp(type, "/sharedStrings") == 0) {
        replace(&parts->strings, resolve_part(parts->owner, target));
    } else if (strcmp(type, "/styles") == 0) {
        replace(&parts->style_sheet, resolve_part(parts->owner, target));
    } else {
        char *key = sheet_key(id);
        cells_add_target(parts->cells, key, strcmp(type, "/worksheet") == 0 ? target : "");
        free(key);
    }
    return NULL;
}

static void read_relationships(zip_reader *zip, package *parts, const char *owner)
{
    int folder = folder_length(owner);
    char *part = formatted("%.*s_rels/%s.rels", folder, owner, owner + folder);
    parts->owner = owner;
    xml_read_part(zip, part, &(xml_visitor){.start = on_relationship}, parts);
    free(part);
}

static strbuf *on_workbook_element(void *arg, const char *name, const char **attributes)
{
    static const char *const yes[] = {"1", "true", NULL};
    static const char *const shown[] = {"", "visible", NULL};
    package *parts = arg;
    if (strcmp(name, "workbookPr") == 0)
        parts->styles.from_1904 |= strview_is_one_of(strview_of(xml_attribute(attributes, "date1904")), yes);
    if (strcmp(name, "sheet") != 0 || !strview_is_one_of(strview_of(xml_attribute(attributes, "state")), shown))
        return NULL;
    char *key = sheet_key(xml_attribute(attributes, "id"));
    const char *target = cells_target(parts->cells, key);
    free(key);
    if (!target)
        workbook_is_damaged(parts->zip, "a sheet is missing");
    else if (*target && parts->choice->sheets++ == 0) {
        parts->sheet = resolve_part(parts->workbook, target);
        strbuf_set(&parts->choice->name, strview_of(xml_attribute(attributes, "name")));
    }
    return NULL;
}

/* A part that is missing is noticed where something refers to it. */
static bool read_parts(zip_reader *zip, package *parts)
{
    read_relationships(zip, parts, "");
    if (!parts->workbook)
        parts->workbook = copy_of("xl/workbook.xml");
    if (strview_is(strview_of(parts->workbook + folder_length(parts->workbook)), "workbook.bin"))
        return source_fail(zip->owner, "this is a binary workbook (.xlsb); save the sheet as .xlsx or CSV");
    read_relationships(zip, parts, parts->workbook);
    if (!xml_read_part(zip, parts->workbook, &(xml_visitor){.start = on_workbook_element}, parts))
        return false;
    if (!parts->sheet)
        return source_fail(zip->owner, "this Office file has no worksheet; save the URLs as .xlsx, CSV or text");
    if (parts->style_sheet && !read_styles(zip, parts->style_sheet, &parts->styles))
        return false;
    read_shared_strings(zip, parts->strings ? parts->strings : "xl/sharedStrings.xml", parts->cells);
    read_relationships(zip, parts, parts->sheet);
    return read_sheet(zip, parts->sheet, &parts->styles, parts->cells);
}

void read_first_sheet(zip_reader *zip, cell_store *cells, sheet_choice *choice)
{
    package *parts = allocate(sizeof *parts);
    parts->zip = zip;
    parts->cells = cells;
    parts->choice = choice;
    if (!read_parts(zip, parts))
        workbook_is_damaged(zip, "a part of it is missing");
    free(parts->workbook);
    free(parts->strings);
    free(parts->style_sheet);
    free(parts->sheet);
    free(parts);
}
