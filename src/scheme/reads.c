/* Finds what stands for each read of a rule: a cell nearby, or a part of the state. */
#include "scheme/deriver.h"

typedef struct {
    deriver *work;
    scheme_site *site;
    knowledge known;
    bool optional; /* inside a function over `for`s */
} visitor;

static void visit(visitor *self, const lowered *node, int must);

static void bind(visitor *self, scheme_read read) {
    read.optional |= self->optional;
    self->site->loose |= read.optional;
    (void)KEEP(self->work, &self->site->reads, read);
}

static bool is_near(int64_t offset) {
    return offset >= -LONGEST_REACH && offset <= LONGEST_REACH;
}

static bool offset_along(const visitor *self, const lowered *index, board_axis along, int64_t *offset) {
    const deriver *work = self->work;
    *offset = 0;
    if (along == AXIS_COLUMNS && !scheme_is_board(work->made))
        return true;
    if (work->fixed_place > 0 && known_integer(&self->known, index, offset) && is_near(*offset))
        return (*offset -= work->fixed_place), true;
    return known_offset(&self->known, index, NULL, along, offset) && is_near(*offset);
}

static bool offsets_of(const visitor *self, const lowered *const *indices, int64_t *offsets) {
    return offset_along(self, indices[AXIS_ROWS], AXIS_ROWS, &offsets[AXIS_ROWS]) &&
           offset_along(self, indices[AXIS_COLUMNS], AXIS_COLUMNS, &offsets[AXIS_COLUMNS]);
}

static bool varies(const visitor *self, const lowered *node) {
    return node && node->uses & USES_LOOP && (self->optional || !self->known.loops);
}

/* A prefix that ends past the last cell is never worked out, so it must stick out there, and not be empty. */
static bool sticks_out(const visitor *self, const cell_area *prefix, int64_t offset) {
    int64_t first;
    return known_integer(&self->known, prefix->first[AXIS_ROWS], &first) && first <= offset + 1;
}

/* Whether a fold can run along as the cells come. Sets *offset for a prefix. */
static bool runs_along(const visitor *self, const lowered *node, int64_t *offset) {
    const cell_area *area = node->area;
    bool at_end = self->site->when == SITE_END;
    *offset = 0;
    if (varies(self, node))
        return false;
    for (size_t k = 0; k < node->count; k++)
        if (node->operands[k]->uses & (BOTH_AXES | USES_CELLS))
            return false;
    if (node->set && node->set->uses & (BOTH_AXES | USES_CELLS))
        return false;
    if (!area || area->shape != AREA_RECTANGLE)
        return at_end && (!area || area->shape == AREA_WHOLE);
    if (at_end)
        return !self->work->model->wrap_rows;
    return !scheme_is_board(self->work->made) && area->spreads[AXIS_ROWS] == SPREAD_PREFIX &&
           !self->optional && (!self->work->model->wrap_rows || fold_starts_at_one(node)) &&
           offset_along(self, area->last[AXIS_ROWS], AXIS_ROWS, offset) &&
           (*offset <= 0 || sticks_out(self, area, *offset));
}

static bool adds_up(const visitor *self, const lowered *node, bool as_gain, int64_t *offset) {
    bool adds = node->kind == LOWERED_PLACES ||
                (node->kind == LOWERED_TRACKER && node->tracker == TRACK_MATCHES) ||
                (node->kind == LOWERED_FOLD &&
                 (node->fold == FOLD_COUNT || node->fold == FOLD_SUM ||
                  (as_gain && node->fold == FOLD_DIGITS && node->area->shape == AREA_WHOLE &&
                   !scheme_is_board(self->work->made))));
    return adds && runs_along(self, node, offset);
}

/* Moves the terms that add up along the cells, all to one offset, into `shares`. */
static void take_shares(visitor *self, term_list *terms, bool as_gain, share_list *shares, int64_t *offset) {
    size_t kept = 0;
    for (size_t k = 0; k < terms->count; k++) {
        const linear_term *term = &terms->at[k];
        int64_t own;
        bool takes = adds_up(self, term->node, as_gain, &own) && (!shares->count || own == *offset);
        for (size_t factor = 0; factor < term->factor_count; factor++)
            takes = takes &&
                    (as_gain || (!term->divides[factor] && term->factors[factor]->kind != LOWERED_APPLY &&
                                 !term->factors[factor]->exact)) &&
                    !varies(self, term->factors[factor]);
        if (takes && KEEP(self->work, shares, (scheme_share){*term, .turn = self->site->turn}))
            *offset = own;
        else
            terms->at[kept++] = *term;
    }
    terms->count = kept;
    for (size_t k = 0; k < shares->count; k++)
        self->site->skippable |=
            shares->at[k].term.node->area && shares->at[k].term.node->area->shape != AREA_WHOLE;
}

