/* Pieces as rules between two cells, stated at the earlier one, so that a state keeps only which later cells
 * are attacked. */
#include "compile/ground/grounding.h"

enum { MOST_REMEMBERED_TARGETS = 32 };

/* Of a slide and its reverse, the one that goes on to later lines. */
static position forwards(const order *sweep, attack slide) {
    position step = order_leap(sweep, slide);
    int64_t offset = step.offset % sweep->width * (step.line < 0 ? -1 : 1);
    return (position){MAX(step.line, -step.line), (offset + sweep->width) % sweep->width};
}

term pieces_beam(residual_set *rules, int64_t offset, uint32_t set, int64_t direction, bool filled) {
    position step = beam_step(direction);
    int64_t to = (offset + step.offset) % rules->sweep.width;
    term first = term_leaf(&rules->store, TERM_CELL, to, step.line - (to < offset + filled));
    return term_over(&rules->store, TERM_BEAM, set, direction, first);
}

static bool hides(terms *store, term_node beam, term_node demand) {
    return beam.kind == TERM_BEAM && demand.kind == TERM_IN && beam.b == beam_direction((position){1, 0}) &&
           term_open(store, beam.operands[0]).b <= term_open(store, demand.operands[0]).b &&
           term_set_combine(store, SET_BOTH, (uint32_t)beam.a, (uint32_t)demand.a) == beam.a;
}

term pieces_behind_beams(terms *store, term whole) {
    term_node all = term_conjuncts(store, &whole);
    size_t base = term_base(store);
    for (size_t k = 0; k < all.count; k++) {
        bool hidden = false;
        for (size_t n = 0; !hidden && n < all.count; n++)
            hidden = hides(store, term_open(store, all.operands[n]), term_open(store, all.operands[k]));
        if (!hidden)
            term_push(store, all.operands[k]);
    }
    return term_join(store, TERM_ALL, base);
}

static void refuse_endless_slides(residual_set *rules, const piece *standing) {
    for (size_t a = 0; a < standing->attacks.count && rules->sweep.lines > MOST_SPELLED_LINES; a++) {
        attack leap = standing->attacks.at[a];
        if (leap.slides && !shape_is_beam(&rules->sweep, leap) &&
            shape_attack_reach(&rules->sweep, leap) == INT64_MAX)
            (void)fail_at(rules->ctx, WAYS_LIMIT, standing->where,
                          "this piece slides over too many cells to list them\nleave the long side "
                          "unwrapped, or try a smaller size");
    }
}

void pieces_announce(residual_set *rules, size_t owner, int64_t offset) {
    const order *sweep = &rules->sweep;
    residual_moves_at(rules, owner, offset);
    for (size_t p = 0; p < rules->question->pieces.count; p++) {
        const attack_list *attacks = &rules->question->pieces.at[p].attacks;
        refuse_endless_slides(rules, &rules->question->pieces.at[p]);
        for (size_t a = 0; offset == 0 && a < attacks->count; a++)
            if (shape_is_beam(sweep, attacks->at[a]))
                (void)LIST_PUSH(rules->ctx, &rules->beam_offsets,
                                (uint32_t)forwards(sweep, attacks->at[a]).offset);
        for (size_t a = 0;
             a < 2 * attacks->count && (int64_t)rules->residuals.at[owner].moving.count < sweep->width; a++) {
            int128 step = (int128)order_leap(sweep, attacks->at[a / 2]).offset * (a % 2 ? -1 : 1),
                   to = offset;
            for (int64_t k = 0; k < (attacks->at[a / 2].slides ? sweep->width : 1); k++) {
                to = sweep->offsets_wrap ? ((to + step) % sweep->width + sweep->width) % sweep->width
                                         : to + step;
                bool earlier = to < offset && order_leap(sweep, attacks->at[a / 2]).line == 0;
                if (to >= 0 && to < sweep->width && !earlier)
                    residual_moves_at(rules, owner, (int64_t)to);
            }
        }
    }
}

static uint32_t set_of_one(terms *store, uint32_t symbol) {
    size_t base = term_push_set(store, store->no_symbols);
    term_mark_symbol(store, base, symbol);
    return term_set(store, base);
}

static bool only_goes_back(const order *sweep, attack leap) {
    position step = order_leap(sweep, leap);
    return step.line ? step.line < 0 && !sweep->lines_wrap : step.offset < 0 && !sweep->offsets_wrap;
}

static attack turned(attack leap, bool reversed) {
    return reversed ? (attack){saturate(-(int128)leap.down), saturate(-(int128)leap.right), leap.slides}
                    : leap;
}

static void add_target(grounding *here, cell at) {
    position to = order_position(&here->rules->sweep, at);
    if (!position_before(to, here->at))
        (void)LIST_PUSH(here->rules->ctx, &here->rules->targets,
                        (position){to.line - here->at.line, to.offset});
}

/* Adds to rules->targets the cells from this one on that a piece here attacks, or that would attack it, and
 * then a mark. Their lines are counted from this one. Beams are left out. */
