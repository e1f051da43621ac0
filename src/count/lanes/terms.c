/* An expression is read twice. The first reading finds the cells that it names, and so its anchor: the place
 * where it is due. The second names the cells by their distances from there. */
#include "count/lanes/terms.h"

#include <stdlib.h>

enum { LONGEST_NUMBER = 1 << 22 }; /* each digit has its power in a table */

/* How the reads of an expression lie along one axis. */
typedef struct {
    bool runs; /* it is worked out for each index from first to last, and its reads move with that */
    int64_t first, last;
    int64_t least, most; /* of the reads: their distances from the index, or their places */
    int64_t anchor;      /* likewise */
    column_id index;
} reach;

/* An integer, or one half of a fraction. */
typedef enum { WHOLE, TOP, BOTTOM } value_part;

typedef struct {
    term_reader *reader;
    reach along[AXES];
    bool anchored, reads_carried;
    value_part part;
    column_id missing; /* whether a read names what is blocked, or is not defined */
} reading;

static column_id number(const term_reader *reader, int64_t constant) {
    return column_constant(reader->columns, constant);
}

static int64_t size_along(const term_reader *reader, board_axis along) {
    return along == AXIS_ROWS ? reader->question->rows : reader->question->columns;
}

static bool has_blocked_cells(const term_reader *reader) {
    return reader->question->model->blocked.count > 0;
}

static bool locate(const column_scope *names, const lowered *index, board_axis along, int64_t *at) {
    reading *self = names->job;
    const reach *own = &self->along[along];
    column_set *set = self->reader->columns;
    column_id id = column_of(set, index, names);
    return own->runs ? column_is_shifted(set, id, own->index, at)
                     : column_is_integer(set, id, at) && *at >= 1 && *at <= size_along(self->reader, along);
}

static column_id must_exist(reading *self, column_id read) {
    column_set *set = self->reader->columns;
    self->missing = column_or(set, self->missing, column_is_missing(set, read));
    return read;
}

static column_id cell_at(reading *self, const int64_t at[AXES]) {
    term_reader *reader = self->reader;
    for (board_axis along = 0; along < AXES; along++) {
        self->along[along].least = MIN(self->along[along].least, at[along]);
        self->along[along].most = MAX(self->along[along].most, at[along]);
    }
    if (!self->anchored)
        return column_variable(reader->columns, FIRST_CELL);
    position back =
        order_leap(&reader->sweep, (attack){self->along[AXIS_ROWS].anchor - at[AXIS_ROWS],
                                            self->along[AXIS_COLUMNS].anchor - at[AXIS_COLUMNS], false});
    int64_t distance = back.line * reader->sweep.width + back.offset;
    if (distance < 0 || distance >= LONGEST_WINDOW)
        return NO_ID;
    column_id symbol = column_variable(reader->columns, FIRST_CELL + (unsigned)distance);
    return has_blocked_cells(reader) ? must_exist(self, symbol) : symbol;
}

/* What a fold makes of one cell. */
static column_id share_of(column_set *set, const lowered *fold, column_id symbol, const column_scope *names) {
    return fold->set ? column_member(set, symbol, fold->set, names)
                     : column_apply(set, OP_ADD, symbol, column_constant(set, 0));
}

static bool is_running_sum(const lowered *node) {
    return node->kind == LOWERED_FOLD && fold_traits_of(node->fold)->adds;
}

/* A cell, or a fold over a small rectangle, which is spelled out. */
static column_id read_area(const column_scope *names, const lowered *node) {
    reading *self = names->job;
    column_set *set = self->reader->columns;
    int64_t first[AXES], last[AXES], at[AXES];
    for (board_axis along = 0; along < AXES; along++)
        if (node->area->shape != AREA_RECTANGLE ||
            !locate(names, node->area->first[along], along, &first[along]) ||
            !locate(names, node->area->last[along], along, &last[along]) || last[along] < first[along] ||
            last[along] - first[along] >= LONGEST_WINDOW)
            return NO_ID;
    if (node->kind == LOWERED_CELL)
        return cell_at(self, first);
    if (has_blocked_cells(self->reader) || !(is_running_sum(node) || node->fold == FOLD_EXTREME))
        return NO_ID;
    column_id whole = NO_ID;
    bool begun = false;
    for (at[0] = first[0]; at[0] <= last[0]; at[0]++)
        for (at[1] = first[1]; at[1] <= last[1]; at[1]++, begun = true) {
            column_id share = share_of(set, node, cell_at(self, at), names);
            whole = begun ? column_apply(set, is_running_sum(node) ? OP_ADD : node->op, whole, share) : share;
        }
    return whole;
}