static void note_test(visitor *self, scheme_part *part, operation op, term_list bound, int must) {
    bool fixed = self->site->when == SITE_END || part->kind == PART_FOLD;
    for (size_t k = 0; k < bound.count; k++) {
        const linear_term *term = &bound.at[k];
        fixed = fixed && !(term->node->uses & ~(unsigned)USES_LOOP) && !varies(self, term->node) &&
                !term->node->exact;
        for (size_t factor = 0; factor < term->factor_count; factor++)
            fixed = fixed && !varies(self, term->factors[factor]);
    }
    part->untested |= !fixed;
    if (fixed)
        (void)KEEP(self->work, &part->tests,
                   (scheme_test){must < 0 ? comparison_negated(op) : op, bound, self->site,
                                 must && self->site->when == SITE_END});
}

/* A sum of totals is one part, and so is its remainder, or the difference of two that are compared. */
static bool visit_total(visitor *self, const lowered *node, int must) {
    deriver *work = self->work;
    bool compares = lowered_compares(node);
    const lowered *modulus = lowered_is_operation(node, OP_REMAINDER) ? node->operands[1] : NULL;
    if (modulus && (modulus->uses & ~(unsigned)USES_LOOP || varies(self, modulus)))
        return false;
    scheme_read read = {node, READ_TOTAL, .op = node->op};
    scheme_part wanted = {PART_TOTAL, .node = node, .modulus = modulus, .turn = self->site->turn};
    linear_split(work->ctx, &work->made->pool, modulus ? node->operands[0] : node, compares, &read.rest);
    take_shares(self, &read.rest, false, &wanted.shares, &read.offset[AXIS_ROWS]);
    if (!wanted.shares.count)
        return false;
    bool flips = compares && wanted.shares.at[0].term.negative;
    for (size_t k = 0; k < wanted.shares.count; k++)
        wanted.shares.at[k].term.negative ^= flips;
    for (size_t k = 0; k < read.rest.count; k++) {
        read.rest.at[k].negative ^= compares && !flips;
        visit(self, read.rest.at[k].node, 0);
    }
    read.op = flips ? comparison_mirrored(read.op) : read.op;
    read.part = derive_part(work, wanted);
    if (compares)
        note_test(self, read.part, read.op, read.rest, must);
    read.part->untested |= !compares;
    /* The part may be another site's, whose stretches this one does not name. */
    for (size_t k = 0; k < wanted.shares.count; k++)
        if (wanted.shares.at[k].term.node != node)
            bind(self, (scheme_read){wanted.shares.at[k].term.node, READ_NAMED,
                                     .offset = {read.offset[AXIS_ROWS]}});
    bind(self, read);
    return true;
}

static void visit_area(visitor *self, const lowered *node) {
    const cell_area *area = node->area;
    scheme_read read = {node, READ_AREA, .optional = area->shape == AREA_AROUND};
    int64_t first[AXES] = {0}, last[AXES] = {-1, -1};
    bool fits = self->site->when == SITE_EACH && !fold_traits_of(node->fold)->ordered &&
                !(node->fold == FOLD_EXTREME && read.optional) &&
                (read.optional ? !area->centre[0] && !self->work->model->wrap_rows
                               : area->shape == AREA_RECTANGLE && offsets_of(self, area->first, first) &&
                                     offsets_of(self, area->last, last));
    for (int64_t row = first[0]; fits && row <= last[0]; row++)
        for (int64_t column = first[1]; column <= last[1]; column++)
            (void)KEEP(self->work, &read.cells, (cell){row, column});
    for (size_t k = 0; fits && k < area->leap_count; k++) {
        cell at = {0};
        fits = !area->leaps[k].slides && known_integer(&self->known, area->leaps[k].offset[0], &at.row) &&
               known_integer(&self->known, area->leaps[k].offset[1], &at.column) && is_near(at.row) &&
               is_near(at.column);
        bool known = at.column && !scheme_is_board(self->work->made);
        for (size_t other = 0; other < read.cells.count; other++)
            known |= compare_cells(&read.cells.at[other], &at) == 0;
        (void)(known || KEEP(self->work, &read.cells, at));
    }
    if (!fits || read.cells.count > LONGEST_REACH)
        derive_refuse_reach(self->work, node->where);
    for (size_t k = 0; node->set && k < node->set->count; k++) {
        visit(self, node->set->items[k].first, 0);
        visit(self, node->set->items[k].last, 0);
    }
    for (size_t k = 0; k < node->count; k++)
        visit(self, node->operands[k], 0);
    bind(self, read);
}

