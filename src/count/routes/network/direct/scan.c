#include "count/routes/network/direct/scan.h"

#include <stdlib.h>
#include <string.h>

/* A block takes in several lines that are narrower than this. */
enum { NARROW_LINE = 64, SPARE_PLACES = 1 << 12, BLOCKS_BETWEEN_POLLS = 1 << 8, MOST_MOVES = 1 << 11 };

static column_id number(const map_scan *self, int64_t constant) {
    return column_constant(self->at->columns, constant);
}

static column_id column_at(const map_scan *self, site_expression asked, column_scope names) {
    names.loops = asked.loops;
    names.loop_count = asked.loop_count;
    return column_of(self->at->columns, asked.node, &names);
}

static column_id place_column(const map_scan *self, const move *origin, column_scope names) {
    column_set *set = self->at->columns;
    const place *from = &origin->form->from;
    column_id holds = number(self, from->kind == PLACE_ANYWHERE);
    if (from->kind == PLACE_WHERE)
        return column_and(set, number(self, 1),
                          column_at(self, move_expression(origin, from->condition), names));
    if (from->kind == PLACE_AT)
        return column_and(set,
                          column_apply(set, OP_EQUAL, names.index[AXIS_ROWS],
                                       column_at(self, move_expression(origin, from->row), names)),
                          column_apply(set, OP_EQUAL, names.index[AXIS_COLUMNS],
                                       column_at(self, move_expression(origin, from->column), names)));
    for (size_t k = 0; from->kind == PLACE_ON && k < from->characters.count; k++)
        holds = column_apply(
            set, OP_MAX, holds,
            column_apply(set, OP_EQUAL,
                         column_element(set, self->question->model->map, names.index[AXIS_ROWS],
                                        names.index[AXIS_COLUMNS]),
                         number(self, column_encode(value_of_character(from->characters.codes[k])))));
    return holds;
}

static scan_price price_columns(const map_scan *self, column_id allowed, bool on_moves, column_scope names) {
    column_set *set = self->at->columns;
    const part_list *rules = &self->totals->rules.along, *priced = self->priced;
    column_id sum = number(self, 0);
    for (const route_part *check = rules->at; check < LIST_END(rules); check++) {
        column_id holds =
            part_is_on_moves(check) == on_moves ? column_at(self, check->expression, names) : NO_ID;
        if (part_is_on_moves(check) == on_moves)
            allowed = column_and(set, allowed, check->factor == TERM_TRUE ? holds : column_not(set, holds));
    }
    for (const route_part *part = priced->at; part < LIST_END(priced); part++) {
        term_node factor = term_open(&self->totals->store, part->factor);
        if (part_is_on_moves(part) != on_moves)
            continue;
        column_id own = factor.kind == TERM_INTEGER ? column_at(self, part->expression, names) : NO_ID;
        own = part->counts ? column_and(set, number(self, 1), own) : own;
        own = factor.a == 1 ? own
                            : column_apply(set, OP_MULTIPLY, own,
                                           number(self, column_encode(value_of_integer(factor.a))));
        sum = sum == number(self, 0) ? own : column_apply(set, OP_ADD, sum, own);
    }
    column_id fits = column_apply(set, OP_MIN,
                                  column_apply(set, OP_AT_MOST, sum, number(self, self->largest_price)),
                                  column_apply(set, OP_AT_LEAST, sum, number(self, -self->largest_price))),
              never = number(self, WORDS_UNREACHED);
    return (scan_price){
        sum, column_if(set, allowed, sum, never),
        column_if(set, allowed, column_if(set, fits, sum, number(self, COLUMN_FAULT)), never)};
}

static bool is_known(scan_price price) {
    return price.plain != NO_ID && price.checked != NO_ID;
}

/* Whether the check would change no lane. One that has faulted, as beyond a short row, stays so. */
static bool needs_no_check(const map_scan *self, const column_values *sum) {
    const int64_t lowest = -self->largest_price;
    bool fits = sum->most <= self->largest_price;
    for (size_t k = 0; fits && sum->least < lowest && k < self->count; k++)
        fits = column_lane(sum, k) >= lowest || column_lane(sum, k) == COLUMN_FAULT;
    return fits;
}