static column_id value_of_definition(term_reader *reader, size_t definition);

static column_id register_of(term_reader *reader, size_t definition, int64_t back) {
    if (back <= 0 || back > MOST_REGISTERS)
        return back ? NO_ID : value_of_definition(reader, definition);
    size_t r = 0;
    while (r < reader->register_count &&
           (reader->registers[r].definition != definition || reader->registers[r].back != back))
        r++;
    if (r == MOST_REGISTERS)
        return NO_ID;
    if (r == reader->register_count)
        reader->registers[reader->register_count++] =
            (carried_register){definition, back, COLUMN_MISSING, .next = NO_ID};
    return column_variable(reader->columns, FIRST_REGISTER + (unsigned)r);
}

/* A definition may exist before the first cell, so one that lies behind the index does not move the anchor.
 */
static column_id read_carried(const column_scope *names, const lowered *node) {
    reading *self = names->job;
    reach *own = &self->along[AXIS_ROWS];
    int64_t at;
    if (!self->reader->carries || !locate(names, node->operands[0], AXIS_ROWS, &at))
        return NO_ID;
    self->reads_carried = true;
    own->most = MAX(own->most, MAX(at, 0));
    return self->anchored ? must_exist(self, register_of(self->reader, node->index, own->anchor - at))
                          : column_variable(self->reader->columns, FIRST_CELL);
}

/* The number of the sum's register, or MOST_REGISTERS. Under a modulus a large share is taken for a fault, so
 * that the sum itself cannot overflow unseen. */
static size_t register_of_sum(term_reader *reader, column_id share, int64_t modulus, bool may_add) {
    column_set *set = reader->columns;
    size_t r = 0;
    while (r < reader->register_count &&
           (reader->registers[r].definition != SIZE_MAX || reader->registers[r].share != share ||
            reader->registers[r].modulus != modulus))
        r++;
    if (r < reader->register_count || r == MOST_REGISTERS || !may_add)
        return r < reader->register_count ? r : MOST_REGISTERS;
    column_id next = column_apply(set, OP_ADD, column_variable(set, FIRST_REGISTER + (unsigned)r), share);
    if (modulus)
        next = column_if(
            set,
            column_apply(set, OP_AT_MOST, column_apply(set, OP_ABS, share, share), number(reader, INT32_MAX)),
            column_apply(set, OP_REMAINDER, next, number(reader, modulus)), number(reader, COLUMN_FAULT));
    if (next == NO_ID)
        return MOST_REGISTERS;
    reader->registers[reader->register_count++] = (carried_register){SIZE_MAX, 1, 0, next, share, modulus};
    return r;
}

/* A sum from the first cell up to a moving one, or its remainder. Outside a place, a sum over all the cells
 * is read too, if a register follows it anyway. */
static column_id read_prefix(const column_scope *names, const lowered *node) {
    reading *self = names->job;
    term_reader *reader = self->reader;
    column_set *set = reader->columns;
    reach *own = &self->along[AXIS_ROWS];
    const lowered *fold = lowered_is_operation(node, OP_REMAINDER) ? node->operands[0] : node;
    int64_t modulus = 0, first = 1, at = reader->question->rows;
    if (!is_running_sum(fold) || (fold->set && fold->set->uses & (USES_CELLS | BOTH_AXES)) ||
        (fold != node &&
         (node->operands[1]->uses & USES_CELLS ||
          !column_is_integer(set, column_of(set, node->operands[1], names), &modulus) || modulus < 1)))
        return NO_ID;
    const cell_area *area = fold->area;
    if (own->runs ? area->shape != AREA_RECTANGLE ||
                        !column_is_integer(set, column_of(set, area->first[AXIS_ROWS], names), &first) ||
                        first != 1 || !locate(names, area->last[AXIS_ROWS], AXIS_ROWS, &at)
                  : area->shape != AREA_WHOLE)
        return NO_ID;
    column_id symbol = column_variable(set, FIRST_CELL), share = share_of(set, fold, symbol, names);
    size_t r = share == NO_ID || column_variables(set, share) & VARIABLE_BITS(0, AXES)
                   ? MOST_REGISTERS
                   : register_of_sum(reader, share, modulus, own->runs);
    if (r == MOST_REGISTERS)
        return NO_ID;
    self->reads_carried = true;
    own->most = MAX(own->most, MAX(at, 0));
    return !self->anchored || own->anchor == at ? reader->registers[r].next
           : own->anchor == at + 1              ? column_variable(set, FIRST_REGISTER + (unsigned)r)
                                                : NO_ID;
}

