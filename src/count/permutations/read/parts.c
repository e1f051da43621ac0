#include "count/permutations/read/parts.h"

#include "base/table/forest.h"

#include <stdlib.h>

/* A row's key sorts it by its part, and then by how many marks it has. */
enum { KEY_BITS = 21, KEY_MASK = (1 << KEY_BITS) - 1 };

typedef struct {
    uint32_t joined_to; /* it is known to share a part with all the columns up to this one */
    uint32_t marks, first_row, rows_met, bit;
} board_column;

typedef struct {
    ways_context *ctx;
    permutation_form *form;
    const segment *marked;
    size_t *starts; /* of each row's segments */
    board_column *columns;
    uint32_t *parents;   /* of each column, towards the one that names its part */
    LIST(uint64_t) keys; /* of the rows that have a mark */
    word_list rows_of, queue;
    bool *queued;
} board;

static size_t key_row(uint64_t key) {
    return key & KEY_MASK;
}

static uint32_t key_marks(uint64_t key) {
    return key >> KEY_BITS & KEY_MASK;
}

static void sort_keys(const board *self) {
    if (self->keys.at)
        qsort(self->keys.at, self->keys.count, sizeof *self->keys.at, compare_uint64);
}

#define FOR_SEGMENTS(self, row, run)                                                                         \
    for (const segment *run = (self)->marked + (self)->starts[row]; /* NOLINT(bugprone-macro-parentheses) */ \
         (run) < (self)->marked + (self)->starts[(row) + 1]; (run)++)
#define FOR_COLUMNS(self, row, column)                                                                       \
    FOR_SEGMENTS(self, row, run)                                                                             \
    for (board_column *column = (self)->columns + run->first; /* NOLINT(bugprone-macro-parentheses) */       \
         (column) <= (self)->columns + run->last; (column)++)

static bool are_lone(const board *self, size_t count) {
    bool lone = true;
    for (size_t k = 0; lone && k < count; k++) {
        const segment *own = &self->marked[k];
        lone =
            own->first == own->last && (!k || own[-1].row != own->row) && !self->columns[own->first].marks++;
    }
    for (size_t k = 0; k < count; k++)
        self->columns[self->marked[k].first].marks = 0;
    return lone;
}

static bool are_nested(const board *self, const uint64_t *keys, size_t count) {
    for (size_t k = 1; k < count; k++) {
        size_t wider = self->starts[key_row(keys[k])], end = self->starts[key_row(keys[k]) + 1];
        FOR_SEGMENTS(self, key_row(keys[k - 1]), run) {
            while (wider < end && self->marked[wider].last < run->last)
                wider++;
            if (wider == end || self->marked[wider].first > run->first)
                return false;
        }
    }
    return true;
}

/* The cell with the fewest symbols chooses first, and takes one away from each of the others. */
static bool list_choices(const board *self) {
    permutation_form *form = self->form;
    form->shortcut = SHORTCUT_PRODUCT;
    for (size_t k = 0; k < form->cells; k++) {
        size_t lost = k + (k < self->keys.count ? key_marks(self->keys.at[self->keys.count - 1 - k]) : 0);
        if (!LIST_PUSH(self->ctx, &form->choices, (uint32_t)(form->symbols - MIN(lost, form->symbols))))
            return false;
    }
    return true;
}

static void join(uint32_t *parents, int64_t a, int64_t b) {
    uint32_t root = forest_root(parents, (uint32_t)b);
    parents[forest_root(parents, (uint32_t)a)] = root;
}

/* Takes time in the number of segments and of columns, and not in that of the places. */
static void sort_into_parts(board *self) {
    board_column *columns = self->columns;
    for (uint32_t column = 0; column < self->form->symbols; column++)
        self->parents[column] = column;
    for (size_t row = 0; row < self->form->cells; row++)
        FOR_SEGMENTS(self, row, run) {
            join(self->parents, run->first, self->marked[self->starts[row]].first);
            columns[run->first].joined_to = MAX(columns[run->first].joined_to, (uint32_t)run->last);
        }
    for (uint32_t column = 0, reach = 0; column < self->form->symbols; column++)
        if ((reach = MAX(reach, columns[column].joined_to)) > column)
            join(self->parents, column + 1, column);
    for (size_t k = 0; k < self->keys.count; k++) {
        int64_t column = self->marked[self->starts[key_row(self->keys.at[k])]].first;
        self->keys.at[k] |= (uint64_t)forest_root(self->parents, (uint32_t)column) << 2 * KEY_BITS;
    }
    sort_keys(self);
}

/* Lists the rows of each of the part's columns. */
static bool transpose(board *self, const uint64_t *keys, size_t count, size_t places) {
    if (!LIST_RESERVE(self->ctx, &self->rows_of, places))
        return false;
    uint32_t taken = 0;
    for (size_t k = 0; k < count; k++)
        FOR_COLUMNS(self, key_row(keys[k]), column) {
            if (!column->rows_met) {
                column->first_row = taken;
                taken += column->marks;
            }
            self->rows_of.at[column->first_row + column->rows_met++] = (uint32_t)key_row(keys[k]);
        }
    return true;
}

