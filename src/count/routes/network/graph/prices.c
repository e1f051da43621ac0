/* Works out each part at the arcs, a run of them at a time: first the parts that read the cell that is
 * entered, and then those that read the move. */
#include "count/routes/network/graph/network.h"

typedef struct {
    network *net;
    terms *store;
    sites *at;
    bool on_moves, bound;
    size_t first, count; /* the arcs in hand */
    uint32_t node;       /* none of them leaves an earlier one */
} pricer;

static void bind_arcs(pricer *self) {
    const network *net = self->net;
    int64_t(*at)[COLUMN_LANES] = self->at->at;
    for (size_t k = 0, arc = self->first; k < self->count; k++, arc++) {
        uint32_t to = net->targets.at[arc] == NO_ID ? 0 : net->targets.at[arc];
        while (self->on_moves && net->first_arcs.at[self->node + 1] <= arc)
            self->node++;
        if (net->question->model->on_graph) {
            at[SITE_ROW][k] = (int64_t)to + 1;
            at[SITE_COLUMN][k] = 1;
            at[SITE_STEP][k] = (int64_t)self->node + 1;
            at[SITE_STEP + 1][k] = self->on_moves ? net->edges.at[arc] : 0;
            continue;
        }
        cell entered = network_cell(net, to), own = self->on_moves ? network_cell(net, self->node) : entered;
        at[SITE_ROW][k] = own.row;
        at[SITE_COLUMN][k] = own.column;
        at[SITE_STEP][k] = entered.row - own.row;
        at[SITE_STEP + 1][k] = entered.column - own.column;
    }
    sites_bind(self->at, self->count, self->on_moves ? SITE_VARIABLES : AXES);
    self->bound = true;
}

static bool is_fault(const pricer *self, term t) {
    return term_kind_of(self->store, t) == TERM_FAULT;
}

static void note_fault(pricer *self, size_t arc, term faulted) {
    network *net = self->net;
    net->faults = net->faults ? net->faults : memory_new(net->ctx, net->targets.count, sizeof *net->faults);
    if (net->faults && !net->faults[arc])
        net->faults[arc] = faulted + 1;
}

static term term_at(pricer *self, const route_part *part, const column_values *values, size_t lane) {
    term found = sites_term(self->at, self->store, part->expression, values, lane);
    return part->counts && !is_fault(self, found) ? TERM_FALSE + (found != TERM_FALSE) : found;
}

/* What is done with one part at one arc. `index` is the tally's, where there is one. */
typedef void part_action(pricer *self, const route_part *part, const column_values *values, size_t lane,
                         size_t index);

static inline __attribute__((always_inline)) void apply_parts(pricer *self, const part_list *parts,
                                                              part_action *act, size_t index) {
    for (const route_part *part = parts->at; part < LIST_END(parts); part++) {
        if (part_is_on_moves(part) != self->on_moves)
            continue;
        const lowered *node = part->expression.node;
        const int64_t constant = column_encode(node->constant);
        bool is_constant =
            node->kind == LOWERED_CONSTANT && constant >= COLUMN_LEAST_INTEGER; /* as in steps() */
        if (!self->bound && !is_constant)
            bind_arcs(self);
        column_values values =
            is_constant ? column_values_of(&constant, 1) : sites_values(self->at, part->expression);
        for (size_t lane = 0; lane < self->count; lane++)
            if (self->net->targets.at[self->first + lane] != NO_ID)
                act(self, part, &values, lane, index);
    }
}

static inline void apply_rule(pricer *self, const route_part *part, const column_values *values, size_t lane,
                              size_t index) {
    (void)index;
    int64_t number = column_lane(values, lane);
    term truth =
        number >= COLUMN_LEAST_INTEGER ? TERM_FALSE + (number != 0) : term_at(self, part, values, lane);
    if (is_fault(self, truth))
        note_fault(self, self->first + lane, truth);
    else if (truth != part->factor)
        self->net->targets.at[self->first + lane] = NO_ID;
}

/* Adds the part, times its factor, to *sum. Gives the fault, or NO_TERM. */
static inline term add_integer(pricer *self, const route_part *part, const column_values *values, size_t lane,
                               int64_t *sum) {
    int64_t number = column_lane(values, lane);
    const lowered *node = part->expression.node;
    if (number < COLUMN_LEAST_INTEGER) {
        term found = term_at(self, part, values, lane);
        if (is_fault(self, found))
            return found;
        if (term_kind_of(self->store, found) != TERM_INTEGER)
            (void)fail_at(self->net->ctx, WAYS_LIMIT, node->where,
                          "along a route, a total of fractions can only be added and scaled\n"
                          "add up whole numbers, and divide their total");
        number = term_open(self->store, found).a;
    }
    int128 added =
        *sum + (int128)(part->counts ? number != 0 : number) * term_open(self->store, part->factor).a;
    *sum = (int64_t)added;
    return *sum == added ? NO_TERM
                         : term_fault(self->store, FAULT_OVERFLOW, term_site(self->store, node->syntax));
}

