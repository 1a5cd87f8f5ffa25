/* The textbook pool, for the workloads that fit one: a thread a CPU, and a queue behind a mutex and two conditions.
 * Usage and output as in yardstick.c. */
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { MOST_QUEUED = 1 << 21 };

typedef struct workload {
    const char *name;
    int tasks, limit; /* on those accepted and unfinished */
    int rounds;       /* of scrambling in each */
} workload;

static const workload workloads[] = {
    {"spawn", 2000000, MOST_QUEUED, 0}, {"limited", 1000000, 10, 0}, {"crunch", 300000, 64, 1000}};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t has_task = PTHREAD_COND_INITIALIZER, has_room = PTHREAD_COND_INITIALIZER;
static int queue[MOST_QUEUED], submitted, taken, finished;
static _Atomic int64_t sum;

static void perform(const workload *job, int number)
{
    uint64_t x = (uint64_t)number + 1;
    for (int round = 0; round < job->rounds; round++) {
        x ^= x << 13;
        x ^= x >> 7;
        x ^= x << 17;
    }
    sum += job->rounds ? (int64_t)(x & 0xffff) : number;
}

static void *work(void *arg)
{
    const workload *job = arg;
    pthread_mutex_lock(&lock);
    while (taken < job->tasks) {
        if (taken == submitted) {
            pthread_cond_wait(&has_task, &lock);
            continue;
        }
        int number = queue[taken++ % job->limit];
        pthread_mutex_unlock(&lock);
        perform(job, number);
        pthread_mutex_lock(&lock);
        finished++;
        pthread_cond_signal(&has_room);
    }
    pthread_cond_broadcast(&has_task);
    pthread_mutex_unlock(&lock);
    return NULL;
}

static double nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static int run(const workload *job)
{
    cpu_set_t cpus;
    pthread_t threads[CPU_SETSIZE];
    int count = sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? CPU_COUNT(&cpus) : 1;
    double start = nanoseconds();
    for (int i = 0; i < count; i++)
        if (pthread_create(&threads[i], NULL, work, (void *)job) != 0)
            return 1;
    for (int number = 0; number < job->tasks; number++) {
        pthread_mutex_lock(&lock);
        while (submitted - finished >= job->limit)
            pthread_cond_wait(&has_room, &lock);
        queue[submitted++ % job->limit] = number;
        pthread_mutex_unlock(&lock);
        pthread_cond_signal(&has_task);
    }
    for (int i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    printf("%s %.1f ns/op %lld\n", job->name, (nanoseconds() - start) / job->tasks, (long long)sum);
    return 0;
}

int main(int argc, char **argv)
{
    for (size_t i = 0; argc == 2 && i < sizeof workloads / sizeof workloads[0]; i++)
        if (strcmp(argv[1], workloads[i].name) == 0)
            return run(&workloads[i]);
    (void)fputs("usage: yardstick-pthreads spawn | limited | crunch\n", stderr);
    return 2;
}
