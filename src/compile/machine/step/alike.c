/* A cell enters a rule through the largest expression that reads it and nothing else that varies. Each of
 * those is evaluated for every symbol, and so is each set that is counted. */
#include "compile/machine/step/alike.h"

/* With more classes, prefix sums over the symbols may do better. The search gives up after so much work. */
enum { FEWEST_SYMBOLS = 3, MOST_SORTED = 1 << 12, MOST_CLASSES = 64, MOST_WORK = 1 << 16 };

typedef struct {
    const residual_set *rules;
    const problem *question;
    uint32_t *class_of;
    uint32_t symbols;
    intern_table parts; /* of the split in hand: an old class and a value */
    const int64_t *loops;
    unsigned varying; /* the uses that differ from one instance to another */
    size_t work;
    bool gave_up;
} sorting;

/* A split gives each symbol a value, in order, and then ends. */
static void give_value(sorting *self, uint32_t symbol, fault kind, value found) {
    uint64_t number = kind ? 0 : (uint64_t)found.number;
    uint32_t key[] = {self->class_of[symbol], kind, !kind && found.named, (uint32_t)number, number >> 32};
    self->class_of[symbol] = intern_add(self->rules->ctx, &self->parts, key, COUNT_OF(key));
}

static void end_split(sorting *self) {
    size_t classes = intern_count(&self->parts);
    self->work += self->symbols;
    self->gave_up |= classes > MOST_CLASSES || 4 * classes > 3 * (size_t)self->symbols;
    intern_free(self->rules->ctx, &self->parts);
}

static bool goes_on(sorting *self) {
    self->gave_up |= ++self->work > MOST_WORK || !context_ok(self->rules->ctx);
    return !self->gave_up;
}

/* `read` is the one cell that the node depends on, or NULL if it has been seen to. */
static void split_by_value(sorting *self, const lowered *node, const lowered *read) {
    self->gave_up |= read && read == node;
    if (!read || !goes_on(self))
        return;
    for (uint32_t symbol = 0; symbol < self->symbols; symbol++) {
        substitution filled = {read->syntax, .stands_for = self->question->symbols.at[symbol]};
        value found = {0};
        const expr *culprit;
        fault kind = problem_evaluate_with(self->rules->ctx, self->question, node->syntax,
                                           (scope){.loops = self->loops}, &filled, 1, &found, &culprit);
        give_value(self, symbol, kind, found);
    }
    end_split(self);
}

static value constant_of(sorting *self, const lowered *node) {
    value found = {0};
    const expr *culprit;
    self->gave_up = !goes_on(self) || node->uses & (self->varying | USES_CELLS) ||
                    problem_evaluate(self->rules->ctx, self->question, node->syntax,
                                     (scope){.loops = self->loops}, &found, &culprit);
    return found;
}

static bool is_item(sorting *self, const set_item *item, value symbol) {
    value first = constant_of(self, item->first), last = item->last ? constant_of(self, item->last) : first;
    self->gave_up |= item->last && (first.named || last.named);
    return symbol.named == first.named && first.number <= symbol.number && symbol.number <= last.number;
}

static void split_by_set(sorting *self, const value_set *set) {
    self->gave_up |= set->array != SIZE_MAX || set->width != 1;
    for (uint32_t symbol = 0; symbol < self->symbols && goes_on(self); symbol++) {
        bool member = false;
        for (size_t k = 0; !member && k < set->count; k++)
            member = is_item(self, &set->items[k], self->question->symbols.at[symbol]);
        give_value(self, symbol, FAULT_NONE, value_of_integer(member));
    }
    end_split(self);
}

/* A pattern that stands outside of every `for` and place has its automaton from the start. */
static void split_by_patterns(sorting *self) {
    for (size_t k = 0; k < self->rules->feeds.count && goes_on(self); k++) {
        const feed *from = &self->rules->feeds.at[k];
        if (!from->reader || from->node->kind != LOWERED_TRACKER)
            continue;
        for (uint32_t symbol = 0; symbol < self->symbols; symbol++)
            give_value(self, symbol, FAULT_NONE, value_of_integer(automaton_class_of(from->reader, symbol)));
        end_split(self);
    }
}

static const lowered *look_at(sorting *self, const lowered *node, bool outermost);

static void settle(sorting *self, const lowered *node, bool outermost) {
    if (node)
        split_by_value(self, node, look_at(self, node, outermost));
}

/* Whether all but this operand stay the same from one instance to another. */
static bool is_function_of(const sorting *self, const lowered *node, size_t operand) {
    unsigned others = node->set ? node->set->uses : 0;
    for (size_t k = 0; k < node->count; k++)
        others |= k == operand ? 0 : node->operands[k]->uses;
    return !node->exact && !(others & (self->varying | USES_CELLS));
}

