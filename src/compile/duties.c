#include "compile/duties.h"

static duty duty_of(duty_role role, const rule *stated) {
    return (duty){role, rule_lowered(stated->form), stated->loops, stated->form->forbidden};
}

static duty duty_of_whole(duty_role role, const expr *stated) {
    return (duty){role, stated ? lowered_of(stated)->rule : NULL, NULL, false};
}

bool duty_at(const problem *question, const duty_choice *choice, size_t index, duty *found) {
    static const duty_choice all = {true, true, true, true, NULL, 0};
    const model *parsed = question->model;
    bool chosen = true, averages = parsed->goal.kind == GOAL_AVERAGE;
    choice = choice ? choice : &all;
    if (index < question->rules.count) {
        *found = duty_of(DUTY_RULE, &question->rules.at[index]);
    } else if (index < duty_of_goal(question)) {
        *found = duty_of(DUTY_WEIGHT, &question->weights.at[index - question->rules.count]);
        chosen = choice->weights;
    } else if (index == duty_of_goal(question)) {
        *found = duty_of_whole(averages ? DUTY_WEIGHT : DUTY_SCORE, parsed->goal.expression);
        chosen = averages ? choice->averaged : choice->score;
    } else {
        *found = duty_of_whole(DUTY_STATISTIC, parsed->statistic);
        chosen = choice->statistic;
    }
    for (size_t k = 0; k < choice->left_out_count; k++)
        chosen &= choice->left_out[k] != found->checked;
    return chosen && found->checked;
}
