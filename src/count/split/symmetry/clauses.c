#include "count/split/symmetry/clauses.h"

#include "lang/evaluate/evaluate.h"

#include <math.h>

enum { MOST_FILLINGS = 1 << 12, MOST_CELLS = 1 << 20, MOST_WORK = 1 << 22 };

typedef struct {
    clause_set *set;
    const problem *question;
    uint32_t *symbols; /* a board for the evaluator */
    cell_list named;
    placements tiles;
    size_t work;
} finder;

void clauses_move(clause_set *set, motion moved) {
    clause_cell *cells = set->cells.at;
    uint32_t lines = (uint32_t)set->sweep.lines;
    for (size_t k = 0; k < set->cells.count; k++) {
        clause_cell next = cells[k];
        next.line = moved.flips_lines ? lines - 1 - next.line % lines : next.line % lines;
        next.offset = motion_offset(moved, next.offset, (uint32_t)set->sweep.width);
        size_t index = k;
        for (; index && position_before((position){next.line, next.offset},
                                        (position){cells[index - 1].line, cells[index - 1].offset});
             index--)
            cells[index] = cells[index - 1];
        cells[index] = next;
    }
}

bool clauses_map_onto(const clause_set *from, motion moved, clause_set *to) {
    size_t missed = intern_count(&to->found);
    bool *hit = memory_new(to->ctx, missed + 1, sizeof *hit), ok = hit;
    for (uint32_t id = 0; ok && id < intern_count(&from->found); id++) {
        size_t length = intern_length(&from->found, id);
        to->cells.count = 0;
        if (!(ok = LIST_APPEND(to->ctx, &to->cells, intern_words(&from->found, id), length / 3)))
            break;
        clauses_move(to, moved);
        uint32_t image = intern_find(&to->found, (const uint32_t *)to->cells.at, length);
        ok = image != NO_ID;
        if (ok && !hit[image]) {
            hit[image] = true;
            missed--;
        }
    }
    memory_free(to->ctx, hit);
    return ok && !missed;
}

static bool take(clause_set *set, position at, uint32_t symbol) {
    return LIST_PUSH(set->ctx, &set->cells, (clause_cell){(uint32_t)at.line, (uint32_t)at.offset, symbol});
}

static bool take_cell(clause_set *set, cell at, uint32_t symbol) {
    return take(set, order_position(&set->sweep, at), symbol);
}

bool clauses_take_tile(clause_set *set, const placements *tiles, size_t which) {
    placement laid = tiles->tiles.at[which];
    set->cells.count = 0;
    for (size_t k = 0; k < laid.count; k++)
        if (!take(set, tiles->cells.at[laid.first + k], laid.symbol))
            return false;
    return true;
}

/* Adds the current clause to the set. One without cells cannot be moved with the board, so there is then no
 * proof. */
static bool keep(finder *search) {
    clause_set *set = search->set;
    if (!set->cells.count || ++search->work > MOST_WORK)
        return false;
    clauses_move(set, (motion){0});
    set->reach = MAX(set->reach, set->cells.at[set->cells.count - 1].line - set->cells.at[0].line);
    return clauses_number(set, &set->found) != NO_ID;
}

static uint32_t *symbol_at(const finder *search, cell at) {
    return &search->symbols[problem_cell_index(search->question, at)];
}

static bool find_attacks(finder *search, cell from) {
    const problem *question = search->question;
    clause_set *set = search->set;
    for (uint32_t attacker = 1; attacker <= question->pieces.count; attacker++) {
        const attack_list *attacks = &question->pieces.at[attacker - 1].attacks;
        if (!problem_attacked(set->ctx, question, attacks->at, attacks->count, from, &search->named))
            return false;
        for (size_t k = 0; k < search->named.count * question->pieces.count; k++) {
            cell to = search->named.at[k / question->pieces.count];
            bool itself = to.row == from.row && to.column == from.column;
            set->cells.count = 0;
            if (!take_cell(set, from, attacker) ||
                !(itself || take_cell(set, to, (uint32_t)(1 + k % question->pieces.count))) || !keep(search))
                return false;
        }
    }
    return true;
}

