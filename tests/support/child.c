/* Running code that is meant to end its process. */
#include "support/test.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

struct ending run_in_child(void (*body)(void))
{
    int errors = memfd_create("errors", MFD_CLOEXEC);
    EXPECT_GE(errors, 0);
    pid_t child = fork();
    EXPECT_GE(child, 0);
    if (child == 0) {
        EXPECT_OK(setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}));
        EXPECT_GE(dup2(errors, STDERR_FILENO), 0);
        body();
        exit(EXIT_SUCCESS);
    }

    int status;
    EXPECT_EQ(waitpid(child, &status, 0), child);
    struct ending ending = {
        .signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0,
        .status = WIFEXITED(status) ? WEXITSTATUS(status) : 0,
    };
    EXPECT_GE(pread(errors, ending.errors, sizeof ending.errors - 1, 0), 0);
    close(errors);
    return ending;
}

void expect_abort(void (*body)(void), const char *message)
{
    struct ending ending = run_in_child(body);
    if (ending.signal != SIGABRT)
        FAIL("expected an abort, but got signal %d, status %d: %s", ending.signal, ending.status, ending.errors);
    EXPECT_CONTAINS(ending.errors, message);
}
