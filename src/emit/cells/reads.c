/* What the reads of a site stand for, as expressions of the state and of the cell being filled, and whether
 * their cells exist. */
#include "emit/cells/writer.h"

snippet sweep_symbol(sweep_writer *sweep, snippet choice) {
    snippet made = sweep->symbol;
    made.constant = false;
    made.text = sweep->ranged ? FILL(sweep->code, "($1 + $2)", choice.text, sweep->first.text)
                              : FILL(sweep->code, "$1[$2]", sweep->symbol_list, choice.text);
    return made;
}

snippet sweep_is_open(sweep_writer *sweep, const snippet *at) {
    return sweep->open
               ? snippet_of_sort(FILL(sweep->code, "($1[$2][$3] != 0)", sweep->open, at[0].text, at[1].text),
                                 SORT_TRUTH)
               : snippet_bool(true);
}

snippet sweep_old(sweep_writer *sweep, const scheme_part *part, int64_t age) {
    const part_writer *own = part_of(sweep, part);
    snippet made = own->kind;
    made.text = age <= part->depth ? sweep->slots[own->first_slot + (size_t)age - 1].name : "0";
    return made;
}

translation sweep_plain(sweep_writer *sweep, const scheme_turn *turn) {
    translation here = {.code = sweep->code};
    for (size_t k = 0; turn && turn->statement && turn->unrolled && k < turn->statement->loop_count; k++)
        here.loops[k] = snippet_integer(sweep->code, turn->loops[k]);
    return here;
}

static snippet round_the_ring(sweep_writer *sweep, snippet index) {
    program *code = sweep->code;
    snippet length = snippet_with(code, OP_MAX, sweep->size[0], 1);
    index = snippet_with(
        code, OP_ADD,
        snippet_operation(code, OP_REMAINDER, snippet_with(code, OP_SUBTRACT, index, 1), length), 1);
    index.limit = sweep->size[0].text;
    return index;
}

static snippet fixed_index(sweep_writer *sweep, const translation *here, const lowered *index) {
    snippet made = translate_as(here, index, SORT_NUMBER);
    bool wraps = sweep->code->model->wrap_rows && made.text != sweep->size[0].text &&
                 !(made.constant && made.least == 1);
    return wraps ? round_the_ring(sweep, made) : made;
}

snippet sweep_is_at(sweep_writer *sweep, const translation *here, const lowered *const *indices) {
    snippet found = snippet_bool(true);
    for (size_t along = 0; along < sweep_axes(sweep); along++)
        found = snippet_and(sweep->code, found,
                            snippet_operation(sweep->code, OP_EQUAL, sweep->at[along],
                                              fixed_index(sweep, here, indices[along])));
    return found;
}

snippet sweep_covers(sweep_writer *sweep, const scheme_turn *turn, const lowered *fold) {
    translation here = sweep_plain(sweep, turn);
    const cell_area *area = fold->area;
    snippet found = sweep_is_open(sweep, sweep->at);
    for (size_t along = 0; area->shape == AREA_RECTANGLE && along < sweep_axes(sweep); along++)
        found = snippet_and(
            sweep->code, found,
            snippet_within(sweep->code, sweep->at[along], translate(&here, area->first[along]),
                           area->uses & USES_ROW ? sweep->size[0] : translate(&here, area->last[along])));
    return found;
}

static snippet on_board(sweep_writer *sweep, const snippet *at) {
    snippet found = snippet_bool(true);
    for (size_t along = 0; along < sweep_axes(sweep); along++)
        found = snippet_and(
            sweep->code, found,
            snippet_within(sweep->code, at[along], snippet_integer(sweep->code, 1), sweep->size[along]));
    return snippet_and(sweep->code, found, sweep_is_open(sweep, at));
}

static void shift(const site_place *spot, cell offset, snippet *at) {
    at[0] = snippet_with(spot->here.code, OP_ADD, spot->here.row, offset.row);
    at[1] = snippet_with(spot->here.code, OP_ADD, spot->here.column, offset.column);
}

