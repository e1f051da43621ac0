/* The lesson that fits any sequence, board or set of edges: cell by cell, with the machine's own states. */
#include "compile/machine/machine.h"
#include "explain/lessons/account/account.h"
#include "explain/lessons/lessons.h"
#include "lang/problem/chosen.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_CELLS = 64, STATE_WORDS = 4, MOST_SYMBOLS_TRIED = 64, MOST_VERTICES_SHOWN = 26 };

/* It keeps the choices of the first way there. */
typedef struct {
    uint64_t words[STATE_WORDS];
    uint32_t entry, symbols[MOST_CELLS];
} frontier_state;

typedef struct {
    worksheet *sheet;
    machine *compiled;
    chosen_graph graph;
    const char *table;
    LIST(frontier_state) states;
    size_t layer; /* where the states of the last step begin */
} crossing;

/* The step that decides an edge. Sets *chosen. */
static int64_t step_of_edge(const crossing *self, const frontier_state *state, size_t edge, bool *chosen) {
    const problem *sample = self->sheet->sample;
    const uint32_t *ends = self->graph.edges.at[edge].ends;
    cell owner = {(int64_t)edge + 1, 1};
    uint32_t bit = sample->model->on_graph ? 0
                                           : chosen_bit_between(sample, self->graph.cells.at[ends[0]],
                                                                self->graph.cells.at[ends[1]], &owner);
    position at = order_position(machine_order(self->compiled), owner);
    *chosen = bit != NO_ID && state->symbols[problem_cell_index(sample, owner)] >> bit & 1;
    return at.line * machine_order(self->compiled)->width + at.offset;
}

/* A character for each vertex that has both decided and open edges. */
static const char *frontier_words(const crossing *self, const frontier_state *state, int64_t steps) {
    const model *parsed = self->sheet->sample->model;
    uint32_t degrees[MOST_VERTICES_SHOWN] = {0}, groups[MOST_VERTICES_SHOWN],
             sides[MOST_VERTICES_SHOWN] = {0};
    size_t vertices = self->graph.vertex_count, length = 0;
    for (uint32_t k = 0; k < MOST_VERTICES_SHOWN; k++)
        groups[k] = k;
    for (size_t edge = 0; edge < self->graph.edges.count; edge++) {
        const uint32_t *ends = self->graph.edges.at[edge].ends, merged = groups[ends[1]],
                       kept = groups[ends[0]];
        bool chosen, decided = step_of_edge(self, state, edge, &chosen) < steps;
        for (size_t side = 0; side < 2; side++) {
            sides[ends[side]] |= 1U << decided;
            degrees[ends[side]] += decided && chosen;
        }
        for (size_t k = 0; decided && chosen && k < vertices; k++)
            groups[k] = groups[k] == merged ? kept : groups[k];
    }
    choice_kind kind = parsed->choice.kind;
    uint32_t full = kind == CHOOSE_MATCHING                                                ? 1
                    : kind == CHOOSE_PATH || kind == CHOOSE_CYCLE || kind == CHOOSE_CYCLES ? 2
                                                                                           : UINT32_MAX;
    char made[MOST_VERTICES_SHOWN + 1] = "", letters[MOST_VERTICES_SHOWN] = {0}, next = 'a';
    for (size_t k = 0; k < vertices; k++) {
        if (sides[k] != 3)
            continue;
        if (degrees[k] && degrees[k] < full && !letters[groups[k]])
            letters[groups[k]] = next++;
        made[length++] = (char)(!degrees[k]          ? '.'
                                : degrees[k] >= full ? '*'
                                : parsed->connects   ? letters[groups[k]]
                                                     : '0' + (int)MIN(degrees[k], 9));
    }
    return length ? sheet_phrase(self->sheet, "%s", made) : "none";
}

