#include "count/routes/rows/rowwise.h"

#include <string.h>

/* So many moves to neighbouring columns are quicker as a difference of two prefix sums. */
enum { SHORTEST_SPAN = 16, COLUMNS_AT_ONCE = 1 << 14, WORK_BETWEEN_POLLS = 1 << 22 };

/* The counts are 0 but from column `first` to `end` - 1. */
typedef struct {
    size_t first, end;
    size_t unused[2]; /* so that no vector straddles two cache lines */
    uint32_t counts[];
} kept_row;

enum { HEAD_COLUMNS = sizeof(kept_row) / sizeof(uint32_t) };

bool rowwise_serves(const paths_view *view, uint64_t modulus) {
    bool serves = modulus != EXACT && modulus <= NARROW_MODULUS && !view->slides &&
                  view->question->columns <= UINT32_MAX; /* so that a row's sum fits in a word */
    for (size_t k = 0; k < view->varying.count; k++)
        serves &= !(move_uses(view->varying.at[k]) & USES_COLUMN);
    return serves;
}

bool rowwise_open(rowwise_pass *run, const paths_row *line, uint64_t modulus) {
    ways_context *ctx = line->view->ctx;
    *run = (rowwise_pass){
        line, .by = reducer_of(modulus),
        .ring = {ctx, (size_t)line->view->question->columns + HEAD_COLUMNS, .bytes_each = sizeof(uint32_t)}};
    isa set;
    run->kernel = isa_choose(ctx, &set) ? residue_kernel_for(set, modulus) : NULL;
    return run->kernel;
}

void rowwise_close(rowwise_pass *run) {
    if (!run->line)
        return;
    ring_close(&run->ring);
    LIST_FREE(run->ring.ctx, &run->spans, &run->lags, &run->prefixes);
}

static bool note_work(rowwise_pass *run, size_t work) {
    if ((run->work += work) < WORK_BETWEEN_POLLS)
        return true;
    run->work = 0;
    return context_poll(run->ring.ctx, "counting paths",
                        (double)run->ring.current / (double)run->line->view->question->rows);
}

static void reach(kept_row *row, size_t first, size_t end) {
    row->first = row->first < row->end ? MIN(row->first, first) : first;
    row->end = MAX(row->end, end);
}

/* Lists the moves that can land on the map. */
static bool list_spans(rowwise_pass *run) {
    const paths_row *line = run->line;
    const problem *question = line->view->question;
    run->spans.count = 0;
    for (size_t k = 0, count; k < line->moves.count; k += count) {
        const row_move *moves = line->moves.at + k;
        const path_step *step = &moves->step;
        count = 1;
        if (step->down > question->rows - line->row || step->right >= question->columns ||
            step->right <= -question->columns)
            continue;
        bool everywhere = moves->allowed == line->everywhere;
        while (everywhere && k + count < line->moves.count && moves[count].allowed == line->everywhere &&
               moves[count].step.down == step->down &&
               moves[count].step.right == step->right + (int64_t)count)
            count++;
        count = count < SHORTEST_SPAN ? 1 : count;
        if (!LIST_PUSH(run->ring.ctx, &run->spans,
                       (move_span){step->down, step->right, step->right + (int64_t)count - 1,
                                   everywhere ? NULL : moves->allowed}))
            return false;
    }
    return true;
}

static void add_starts(const rowwise_pass *run, kept_row *row) {
    const uint8_t *marks = run->line->marks;
    for (size_t k = 0, width = run->ring.width - HEAD_COLUMNS; k < width; k++)
        if (marks[k] & MARK_START) {
            row->counts[k] = (uint32_t)mod_add(row->counts[k], 1, run->by.modulus);
            reach(row, k, k + 1);
        }
}

static uint64_t if_open(const uint8_t *marks, size_t column, uint64_t count) {
    return count & -(uint64_t) !(marks[column] & MARK_BLOCKED);
}

/* For a row with no move along it but, from the allowed columns, `right`. */
static void walk_right(const rowwise_pass *run, kept_row *row, size_t first, size_t end,
                       const uint8_t *allowed) {
    const uint8_t *marks = run->line->marks;
    uint64_t modulus = run->by.modulus, from_left = first ? row->counts[first - 1] * allowed[first - 1] : 0;
    for (size_t k = first; k < end; k++) {
        uint64_t sum = mod_add(from_left, row->counts[k], modulus), open = if_open(marks, k, UINT64_MAX);
        row->counts[k] = (uint32_t)(sum & open);
        from_left = sum & (open & -(uint64_t)allowed[k]);
    }
}

/* For any moves along the row, which are the first so many spans. */
static void walk_spans(const rowwise_pass *run, kept_row *row, size_t first, size_t end, size_t count) {
    uint64_t *prefixes = run->prefixes.at;
    const move_span *spans = run->spans.at;
    for (size_t k = first; k < end; k++) {
        int64_t passed = (int64_t)(k - row->first);
        uint64_t sum = row->counts[k];
        for (const move_span *own = spans; own < spans + count && own->least <= passed; own++)
            sum += (prefixes[passed - own->least + 1] - prefixes[MAX(passed - own->most, 0)]) &
                   -(uint64_t)(!own->allowed || own->allowed[k - (size_t)own->least]);
        row->counts[k] = (uint32_t)if_open(run->line->marks, k, reduce_word(&run->by, sum));
        prefixes[passed + 1] = prefixes[passed] + row->counts[k];
    }
}

