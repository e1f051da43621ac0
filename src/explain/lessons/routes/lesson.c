/* The lesson of routes with rules, weights or a goal. A state is a cell, with the totals that rules wait for.
 */
#include "explain/lessons/lessons.h"
#include "explain/lessons/routes/order.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_LISTED_MOVES = 24 };

typedef struct {
    route_recipe recipe;
    lesson *told;
    phrasebook *book;
    const model *parsed;
    const char *moves_made; /* the letter that counts them */
    move_findings found;
} route_lesson;

/* Where a line of the listing stands: the row and the column, or the vertex. */
typedef struct {
    const char *row, *column;
} spot;

/* Words about (i, j), or about v, for another spot. */
static const char *moved_to(const route_lesson *self, const char *words, spot at) {
    if (self->parsed->on_graph)
        return spell_with(self->book, words, "v", at.row);
    return spell_with(self->book, spell_with(self->book, words, "i", at.row), "j", at.column);
}

static const char *entry_at(const route_lesson *self, const char *table, const char *layer, spot at,
                            const char *totals) {
    const char *place_words = self->parsed->on_graph ? at.row
                              : self->recipe.one_row ? at.column
                                                     : phrase(self->book, "%s][%s", at.row, at.column);
    return phrase(self->book, "%s%s[%s]%s", table,
                  self->parsed->steps[0] ? phrase(self->book, "[%s]", layer) : "", place_words, totals);
}

static entry_names entries_at(const route_lesson *self, const char *layer, spot at, const char *prefix) {
    const account *asked = &self->recipe.asked;
    const char *totals = account_subscripts(asked, prefix);
    return (entry_names){entry_at(self, "dp", layer, at, totals),
                         account_has_sums(asked) ? entry_at(self, "sums", layer, at, totals) : NULL};
}

static const char *place_condition(const route_lesson *self, const place *where) {
    phrasebook *book = self->book;
    if (where->kind == PLACE_AT)
        return self->parsed->on_graph ? phrase(book, "v == %s", spell_expr(book, where->row))
                                      : phrase(book, "(i, j) == (%s, %s)", spell_expr(book, where->row),
                                               spell_expr(book, where->column));
    if (where->kind != PLACE_ON)
        return where->kind == PLACE_WHERE ? spell_expr(book, where->condition) : "";
    const char *letters = "";
    for (size_t k = 0; k < where->characters.count; k++)
        letters = phrase(book, "%s%s", letters,
                         phrase_value(book, self->parsed, value_of_character(where->characters.codes[k])));
    return phrase(book, "%s[i, j] in \"%s\"", self->parsed->parameters.at[self->parsed->map].name, letters);
}

/* "" for anywhere. */
static const char *places_condition(const route_lesson *self, const place_list *places) {
    phrase_list all = {0};
    for (size_t k = 0; k < places->count; k++) {
        if (places->at[k].kind == PLACE_ANYWHERE)
            return "";
        phrase_push(self->book, &all,
                    spell_bound(self->book, place_condition(self, &places->at[k]), BINDS_OR));
    }
    return phrase_join(self->book, &all, " or ");
}

/* Lists the loop over the starts or the ends, unless there is just one. Adds to the depth. */
static spot list_places(const route_lesson *self, topic subject, const place_list *places, spot otherwise,
                        int *depth) {
    if (!places->count)
        return otherwise;
    if (places->count == 1 && places->at->kind == PLACE_AT)
        return (spot){spell_expr(self->book, places->at->row),
                      self->parsed->on_graph ? "" : spell_expr(self->book, places->at->column)};
    const char *condition = places_condition(self, places);
    lesson_list(self->told, subject, (*depth)++,
                phrase(self->book, "for each %s%s%s:", self->parsed->on_graph ? "vertex v" : "cell (i, j)",
                       *condition ? " where " : "", condition));
    return (spot){self->parsed->on_graph ? "v" : "i", "j"};
}

/* One way into a cell: from nowhere, or by a move. */
typedef struct {
    topic subject;
    int depth;
    spot to;
    bool by_move;
} arrival;