column_values scan_prices(const map_scan *self, const scan_price *price) {
    column_values sum = column_evaluate(self->at->columns, price->sum, self->count);
    column_id wanted = needs_no_check(self, &sum) ? price->plain : price->checked;
    return wanted == price->sum ? sum : column_evaluate(self->at->columns, wanted, self->count);
}

/* The cell that a move leaves to get here. Where that is off the map it is not reached, and the nearest
 * stands in. */
static column_scope scope_before(const map_scan *self, const scan_move *taken) {
    column_set *set = self->at->columns;
    column_scope names = sites_scope(self->at, (site_expression){0});
    const int64_t offsets[AXES] = {taken->down, taken->right},
                  sizes[AXES] = {self->question->rows, self->question->columns};
    for (board_axis along = 0; along < AXES; along++) {
        int64_t offset = offsets[along];
        names.step[along] = number(self, offset);
        if (offset)
            names.index[along] =
                column_apply(set, OP_SUBTRACT,
                             column_apply(set, offset > 0 ? OP_MAX : OP_MIN, names.index[along],
                                          number(self, offset + (offset > 0 ? 1 : sizes[along]))),
                             number(self, offset));
    }
    return names;
}

static bool add_move(map_scan *self, const move *origin) {
    column_set *set = self->at->columns;
    column_scope names = sites_scope(self->at, (site_expression){0});
    names.step[0] = column_at(self, move_expression(origin, origin->form->down), names);
    names.step[1] = column_at(self, move_expression(origin, origin->form->right), names);
    scan_move own = {0};
    if (origin->form->slides)
        return false;
    if (!column_is_integer(set, names.step[0], &own.down) ||
        !column_is_integer(set, names.step[1], &own.right))
        return LIST_PUSH(self->ctx, &self->pushes,
                         (scan_push){place_column(self, origin, names), names.step[0], names.step[1], {0}});
    if ((!own.down && !own.right) || llabs(own.down) >= self->question->rows ||
        llabs(own.right) >= self->question->columns)
        return true;
    own.allowed = place_column(self, origin, scope_before(self, &own));
    for (scan_move *other = self->moves.at; other < LIST_END(&self->moves); other++)
        if (other->down == own.down && other->right == own.right) {
            other->allowed = column_apply(set, OP_MAX, other->allowed, own.allowed);
            return true;
        }
    return LIST_PUSH(self->ctx, &self->moves, own);
}

static bool all_lead_onwards(const map_scan *self, bool by_columns) {
    bool onwards = true;
    for (size_t k = 0; k < self->moves.count; k++) {
        cell offset = {self->moves.at[k].down, self->moves.at[k].right};
        onwards &= cell_before((cell){0, 0}, by_columns ? (cell){offset.column, offset.row} : offset);
    }
    return onwards;
}

static int compare_distances(const void *left, const void *right) {
    size_t a = ((const scan_move *)left)->distance, b = ((const scan_move *)right)->distance;
    return (a < b) - (a > b);
}

static bool lay_out(map_scan *self) {
    const problem *question = self->question;
    bool in_order = self->plane_count > 0;
    self->by_columns =
        question->columns == 1 || (in_order && !all_lead_onwards(self, false) && !self->pushes.count);
    self->lines = (size_t)(self->by_columns ? question->columns : question->rows);
    self->stride = self->width = (size_t)(self->by_columns ? question->rows : question->columns);
    bool goes_back = self->pushes.count || !in_order;
    for (size_t k = 0; k < self->moves.count; k++) {
        int64_t offset = self->by_columns ? self->moves.at[k].down : self->moves.at[k].right;
        self->stride =
            self->lines > 1 ? MAX(self->stride, self->width + (size_t)llabs(offset)) : self->stride;
        goes_back |= offset < 0;
    }
    self->longest =
        goes_back ? (double)self->lines * (double)self->width : (double)(self->lines + self->width);
    for (scan_move *own = self->moves.at; own < LIST_END(&self->moves); own++) {
        own->distance = self->by_columns ? (size_t)own->right * self->stride + (size_t)own->down
                                         : (size_t)own->down * self->stride + (size_t)own->right;
        self->reach = in_order ? MAX(self->reach, own->distance) : 0;
    }
    if (self->moves.count)
        qsort(self->moves.at, self->moves.count, sizeof *self->moves.at, compare_distances);
    return !in_order || all_lead_onwards(self, self->by_columns);
}

