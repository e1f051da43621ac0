#include "support/brute.h"

#include "lang/evaluate/evaluate.h"
#include "support/testing.h"

#include <string.h>

enum { MOST_CELLS = 1024, MOST_TRIED = 1024 };

typedef struct {
    ways_context *ctx;
    const problem *question;
    brute_visitor *visit;
    void *user;
    uint64_t count;
    size_t cells;
    bool blocked[MOST_CELLS];
    uint32_t symbols[MOST_CELLS], owners[MOST_CELLS];
    cell path[MOST_CELLS];
    verdict judged;
} search;

static cell cell_of(const search *self, size_t index) {
    return (cell){(int64_t)index / self->question->columns + 1, (int64_t)index % self->question->columns + 1};
}

static size_t index_of(const search *self, cell at) {
    return (size_t)((at.row - 1) * self->question->columns + at.column - 1);
}

static void record(search *self, brute_outcome outcome) {
    self->count++;
    if (self->visit)
        self->visit(self->user, &outcome);
}

static bool judge(search *self, const uint32_t *owners) {
    if (!evaluate_outcome(self->ctx, self->question, self->symbols, &self->judged))
        return false;
    if (self->judged.accepted)
        record(self, (brute_outcome){.symbols = self->symbols, .owners = owners});
    return true;
}

static bool fill_from(search *self, size_t filled) {
    if (filled == self->cells)
        return judge(self, NULL);
    size_t rows = (size_t)self->question->rows, columns = (size_t)self->question->columns;
    size_t index = rows < columns ? filled % rows * columns + filled / rows : filled;
    if (self->blocked[index])
        return fill_from(self, filled + 1);
    for (uint32_t symbol = 0; symbol < self->question->symbols.count; symbol++) {
        self->symbols[index] = symbol;
        if (!fill_from(self, filled + 1))
            return false;
    }
    return true;
}

/* Lays the tile with its cell `anchor` on `index`. On a small torus several ways cover the same cells, so it
 * returns a key for the symbol and the cells; or 0 if it does not fit, and may then be partly laid. */
static uint64_t lay(search *self, const tile *shape, size_t anchor, size_t index, uint32_t owner) {
    cell base = cell_of(self, index);
    uint64_t key = hash_mix(0x51ED270B, shape->symbol);
    for (size_t k = 0; k < shape->count; k++) {
        cell at = {base.row + shape->cells[k].row - shape->cells[anchor].row,
                   base.column + shape->cells[k].column - shape->cells[anchor].column};
        if (!problem_wrap(self->question, &at) || self->blocked[index_of(self, at)] ||
            self->owners[index_of(self, at)])
            return 0;
        uint64_t seed = index_of(self, at);
        self->owners[seed] = owner;
        key += random_word(&seed);
    }
    return key;
}

static bool is_new(uint64_t *tried, size_t *count, uint64_t key) {
    for (size_t k = 0; k < *count; k++)
        if (tried[k] == key)
            return false;
    assert_true(*count < MOST_TRIED);
    tried[(*count)++] = key;
    return true;
}

static bool tile_from(search *self, size_t index, uint32_t owner) {
    while (index < self->cells && (self->blocked[index] || self->owners[index]))
        index++;
    if (index == self->cells)
        return judge(self, self->owners);
    uint64_t tried[MOST_TRIED];
    size_t tried_count = 0;
    for (size_t t = 0; t < self->question->tiles.count; t++) {
        const tile *shape = &self->question->tiles.at[t];
        for (size_t anchor = 0; anchor < shape->count; anchor++) {
            uint64_t key = lay(self, shape, anchor, index, owner);
            self->symbols[index] = shape->symbol;
            if (key && is_new(tried, &tried_count, key) && !tile_from(self, index + 1, owner + 1))
                return false;
            self->symbols[index] = 0;
            for (size_t k = index; k < self->cells; k++)
                self->owners[k] = self->owners[k] == owner ? 0 : self->owners[k];
        }
    }
    return true;
}

static bool is_among(search *self, const place_list *places, cell at, bool otherwise) {
    bool inside = false;
    for (size_t k = 0; k < places->count && !inside; k++)
        problem_in_place(self->ctx, self->question, &places->at[k],
                         (scope){.row = at.row, .column = at.column}, &inside);
    return places->count ? inside : otherwise;
}

static bool mark_targets(search *self, const move *one, cell from, bool *targets) {
    scope at = {.loops = one->loops, .row = from.row, .column = from.column};
    int64_t down = 0, right = 0;
    bool allowed = false;
    if (!problem_in_place(self->ctx, self->question, &one->form->from, at, &allowed) ||
        (allowed && (!problem_integer(self->ctx, self->question, one->form->down, at, &down) ||
                     !problem_integer(self->ctx, self->question, one->form->right, at, &right))))
        return false;
    if (down < 0 || (down == 0 && right < 0))
        return fail_at(self->ctx, WAYS_INVALID, expr_span(one->form->down), "this move goes backwards");
    for (cell to = from; down || right;) {
        to = (cell){to.row + down, to.column + right};
        if (!problem_wrap(self->question, &to) || self->blocked[index_of(self, to)])
            break;
        targets[index_of(self, to)] = true;
        if (!one->form->slides)
            break;
    }
    return true;
}

static bool walk_from(search *self, size_t index, size_t length) {
    const problem *question = self->question;
    cell at = self->path[length++] = cell_of(self, index);
    bool targets[MOST_CELLS];
    memset(targets, 0, self->cells);
    if (is_among(self, &question->model->ends, at, index + 1 == self->cells))
        record(self, (brute_outcome){.path = self->path, .length = length});
    for (size_t k = 0; k < question->moves.count; k++)
        if (!mark_targets(self, &question->moves.at[k], at, targets))
            return false;
    for (size_t next = index + 1; next < self->cells; next++)
        if (targets[next] && !walk_from(self, next, length))
            return false;
    return true;
}

static void try_everything(search *self) {
    if (self->question->model->family == FAMILY_TILES)
        tile_from(self, 0, 1);
    else if (self->question->model->family != FAMILY_PATHS)
        fill_from(self, 0);
    else
        for (size_t k = 0; k < self->cells && context_ok(self->ctx); k++)
            if (!self->blocked[k] && is_among(self, &self->question->model->starts, cell_of(self, k), k == 0))
                walk_from(self, k, 0);
}

bool brute_force(ways_context *ctx, const problem *question, brute_visitor *visit, void *user,
                 uint64_t *count) {
    search self = {.ctx = ctx, .question = question, .visit = visit, .user = user};
    self.cells = (size_t)(question->rows * question->columns);
    assert_true(self.cells <= MOST_CELLS);
    for (size_t k = 0; k < self.cells && problem_blocked(ctx, question, cell_of(&self, k), &self.blocked[k]);
         k++)
        self.symbols[k] = self.blocked[k] ? NO_ID : 0;
    if (context_ok(ctx))
        try_everything(&self);
    LIST_FREE(ctx, &self.judged.cells);
    *count = self.count;
    return context_ok(ctx);
}