/* A part, or what a total gains, on arrival; NULL if that is none of its business. */
static const char *part_words(const route_lesson *self, const lowered *node, arrival way) {
    const char *words = spell_node(self->book, node);
    if (route_part_is_on_moves(node) && !way.by_move)
        return NULL;
    if (node->kind == LOWERED_PLACES) /* `steps()` has no text inside it */
        words = node->inner->condition->where.offset == node->where.offset && route_part_is_on_moves(node)
                    ? "1"
                    : spell_term(self->book, node, "");
    return route_part_is_on_moves(node) ? words : moved_to(self, words, way.to);
}

static void list_checks(const route_lesson *self, arrival way) {
    const model *parsed = self->parsed;
    const char *blocked = places_condition(self, &parsed->blocked);
    if (parsed->blocked.count)
        lesson_list(self->told, way.subject, way.depth,
                    phrase(self->book, "if %s: skip", *blocked ? moved_to(self, blocked, way.to) : "1"));
    for (size_t k = 0; k < parsed->rules.count; k++) {
        const lowered *condition = lowered_of(parsed->rules.at[k].condition);
        if (condition->uses & USES_CELLS || (route_part_is_on_moves(condition) && !way.by_move))
            continue;
        const char *line =
            account_skip_words(self->book, &parsed->rules.at[k], spell_node(self->book, condition));
        lesson_list(self->told, way.subject, way.depth,
                    route_part_is_on_moves(condition) ? line : moved_to(self, line, way.to));
    }
}

static const char *gain_words(const route_lesson *self, arrival way) {
    const account *asked = &self->recipe.asked;
    phrase_list gains = {0};
    for (const goal_share *share = asked->shares; share < asked->shares + asked->share_count; share++) {
        const char *part = share->read ? part_words(self, share->read, way) : NULL;
        if (part)
            phrase_push(self->book, &gains, account_share_words(asked, share, part));
    }
    return spell_sum(self->book, &gains);
}

static const char *weight_words(const route_lesson *self, arrival way) {
    const account *asked = &self->recipe.asked;
    phrasebook *book = self->book;
    phrase_list factors = {0};
    for (const weight_factor *factor = asked->factors; factor < asked->factors + asked->factor_count;
         factor++) {
        const char *part = factor->at_end ? NULL : part_words(self, factor->node, way);
        const char *base = factor->base ? spell_node_bound(book, factor->base, BINDS_ATOM) : NULL;
        if (part)
            phrase_push(book, &factors,
                        !base ? account_factor_words(book, factor->form, part)
                        : strcmp(part, "1") == 0
                            ? base
                            : phrase(book, "%s^%s", base, spell_bound(book, part, BINDS_ATOM)));
    }
    return phrase_join(book, &factors, " * ");
}

static void list_totals(const route_lesson *self, arrival way) {
    const account *asked = &self->recipe.asked;
    for (const kept_total *kept = asked->totals; kept < asked->totals + asked->total_count; kept++) {
        const char *gain = part_words(self, kept->read, way), *sum = gain ? gain : "0";
        sum = way.by_move ? phrase(self->book, "%s + %s", kept->name, spell_bound(self->book, sum, BINDS_SUM))
                          : sum;
        if (kept->modulus)
            sum = phrase(self->book, "%s %% %s", spell_bound(self->book, sum, BINDS_ATOM),
                         spell_node_bound(self->book, kept->modulus, BINDS_ATOM));
        lesson_list(self->told, way.subject, way.depth,
                    phrase(self->book, "%s%s = %s", way.by_move ? "new_" : "", kept->name, sum));
    }
}

