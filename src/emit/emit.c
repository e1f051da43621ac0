/* Chooses the kind of program. */
#include "emit/emit.h"

#include "emit/kinds.h"
#include "explain/example.h"

#include <string.h>

/* On a map of given sizes with a side longer than this, a recurrence beats visiting the cells. */
enum { LONG_SIDE = 1000000 };

static bool choose_counts(program *code, const emit_options *options) {
    const expr *written = code->model->modulus;
    int64_t modulus = 0;
    code->counts = COUNTS_FIXED_MODULUS;
    if (options->modulus || !written) {
        code->modulus = options->modulus ? *options->modulus : EXACT;
        code->counts = code->modulus == EXACT ? COUNTS_CAPPED : COUNTS_FIXED_MODULUS;
    } else if (!example_is_known(code->model, code->given, written)) {
        code->counts = COUNTS_READ_MODULUS;
    } else if (binding_evaluate(code->ctx, code->model, code->given, written, &modulus) && modulus < 1) {
        fail_at(code->ctx, WAYS_INVALID, expr_span(written),
                "the modulus must be at least 1\nleave out `mod` for exact answers");
    } else {
        code->modulus = (uint64_t)modulus;
    }
    return context_ok(code->ctx);
}

static void write_opening(program *code) {
    const char *name = code->model->source.name, *slash = strrchr(name, '/');
    /* Python would obey an encoding that a comment named on its first two lines. */
    program_spell(code, "", "#!/usr/bin/env python3\n#");
    program_commentf(code, "Written by `ways emit` for %s. It reads %s.", slash ? slash + 1 : name,
                     emit_input_names(code));
}

/* The first integer that lacks a value, with the sizes tried first; or SIZE_MAX. Sets *in_the_way to another
 * parameter that lacks one, or to SIZE_MAX. */
static size_t find_unknown(const program *code, size_t *in_the_way) {
    const model *parsed = code->model;
    size_t unknown = SIZE_MAX;
    *in_the_way = SIZE_MAX;
    for (int sizes = 1; sizes >= 0; sizes--)
        for (size_t k = 0; k < parsed->parameters.count; k++) {
            const parameter *declared = &parsed->parameters.at[k];
            bool is_cases = declared->kind == PARAMETER_CASES;
            bool matters =
                is_cases ? !code->given[k].given && declared->used : example_lacks(parsed, code->given, k);
            if (!matters || example_sizes_depend_on(parsed, k) != sizes)
                continue;
            if (unknown == SIZE_MAX && !is_cases && !parameter_is_array(declared))
                unknown = k;
            else if (*in_the_way == SIZE_MAX)
                *in_the_way = k;
        }
    return unknown;
}

static bool refuse_parameter(const program *code, size_t index) {
    const parameter *declared = &code->model->parameters.at[index];
    const char *hint = parameter_is_array(declared)
                           ? "`ways count` counts it, and `ways explain` shows its DP"
                           : phrase(code->book, "give it a value, as in `%s=3`", declared->name);
    return fail_at(code->ctx, WAYS_LIMIT, declared->where,
                   "`%s` is in the way: a program is written for a `paths` model, or for one whose only "
                   "input is the length\n%s",
                   declared->name, hint);
}

/* Forgets a limit that only one kind of program has. */
static bool may_try_another(ways_context *ctx) {
    if (ctx->status == WAYS_LIMIT && !ctx->out_of_memory)
        context_recover(ctx);
    return context_ok(ctx);
}

static bool emit_for_paths(program *code) {
    ways_context *ctx = code->ctx;
    for (size_t k = 0; k < code->model->parameters.count; k++) {
        const parameter *declared = &code->model->parameters.at[k];
        if (parameter_is_array(declared) && code->given[k].given)
            return fail_at(
                ctx, WAYS_LIMIT, declared->where,
                "`%s` is in the way: a program for a `paths` model reads its own arrays\nleave out `%s=...`",
                declared->name, declared->name);
    }
    size_t in_the_way, unknown = find_unknown(code, &in_the_way);
    if (in_the_way != SIZE_MAX || code->counts == COUNTS_READ_MODULUS)
        return emit_paths(code);
    problem *question = example_problem(ctx, code->model, code->given, NULL);
    length_parameter length;
    bool strip =
        question && example_length(ctx, question, code->given, &length) && length.index != SIZE_MAX &&
        (unknown == SIZE_MAX ? MAX(question->rows, question->columns) > LONG_SIDE : unknown == length.index);
    problem_free(ctx, question);
    return (strip && emit_recurrence(code, length.index)) || (may_try_another(ctx) && emit_paths(code));
}

