/* Cases that run up to the end of the input, or up to one that only says that they have ended. */
#include "input/buffer.h"

/* The input after the last one that the condition needs. */
static size_t end_of_needed(const model *parsed, const binding *given, const expr *condition, size_t first) {
    bool read[MOST_PARAMETERS];
    model_mark_parameters(parsed, condition, given, read);
    size_t end = first;
    for (size_t k = first; k < parsed->inputs.count; k++) {
        size_t index = parsed->inputs.at[k];
        bool needed = read[index];
        for (size_t side = 0; side < 2; side++) {
            size_t name = parsed->parameters.at[index].size_names[side];
            needed |= name && read[name - 1] && parsed->parameters.at[name - 1].measured_by == index + 1;
        }
        end = needed ? k + 1 : end;
    }
    return end;
}

/* The closing line may hold more of a case's integers than the condition needs, as `0 0` does for `n == 0`.
 */
static bool finish_closing_line(input_reader *in, const model *parsed, size_t next, input_taker *take,
                                void *job) {
    for (; next < parsed->inputs.count &&
           parsed->parameters.at[parsed->inputs.at[next]].kind == PARAMETER_INTEGER &&
           input_inside_line(in) && !input_is_boundary(input_skip_in_line(in, NULL));
         next++)
        if (!take(job, next, next + 1))
            return false;
    return context_ok(in->ctx);
}

bool input_open_case(input_reader *in, const model *parsed, binding *given, size_t first, input_taker *take,
                     void *job, size_t *next, bool *found) {
    const expr *condition = parsed->parameters.at[parsed->inputs.at[first - 1]].until;
    size_t leading = *next = first;
    while (leading < parsed->inputs.count && !input_is_expected(in, parsed->inputs.at[leading]))
        leading++;
    /* If the command line gives all of a case, there is one. After a case that took no bytes there is none.
     */
    bool present =
        leading == parsed->inputs.count || input_seek(in, parsed, given, parsed->inputs.at[leading]);
    int64_t start = in->dropped + (int64_t)in->at + 1, closes = 0;
    *found = present && start != in->case_start;
    in->case_start = start;
    if (!*found || !condition)
        return context_ok(in->ctx);
    *next = end_of_needed(parsed, given, condition, first);
    if (!take(job, first, *next) || !binding_evaluate(in->ctx, parsed, given, condition, &closes))
        return false;
    *found = !closes;
    return *found || finish_closing_line(in, parsed, *next, take, job);
}
