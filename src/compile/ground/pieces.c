/* Pieces as rules between two cells, stated at the earlier one, so that a state keeps only which later cells
 * are attacked. */
#include "compile/ground/grounding.h"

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

/* If the cell holds a symbol of `cause`, the later cells that it attacks, or that would attack it, hold one
 * of `allowed`. */
static term demand(grounding *here, const attack_list *attacks, bool reversed, uint32_t cause,
                   uint32_t allowed) {
    residual_set *rules = here->rules;
    terms *store = &rules->store;
    size_t base = term_base(store);
    rules->attacks.count = 0;
    for (size_t a = 0; a < attacks->count; a++) {
        attack leap = attacks->at[a];
        if (reversed)
            leap = (attack){saturate(-(int128)leap.down), saturate(-(int128)leap.right), leap.slides};
        if (!shape_is_beam(&rules->sweep, leap))
            (void)LIST_PUSH(rules->ctx, &rules->attacks, leap);
        else if (order_leap(&rules->sweep, leap).line > 0)
            term_push(store, pieces_beam(rules, here->at.offset, allowed,
                                         beam_direction(forwards(&rules->sweep, leap)), false));
    }
    problem_attacked(rules->ctx, rules->question, rules->attacks.at, rules->attacks.count,
                     order_cell(&rules->sweep, here->at), &rules->reached);
    for (size_t k = 0; k < rules->reached.count; k++) {
        position to = order_position(&rules->sweep, rules->reached.at[k]);
        if (!position_before(to, here->at))
            term_push(store, term_in(store, ground_position(here, to), allowed));
    }
    term effect = term_join(store, TERM_AND, base);
    return term_join_two(store, TERM_OR,
                         term_not(store, term_in(store, ground_position(here, here->at), cause)), effect);
}

term pieces_demand(grounding *here) {
    residual_set *rules = here->rules;
    terms *store = &rules->store;
    const problem *question = rules->question;
    bool blocked = false;
    if (!problem_blocked(rules->ctx, question, order_cell(&rules->sweep, here->at), &blocked) || blocked)
        return TERM_TRUE;
    for (size_t p = 0; p < question->pieces.count; p++)
        for (size_t a = 0; a < question->pieces.at[p].attacks.count; a++) {
            attack leap = question->pieces.at[p].attacks.at[a];
            leap.slides &= !shape_is_beam(&rules->sweep, leap);
            here->nearby = MAX(here->nearby, shape_attack_reach(&rules->sweep, leap));
        }
    uint32_t empty = set_of_one(store, 0),
             occupied = term_set_combine(store, SET_WITHOUT, store->all_symbols, empty);
    size_t base = term_base(store);
    for (uint32_t p = 0; p < question->pieces.count; p++) {
        const attack_list *attacks = &question->pieces.at[p].attacks;
        uint32_t own = set_of_one(store, p + 1);
        term_push(store, demand(here, attacks, false, own, empty));
        term_push(store, demand(here, attacks, true, occupied,
                                term_set_combine(store, SET_WITHOUT, store->all_symbols, own)));
    }
    return term_join(store, TERM_AND, base);
}
