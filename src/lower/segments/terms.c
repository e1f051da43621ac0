#include "lower/segments/terms.h"

#include <string.h>

enum { TERMS_BETWEEN_POLLS = 1 << 12 };

static const int64_t LARGEST_BOUND = (int64_t)1 << 40;

typedef struct {
    term_reader reader;
    over_kind opened; /* the function whose terms count as the rule's own */
    size_t visits;
} term_tour;

typedef struct {
    term_tour *tour;
    const lowered *node;
    scope at;
    bool ok;
} open_function;

static bool is_function(const lowered *node, over_kind over) {
    return node->uses & USES_CELLS &&
           (node->kind == LOWERED_OVER ? node->over == over
                                       : node->kind == LOWERED_PLACES && over == OVER_SUM);
}

bool is_sum_of_terms(const lowered *node) {
    return is_function(node, OVER_SUM);
}

static bool open_up(term_tour *tour, const lowered *node, scope at);

static bool take_term(term_tour *tour, const lowered_rule *term, linear_run *run) {
    if (!is_function(term->condition, tour->opened) || (tour->opened == OVER_SUM && !term->valued))
        return !term->condition->exact && tour->reader.visit(tour->reader.job, term, run);
    run->reach = 0;
    return open_up(tour, term->condition, run->at);
}

/* `variable` lies in the run's scope. */
static bool take_terms(term_tour *tour, const lowered_rule *term, const lowered *filter, linear_run *run,
                       int64_t *variable, int64_t last) {
    for (; *variable <= last; *variable += run->reach + 1) {
        bool passes = true;
        run->reach = last - *variable;
        run->read_count = 0;
        if ((++tour->visits % TERMS_BETWEEN_POLLS == 0 && !context_poll(run->ctx, "reading the rules", -1)) ||
            (filter && !linear_truth(run, filter, &passes)) || (passes && !take_term(tour, term, run)))
            return false;
    }
    return true;
}

static bool take_places(term_tour *tour, const lowered_rule *term, const int64_t *loops) {
    linear_run run = {tour->reader.ctx, tour->reader.question, {loops, 1, 1, {0}}, .moving = USES_ROW};
    return take_terms(tour, term, NULL, &run, &run.at.row, term->indices & USES_ROW ? run.question->rows : 1);
}

static bool take_last_loop(void *job, const int64_t *outer) {
    open_function *open = job;
    const statement *repeated = open->node->repeats;
    const loop *range = &repeated->loops[repeated->loop_count - 1];
    size_t slot = repeated->first_slot + repeated->loop_count - 1;
    int64_t loops[MOST_SLOTS], first, last;
    memcpy(loops, outer, sizeof loops);
    linear_run run = {open->tour->reader.ctx, open->tour->reader.question, open->at, .slot = slot};
    run.at.loops = loops;
    open->ok = linear_constant(&run, lowered_of(range->first), &first) &&
               linear_constant(&run, lowered_of(range->last), &last) && first > -LARGEST_BOUND &&
               last < LARGEST_BOUND;
    loops[slot] = first;
    run.moving = USES_LOOP;
    open->ok = open->ok && take_terms(open->tour, open->node->inner, lowered_of(repeated->filter), &run,
                                      &loops[slot], last);
    return open->ok;
}

static bool open_up(term_tour *tour, const lowered *node, scope at) {
    if (node->kind == LOWERED_PLACES)
        return take_places(tour, node->inner, at.loops);
    statement outer = *node->repeats;
    if (!outer.loop_count--)
        return false;
    outer.filter = NULL;
    open_function open = {tour, node, at, true};
    const expr *culprit;
    return problem_repeat(tour->reader.ctx, tour->reader.question, &outer, at, NULL, take_last_loop, &open,
                          &culprit) == FAULT_NONE &&
           open.ok;
}

bool terms_of_rule(term_reader reader, const lowered_rule *checked, const int64_t *loops, bool forbidden) {
    return take_places(&(term_tour){reader, forbidden ? OVER_ANY : OVER_ALL, 0}, checked, loops);
}

bool terms_of_total(term_reader reader, const lowered *total, const int64_t *loops) {
    return open_up(&(term_tour){reader, OVER_SUM, 0}, total, (scope){loops, 1, 1, {0}});
}

bool term_index(linear_run *run, const lowered *index, linear *found, bool *exists) {
    if (!linear_integer(run, index, found))
        return false;
    *exists = linear_compare(run, *found, linear_of(0, 0)) > 0 &&
              linear_compare(run, *found, linear_of(run->question->rows + 1, 0)) < 0;
    return *exists || !run->question->model->wrap_rows;
}