/* A step that differs at a fixed place spoils the uniform stretch only near the ends. */
static void note_place(visitor *self, const lowered *index) {
    scheme *made = self->work->made;
    int64_t at;
    if (known_integer(&self->known, index, &at) && at >= 1 && at <= INT32_MAX)
        made->head = MAX(made->head, at);
    else if (known_offset(&self->known, index, lowered_of(made->model->rows), AXIS_ROWS, &at))
        made->tail = MAX(made->tail, 1 - at), made->head = MAX(made->head, at);
    else
        made->uniform = false;
}

/* A cell or a definition. */
static void visit_single(visitor *self, const lowered *node) {
    deriver *work = self->work;
    scheme_site *site = self->site;
    const lowered *indices[AXES] = {node->area ? node->area->first[0] : node->operands[0],
                                    node->area ? node->area->first[1] : NULL};
    scheme_read read = {.node = node, .kind = node->area ? READ_NEAR : READ_PART};
    if (!node->area)
        read.part =
            derive_part(work, (scheme_part){PART_DEFINITION, .node = node, .index = (int64_t)node->index});
    int64_t row = 0;
    if (site->when == SITE_CELL) {
        read.kind = READ_HERE;
        note_place(self, indices[0]);
    } else if (site->when == SITE_END || !offsets_of(self, indices, read.offset)) {
        bool first = !scheme_is_board(work->made) && node->area &&
                     known_integer(&self->known, indices[0], &row) && row == 1;
        if (node->uses & BOTH_AXES || varies(self, node) || self->optional ||
            (site->when != SITE_END && !first))
            derive_refuse_reach(work, node->where);
        note_place(self, indices[0]);
        read.kind = READ_PART;
        if (node->area || !lowered_same(indices[0], lowered_of(work->model->rows)))
            read.part =
                derive_part(work, (scheme_part){PART_KEPT, .node = first ? NULL : node, .turn = site->turn,
                                                .index = first, .source = read.part});
    }
    site->skippable = true;
    bind(self, read);
}

static void visit_running(visitor *self, const lowered *node, int must, const lowered *comparison) {
    deriver *work = self->work;
    scheme_read read = {.node = node, .kind = READ_PART};
    bool tracks = node->kind == LOWERED_TRACKER;
    if (!runs_along(self, node, &read.offset[AXIS_ROWS]) || node->kind == LOWERED_PLACES ||
        (tracks ? node->tracker == TRACK_CONNECT || (node->tracker == TRACK_WORDS && work->model->wrap_rows)
                : fold_traits_of(node->fold)->ordered &&
                      (scheme_is_board(work->made) ||
                       (node->fold == FOLD_COMPARISON && node->area->shape != AREA_WHOLE)))) {
        if (node->kind == LOWERED_FOLD)
            visit_area(self, node);
        else
            derive_refuse_reach(work, node->where);
        return;
    }
    read.part = derive_part(
        work, (scheme_part){tracks ? PART_TRACKER : PART_FOLD, .node = node, .turn = self->site->turn});
    self->site->skippable |= !tracks && node->area->shape != AREA_WHOLE;
    read.part->verdict = must && self->site->node == node ? must : read.part->verdict;
    read.part->untested |= !comparison;
    if (comparison) {
        bool left = comparison->operands[0] == node;
        term_list bound = {0};
        (void)KEEP(work, &bound, (linear_term){.node = comparison->operands[left]});
        note_test(self, read.part, left ? comparison->op : comparison_mirrored(comparison->op), bound, must);
    }
    bind(self, read);
}

static void visit_memo(visitor *self, const lowered *node) {
    deriver *work = self->work;
    scheme_part *part = derive_part(work, (scheme_part){PART_MEMO, .node = node});
    work->memo = NULL;
    int64_t outer = work->fixed_place;
    work->fixed_place = INSIDE_A_SUM;
    scheme_site *line = derive_site(work, node, NULL, 0);
    work->fixed_place = outer;
    if (line && KEEP(work, &part->lines, line))
        bind(self, (scheme_read){node, READ_PART, .offset = {line->high[AXIS_ROWS]}, .part = part});
}

