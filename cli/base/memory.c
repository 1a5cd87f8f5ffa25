#include "base/memory.h"

#include "base/exit_status.h"

#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static const char *_Atomic resume_advice;

void memory_set_way_to_resume(const char *lines)
{
    resume_advice = lines;
}

/* Safe in a signal handler. */
static _Noreturn void stop_for_lack_of_memory(void)
{
    static const char notice[] = "weft: stopping: out of memory\n";
    static atomic_flag stopping = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&stopping)) /* another thread is already ending the program */
        pause();
    const char *advice = resume_advice;
    if (write(STDERR_FILENO, notice, strlen(notice)) > 0 && advice)
        (void)!write(STDERR_FILENO, advice, strlen(advice));
    _Exit(advice ? EXIT_WORK_LEFT : EXIT_FATAL);
}

void memory_stop_if_short(void)
{
    const size_t headroom = (size_t)32 << 20; /* more than the runtime maps at once */
    void *probe = mmap(NULL, headroom, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (probe == MAP_FAILED)
        stop_for_lack_of_memory();
    munmap(probe, headroom);
}

/* If memory is not short, the signal is raised again with its default action. */
static void on_abort(int number)
{
    memory_stop_if_short();
    (void)raise(number);
}

void memory_catch_aborts(void)
{
    sigaction(SIGABRT, &(struct sigaction){.sa_handler = on_abort, .sa_flags = SA_RESETHAND}, NULL);
}

void *allocated(void *pointer)
{
    if (!pointer)
        stop_for_lack_of_memory();
    return pointer;
}

void *allocate(size_t size)
{
    return allocated(calloc(1, size));
}

char *copy_of(const char *text)
{
    return text ? allocated(strdup(text)) : NULL;
}

char *vformatted(const char *format, va_list arguments)
{
    char *text;
    return allocated(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *formatted(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = vformatted(format, arguments);
    va_end(arguments);
    return text;
}

void replace(char **slot, char *text)
{
    free(*slot);
    *slot = text;
}
