/* Making a machine, and looking at it. */
#include "compile/machine/inspect.h"
#include "compile/machine/parts.h"
#include "compile/machine/step/rename.h"

#include <assert.h>
#include <inttypes.h>

enum { WIDEST = 1 << 20 };

static bool says_all_different(const residual_set *rules, term t) {
    const terms *store = &rules->store;
    term_node bounds_on = term_open(store, t);
    term_node distinct = bounds_on.kind == TERM_WITHIN ? term_open(store, bounds_on.operands[0]) : bounds_on;
    if (distinct.kind != TERM_DISTINCT || distinct.count != 1 ||
        term_kind_of(store, distinct.operands[0]) != TERM_REST)
        return false;
    box area = rules->feeds.at[term_open(store, distinct.operands[0]).a].area;
    return (int128)rules->sweep.lines * rules->sweep.width == bounds_on.a && bounds_on.b >= bounds_on.a &&
           area.first.line == 0 && area.first.offset == 0 && area.last.line == rules->sweep.lines - 1 &&
           area.last.offset == rules->sweep.width - 1 && rules->question->model->blocked.count == 0;
}

/* Whether it is a sum that steps add to, but for a constant factor. */
static bool is_sum(residual_set *rules, term t) {
    term factor;
    term_node node = term_open(&rules->store, term_split(&rules->store, OP_MULTIPLY, t, &factor));
    if (node.kind == TERM_TOTAL || node.kind == TERM_PLACES)
        return rules->feeds.at[node.a].kind != FEED_WEIGHTS && rules->feeds.at[node.a].kind != FEED_POWER &&
               rules->feeds.at[node.a].kind != FEED_EXACT_PRODUCT;
    return node.kind == TERM_SUM || node.kind == TERM_TRACKER ||
           (node.kind == TERM_EXACT && node.a == OP_ADD);
}

static bool set_visits(residual_set *rules, const uint32_t *visited) {
    uint32_t *visits = arena_new(rules->ctx, &rules->pool, (size_t)rules->sweep.lines, sizeof *visits);
    for (uint32_t k = 0; visits && k < rules->sweep.lines; k++)
        visits[visited[k]] = k;
    rules->sweep.visited = visited;
    return (rules->sweep.visits = visits) != NULL;
}

typedef LIST(const lowered_rule *) statement_set;

/* Adds the statements that have a residual which is a window, or takes out those that have one which is not.
 */
static bool sort_statements(const residual_set *rules, bool windows, statement_set *listed) {
    for (size_t k = 0; k < rules->residuals.count && (windows || listed->count); k++) {
        const residual *own = &rules->residuals.at[k];
        duty followed;
        if (!own->window == windows || own->rule == THE_PIECES ||
            !duty_at(rules->question, NULL, own->rule, &followed))
            continue;
        size_t at = 0;
        while (at < listed->count && listed->at[at] != followed.checked)
            at++;
        if (at < listed->count && !windows)
            listed->at[at] = listed->at[--listed->count];
        else if (at == listed->count && windows && !LIST_PUSH(rules->ctx, listed, followed.checked))
            return false;
    }
    return true;
}

/* An automaton reads every line alike, so a statement that is all windows has no say in the zones. */
static bool find_zones(machine *self, duty_choice duties) {
    const residual_set *rules = &self->rules;
    statement_set left_out = {0};
    bool ok = sort_statements(rules, true, &left_out) && sort_statements(rules, false, &left_out) &&
              LIST_APPEND(rules->ctx, &left_out, duties.left_out, duties.left_out_count);
    duties.left_out = left_out.at;
    duties.left_out_count = left_out.count;
    ok = ok && zones_find(rules->ctx, rules->question, &rules->sweep, &duties, &self->steps.repeats);
    for (size_t k = 0; k < rules->residuals.count; k++)
        self->steps.repeats.reach = MAX(self->steps.repeats.reach, rules->residuals.at[k].window - 1);
    LIST_FREE(rules->ctx, &left_out);
    return ok;
}

