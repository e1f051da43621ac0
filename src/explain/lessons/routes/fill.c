/* The network gives the moves that the rules allow. Each cell in turn gathers from those before it, so that
 * an entry's terms read only earlier entries. */
#include "explain/lessons/routes/fill.h"

#include "count/routes/network/graph/network.h"
#include "explain/lessons/evaluation.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MOST_NODES = 400 };

typedef struct {
    uint32_t node, entry, sums;
    int64_t moves, totals[MOST_KEPT_TOTALS];
} route_state;

typedef struct {
    const route_recipe *recipe;
    worksheet *sheet;
    network net;
    LIST(route_state) states;
    bool done[MOST_NODES];
    mpq_t weight, gain, amount; /* of the arc in hand, and scratch */
} route_filler;

/* Sets self->amount to a part, or to what a total gains, along the arc. */
static bool evaluate_along(route_filler *self, const lowered *node, const int64_t *loops, uint32_t from,
                           size_t arc) {
    const network *net = &self->net;
    bool on_moves = route_part_is_on_moves(node);
    mpq_set_ui(self->amount, node->kind != LOWERED_PLACES, 1);
    if (on_moves && from == net->source)
        return true;
    cell to = network_cell(net, net->targets.at[arc]), left = on_moves ? network_cell(net, from) : to;
    scope at = {loops, left.row, left.column, {to.row - left.row, to.column - left.column}};
    if (net->question->model->on_graph)
        at = (scope){loops, to.row, 1, {left.row, on_moves ? net->edges.at[arc] : 0}};
    const expr *culprit;
    if (problem_evaluate_exact(net->ctx, net->question,
                               (node->kind == LOWERED_PLACES ? node->inner->condition : node)->syntax, at,
                               NULL, 0, self->amount, &culprit))
        return false;
    if (node->kind == LOWERED_PLACES && !node->inner->valued)
        mpq_set_ui(self->amount, mpq_sgn(self->amount) != 0, 1);
    return true;
}

static bool weigh_arc(route_filler *self, const weight_factor *factor, const int64_t *loops, uint32_t from,
                      size_t arc) {
    ways_context *ctx = self->net.ctx;
    mpq_ptr base = self->sheet->scratch;
    const expr *culprit;
    return evaluate_along(self, factor->node, loops, from, arc) &&
           (!factor->base || (mpz_cmpabs_ui(mpq_numref(self->amount), MOST_NODES) < 0 &&
                              !problem_evaluate_exact(ctx, self->net.question, factor->base->syntax,
                                                      (scope){0}, NULL, 0, base, &culprit) &&
                              !fraction_apply(ctx, OP_POWER, base, self->amount, self->amount))) &&
           !fraction_apply(ctx, OP_MULTIPLY, self->weight, self->amount, self->weight);
}

static bool price_arc(route_filler *self, uint32_t from, size_t arc) {
    const account *asked = &self->recipe->asked;
    const rule_list *weights = &self->net.question->weights;
    mpq_set_ui(self->weight, 1, 1);
    mpq_set_ui(self->gain, 0, 1);
    for (const goal_share *share = asked->shares; share < asked->shares + asked->share_count; share++) {
        if (!share->read)
            continue;
        if (!evaluate_along(self, share->read, NULL, from, arc) ||
            !account_share(self->sheet, share, self->amount))
            return false;
        mpq_add(self->gain, self->gain, self->amount);
    }
    for (const weight_factor *factor = asked->factors; factor < asked->factors + asked->factor_count;
         factor++)
        for (size_t k = 0; !factor->at_end && k < weights->count; k++)
            if (weights->at[k].form == factor->form &&
                !weigh_arc(self, factor, weights->at[k].loops, from, arc))
                return false;
    return true;
}