/* A length-only model that has no finite set of states may still have a DP over its totals. */
static bool emit_for_length(program *code, const problem *question, size_t unknown) {
    ways_context *ctx = code->ctx;
    length_parameter length;
    if (!example_length(ctx, question, code->given, &length))
        return false;
    size_t index = unknown == SIZE_MAX ? length.index : unknown;
    bool fixed_modulus = code->counts != COUNTS_READ_MODULUS;
    if (fixed_modulus && index != SIZE_MAX && index == length.index &&
        emit_matrix(code, question, index, &length.grows))
        return true;
    span obstacle = length.grows.found ? (span){0} : length.grows.obstacle;
    if (!may_try_another(ctx) ||
        (fixed_modulus && index != SIZE_MAX && !obstacle.source && emit_recurrence(code, index)))
        return context_ok(ctx);
    if (obstacle.source)
        fail_at(ctx, WAYS_LIMIT, obstacle,
                "`%s` is in the way: because of it, a longer outcome does not just repeat the same "
                "steps\n`ways count` counts it for a given size, and `ways explain` shows its DP",
                phrase_source(code->book, obstacle));
    else if (fixed_modulus)
        fail_at(ctx, WAYS_LIMIT, code->model->shape,
                "this model has no length for a program to read\n`ways count` prints its one answer");
    else
        fail_at(ctx, WAYS_LIMIT, expr_span(code->model->modulus),
                "the modulus is in the way: it depends on the input\nset one with --mod");
    char refusal[MESSAGE_SIZE];
    memcpy(refusal, ctx->message, sizeof refusal);
    if (!may_try_another(ctx))
        return false;
    if (!emit_totals(code, question))
        context_record(ctx, WAYS_LIMIT, refusal);
    return context_ok(ctx);
}

static bool emit_for_model(program *code) {
    write_opening(code);
    if (code->model->family == FAMILY_PATHS)
        return emit_for_paths(code);
    size_t in_the_way, unknown = find_unknown(code, &in_the_way);
    if (in_the_way != SIZE_MAX)
        return refuse_parameter(code, in_the_way);
    problem *question = example_problem(code->ctx, code->model, code->given, NULL);
    bool done = question && emit_for_length(code, question, unknown);
    problem_free(code->ctx, question);
    return done;
}

/* A written program reads only plain integers and rectangular arrays of given sizes. */
static bool check_inputs(const program *code) {
    for (size_t k = 0; k < code->model->parameters.count; k++) {
        const parameter *declared = &code->model->parameters.at[k];
        if (declared->open_ended || declared->ragged || declared->continues_row || declared->is_graph)
            return fail_at(code->ctx, WAYS_LIMIT, declared->where,
                           "this form of input is in the way\n"
                           "a program reads integers, lists and tables, and `input t cases`");
    }
    return true;
}

static bool check_shape(const program *code) {
    const model *parsed = code->model;
    if (parsed->on_graph)
        return fail_at(code->ctx, WAYS_LIMIT, parsed->shape,
                       "this is in the way: no program is written for a graph\n`ways count` counts it");
    if (parsed->connects || parsed->choice.kind)
        return fail_at(code->ctx, WAYS_LIMIT, parsed->choice.kind ? parsed->choice.where : parsed->shape,
                       "this is in the way: no program is written for `choose`, `components` or "
                       "`joined`\n`ways count` counts it");
    span beyond = example_beyond_plain_routes(code->ctx, parsed, code->given);
    return !beyond.source ||
           fail_at(code->ctx, WAYS_LIMIT, beyond,
                   "this is in the way: a program counts all the routes over a map, by moves that never go "
                   "backwards\n`ways count` counts it");
}

static bool check_counts(const program *code) {
    const model *parsed = code->model;
    if (!parsed->weights.count && parsed->goal.kind == GOAL_NONE && !parsed->digits)
        return true;
    span where = parsed->weights.count ? expr_span(parsed->weights.at[0].condition)
                 : parsed->digits      ? expr_span(parsed->digits)
                                       : parsed->goal.where;
    return fail_at(
        code->ctx, WAYS_LIMIT, where,
        "this is in the way: a program is written only to count the outcomes\n`ways solve` gives the answer");
}

bool emit_program(ways_context *ctx, const model *parsed, const binding *given, const emit_options *options,
                  text *out) {
    phrasebook book = {.ctx = ctx};
    program code = {ctx, parsed, given, .python = options->language == EMIT_PYTHON, .book = &book};
    for (int part = 0; part < PART_COUNT; part++)
        code.parts[part].ctx = ctx;
    code.parameters = book_new(&book, parsed->parameters.count + 1, sizeof *code.parameters);
    bool done = code.parameters && check_inputs(&code) && check_counts(&code) && check_shape(&code) &&
                choose_counts(&code, options) && emit_for_model(&code) && program_finish(&code, out);
    for (int part = 0; part < PART_COUNT; part++)
        text_free(&code.parts[part]);
    arena_free(ctx, &book.pool);
    return done;
}
