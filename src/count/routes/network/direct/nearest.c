/* Breadth first from the starts and from the ends at once, on a byte for each cell, inside a blocked border.
 */
#include "count/routes/network/direct/direct.h"

#include "count/routes/network/read/marks.h"

#include <stdlib.h>
#include <string.h>

enum { WIDEST_BORDER = 64, MOST_SLIDES = 8, CELLS_BETWEEN_POLLS = 1 << 20 };

typedef struct {
    route_totals *totals;
    size_t border, stride, size;
    uint8_t *grid; /* 0 if free, MARK_BLOCKED, or the mark of the side that has come to it */
    LIST(int64_t) offsets, slides;
    uint8_t *passed[2]; /* by each side: a bit for each slide that has come through the cell */
    word_list fronts[2], next;
    bool has_walls;
    bool met; /* a start is an end */
} flood;

/* The cost of each move, if it is the same for all of them and no cell has one; else 0. */
static int64_t cost_of_a_move(route_totals *totals) {
    const route_part *only = totals->costs.along.count == 1 ? totals->costs.along.at : NULL;
    const lowered *node = only ? only->expression.node : NULL;
    return node && node->kind == LOWERED_CONSTANT && part_is_on_moves(only) && node->constant.number == 1
               ? term_open(&totals->store, only->factor).a
               : 0;
}

static bool add_step(flood *self, bool slides, cell step) {
    int64_t offset = step.row * (int64_t)self->stride + step.column;
    return slides ? self->slides.count < MOST_SLIDES && LIST_PUSH(self->totals->ctx, &self->slides, offset)
                  : LIST_PUSH(self->totals->ctx, &self->offsets, offset);
}

static bool read_moves(flood *self) {
    const problem *question = self->totals->question;
    const paths_view view = {.ctx = self->totals->ctx, .question = question};
    for (int pass = 0; pass < 2; pass++) { /* the first finds the border */
        for (const move *own = question->moves.at; own < LIST_END(&question->moves); own++) {
            cell step;
            if (own->form->from.kind != PLACE_ANYWHERE || move_uses(own) & BOTH_AXES ||
                !paths_try_integer(&view, own->form->down, (scope){.loops = own->loops}, &step.row) ||
                !paths_try_integer(&view, own->form->right, (scope){.loops = own->loops}, &step.column) ||
                MAX(step.row, step.column) > WIDEST_BORDER || MIN(step.row, step.column) < -WIDEST_BORDER ||
                (pass && !add_step(self, own->form->slides, step)))
                return false;
            self->border = MAX(self->border, (size_t)MAX(llabs(step.row), llabs(step.column)));
        }
        self->stride = (size_t)question->columns + self->border;
    }
    return ((double)question->rows + 2 * (double)self->border + 1) * (double)self->stride < UINT32_MAX;
}

static bool note_sides(flood *self, size_t first, size_t count) {
    for (size_t at = first; at < first + count; at++) {
        uint8_t own = self->grid[at];
        self->grid[at] = own & MARK_BLOCKED ? MARK_BLOCKED : own;
        self->met |= own == (MARK_START | MARK_END);
        if ((own == MARK_START || own == MARK_END) &&
            !LIST_PUSH(self->totals->ctx, &self->fronts[own == MARK_END], (uint32_t)at))
            return false;
    }
    return true;
}

static bool read_map(flood *self) {
    ways_context *ctx = self->totals->ctx;
    const problem *question = self->totals->question;
    size_t margin = self->border * self->stride + self->border,
           size = self->size = 2 * margin + (size_t)question->rows * self->stride,
           columns = (size_t)question->columns;
    marker marking;
    sites *cells = sites_new(ctx, question);
    bool ok = marker_open(ctx, question, &marking) && cells && (self->grid = memory_new(ctx, size, 1));
    for (size_t side = 0; ok && self->slides.count && side < 2; side++)
        ok = (self->passed[side] = memory_new(ctx, size, 1)) != NULL;
    if (ok)
        memset(self->grid, MARK_BLOCKED, size);
    for (size_t row = 0; ok && row < (size_t)question->rows; row++)
        for (size_t column = 0; ok && column < columns; column += COLUMN_LANES) {
            size_t at = margin + row * self->stride + column, count = MIN(COLUMN_LANES, columns - column);
            unsigned found;
            sites_bind_line(cells, (cell){(int64_t)row + 1, (int64_t)column + 1}, AXIS_COLUMNS, count);
            ok = marker_fill(&marking, cells, self->grid + at, &found) &&
                 (found <= MARK_BLOCKED || note_sides(self, at, count)) &&
                 (at % CELLS_BETWEEN_POLLS >= COLUMN_LANES ||
                  context_poll(ctx, "reading the map", (double)at / (double)size));
        }
    if (ok)
        marker_warn(&marking);
    self->has_walls = marking.seen & MARK_BLOCKED;
    marker_close(&marking);
    sites_free(cells);
    return ok;
}

