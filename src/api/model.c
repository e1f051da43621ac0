/* Models from text, from files, and from the table that cmake/models.cmake makes of models/. */
#include "api/api.h"
#include "base/text/suggest.h"
#include "lower/lowered.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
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

/* The name of a file that is there, if this one only lacks its ending. Notepad adds the second. */
static bool find_with_ending(const char *name, char whole[PATH_MAX]) {
    static const char *const endings[] = {".ways", ".ways.txt", ".txt"};
    struct stat facts;
    for (size_t k = 0; k < COUNT_OF(endings); k++)
        if (snprintf(whole, PATH_MAX, "%s%s", name, endings[k]) < PATH_MAX && stat(whole, &facts) == 0 &&
            !S_ISDIR(facts.st_mode))
            return true;
    return false;
}

static const char *find_builtin(ways_context *ctx, const char *name, bool may_be_file) {
    for (size_t k = 0; k < COUNT_OF(builtins); k++)
        if (strcmp(name, builtins[k].name) == 0)
            return builtins[k].content;
    suggestion search = suggest_begin(name, strcspn(name, "."));
    for (size_t k = 0; k < COUNT_OF(builtins); k++)
        suggest_offer(&search, builtins[k].name);
    char file[PATH_MAX];
    int shown = (int)MIN(strcspn(name, "\n"), 300);
    if (may_be_file && !name[shown] && find_with_ending(name, file))
        message_fail(ctx, WAYS_INVALID, (span){0},
                     "there is no file or built-in model called `%s`\ndid you mean `%s`?", name, file);
    else
        message_fail(ctx, WAYS_INVALID, (span){0}, "there is no %sbuilt-in model called `%.*s`\n%s",
                     may_be_file ? "file or " : "", shown, name,
                     strchr(name, ' ') ? "to give a model's text, put -e before it"
                                       : suggest_hint(&search, "`ways models` lists the built-in models"));
    return NULL;
}

ways_status ways_builtin_text(ways_context *ctx, const char *name, const char **content) {
    *content = find_builtin(api_begin(ctx), name, false);
    return api_end(ctx, *content);
}

static ways_status give_model(ways_context *ctx, ways_model **made, model *parsed) {
    *made = parsed && context_ok(ctx) ? memory_new(ctx, 1, sizeof **made) : NULL;
    if (*made)
        **made = (ways_model){ctx, parsed};
    else
        model_free(ctx, parsed);
    return api_end(ctx, *made);
}

ways_status ways_model_parse(ways_context *ctx, ways_model **made, const char *name, const char *bytes,
                             size_t size) {
    return give_model(ctx, made, model_parse(api_begin(ctx), name, size ? bytes : "", size));
}

ways_status ways_model_by(ways_context *ctx, ways_model **made, const ways_model *handle,
                          const char *statistic) {
    const source *from = &handle->parsed->source;
    return give_model(ctx, made,
                      model_parse_by(api_begin(ctx), from->name, from->text, from->size, statistic));
}

static bool read_file(const char *name, text *content) {
    ways_context *ctx = content->ctx;
    int file = open(name, O_RDONLY | O_CLOEXEC);
    ssize_t size = file < 0 ? -1 : 1;
    while (size > 0 && content->count <= MOST_FILE_BYTES &&
           LIST_RESERVE(ctx, content, content->count + READ_SIZE)) {
        do
            size = read(file, content->at + content->count, content->room - content->count);
        while (size < 0 && errno == EINTR);
        content->count += (size_t)MAX(size, 0);
    }
    if (size < 0)
        fail_with(ctx, WAYS_IO, "cannot read %s: %s", name, strerror(errno));
    if (file >= 0)
        close(file);
    return size == 0 ||
           fail_with(ctx, WAYS_LIMIT, "%s is too large to be a model\ninput comes after --input", name);
}

ways_status ways_model_load(ways_context *ctx, ways_model **made, const char *name) {
    struct stat facts;
    text content = {.ctx = api_begin(ctx)};
    const char *builtin;
    *made = NULL;
    bool is_file = stat(name, &facts) == 0 ? !S_ISDIR(facts.st_mode) : errno == EACCES && strchr(name, '/');
    if (is_file && read_file(name, &content))
        ways_model_parse(ctx, made, name, content.at, content.count);
    else if (!is_file && (builtin = find_builtin(ctx, name, true)))
        ways_model_parse(ctx, made, name, builtin, strlen(builtin));
    text_free(&content);
    return api_end(ctx, *made);
}

bool ways_model_has_tiles(const ways_model *handle) {
    return handle->parsed->family == FAMILY_TILES;
}

void ways_model_free(ways_model *handle) {
    if (!handle)
        return;
    model_free(handle->ctx, handle->parsed);
    memory_free(handle->ctx, handle);
}