static snippet cell_exists(const site_place *spot, cell offset) {
    snippet at[AXES];
    shift(spot, offset, at);
    return spot->wrapped  ? snippet_bool(true)
           : spot->drifts ? on_board(spot->sweep, at)
                          : sweep_is_open(spot->sweep, at);
}

static snippet part_value(const site_place *spot, const scheme_part *part, int64_t offset) {
    int64_t age = spot->sweep->finishing ? 1 : part->kind == PART_KEPT ? 0 : spot->site->high[0] - offset;
    return age ? sweep_old(spot->sweep, part, age) : part_of(spot->sweep, part)->now;
}

/* The cell of a sequence that lies so far back. */
static snippet recent_cell(sweep_writer *sweep, snippet distance) {
    snippet found = sweep->symbol;
    for (int64_t age = 1; age <= sweep->plan->cells->depth; age++)
        found = snippet_choice(sweep->code, snippet_with(sweep->code, OP_EQUAL, distance, age),
                               sweep_old(sweep, sweep->plan->cells, age), found);
    return found;
}

static snippet ring_cell(sweep_writer *sweep, snippet index) {
    snippet found = recent_cell(sweep, snippet_operation(sweep->code, OP_SUBTRACT, sweep->size[0], index));
    for (size_t k = 0; k < sweep->plan->parts.count; k++) {
        const scheme_part *part = sweep->plan->parts.at[k];
        if (part->kind == PART_KEPT && !part->node)
            found = snippet_choice(sweep->code, snippet_with(sweep->code, OP_EQUAL, index, part->index),
                                   part_of(sweep, part)->now, found);
    }
    return found;
}

static snippet cell_value(const site_place *spot, cell offset) {
    sweep_writer *sweep = spot->sweep;
    program *code = sweep->code;
    snippet at[AXES], back[AXES];
    shift(spot, offset, at);
    if (spot->wrapped)
        return ring_cell(sweep, round_the_ring(sweep, at[0]));
    for (size_t along = 0; along < AXES; along++)
        back[along] =
            spot->drifts && spot->site->high[along]
                ? snippet_operation(code, OP_SUBTRACT, sweep->at[along], at[along])
                : snippet_integer(code, spot->site->high[along] - (along ? offset.column : offset.row));
    if (!sweep->board || (back[0].constant && back[1].constant && !back[0].least && !back[1].least))
        return recent_cell(sweep, back[0]);
    return sweep_symbol(sweep,
                        snippet_number(FILL(code, "earlier($1 * $2 + $3 * $4)", back[0].text,
                                            sweep->stride[0].text, back[1].text, sweep->stride[1].text)));
}

static snippet present(const site_place *spot, const scheme_read *read, size_t k) {
    bool may_lack = read->node->area->shape == AREA_AROUND || spot->sweep->open;
    return may_lack ? cell_exists(spot, read->cells.at[k]) : snippet_bool(true);
}

static snippet area_term(const site_place *spot, const scheme_read *read, size_t k) {
    program *code = spot->here.code;
    snippet term = cell_value(spot, read->cells.at[k]), fresh = snippet_bool(true);
    if (read->node->fold == FOLD_COUNT)
        return translate_member(&spot->here, &term, read->node->set);
    for (size_t other = 0; read->node->fold == FOLD_DISTINCT && other < k; other++)
        fresh = snippet_and(
            code, fresh,
            snippet_or(code, snippet_not(code, present(spot, read, other)),
                       snippet_operation(code, OP_UNEQUAL, term, cell_value(spot, read->cells.at[other]))));
    return read->node->fold == FOLD_DISTINCT ? fresh : snippet_as(code, term, SORT_NUMBER);
}

