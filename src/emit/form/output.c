/* Prints the program, and then puts before it the native helpers that its text mentions. */
#include "emit/form/library.h"
#include "emit/form/passes.h"
#include "emit/form/print.h"

static bool is_import(const char *written) {
    return strncmp(written, "#include", 8) == 0 || strncmp(written, "import", 6) == 0 ||
           strncmp(written, "from", 4) == 0;
}

static const char *past_token(const form *tree, const char *at) {
    const char *start = at;
    if (tree->variant & IN_PYTHON ? *at == '#' : at[0] == '/' && at[1] == '/')
        return at + strcspn(at, "\n");
    if (*at == '"' || *at == '\'')
        for (at++; *at && *at != *start; at++)
            at += *at == '\\';
    while (form_is_letter(*at) && form_is_letter(at[1]))
        at++;
    return at + (*at != '\0');
}

/* Appends to `needed` the helpers that the text mentions, each after its own. */
static void gather(form *tree, const char *at, form_node *seen, form_node *needed) {
    for (const char *end; *at; at = end) {
        end = past_token(tree, at);
        if (!form_is_letter(*at))
            continue;
        size_t length = (size_t)(end - at);
        const helper *row = *end == '(' ? helper_find(tree->variant, NATIVE, at, length + 1) : NULL;
        row = row ? row : helper_find(tree->variant, NATIVE, at, length);
        if (!row || form_find(seen, row->written))
            continue;
        form_append(seen, form_new(tree, FORM_NAME, row->written));
        gather(tree, row->written, seen, needed);
        form_append(needed, form_new(tree, FORM_NAME, row->written));
    }
}

static void print_natives(form *tree, const char *rest) {
    form_node *needed = form_new(tree, FORM_BLOCK, "");
    gather(tree, rest, form_new(tree, FORM_BLOCK, ""), needed);
    EACH_CHILD (one, needed)
        if (is_import(one->word))
            text_format(tree->out, "%s\n", one->word);
    bool python = tree->variant & IN_PYTHON, apart = true;
    EACH_CHILD (one, needed) {
        if (is_import(one->word))
            continue;
        bool tall = strchr(one->word, '\n');
        text_format(tree->out, "%s%s\n", python ? "\n\n" : (apart || tall ? "\n" : ""), one->word);
        apart = tall;
    }
    text_add(tree->out, *rest == '\n' ? "" : (python ? "\n\n" : "\n"));
}

static void print_program(form *tree, const char *written, text *rest, text *out) {
    if (setjmp(tree->failed))
        return;
    bool python = tree->variant & IN_PYTHON;
    tree->opening = form_new(tree, FORM_BLOCK, "");
    tree->globals = form_new(tree, FORM_BLOCK, "");
    tree->definitions = form_parse(tree, written);
    form_link(tree);
    tree->out = rest;
    (python ? form_print_python : form_print_c)(tree);
    tree->out = out;
    /* Python would obey an encoding that a comment named on its first two lines. */
    text_add(out, python ? "#!/usr/bin/env python3\n#\n" : "");
    EACH_CHILD (comment, tree->opening)
        print_comment(tree, comment->word);
    print_natives(tree, text_string(rest));
    text_add(out, text_string(rest));
}

bool form_print(ways_context *ctx, const char *written, unsigned variant, text *out) {
    form tree = {ctx, .variant = variant};
    text rest = {.ctx = ctx};
    print_program(&tree, written, &rest, out);
    text_free(&rest);
    arena_free(ctx, &tree.pool);
    return context_ok(ctx);
}
