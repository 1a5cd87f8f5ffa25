#include "os/backtrace.h"
#include "os/report.h"
#include "os/switch.h"
#include <stdlib.h>
#include <string.h>

/* weft's own frames above a public function are fewer than this, so searches among them stop here. */
enum { DEEPEST_OWN_CALL = 8 };

static bool load(uintptr_t address, uintptr_t low, uintptr_t end, uintptr_t *word)
{
    if (address < low || address > end - sizeof *word || address % sizeof *word)
        return false;
    *word = weft__racy_load(address);
    return true;
}

static bool step_out(weft__code_map *map, weft__registers *at, uintptr_t low, uintptr_t end)
{
    weft__frame_rule rule = weft__rule_at(map, at->pc);
    uintptr_t base = (rule.base_from_fp ? at->fp : at->sp) + (uintptr_t)rule.base_offset;
    uintptr_t returns_to = at->link;
    if (low < at->sp)
        low = at->sp;
    if (!rule.known || base < at->sp || base > end ||
        (rule.return_place && !load(base + (uintptr_t)rule.return_place, low, end, &returns_to)))
        return false;
    /* If the saved frame pointer is no longer on the stack, the function has restored it already. */
    if (rule.fp_place)
        load(base + (uintptr_t)rule.fp_place, low, end, &at->fp);
    *at = (weft__registers){.pc = (returns_to & WEFT__ADDRESS_BITS) - 1, .sp = base, .fp = at->fp};
    return returns_to != 0;
}

size_t weft__unwind(weft__code_map *map, weft__registers from, uintptr_t low, uintptr_t end,
                    uintptr_t frames[WEFT__MAX_FRAMES])
{
    size_t count = 0;
    frames[count++] = from.pc;
    while (count < WEFT__MAX_FRAMES && step_out(map, &from, low, end))
        if (from.pc + 1 != WEFT__JUMP_BACK_ADDRESS) /* it would stand between a call and its caller */
            frames[count++] = from.pc;
    return count;
}

static bool is_in(weft__code_map *map, uintptr_t address, const char *prefix)
{
    const char *name = weft__symbol_at(map, address).name;
    return name && strncmp(name, prefix, strlen(prefix)) == 0;
}

/* A part of a function, named as in "weft_chan_send.locked", is shown only if the function's own frame is gone. Returns
 * the index of the frame to show. */
static size_t whole_call(weft__code_map *map, const uintptr_t *frames, size_t count, size_t part)
{
    const char *name = weft__symbol_at(map, frames[part]).name;
    size_t length = strcspn(name, ".");
    for (size_t i = part + 1; name[length] && i < count && i < DEEPEST_OWN_CALL; i++) {
        const char *outer = weft__symbol_at(map, frames[i]).name;
        if (outer && strncmp(outer, name, length) == 0 && !outer[length])
            return i;
    }
    return part;
}

size_t weft__trim_frames(weft__code_map *map, const uintptr_t *frames, size_t *count)
{
    /* Below the task lie the runtime's frames. */
    for (size_t i = 1; i < *count; i++)
        if (is_in(map, frames[i], WEFT__TASK_CALLER_PREFIX))
            *count = i;
    for (size_t i = 0; i < *count && i < DEEPEST_OWN_CALL; i++)
        if (is_in(map, frames[i], "weft_") && !is_in(map, frames[i], "weft__"))
            return whole_call(map, frames, *count, i);
    return 0;
}

static void print_frame(weft__code_map *map, uintptr_t address, bool recurs, weft__name_filter *demangle)
{
    weft__symbol symbol = weft__symbol_at(map, address);
    const char *file = symbol.file ? basename(symbol.file) : "?";
    char *demangled = symbol.name && demangle ? demangle(symbol.name) : NULL;
    const char *name = symbol.name ? symbol.name : "?";
    weft__say("    %.400s (%.100s+%#zx)%s", demangled ? demangled : name, file,
              symbol.file ? symbol.file_address : address, recurs ? ", calling itself" : "");
    free(demangled);
}

void weft__print_stack(weft__registers from, uintptr_t low, uintptr_t end, weft__name_filter *demangle)
{
    weft__code_map *map = weft__code_map_open();
    if (!map)
        return;
    uintptr_t frames[WEFT__MAX_FRAMES] = {0};
    size_t count = weft__unwind(map, from, low, end, frames);
    for (size_t i = weft__trim_frames(map, frames, &count); i < count; i++) {
        if (i + 1 == count || frames[i + 1] != frames[i])
            print_frame(map, frames[i], i && frames[i - 1] == frames[i], demangle);
    }
    weft__code_map_close(map);
}

bool weft__is_called_from(const char *function)
{
    weft__code_map *map = weft__code_map_open();
    uintptr_t frames[WEFT__MAX_FRAMES];
    size_t count = map ? weft__unwind(map, weft__registers_here(), 0, UINTPTR_MAX, frames) : 0;
    bool found = false;
    for (size_t i = 0; i < count && i < DEEPEST_OWN_CALL && !found; i++) {
        const char *name = weft__symbol_at(map, frames[i]).name;
        found = name && strcmp(name, function) == 0;
    }
    weft__code_map_close(map);
    return found;
}
