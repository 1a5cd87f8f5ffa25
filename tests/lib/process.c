#include "../../src/os/valgrind.h"
#include "support/actor.h"

#include <dirent.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

#define ARGV(...) ((const char *const[]){__VA_ARGS__, NULL})
#define SHELL(script) ARGV("sh", "-c", script)

static void expect_exit(int status, int code)
{
    EXPECT(WIFEXITED(status));
    EXPECT_EQ(WEXITSTATUS(status), code);
}

static void expect_killed(int status, int number)
{
    EXPECT(WIFSIGNALED(status));
    EXPECT_EQ(WTERMSIG(status), number);
}

static void expect_no_child(void)
{
    EXPECT_EQ(waitpid(-1, NULL, WNOHANG), -1);
}

static void expect_output(const char *const argv[], weft_process_options options, const char *expected)
{
    weft_capture out;
    int status;
    options.capture_out = &out;
    EXPECT_OK(weft_process_run(NULL, argv, &options, &status));
    EXPECT_STR(out.data, expected);
    expect_exit(status, 0);
    free(out.data);
}

static void expect_refusal(const char *const argv[], weft_process_options options, int expected)
{
    int status;
    EXPECT_EQ(weft_process_run(NULL, argv, &options, &status), expected);
    EXPECT_EQ(status, -1);
}

/* An orphan may stay a zombie, if the machine's first process does not reap. */
static bool is_running(pid_t id)
{
    char path[32], text[128] = "";
    snprintf(path, sizeof path, "/proc/%d/stat", id);
    int fd = open(path, O_RDONLY);
    bool exists = fd >= 0 && read(fd, text, sizeof text - 1) > 0;
    if (fd >= 0)
        close(fd);
    return exists && !strstr(text, ") Z");
}

static pid_t read_id(int fd)
{
    weft_reader *reader = weft_reader_new_fd(fd, 0);
    char *line;
    EXPECT_OK(weft_reader_line(NULL, reader, &line, NULL));
    pid_t id = (pid_t)strtol(line, NULL, 10);
    weft_reader_free(reader);
    return id;
}

static int open_descriptors(void)
{
    int count = 0;
    DIR *folder = opendir("/proc/self/fd");
    while (readdir(folder))
        count++;
    closedir(folder);
    return count;
}

TEST(the_status_is_that_of_waitpid)
{
    int status;
    EXPECT_OK(weft_process_run(NULL, SHELL("exit 3"), NULL, &status));
    expect_exit(status, 3);
    EXPECT_OK(weft_process_run(NULL, SHELL("kill -KILL $$"), NULL, &status));
    expect_killed(status, SIGKILL);
    expect_output(ARGV("echo", "$HOME; `id` *"), (weft_process_options){0}, "$HOME; `id` *\n");
    expect_no_child();
}

TEST(a_failed_start_names_its_cause)
{
    weft_procs();
    int before = open_descriptors();
    weft_capture out;
    expect_refusal(ARGV("weft-no-such-program"), (weft_process_options){.capture_out = &out}, -ENOENT);
    EXPECT(!out.data);
    expect_refusal(ARGV(""), (weft_process_options){0}, -ENOENT);
    expect_refusal(ARGV("/etc/passwd"), (weft_process_options){0}, -EACCES);
    expect_refusal(ARGV("/"), (weft_process_options){0}, -EACCES);
    expect_refusal(ARGV("true"), (weft_process_options){.directory = "/weft/nowhere"}, -ENOTDIR);
    expect_refusal(ARGV(NULL), (weft_process_options){0}, -EINVAL);
    expect_refusal(ARGV("true"), (weft_process_options){.out = {WEFT_STDIO_PIPE, 0}}, -EINVAL);
    expect_refusal(ARGV("true"), (weft_process_options){.out = {WEFT_STDIO_MERGE, 0}}, -EINVAL);
    expect_refusal(ARGV("true"), (weft_process_options){.out.fd = STDERR_FILENO}, -EINVAL);
    expect_refusal(ARGV("true"), (weft_process_options){.input = "", .err = {WEFT_STDIO_FD, 900}}, -EBADF);
    weft_ctx *ctx = cancelled_ctx();
    EXPECT_EQ(weft_process_run(ctx, ARGV("true"), NULL, NULL), WEFT_ECANCELED);
    weft_ctx_free(ctx);
    EXPECT_EQ(open_descriptors(), before);
    expect_no_child();
}

