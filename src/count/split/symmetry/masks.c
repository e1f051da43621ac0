#include "count/split/symmetry/masks.h"

#include <string.h>

/* More tiles than this would make too many states anyway, and a line's growth now fits in a double. */
enum { MOST_CLAUSES_IN_LINE = 1 << 14 };

typedef struct {
    const clause_cell *cells;
    size_t count;
    uint32_t line, reach;
} line_clause;

static line_clause clause_at(const clause_set *set, uint32_t id) {
    const clause_cell *cells = (const clause_cell *)intern_words(&set->found, id);
    size_t count = intern_length(&set->found, id) / 3;
    line_clause found = {cells, count, cells[0].line, cells[count - 1].line - cells[0].line};
    for (size_t k = 1; set->sweep.lines_wrap && k < count; k++) {
        uint32_t round = (uint32_t)set->sweep.lines - (cells[k].line - cells[k - 1].line);
        if (round < found.reach)
            found = (line_clause){cells, count, cells[k].line, round};
    }
    return found;
}

bool masks_may_serve(const problem *question, const measure *how, bool by_columns) {
    const model *parsed = question->model;
    if (!measure_is_count(how) || how->duties.left_out_count || parsed->on_graph ||
        parsed->choice.kind != CHOOSE_NOTHING || order_of(question, by_columns).width > WIDEST_STENCIL)
        return false;
    for (size_t k = 0; k < question->rules.count; k++)
        if (rule_lowered(question->rules.at[k].form)->names & (NAMES_WHOLE | NAMES_PLACES))
            return false;
    return parsed->family == FAMILY_TILES ? !question->rules.count
                                          : question->symbols.count <= MOST_MASKED_SYMBOLS;
}

static bool take_pair(mask_maker *maker, line_clause pair) {
    if (pair.count != 2 ||
        (pair.cells[0].line == pair.cells[1].line && pair.cells[0].offset == pair.cells[1].offset))
        return false;
    for (size_t k = 0; k < 2; k++) {
        if (pair.cells[k].symbol == NO_ID)
            return false;
        if (maker->symbol_words[pair.cells[k].symbol] == NO_ID)
            maker->symbol_words[pair.cells[k].symbol] = (uint32_t)maker->rules->line_words++;
    }
    return true;
}

bool masks_open(mask_maker *maker, const problem *question, const clause_set *clauses, size_t outer_visits,
                stencil *rules) {
    size_t lines = (size_t)clauses->sweep.lines, count = intern_count(&clauses->found);
    *maker = (mask_maker){clauses, rules, question->model->family == FAMILY_TILES,
                          (uint32_t)question->symbols.count, .reach = 1};
    *rules = (stencil){.width = (size_t)clauses->sweep.width, .outer_visits = outer_visits};
    memset(maker->symbol_words, 0xFF, sizeof maker->symbol_words);
    if (count > MOST_CLAUSES_IN_LINE * lines ||
        !(maker->first_clause = memory_new(clauses->ctx, lines + count, sizeof(uint32_t))))
        return false;
    maker->next_clause = maker->first_clause + lines;
    for (uint32_t id = 0; id < count; id++) {
        line_clause each = clause_at(clauses, id);
        if (!maker->tiled && each.count > 1 && !take_pair(maker, each))
            return false;
        maker->reach = MAX(maker->reach, each.reach);
        maker->next_clause[id] = maker->first_clause[each.line];
        maker->first_clause[each.line] = id + 1;
    }
    rules->line_words = MAX(rules->line_words, 1);
    rules->words = rules->ahead_words = rules->line_words * (maker->reach + 1);
    return rules->words < STATE_WORDS;
}

void masks_close(mask_maker *maker) {
    if (maker->clauses)
        MEMORY_FREE_ALL(maker->clauses->ctx, maker->first_clause, maker->moves.at);
}

bool masks_add_record(mask_maker *maker) {
    maker->rules->words += (size_t)maker->reach * (maker->symbols - 1);
    return !maker->tiled && maker->rules->words < STATE_WORDS;
}

static uint32_t lines_ahead(const mask_maker *maker, line_clause whole, clause_cell at) {
    uint32_t lines = (uint32_t)maker->clauses->sweep.lines;
    return (at.line + lines - whole.line) % lines;
}

static void set_bit(const mask_maker *maker, line_clause whole, clause_cell at, marked_state *bits) {
    size_t word = lines_ahead(maker, whole, at) * maker->rules->line_words +
                  (maker->tiled ? 0 : maker->symbol_words[at.symbol]);
    bits->words[word] |= (uint64_t)1 << at.offset;
}

/* The cell of the clause that is visited first. */
static size_t leading_cell(const mask_maker *maker, line_clause whole) {
    size_t leader = 0, least = SIZE_MAX;
    for (size_t k = 0; k < whole.count; k++) {
        size_t visit = stencil_visit(maker->rules, whole.cells[k].offset);
        if (whole.cells[k].line == whole.line && visit < least) {
            leader = k;
            least = visit;
        }
    }
    return leader;
}

