/* A snapshot as pprof's protocol buffer (profile.proto). Messages may come in any order, so each string and location
 * is written when it is first needed. */
#include "inspect/wording.h"
#include "sched/runtime.h"
#include <stdlib.h>
#include <string.h>
#include <weft/debug.h>

enum { SAMPLE_TYPE = 1, SAMPLE, MAPPING, LOCATION, FUNCTION, STRING };
enum { VARINT, LENGTH_DELIMITED = 2 };
enum { ONLY_MAPPING = 1 };

typedef struct profile {
    weft__text out;
    weft__snapshot snapshot;
    weft__code_lists locations; /* each of one address, for its number */
    uint64_t strings;
} profile;

static void put_varint(weft__text *to, uint64_t value)
{
    do {
        unsigned char byte = (unsigned char)((value & 0x7f) | (value > 0x7f ? 0x80 : 0));
        weft__append(to, &byte, 1);
    } while (value >>= 7);
}

static void put_number(weft__text *to, unsigned field, uint64_t value)
{
    put_varint(to, field << 3 | VARINT);
    put_varint(to, value);
}

/* Frees the message. */
static void put_message(weft__text *to, unsigned field, weft__text *message)
{
    put_varint(to, field << 3 | LENGTH_DELIMITED);
    put_varint(to, message->size);
    weft__append(to, message->data, message->size);
    to->out_of_memory |= message->out_of_memory;
    free(message->data);
}

/* A message of numbers in the fields 1, 2 and so on. */
#define PUT_NUMBERS(to, field, ...) \
    put_numbers(to, field, (const uint64_t[]){__VA_ARGS__}, sizeof((uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t))

static weft__text numbers(const uint64_t *values, unsigned count)
{
    weft__text message = {0};
    for (unsigned i = 0; i < count; i++)
        put_number(&message, i + 1, values[i]);
    return message;
}

static void put_numbers(weft__text *to, unsigned field, const uint64_t *values, unsigned count)
{
    weft__text message = numbers(values, count);
    put_message(to, field, &message);
}

static uint64_t add_string(profile *made, const char *string)
{
    weft__text text = {0};
    weft__print_symbol(&text, string);
    put_message(&made->out, STRING, &text);
    return made->strings++;
}

static uint64_t location_of(profile *made, uintptr_t address)
{
    size_t known = made->locations.count;
    const weft__code_list *entry = weft__code_list_of(&made->locations, &address, 1);
    made->out.out_of_memory |= !entry;
    if (!entry || entry->number <= known)
        return entry ? entry->number : 0;
    const char *name = weft__symbol_at(made->snapshot.map, address).name;
    uint64_t name_index = add_string(made, name ? name : "?");
    PUT_NUMBERS(&made->out, FUNCTION, entry->number, name_index);
    weft__text location = numbers((const uint64_t[]){entry->number, ONLY_MAPPING, address}, 3);
    PUT_NUMBERS(&location, 4, entry->number); /* its line, which names the function */
    put_message(&made->out, LOCATION, &location);
    return entry->number;
}

static void add_sample(profile *made, const weft__bunch *bunch, uint64_t state_key)
{
    const weft__sighting *first = bunch->first;
    weft__text sample = {0};
    for (size_t i = 0; i < first->stack->count; i++)
        put_number(&sample, 1, location_of(made, first->stack->at[i]));
    /* The task's own function is missing if it has not started, or has left by a tail call. */
    size_t depth = first->stack->count;
    weft__code_map *map = made->snapshot.map;
    if (!depth || (first->function && weft__symbol_at(map, first->stack->at[depth - 1]).name !=
                                          weft__symbol_at(map, first->function).name))
        put_number(&sample, 1, location_of(made, first->function));
    put_number(&sample, 2, bunch->total);
    uint64_t state = add_string(made, weft__activity_name(first));
    PUT_NUMBERS(&sample, 3, state_key, state);
    put_message(&made->out, SAMPLE, &sample);
}

static int compare_stacks(const weft__sighting *a, const weft__sighting *b)
{
    WEFT__COMPARE_BY(a, b, activity);
    WEFT__COMPARE_BY(a, b, function);
    WEFT__COMPARE_BY(a, b, stack);
    return 0;
}

static bool is_fiber(const weft__sighting *sighting, void *unused)
{
    (void)unused;
    return !sighting->is_thread;
}

static void add_all(profile *made)
{
    add_string(made, "");
    uint64_t type = add_string(made, "fiber");
    uint64_t unit = add_string(made, "count");
    PUT_NUMBERS(&made->out, SAMPLE_TYPE, type, unit);
    /* One mapping of everything, whose seventh field says that the functions are named already. */
    PUT_NUMBERS(&made->out, MAPPING, ONLY_MAPPING, 0, INT64_MAX, 0, 0, 0, true);

    uint64_t state_key = add_string(made, "state");
    size_t count;
    weft__snapshot_filter(&made->snapshot, is_fiber, NULL);
    weft__bunch *bunches = weft__snapshot_bunch(&made->snapshot, compare_stacks, &count);
    made->out.out_of_memory |= !bunches;
    for (size_t i = 0; bunches && i < count; i++)
        add_sample(made, &bunches[i], state_key);
    free(bunches);
}

int weft_write_profile(int fd)
{
    weft__refuse_after_fork();
    profile made = {0};
    made.out.out_of_memory = weft__snapshot_take(&made.snapshot, 0) != 0;
    if (!made.out.out_of_memory)
        add_all(&made);
    weft__snapshot_free(&made.snapshot);
    weft__code_lists_free(&made.locations);
    return weft__text_finish(&made.out, fd);
}
