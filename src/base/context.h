/* The state of one call: its budget, its callbacks and its first failure.
 *
 * A function that can fail returns false or NULL, and leaves the status and the message here. The first
 * failure stands, so a caller only cleans up and passes the false on. Workers share their caller's context.
 */
#pragma once

#include "ways.h"

#include <stdatomic.h>

#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define SWAP(a, b)                                                                                           \
    do {                                                                                                     \
        __typeof__(a) swapped = (a);                                                                         \
        (a) = (b);                                                                                           \
        (b) = swapped;                                                                                       \
    } while (0)

enum { MESSAGE_SIZE = 2048 };

/* Starts as {0}. */
struct ways_context {
    size_t memory_limit; /* 0 until first needed, then what the machine allows */
    bool held_by_ulimit; /* so that asking for more would not help */
    atomic_size_t memory_used, memory_peak;
    atomic_long allocations_to_failure; /* for tests: the allocation that brings it to 0 fails */
    int threads;                        /* 0 for what system_cores allows */
    atomic_int status;
    bool out_of_memory; /* the failure is the budget's, so a leaner method may still fit */
    char message[MESSAGE_SIZE];
    ways_warning_callback *on_warning;
    ways_progress_callback *on_progress;
    ways_cancel_callback *should_cancel;
    void *warning_user, *progress_user, *cancel_user;
    double deadline; /* on clock_seconds(); 0 for none */
    double last_report;
    ways_run_callback *on_run;
    void *run_user;
};

static inline bool context_ok(const ways_context *ctx) {
    return atomic_load_explicit(&ctx->status, memory_order_relaxed) == WAYS_OK;
}

static inline void context_tell_run(const ways_context *ctx, const char *method, double estimated_states) {
    if (ctx->on_run)
        ctx->on_run(ctx->run_user, &(ways_run){method, estimated_states});
}

/* Forgets a failure. No worker may be running. */
void context_recover(ways_context *ctx);

/* Records the finished message, unless a failure already stands. */
void context_record(ways_context *ctx, ways_status status, const char *message);

double clock_seconds(void);

/* Reports progress, at most ten times a second, and returns false after a failure, a cancellation or the
 * deadline. Long loops call it every few milliseconds, from the calling thread only (worker 0); other workers
 * watch context_ok(). */
bool context_poll(ways_context *ctx, const char *phase, double fraction);