/* A blocked cell has one move, which does nothing. */
static bool add_tile(mask_maker *maker, line_clause laid) {
    stencil_move added = {.visit = stencil_visit(maker->rules, laid.cells[leading_cell(maker, laid)].offset)};
    for (size_t k = 0; k < laid.count && laid.cells[k].symbol != NO_ID; k++)
        set_bit(maker, laid, laid.cells[k], &added.mask);
    added.sets = added.mask;
    return LIST_PUSH(maker->clauses->ctx, &maker->moves, added);
}

/* No state lets a move go that wants a bit outside its mask. */
static void shut(stencil_move *never) {
    *never = (stencil_move){.visit = never->visit, .value.words[0] = 1};
}

static bool is_shut(const stencil_move *tested) {
    return tested->value.words[0] & ~tested->mask.words[0];
}

/* The list has a move for each offset and symbol, in that order. */
static void add_exclusion(mask_maker *maker, line_clause excluded) {
    size_t leader = leading_cell(maker, excluded);
    clause_cell first = excluded.cells[leader];
    stencil_move *own = maker->moves.at + (size_t)first.offset * maker->symbols;
    if (excluded.count == 2) {
        set_bit(maker, excluded, excluded.cells[1 - leader], &own[first.symbol].sets);
    } else if (first.symbol != NO_ID) {
        shut(&own[first.symbol]);
    } else {
        for (uint32_t symbol = 1; symbol < maker->symbols; symbol++)
            shut(&own[symbol]);
        own[0] = (stencil_move){.visit = own->visit};
    }
}

/* With tiles, a covered cell is passed. */
static bool add_cell_moves(mask_maker *maker, size_t offset, uint32_t noted) {
    uint64_t bit = (uint64_t)1 << offset;
    for (uint32_t symbol = 0; symbol < (maker->tiled ? 1 : maker->symbols); symbol++) {
        stencil_move added = {.visit = stencil_visit(maker->rules, offset)};
        if (maker->tiled)
            added.mask.words[0] = added.value.words[0] = bit;
        else if (maker->symbol_words[symbol] != NO_ID)
            added.mask.words[maker->symbol_words[symbol]] = bit;
        if (symbol && noted != NO_ID)
            added.sets.words[maker->rules->ahead_words + (size_t)noted * (maker->symbols - 1) + symbol - 1] =
                bit;
        if (!LIST_PUSH(maker->clauses->ctx, &maker->moves, added))
            return false;
    }
    return true;
}

uint32_t masks_line(mask_maker *maker, int64_t line, int64_t end, uint32_t noted) {
    stencil_moves *moves = &maker->moves;
    bool ok = context_poll(maker->clauses->ctx, "listing states", -1);
    moves->count = 0;
    for (size_t offset = 0; ok && offset < maker->rules->width; offset++)
        ok = add_cell_moves(maker, offset, noted);
    for (uint32_t id = maker->first_clause[line]; ok && id; id = maker->next_clause[id - 1]) {
        line_clause each = clause_at(maker->clauses, id - 1);
        if (maker->tiled)
            ok = add_tile(maker, each);
        else if (line + each.reach < end)
            add_exclusion(maker, each);
    }
    size_t open = 0;
    for (size_t k = 0; k < moves->count; k++)
        if (!is_shut(&moves->at[k]))
            moves->at[open++] = moves->at[k];
    moves->count = open;
    return ok ? stencil_number_line(maker->clauses->ctx, maker->rules, moves) : NO_ID;
}

uint32_t masks_loosen_line(mask_maker *maker) {
    for (size_t visit = 0; maker->tiled && visit < maker->rules->width; visit++)
        if (!LIST_PUSH(maker->clauses->ctx, &maker->moves, (stencil_move){.visit = visit}))
            return NO_ID;
    return stencil_number_line(maker->clauses->ctx, maker->rules, &maker->moves);
}

/* A bit for each of the next line's words that the move sets; NO_ID if it sets one at another offset. */
static uint32_t left_behind(const stencil *rules, const stencil_move *taken) {
    uint64_t bit = (uint64_t)1 << stencil_offset(rules, taken->visit);
    uint32_t words = 0;
    for (size_t k = 0; k < rules->line_words; k++) {
        uint64_t sets = taken->sets.words[rules->line_words + k];
        if (sets & ~bit)
            return NO_ID;
        words |= (uint32_t)(sets != 0) << k;
    }
    return words;
}

bool masks_line_is_its_state(const mask_maker *maker) {
    const stencil_move *moves = maker->moves.at;
    for (size_t k = 0; k < maker->moves.count; k++) {
        uint32_t behind = left_behind(maker->rules, &moves[k]);
        if (behind == NO_ID || (maker->tiled && behind && moves[k].sets.words[0] != moves[k].sets.words[1]))
            return false;
        for (size_t other = k;
             (behind || !maker->tiled) && other-- > 0 && moves[other].visit == moves[k].visit;)
            if (left_behind(maker->rules, &moves[other]) == behind)
                return false;
    }
    return maker->reach == 1;
}
