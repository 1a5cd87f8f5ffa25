#include "os/code_map.h"
#include "os/memory.h"
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* Fixed sizes, so that a map needs no malloc. The caches are indexed by address, so their size is a prime. */
enum { MAX_FILES = 1024, MEMO_SIZE = 1021 };

typedef struct loaded_file {
    weft__code_segment code;
    uintptr_t start, end;
    const uint8_t *frame_index;
    bool opened;
    char *image; /* the file on disk, since symbol tables are not loaded */
    size_t size;
} loaded_file;

struct weft__code_map {
    size_t count;
    loaded_file files[MAX_FILES];
    /* Many stacks share few addresses. */
    struct {
        uintptr_t address;
        weft__frame_rule rule;
    } rules[MEMO_SIZE];
    struct {
        uintptr_t address;
        weft__symbol symbol;
    } symbols[MEMO_SIZE];
};

static int add_file(struct dl_phdr_info *info, size_t size, void *arg)
{
    (void)size;
    weft__code_map *map = arg;
    loaded_file *file = &map->files[map->count];
    /* The program comes first. musl gives the path that started it, which may be relative to a folder that it has left.
     */
    const char *path = map->count == 0 ? "" : info->dlpi_name;
    *file = (loaded_file){.code = {.path = path, .bias = info->dlpi_addr}, .start = UINTPTR_MAX};
    for (const Elf64_Phdr *segment = info->dlpi_phdr; segment < info->dlpi_phdr + info->dlpi_phnum; segment++) {
        uintptr_t start = file->code.bias + segment->p_vaddr;
        if (segment->p_type == PT_GNU_EH_FRAME)
            file->frame_index = (const uint8_t *)start; /* NOLINT(performance-no-int-to-ptr) */
        if (segment->p_type == PT_LOAD) {
            file->start = start < file->start ? start : file->start;
            file->end = start + segment->p_memsz;
        }
        if (segment->p_type == PT_LOAD && segment->p_flags & PF_X && !file->code.end)
            file->code = (weft__code_segment){path, start, file->end, segment->p_offset, info->dlpi_addr};
    }
    return ++map->count == MAX_FILES;
}

weft__code_map *weft__code_map_open(void)
{
    weft__code_map *map = weft__map(sizeof *map);
    if (map)
        dl_iterate_phdr(add_file, map);
    return map;
}

void weft__code_map_close(weft__code_map *map)
{
    if (!map)
        return;
    for (size_t i = 0; i < map->count; i++)
        if (map->files[i].image)
            weft__unmap(map->files[i].image, map->files[i].size);
    weft__unmap(map, sizeof *map);
}

const weft__code_segment *weft__code_of_file(const weft__code_map *map, size_t index)
{
    return index < map->count ? &map->files[index].code : NULL;
}

static loaded_file *file_at(weft__code_map *map, uintptr_t address)
{
    for (size_t i = 0; i < map->count; i++)
        if (address >= map->files[i].start && address < map->files[i].end)
            return &map->files[i];
    return NULL;
}

weft__frame_rule weft__rule_at(weft__code_map *map, uintptr_t address)
{
    size_t slot = address % MEMO_SIZE;
    if (map->rules[slot].address != address) {
        const loaded_file *file = file_at(map, address);
        map->rules[slot].address = address;
        map->rules[slot].rule =
            file && file->frame_index ? weft__find_frame_rule(file->frame_index, address) : (weft__frame_rule){0};
    }
    return map->rules[slot].rule;
}

static void open_image(loaded_file *file)
{
    file->opened = true;
    int fd = open(file->code.path[0] ? file->code.path : "/proc/self/exe", O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return;
    struct stat status;
    void *image = fstat(fd, &status) == 0 ? mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, fd, 0) : MAP_FAILED;
    close(fd);
    if (image != MAP_FAILED) {
        file->image = image;
        file->size = status.st_size;
    }
}

/* The file may have been replaced since it was loaded, so nothing in it is trusted. */
static const void *part_of(const loaded_file *file, size_t offset, size_t size)
{
    return offset <= file->size && size <= file->size - offset ? file->image + offset : NULL;
}

/* NULL unless the file can be read, and has its table of sections. */
static const Elf64_Shdr *sections_of(loaded_file *file, const Elf64_Ehdr **header)
{
    if (!file->opened)
        open_image(file);
    *header = part_of(file, 0, sizeof **header);
    if (!*header || memcmp((*header)->e_ident, ELFMAG, SELFMAG) != 0 || (*header)->e_shoff % 8)
        return NULL;
    return part_of(file, (*header)->e_shoff, (*header)->e_shnum * sizeof(Elf64_Shdr));
}

weft__section weft__section_at(weft__code_map *map, uintptr_t address, const char *name)
{
    loaded_file *file = file_at(map, address);
    const Elf64_Ehdr *header = NULL;
    const Elf64_Shdr *sections = file ? sections_of(file, &header) : NULL;
    for (size_t i = 0; sections && i < header->e_shnum && header->e_shstrndx < header->e_shnum; i++) {
        const char *own = part_of(file, sections[header->e_shstrndx].sh_offset + sections[i].sh_name, strlen(name) + 1);
        const uint8_t *data = part_of(file, sections[i].sh_offset, sections[i].sh_size);
        if (own && data && memcmp(own, name, strlen(name) + 1) == 0 && !(sections[i].sh_flags & SHF_COMPRESSED))
            return (weft__section){data, sections[i].sh_size};
    }
    return (weft__section){0};
}

static void search_table(const loaded_file *file, const Elf64_Shdr *table, const Elf64_Shdr *strings,
                         weft__symbol *found)
{
    const Elf64_Sym *symbols = table->sh_offset % 8 ? NULL : part_of(file, table->sh_offset, table->sh_size);
    const char *names = part_of(file, strings->sh_offset, strings->sh_size);
    if (!symbols || !names || !strings->sh_size || names[strings->sh_size - 1])
        return;
    for (size_t i = 0; i < table->sh_size / sizeof *symbols; i++) {
        const Elf64_Sym *symbol = &symbols[i];
        int type = ELF64_ST_TYPE(symbol->st_info);
        if (found->file_address - symbol->st_value >= symbol->st_size || symbol->st_shndx == SHN_UNDEF ||
            (type != STT_FUNC && type != STT_OBJECT) || symbol->st_name >= strings->sh_size)
            continue;
        /* Of several names, prefer the one that people use. */
        if (!found->name || found->name[0] == '_') {
            found->name = names + symbol->st_name;
            found->offset = found->file_address - symbol->st_value;
        }
    }
}

static weft__symbol look_up(loaded_file *file, uintptr_t address)
{
    weft__symbol found = {.file = file->code.path[0] ? file->code.path : program_invocation_name,
                          .file_address = address - file->code.bias};
    const Elf64_Ehdr *header;
    const Elf64_Shdr *sections = sections_of(file, &header);
    for (size_t i = 0; sections && i < header->e_shnum && !found.name; i++)
        if ((sections[i].sh_type == SHT_SYMTAB || sections[i].sh_type == SHT_DYNSYM) &&
            sections[i].sh_link < header->e_shnum)
            search_table(file, &sections[i], &sections[sections[i].sh_link], &found);
    return found;
}

weft__symbol weft__symbol_at(weft__code_map *map, uintptr_t address)
{
    size_t slot = address % MEMO_SIZE;
    if (map->symbols[slot].address != address) {
        loaded_file *file = file_at(map, address);
        map->symbols[slot].address = address;
        map->symbols[slot].symbol = file ? look_up(file, address) : (weft__symbol){0};
    }
    return map->symbols[slot].symbol;
}
