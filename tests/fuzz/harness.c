#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MEMORY_LIMIT = 16 << 20, TIME_LIMIT = CLOCKS_PER_SEC / 10 };

void fuzz_fail(const ways_context *ctx, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("not true: ", stderr);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputs(ctx->message, stderr);
    abort();
}

bool fuzz_ended(ways_context *ctx, ways_status status) {
    fuzz_check(ctx, (status == WAYS_OK) == !*ctx->message);
    fuzz_check(ctx, !status || strstr(ctx->message, "error: "));
    fuzz_check(ctx, strstr(ctx->message, "error: the work stopped without a reason") != ctx->message);
    fuzz_check(ctx, !strchr(ctx->message, '\x1B'));
    return status == WAYS_OK;
}

bool fuzz_discard(void *ctx, const char *bytes, size_t size) {
    fuzz_check(ctx, bytes && size > 0);
    return true;
}

void fuzz_release(ways_context *ctx, const model *parsed, binding *given) {
    for (size_t k = 0; given && k < parsed->parameters.count; k++)
        array_release(ctx, given[k].array);
    memory_free(ctx, given);
}

static void check_warning(void *ctx, const char *message) {
    fuzz_check(ctx, strstr(message, "warning: "));
}

/* By the CPU's time, so that a busy machine gets as far. A loop that never asks is left to libFuzzer. */
static bool is_late(void *began) {
    return clock() - *(clock_t *)began > TIME_LIMIT;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (size == 0)
        return 0;
    CONTEXT_BEGIN();
    ctx->memory_limit = MEMORY_LIMIT;
    ctx->threads = 1;
    clock_t began = clock();
    ways_on_cancel(ctx, is_late, &began);
    ways_on_warning(ctx, check_warning, ctx);
    bool done = fuzz_reader(ctx, (const char *)bytes, size);
    fuzz_check(ctx, done == fuzz_ended(ctx, (ways_status)ctx->status));
    fuzz_check(ctx, ctx->memory_used == 0);
    return 0;
}