static uint32_t entry_for(const route_filler *self, const route_state *state, const char *table) {
    worksheet *sheet = self->sheet;
    const account *asked = &self->recipe->asked;
    cell at = network_cell(&self->net, state->node);
    bool on_graph = asked->parsed->on_graph, flat = on_graph || self->recipe->one_row,
         layered = self->recipe->order == BY_MOVES_MADE;
    const char *layer = layered ? sheet_phrase(sheet, "[%" PRId64 "]", state->moves) : "";
    const char *line = flat ? "" : sheet_phrase(sheet, "[%" PRId64 "]", at.row);
    int64_t last = on_graph ? at.row : at.column;
    phrase_list row = {0};
    if (strcmp(table, "dp") != 0 || (flat && !layered && !asked->total_count) || account_has_sums(asked))
        phrase_push(&sheet->book, &row, table);
    if (layered)
        phrase_add(&sheet->book, &row, "moves=%" PRId64, state->moves);
    if (asked->total_count)
        phrase_push(&sheet->book, &row, account_key(asked, sheet, state->totals, true));
    if (!flat)
        phrase_add(&sheet->book, &row, "i=%" PRId64, at.row);
    return sheet_entry_for(sheet,
                           sheet_phrase(sheet, "%s%s%s[%" PRId64 "]%s", table, layer, line, last,
                                        account_key(asked, sheet, state->totals, false)),
                           phrase_join(&sheet->book, &row, " "),
                           sheet_phrase(sheet, "%s=%" PRId64, on_graph ? "v" : "j", last));
}

static const char *arc_words(const route_filler *self, uint32_t from, size_t arc) {
    const network *net = &self->net;
    if (from == net->source)
        return "start";
    if (net->question->model->on_graph)
        return sheet_phrase(self->sheet, "edge %" PRIu32, net->edges.at[arc]);
    cell left = network_cell(net, from), to = network_cell(net, net->targets.at[arc]);
    return sheet_phrase(self->sheet, "(%" PRId64 ", %" PRId64 ")", to.row - left.row,
                        to.column - left.column);
}

static bool follow(route_filler *self, route_state from, size_t arc) {
    worksheet *sheet = self->sheet;
    const account *asked = &self->recipe->asked;
    route_state to = from;
    to.node = self->net.targets.at[arc];
    to.moves++;
    for (size_t k = 0; k < asked->total_count; k++)
        if (!evaluate_along(self, asked->totals[k].read, NULL, from.node, arc) ||
            !fraction_is_word(self->amount) ||
            !account_gain(sheet, &asked->totals[k], mpz_get_si(mpq_numref(self->amount)), &to.totals[k]))
            return false;
    if (!price_arc(self, from.node, arc) || (self->net.faults && self->net.faults[arc]))
        return false;
    size_t known = sheet->count, factors = from.node != self->net.source;
    const char *by = arc_words(self, from.node, arc);
    to.entry = entry_for(self, &to, "dp");
    to.sums = account_has_sums(asked) ? entry_for(self, &to, "sums") : NO_ID;
    sheet_charge(sheet, asked->best ? self->gain : self->weight);
    sheet_add_product(sheet, to.entry, &from.entry, factors, by);
    if (to.sums != NO_ID) {
        sheet_charge(sheet, self->weight);
        sheet_add(sheet, to.sums, from.sums, by);
        sheet_charge(sheet, self->weight);
        sheet_charge(sheet, self->gain);
        sheet_add_product(sheet, to.sums, &from.entry, factors, by);
    }
    return sheet->full || sheet->count == known || LIST_PUSH(self->net.ctx, &self->states, to);
}

/* Takes the arcs into the node from the states that have made so many moves, or from all if there are no
 * steps. */
static bool take_in(route_filler *self, uint32_t node, int64_t moves) {
    const network *net = &self->net;
    size_t states = self->states.count, entries = self->sheet->count;
    for (size_t k = 0; k < states && !self->sheet->full; k++) {
        route_state from = self->states.at[k];
        for (size_t arc = net->first_arcs.at[from.node]; arc < net->first_arcs.at[from.node + 1]; arc++)
            if (net->targets.at[arc] == node &&
                (self->recipe->order != BY_MOVES_MADE || from.moves == moves) && !follow(self, from, arc))
                return false;
    }
    if (self->sheet->full)
        sheet_cut(self->sheet, entries);
    return true;
}