/* Adds to `next`. A slide stops where the same one has been before, as all that lies beyond is reached. */
static void take_slides(flood *self, bool from_ends) {
    const word_list *front = &self->fronts[from_ends];
    const uint8_t own = from_ends ? MARK_END : MARK_START;
    uint8_t *grid = self->grid, *passed = self->passed[from_ends], seen = 0;
    uint32_t *next = self->next.at + self->next.count;
    for (size_t n = 0; n < self->slides.count; n++) {
        const uint32_t offset = (uint32_t)(from_ends ? -self->slides.at[n] : self->slides.at[n]);
        for (size_t k = 0; k < front->count; k++)
            for (uint32_t at = front->at[k] + offset; grid[at] != MARK_BLOCKED && !(passed[at] >> n & 1);
                 at += offset) {
                passed[at] |= (uint8_t)(1 << n);
                seen |= grid[at];
                *next = at;
                next += !grid[at];
                grid[at] = grid[at] ? grid[at] : own;
            }
    }
    self->next.count = (size_t)(next - self->next.at);
    self->met |= (seen & (MARK_START + MARK_END - own)) != 0;
}

/* Takes one side a move further. It sets `met` if that comes to the other side. On an open map the CPU
 * foresees which landings are new, and in a maze it is better not to branch. */
static inline __attribute__((always_inline)) bool take_front(flood *self, bool from_ends, bool open) {
    const word_list *front = &self->fronts[from_ends];
    const uint8_t own = from_ends ? MARK_END : MARK_START;
    if (!LIST_RESERVE(
            self->totals->ctx, &self->next,
            (self->slides.count ? self->size : MIN(front->count * self->offsets.count, self->size)) + 1))
        return false;
    uint32_t *next = self->next.at;
    uint8_t seen = 0;
    for (size_t n = 0; n < self->offsets.count; n++) {
        const int64_t offset = from_ends ? -self->offsets.at[n] : self->offsets.at[n];
        uint8_t *beyond = self->grid + offset;
#pragma GCC unroll 4
        for (const uint32_t *at = front->at, *end = LIST_END(front); at < end; at++) {
            const uint32_t from = *at;
            const uint8_t there = beyond[from];
            seen |= there;
            if (open && there)
                continue;
            *next = from + (uint32_t)offset;
            next += !there;
            beyond[from] = there | (uint8_t)(-!there & own);
        }
    }
    self->next.count = (size_t)(next - self->next.at);
    self->met = seen & (MARK_START + MARK_END - own);
    take_slides(self, from_ends);
    SWAP(self->fronts[from_ends], self->next);
    return true;
}

bool direct_nearest(route_totals *totals, bool *reached, int128 *least) {
    flood self = {.totals = totals};
    int64_t each = cost_of_a_move(totals), moves = 0;
    bool ok = each > 0 && !totals->rules.along.count && read_moves(&self) && read_map(&self);
    for (size_t work = 0; ok && !self.met && self.fronts[0].count && self.fronts[1].count; moves++) {
        work = work % CELLS_BETWEEN_POLLS +
               MIN(self.fronts[0].count, self.fronts[1].count) * (self.offsets.count + self.slides.count);
        bool from_ends = self.fronts[1].count < self.fronts[0].count;
        ok = (self.has_walls ? take_front(&self, from_ends, false) : take_front(&self, from_ends, true)) &&
             (work < CELLS_BETWEEN_POLLS || context_poll(totals->ctx, "finding the best", -1));
    }
    *reached = self.met;
    *least = (int128)moves * each;
    MEMORY_FREE_ALL(totals->ctx, self.grid, self.offsets.at, self.fronts[0].at, self.fronts[1].at,
                    self.next.at, self.slides.at, self.passed[0], self.passed[1]);
    return ok;
}
