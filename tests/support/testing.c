#include "support/testing.h"

#include <stdlib.h>
#include <string.h>

ways_context *context_begin(ways_context *storage) {
    *storage = (ways_context){0};
    storage->memory_limit = (size_t)1 << 30;
    return storage;
}

void context_end(ways_context *ctx) {
    assert_int_equal(atomic_load(&ctx->memory_used), 0);
}

void test_abandon(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vprint_error(format, arguments);
    va_end(arguments);
    print_error("\n");
    fail();
    abort();
}

void assert_failure(ways_context *ctx, ways_status status, const char *message_part) {
    if (ctx->status != (int)status || !strstr(ctx->message, message_part))
        test_abandon("expected status %d and \"%s\", got %d: %s", status, message_part, ctx->status,
                     ctx->message);
    context_recover(ctx);
}

uint64_t random_word(uint64_t *seed) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    uint64_t mixed = (*seed ^ *seed >> 32) * 0xD6E8FEB86659FD93U;
    return mixed ^ mixed >> 32;
}

int64_t random_between(uint64_t *seed, int64_t least, int64_t most) {
    return least + (int64_t)(random_word(seed) % (uint64_t)(most - least + 1));
}
