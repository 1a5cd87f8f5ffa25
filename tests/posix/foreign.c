#include "foreign.h"
#include <poll.h>
#include <pthread.h>
#include <sys/socket.h>
#include <unistd.h>

bool foreign_is_fortified(void)
{
    /* With clang, older glibc headers leave these calls unchecked. */
#if defined(_FORTIFY_SOURCE) && !defined(__clang__)
    return true;
#else
    return false;
#endif
}

long foreign_read(int fd, size_t size)
{
    char buffer[8];
    return read(fd, buffer, size);
}

long foreign_recv(int fd, size_t size)
{
    char buffer[8];
    return recv(fd, buffer, size, 0);
}

long foreign_recvfrom(int fd, size_t size)
{
    char buffer[8];
    return recvfrom(fd, buffer, size, 0, NULL, NULL);
}

long foreign_poll(int fd, size_t count)
{
    struct pollfd fds[1] = {{fd, POLLIN, 0}};
    return poll(fds, count, -1);
}

long foreign_ppoll(int fd, size_t count)
{
    struct pollfd fds[1] = {{fd, POLLIN, 0}};
    return ppoll(fds, count, NULL, NULL);
}

int foreign_call_locked(void (*callback)(void))
{
    static pthread_mutex_t mutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    pthread_mutex_lock(&mutex);
    callback();
    return pthread_mutex_unlock(&mutex);
}
