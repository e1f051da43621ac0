/* What every test needs: cmocka, a seeded generator, and a context that checks for leaks. */
#pragma once

#include "base/context.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* Declares `ctx`, with 1 GiB to spend. End the test with context_end(ctx). */
#define CONTEXT_BEGIN()                                                                                      \
    ways_context context_storage;                                                                            \
    ways_context *ctx = context_begin(&context_storage)

ways_context *context_begin(ways_context *storage);

/* Fails the test unless every byte was given back. */
void context_end(ways_context *ctx);

/* Fails the test, with the context's message, unless the call succeeded. */
#define assert_done(ctx, call) ((call) ? (void)0 : test_abandon("%s failed: %s", #call, (ctx)->message))

/* As cmocka's fail_msg, but known not to return. */
_Noreturn void test_abandon(const char *format, ...) PRINTF_LIKE(1, 2);

/* Checks the status and a part of the message, then forgets the failure. */
void assert_failure(ways_context *ctx, ways_status status, const char *message_part);

uint64_t random_word(uint64_t *seed);

/* From least to most. */
int64_t random_between(uint64_t *seed, int64_t least, int64_t most);

/* An item of the array. */
#define PICK(seed, items) ((items)[random_between(seed, 0, COUNT_OF(items) - 1)])
