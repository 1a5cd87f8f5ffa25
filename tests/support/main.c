/* Runs the cases of one test file, each in a new process with a time-out. */
#include "support/test.h"

#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_CASES = 256, EXIT_SKIPPED = 77 };

/* Only for ending a hang, ahead of CTest's limit. Under emulation some models compute for most of a minute. */
enum { TIMEOUT_SECONDS = SLOWDOWN > 1 ? 140 : 60 };

static struct test_case {
    const char *name;
    void (*body)(void);
    enum case_place place;
} cases[MAX_CASES];
static int case_count;

/* Shared with the process of a case, which may have redirected or closed its output, and with that one's children. */
static struct verdict {
    bool skipped;
    char failure[4000];
} * verdict;

bool cases_stay_in_process;

/* One of the ways to run a case. */
typedef void runner(struct test_case *test, int seed);

void test_register(const char *name, void (*body)(void), enum case_place place)
{
    if (case_count == MAX_CASES)
        abort();
    cases[case_count++] = (struct test_case){name, body, place};
}

void test_fail(const char *file, int line, const char *format, ...)
{
    /* Only the first failure is reported, and it ends the process. */
    static atomic_flag failing = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&failing))
        pause();

    va_list arguments;
    va_start(arguments, format);
    size_t used = (size_t)snprintf(verdict->failure, sizeof verdict->failure, "%.1000s:%d: ", file, line);
    vsnprintf(verdict->failure + used, sizeof verdict->failure - used, format, arguments);
    va_end(arguments);
    if (cases_stay_in_process)
        dprintf(STDOUT_FILENO, "%s\n", verdict->failure);
    _exit(EXIT_FAILURE);
}

void skip_test(const char *reason)
{
    fprintf(stderr, "skipped: %s\n", reason);
    verdict->skipped = true;
    _exit(cases_stay_in_process ? EXIT_SKIPPED : EXIT_SUCCESS);
}

void skip_on_musl(const char *reason)
{
#ifdef __GLIBC__
    (void)reason;
#else
    skip_test(reason);
#endif
}

static void expect_nothing_left(void)
{
    EXPECT_EQ(weft_check_leaks(STDERR_FILENO, 30 * WEFT_SECOND), 0);
    EXPECT_OK(weft_shutdown(NULL));
}

static int run_body(weft_ctx *ctx, void *arg)
{
    (void)ctx;
    const struct test_case *test = arg;
    test->body();
    return 0;
}

static void on_a_thread(struct test_case *test, int seed)
{
    (void)seed;
    test->body();
    expect_nothing_left();
}

static void on_a_fiber(struct test_case *test, int seed)
{
    (void)seed;
    EXPECT_OK(weft_run(NULL, run_body, test));
    expect_nothing_left();
}

static void simulated(struct test_case *test, int seed)
{
    EXPECT_OK(weft_sim(run_body, test, &(weft_sim_options){.seed = (uint64_t)seed}));
}

/* Waits for the child, and then kills what is left of its process group. Notes a bad end in the verdict. The `awaited`
 * signals are blocked: SIGCHLD, and those that end the whole run. */
static void supervise(pid_t child, const sigset_t *awaited)
{
    int number = SIGCHLD;
    siginfo_t end = {0};
    /* Until the child is reaped, no other group can take its number. */
    while (number == SIGCHLD && waitid(P_PID, (id_t)child, &end, WEXITED | WNOHANG | WNOWAIT) == 0 && !end.si_pid) {
        number = sigtimedwait(awaited, NULL, &(struct timespec){.tv_sec = TIMEOUT_SECONDS});
        if (number < 0 && errno == EINTR)
            number = SIGCHLD;
    }
    kill(-child, SIGKILL);
    int status;
    EXPECT_EQ(waitpid(child, &status, 0), child);
    if (number > 0 && number != SIGCHLD)
        _exit(128 + number);
    if (verdict->failure[0] || status == 0)
        return;
    if (number < 0)
        snprintf(verdict->failure, sizeof verdict->failure, "no end after %d seconds", TIMEOUT_SECONDS);
    else if (WIFSIGNALED(status))
        snprintf(verdict->failure, sizeof verdict->failure, "killed: %s", strsignal(WTERMSIG(status)));
    else
        snprintf(verdict->failure, sizeof verdict->failure, "exited with status %d", WEXITSTATUS(status));
}

static void run_in_new_process(runner *run, struct test_case *test, int seed)
{
    sigset_t awaited, usual;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    sigaddset(&awaited, SIGINT);
    sigaddset(&awaited, SIGTERM);
    sigprocmask(SIG_BLOCK, &awaited, &usual);
    pid_t child = fork();
    if (child < 0)
        abort();
    setpgid(child, child); /* in both processes, since either may run first */
    if (child > 0)
        supervise(child, &awaited);
    sigprocmask(SIG_SETMASK, &usual, NULL);
    if (child == 0) {
        run(test, seed);
        exit(EXIT_SUCCESS);
    }
}

/* Returns 1 for a failure, and otherwise 0. */
static int run_once(runner *run, struct test_case *test, int seed)
{
    verdict->failure[0] = '\0';
    if (cases_stay_in_process)
        run(test, seed);
    else
        run_in_new_process(run, test, seed);
    if (!verdict->failure[0])
        return 0;
    if (run == simulated)
        dprintf(STDOUT_FILENO, "%s failed with seed %d: %s\n", test->name, seed, verdict->failure);
    else
        dprintf(STDOUT_FILENO, "%s failed on a %s: %s\n", test->name, run == on_a_fiber ? "fiber" : "thread",
                verdict->failure);
    return 1;
}

/* Returns the number of failures. Each seed has a process, so that a case's static variables start afresh. */
static int run_case(struct test_case *test)
{
    int failures = 0;
    for (int seed = 0; seed < simulated_seeds && test->place != ON_MAIN; seed++)
        failures += run_once(simulated, test, seed);
    if (!simulated_seeds)
        failures += run_once(on_a_thread, test, 0);
    if (!simulated_seeds && test->place == ANYWHERE)
        failures += run_once(on_a_fiber, test, 0);
    return failures;
}

static struct test_case *find_case(const char *name)
{
    for (int i = 0; i < case_count; i++)
        if (strcmp(cases[i].name, name) == 0)
            return &cases[i];
    fprintf(stderr, "there is no case named %s\n", name);
    exit(EXIT_FAILURE);
}

int main(int argc, char **argv)
{
    verdict = mmap(NULL, sizeof *verdict, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (verdict == MAP_FAILED)
        abort();

    int first = 1;
    if (first < argc && strcmp(argv[first], "--no-fork") == 0) {
        cases_stay_in_process = true;
        first++;
    }
    if (first + 1 < argc && strcmp(argv[first], "--simulate") == 0) {
        simulated_seeds = (int)strtol(argv[first + 1], NULL, 10);
        first += 2;
    }
    int failures = 0;
    for (int i = first; i < argc; i++)
        failures += run_case(find_case(argv[i]));
    for (int i = 0; first == argc && i < case_count; i++)
        failures += run_case(&cases[i]);
    if (failures > 0)
        return EXIT_FAILURE;
    return verdict->skipped ? EXIT_SKIPPED : EXIT_SUCCESS;
}