SINGLE_TEST(a_file_that_is_no_program_is_not_given_to_a_shell)
{
    char path[] = "./weft-not-a-program-XXXXXX";
    int fd = mkstemp(path), status;
    EXPECT_EQ(write(fd, "exit 0\n", 7), 7);
    EXPECT_OK(fchmod(fd, 0700));
    close(fd);
    int err = weft_process_run(NULL, ARGV(path), NULL, &status);
    setenv("PATH", ".::/bin", 1);
    int searched = weft_process_run(NULL, ARGV(path + 2), NULL, NULL);
    unlink(path);
    EXPECT_EQ(err, -ENOEXEC);
    EXPECT_EQ(searched, -ENOENT);
}

SINGLE_TEST(environment_and_directory)
{
    setenv("KEPT", "k", 1);
    setenv("GONE", "g", 1);
    setenv("GONER", "r", 1);
    weft_process_options options = {.environment = ARGV("NEW=1", "GONE", "NEW=a=b")};
    expect_output(SHELL("echo $KEPT ${GONE-unset} $GONER $NEW"), options, "k unset r a=b\n");
    options.clear_environment = true;
    expect_output(SHELL("echo ${KEPT-unset} $NEW"), options, "unset a=b\n");
    expect_output(ARGV("./bin/sh", "-c", "pwd -P"), (weft_process_options){.directory = "/"}, "/\n");
}

TEST(input_and_both_outputs_flow_at_once)
{
    enum { SIZE = 1 << 20 };
    char *input = malloc(SIZE);
    for (int i = 0; i < SIZE; i++)
        input[i] = (char)(i % 251);
    weft_capture out, err;
    weft_process_options options = {.input = input, .input_size = SIZE, .capture_out = &out, .capture_err = &err};
    options.capture_limit = SIZE;
    EXPECT_OK(weft_process_run(NULL, SHELL("head -c 300000 /dev/zero >&2; cat"), &options, NULL));
    EXPECT(out.size == SIZE && !memcmp(out.data, input, SIZE));
    EXPECT_EQ(err.size, 300000);
    free(out.data);
    free(err.data);
    /* No SIGPIPE, and no error, from a child that does not read. */
    expect_output(ARGV("true"), (weft_process_options){.input = input, .input_size = SIZE}, "");
    free(input);
    expect_output(SHELL("cat; echo a; echo b >&2"), (weft_process_options){.err = {WEFT_STDIO_MERGE, 0}}, "a\nb\n");
}

TEST(output_past_the_limit_ends_the_child)
{
    weft_capture out;
    weft_process_options options = {.capture_out = &out, .capture_limit = 5};
    EXPECT_EQ(weft_process_run(NULL, SHELL("echo 12345; exec sleep 100"), &options, NULL), -EMSGSIZE);
    EXPECT_STR(out.data, "12345");
    free(out.data);
    expect_no_child();
}

TEST(a_child_gets_no_stray_signal_state_or_descriptor)
{
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGUSR1);
    weft_pin();
    pthread_sigmask(SIG_BLOCK, &blocked, NULL);
    signal(SIGPIPE, SIG_IGN);
    /* make leaves libc's own two signals ignored, and qemu lets no program reset those. */
    const char *clean = "^(SigBlk:.0*|SigIgn:.0*(1?80000000)?)$";
    expect_output(ARGV("grep", "-cE", clean, "/proc/self/status"), (weft_process_options){0}, "2\n");
    weft_unpin();

    /* The listing's own descriptor is the fifth. */
    int file = memfd_create("extra", 0), stray = dup2(file, 50);
    weft_process_options options = {.extra_fds = &file, .extra_fd_count = 1};
    expect_output(SHELL("echo x >&3; exec ls /proc/self/fd"), options, "0\n1\n2\n3\n4\n");
    EXPECT_EQ(lseek(file, 0, SEEK_CUR), 2);
    close(file);
    close(stray);
}

SINGLE_TEST(closed_standard_streams_become_dev_null)
{
    int kept = dup(STDERR_FILENO);
    close(STDIN_FILENO);
    close(STDERR_FILENO);
    weft_process_options options = {.in = {WEFT_STDIO_INHERIT, 0}};
    expect_output(ARGV("readlink", "/proc/self/fd/0", "/proc/self/fd/2"), options, "/dev/null\n/dev/null\n");
    close(kept);
}

typedef struct job {
    const char *script;
    weft_process_options options;
    int status;
} job;

TASK(run_job)
{
    job *self = arg;
    return weft_process_run(ctx, SHELL(self->script), &self->options, &self->status);
}

