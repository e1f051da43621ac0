#include "base/threads.h"

#include "base/system.h"

#include <pthread.h>

enum { STACK_SIZE = 1 << 20 };

typedef struct {
    thread_work *work;
    void *job;
    pthread_mutex_t gate; /* held until the number of workers is known */
    int workers, last_numbered;
} thread_group;

int threads_allowed(const ways_context *ctx) {
    int wanted = ctx->threads > 0 ? ctx->threads : system_cores();
    return MIN(wanted, MOST_THREADS);
}

static void *run_worker(void *argument) {
    thread_group *group = argument;
    pthread_mutex_lock(&group->gate);
    int worker = ++group->last_numbered;
    pthread_mutex_unlock(&group->gate);
    group->work(group->job, worker, group->workers);
    return NULL;
}

void threads_run(int wanted, thread_work *work, void *job) {
    pthread_attr_t attributes;
    if (wanted > 1) { /* the stacks must stay within the margin of a ulimit */
        size_t affordable = 1 + system_ulimit() / (16 * STACK_SIZE);
        wanted = (int)MIN((size_t)wanted, affordable);
    }
    if (wanted <= 1 || pthread_attr_init(&attributes) != 0) {
        work(job, 0, 1);
        return;
    }
    thread_group group = {work, job, PTHREAD_MUTEX_INITIALIZER, 1, 0};
    pthread_t threads[MOST_THREADS];
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    pthread_mutex_lock(&group.gate);
    int workers = 1;
    while (workers < MIN(wanted, MOST_THREADS) &&
           pthread_create(&threads[workers], &attributes, run_worker, &group) == 0)
        workers++;
    group.workers = workers;
    pthread_mutex_unlock(&group.gate);
    work(job, 0, workers);
    for (int k = 1; k < workers; k++)
        pthread_join(threads[k], NULL);
    pthread_attr_destroy(&attributes);
    pthread_mutex_destroy(&group.gate);
}
