#include "os/file.h"
#include <fcntl.h>
#include <unistd.h>
#include <weft/error.h>

bool weft__read_file(const char *path, char *text, size_t size)
{
    int saved = errno;
    ssize_t length = -1;
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd >= 0) {
        length = read(fd, text, size - 1);
        close(fd);
    }
    text[length < 0 ? 0 : length] = '\0';
    errno = saved;
    return length >= 0;
}
