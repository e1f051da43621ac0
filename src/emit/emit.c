/* Tries the families of programs in turn. */
#include "emit/emit.h"

#include "emit/amount.h"
#include "emit/cells/cells.h"
#include "emit/graph/graph.h"
#include "emit/input.h"
#include "emit/length.h"
#include "emit/routes/routes.h"
#include "emit/shortcut/shortcut.h"

#include <string.h>

/* Each has a fresh program, and writes all of main. It returns false with no failure if the model is not of
 * its kind, and fails with WAYS_LIMIT (program_refuse) if it is, but something is in the way. The next one is
 * then tried, and the last such reason is the one that is told. So the quick special ones come first. */
static bool (*const families[])(program *code) = {
    /* Closed forms and searches. */
    emit_permutations,
    emit_totals,
    emit_range,
    emit_multinomial,
    emit_lattice,
    emit_pieces,

    /* A far length. */
    emit_length,

    /* Routes. */
    emit_routes,

    /* Graphs. */
    emit_graph,

    /* Sequences and boards, cell by cell. */
    emit_cells,
};

static bool write_with(program *code, bool (*kind)(program *code), const emit_options *options, text *out) {
    static const unsigned languages[] = {[EMIT_C] = IN_C, [EMIT_CPP] = IN_CPP, [EMIT_PYTHON] = IN_PYTHON};
    const model *parsed = code->model;
    code->parameters = book_new(code->book, parsed->parameters.count + 1, sizeof *code->parameters);
    code->shapes = book_new(code->book, parsed->parameters.count + 1, sizeof *code->shapes);
    code->long_names = book_new(code->book, parsed->long_names.count + 1, sizeof *code->long_names);
    if (!context_ok(code->ctx) || !amount_choose(code, options->modulus))
        return false;
    const char *slash = strrchr(parsed->source.name, '/');
    program_tell(code, phrase(code->book, "Written by `ways emit` for %s. It reads %s.",
                              slash ? slash + 1 : parsed->source.name, emit_input_names(code)));
    WRITE(code, "def void main() {");
    if (!kind(code))
        return false;
    program_close(code, 0);
    text_format(&code->opening, "\n%s%s", text_string(&code->definitions), text_string(code->out));
    return context_ok(code->ctx) &&
           form_print(code->ctx, text_string(&code->opening),
                      languages[options->language] | code->numbers | code->amounts, out);
}

static bool try_family(ways_context *ctx, const model *parsed, const binding *given, size_t row,
                       const emit_options *options, text *out) {
    phrasebook book = {.ctx = ctx};
    text lines = {.ctx = ctx};
    program code = {ctx,
                    parsed,
                    given,
                    &book,
                    .python = options->language == EMIT_PYTHON,
                    .opening = {.ctx = ctx},
                    .definitions = {.ctx = ctx},
                    .out = &lines};
    bool done = write_with(&code, families[row], options, out);
    text_free(&lines);
    text_free(&code.opening);
    text_free(&code.definitions);
    arena_free(ctx, &book.pool);
    return done;
}

bool emit_program(ways_context *ctx, const model *parsed, const binding *given, const emit_options *options,
                  text *out) {
    if (parsed->connects || parsed->choice.kind)
        return fail_at(ctx, WAYS_LIMIT, parsed->choice.kind ? parsed->choice.where : parsed->shape,
                       "this is in the way: no program is written for `choose`, `components` or "
                       "`joined`\n`ways count` counts it");
    char refusal[MESSAGE_SIZE] = "";
    for (size_t row = 0; row < COUNT_OF(families); row++) {
        if (try_family(ctx, parsed, given, row, options, out))
            return true;
        if (context_ok(ctx))
            continue;
        if (ctx->status != WAYS_LIMIT || ctx->out_of_memory)
            return false;
        memcpy(refusal, ctx->message, sizeof refusal);
        context_recover(ctx);
    }
    if (!*refusal)
        return fail_at(ctx, WAYS_LIMIT, parsed->shape,
                       "this is in the way: no program is written for %s\n`ways solve` gives the answer",
                       parsed->on_graph ? "a graph" : "such a model");
    context_record(ctx, WAYS_LIMIT, refusal);
    return false;
}