/* Cancels the script once it has written a process id to descriptor 3, and expects that process to be gone. */
static void cancel_job(job *self)
{
    int ends[2];
    EXPECT_OK(pipe2(ends, O_CLOEXEC));
    self->options.extra_fds = &ends[1];
    self->options.extra_fd_count = 1;
    weft_ctx *ctx = weft_ctx_new(NULL);
    actor *runner = on_fiber(ctx, run_job, self);
    pid_t id = read_id(ends[0]);
    EXPECT(is_running(id));
    weft_ctx_cancel(ctx, 5);
    EXPECT_EQ(join(runner), WEFT_ECANCELED);
    EXPECT(!is_running(id));
    expect_no_child();
    weft_ctx_free(ctx);
    close(ends[0]);
    close(ends[1]);
}

TEST(a_cancellation_gives_the_whole_group_its_grace)
{
    weft_capture out;
    job self = {.script =
                    "sh -c 'trap \"sleep 0.05; echo bye; exit\" TERM; echo $$ >&3; while :; do sleep 0.01; done'; :",
                .options = {.capture_out = &out, .err = {WEFT_STDIO_NULL, 0}, .grace = WEFT_FOREVER}};
    cancel_job(&self);
    expect_killed(self.status, SIGTERM);
    EXPECT_STR(out.data, "bye\n");
    free(out.data);
}

TEST(what_ignores_sigterm_is_killed)
{
    job child = {.script = "trap '' TERM; echo $$ >&3; exec sleep 100", .options.grace = 30 * WEFT_MS};
    weft_time start = weft_now();
    cancel_job(&child);
    EXPECT_GE(weft_now() - start, 30 * WEFT_MS);
    expect_killed(child.status, SIGKILL);

    job grandchild = {.script = "sh -c \"trap '' TERM; echo \\$\\$ >&3; exec sleep 100\"; :", .options.grace = WEFT_MS};
    cancel_job(&grandchild);

    job in_front = {.script = child.script, .options = {.foreground = true, .grace = -1}};
    cancel_job(&in_front);
    expect_killed(in_front.status, SIGKILL);
}

TEST(a_cancellation_ends_an_orphan_that_holds_the_output_open)
{
    weft_capture out;
    job self = {.script = "sleep 100 & echo $! >&3", .options.capture_out = &out};
    cancel_job(&self);
    free(out.data);
}

TASK(wait_for_sigint)
{
    int status;
    EXPECT_OK(weft_process_wait(ctx, arg, &status));
    expect_killed(status, SIGINT);
    return 0;
}

TEST(signal_and_wait)
{
    weft_process *process;
    EXPECT_OK(weft_process_start(NULL, ARGV("sleep", "100"), NULL, &process));
    EXPECT_EQ(getsid(weft_process_id(process)), weft_process_id(process));
    EXPECT_EQ(weft_process_pipe(process, STDOUT_FILENO), -EBADF);
    weft_ctx *brief = brief_ctx();
    EXPECT_EQ(weft_process_wait(brief, process, NULL), WEFT_EDEADLINE);
    weft_ctx_free(brief);
    actor *waiters[] = {on_fiber(NULL, wait_for_sigint, process), on_thread(NULL, wait_for_sigint, process)};
    settle();
    EXPECT_OK(weft_process_signal(process, SIGINT));
    EXPECT_OK(join(waiters[0]));
    EXPECT_OK(join(waiters[1]));
    wait_for_sigint(NULL, process);
    EXPECT_EQ(weft_process_signal_group(process, SIGKILL), -ESRCH);
    weft_process_free(process);
}

TEST(a_pipeline)
{
    weft_process *first, *second;
    weft_process_options options = {.in = {WEFT_STDIO_PIPE, 0}, .out = {WEFT_STDIO_PIPE, 0}};
    EXPECT_OK(weft_process_start(NULL, ARGV("cat"), &options, &first));
    options.in = (weft_stdio){WEFT_STDIO_FD, weft_process_pipe(first, STDOUT_FILENO)};
    EXPECT_OK(weft_process_start(NULL, ARGV("wc", "-l"), &options, &second));
    weft_process_close_pipe(first, STDOUT_FILENO);
    weft_writer *writer = weft_writer_new_fd(weft_process_pipe(first, STDIN_FILENO), 0);
    for (int i = 0; i < 50000; i++)
        EXPECT_OK(weft_writer_printf(NULL, writer, "line %d\n", i));
    EXPECT_OK(weft_writer_flush(NULL, writer));
    weft_writer_free(writer);
    weft_process_close_pipe(first, STDIN_FILENO);
    EXPECT_OK(weft_process_wait(NULL, second, NULL));
    EXPECT_EQ(read_id(weft_process_pipe(second, STDOUT_FILENO)), 50000);
    weft_process_free(first);
    weft_process_free(second);
    expect_no_child();
}