static const lowered *look_at_operands(sorting *self, const lowered *node, bool outermost) {
    for (size_t k = 0; k < node->count && goes_on(self); k++) {
        const lowered *read = look_at(self, node->operands[k], outermost);
        if (read && is_function_of(self, node, k))
            return read;
        split_by_value(self, node->operands[k], read);
    }
    for (size_t k = 0; node->set && k < node->set->count * node->set->width; k++) {
        settle(self, node->set->items[k].first, outermost);
        settle(self, node->set->items[k].last, outermost);
    }
    return NULL;
}

/* Gives the cell if the node is a function of that alone. Otherwise it splits by what the node reads. */
static const lowered *look_at(sorting *self, const lowered *node, bool outermost) {
    if (!(node->uses & USES_CELLS) || !goes_on(self))
        return NULL;
    unsigned varying = self->varying;
    switch (node->kind) {
    case LOWERED_CELL:
        return node;
    case LOWERED_OPERATION:
    case LOWERED_NOT:
    case LOWERED_AND:
    case LOWERED_OR:
    case LOWERED_MEMBER:
    case LOWERED_IF:
    case LOWERED_ELEMENT:
        return look_at_operands(self, node, outermost);
    case LOWERED_AT:
        settle(self, node->operands[1], outermost);
        return NULL;
    case LOWERED_OVER:
    case LOWERED_PLACES:
        self->varying |= node->kind == LOWERED_OVER ? USES_LOOP : 0;
        settle(self, node->inner->condition, false);
        self->varying = varying;
        self->gave_up |= node->count > 0;
        return NULL;
    case LOWERED_FOLD:
        self->gave_up |= node->fold != FOLD_COUNT;
        if (!self->gave_up)
            split_by_set(self, node->set);
        return NULL;
    case LOWERED_CARRIED:
        settle(self, node->operands[0], false);
        return NULL;
    case LOWERED_TRACKER:
        self->gave_up |= !outermost || node->tracker == TRACK_ORDER || node->tracker == TRACK_CONNECT;
        return NULL;
    case LOWERED_APPLY:
    case LOWERED_COMPARISON:
    case LOWERED_CONSTANT:
    case LOWERED_PARAMETER:
    case LOWERED_LOOP:
    case LOWERED_INDEX:
    case LOWERED_LENGTH:
    case LOWERED_STEP:
        break;
    }
    self->gave_up = true;
    return NULL;
}

static void split_by_all(sorting *self) {
    const model *parsed = self->question->model;
    for (size_t k = 0; k < parsed->definitions.count; k++) {
        const definition_form *defined = &parsed->definitions.at[k];
        settle(self, lowered_of(defined->general), false);
        for (size_t line = 0; line < defined->fixed_count; line++)
            settle(self, lowered_of(defined->fixed[line].value), false);
    }
    for (size_t k = 0; k < duty_count(self->question) && goes_on(self); k++) {
        duty next;
        if (!duty_at(self->question, NULL, k, &next))
            continue;
        self->loops = next.loops;
        settle(self, next.checked->condition, !next.checked->indices);
    }
    split_by_patterns(self);
}

bool alike_find(const residual_set *rules, symbol_classes *found) {
    const problem *question = rules->question;
    const model *parsed = question->model;
    size_t symbols = question->symbols.count;
    if ((parsed->family != FAMILY_SEQUENCE && parsed->family != FAMILY_BOARD) || parsed->choice.kind ||
        question->pieces.count || symbols < FEWEST_SYMBOLS || symbols > MOST_SORTED)
        return true;
    if (!LIST_RESERVE(rules->ctx, &found->class_of, symbols))
        return false;
    sorting self = {rules, question, found->class_of.at, (uint32_t)symbols, .varying = BOTH_AXES | USES_STEP};
    split_by_all(&self);
    for (uint32_t symbol = 0; !self.gave_up && symbol < symbols && context_ok(rules->ctx); symbol++) {
        uint32_t own = found->class_of.at[symbol];
        if (own < found->leaders.count ||
            (LIST_PUSH(rules->ctx, &found->leaders, symbol) && LIST_PUSH(rules->ctx, &found->sizes, 0)))
            found->sizes.at[own]++;
    }
    return context_ok(rules->ctx);
}

void alike_free(ways_context *ctx, symbol_classes *found) {
    LIST_FREE(ctx, &found->class_of, &found->leaders, &found->sizes);
}