static void list_start(const route_lesson *self) {
    const account *asked = &self->recipe.asked;
    lesson *told = self->told;
    arrival way = {.subject = TOPIC_BASE_EQUATIONS};
    way.to = list_places(self, way.subject, &self->parsed->starts, (spot){"1", "1"}, &way.depth);
    lesson_say(told, TOPIC_BASE,
               "%s A route that has made no move is at its start:", lesson_empty_words(told));
    list_checks(self, way);
    list_totals(self, way);
    const char *gain = gain_words(self, way), *weight = weight_words(self, way);
    entry_names entries = entries_at(self, "0", way.to, "");
    gain = *gain ? gain : "0";
    lesson_list(told, way.subject, way.depth,
                phrase(self->book, "%s = %s", entries.ways,
                       asked->best ? gain
                       : *weight   ? weight
                                   : "1"));
    if (entries.sums && strcmp(gain, "0") != 0)
        lesson_list(told, way.subject, way.depth,
                    phrase(self->book, "%s = %s * %s", entries.sums, entries.ways,
                           spell_bound(self->book, gain, BINDS_ATOM)));
}

static void list_moves(const route_lesson *self) {
    static const char *const orders[] = {[IN_READING_ORDER] = ", in reading order",
                                         [IN_TOPOLOGICAL_ORDER] = ", in topological order",
                                         [NEAREST_FIRST] = ", nearest first",
                                         [BY_MOVES_MADE] = ""};
    const account *asked = &self->recipe.asked;
    lesson *told = self->told;
    bool on_graph = self->parsed->on_graph;
    const char *before = phrase(self->book, "%s-1", self->moves_made);
    spot from = {on_graph ? "u" : "i", "j"};
    arrival way = {TOPIC_EQUATIONS, 0, {on_graph ? "v" : self->recipe.one_row ? "i" : "i+di", "j+dj"}, true};
    if (self->parsed->steps[0])
        lesson_list(told, way.subject, way.depth++,
                    phrase(self->book, "for %s in 1..%s:", self->moves_made,
                           spell_expr(self->book, self->parsed->steps[1])));
    lesson_list(told, way.subject, way.depth++,
                phrase(self->book, "for each %s%s:", on_graph ? "vertex u" : "cell (i, j)",
                       orders[self->recipe.order]));
    if (asked->total_count)
        lesson_list(told, way.subject, way.depth++,
                    phrase(self->book, "for each %s in %s:", account_names(asked),
                           entry_at(self, "dp", before, from, "")));
    lesson_list(told, way.subject, way.depth++,
                on_graph ? "for each edge e from u to v:" : "for each move (di, dj):");
    list_checks(self, way);
    list_totals(self, way);
    account_list_step(asked, way.depth, entries_at(self, self->moves_made, way.to, "new_"),
                      entries_at(self, before, from, ""), weight_words(self, way), gain_words(self, way));
}

static void list_ends(const route_lesson *self) {
    const account *asked = &self->recipe.asked;
    const model *parsed = self->parsed;
    lesson *told = self->told;
    int depth = 0;
    const char *layer = parsed->steps[0] ? spell_expr(self->book, parsed->steps[1]) : "";
    if (parsed->steps[0] && strcmp(spell_expr(self->book, parsed->steps[0]), layer) != 0) {
        lesson_list(told, TOPIC_ANSWER_EQUATION, depth++,
                    phrase(self->book, "for %s in %s..%s:", self->moves_made,
                           spell_expr(self->book, parsed->steps[0]), layer));
        layer = self->moves_made;
    }
    spot last = {lesson_size(told, parsed->rows),
                 parsed->on_graph ? "" : spell_expr(self->book, parsed->columns)};
    spot end = list_places(self, TOPIC_ANSWER_EQUATION, &parsed->ends, last, &depth);
    if (asked->total_count)
        lesson_list(told, TOPIC_ANSWER_EQUATION, depth++,
                    phrase(self->book, "for each %s in %s:", account_names(asked),
                           entry_at(self, "dp", layer, end, "")));
    lesson_say(told, TOPIC_ANSWER,
               "%s:", depth ? "Go through the routes that have reached an end" : "Read off the end");
    account_list_answer(asked, depth, entries_at(self, layer, end, ""));
}

static const char *offset_words(const route_lesson *self, const expr *offset) {
    const lowered *node = lowered_of(offset);
    return node->kind == LOWERED_CONSTANT ? phrase(self->book, "%" PRId64, node->constant.number)
                                          : spell_node(self->book, node);
}