static snippet area_value(const site_place *spot, const scheme_read *read) {
    program *code = spot->here.code;
    const lowered *node = read->node;
    operation op = node->fold == FOLD_EXTREME   ? node->op
                   : node->fold == FOLD_PRODUCT ? OP_MULTIPLY
                   : node->fold == FOLD_XOR     ? OP_XOR
                                                : OP_ADD;
    snippet none = snippet_integer(code, op == OP_MIN   ? INT64_MAX
                                         : op == OP_MAX ? -INT64_MAX
                                                        : op == OP_MULTIPLY),
            made = none;
    if (node->fold == FOLD_EXTREME && !read->cells.count)
        program_refuse(code, node->where, "it has no cells");
    for (size_t k = 0; k < read->cells.count; k++) {
        snippet term = snippet_choice(code, present(spot, read, k), area_term(spot, read, k), none);
        made = k ? snippet_operation(code, op, made, term) : snippet_as(code, term, SORT_NUMBER);
    }
    if (node->fold == FOLD_EXTREME && spot->sweep->open) /* all the cells may be blocked */
        return snippet_number(FILL(code, "of_some($1)", made.text));
    return node->count
               ? snippet_operation(code, OP_REMAINDER, made, translate(&spot->here, node->operands[0]))
               : made;
}

snippet linear_scaled(const translation *here, const linear_term *term, snippet plain) {
    program *code = here->code;
    for (size_t k = 0; k < term->factor_count; k++)
        plain = snippet_operation(code, term->divides[k] ? OP_DIVIDE : OP_MULTIPLY,
                                  term->divides[k] ? snippet_as(code, plain, SORT_EXACT) : plain,
                                  translate(here, term->factors[k]));
    return term->negative ? snippet_operation(code, OP_SUBTRACT, snippet_integer(code, 0), plain) : plain;
}

snippet linear_sum(const translation *here, const term_list *terms) {
    snippet sum = snippet_integer(here->code, 0);
    for (size_t k = 0; k < terms->count; k++)
        sum = snippet_operation(here->code, OP_ADD, sum,
                                linear_scaled(here, &terms->at[k], translate(here, terms->at[k].node)));
    return sum;
}

/* With no cell, no step has reduced the part, and so none has found that its divisor is 0. */
static snippet check_divisor(sweep_writer *sweep, const scheme_part *part, snippet held) {
    const lowered *modulus = part->kind == PART_FOLD ? fold_modulus(part->node) : part->modulus;
    if (!modulus || !sweep->finishing)
        return held;
    translation here = sweep_plain(sweep, part->turn);
    snippet divisor = translate_as(&here, modulus, SORT_NUMBER);
    return snippet_may_be_zero(divisor) ? snippet_operation(sweep->code, OP_REMAINDER, held, divisor) : held;
}

static snippet supply(const translation *here, const lowered *node) {
    const site_place *spot = here->family;
    const scheme_read *read = site_find(spot->site, node);
    program *code = here->code;
    if (!read)
        return (snippet){0};
    if (read->kind == READ_NEAR)
        return cell_value(spot, (cell){read->offset[0], read->offset[1]});
    if (read->kind == READ_HERE)
        return spot->sweep->symbol;
    site_place inner = *spot;
    inner.here = *here;
    if (read->kind == READ_AREA)
        return area_value(&inner, read);
    snippet held = part_worth(spot->sweep, read->part, part_value(spot, read->part, read->offset[0]));
    held = check_divisor(spot->sweep, read->part, held);
    if (read->kind == READ_PART)
        return held;
    if (lowered_compares(node))
        return snippet_operation(code, read->op, held, linear_sum(here, &read->rest));
    held = snippet_operation(code, OP_ADD, held, linear_sum(here, &read->rest));
    return read->part->modulus && read->rest.count
               ? snippet_operation(code, OP_REMAINDER, held, translate(here, read->part->modulus))
               : held;
}