static bool read_nearby(const column_scope *names, const lowered *node, column_id *found) {
    const reading *self = names->job;
    if (self->reader->follows_prefixes && (*found = read_prefix(names, node)) != NO_ID)
        return true;
    if (node->area)
        *found = read_area(names, node);
    else if (node->kind == LOWERED_CARRIED)
        *found = read_carried(names, node);
    return node->area || node->kind == LOWERED_CARRIED;
}

/* Whether the sweep stands from first to last along the axis, and `rest` holds. */
static column_id stands_within(const term_reader *reader, board_axis along, int64_t first, int64_t last,
                               column_id rest) {
    column_set *set = reader->columns;
    column_id here = column_variable(set, along);
    if (first > 1)
        rest = column_and(set, column_apply(set, OP_AT_LEAST, here, number(reader, first)), rest);
    if (last < size_along(reader, along))
        rest = column_and(set, column_apply(set, OP_AT_MOST, here, number(reader, last)), rest);
    return rest;
}

static reading reading_over(term_reader *reader, unsigned indices) {
    reading self = {reader, .missing = number(reader, 0)};
    for (board_axis along = 0; along < AXES; along++)
        self.along[along] = (reach){indices & axis_flag(along),
                                    1,
                                    size_along(reader, along),
                                    INT64_MAX,
                                    INT64_MIN,
                                    .index = column_variable(reader->columns, along)};
    return self;
}

/* The rows' index is a `for` variable if the scope comes with one. */
static column_scope scope_of(reading *self, column_scope names) {
    if (names.next_loop != NO_ID)
        names.next_loop = self->along[AXIS_ROWS].index;
    else
        for (board_axis along = 0; along < AXES; along++)
            names.index[along] = self->along[along].index;
    names.read = read_nearby;
    names.job = self;
    return names;
}

static column_id part_of(const reading *self, const lowered *node, const column_scope *names) {
    if (self->part == WHOLE)
        return column_of(self->reader->columns, node, names);
    column_fraction read = column_fraction_of(self->reader->columns, node, names);
    return self->part == TOP ? read.top : read.bottom;
}

static bool survey(reading *self, const lowered *node, column_scope names) {
    const model *parsed = self->reader->question->model;
    names = scope_of(self, names);
    bool ok = part_of(self, node, &names) != NO_ID;
    for (board_axis along = 0; along < AXES; along++) {
        reach *own = &self->along[along];
        own->anchor = own->most == INT64_MIN ? !own->runs : own->most;
        own->least = MIN(own->least, own->anchor);
        bool leaves = own->runs && (own->first + own->least < 1 ||
                                    own->last + own->anchor > size_along(self->reader, along));
        ok &= !leaves || !(along == AXIS_ROWS ? parsed->wrap_rows : parsed->wrap_columns);
    }
    return ok;
}

/* Its value where it is due, `skipped` where it names what is missing, and `elsewhere` at other cells. */
static column_id anchor(reading *self, const lowered *node, column_scope names, int64_t skipped,
                        int64_t elsewhere) {
    term_reader *reader = self->reader;
    column_set *set = reader->columns;
    column_id due = number(reader, 1);
    for (board_axis along = 0; along < AXES; along++) {
        reach *own = &self->along[along];
        int64_t first = own->runs ? MAX(own->first, 1 - own->least) : 0, last = own->runs ? own->last : 0;
        due = stands_within(reader, along, first + own->anchor, last + own->anchor, due);
        if (own->anchor)
            own->index = column_apply(set, OP_SUBTRACT, own->index, number(reader, own->anchor));
    }
    self->anchored = true;
    names = scope_of(self, names);
    column_id held = part_of(self, node, &names);
    reader->varies |=
        held != NO_ID &&
        column_variables(set, held) & (VARIABLE_BITS(0, AXES) | (reader->registers_vary ? REGISTER_BITS : 0));
    return column_if(set, due, column_if(set, self->missing, number(reader, skipped), held),
                     number(reader, elsewhere));
}

