/* The tables belong to code that is loaded, so they are trusted. Of their many encodings this reads the ones that
 * linkers write for x86-64 and arm64, and gives up on the rest. */
#include "os/frame_rule.h"
#include "os/registers.h"
#include <string.h>

/* Three of DWARF's pointer encodings, and how deep REMEMBER_STATE may nest before this gives up. */
enum { UNSIGNED_4 = 0x03, RELATIVE_4 = 0x1b, INDEX_RELATIVE_4 = 0x3b, MAX_REMEMBERED = 4 };

enum opcode {
    NOP,
    ADVANCE_1 = 0x02,
    ADVANCE_2,
    ADVANCE_4,
    OFFSET_EXTENDED,
    RESTORE_EXTENDED,
    UNDEFINED,
    SAME_VALUE,
    REGISTER,
    REMEMBER_STATE,
    RESTORE_STATE,
    DEF_CFA,
    DEF_CFA_REGISTER,
    DEF_CFA_OFFSET,
    DEF_CFA_EXPRESSION,
    EXPRESSION,
    OFFSET_EXTENDED_SIGNED,
    NEGATE_RETURN_SIGNING = 0x2d,
    ARGUMENTS_SIZE,
    /* These three have an operand in their low bits. */
    ADVANCE = 0x40,
    OFFSET = 0x80,
    RESTORE = 0xc0,
};

typedef struct row {
    uint64_t base_register;
    int32_t base_offset, fp_place, return_place;
    bool return_is_lost;
} row;

typedef struct machine {
    const uint8_t *at;
    uint64_t code_step, return_register;
    int64_t data_step;
    uintptr_t location;
    row now, initial, remembered[MAX_REMEMBERED];
    int depth;
} machine;

static int32_t int32_at(const uint8_t *at)
{
    int32_t value;
    memcpy(&value, at, sizeof value);
    return value;
}

static uint64_t take_fixed(machine *m, size_t size)
{
    uint64_t value = 0;
    memcpy(&value, m->at, size);
    m->at += size;
    return value;
}

static uint64_t take_leb128(machine *m, bool is_signed)
{
    uint64_t value = 0;
    unsigned shift = 0;
    uint8_t byte;
    do {
        byte = *m->at++;
        value |= (uint64_t)(byte & 0x7f) << shift;
        shift += 7;
    } while (byte & 0x80 && shift < 64);
    return is_signed && byte & 0x40 && shift < 64 ? value | UINT64_MAX << shift : value;
}

static void skip_block(machine *m)
{
    uint64_t size = take_leb128(m, false);
    m->at += size;
}

static void set_place(machine *m, uint64_t number, int64_t place)
{
    if (number == WEFT__DWARF_FP)
        m->now.fp_place = (int32_t)place;
    if (number == m->return_register) {
        m->now.return_place = (int32_t)place;
        m->now.return_is_lost = false;
    }
}

static void restore_place(machine *m, uint64_t number)
{
    set_place(m, number, number == WEFT__DWARF_FP ? m->initial.fp_place : m->initial.return_place);
}

