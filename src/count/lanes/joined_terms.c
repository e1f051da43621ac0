/* The terms of several statements as one, for the passes that have no machine. */
#include "count/lanes/terms.h"

enum { MOST_RULES = 128 };

column_fraction term_times_weight(term_reader *reader, column_fraction factor, const rule *stated) {
    const lowered_rule *checked = rule_lowered(stated->form);
    if (!is_placed(checked))
        return (column_fraction){NO_ID, NO_ID};
    column_fraction own = term_of_fraction(reader, checked, outer_scope(stated), 1);
    column_id bottom = column_apply(reader->columns, OP_MULTIPLY, factor.bottom, own.bottom);
    return (column_fraction){
        bottom == NO_ID ? NO_ID : column_apply(reader->columns, OP_MULTIPLY, factor.top, own.top), bottom};
}

column_id terms_of_rules(term_reader *reader, bool on_pairs) {
    const rule_list *rules = &reader->question->rules;
    column_id whole = rules->count <= MOST_RULES ? column_constant(reader->columns, 1) : NO_ID;
    for (size_t k = 0; whole != NO_ID && k < rules->count; k++) {
        column_id term =
            is_placed(rule_lowered(rules->at[k].form)) ? term_of_rule(reader, &rules->at[k]) : NO_ID;
        uint64_t cells = term == NO_ID ? UINT64_MAX : column_variables(reader->columns, term) >> FIRST_CELL;
        if (cells >> 2)
            return NO_ID;
        if ((cells > 1) == on_pairs)
            whole = column_and(reader->columns, whole, term);
    }
    return whole;
}

static bool has_consecutive_symbols(const problem *question) {
    const value *symbols = question->symbols.at;
    bool holds = question->symbols.count && symbols->number >= INT32_MIN && symbols->number <= INT32_MAX;
    for (size_t k = 0; holds && k < question->symbols.count; k++)
        holds = value_equal(symbols[k], value_of_integer(symbols->number + (int64_t)k));
    return holds;
}

bool terms_of_neighbours(term_reader *reader, column_id *on_one, column_id *on_two) {
    const problem *question = reader->question;
    return question->model->family == FAMILY_SEQUENCE && !question->model->on_graph &&
           !question->model->blocked.count && has_consecutive_symbols(question) &&
           (*on_one = terms_of_rules(reader, false)) != NO_ID &&
           (*on_two = terms_of_rules(reader, true)) != NO_ID;
}
