#include "count/lanes/sums.h"

#include "base/modular.h"

#include <stdlib.h>

enum { MOST_SUMMANDS = 64 };

/* A count with so small a bound, on so long a problem, is quicker as a few more states. */
enum { SMALL_COUNT = 16, LONG_PROBLEM = 1000 };

/* A longer goal on sums such as sum(x[1..i]) is left to the methods that jump. */
enum { LONGEST_PREFIX = 1 << 22 };

/* Counts are quicker in boxes from so many remainders. */
enum { FEWEST_REMAINDERS = 8 };

typedef struct {
    column_id term;
    int64_t factor;
    bool at_end; /* it is a function of the tallies, and not a term */
} summand;

/* A linear expression. Its terms are checked against a limit that keeps all its parts from overflowing. */
typedef struct {
    size_t count;
    summand parts[MOST_SUMMANDS];
    int64_t constant;
    double weight, constants; /* bound the sum of the factors, and of the constants, of any part of it */
    bool counts;              /* each term is a count, with a positive factor */
} linear_form;

typedef struct {
    sums *found;
    column_set *set;
    double cells;
    bool counting;      /* there is no goal */
    bool only_placed;   /* no rule is to make a tally */
    column_id accepted; /* at the end */
    bool worthwhile;    /* the rule at hand would cost the machine more than it does here */
} finder;

static bool is_constant(const finder *self, const lowered *node, const column_scope *names, int64_t *number) {
    return !(node->uses & USES_CELLS) &&
           column_is_integer(self->set, column_of(self->set, node, names), number);
}

static column_id excess_of(finder *self, const lowered *node, const column_scope *names);

/* `scale` is the size of `factor`, but with 1 for each 0 that went into it. */
static bool add_linear(finder *self, linear_form *form, const lowered *node, const column_scope *names,
                       int64_t factor, double scale, bool any_ending) {
    int64_t number;
    if (is_constant(self, node, names, &number)) {
        form->constants += scale * (double)llabs(number);
        form->constant += form->constants <= 2 * (double)LARGEST_SUM ? factor * number : 0;
        return form->constants <= 2 * (double)LARGEST_SUM;
    }
    if (lowered_is_operation(node, OP_ADD) || lowered_is_operation(node, OP_SUBTRACT))
        return add_linear(self, form, node->operands[0], names, factor, scale, any_ending) &&
               add_linear(self, form, node->operands[1], names, node->op == OP_ADD ? factor : -factor, scale,
                          any_ending);
    for (size_t k = 0; lowered_is_operation(node, OP_MULTIPLY) && k < 2; k++)
        if (is_constant(self, node->operands[k], names, &number)) {
            scale *= (double)MAX(llabs(number), 1);
            return scale <= (double)LARGEST_SUM &&
                   add_linear(self, form, node->operands[!k], names, factor * number, scale, any_ending);
        }
    summand part = {term_of_summand(&self->found->reader, node, names), factor, false};
    if (part.term == NO_ID && any_ending) {
        part = (summand){excess_of(self, node, names), factor, true};
        if (part.term == NO_ID)
            part.term = column_of(self->set, node, names);
        else if (!add_linear(self, form, node->operands[1], names, factor, scale, false))
            return false;
    }
    if (part.term == NO_ID || form->count == MOST_SUMMANDS)
        return false;
    form->parts[form->count++] = part;
    form->weight += scale;
    form->counts &=
        factor > 0 &&
        (node->kind == LOWERED_FOLD ? node->set || self->found->reader.question->runs.at[0].first.number >= 0
                                    : node->inner && !node->inner->valued);
    return true;
}

/* The terms, or else the parts that wait for the end. */
static column_id sum_of(const finder *self, const linear_form *form, bool at_end) {
    column_set *set = self->set;
    int64_t limit = (int64_t)((double)LARGEST_SUM / 2 / MAX(form->weight, 1) / (at_end ? 1 : self->cells));
    column_id zero = column_constant(set, 0), whole = zero;
    for (const summand *part = form->parts; part < form->parts + form->count; part++) {
        if (part->at_end != at_end)
            continue;
        column_id fits =
            column_and(set, column_apply(set, OP_AT_MOST, part->term, column_constant(set, limit)),
                       column_apply(set, OP_AT_LEAST, part->term, column_constant(set, -limit)));
        column_id share = column_if(set, fits, part->term, column_constant(set, COLUMN_FAULT));
        if (part->factor != 1)
            share = column_apply(set, OP_MULTIPLY, share, column_constant(set, part->factor));
        whole = whole == zero ? share : column_apply(set, OP_ADD, whole, share);
    }
    return whole;
}

