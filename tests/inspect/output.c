#include "output.h"
#include <stdarg.h>
#include <sys/stat.h>

static int caught, real_errors;

int new_file(void)
{
    int fd = memfd_create("output", MFD_CLOEXEC);
    EXPECT_GE(fd, 0);
    return fd;
}

const char *contents(int fd)
{
    static char *text;
    struct stat status;
    EXPECT_OK(fstat(fd, &status));
    free(text);
    text = calloc((size_t)status.st_size + 1, 1);
    EXPECT(text);
    EXPECT_EQ(pread(fd, text, (size_t)status.st_size, 0), status.st_size);
    return text;
}

const char *dump(void)
{
    int fd = new_file();
    EXPECT_OK(weft_dump(fd));
    const char *text = contents(fd);
    close(fd);
    return text;
}

const char *dump_with(const char *part)
{
    const char *text = dump();
    for (weft_time give_up = weft_now() + 20 * WEFT_SECOND; !strstr(text, part) && weft_now() < give_up; text = dump())
        settle();
    EXPECT_CONTAINS(text, part);
    return text;
}

void catch_errors(void)
{
    caught = new_file();
    real_errors = dup(STDERR_FILENO);
    EXPECT_GE(dup2(caught, STDERR_FILENO), 0);
}

const char *errors(void)
{
    return contents(caught);
}

const char *release_errors(void)
{
    const char *text = errors();
    EXPECT_GE(dup2(real_errors, STDERR_FILENO), 0);
    close(real_errors);
    close(caught);
    return text;
}

int occurrences(const char *text, const char *part)
{
    int count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

void expect_in_order(const char *text, ...)
{
    va_list parts;
    va_start(parts, text);
    const char *rest = text;
    for (const char *part; (part = va_arg(parts, const char *)); rest += strlen(part))
        if (!(rest = strstr(rest, part)))
            FAIL("expected \"%s\" in its place in: %s", part, text);
    va_end(parts);
}

void start_named(const char *name, weft_task *task, void *arg)
{
    EXPECT_OK(weft_go_with(NULL, task, arg, &(weft_task_options){.name = name}));
}