/* Slides reach too far for a mark in each column to tell the states apart. */
static bool has_profile(const problem *question) {
    bool has = question->model->family == FAMILY_TILES || question->model->family == FAMILY_PIECES;
    for (const piece *own = question->pieces.at; own < LIST_END(&question->pieces); own++)
        for (size_t k = 0; k < own->attacks.count; k++)
            has &= !own->attacks.at[k].slides;
    return has;
}

static const char *profile_words(const crossing *self, const frontier_state *state) {
    char made[MOST_CELLS + 1] = "";
    memset(made, '.', (size_t)machine_order(self->compiled)->width);
    for (size_t k = 0; k < machine_field_count(self->compiled); k++) {
        field_info field = machine_field(self->compiled, k);
        if (field.kind == FIELD_CELLS && machine_field_value(self->compiled, state->words, STATE_WORDS, k))
            made[field.offset] = '#';
    }
    return sheet_phrase(self->sheet, "%s", made);
}

static uint32_t name_state(const crossing *self, const frontier_state *state, int64_t steps) {
    worksheet *sheet = self->sheet;
    const char *label = sheet->sample->model->choice.kind ? frontier_words(self, state, steps)
                        : has_profile(sheet->sample)
                            ? profile_words(self, state)
                            : sheet_phrase(sheet, "s%zu", self->states.count - self->layer);
    const char *row = sheet_phrase(sheet, "%s%sk=%" PRId64, *self->table == 'd' ? "" : self->table,
                                   *self->table == 'd' ? "" : " ", steps);
    for (size_t known = sheet->count;; label = sheet_phrase(sheet, "%s'", label)) {
        uint32_t entry = sheet_entry_for(
            sheet, sheet_phrase(sheet, "%s[%" PRId64 "][%s]", self->table, steps, label), row, label);
        if (entry >= known)
            return entry;
    }
}

static bool take_move(crossing *self, frontier_state to, machine_move taken, int64_t steps) {
    worksheet *sheet = self->sheet;
    const problem *sample = sheet->sample;
    uint32_t from = to.entry;
    size_t k = self->layer;
    while (k < self->states.count && memcmp(self->states.at[k].words, to.words, sizeof to.words) != 0)
        k++;
    to.entry = k < self->states.count ? self->states.at[k].entry : name_state(self, &to, steps);
    if (sheet->combine == COMBINE_SUM)
        machine_price_weight(self->compiled, taken.price, sheet->price);
    else
        mpq_set_si(sheet->price, machine_price_score(self->compiled, taken.price), 1);
    bool has_symbol = taken.choice != NO_CHOICE && !sample->tiles.count;
    sheet_add(sheet, to.entry, from, has_symbol ? phrase_symbol(&sheet->book, sample, taken.choice) : "");
    return k < self->states.count || LIST_PUSH(sheet->book.ctx, &self->states, to);
}

static bool take_step(crossing *self, int64_t done) {
    const order *sweep = machine_order(self->compiled);
    position at = order_after(sweep, done);
    cell filled = order_cell(sweep, at);
    uint32_t step = machine_step_at(self->compiled, at);
    size_t first = self->layer, entries = self->sheet->count;
    self->layer = self->states.count;
    for (size_t from = first; from < self->layer && !self->sheet->full; from++) {
        successors next;
        frontier_state to = self->states.at[from];
        if (step == NO_ID || machine_words(self->compiled) > STATE_WORDS ||
            !machine_expand(self->compiled, step, to.words, machine_words(self->compiled), &next) ||
            next.words > STATE_WORDS)
            return false;
        for (size_t k = 0; k < next.count && !self->sheet->full; k++) {
            memcpy(to.words, next.states + k * next.words, next.words * sizeof *to.words);
            to.symbols[problem_cell_index(self->sheet->sample, filled)] = next.moves[k].choice;
            if (!take_move(self, to, next.moves[k], done + 1))
                return false;
        }
    }
    if (self->sheet->full)
        sheet_cut(self->sheet, entries);
    return true;
}