/* NULL if there is no room. */
static kept_sum *keep_sum(finder *self, column_id gain, int64_t modulus) {
    sums *found = self->found;
    self->worthwhile |= self->counting && modulus >= FEWEST_REMAINDERS;
    unsigned t = 0;
    while (t < found->tally_count && (found->tallies[t].gain != gain || found->tallies[t].modulus != modulus))
        t++;
    if (t == found->tally_count && t < MOST_TALLIES)
        found->tallies[found->tally_count++] =
            (kept_sum){gain, -NO_BOUND, NO_BOUND, modulus, FIRST_TALLY + t, false};
    return t < MOST_TALLIES ? &found->tallies[t] : NULL;
}

/* Of `left`, less `right` unless that is NULL. NULL if that is not linear, or there is no room. */
static kept_sum *tally_of(finder *self, const lowered *left, const lowered *right, const column_scope *names,
                          int64_t modulus, int64_t *constant) {
    linear_form form = {.counts = true};
    if (!add_linear(self, &form, left, names, 1, 1, false) ||
        (right && !add_linear(self, &form, right, names, -1, 1, false)))
        return NULL;
    column_id gain = sum_of(self, &form, false);
    if (gain == NO_ID || column_variables(self->set, gain) & REGISTER_BITS)
        return NULL;
    *constant = form.constant;
    self->worthwhile |=
        right && !(form.counts && llabs(form.constant) <= SMALL_COUNT && self->cells >= LONG_PROBLEM);
    return keep_sum(self, gain, modulus);
}

/* max(a, b) is b + max(a - b, 0), which needs one tally and not two; likewise min. Gives the second part, or
 * NO_ID. A rule on the whole might need a or b anyway. */
static column_id excess_of(finder *self, const lowered *node, const column_scope *names) {
    const problem *question = self->found->reader.question;
    bool splits = (lowered_is_operation(node, OP_MAX) || lowered_is_operation(node, OP_MIN)) &&
                  node->operands[0]->uses & node->operands[1]->uses & USES_CELLS;
    for (size_t k = 0; splits && k < question->rules.count; k++)
        splits = !(rule_lowered(question->rules.at[k].form)->names & NAMES_PLACES);
    int64_t constant;
    kept_sum *kept =
        splits ? tally_of(self, node->operands[0], node->operands[1], names, 0, &constant) : NULL;
    if (!kept)
        return NO_ID;
    kept->read = true;
    column_id difference = column_apply(self->set, OP_ADD, column_variable(self->set, kept->variable),
                                        column_constant(self->set, constant));
    return column_apply(self->set, node->op, difference, column_constant(self->set, 0));
}

static bool read_digits(finder *self, const lowered *node, const column_scope *names, column_id *found) {
    int64_t modulus;
    linear_form form = {
        1, {{term_of_digit(&self->found->reader, node, names, &modulus), 1, false}}, .weight = 1};
    kept_sum *kept = form.parts->term == NO_ID ? NULL : keep_sum(self, sum_of(self, &form, false), modulus);
    if (!kept)
        return false;
    kept->read = true;
    *found = column_variable(self->set, kept->variable);
    return true;
}

/* Reads the largest linear parts of an expression as tallies. A comparison needs only its difference, and a
 * remainder only that of its sum. */
static bool read_tally(const column_scope *names, const lowered *node, column_id *found) {
    finder *self = names->job;
    if (self->counting && node->kind == LOWERED_FOLD && node->fold == FOLD_REMAINDER)
        return read_digits(self, node, names, found);
    int64_t modulus = 0, constant;
    bool compares = node->kind == LOWERED_OPERATION && is_comparison(node->op),
         reduces = lowered_is_operation(node, OP_REMAINDER) &&
                   is_constant(self, node->operands[1], names, &modulus) && modulus > 0 &&
                   modulus <= LARGEST_SUM;
    kept_sum *kept = tally_of(self, compares || reduces ? node->operands[0] : node,
                              compares ? node->operands[1] : NULL, names, reduces ? modulus : 0, &constant);
    if (!kept)
        return false;
    kept->read = true;
    *found = column_apply(self->set, OP_ADD, column_variable(self->set, kept->variable),
                          column_constant(self->set, constant));
    if (compares || reduces)
        *found = column_apply(self->set, node->op, *found, column_constant(self->set, reduces ? modulus : 0));
    return true;
}

static column_scope ending_scope(finder *self, const rule *stated) {
    column_scope names = outer_scope(stated);
    names.read = read_tally;
    names.job = self;
    return names;
}

/* Takes the demand that a condition has this truth: as bounds on a tally, or else for the ending. `before`
 * is what was accepted before its rule. Once a part has gone to the ending the later ones follow, since
 * their bounds would hide its faults. */
