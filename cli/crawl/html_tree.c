/* Gumbo takes quadratic time on deep nesting, and fails its own assertions on some misnested tables. It has no way to
 * give up, but it keeps all its state in our arena, so it can be left by longjmp() without losing anything. */
#include "crawl/html_tree.h"

#include "base/memory.h"

#include <setjmp.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <weft/time.h>

/* Address space, of which a page touches about 15 times its size. It also bounds the depth, for HTML_STACK_SIZE. */
#define ARENA_SIZE ((size_t)192 << 20)
#define KEPT_SIZE ((size_t)32 << 20)

/* Of the processor. Ordinary pages need about a twentieth of this. */
#define LEAST_TIME (100 * WEFT_MS)
#define TIME_PER_BYTE WEFT_US

enum { ALLOCATIONS_PER_CHECK = 4096, GROWING_BUFFER = 1024 };

struct html_arena {
    char *memory;
    size_t used, allocations;
    weft_duration time_limit;
    jmp_buf way_out;
};

/* Parsing never waits, so it stays on its thread. */
static _Thread_local html_arena *parsing;

/* Takes the place of the C library's, which assert() calls. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-inconsistent-*) */
_Noreturn void __assert_fail(const char *assertion, const char *file, unsigned line, const char *function);

/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
_Noreturn void __assert_fail(const char *assertion, const char *file, unsigned line, const char *function)
{
    if (parsing)
        longjmp(parsing->way_out, 1);
    fprintf(stderr, "weft: %s:%u: %s: assertion failed: %s\n", file, line, function, assertion);
    abort();
}

static weft_duration thread_time(void)
{
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return used.tv_sec * WEFT_SECOND + used.tv_nsec;
}

static void *take(void *arg, size_t size)
{
    html_arena *arena = arg;
    size = (size + alignof(void *) - 1) / alignof(void *) * alignof(void *);
    bool check_is_due = ++arena->allocations % ALLOCATIONS_PER_CHECK == 0 || size >= GROWING_BUFFER;
    if (size > ARENA_SIZE - arena->used || (check_is_due && thread_time() > arena->time_limit))
        longjmp(arena->way_out, 1);
    arena->used += size;
    return arena->memory + arena->used - size;
}

static void leave(void *arena, void *memory)
{
    (void)arena, (void)memory;
}

html_arena *html_arena_new(void)
{
    html_arena *arena = allocate(sizeof *arena);
    void *memory = mmap(NULL, ARENA_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    arena->memory = allocated(memory == MAP_FAILED ? NULL : memory);
    return arena;
}

void html_arena_free(html_arena *arena)
{
    munmap(arena->memory, ARENA_SIZE);
    free(arena);
}

const GumboNode *html_tree(html_arena *arena, strview text)
{
    if (arena->used > KEPT_SIZE)
        madvise(arena->memory + KEPT_SIZE, arena->used - KEPT_SIZE, MADV_DONTNEED);
    arena->used = 0;
    arena->time_limit = thread_time() + LEAST_TIME + (weft_duration)text.length * TIME_PER_BYTE;
    GumboOptions options = kGumboDefaultOptions;
    options.allocator = take;
    options.deallocator = leave;
    options.userdata = arena;
    options.max_errors = 0; /* each would hold a copy of the open elements */

    if (setjmp(arena->way_out)) {
        parsing = NULL;
        return NULL;
    }
    parsing = arena;
    const GumboOutput *output = gumbo_parse_with_options(&options, text.data, text.length);
    parsing = NULL;
    return output->root;
}
