/* Models from text, from files, and from the table that cmake/models.cmake makes of models/. */
#include "api/api.h"
#include "base/text/suggest.h"
#include "lower/lowered.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Far past what the parser takes, which then says so; it only ends the reading of an endless file. */
enum { MOST_FILE_BYTES = 64 << 20, READ_SIZE = 4000 };

static const struct {
    const char *name, *content;
} builtins[] = {
#include "builtin_models.inc"
};

const char *ways_builtin_name(size_t index) {
    return index < COUNT_OF(builtins) ? builtins[index].name : NULL;
}

static const char *find_builtin(ways_context *ctx, const char *name, const char *sought) {
    for (size_t k = 0; k < COUNT_OF(builtins); k++)
        if (strcmp(name, builtins[k].name) == 0)
            return builtins[k].content;
    suggestion search = suggest_begin(name, strcspn(name, "."));
    for (size_t k = 0; k < COUNT_OF(builtins); k++)
        suggest_offer(&search, builtins[k].name);
    message_fail(ctx, WAYS_INVALID, (span){0}, "there is no %s called `%.*s`\n%s", sought,
                 (int)MIN(strcspn(name, "\n"), 300), name,
                 strchr(name, ' ') ? "to give a model's text, put -e before it"
                                   : suggest_hint(&search, "`ways models` lists the built-in models"));
    return NULL;
}

ways_status ways_builtin_text(ways_context *ctx, const char *name, const char **content) {
    *content = find_builtin(api_begin(ctx), name, "built-in model");
    return api_end(ctx, *content);
}

static ways_model *parse(ways_context *ctx, const char *name, const char *bytes, size_t size) {
    model *parsed = model_parse(ctx, name, size ? bytes : "", size);
    ways_model *handle = parsed && context_ok(ctx) ? memory_new(ctx, 1, sizeof *handle) : NULL;
    if (handle)
        *handle = (ways_model){ctx, parsed};
    else if (parsed)
        model_free(ctx, parsed);
    return handle;
}

ways_status ways_model_parse(ways_context *ctx, ways_model **made, const char *name, const char *bytes,
                             size_t size) {
    *made = parse(api_begin(ctx), name, bytes, size);
    return api_end(ctx, *made);
}

static bool read_file(const char *name, int file, text *content) {
    ways_context *ctx = content->ctx;
    while (LIST_RESERVE(ctx, content, content->count + READ_SIZE)) {
        ssize_t size = read(file, content->at + content->count, content->room - content->count);
        if (size == 0)
            return true;
        if (size < 0 && errno != EINTR)
            return fail_with(ctx, WAYS_IO, "cannot read %s: %s", name, strerror(errno));
        content->count += (size_t)MAX(size, 0);
        if (content->count > MOST_FILE_BYTES)
            return fail_with(ctx, WAYS_LIMIT, "%s is too large to be a model\ninput comes after --input",
                             name);
    }
    return false;
}

static ways_model *load_file(ways_context *ctx, const char *name) {
    int file = open(name, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        message_fail(ctx, WAYS_IO, (span){0}, "cannot read %s: %s", name, strerror(errno));
        return NULL;
    }
    text content = {.ctx = ctx};
    ways_model *handle = read_file(name, file, &content) ? parse(ctx, name, content.at, content.count) : NULL;
    close(file);
    text_free(&content);
    return handle;
}

ways_status ways_model_load(ways_context *ctx, ways_model **made, const char *name) {
    struct stat facts;
    api_begin(ctx);
    if (stat(name, &facts) == 0 ? !S_ISDIR(facts.st_mode) : errno == EACCES && strchr(name, '/')) {
        *made = load_file(ctx, name);
    } else {
        const char *content = find_builtin(ctx, name, "file or built-in model");
        *made = content ? parse(ctx, name, content, strlen(content)) : NULL;
    }
    return api_end(ctx, *made);
}

void ways_model_free(ways_model *handle) {
    if (!handle)
        return;
    model_free(handle->ctx, handle->parsed);
    memory_free(handle->ctx, handle);
}