static bool take_demand(finder *self, const lowered *node, const column_scope *names, bool truth,
                        column_id before) {
    if (node->kind == LOWERED_AND && truth) {
        bool ok = true;
        for (size_t k = 0; ok && k < node->count; k++)
            ok = take_demand(self, node->operands[k], names, true, before);
        return ok;
    }
    int64_t constant;
    bool below = order_satisfies(node->op, -1) == truth, equal = order_satisfies(node->op, 0) == truth,
         above = order_satisfies(node->op, 1) == truth;
    kept_sum *kept = self->accepted == before && node->kind == LOWERED_OPERATION && is_comparison(node->op) &&
                             !(below && above)
                         ? tally_of(self, node->operands[0], node->operands[1], names, 0, &constant)
                         : NULL;
    if (kept) {
        kept->least = below ? kept->least : MAX(kept->least, -constant + !equal);
        kept->most = above ? kept->most : MIN(kept->most, -constant - !equal);
        return true;
    }
    column_id held = column_of(self->set, node, names);
    self->accepted = column_and(self->set, self->accepted, truth ? held : column_not(self->set, held));
    return self->accepted != NO_ID;
}

/* A rule is taken with all its repeats, or not at all. */
static bool take_rule(finder *self, const rule *first, size_t repeats) {
    sums *found = self->found;
    const lowered_rule *checked = rule_lowered(first->form);
    const sums before = *found;
    column_id accepted = self->accepted;
    bool ok = repeats <= MOST_REPEATS_TAKEN;
    bool placed = is_placed(checked) || (found->reader.follows_prefixes && checked->names == NAMES_WHOLE &&
                                         term_of_rule(&found->reader, first) != NO_ID);
    ok &= placed || !self->only_placed;
    found->reader.varies = self->worthwhile = false;
    for (const rule *stated = first; ok && stated < first + repeats; stated++) {
        column_scope names = ending_scope(self, stated);
        if (placed)
            found->allowed = column_and(self->set, found->allowed, term_of_rule(&found->reader, stated));
        ok = placed ? found->allowed != NO_ID
                    : take_demand(self, checked->condition, &names, !first->form->forbidden, self->accepted);
    }
    found->varies |= found->reader.varies;
    if (ok && (found->reader.varies || self->worthwhile))
        return true;
    *found = before;
    self->accepted = accepted;
    return false;
}

static column_id negated(column_set *set, column_id id) {
    return column_apply(set, OP_SUBTRACT, column_constant(set, 0), id);
}

/* A rule that asks for a good enough score is checked on the best one. A sum with only a floor is negated. */
static void simplify_tallies(sums *found, column_id score, bool minimizes, int64_t constant) {
    size_t count = 0;
    for (size_t t = 0; t < found->tally_count; t++) {
        kept_sum kept = found->tallies[t];
        int64_t *limit = minimizes ? &kept.most : &kept.least;
        if (kept.gain == score && llabs(*limit) != NO_BOUND) {
            found->most_cost = minimizes ? *limit + constant : -(*limit + constant);
            *limit = minimizes ? NO_BOUND : -NO_BOUND;
        }
        if (!kept.read && kept.most == NO_BOUND)
            kept = (kept_sum){negated(found->reader.columns, kept.gain), -NO_BOUND, -kept.least,
                              .variable = kept.variable};
        if (kept.read || kept.most != NO_BOUND)
            found->tallies[count++] = kept;
    }
    found->tally_count = count;
}

static bool find_variables(sums *found) {
    const term_reader *reader = &found->reader;
    if (found->price == NO_ID || found->ending == NO_ID || !terms_finish(&found->reader))
        return false;
    found->variables = column_variables(reader->columns, found->price);
    for (size_t t = 0; t < found->tally_count; t++) {
        if (found->tallies[t].gain == NO_ID)
            return false;
        found->variables |= column_variables(reader->columns, found->tallies[t].gain);
    }
    for (size_t round = 0; round < reader->register_count; round++)
        for (size_t r = 0; r < reader->register_count; r++)
            if (found->variables >> (FIRST_REGISTER + r) & 1)
                found->variables |= column_variables(reader->columns, reader->registers[r].next);
    return true;
}

/* Of the goal's terms that read the cell before, or else of the others. */
static column_id cost_of_some(const finder *self, linear_form goal, bool on_pairs, bool minimizes) {
    for (summand *part = goal.parts; part < goal.parts + goal.count; part++)
        part->at_end |= (column_variables(self->set, part->term) >> (FIRST_CELL + 1) != 0) != on_pairs;
    column_id score = sum_of(self, &goal, false);
    return minimizes ? score : negated(self->set, score);
}