/* Fills one table, and sets *result to the entry for its sum. */
static bool cross(crossing *self, const char *table, bool averaged, uint32_t *result) {
    worksheet *sheet = self->sheet;
    const problem *sample = sheet->sample;
    bool best = sheet->combine != COMBINE_SUM;
    self->compiled = machine_new(
        sheet->book.ctx, sample,
        (machine_options){.by_columns = order_of_outcomes(sample).by_columns,
                          .duties = {!best && sample->weights.count, best, .averaged = averaged}});
    self->table = table;
    self->layer = self->states.count = 0;
    frontier_state start = {0};
    bool ok = self->compiled != NULL;
    sheet_start(sheet, start.entry = ok ? name_state(self, &start, 0) : NO_ID);
    ok = ok && LIST_PUSH(sheet->book.ctx, &self->states, start);
    for (int64_t done = 0; ok && done < sample->rows * sample->columns && !sheet->cut; done++)
        ok = take_step(self, done);
    *result = sheet->cut ? NO_ID : sheet_entry_for(sheet, *table == 'd' ? "answer" : table, NULL, NULL);
    for (size_t k = self->layer; ok && !sheet->cut && k < self->states.count; k++) {
        ok = !machine_faulty(self->compiled, self->states.at[k].words, machine_words(self->compiled));
        sheet_add(sheet, *result, self->states.at[k].entry, "");
    }
    machine_free(self->compiled);
    return ok;
}

static bool fill_frontier(worksheet *sheet, const void *job) {
    const problem *sample = sheet->sample;
    ways_context *ctx = sheet->book.ctx;
    bool averages = sample->model->goal.kind == GOAL_AVERAGE;
    (void)job;
    if (!sheet_sample_fits(sheet, MOST_CELLS, MOST_SYMBOLS_TRIED))
        return false;
    crossing self = {.sheet = sheet};
    uint32_t top = NO_ID, bottom = NO_ID;
    bool ok = (!sample->model->choice.kind || (chosen_graph_build(ctx, sample, &self.graph) &&
                                               self.graph.vertex_count <= MOST_VERTICES_SHOWN)) &&
              cross(&self, averages ? "top" : "dp", averages, &top) &&
              (!averages || sheet->cut || cross(&self, "bottom", false, &bottom));
    sheet->answer = sheet->cut ? NO_ID : top;
    sheet->divisor = bottom;
    chosen_graph_free(ctx, &self.graph);
    LIST_FREE(ctx, &self.states);
    return ok;
}

static void tell_connections(lesson *told) {
    const model *parsed = told->question->model;
    bool chooses = parsed->choice.kind != CHOOSE_NOTHING;
    lesson_say(
        told, TOPIC_STATE,
        "The frontier is the %s that touch both what is decided and what is not. A state holds what the "
        "rules still ask of them, such as their %s.",
        chooses || parsed->on_graph ? "vertices" : "cells", chooses ? "degrees" : "symbols");
    if (!parsed->connects)
        return;
    lesson_say(told, TOPIC_STATE,
               "It also tells which of them hang together so far. Letter those components in the order that "
               "they first appear, so that equal partitions are one state.");
    lesson_say(told, TOPIC_STEP,
               "A step merges the components that it joins, and to join one with itself closes a cycle. A "
               "component that leaves the frontier is finished, as nothing later can reach it.");
    static const char *const demands[] = {
        [CHOOSE_FOREST] = "No step may close a cycle.",
        [CHOOSE_TREE] =
            "No step may close a cycle, and a component may finish only if no other edge is ever chosen.",
        [CHOOSE_PATH] = "No step may close a cycle. A vertex leaves with two edges, or with one as an end of "
                        "the path, and a component may finish only if no other edge is ever chosen.",
        [CHOOSE_CYCLE] = "No vertex may leave with one edge or get three. A cycle may close only if no other "
                         "component is open, and then no more edges are chosen.",
        [CHOOSE_CYCLES] = NULL};
    if (demands[parsed->choice.kind])
        lesson_say(told, TOPIC_STEP, "%s%s", demands[parsed->choice.kind],
                   parsed->choice.spanning ? " No vertex may leave without an edge." : "");
}