static bool enqueue(board *self, uint32_t row) {
    bool is_new = !self->queued[row];
    self->queued[row] = true;
    return !is_new || LIST_PUSH(self->ctx, &self->queue, row);
}

/* Goes breadth first from the row with the fewest marks, which is the end of a band. */
static bool add_tangle(board *self, size_t start, board_part *part) {
    uint32_t open = 0;
    self->queue.count = 0;
    bool ok = enqueue(self, (uint32_t)start);
    for (size_t k = 0; ok && k < self->queue.count; k++) {
        uint32_t details[2] = {0}, row = self->queue.at[k];
        FOR_COLUMNS(self, row, column) {
            for (size_t other = 0; !column->bit && other < column->marks; other++)
                ok = ok && enqueue(self, self->rows_of.at[column->first_row + other]);
            column->bit = column->bit ? column->bit : ~open & (open + 1);
            open |= column->bit;
            if (open >> WIDEST_TANGLE)
                return false;
            details[0] |= column->bit;
            details[1] |= --column->rows_met ? 0 : column->bit;
            part->width = MAX(part->width, (size_t)__builtin_ctz(column->bit) + 1);
        }
        open &= ~details[1];
        ok = ok && LIST_APPEND(self->ctx, &self->form->details, details, COUNT_OF(details));
    }
    return ok;
}

static bool read_unnested(board *self, const uint64_t *keys, size_t count, board_part *part) {
    size_t places = 0, columns = 0, most_marks = key_marks(keys[count - 1]);
    if (most_marks > WIDEST_TANGLE)
        return false;
    for (size_t k = 0; k < count; k++)
        FOR_COLUMNS(self, key_row(keys[k]), column) {
            places++;
            columns += !column->marks++;
            most_marks = MAX(most_marks, column->marks);
        }
    if (most_marks <= 2) {
        *part = (board_part){places == count + columns ? PART_CYCLE : PART_PATH, .size = places};
        return true;
    }
    part->kind = PART_TANGLE;
    return transpose(self, keys, count, places) && add_tangle(self, key_row(keys[0]), part);
}

static bool add_part(board *self, const uint64_t *keys, size_t count) {
    permutation_form *form = self->form;
    board_part part = {PART_NESTED, count, .first_detail = form->details.count};
    if (!are_nested(self, keys, count) && !read_unnested(self, keys, count, &part))
        return false;
    for (size_t k = 0; part.kind == PART_NESTED && k < count; k++)
        if (!LIST_PUSH(self->ctx, &form->details, key_marks(keys[k])))
            return false;
    return LIST_PUSH(self->ctx, &form->parts, part);
}

static bool list_rows(board *self, size_t count) {
    for (size_t row = 0, k = 0; row < self->form->cells; row++) {
        uint64_t marks = 0;
        for (; k < count && self->marked[k].row == (int64_t)row; k++)
            marks += (uint64_t)(self->marked[k].last - self->marked[k].first + 1);
        self->starts[row + 1] = k;
        if (marks && !LIST_PUSH(self->ctx, &self->keys, marks << KEY_BITS | row))
            return false;
    }
    sort_keys(self);
    return true;
}

static bool find_parts(board *self, size_t count) {
    permutation_form *form = self->form;
    if (!list_rows(self, count))
        return false;
    form->totals[0].digits = (int64_t)self->keys.count + 1;
    if (!form->total_count && are_nested(self, self->keys.at, self->keys.count))
        return list_choices(self);
    form->shortcut = SHORTCUT_ROOKS;
    sort_into_parts(self);
    const uint64_t *keys = self->keys.at;
    for (size_t first = 0, end = 0; first < self->keys.count; first = end) {
        while (end < self->keys.count && keys[end] >> 2 * KEY_BITS == keys[first] >> 2 * KEY_BITS)
            end++;
        if (!add_part(self, keys + first, end - first))
            return false;
    }
    return true;
}

bool parts_find(ways_context *ctx, const segment_list *marked, permutation_form *form) {
    board self = {ctx,
                  form,
                  marked->at,
                  memory_new(ctx, form->cells + 1, sizeof *self.starts),
                  memory_new(ctx, form->symbols, sizeof *self.columns),
                  memory_new(ctx, form->symbols, sizeof *self.parents),
                  .queued = memory_new(ctx, form->cells, sizeof *self.queued)};
    bool found = context_ok(ctx);
    if (found && are_lone(&self, marked->count)) {
        form->shortcut = SHORTCUT_DERANGEMENTS;
        form->lone_places = marked->count;
        form->totals[0].digits = (int64_t)marked->count + 1;
    } else {
        found = found && find_parts(&self, marked->count);
    }
    MEMORY_FREE_ALL(ctx, self.starts, self.columns, self.parents, self.keys.at, self.rows_of.at,
                    self.queue.at, self.queued);
    return found;
}
