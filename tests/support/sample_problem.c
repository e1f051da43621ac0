#include "support/sample_problem.h"

#include "input/input.h"

#include <stdio.h>
#include <string.h>

static bool give_arguments(ways_context *ctx, const model *parsed, binding *given, const char *arguments) {
    char name[32], typed[64];
    for (int used; sscanf(arguments, " %31[^=]=%63s%n", name, typed, &used) == 2; arguments += used) {
        size_t index = model_find_parameter(parsed, name);
        if (index == SIZE_MAX)
            test_abandon("the model has no parameter %s", name);
        given[index].given = true;
        if (!model_parse_integer(ctx, name, typed, &given[index].number))
            return false;
    }
    return true;
}

static bool give_input(ways_context *ctx, const model *parsed, binding *given, const char *input) {
    input_reader *in = input_open_memory(ctx, "input", input, strlen(input));
    if (!in)
        return false;
    bool read = input_read_all(in, parsed, given);
    input_close(in);
    return read;
}

bool sample_open(ways_context *ctx, sample_problem *opened, const char *model_text, const char *arguments,
                 const char *input) {
    return sample_open_by(ctx, opened, model_text, arguments, input, NULL);
}

bool sample_open_by(ways_context *ctx, sample_problem *opened, const char *model_text, const char *arguments,
                    const char *input, const char *statistic) {
    model *parsed = model_parse_by(ctx, "model", model_text, strlen(model_text), statistic);
    *opened = (sample_problem){parsed, NULL};
    binding *given = parsed ? memory_new(ctx, parsed->parameters.count, sizeof *given) : NULL;
    if (given && give_arguments(ctx, parsed, given, arguments ? arguments : "") &&
        give_input(ctx, parsed, given, input ? input : ""))
        opened->question = problem_new(ctx, parsed, given);
    for (size_t k = 0; given && k < parsed->parameters.count; k++)
        if (given[k].array)
            array_release(ctx, given[k].array);
    memory_free(ctx, given);
    if (!opened->question)
        sample_close(ctx, opened);
    return opened->question;
}

void sample_close(ways_context *ctx, sample_problem *opened) {
    if (opened->question)
        problem_free(ctx, opened->question);
    if (opened->parsed)
        model_free(ctx, opened->parsed);
    *opened = (sample_problem){0};
}

model *sample_parse(ways_context *ctx, const char *model_text) {
    model *parsed = model_parse(ctx, "test", model_text, strlen(model_text));
    assert_done(ctx, parsed);
    return parsed;
}
