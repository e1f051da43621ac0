#include "explain/example.h"
#include "explain/worked/invent.h"
#include "lower/lowered.h"

#include <math.h>

enum { EXAMPLE_SIZE = 4, EXAMPLE_NUMBER = 3, EXAMPLE_MODULUS = 1000000007 };
enum { FEW_ITEMS = 2000, PLAIN_TRIES = 20, ARRAY_TRIES = 400 };

bool example_lacks(const model *parsed, const binding *given, size_t parameter_index) {
    const parameter *declared = &parsed->parameters.at[parameter_index];
    return !given[parameter_index].given && declared->kind != PARAMETER_LET &&
           declared->kind != PARAMETER_CASES && !parameter_is_hidden(declared);
}

bool example_sizes_depend_on(const model *parsed, size_t parameter_index) {
    return model_depends_on(parsed, parsed->rows, parameter_index) ||
           (parsed->columns && model_depends_on(parsed, parsed->columns, parameter_index));
}

static bool is_fixed(const model *parsed, const binding *given, const expr *node) {
    return !lowered_of(node)->uses && expr_is_known(parsed, given, node);
}

bool example_has_plain_routes(ways_context *ctx, const model *parsed, const binding *given) {
    if (parsed->family != FAMILY_PATHS || parsed->on_graph || parsed->rules.count ||
        !model_only_counts(parsed) || parsed->steps[0])
        return false;
    for (size_t k = 0; k < parsed->moves.count; k++) {
        const move_form *form = &parsed->moves.at[k];
        int64_t down = 0, right = 0;
        if (move_form_sees_step(form))
            return false;
        if (is_fixed(parsed, given, form->down) && binding_evaluate(ctx, parsed, given, form->down, &down) &&
            !down && is_fixed(parsed, given, form->right))
            binding_evaluate(ctx, parsed, given, form->right, &right);
        if (ctx->status == WAYS_INVALID) /* where it matters, it is reported later */
            context_recover(ctx);
        else if (down < 0 || right < 0)
            return false;
    }
    return true;
}

/* How the values are made up. The plain ones are all alike, and the others differ from seed to seed. */
typedef struct {
    bool plain;
    int64_t size;
    uint64_t seed;
    bool many_symbols;
} invention;

static int64_t example_number(const model *parsed, size_t index, invention how) {
    uint64_t random = hash_mix(hash_mix(how.seed + 1, index), 7) >> 20;
    bool is_size = example_sizes_depend_on(parsed, index);
    if (!is_size && lowered_is_parameter(lowered_of(parsed->modulus), index))
        return EXAMPLE_MODULUS;
    for (size_t k = 0; how.many_symbols && k < parsed->symbols.count; k++)
        is_size |= model_depends_on(parsed, parsed->symbols.at[k], index);
    if (how.plain)
        return is_size ? how.size : EXAMPLE_NUMBER;
    return is_size ? 2 + (int64_t)(random % (how.seed % 4 ? 4 : 7)) : 1 + (int64_t)(random % 7);
}

static problem *try_example(ways_context *ctx, const model *parsed, const binding *given, invention how) {
    size_t count = parsed->parameters.count;
    binding *values = memory_new(ctx, count + 1, sizeof *values);
    if (!values)
        return NULL;
    for (size_t k = 0; k < count; k++) {
        const parameter *declared = &parsed->parameters.at[k];
        values[k] = given ? given[k] : (binding){0};
        if (!values[k].given && declared->kind != PARAMETER_LET && !parameter_is_array(declared))
            values[k] = (binding){.given = true, .number = example_number(parsed, k, how)};
    }
    for (size_t k = 0; k < parsed->inputs.count && context_ok(ctx); k++) {
        size_t index = parsed->inputs.at[k];
        if (!values[index].given)
            invent_array(ctx, parsed, values, index, how.seed * count + k, how.plain);
    }
    problem *made = context_ok(ctx) ? problem_new(ctx, parsed, values) : NULL;
    for (size_t k = 0; k < count; k++)
        if (!given || (!given[k].given && values[k].array != given[k].array))
            array_release(ctx, values[k].array);
    memory_free(ctx, values);
    return made;
}