static void tell_choices(lesson *told) {
    const model *parsed = told->question->model;
    if (parsed->family == FAMILY_TILES)
        lesson_say(told, TOPIC_STEP,
                   "If the cell is blocked or covered already, just drop it from the state. Otherwise a tile "
                   "must begin here: try "
                   "each, every way round, that lies on free cells which are not covered yet, and add its "
                   "other cells to the state.");
    else if (parsed->family == FAMILY_PIECES)
        lesson_say(told, TOPIC_STEP,
                   "Leave the cell empty, or put a piece on it if it is free and the state allows that. A "
                   "piece then closes the "
                   "later cells that it attacks, or would be attacked from.");
    else if (parsed->choice.kind && !parsed->on_graph)
        lesson_say(told, TOPIC_STEP, "A step decides the edges from one cell to the later ones.");
}

static void tell_cost(lesson *told) {
    const model *parsed = told->question->model;
    phrasebook *book = told->book;
    const char *steps = model_chooses_on_graph(parsed)
                            ? lesson_edges(told)
                            : spell_bound(book, lesson_size(told, parsed->rows), BINDS_PRODUCT);
    const char *remark = "";
    if (parsed->family != FAMILY_SEQUENCE) {
        const char *columns = spell_expr_bound(book, parsed->columns, BINDS_PRODUCT);
        remark = prose(book,
                       " The states grow exponentially with the frontier, so go along the longer side: it is "
                       "then `%s` cells wide.",
                       strcmp(steps, columns) ? phrase(book, "min(%s, %s)", steps, columns) : steps);
        steps = phrase(book, "%s * %s", steps, columns);
    } else if (parsed->on_graph) {
        remark = " The states grow exponentially with the frontier, so a large graph is taken in an order "
                 "that keeps that small.";
    }
    lesson_say(told, TOPIC_COST, "There are `%s` steps, and each tries every choice from every state.%s%s",
               steps, remark,
               parsed->connects
                   ? prose(book, " It is `%s` that makes them many, as they tell partitions apart.",
                           parsed->choice.kind ? phrase_source(book, parsed->choice.where) : "components")
                   : "");
}

void lesson_of_frontier(lesson *told) {
    const model *parsed = told->question->model;
    const char *step = model_chooses_on_graph(parsed) ? "edge" : parsed->on_graph ? "vertex" : "cell";
    account asked = {told, parsed, .best = goal_is_best(&parsed->goal), .goal_adds = true};
    told->line = parsed->family == FAMILY_SEQUENCE ? "cell" : "line";
    told->by_columns = parsed->wrap_columns;
    lesson_tell_task(told);
    lesson_define(told, "dp[k][s]",
                  phrase(told->book,
                         "%s ways to take the first k steps, one for each %s, and be in the state s",
                         account_value_words(&asked), step),
                  "A state is all that the steps still to come need to know about those that are made.");
    if (parsed->connects || parsed->choice.kind)
        tell_connections(told);
    lesson_list_memory(told);
    tell_choices(told);
    lesson_say(told, TOPIC_DEFINITION,
               "Keep each row as a map from the states that are reached, and hand each entry on:");
    lesson_list_in_general(told, step);
    tell_cost(told);
    lesson_work(
        told, TOPIC_TABLE,
        (worked_recipe){
            fill_frontier,
            .shows = parsed->choice.kind
                         ? "`dp`. A state shows its frontier: `.` for a vertex without edges, `*` for one "
                           "that can take no more, and else its component or its degree; an apostrophe marks "
                           "another state that looks the same"
                     : has_profile(told->question)
                         ? "`dp`. A state has a mark for each place across the frontier: `#` if a cell ahead "
                           "of it is covered or closed; an apostrophe marks another state that looks the same"
                         : "`dp`, where the states of each row are numbered as they are met"});
}