/* Sets *next to the nearest node that is not done, or to NO_ID. False if a move gains something. */
static bool find_nearest(route_filler *self, uint32_t *next) {
    const network *net = &self->net;
    double least = INFINITY;
    *next = NO_ID;
    for (const route_state *from = self->states.at; from < LIST_END(&self->states); from++)
        for (size_t arc = net->first_arcs.at[from->node]; arc < net->first_arcs.at[from->node + 1]; arc++) {
            uint32_t to = net->targets.at[arc];
            if (to == NO_ID)
                continue;
            if (!price_arc(self, from->node, arc) || mpq_sgn(self->gain) < 0)
                return false;
            double cost = mpq_get_d(self->gain) +
                          (from->entry == NO_ID ? 0 : mpq_get_d(self->sheet->entries[from->entry].value));
            if (!self->done[to] && cost < least) {
                least = cost;
                *next = to;
            }
        }
    return true;
}

/* Sets *next to the first node into which all the moves have been made. False if there is a circle. */
static bool find_ready(const route_filler *self, uint32_t *next) {
    const network *net = &self->net;
    bool waits[MOST_NODES] = {0}, left = false;
    for (uint32_t node = 0; node < net->source; node++)
        for (size_t arc = net->first_arcs.at[node]; !self->done[node] && arc < net->first_arcs.at[node + 1];
             arc++)
            if (net->targets.at[arc] != NO_ID)
                waits[net->targets.at[arc]] = true;
    for (*next = 0; *next < net->source; ++*next) {
        if (!self->done[*next] && !waits[*next])
            return !left || self->recipe->order != IN_READING_ORDER;
        left |= !self->done[*next];
    }
    *next = NO_ID;
    return !left;
}

static bool take_all_moves(route_filler *self) {
    const problem *sample = self->net.question;
    if (self->recipe->order == BY_MOVES_MADE) {
        for (int64_t moves = -1; moves < sample->steps[1] && !self->sheet->cut &&
                                 self->states.at[self->states.count - 1].moves == moves;
             moves++)
            for (uint32_t node = 0; node < self->net.source && !self->sheet->cut; node++)
                if (!take_in(self, node, moves))
                    return false;
        return true;
    }
    for (uint32_t node; !self->sheet->cut; self->done[node] = true) {
        if (!(self->recipe->order == NEAREST_FIRST ? find_nearest(self, &node) : find_ready(self, &node)))
            return false;
        if (node == NO_ID)
            break;
        if (!take_in(self, node, 0))
            return false;
    }
    return true;
}

static bool arrive(route_filler *self) {
    const problem *sample = self->net.question;
    account_open_answer(&self->recipe->asked, self->sheet);
    for (const route_state *last = self->states.at + 1; last < LIST_END(&self->states); last++)
        if (network_is_end(&self->net, last->node) &&
            (!sample->model->steps[0] || last->moves >= sample->steps[0]) &&
            !account_close(&self->recipe->asked, self->sheet, last->totals,
                           (entry_pair){last->entry, last->sums}))
            return false;
    return true;
}

bool routes_fill(worksheet *sheet, const void *job) {
    ways_context *ctx = sheet->book.ctx;
    const problem *sample = sheet->sample;
    if (!sheet_sample_fits(sheet, MOST_NODES, SIZE_MAX) || sample->moves.count > MOST_NODES)
        return false;
    route_filler self = {job, sheet, .net.ctx = ctx};
    route_totals totals = {0};
    mpq_inits(self.weight, self.gain, self.amount, NULL);
    sheet->sorts_rows = true;
    bool filled = totals_open(ctx, sample, &(duty_choice){0}, false, &totals) &&
                  network_open(&totals, true, &self.net) && network_price(&self.net) &&
                  LIST_PUSH(ctx, &self.states, (route_state){self.net.source, NO_ID, NO_ID, .moves = -1}) &&
                  take_all_moves(&self) && (sheet->cut || arrive(&self));
    mpq_clears(self.weight, self.gain, self.amount, NULL);
    LIST_FREE(ctx, &self.states);
    network_close(&self.net);
    totals_close(&totals);
    return filled;
}