static snippet definition_exists(const site_place *spot, const scheme_part *part, snippet index) {
    program *code = spot->here.code;
    const definition_form *defined = &code->model->definitions.at[part->index];
    int64_t from = part_first_place(spot->sweep->plan, part);
    snippet found = snippet_with(code, OP_AT_LEAST, index, from);
    for (size_t k = 0; k < defined->fixed_count; k++)
        if (defined->fixed[k].index < from)
            found = snippet_or(code, found, snippet_with(code, OP_EQUAL, index, defined->fixed[k].index));
    return spot->sweep->finishing
               ? snippet_and(code, found, snippet_operation(code, OP_AT_MOST, index, spot->sweep->size[0]))
               : found;
}

/* A slice exists if it is empty, or lies on the board. */
static snippet slice_exists(const site_place *spot, const cell_area *area) {
    program *code = spot->here.code;
    snippet empty = snippet_bool(false), within = snippet_bool(true);
    for (size_t along = 0; area->shape == AREA_RECTANGLE && along < sweep_axes(spot->sweep); along++) {
        snippet first = translate(&spot->here, area->first[along]),
                last = translate(&spot->here, area->last[along]);
        empty = snippet_or(code, empty, snippet_operation(code, OP_GREATER, first, last));
        within = snippet_and(code, within, snippet_with(code, OP_AT_LEAST, first, 1));
        if (spot->sweep->finishing || spot->drifts)
            within = snippet_and(code, within,
                                 snippet_operation(code, OP_AT_MOST, last, spot->sweep->size[along]));
    }
    return snippet_or(code, within, empty);
}

static snippet read_exists(const site_place *spot, const scheme_read *read) {
    const lowered *node = read->node;
    snippet at[AXES] = {spot->sweep->at[0], spot->sweep->at[1]};
    if (read->kind == READ_NEAR || read->kind == READ_HERE)
        return cell_exists(spot, (cell){read->offset[0], read->offset[1]});
    if (read->kind == READ_AREA) {
        if (node->area->shape == AREA_AROUND || !read->cells.count || !spot->drifts || spot->wrapped)
            return snippet_bool(true);
        return slice_exists(spot, node->area);
    }
    if (node->kind == LOWERED_CARRIED)
        return definition_exists(
            spot, read->part->source ? read->part->source : read->part,
            spot->sweep->finishing ? translate(&spot->here, node->operands[0])
                                   : snippet_with(spot->here.code, OP_ADD, spot->here.row, read->offset[0]));
    if (node->kind != LOWERED_CELL)
        return node->area ? slice_exists(spot, node->area) : snippet_bool(true);
    for (size_t along = 0; along < sweep_axes(spot->sweep); along++)
        at[along] = fixed_index(spot->sweep, &spot->here, node->area->first[along]);
    at[0].limit = NULL; /* a ring may have no cell */
    return on_board(spot->sweep, at);
}

static snippet term_exists(const translation *here, const lowered_rule *inner) {
    const site_place *spot = here->family;
    snippet found = snippet_bool(true);
    for (size_t k = 0; k < spot->site->reads.count; k++)
        for (size_t own = 0; own < inner->read_count; own++)
            if (inner->reads[own] == spot->site->reads.at[k].node)
                found = snippet_and(here->code, found, read_exists(spot, &spot->site->reads.at[k]));
    return found;
}

snippet site_reads_exist(const site_place *spot) {
    snippet found = snippet_bool(true);
    for (size_t k = 0; k < spot->site->reads.count; k++)
        if (!spot->site->reads.at[k].optional)
            found = snippet_and(spot->here.code, found, read_exists(spot, &spot->site->reads.at[k]));
    return found;
}

void site_open(sweep_writer *sweep, const scheme_site *site, site_place *spot) {
    *spot = (site_place){sweep_plain(sweep, site->turn), sweep, .site = site};
    spot->here.supply = supply;
    spot->here.exists = term_exists;
    spot->here.family = spot;
    spot->here.row = sweep->at[0];
    spot->here.column = sweep->at[1];
}
