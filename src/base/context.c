#include "base/context.h"

#include <stdio.h>
#include <time.h>

void context_recover(ways_context *ctx) {
    atomic_store(&ctx->status, WAYS_OK);
    ctx->out_of_memory = false;
    ctx->message[0] = '\0';
}

void context_record(ways_context *ctx, ways_status status, const char *message) {
    int expected = WAYS_OK;
    if (atomic_compare_exchange_strong(&ctx->status, &expected, (int)status))
        snprintf(ctx->message, sizeof ctx->message, "%s", message);
}

double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

bool context_poll(ways_context *ctx, const char *phase, double fraction) {
    if (ctx->should_cancel && ctx->should_cancel(ctx->cancel_user))
        context_record(ctx, WAYS_CANCELLED, "error: stopped on request\n");
    if (!ctx->on_progress && ctx->deadline == 0)
        return context_ok(ctx);
    double now = clock_seconds();
    if (ctx->deadline != 0 && now > ctx->deadline)
        context_record(ctx, WAYS_LIMIT,
                       "error: the time limit has passed\nhint: allow more with --timeout\n");
    if (ctx->on_progress && now - ctx->last_report >= 0.1) {
        ctx->last_report = now;
        ctx->on_progress(ctx->progress_user,
                         &(ways_progress){phase, fraction, atomic_load(&ctx->memory_used)});
    }
    return context_ok(ctx);
}