static void visit_inside(visitor *self, const lowered *node, int must) {
    bool passes = (node->kind == LOWERED_AND && must > 0) || (node->kind == LOWERED_OR && must < 0);
    for (size_t k = 0; k < node->count; k++) {
        const lowered *operand = node->operands[k];
        if (lowered_compares(node) && operand->kind == LOWERED_FOLD &&
            (operand->fold == FOLD_EXTREME || operand->fold == FOLD_DISTINCT))
            visit_running(self, operand, must, node);
        else
            visit(self, operand, node->kind == LOWERED_NOT ? -must : passes * must);
    }
    for (size_t k = 0; node->set && k < node->set->count * node->set->width; k++) {
        visit(self, node->set->items[k].first, 0);
        visit(self, node->set->items[k].last, 0);
    }
    if (node->kind == LOWERED_OVER) {
        bool outer = self->optional;
        self->optional = true;
        visit(self, lowered_of(node->repeats->filter), 0);
        for (size_t k = 0; k < node->repeats->loop_count; k++) {
            visit(self, lowered_of(node->repeats->loops[k].first), 0);
            visit(self, lowered_of(node->repeats->loops[k].last), 0);
        }
        visit(self, node->inner->condition, 0);
        self->optional = outer;
    }
}

static void visit(visitor *self, const lowered *node, int must) {
    deriver *work = self->work;
    if (!node || !context_poll(work->ctx, "finding the states", -1))
        return;
    if (!(node->uses & USES_CELLS)) {
        work->made->uniform &= !(node->uses & BOTH_AXES);
        return;
    }
    if (node == work->memo)
        visit_memo(self, node);
    else if (node->kind == LOWERED_CELL || node->kind == LOWERED_CARRIED)
        visit_single(self, node);
    else if (node->kind == LOWERED_COMPARISON)
        derive_refuse_reach(work, node->where);
    else if (visit_total(self, node, must))
        return;
    else if (node->kind == LOWERED_FOLD || node->kind == LOWERED_TRACKER || node->kind == LOWERED_PLACES)
        visit_running(self, node, must, NULL);
    else
        visit_inside(self, node, must);
}

static scheme_site *open_site(visitor *self, deriver *work, const lowered *node, const scheme_turn *turn) {
    scheme_site wanted = {node, turn, SITE_END, .valued = true};
    *self = (visitor){work, arena_copy(work->ctx, &work->made->pool, &wanted, 1, sizeof wanted),
                      .known = derive_knowledge(work, turn)};
    return self->site && KEEP(work, &work->made->sites, self->site) ? self->site : NULL;
}

/* The one fixed cell that the rule reads, or NULL. */
static const cell_area *only_cell(const lowered_rule *stated) {
    for (size_t k = 0; k < stated->read_count; k++)
        if (stated->reads[k]->kind != LOWERED_CELL || !lowered_same(stated->reads[k], stated->reads[0]))
            return NULL;
    return stated->read_count ? stated->reads[0]->area : NULL;
}

scheme_site *derive_site(deriver *work, const lowered *node, const scheme_turn *turn, int must) {
    visitor self;
    scheme_site *site = open_site(&self, work, node, turn);
    if (!site)
        return NULL;
    unsigned axes = node->uses & BOTH_AXES;
    bool inner = work->fixed_place != 0;
    if (scheme_is_board(work->made) && axes && axes != BOTH_AXES)
        derive_refuse(work, node->where,
                      "on a board, a state follows only rules that use both i and j, or neither");
    site->forbidden = must < 0;
    site->inner = inner;
    site->at = axes || inner ? NULL : only_cell(node->rule);
    site->when = axes || inner ? SITE_EACH : site->at ? SITE_CELL : SITE_END;
    bool sure = !turn || (!turn->statement->filter && (turn->unrolled || !turn->statement->loop_count));
    visit(&self, node, sure ? must : 0);
    derive_reach(work, site);
    return site;
}

bool derive_gains(deriver *work, const lowered *node, const scheme_turn *turn, bool always) {
    scheme *made = work->made;
    visitor self;
    term_list terms = {0};
    int64_t offset = 0;
    if (!open_site(&self, work, node, turn))
        return false;
    linear_split(work->ctx, &made->pool, node, false, &terms);
    take_shares(&self, &terms, true, &made->gains, &offset);
    bool plain = made->gains.count && !self.site->skippable;
    for (size_t k = 0; k < terms.count; k++)
        plain = plain && !(terms.at[k].node->uses & USES_CELLS);
    if (!always && !plain) {
        made->gains.count = 0;
        return false;
    }
    derive_shares(work, &made->gains);
    for (size_t k = 0; k < made->gains.count; k++)
        bind(&self, (scheme_read){.node = made->gains.at[k].term.node, .kind = READ_NAMED});
    for (size_t k = 0; k < terms.count; k++)
        visit(&self, terms.at[k].node, 0);
    derive_reach(work, self.site);
    made->goal = self.site;
    made->finish = terms;
    return true;
}