static void expect_exit_of_reaped(int err, int status, int code)
{
    struct utsname system;
    EXPECT_OK(uname(&system));
    /* An emulator may not pass the question on. */
    if (err && (strverscmp(system.release, "6.15") < 0 || EMULATED || RUNNING_ON_VALGRIND)) {
        EXPECT_EQ(err, -ECHILD);
        EXPECT_EQ(status, -1);
    } else {
        EXPECT_OK(err);
        expect_exit(status, code);
    }
}

TEST(freeing_ends_and_reaps_even_a_stopped_child_and_no_other)
{
    weft_process *other, *process;
    EXPECT_OK(weft_process_start(NULL, SHELL("exit 7"), NULL, &other));
    EXPECT_OK(weft_process_start(NULL, ARGV("sleep", "100"), &(weft_process_options){.grace = WEFT_FOREVER}, &process));
    EXPECT_OK(weft_process_signal(process, SIGSTOP));
    siginfo_t info;
    EXPECT_OK(waitid(P_PID, (id_t)weft_process_id(process), &info, WSTOPPED));
    weft_process_free(process);
    int status;
    EXPECT_EQ(waitpid(weft_process_id(other), &status, 0), weft_process_id(other));
    expect_exit(status, 7);
    int err = weft_process_wait(NULL, other, &status);
    expect_exit_of_reaped(err, status, 7);
    weft_process_free(other);
    expect_no_child();
}

TEST(sigchld_may_be_ignored)
{
    signal(SIGCHLD, SIG_IGN);
    weft_capture out;
    job self = {.script = "sleep 0.02; echo done", .options.capture_out = &out};
    int err = run_job(NULL, &self);
    expect_exit_of_reaped(err, self.status, 0);
    EXPECT_STR(out.data, "done\n");
    free(out.data);
    for (int i = 0; i < scaled(50); i++) {
        self = (job){.script = "exit 9"};
        err = run_job(NULL, &self);
        expect_exit_of_reaped(err, self.status, 9);
    }
    cancel_job(&(job){.script = "sleep 100 & echo $! >&3; wait"});
}

static void be_interrupted(void)
{
    signal(SIGINT, SIG_DFL);
    weft_process *process;
    EXPECT_OK(weft_process_start(NULL, ARGV("sleep", "100"), NULL, &process));
    fprintf(stderr, "%d\n", weft_process_id(process));
    raise(SIGINT);
}

SINGLE_TEST(a_signal_that_ends_the_program_reaches_its_children)
{
    struct ending ending = run_in_child(be_interrupted);
    EXPECT_EQ(ending.signal, SIGINT);
    EVENTUALLY(!is_running((pid_t)strtol(ending.errors, NULL, 10)));

    signal(SIGINT, SIG_DFL);
    EXPECT_OK(weft_process_run(NULL, ARGV("true"), NULL, NULL));
    EXPECT(signal(SIGINT, SIG_DFL) == SIG_DFL);
    weft_ctx *ctx = weft_ctx_with_signals(NULL);
    EXPECT_EQ(weft_process_run(ctx, SHELL("kill -INT $PPID; exec sleep 100"), NULL, NULL), WEFT_ECANCELED);
    weft_ctx_free(ctx);
}

/* Takes close_range() and pidfds away from this thread. */
static bool imitate_an_old_kernel(void)
{
    enum { PIDFD_OPEN = 434, CLOSE_RANGE = 436, WITH_PIDFD = 0x1000 };
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, PIDFD_OPEN, 4, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, CLOSE_RANGE, 3, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_clone, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args)),
        BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, WITH_PIDFD, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EINVAL),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){COUNT_OF(rules), rules}) == 0;
}

SINGLE_TEST(an_old_kernel_will_do)
{
    if (!imitate_an_old_kernel())
        skip_test("there is no seccomp");
    for (int fd = 50; fd < 90; fd++)
        EXPECT_EQ(dup2(STDOUT_FILENO, fd), fd);
    expect_output(ARGV("ls", "/proc/self/fd"), (weft_process_options){0}, "0\n1\n2\n3\n");
    job self = {.script = "sleep 0.02; exit 4"};
    EXPECT_OK(run_job(NULL, &self));
    expect_exit(self.status, 4);
    cancel_job(&(job){.script = "sleep 100 & echo $! >&3; wait"});
}

TASK(run_in_simulation)
{
    return weft_process_run(ctx, ARGV("true"), NULL, NULL) != -ENOTSUP;
}

SINGLE_TEST(small_stacks_work_and_simulations_refuse)
{
    job self = {.script = "exit 4"};
    EXPECT_OK(weft_run_with(NULL, run_job, &self, &(weft_task_options){.stack_size = 16 << 10}));
    expect_exit(self.status, 4);
    EXPECT_OK(weft_sim(run_in_simulation, NULL, NULL));
}
