/* What the fuzz targets share. Whatever the bytes, a reader must succeed or leave a message, and give back
 * all its memory. */
#pragma once

#include "support/sample_problem.h"

/* Each target defines this. There is at least one byte. */
bool fuzz_reader(ways_context *ctx, const char *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

_Noreturn void fuzz_fail(const ways_context *ctx, const char *format, ...) PRINTF_LIKE(2, 3);
#define fuzz_check(ctx, claim) ((claim) ? (void)0 : fuzz_fail(ctx, "%s\n", #claim))

/* Whether a public call succeeded. A failure must be explained. */
bool fuzz_ended(ways_context *ctx, ways_status status);

/* Whether the input has had its time, so that any further work would be cancelled. */
static inline bool fuzz_is_late(const ways_context *ctx) {
    return ctx->should_cancel(ctx->cancel_user);
}

/* A ways_write_callback, whose user is the context. */
bool fuzz_discard(void *ctx, const char *bytes, size_t size);

/* The first byte picks one of several settings, so that `a` picks the first. */
#define FUZZ_PICK(bytes, settings) ((settings)[(uint8_t)((bytes)[0] - 'a') % COUNT_OF(settings)])

void fuzz_release(ways_context *ctx, const model *parsed, binding *given);