static bool find_tiles(finder *search, position at) {
    clause_set *set = search->set;
    if (!placements_at(set->ctx, search->question, &set->sweep, at, &search->tiles))
        return false;
    for (size_t k = 0; k < search->tiles.tiles.count; k++)
        if (!clauses_take_tile(set, &search->tiles, k) || !keep(search))
            return false;
    return true;
}

static bool find_at_cell(finder *search, cell at) {
    clause_set *set = search->set;
    bool blocked;
    if (!problem_blocked(set->ctx, search->question, at, &blocked))
        return false;
    if (!blocked)
        return search->question->model->family == FAMILY_TILES
                   ? find_tiles(search, order_position(&set->sweep, at))
                   : find_attacks(search, at);
    *symbol_at(search, at) = NO_ID;
    set->cells.count = 0;
    return take_cell(set, at, NO_ID) && keep(search);
}

/* Counts on like an odometer; false when it is back at zero. */
static bool next_filling(finder *search) {
    for (size_t k = 0; k < search->named.count; k++) {
        uint32_t *symbol = symbol_at(search, search->named.at[k]);
        if (++*symbol < search->question->symbols.count)
            return true;
        *symbol = 0;
    }
    return false;
}

static bool find_instance(finder *search, const rule *tested, cell at) {
    const problem *question = search->question;
    clause_set *set = search->set;
    bool applies, holds, faulted;
    if (!evaluate_rule_cells(set->ctx, question, tested, at.row, at.column, &applies, &search->named))
        return false;
    if (!applies)
        return true;
    if (pow((double)question->symbols.count, (double)search->named.count) > MOST_FILLINGS)
        return false;
    do {
        if (!evaluate_rule_at(set->ctx, question, tested, at.row, at.column, search->symbols, &holds,
                              &faulted) ||
            faulted || ++search->work > MOST_WORK)
            return false;
        set->cells.count = 0;
        for (size_t k = 0; !holds && k < search->named.count; k++)
            if (!take_cell(set, search->named.at[k], *symbol_at(search, search->named.at[k])))
                return false;
        if (!holds && !keep(search))
            return false;
    } while (next_filling(search));
    return true;
}

static bool find_rule(finder *search, const rule *tested) {
    unsigned uses = rule_lowered(tested->form)->indices;
    for (int64_t row = 1; row <= (uses & USES_ROW ? search->question->rows : 1); row++)
        for (int64_t column = 1; column <= (uses & USES_COLUMN ? search->question->columns : 1); column++)
            if (!find_instance(search, tested, (cell){row, column}) ||
                !context_poll(search->set->ctx, "proving symmetry", -1))
                return false;
    return true;
}

bool clauses_find(ways_context *ctx, const machine *compiled, clause_set *set) {
    const problem *question = machine_problem(compiled);
    size_t tally_rule = machine_tally(compiled) ? machine_tally(compiled)->rule : SIZE_MAX;
    int64_t cells = question->rows * question->columns;
    *set = (clause_set){.ctx = ctx, .sweep = *machine_order(compiled)};
    for (size_t k = 0; k < question->rules.count; k++) {
        const lowered_rule *checked = rule_lowered(question->rules.at[k].form);
        if (k == tally_rule ? !checked->blind_to_position : checked->names & (NAMES_WHOLE | NAMES_PLACES))
            return false; /* it is not local */
    }
    if (cells > MOST_CELLS || !question->symbols.count)
        return false;
    finder search = {.set = set, .question = question};
    search.symbols = memory_new(ctx, (size_t)cells, sizeof *search.symbols);
    bool ok = search.symbols;
    for (int64_t k = 0; ok && k < cells; k++)
        ok = find_at_cell(&search, (cell){k / question->columns + 1, k % question->columns + 1});
    for (size_t k = 0; ok && k < question->rules.count; k++)
        ok = k == tally_rule || find_rule(&search, &question->rules.at[k]);
    MEMORY_FREE_ALL(ctx, search.symbols, search.named.at);
    placements_free(ctx, &search.tiles);
    return ok;
}

void clauses_free(clause_set *set) {
    intern_free(set->ctx, &set->found);
    LIST_FREE(set->ctx, &set->cells);
}