static void list_targets(grounding *here, const attack_list *attacks, bool reversed) {
    residual_set *rules = here->rules;
    cell from = order_cell(&rules->sweep, here->at);
    rules->attacks.count = 0;
    for (size_t a = 0; a < attacks->count; a++) {
        attack leap = turned(attacks->at[a], reversed);
        cell to = {saturate((int128)from.row + leap.down), saturate((int128)from.column + leap.right)};
        if (only_goes_back(&rules->sweep, leap) || shape_is_beam(&rules->sweep, leap))
            continue;
        if (!rules->marks_blocked || leap.slides || rules->sweep.lines_wrap || rules->sweep.offsets_wrap)
            (void)LIST_PUSH(rules->ctx, &rules->attacks, leap);
        else if (problem_wrap(rules->question, &to))
            add_target(here, to);
    }
    problem_attacked(rules->ctx, rules->question, rules->attacks.at, rules->attacks.count, from,
                     &rules->reached);
    for (size_t k = 0; k < rules->reached.count; k++)
        add_target(here, rules->reached.at[k]);
    (void)LIST_PUSH(rules->ctx, &rules->targets, (position){-1, here->at.offset});
}

/* If the cell holds a symbol of `cause`, its targets and its beams hold one of `allowed`. Moves *target past
 * their mark. */
static term demand(grounding *here, const attack_list *attacks, bool reversed, const position **target,
                   uint32_t cause, uint32_t allowed) {
    residual_set *rules = here->rules;
    terms *store = &rules->store;
    size_t base = term_base(store);
    for (size_t a = 0; a < attacks->count; a++) {
        attack leap = turned(attacks->at[a], reversed);
        if (shape_is_beam(&rules->sweep, leap) && order_leap(&rules->sweep, leap).line > 0)
            term_push(store, pieces_beam(rules, here->at.offset, allowed,
                                         beam_direction(forwards(&rules->sweep, leap)), false));
    }
    for (position to; (to = *(*target)++).line >= 0;)
        term_push(store, term_in(store, ground_position(here, (position){here->at.line + to.line, to.offset}),
                                 allowed));
    term effect = term_join(store, TERM_AND, base);
    return term_join_two(store, TERM_OR,
                         term_not(store, term_in(store, ground_position(here, here->at), cause)), effect);
}

static term all_demands(grounding *here) {
    terms *store = &here->rules->store;
    const problem *question = here->rules->question;
    const position *target = here->rules->targets.at;
    uint32_t empty = set_of_one(store, 0),
             occupied = term_set_combine(store, SET_WITHOUT, store->all_symbols, empty);
    size_t base = term_base(store);
    for (uint32_t p = 0; p < question->pieces.count; p++) {
        const attack_list *attacks = &question->pieces.at[p].attacks;
        uint32_t own = set_of_one(store, p + 1);
        term_push(store, demand(here, attacks, false, &target, own, empty));
        term_push(store, demand(here, attacks, true, &target, occupied,
                                term_set_combine(store, SET_WITHOUT, store->all_symbols, own)));
    }
    return term_join(store, TERM_AND, base);
}

static bool list_all_targets(grounding *here) {
    residual_set *rules = here->rules;
    rules->targets.count = 0;
    for (size_t p = 0; p < rules->question->pieces.count; p++) {
        list_targets(here, &rules->question->pieces.at[p].attacks, false);
        list_targets(here, &rules->question->pieces.at[p].attacks, true);
    }
    return context_ok(rules->ctx);
}

/* Numbers the targets that are listed, or gives NO_ID if they are not to be remembered. */
static uint32_t number_targets(const grounding *here) {
    residual_set *rules = here->rules;
    bool remembered = rules->targets.count <= MOST_REMEMBERED_TARGETS;
    for (size_t k = 0; k < rules->targets.count; k++)
        remembered &= rules->targets.at[k].line <= here->nearby;
    return remembered ? intern_add(rules->ctx, &rules->demand_keys, (const uint32_t *)rules->targets.at,
                                   rules->targets.count * sizeof(position) / sizeof(uint32_t))
                      : NO_ID;
}

/* Where only the edges of the board stop a leap, a cell's offset and the lines left in reach decide its
 * targets. This key is shorter than any list of targets. */
static uint32_t number_place(const grounding *here) {
    residual_set *rules = here->rules;
    uint32_t key[] = {(uint32_t)here->at.offset,
                      (uint32_t)MIN(rules->sweep.lines - 1 - here->at.line, here->nearby)};
    return intern_add(rules->ctx, &rules->demand_keys, key, COUNT_OF(key));
}

/* Cells whose targets lie alike have the same demands, unless one is so far that it is named by its place. */
term pieces_demand(grounding *here) {
    residual_set *rules = here->rules;
    const problem *question = rules->question;
    bool blocked = false;
    if (!problem_blocked(rules->ctx, question, order_cell(&rules->sweep, here->at), &blocked) || blocked)
        return TERM_TRUE;
    bool by_place = rules->marks_blocked && !rules->sweep.lines_wrap && !rules->sweep.offsets_wrap &&
                    !question->neighbours;
    for (size_t p = 0; p < question->pieces.count; p++) {
        const attack_list *attacks = &question->pieces.at[p].attacks;
        for (size_t a = 0; a < attacks->count; a++) {
            attack leap = attacks->at[a];
            by_place &= !leap.slides;
            leap.slides = leap.slides && !shape_is_beam(&rules->sweep, leap);
            here->nearby = MAX(here->nearby, shape_attack_reach(&rules->sweep, leap));
        }
    }
    by_place &= here->nearby <= MOST_REMEMBERED_TARGETS;
    if (!by_place && !list_all_targets(here))
        return TERM_FALSE;
    uint32_t number = by_place ? number_place(here) : number_targets(here);
    if (number < rules->demands.count)
        return rules->demands.at[number];
    if (by_place && !list_all_targets(here))
        return TERM_FALSE;
    term whole = all_demands(here);
    if (number != NO_ID)
        (void)LIST_PUSH(rules->ctx, &rules->demands, whole);
    return whole;
}