static bool find_prices(map_scan *self) {
    column_scope names = sites_scope(self->at, (site_expression){0});
    self->largest_price = (int64_t)((double)SCAN_LARGEST / 4 / self->longest);
    bool known = is_known(self->entry = price_columns(self, number(self, 1), false, names));
    for (scan_move *own = self->moves.at; own < LIST_END(&self->moves); own++)
        known &= is_known(own->price = price_columns(self, own->allowed, true, scope_before(self, own)));
    for (scan_push *own = self->pushes.at; own < LIST_END(&self->pushes); own++) {
        names.step[0] = own->down;
        names.step[1] = own->right;
        known &= is_known(own->price = price_columns(self, own->allowed, true, names)) &&
                 own->down != NO_ID && own->right != NO_ID;
    }
    return known;
}

bool scan_open(route_totals *totals, const part_list *priced, size_t planes, int64_t blank, map_scan *self) {
    const problem *question = totals->question;
    ways_context *ctx = totals->ctx;
    *self = (map_scan){ctx, question, totals, priced, .plane_count = planes, .reach = 1, .blank = blank};
    bool ok = question->moves.count <= MOST_MOVES &&
              (double)question->rows * (double)question->columns <= PATHS_MOST_CELLS &&
              (self->at = sites_new(ctx, question));
    for (size_t k = 0; ok && k < question->moves.count; k++)
        ok = add_move(self, &question->moves.at[k]);
    return ok && lay_out(self) && find_prices(self) && marker_open(ctx, question, &self->marking) &&
           (self->pulled = memory_new(ctx, self->moves.count, sizeof *self->pulled));
}

void scan_close(map_scan *self) {
    for (size_t k = 0; k < self->moves.count; k++)
        memory_free(self->ctx, self->moves.at[k].spare);
    marker_close(&self->marking);
    sites_free(self->at);
    MEMORY_FREE_ALL(self->ctx, self->moves.at, self->pushes.at, self->pulled, self->planes[0],
                    self->planes[1]);
}

/* Drops the words that no move reaches back to any more. */
static bool slide_planes(map_scan *self, size_t places) {
    size_t kept = self->filled - MIN(self->first - self->base, self->filled),
           room = MAX(self->room, 2 * (self->reach + places) + SPARE_PLACES);
    for (size_t plane = 0; plane < self->plane_count; plane++) {
        int64_t *words = room > self->room
                             ? memory_resize(self->ctx, self->planes[plane], room, sizeof *words)
                             : self->planes[plane];
        if (!words)
            return false;
        memmove(words, words + (self->filled - kept), kept * sizeof *words);
        self->planes[plane] = words;
    }
    self->base = self->first;
    self->room = room;
    self->filled = kept;
    return true;
}

/* Words are blanked only as they are wanted, so that they are still in the cache when they are used. */
bool scan_make_room(map_scan *self, size_t places) {
    if (self->first - self->base + self->reach + places > self->room && !slide_planes(self, places))
        return false;
    const size_t wanted = self->first - self->base + self->reach + places;
    const word_run blank = {&self->blank, 0};
    for (size_t plane = 0; wanted > self->filled && plane < self->plane_count; plane++)
        columns_kernel(self->at->columns)
            ->apply(WORDS_MIN, blank, blank, self->planes[plane] + self->filled, wanted - self->filled);
    self->filled = MAX(self->filled, wanted);
    return true;
}

