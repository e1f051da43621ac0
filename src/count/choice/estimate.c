/* The figures come from sizes and never from a clock, so an explanation is the same each time. */
#include "count/choice/estimate.h"

#include "count/choice/methods.h"
#include "count/costs.h"
#include "count/routes/map/view.h"
#include "count/routes/paths.h"

static double array_bytes(const array *items) {
    return (double)array_size(items) * (double)(items->fractions  ? sizeof(mpq_t)
                                                : items->integers ? sizeof(int64_t)
                                                                  : sizeof(uint32_t));
}

/* A map that is counted as it is read is never held. */
static double problem_bytes(const count_attempt *chosen) {
    const problem *question = chosen->question;
    const model *parsed = question->model;
    bool streams = paths_can_stream(parsed) && measure_is_count(&chosen->measure) &&
                   paths_are_plain(chosen->ctx, question);
    double bytes = (double)(question->symbols.count * sizeof(value) + question->rules.count * sizeof(rule));
    for (size_t k = 0; k < parsed->inputs.count; k++) {
        const array *items = question->bindings[parsed->inputs.at[k]].array;
        if (items && !(streams && parsed->inputs.at[k] == parsed->map))
            bytes += array_bytes(items);
    }
    return bytes;
}

/* Arrays that are searched with `in` are sorted first. */
static double sorted_rows(const problem *question) {
    double rows = 0;
    for (size_t k = 0; k < question->model->inputs.count; k++) {
        const array *items = question->bindings[question->model->inputs.at[k]].array;
        rows += items && (items->sorted || items->sorted_pairs) ? (double)items->rows : 0;
    }
    return rows;
}

static bool has_further_cases(const problem *question) {
    const model *parsed = question->model;
    bool has = false;
    for (size_t k = 0; k < parsed->parameters.count; k++)
        has |= parsed->parameters.at[k].kind == PARAMETER_CASES &&
               (parsed->parameters.at[k].open_ended || question->bindings[k].number > 1);
    return has;
}

bool estimate_command(count_attempt *chosen, double planned_bytes) {
    count_plan *plan = &chosen->plan;
    if (chosen->question->model->merging.source) { /* classes are counted through other problems */
        plan->seconds = plan->bytes = planned_bytes = 0;
        plan->at_least = true;
    } else if (!attempt_foretell(chosen)) {
        return false;
    }
    double built = problem_bytes(chosen) + planned_bytes;
    plan->seconds += START_SECONDS + built * SETUP_BYTE_SECONDS + plan->bytes * FRESH_BYTE_SECONDS +
                     sorted_rows(chosen->question) * SORTED_ROW_SECONDS;
    plan->bytes += START_BYTES + built;
    plan->at_least |= has_further_cases(chosen->question);
    if (plan->at_least) {
        plan->seconds /= BOUND_TIME_MARGIN;
        plan->bytes /= BOUND_MEMORY_MARGIN;
    }
    return context_ok(chosen->ctx);
}