static column_id term_of_places(term_reader *reader, const lowered_rule *placed, column_scope names,
                                int64_t skipped, value_part part) {
    reading self = reading_over(reader, placed->indices);
    self.part = part;
    for (board_axis along = 0; along < AXES; along++)
        self.along[along].runs &= size_along(reader, along) > 1 || placed->condition->uses & axis_flag(along);
    return survey(&self, placed->condition, names) ? anchor(&self, placed->condition, names, skipped, skipped)
                                                   : NO_ID;
}

column_id term_of_rule(term_reader *reader, const rule *stated) {
    bool forbidden = stated->form->forbidden;
    column_id held =
        term_of_places(reader, rule_lowered(stated->form), outer_scope(stated), !forbidden, WHOLE);
    return forbidden ? column_not(reader->columns, held)
                     : column_and(reader->columns, number(reader, 1), held);
}

column_fraction term_of_fraction(term_reader *reader, const lowered_rule *placed, column_scope names,
                                 int64_t skipped) {
    column_id top = term_of_places(reader, placed, names, skipped, TOP),
              bottom = term_of_places(reader, placed, names, 1, BOTTOM);
    return (column_fraction){bottom == NO_ID ? NO_ID : top, bottom};
}

/* A sum over one `for`, whose terms all come due on the board. */
static column_id term_of_repeats(term_reader *reader, const lowered *node, column_scope names) {
    column_set *set = reader->columns;
    const statement *repeated = node->repeats;
    reading self = reading_over(reader, USES_ROW);
    reach *own = &self.along[AXIS_ROWS];
    if (repeated->loop_count != 1 || repeated->first_slot != names.loop_count ||
        !column_is_integer(set, column_of(set, lowered_of(repeated->loops[0].first), &names), &own->first) ||
        !column_is_integer(set, column_of(set, lowered_of(repeated->loops[0].last), &names), &own->last) ||
        llabs(own->first) > INT32_MAX || llabs(own->last) > INT32_MAX)
        return NO_ID;
    names.next_loop = own->index;
    if (!survey(&self, node->inner->condition, names) || own->first + own->least < 1 ||
        own->last + own->anchor > reader->question->rows)
        return NO_ID;
    column_id term = anchor(&self, node->inner->condition, names, 0, 0), zero = number(reader, 0);
    if (!repeated->filter)
        return term;
    names.next_loop = own->index;
    column_id chosen = stands_within(reader, AXIS_ROWS, own->first + own->anchor, own->last + own->anchor,
                                     column_of(set, lowered_of(repeated->filter), &names));
    return column_if(set, chosen, term, zero);
}

static column_id term_of_fold(term_reader *reader, const lowered *fold, column_scope names) {
    column_set *set = reader->columns;
    column_id symbol = column_variable(set, FIRST_CELL), counted = number(reader, 1);
    if (fold->area->shape == AREA_AROUND)
        return NO_ID;
    if (has_blocked_cells(reader))
        counted = column_not(set, column_is_missing(set, symbol));
    for (board_axis along = 0; fold->area->shape == AREA_RECTANGLE && along < AXES; along++) {
        int64_t first, last;
        if (!column_is_integer(set, column_of(set, fold->area->first[along], &names), &first) ||
            !column_is_integer(set, column_of(set, fold->area->last[along], &names), &last) || first < 1 ||
            last > size_along(reader, along))
            return NO_ID;
        counted = stands_within(reader, along, first, last, counted);
    }
    return column_if(set, counted, share_of(set, fold, symbol, &names), number(reader, 0));
}

column_id term_of_summand(term_reader *reader, const lowered *node, const column_scope *names) {
    column_scope plain = {{NO_ID, NO_ID}, names->loops, names->loop_count, .next_loop = NO_ID};
    if (is_running_sum(node))
        return term_of_fold(reader, node, plain);
    if (node->kind == LOWERED_OVER && node->over == OVER_SUM)
        return term_of_repeats(reader, node, plain);
    if (node->kind == LOWERED_PLACES) {
        column_id term = term_of_places(reader, node->inner, plain, 0, WHOLE);
        return node->inner->valued ? term : column_and(reader->columns, number(reader, 1), term);
    }
    reading self = reading_over(reader, 0);
    return survey(&self, node, plain) ? anchor(&self, node, plain, COLUMN_FAULT, 0) : NO_ID;
}