static bool find_sums(ways_context *ctx, sums *found, const problem *question, order sweep,
                      const expr *stated_goal, bool minimizes, bool only_placed) {
    *found = (sums){.most_cost = NO_BOUND};
    if (!terms_open(ctx, &found->reader, question, sweep))
        return false;
    column_set *set = found->reader.columns;
    found->allowed = column_constant(set, 1);
    finder self = {found,        set,         (double)sweep.lines * (double)sweep.width,
                   !stated_goal, only_placed, .accepted = found->allowed};
    column_scope names = ending_scope(&self, NULL);
    linear_form goal = {0};
    found->reader.follows_prefixes =
        stated_goal && found->reader.carries && question->model->family == FAMILY_SEQUENCE &&
        !question->model->on_graph && !question->model->wrap_rows && question->rows <= LONGEST_PREFIX;
    if (stated_goal && !add_linear(&self, &goal, lowered_of(stated_goal), &names, 1, 1, true))
        return false;
    found->varies = found->reader.varies;
    column_id score = sum_of(&self, &goal, false), rest = sum_of(&self, &goal, true);
    found->reader.registers_vary |= score != NO_ID && column_variables(set, score) & REGISTER_BITS;
    found->varies |= found->reader.registers_vary;
    found->reader.follows_prefixes &= found->reader.registers_vary;
    bool all_linear = stated_goal && !found->tally_count && rest == column_constant(set, 0);
    for (size_t first = 0, repeats; first < question->rules.count; first += repeats) {
        const rule *stated = &question->rules.at[first];
        repeats = repeats_from(&question->rules, first);
        if (take_rule(&self, stated, repeats))
            (void)LIST_PUSH(ctx, &found->taken, rule_lowered(stated->form));
    }
    simplify_tallies(found, all_linear ? score : NO_ID, minimizes, goal.constant);
    rest = column_apply(set, OP_ADD, rest, column_constant(set, goal.constant));
    column_id rejected = column_constant(set, COLUMN_MISSING);
    found->cost = minimizes ? score : negated(set, score);
    found->own_cost = cost_of_some(&self, goal, false, minimizes);
    found->pair_cost = cost_of_some(&self, goal, true, minimizes);
    found->price = column_if(set, found->allowed, found->cost, rejected);
    found->ending = column_if(set, self.accepted, minimizes ? rest : negated(set, rest), rejected);
    return find_variables(found) && context_ok(ctx);
}

bool sums_find(ways_context *ctx, sums *found, const problem *question, order sweep, bool minimizes) {
    return find_sums(ctx, found, question, sweep, question->model->goal.expression, minimizes, false);
}

bool sums_find_rules(ways_context *ctx, sums *found, const problem *question) {
    return find_sums(ctx, found, question, order_of(question, false), NULL, true, false);
}

bool sums_find_placed_rules(ways_context *ctx, sums *found, const problem *question) {
    return find_sums(ctx, found, question, order_of(question, false), NULL, true, true);
}

const carried_register *sums_only_register(const sums *found, unsigned *variable) {
    uint64_t registers = found->variables & REGISTER_BITS;
    if (__builtin_popcountll(registers) != 1)
        return NULL;
    *variable = (unsigned)__builtin_ctzll(registers);
    return &found->reader.registers[*variable - FIRST_REGISTER];
}

unsigned sums_register_trend(const sums *found, unsigned variable) {
    column_set *set = found->reader.columns;
    bool ordered = !column_trend(set, found->cost, variable);
    for (unsigned r = 0; r < found->reader.register_count; r++)
        if (found->variables >> (FIRST_REGISTER + r) & 1)
            ordered &= !(column_trend(set, found->reader.registers[r].next, variable) &
                         (FIRST_REGISTER + r == variable ? TREND_FALLS : TREND_ANY));
    return ordered ? column_trend(set, found->allowed, variable) : TREND_ANY;
}

void sums_free(ways_context *ctx, sums *found) {
    columns_free(found->reader.columns);
    LIST_FREE(ctx, &found->taken);
}

void sums_end(const sums *found, const int64_t *costs, size_t lanes, int64_t *least) {
    column_values rest = column_evaluate(found->reader.columns, found->ending, lanes);
    for (size_t k = 0; k < lanes; k++) {
        int64_t added = column_lane(&rest, k);
        if (costs[k] == NO_OUTCOME || added == COLUMN_MISSING)
            continue;
        int64_t cost = costs[k] == COLUMN_FAULT || added == COLUMN_FAULT ? COLUMN_FAULT : costs[k] + added;
        *least = cost <= found->most_cost ? MIN(*least, cost) : *least;
    }
}