/* Makes the moves along the row, and empties its blocked cells. */
static bool settle_row(rowwise_pass *run, kept_row *row, size_t count) {
    const move_span *spans = run->spans.at;
    bool clear = !(run->line->marked & MARK_BLOCKED), only_right = !count || (count == 1 && spans->most == 1);
    if (!LIST_RESERVE(run->ring.ctx, &run->lags, count + 1))
        return false;
    for (size_t k = 0; k < count; k++) {
        clear &= !spans[k].allowed && spans[k].least == spans[k].most;
        run->lags.at[k] = (size_t)spans[k].least;
    }
    row->end = count ? run->ring.width - HEAD_COLUMNS : row->end;
    bool ok = clear || only_right || LIST_RESERVE(run->ring.ctx, &run->prefixes, row->end - row->first + 1);
    for (size_t first = row->first, end; ok && first < row->end; first = end) {
        end = MIN(first + COLUMNS_AT_ONCE, row->end);
        if (clear)
            run->kernel->pull(row->counts, first, end, run->lags.at, count, run->by.modulus);
        else if (only_right)
            walk_right(run, row, first, end,
                       !count           ? run->line->nowhere
                       : spans->allowed ? spans->allowed
                                        : run->line->everywhere);
        else
            walk_spans(run, row, first, end, count);
        ok = note_work(run, (end - first) * (count + 1));
    }
    return ok;
}

static void add_ends(rowwise_pass *run, const kept_row *row) {
    const uint8_t *marks = run->line->marks;
    uint64_t sum = run->total;
    for (size_t k = row->first; k < row->end; k++)
        sum += marks[k] & MARK_END ? row->counts[k] : 0;
    run->total = reduce_word(&run->by, sum);
}

static void add_window(const rowwise_pass *run, const kept_row *row, const move_span *own, uint32_t *sums,
                       int64_t first, int64_t end) {
    int64_t least = (int64_t)row->first, most = (int64_t)row->end - 1;
    uint64_t window = 0;
    for (int64_t k = MAX(first - own->most, least); k <= MIN(first - own->least - 1, most); k++)
        window += row->counts[k];
    for (int64_t k = first; k < end; k++) {
        window += k - own->least <= most ? row->counts[k - own->least] : 0;
        sums[k] = (uint32_t)reduce_word(&run->by, sums[k] + window);
        window -= k - own->most >= least ? row->counts[k - own->most] : 0;
    }
}

static bool move_down(rowwise_pass *run, const kept_row *row, const move_span *own) {
    int64_t first = MAX((int64_t)row->first + own->least, 0),
            end = MIN((int64_t)row->end + own->most, run->line->view->question->columns);
    kept_row *target = first < end ? ring_ahead(&run->ring, (size_t)own->down) : NULL;
    if (!target)
        return first >= end;
    size_t count = (size_t)(end - first), from = (size_t)(first - own->least);
    if (own->least < own->most)
        add_window(run, row, own, target->counts, first, end);
    else if (own->allowed)
        run->kernel->add_where(target->counts + first, row->counts + from, own->allowed + from, count,
                               run->by.modulus);
    else if (target->first < target->end)
        run->kernel->add(target->counts + first, row->counts + from, count, run->by.modulus);
    else
        memcpy(target->counts + first, row->counts + from, count * sizeof *row->counts);
    reach(target, (size_t)first, (size_t)end);
    return note_work(run, count);
}

/* A last move that goes straight down, to a row that nothing has reached, hands the whole row over. */
static bool leave_row(rowwise_pass *run, kept_row *row, size_t first_span) {
    for (size_t k = first_span; k < run->spans.count; k++) {
        const move_span *own = &run->spans.at[k];
        void **target = k + 1 == run->spans.count && !own->least && !own->most && !own->allowed
                            ? ring_place(&run->ring, (size_t)own->down)
                            : NULL;
        if (target && !*target) {
            SWAP(*target, *ring_place(&run->ring, 0));
            return true;
        }
        if (!context_ok(run->ring.ctx) || !move_down(run, row, own))
            return false;
    }
    memset(row->counts + row->first, 0, (row->end - row->first) * sizeof *row->counts);
    row->first = row->end = 0;
    return true;
}

static bool pass_row_on(rowwise_pass *run, kept_row *row) {
    size_t along = 0;
    if (!list_spans(run))
        return false;
    while (along < run->spans.count && !run->spans.at[along].down)
        along++;
    if (!settle_row(run, row, along))
        return false;
    if (run->line->marked & MARK_END)
        add_ends(run, row);
    return leave_row(run, row, along);
}

bool rowwise_take(rowwise_pass *run) {
    kept_row *row = ring_ahead(&run->ring, 0);
    if (row && run->line->marked & MARK_START)
        add_starts(run, row);
    return row && (row->first == row->end || pass_row_on(run, row)) && ring_turn(&run->ring) &&
           note_work(run, run->ring.width + run->line->moves.count);
}