static void tell_moves(const route_lesson *self) {
    const model *parsed = self->parsed;
    lesson *told = self->told;
    lesson_say(told, TOPIC_STEP,
               parsed->on_graph ? "A move follows an edge, numbered `e`, from `u` to `v`:"
                                : "A move `(di, dj)` leads from `(i, j)` to `(i+di, j+dj)`, which must be "
                                  "another cell of the map. It counts once, even if it is listed twice:");
    for (size_t k = 0; k < MIN(parsed->edges.count, (size_t)MOST_LISTED_MOVES); k++)
        lesson_say(told, TOPIC_STEP_LIST, "`%s`",
                   phrase_source(self->book, parsed->edges.at[k].statement->where));
    for (size_t k = 0; k < parsed->moves.count && told->topics[TOPIC_STEP_LIST].count < MOST_LISTED_MOVES;) {
        const move_form *first = &parsed->moves.at[k];
        phrase_list offsets = {0};
        for (; k < parsed->moves.count && parsed->moves.at[k].statement == first->statement; k++)
            phrase_add(self->book, &offsets, "(%s, %s)", offset_words(self, parsed->moves.at[k].down),
                       offset_words(self, parsed->moves.at[k].right));
        const char *loops = spell_loops(self->book, first->statement),
                   *condition = place_condition(self, &first->from);
        lesson_say(told, TOPIC_STEP_LIST, "%s`%s%s`%s",
                   first->slides ? "up to the first blocked cell, any multiple of " : "",
                   phrase_join(self->book, &offsets, ", "), loops,
                   *condition ? prose(self->book, " if `%s`", condition) : "");
    }
}

static void tell_state(const route_lesson *self) {
    const account *asked = &self->recipe.asked;
    lesson *told = self->told;
    bool on_graph = self->parsed->on_graph;
    const char *entry = entry_at(self, "dp", self->moves_made, (spot){on_graph ? "v" : "i", "j"},
                                 account_subscripts(asked, ""));
    const char *meaning =
        phrase(self->book, "%s routes from a start to the %s%s%s", account_value_words(asked),
               prose_of(self->book, on_graph ? "vertex `v`" : "cell `(i, j)`"),
               self->parsed->steps[0] ? prose(self->book, " in `%s` moves", self->moves_made) : "",
               asked->total_count ? ", with these totals" : "");
    lesson_define(told, entry, meaning, "How a route may go on depends on nothing else about its past.");
    account_tell_totals(asked);
    if (account_has_sums(asked))
        lesson_say(told, TOPIC_REMEMBERS,
                   "A second table, `sums`, adds up `%s` so far over the same routes, by weight.",
                   spell_expr(self->book, self->parsed->goal.expression));
    if (!asked->fits)
        lesson_list_memory(told);
}

static void tell_order(const route_lesson *self) {
    static const struct {
        const char *technique, *why;
    } orders[] = {
        [IN_READING_ORDER] = {"it goes through the cells in reading order",
                              "Every move leads onwards in reading order, so a cell is finished by the time "
                              "that it is reached."},
        [IN_TOPOLOGICAL_ORDER] = {"it goes through the moves in topological order",
                                  "No route may go round in a circle. So there is an order in which every "
                                  "move leads onwards, and a depth-first search finds it."},
        [NEAREST_FIRST] =
            {"it finds the cheapest routes, nearest first",
             "Routes may go round in circles, but no move may cost less than 0. So of the entries that are "
             "not finished, the least can no longer improve. Take that one next: this is Dijkstra's "
             "algorithm, or a breadth-first search if all moves cost the same."},
        [BY_MOVES_MADE] = {
            "it fills one layer for each number of moves",
            "Each move leads from one layer of the table to the next, so circles do no harm."}};
    lesson *told = self->told;
    route_order chosen = self->recipe.order;
    told->technique =
        self->found.takes_powers ? "it raises the matrix of one move to a power" : orders[chosen].technique;
    lesson_say(told, TOPIC_DEFINITION, "%s Each entry hands its value on:", orders[chosen].why);
    if (self->found.circles && chosen == IN_TOPOLOGICAL_ORDER)
        lesson_say(told, TOPIC_REMARKS,
                   "In this input a route can go round in a circle, so there is no answer.");
    if (chosen == NEAREST_FIRST && !self->found.examined)
        lesson_say(told, TOPIC_REMARKS,
                   "If the moves make no circle, a topological order does as well, whatever they cost.");
}

