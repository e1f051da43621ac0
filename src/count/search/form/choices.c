#include "count/search/form/choices.h"

#include "compile/placement.h"
#include "count/costs.h"

static const char TOO_MANY_CHOICES[] = "there are over 16384 ways to fill a cell or lay a tile";

bool choice_set_decline(choice_set *set, const char *obstacle) {
    set->obstacle = set->obstacle ? set->obstacle : obstacle;
    return false;
}

bool choice_set_spend(choice_set *set, double seconds) {
    set->allowance -= seconds;
    set->unpolled += seconds;
    if (set->allowance < 0) {
        set->short_of_time = true;
        return choice_set_decline(set, "the rules have too many terms");
    }
    if (set->unpolled < BACKTRACK_POLL_SECONDS)
        return true;
    set->unpolled = 0;
    return context_poll(set->ctx, "reading the rules", -1);
}

bool choice_set_add(choice_set *set, uint32_t first_cell, uint32_t label, size_t first_atom) {
    if (set->choices.count == MOST_OPTIONS)
        return choice_set_decline(set, TOO_MANY_CHOICES);
    return LIST_PUSH(set->ctx, &set->choices,
                     (search_choice){first_cell, label, (uint32_t)first_atom,
                                     (uint32_t)(set->atoms.count - first_atom), false});
}

bool choice_set_clash(choice_set *set, uint32_t a, uint32_t b) {
    set->choices.at[a].banned |= a == b;
    return a == b || (LIST_PUSH(set->ctx, &set->clashes, a) && LIST_PUSH(set->ctx, &set->clashes, b));
}

static bool add_symbols(choice_set *set, uint32_t index) {
    for (uint32_t symbol = 0; symbol < set->symbols; symbol++)
        if (!LIST_PUSH(set->ctx, &set->atoms, index * set->symbols + symbol) ||
            !choice_set_add(set, index, symbol, set->atoms.count - 1))
            return false;
    return true;
}

static bool add_tiles(choice_set *set, const order *sweep, position at, placements *found) {
    if (!placements_at(set->ctx, set->question, sweep, at, found))
        return false;
    for (uint32_t label = 0; label < found->tiles.count; label++) {
        placement laid = found->tiles.at[label];
        for (size_t k = 0; k < laid.count; k++) {
            uint32_t index = choice_set_index(set, order_cell(sweep, found->cells.at[laid.first + k]));
            if (!LIST_PUSH(set->ctx, &set->atoms, index * set->symbols + laid.symbol))
                return false;
        }
        if (!choice_set_add(set, choice_set_index(set, order_cell(sweep, at)), label,
                            set->atoms.count - laid.count))
            return false;
    }
    return true;
}

static bool add_cells(choice_set *set) {
    order sweep = order_of_outcomes(set->question);
    placements found = {0};
    bool ok = true, blocked;
    for (uint32_t step = 0; ok && step < set->cells; step++) {
        position at = {step / sweep.width, step % sweep.width};
        uint32_t index = choice_set_index(set, order_cell(&sweep, at));
        set->first_choice[index] = NO_ID;
        ok = problem_blocked(set->ctx, set->question, order_cell(&sweep, at), &blocked);
        if (!ok || blocked)
            continue;
        set->first_choice[index] = (uint32_t)set->choices.count;
        ok = LIST_PUSH(set->ctx, &set->bounds,
                       (search_bound){BOUND_CELL, {index, index}, .least = 1, .most = 1}) &&
             (set->question->model->family == FAMILY_TILES ? add_tiles(set, &sweep, at, &found)
                                                           : add_symbols(set, index));
    }
    placements_free(set->ctx, &found);
    return ok && (set->bounds.count || choice_set_decline(set, "every cell is blocked"));
}

/* Sorts the choices by the cells that they cover. */
static bool list_covers(choice_set *set) {
    uint32_t *next = memory_new(set->ctx, set->cells, sizeof *next);
    bool ok = next && LIST_RESERVE(set->ctx, &set->members, set->atoms.count + 1);
    for (size_t k = 0; ok && k < set->atoms.count; k++)
        next[set->atoms.at[k] / set->symbols]++;
    for (size_t k = 0; ok && k < set->bounds.count; k++) {
        search_bound *bound = &set->bounds.at[k];
        bound->count = next[bound->cells[0]];
        bound->first = next[bound->cells[0]] = (uint32_t)set->members.count;
        set->members.count += bound->count;
    }
    for (uint32_t chosen = 0; ok && chosen < set->choices.count; chosen++)
        for (uint32_t k = 0; k < set->choices.at[chosen].atoms; k++)
            set->members.at[next[set->atoms.at[set->choices.at[chosen].first_atom + k] / set->symbols]++] =
                chosen;
    memory_free(set->ctx, next);
    return ok;
}

static bool add_attacks(choice_set *set) {
    const problem *question = set->question;
    cell_list reached = {0};
    bool ok = true;
    for (uint32_t chosen = 0; ok && chosen < set->choices.count; chosen++) {
        search_choice standing = set->choices.at[chosen];
        if (!standing.label)
            continue;
        const attack_list *attacks = &question->pieces.at[standing.label - 1].attacks;
        cell from = {standing.cell / question->columns + 1, standing.cell % question->columns + 1};
        ok = problem_attacked(set->ctx, question, attacks->at, attacks->count, from, &reached);
        for (size_t k = 0; ok && k < reached.count; k++)
            for (uint32_t symbol = 1; ok && symbol < set->symbols; symbol++)
                ok = choice_set_clash(set, chosen,
                                      set->first_choice[choice_set_index(set, reached.at[k])] + symbol);
    }
    LIST_FREE(set->ctx, &reached);
    return ok;
}

/* About how many atoms and clashes begin at one cell. */
static double work_of_a_cell(const problem *question) {
    double work = (double)question->symbols.count, slide = (double)MAX(question->rows, question->columns) / 2;
    for (size_t k = 0; k < question->tiles.count; k++)
        work += (double)question->tiles.at[k].count;
    for (size_t k = 0; k < question->pieces.count; k++)
        for (size_t leap = 0; leap < question->pieces.at[k].attacks.count; leap++)
            work +=
                (question->pieces.at[k].attacks.at[leap].slides ? slide : 1) * (double)question->pieces.count;
    return work;
}

bool choice_set_open(choice_set *set) {
    const problem *question = set->question;
    double cells = (double)question->rows * (double)question->columns;
    bool tiled = question->model->family == FAMILY_TILES;
    if (!cells || !question->symbols.count)
        return choice_set_decline(set, "there is no cell or no symbol");
    if (cells * (double)question->symbols.count > (tiled ? UINT32_MAX : MOST_OPTIONS) || cells > MOST_OPTIONS)
        return choice_set_decline(set, TOO_MANY_CHOICES);
    set->cells = (uint32_t)cells;
    set->symbols = (uint32_t)question->symbols.count;
    if (!choice_set_spend(set, cells * work_of_a_cell(question) * BACKTRACK_ATOM_SECONDS))
        return false;
    set->first_choice = memory_new(set->ctx, set->cells, sizeof *set->first_choice);
    return set->first_choice && add_cells(set) && list_covers(set) &&
           (!question->pieces.count || add_attacks(set));
}

void choice_set_close(choice_set *set) {
    memory_free(set->ctx, set->first_choice);
    LIST_FREE(set->ctx, &set->choices, &set->bounds, &set->atoms, &set->members, &set->clashes);
}