column_id term_of_digit(term_reader *reader, const lowered *node, const column_scope *names,
                        int64_t *modulus) {
    column_set *set = reader->columns;
    int64_t base, cells = reader->question->rows;
    if (node->kind != LOWERED_FOLD || node->fold != FOLD_REMAINDER || node->area->shape != AREA_WHOLE ||
        reader->question->columns != 1 || has_blocked_cells(reader) || cells > LONGEST_NUMBER ||
        (node->operands[0]->uses | node->operands[1]->uses) & USES_CELLS ||
        !column_is_integer(set, column_of(set, node->operands[0], names), &base) ||
        !column_is_integer(set, column_of(set, node->operands[1], names), modulus) || base < 0 ||
        *modulus < 1 || *modulus > INT32_MAX)
        return NO_ID;
    column_id later = column_apply(set, OP_SUBTRACT, number(reader, cells), column_variable(set, AXIS_ROWS));
    return column_apply(set, OP_MULTIPLY, column_variable(set, FIRST_CELL),
                        column_power(set, (uint64_t)base, later, (size_t)cells, (uint64_t)*modulus));
}

/* A line that is due at its own place: the general one, or else the fixed one for this place. */
static column_id value_of_line(term_reader *reader, const expr *line, bool general, int64_t place_index) {
    reading self = reading_over(reader, general ? USES_ROW : 0);
    if (!survey(&self, lowered_of(line), outer_scope(NULL)) || (!general && self.reads_carried))
        return NO_ID;
    self.along[AXIS_ROWS].anchor = place_index;
    return anchor(&self, lowered_of(line), outer_scope(NULL), COLUMN_MISSING, COLUMN_MISSING);
}

static column_id value_of_definition(term_reader *reader, size_t definition) {
    if (reader->begun[definition])
        return reader->defined[definition];
    reader->begun[definition] = true;
    reader->defined[definition] = NO_ID;
    column_set *set = reader->columns;
    const definition_form *form = &reader->question->model->definitions.at[definition];
    column_id held = form->general ? value_of_line(reader, form->general, true, 0) : NO_ID;
    for (const fixed_line *line = form->fixed; line && line < form->fixed + form->fixed_count; line++)
        if (line->index > reader->question->rows ||
            (line->index < 1 && lowered_of(line->value)->uses & USES_CELLS))
            held = NO_ID;
        else if (line->index >= 1)
            held =
                column_if(set, stands_within(reader, AXIS_ROWS, line->index, line->index, number(reader, 1)),
                          value_of_line(reader, line->value, false, line->index), held);
    return reader->defined[definition] = held;
}

bool terms_open(ways_context *ctx, term_reader *reader, const problem *question, order sweep) {
    size_t definitions = question->model->definitions.count;
    *reader = (term_reader){question, sweep, .columns = columns_new(ctx, question)};
    reader->carries = reader->columns && definitions <= MOST_REGISTERS && !has_blocked_cells(reader);
    for (size_t k = 0; reader->carries && k < definitions; k++)
        reader->carries = value_of_definition(reader, k) != NO_ID;
    reader->registers_vary = reader->varies;
    return context_ok(ctx);
}

bool terms_finish(term_reader *reader) {
    const column_scope names = outer_scope(NULL);
    bool ok = true;
    for (size_t r = 0; reader->carries && ok && r < reader->register_count; r++) {
        carried_register *own = &reader->registers[r];
        if (own->definition == SIZE_MAX)
            continue;
        const definition_form *form = &reader->question->model->definitions.at[own->definition];
        column_id start =
            definition_is_fixed(form, 1 - own->back)
                ? column_of(reader->columns, lowered_of(definition_line(form, 1 - own->back)), &names)
                : number(reader, COLUMN_MISSING);
        own->next = register_of(reader, own->definition, own->back - 1);
        ok = own->next != NO_ID && start != NO_ID;
        own->start = ok ? column_evaluate(reader->columns, start, 1).at[0] : 0;
    }
    return ok;
}