static const char *moves_words(const route_lesson *self) {
    const model *parsed = self->parsed;
    phrase_list counts = {0};
    size_t plain = 0;
    for (size_t k = 0; k < parsed->moves.count; k++) {
        const statement *stated = parsed->moves.at[k].statement;
        plain += !stated->loop_count;
        if (stated->loop_count && counts.count < MOST_LISTED_MOVES)
            phrase_push(self->book, &counts, lesson_repeats(self->told, stated));
    }
    if (plain || !counts.count)
        phrase_add(self->book, &counts, "%zu", plain);
    return spell_bound(self->book, phrase_join(self->book, &counts, " + "), BINDS_PRODUCT);
}

static void tell_cost(const route_lesson *self) {
    const account *asked = &self->recipe.asked;
    const model *parsed = self->parsed;
    phrasebook *book = self->book;
    const char *cells = spell_bound(book, lesson_size(self->told, parsed->rows), BINDS_PRODUCT);
    if (!parsed->on_graph)
        cells = phrase(book, "%s%s%s", self->recipe.one_row ? "" : cells, self->recipe.one_row ? "" : " * ",
                       spell_expr_bound(book, parsed->columns, BINDS_PRODUCT));
    const char *arcs =
        parsed->on_graph ? lesson_edges(self->told) : phrase(book, "%s * %s", cells, moves_words(self));
    const char *layers = parsed->steps[0]
                             ? phrase(book, "%s * ", spell_expr_bound(book, parsed->steps[1], BINDS_PRODUCT))
                             : "";
    lesson_say(self->told, TOPIC_COST,
               "There are `%s%s%s` entries, and `%s%s%s` moves between them, each taken once.%s%s", layers,
               *layers || asked->total_count ? cells : spell_unbound(book, cells), account_cost_factor(asked),
               layers, arcs, account_cost_factor(asked), account_cost_words(asked),
               self->recipe.order == NEAREST_FIRST
                   ? " A heap adds a logarithm to that, and the queue of a breadth-first search does not."
                   : "");
    if (parsed->steps[0] && !asked->total_count && (self->found.takes_powers || self->told->lacks_values))
        lesson_of_powers(self->told, spell_expr(book, parsed->steps[1]), cells);
}

void lesson_of_routes(lesson *told, const solve_options *wanted) {
    const model *parsed = told->question->model;
    route_lesson self = {
        {account_of(told, true), .one_row = !parsed->on_graph && is_written_as(parsed->rows, 1)},
        told,
        told->book,
        parsed,
        .moves_made = spell_fresh(told->book, parsed, "made")};
    self.recipe.order = route_order_choose(&self.recipe.asked, wanted, &self.found);
    lesson_say(
        told, TOPIC_PROBLEM, "%s from a start to an end, %s.", lesson_task_words(told, "routes"),
        parsed->on_graph
            ? prose(told->book, "along a graph of `%s` vertices", lesson_size(told, parsed->rows))
            : prose(told->book,
                    "over a map of `%s` by `%s` cells. Rows are numbered `i` and columns `j`, both from 1",
                    spell_expr(told->book, parsed->rows), spell_expr(told->book, parsed->columns)));
    tell_state(&self);
    tell_moves(&self);
    tell_order(&self);
    if (!self.recipe.asked.fits) {
        lesson_list_in_general(told, "move");
        return;
    }
    list_moves(&self);
    list_start(&self);
    list_ends(&self);
    tell_cost(&self);
    lesson_work(told, TOPIC_TABLE,
                (worked_recipe){routes_fill, &self.recipe,
                                .shows = account_has_sums(&self.recipe.asked) ? "`dp` and `sums`" : "`dp`"});
}