/* The places between the lines stand for the last cell before them, and are blocked. */
static bool bind_lines(map_scan *self) {
    sites *at = self->at;
    size_t line = self->first / self->stride, offset = self->first % self->stride;
    uint8_t outside[COLUMN_LANES] = {0};
    self->count = MIN(COLUMN_LANES, self->lines * self->stride - self->first);
    for (size_t k = 0; k < self->count; k++) {
        at->at[self->by_columns][k] = (int64_t)line + 1;
        at->at[!self->by_columns][k] = (int64_t)MIN(offset + 1, self->width);
        outside[k] = offset >= self->width;
        line += ++offset == self->stride;
        offset = offset == self->stride ? 0 : offset;
    }
    sites_bind(at, self->count, AXES);
    if (!marker_fill(&self->marking, at, self->marks, &self->found))
        return false;
    for (size_t k = 0; k < self->count; k++)
        self->marks[k] = outside[k] ? MARK_BLOCKED : self->marks[k];
    self->found |= MARK_BLOCKED;
    return true;
}

static bool bind_block(map_scan *self) {
    if (self->width < NARROW_LINE && self->lines > 1)
        return self->first < self->lines * self->stride && bind_lines(self);
    size_t line = self->first / self->stride, offset = self->first % self->stride;
    if (offset == self->width) {
        self->first = ++line * self->stride;
        offset = 0;
    }
    if (line == self->lines)
        return false;
    cell first = {(int64_t)line + 1, (int64_t)offset + 1};
    self->count = MIN(COLUMN_LANES, self->width - offset);
    sites_bind_line(self->at, self->by_columns ? (cell){first.column, first.row} : first,
                    self->by_columns ? AXIS_ROWS : AXIS_COLUMNS, self->count);
    return marker_fill(&self->marking, self->at, self->marks, &self->found);
}

static word_run without_faults(map_scan *self, column_values prices, bool blocks, int64_t *room) {
    const uint8_t *marks = self->marks;
    bool faults = false;
    for (size_t k = 0, count = self->count; k < count; k++) {
        int64_t price = column_lane(&prices, k);
        bool blocked = marks[k] & MARK_BLOCKED, faulted = price < COLUMN_LEAST_INTEGER;
        room[k] = blocked && blocks ? WORDS_UNREACHED : faulted ? 0 : price;
        faults |= faulted && !blocked;
    }
    self->has_faults |= faults;
    return (word_run){room, SIZE_MAX};
}

bool scan_next(map_scan *self) {
    column_set *set = self->at->columns;
    self->first += self->count;
    if (!bind_block(self) || !scan_make_room(self, self->count))
        return false;
    self->has_faults = false;
    if (!self->entry_prices.at || column_variables(set, self->entry.checked))
        self->entry_prices = scan_prices(self, &self->entry);
    self->entries = self->found & MARK_BLOCKED || self->entry_prices.least < COLUMN_LEAST_INTEGER
                        ? without_faults(self, self->entry_prices, true, self->entry_room)
                        : column_run(self->entry_prices);
    for (size_t k = 0; k < self->moves.count; k++) {
        scan_move *own = &self->moves.at[k];
        if (!own->priced.at || column_variables(set, own->price.checked))
            own->priced = scan_prices(self, &own->price);
        self->pulled[k] = (pulled_move){column_run(own->priced), own->distance};
        if (own->priced.least >= COLUMN_LEAST_INTEGER)
            continue;
        if (!own->spare && !(own->spare = memory_new(self->ctx, COLUMN_LANES, sizeof *own->spare)))
            return false;
        self->pulled[k].prices = without_faults(self, own->priced, false, own->spare);
    }
    return ++self->blocks % BLOCKS_BETWEEN_POLLS
               ? context_ok(self->ctx)
               : context_poll(self->ctx, "scanning the map",
                              (double)self->first / ((double)self->lines * (double)self->stride));
}