problem *example_sized(ways_context *ctx, const model *parsed, const binding *given, int64_t size) {
    return try_example(ctx, parsed, given, (invention){true, size, 1, true});
}

problem *example_varied(ways_context *ctx, const model *parsed, const binding *given, uint64_t seed) {
    return try_example(ctx, parsed, given, (invention){.seed = seed});
}

static bool is_large(const problem *candidate) {
    for (size_t k = 0; k < candidate->model->parameters.count; k++) {
        const array *items = candidate->bindings[k].array;
        if (items && items->rows * items->columns > FEW_ITEMS)
            return true;
    }
    return false;
}

static problem *best_example(ways_context *ctx, const model *parsed, const binding *given,
                             example_score *score) {
    uint64_t best_seed = 0;
    double best = -1;
    for (uint64_t seed = 0; seed < ARRAY_TRIES && best < 1e9 && context_ok(ctx); seed++) {
        problem *candidate = try_example(
            ctx, parsed, given, (invention){score || seed < PLAIN_TRIES, EXAMPLE_SIZE, .seed = seed});
        double merit = !candidate ? 0 : score ? score(ctx, candidate) : INFINITY;
        if (context_ok(ctx) && merit > best) {
            best = merit;
            best_seed = seed;
        }
        if (ctx->status == WAYS_INVALID)
            context_recover(ctx);
        bool costly = candidate && is_large(candidate);
        problem_free(ctx, candidate);
        if (costly)
            break;
    }
    return context_ok(ctx)
               ? try_example(ctx, parsed, given,
                             (invention){score || best_seed < PLAIN_TRIES, EXAMPLE_SIZE, .seed = best_seed})
               : NULL;
}

problem *example_problem(ways_context *ctx, const model *parsed, const binding *given, example_score *score) {
    for (size_t k = 0; k < parsed->parameters.count; k++)
        if (example_lacks(parsed, given, k) && parameter_is_array(&parsed->parameters.at[k]))
            return best_example(ctx, parsed, given, score);
    for (int64_t size = EXAMPLE_SIZE; size <= INT32_MAX; size *= 4) { /* until no size is negative */
        problem *made = try_example(ctx, parsed, given, (invention){true, size, .seed = 0});
        if (made || ctx->status != WAYS_INVALID)
            return made;
        context_recover(ctx);
    }
    return try_example(ctx, parsed, given, (invention){true, EXAMPLE_SIZE, .seed = 0});
}

bool example_length(ways_context *ctx, const problem *question, const binding *given,
                    length_parameter *length) {
    const model *parsed = question->model;
    *length = (length_parameter){.index = SIZE_MAX};
    bool any_lacking = false;
    for (size_t k = 0; k < parsed->parameters.count; k++)
        any_lacking |= example_lacks(parsed, given, k) && example_sizes_depend_on(parsed, k);
    for (size_t k = 0; k < parsed->parameters.count; k++) {
        const parameter *declared = &parsed->parameters.at[k];
        bool candidate = any_lacking ? example_lacks(parsed, given, k) : given[k].given;
        growth grows;
        if (!candidate || declared->kind == PARAMETER_CASES || parameter_is_array(declared) ||
            parameter_is_hidden(declared) || !example_sizes_depend_on(parsed, k))
            continue;
        if (!zones_growth(ctx, question, k, &grows))
            return false;
        if (!grows.found || !grows.lines) {
            if (length->index == SIZE_MAX)
                length->grows = grows;
        } else if (length->index == SIZE_MAX ||
                   question->bindings[k].number > question->bindings[length->index].number) {
            *length = (length_parameter){k, grows};
        }
    }
    return true;
}