static bool build(machine *self, machine_options options) {
    residual_set *rules = &self->rules;
    if (rules->sweep.width > WIDEST)
        return fail_at(rules->ctx, WAYS_LIMIT, rules->question->model->shape,
                       "a frontier of %" PRId64
                       " cells would not fit in memory\none side of a board must be short",
                       rules->sweep.width);
    rules->marks_blocked = options.marks_blocked;
    rules->condenses = options.condenses;
    if ((options.visited && !set_visits(rules, options.visited)) ||
        !residuals_build(rules, &options.duties, options.any_length ? INT64_MAX : rules->sweep.lines) ||
        !find_zones(self, options.duties))
        return false;
    if (options.tally)
        tally_choose(self, &options);
    special_fields special = {.tally = self->tally_field};
    for (size_t k = 0; k < rules->residuals.count; k++) {
        residual *own = &rules->residuals.at[k];
        bool different = own->role == DUTY_RULE && says_all_different(rules, own->start);
        special.different = different ? residual_field(rules, k) : special.different;
        self->statistic_field =
            own->role == DUTY_STATISTIC ? residual_field(rules, k) : self->statistic_field;
        if (options.forks_sums && own->role == DUTY_WEIGHT && is_sum(rules, own->start))
            special.forked = residual_field(rules, k);
        if (different && options.all_different) {
            self->all_different = true;
            residual_retire(own);
        }
        if (own->has_totals)
            (void)LIST_PUSH(rules->ctx, &self->total_fields, residual_field(rules, k));
    }
    self->steps.touches_all = options.nameless && rename_applies(rules);
    if (options.merges_alike && !self->steps.touches_all && !alike_find(rules, &self->steps.alike))
        return false;
    self->deriver = deriver_new(&self->steps, &self->fields, &self->prices, special);
    intern_add(rules->ctx, &self->prices, (uint32_t[PRICE_WORDS]){0, 0, TERM_TRUE}, PRICE_WORDS);
    self->expander = expander_new(rules->ctx);
    return fields_init(&self->fields, rules) && steps_init(&self->steps);
}

machine *machine_new(ways_context *ctx, const problem *question, machine_options options) {
    assert(question->rows > 0 && question->columns > 0 && question->model->family != FAMILY_PATHS);
    machine *self = memory_new(ctx, 1, sizeof *self);
    if (!self)
        return NULL;
    *self = (machine){.rules = {ctx, question, order_of(question, options.by_columns), .store.ctx = ctx},
                      .fields.ctx = ctx,
                      .steps.rules = &self->rules};
    if (build(self, options))
        return self;
    machine_free(self);
    return NULL;
}

void machine_free(machine *self) {
    if (!self)
        return;
    ways_context *ctx = self->rules.ctx;
    expander_free(ctx, self->expander);
    deriver_free(self->deriver);
    steps_free(&self->steps);
    fields_free(&self->fields);
    intern_free(ctx, &self->prices);
    residuals_free(&self->rules);
    MEMORY_FREE_ALL(ctx, self->total_fields.at, self);
}

const problem *machine_problem(const machine *self) {
    return self->rules.question;
}

const order *machine_order(const machine *self) {
    return &self->rules.sweep;
}

const zones *machine_zones(const machine *self) {
    return &self->steps.repeats;
}

bool machine_all_different(const machine *self) {
    return self->all_different;
}

size_t machine_effort(const machine *self) {
    return self->rules.store.effort;
}

const terms *machine_terms(const machine *self) {
    return &self->rules.store;
}

const feed *machine_feed(const machine *self, size_t index) {
    assert(index < self->rules.feeds.count);
    return &self->rules.feeds.at[index];
}

uint32_t machine_step_at(machine *self, position at) {
    return steps_find(&self->steps, at);
}

const uint32_t *machine_touched(const machine *self, uint32_t step, size_t *count) {
    assert(step < self->steps.kinds.count);
    *count = self->steps.kinds.at[step].touched_count;
    return self->steps.kinds.at[step].touched;
}

size_t machine_words(const machine *self) {
    return fields_words(&self->fields);
}

size_t machine_field_count(const machine *self) {
    return self->fields.count;
}

field_info machine_field(const machine *self, size_t index) {
    assert(index < self->fields.count);
    const residual *own = field_residual(&self->rules, index);
    size_t values = self->fields.at[index].values.count;
    return own ? (field_info){FIELD_RULE, own->offset, own->where, values,
                              own->role == DUTY_WEIGHT || own->role == DUTY_SCORE}
               : (field_info){index ? FIELD_CELLS : FIELD_FAULT, (int64_t)index - 1,
                              self->rules.question->model->shape, values, false};
}

uint32_t machine_field_value(const machine *self, const uint64_t *state, size_t words, size_t index) {
    return field_read(&self->fields.at[index], (packed_state){state, words});
}

term machine_field_term(const machine *self, size_t index, uint32_t code) {
    assert(code < self->fields.at[index].values.count);
    return self->fields.at[index].values.at[code];
}

void machine_field_mask(const machine *self, size_t index, uint64_t *mask) {
    field_write(&self->fields.at[index], UINT32_MAX, mask);
}

bool machine_faulty(const machine *self, const uint64_t *state, size_t words) {
    return machine_field_value(self, state, words, 0) != 0;
}

bool machine_fail(machine *self, const uint64_t *state, size_t words) {
    const terms *store = &self->rules.store;
    term_node node = term_open(store, field_term(&self->fields.at[0], (packed_state){state, words}));
    assert(node.kind == TERM_FAULT);
    return problem_fail(store->ctx, store->question, (fault)node.a, term_site_expr(store, node.tag));
}
