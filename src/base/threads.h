/* Runs one function on several threads, and goes on with fewer if the system will not start them. */
#pragma once

#include "base/context.h"

enum { MOST_THREADS = 256 };

/* `worker` is from 0 to workers - 1, and worker 0 is the calling thread. */
typedef void thread_work(void *job, int worker, int workers);

/* How many threads the caller allows. */
int threads_allowed(const ways_context *ctx);

/* Returns when all have finished. At most `wanted` run, and each is told how many really do. */
void threads_run(int wanted, thread_work *work, void *job);