static inline void add_cost(pricer *self, const route_part *part, const column_values *values, size_t lane,
                            size_t index) {
    (void)index;
    term faulted = add_integer(self, part, values, lane, &self->net->costs[self->first + lane]);
    if (faulted != NO_TERM)
        note_fault(self, self->first + lane, faulted);
}

static inline void add_gain(pricer *self, const route_part *part, const column_values *values, size_t lane,
                            size_t index) {
    int64_t *gain = &self->net->gains[index][self->first + lane];
    term faulted = *gain == TALLY_FAULT ? NO_TERM : add_integer(self, part, values, lane, gain);
    if (faulted == NO_TERM)
        return;
    *gain = TALLY_FAULT;
    if (self->net->gain_faults[index] == NO_TERM)
        self->net->gain_faults[index] = faulted;
}

static void combine(pricer *self, const route_part *part, operation op, term own, term *all, size_t arc) {
    term whole = totals_combine(self->net->totals, op, all[arc], own, part->expression.node);
    if (is_fault(self, whole))
        note_fault(self, arc, whole);
    else
        all[arc] = whole;
}

static void add_weight(pricer *self, const route_part *part, const column_values *values, size_t lane,
                       size_t index) {
    (void)index;
    term own = term_at(self, part, values, lane);
    if (part->factor != NO_TERM)
        own = totals_combine(self->net->totals, OP_POWER, part->factor, own, part->expression.node);
    combine(self, part, OP_MULTIPLY, own, self->net->weights, self->first + lane);
}

static void add_moment(pricer *self, const route_part *part, const column_values *values, size_t lane,
                       size_t index) {
    (void)index;
    term own = totals_combine(self->net->totals, OP_MULTIPLY, part->factor, term_at(self, part, values, lane),
                              part->expression.node);
    combine(self, part, OP_ADD, own, self->net->moments, self->first + lane);
}

static term *filled_terms(const network *net, size_t count, term each) {
    term *all = memory_new(net->ctx, count, sizeof *all);
    for (size_t k = 0; all && k < count; k++)
        all[k] = each;
    return all;
}

static bool make_room(network *net) {
    const route_totals *totals = net->totals;
    size_t arcs = net->targets.count;
    net->costs = totals->costs.along.count ? memory_new(net->ctx, arcs, sizeof *net->costs) : NULL;
    net->weights = totals->weights.along.count ? filled_terms(net, arcs, TERM_TRUE) : NULL;
    net->moments = totals->moments.along.count ? filled_terms(net, arcs, TERM_FALSE) : NULL;
    net->gain_faults = filled_terms(net, totals->tallies.count, NO_TERM);
    net->gains = memory_new(net->ctx, totals->tallies.count, sizeof *net->gains);
    for (size_t k = 0; context_ok(net->ctx) && k < totals->tallies.count; k++)
        net->gains[k] = memory_new(net->ctx, arcs, sizeof **net->gains);
    return context_ok(net->ctx);
}

bool network_price(network *self) {
    route_totals *totals = self->totals;
    sites *at = make_room(self) ? sites_new(self->ctx, self->question) : NULL;
    for (int on_moves = 0; at && on_moves < 2; on_moves++) {
        pricer run = {self, &totals->store, at, .on_moves = on_moves};
        size_t end = on_moves ? self->first_arcs.at[self->source] : self->targets.count;
        for (; run.first < end && context_ok(self->ctx); run.first += run.count) {
            run.count = MIN(COLUMN_LANES, end - run.first);
            run.bound = false;
            apply_parts(&run, &totals->rules.along, apply_rule, 0);
            apply_parts(&run, &totals->costs.along, add_cost, 0);
            apply_parts(&run, &totals->weights.along, add_weight, 0);
            apply_parts(&run, &totals->moments.along, add_moment, 0);
            for (size_t k = 0; k < totals->tallies.count; k++)
                apply_parts(&run, &totals->tallies.at[k].parts, add_gain, k);
            if (run.bound || run.first % (1 << 20) == 0)
                context_poll(self->ctx, "pricing the moves", (double)run.first / (double)end);
        }
    }
    sites_free(at);
    return context_ok(self->ctx);
}
