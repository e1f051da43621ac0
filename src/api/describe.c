/* What a model asks of its user, for a caller that builds a form. */
#include "api/api.h"

ways_goal ways_model_goal(const ways_model *handle) {
    static const ways_goal goals[] = {[GOAL_NONE] = WAYS_GOAL_NONE,
                                      [GOAL_MAXIMIZE] = WAYS_GOAL_MAXIMIZE,
                                      [GOAL_MINIMIZE] = WAYS_GOAL_MINIMIZE,
                                      [GOAL_AVERAGE] = WAYS_GOAL_AVERAGE};
    return goals[handle->parsed->goal.kind];
}

static unsigned traits_of(const parameter *declared) {
    unsigned origin = declared->kind == PARAMETER_LET                             ? WAYS_PARAMETER_DEFAULT
                      : declared->kind != PARAMETER_FREE || declared->measured_by ? WAYS_PARAMETER_INPUT
                                                                                  : 0;
    if (!parameter_is_array(declared))
        return origin | WAYS_PARAMETER_INTEGER;
    bool single = declared->kind == PARAMETER_WORD || declared->kind == PARAMETER_FRACTION;
    return origin | (single ? 0 : WAYS_PARAMETER_ARRAY);
}

const char *ways_model_parameter(const ways_model *handle, size_t index, unsigned *traits) {
    const model *parsed = handle->parsed;
    for (size_t k = 0; k < parsed->parameters.count; k++) {
        const parameter *declared = &parsed->parameters.at[k];
        if (parameter_is_hidden(declared) || (declared->kind == PARAMETER_LET && !declared->used) || index--)
            continue;
        *traits = traits_of(declared);
        return declared->name;
    }
    return NULL;
}