/* False at an instruction that it does not know. */
static bool step(machine *m)
{
    uint8_t byte = *m->at++;
    enum opcode code = byte < ADVANCE ? byte : byte & RESTORE;
    uint64_t number = byte & ~RESTORE;
    if ((code >= OFFSET_EXTENDED && code <= REGISTER) || code == EXPRESSION || code == OFFSET_EXTENDED_SIGNED)
        number = take_leb128(m, false);
    switch (code) {
    case ADVANCE:
        m->location += number * m->code_step;
        return true;
    case ADVANCE_1:
    case ADVANCE_2:
    case ADVANCE_4:
        m->location += take_fixed(m, (size_t)1 << (code - ADVANCE_1)) * m->code_step;
        return true;
    case OFFSET:
    case OFFSET_EXTENDED:
    case OFFSET_EXTENDED_SIGNED:
        set_place(m, number, (int64_t)take_leb128(m, code == OFFSET_EXTENDED_SIGNED) * m->data_step);
        return true;
    case RESTORE:
    case RESTORE_EXTENDED:
        restore_place(m, number);
        return true;
    case SAME_VALUE:
        set_place(m, number, 0);
        return true;
    case UNDEFINED:
    case REGISTER:
    case EXPRESSION:
        m->now.return_is_lost |= number == m->return_register;
        if (code == REGISTER)
            take_leb128(m, false);
        if (code == EXPRESSION)
            skip_block(m);
        return true;
    case REMEMBER_STATE:
        m->remembered[m->depth % MAX_REMEMBERED] = m->now;
        return ++m->depth <= MAX_REMEMBERED;
    case RESTORE_STATE:
        m->now = m->remembered[(m->depth + MAX_REMEMBERED - 1) % MAX_REMEMBERED];
        return m->depth-- > 0;
    case DEF_CFA:
    case DEF_CFA_REGISTER:
    case DEF_CFA_OFFSET:
        if (code != DEF_CFA_OFFSET)
            m->now.base_register = take_leb128(m, false);
        if (code != DEF_CFA_REGISTER)
            m->now.base_offset = (int32_t)take_leb128(m, false);
        return true;
    case DEF_CFA_EXPRESSION:
        m->now.base_register = UINT64_MAX;
        skip_block(m);
        return true;
    case ARGUMENTS_SIZE:
        take_leb128(m, false);
        return true;
    default:
        return code == NOP || code == NEGATE_RETURN_SIGNING;
    }
}

/* Runs the rest of the record that starts at `record`, until it has passed `address`. */
static bool run(machine *m, const uint8_t *record, uintptr_t address)
{
    for (const uint8_t *end = record + 4 + int32_at(record); m->at < end && m->location <= address;)
        if (!step(m))
            return false;
    return true;
}

/* Runs the record that functions have in common. Its augmentation must be "z...", so that it can be skipped. */
static bool run_common(machine *m, const uint8_t *record)
{
    const char *augmentation = (const char *)record + 9;
    m->at = (const uint8_t *)augmentation + strlen(augmentation) + 1;
    m->code_step = take_leb128(m, false);
    m->data_step = (int64_t)take_leb128(m, true);
    m->return_register = take_leb128(m, false);
    if (augmentation[0] != 'z')
        return false;
    skip_block(m);
    bool understood = run(m, record, UINTPTR_MAX);
    m->initial = m->now;
    return understood;
}

/* The index is sorted pairs of offsets: of a function, and of its record. */
static const uint8_t *find_record(const uint8_t *index, uintptr_t address, uintptr_t *start)
{
    if (index[0] != 1 || index[1] != RELATIVE_4 || index[2] != UNSIGNED_4 || index[3] != INDEX_RELATIVE_4)
        return NULL;
    const uint8_t *pairs = index + 12;
    size_t low = 0;
    for (size_t high = (uint32_t)int32_at(index + 8); low < high;) {
        size_t middle = low + (high - low) / 2;
        if ((uintptr_t)index + (uintptr_t)int32_at(pairs + 8 * middle) <= address)
            low = middle + 1;
        else
            high = middle;
    }
    if (!low)
        return NULL;
    *start = (uintptr_t)index + (uintptr_t)int32_at(pairs + 8 * (low - 1));
    return index + int32_at(pairs + 8 * (low - 1) + 4);
}

weft__frame_rule weft__find_frame_rule(const uint8_t *index, uintptr_t address)
{
    const weft__frame_rule unknown = {0};
    uintptr_t start;
    /* A record: its length, the way back to the common record, the function's start and its size. */
    const uint8_t *record = find_record(index, address, &start);
    if (!record || (uintptr_t)record + 8 + (uintptr_t)int32_at(record + 8) != start ||
        address - start >= (uint32_t)int32_at(record + 12))
        return unknown;
    machine m = {0};
    if (!run_common(&m, record + 4 - int32_at(record + 4)))
        return unknown;
    m.at = record + 16;
    m.location = start;
    skip_block(&m);
    if (!run(&m, record, address) || m.now.return_is_lost ||
        (m.now.base_register != WEFT__DWARF_SP && m.now.base_register != WEFT__DWARF_FP))
        return unknown;
    return (weft__frame_rule){true, m.now.base_register == WEFT__DWARF_FP, m.now.base_offset, m.now.fp_place,
                              m.now.return_place};
}
