/* Contexts, and the small services that every public function shares. */
#include "api/api.h"
#include "base/text/suggest.h"
#include "kernel/isa.h"

#include <stdlib.h>
#include <string.h>

ways_context *ways_context_new(void) {
    return calloc(1, sizeof(ways_context));
}

void ways_context_free(ways_context *ctx) {
    free(ctx);
}

const char *ways_message(const ways_context *ctx) {
    return ctx->message;
}

void ways_set_memory_limit(ways_context *ctx, size_t bytes) {
    if (bytes)
        memory_set_limit(ctx, bytes);
    else
        ctx->memory_limit = 0;
}

void ways_set_threads(ways_context *ctx, int threads) {
    ctx->threads = MAX(threads, 0);
}

void ways_set_time_limit(ways_context *ctx, double seconds) {
    ctx->deadline = seconds > 0 ? clock_seconds() + seconds : 0;
}

void ways_on_warning(ways_context *ctx, ways_warning_callback *callback, void *user) {
    ctx->on_warning = callback;
    ctx->warning_user = user;
}

void ways_on_progress(ways_context *ctx, ways_progress_callback *callback, void *user) {
    ctx->on_progress = callback;
    ctx->progress_user = user;
}

void ways_on_cancel(ways_context *ctx, ways_cancel_callback *callback, void *user) {
    ctx->should_cancel = callback;
    ctx->cancel_user = user;
}

void ways_on_run(ways_context *ctx, ways_run_callback *callback, void *user) {
    ctx->on_run = callback;
    ctx->run_user = user;
}

size_t ways_memory_peak(const ways_context *ctx) {
    return atomic_load(&ctx->memory_peak);
}

const char *ways_version(void) {
    return WAYS_VERSION_TEXT;
}

ways_status ways_kernel(ways_context *ctx, const char **name) {
    isa chosen;
    if (!isa_choose(api_begin(ctx), &chosen))
        return api_end(ctx, false);
    *name = isa_name(chosen);
    return WAYS_OK;
}

ways_status ways_parse_integer(ways_context *ctx, const char *origin, const char *typed, int64_t *number) {
    int64_t read;
    if (!model_parse_integer(api_begin(ctx), origin, typed, &read))
        return api_end(ctx, false);
    *number = read;
    return WAYS_OK;
}

const char *ways_suggest(const char *typed, const char *const *words, size_t count) {
    suggestion search = suggest_begin(typed, strlen(typed));
    suggest_offer_all(&search, words, count);
    return search.nearest;
}

ways_status api_end(ways_context *ctx, bool done) {
    if (!done) /* so that a failure can never pass for an answer; an earlier message stands */
        message_fail(ctx, WAYS_LIMIT, (span){0}, "the work stopped without a reason\nplease report this");
    return (ways_status)atomic_load(&ctx->status);
}

bool api_choose(ways_context *ctx, const char *kind, const char *word, const char *const *choices,
                size_t count, size_t *chosen) {
    for (*chosen = 0; *chosen < count; ++*chosen)
        if (!word || strcmp(word, choices[*chosen]) == 0)
            return true;
    const char *nearest = ways_suggest(word, choices, count);
    text hint = {.ctx = ctx};
    if (nearest)
        text_format(&hint, "did you mean `%s`? ", nearest);
    for (size_t k = 0; k < count; k++)
        text_format(&hint, "%s%s", k == 0 ? "the choices are " : k + 1 < count ? ", " : " and ", choices[k]);
    message_fail(ctx, WAYS_INVALID, (span){0}, "there is no %s `%.100s` here\n%s", kind, word,
                 text_string(&hint));
    text_free(&hint);
    return false;
}

ways_context *writer_begin(writer *out, ways_context *ctx, ways_write_callback *write, void *user) {
    *out = (writer){{.ctx = ctx}, {.out = &out->pending}, write, user};
    return api_begin(ctx);
}

bool writer_flush(writer *out) {
    ways_context *ctx = out->pending.ctx;
    bool done = context_ok(ctx) &&
                (!out->pending.count || out->write(out->user, out->pending.at, out->pending.count) ||
                 fail_with(ctx, WAYS_IO, "cannot write the output"));
    text_clear(&out->pending);
    return done;
}

ways_status writer_end(writer *out, bool done) {
    if (done && out->json.depth)
        json_close(&out->json);
    done = done && writer_flush(out);
    text_free(&out->pending);
    return api_end(out->pending.ctx, done);
}
