/* Lists the places that break a rule, or that the total counts, on a board with a row for each cell and a
 * column for each symbol. Both count from 0. A term that sees only x[i] - i is read once for all the rows. */
#include "count/permutations/read/places.h"

#include "count/permutations/read/parts.h"

/* The listing is given up after so many evaluations, and a few for each cell. */
enum { SPARE_EVALUATIONS = 1 << 22, EVALUATIONS_FOR_A_CELL = 16, MOST_SEGMENTS = 1 << 23 };

typedef struct {
    segment_list places;
    segment_list diagonals;   /* column - row */
    segment_list differences; /* of a symbol from the one before it */
} marks;

typedef struct {
    form_reading *reading;
    marks broken, counted, *marking;
    bool forbidden, by_cells, by_neighbours;
    int64_t allowance;
} place_reader;

/* The reads that are `varied` take each column of the range, and the others column 0. */
static bool list_columns(place_reader *reader, const lowered_rule *term, scope at, const bool *varied,
                         segment range, segment_list *marked) {
    const problem *question = reader->reading->question;
    linear held[MOST_LINEAR_READS];
    linear_run run = {reader->reading->ctx, question, at, .reads = term->reads, held, term->read_count};
    bool counts = reader->marking == &reader->counted;
    for (int64_t column = range.first; column <= range.last; column += run.reach + 1) {
        for (size_t k = 0; k < term->read_count; k++)
            held[k] = linear_of(question->symbols.at->number + (varied[k] ? column : 0), varied[k]);
        run.reach = range.last - column;
        int64_t number = 0;
        bool truth = false;
        if (--reader->allowance < 0 ||
            !(counts && term->valued
                  ? linear_constant(&run, term->condition, &number) && (uint64_t)number <= 1
                  : linear_truth(&run, term->condition, &truth)))
            return false;
        if ((truth || number) == (counts || reader->forbidden) &&
            !segments_add(run.ctx, marked, (segment){range.row, column, column + run.reach}))
            return false;
    }
    return true;
}

static bool list_differences(place_reader *reader, const lowered_rule *term, scope at, const bool *is_later) {
    int64_t most = (int64_t)reader->reading->form->symbols - 1;
    segment_list *marked = &reader->marking->differences;
    reader->by_neighbours = true;
    return !term->condition->bare_indices && !reader->reading->question->model->wrap_rows &&
           list_columns(reader, term, at, is_later, (segment){0, -most, -1}, marked) &&
           list_columns(reader, term, at, is_later, (segment){0, 1, most}, marked);
}

static bool read_term(void *job, const lowered_rule *term, linear_run *run) {
    place_reader *reader = job;
    const problem *question = run->question;
    int64_t cells = question->rows, last_column = (int64_t)question->symbols.count - 1;
    int64_t indices[MOST_LINEAR_READS], least = INT64_MAX, most = INT64_MIN;
    bool follows_row = run->moving == USES_ROW && run->at.row == 1, varied[MOST_LINEAR_READS];
    if (!term->read_count || term->read_count > MOST_LINEAR_READS)
        return false;
    for (size_t k = 0; k < term->read_count; k++) {
        linear index;
        if (term->reads[k]->kind != LOWERED_CELL ||
            !linear_integer(run, term->reads[k]->area->first[AXIS_ROWS], &index))
            return false;
        indices[k] = index.held.number;
        least = MIN(least, indices[k]);
        most = MAX(most, indices[k]);
        follows_row &= index.slope == 1;
    }
    for (size_t k = 0; k < term->read_count; k++)
        varied[k] = indices[k] == most;
    follows_row = follows_row && run->reach == cells - 1 && sees_only_differences(term->condition);
    if (least != most)
        return follows_row && (most == 1 || most == 2) && least == most - 1 &&
               list_differences(reader, term, run->at, varied);
    reader->by_cells = true;
    if (follows_row && most == 1)
        return list_columns(reader, term, run->at, varied, (segment){0, 1 - cells, last_column},
                            &reader->marking->diagonals);
    cell named = {most, 1};
    run->reach = 0;
    return !problem_wrap(question, &named) ||
           list_columns(reader, term, run->at, varied, (segment){named.row - 1, 0, last_column},
                        &reader->marking->places);
}

/* The places of a table that are not marked. */
static bool complement(ways_context *ctx, segment_list *marked, int64_t rows, int64_t first, int64_t last) {
    segment_list others = {0};
    bool ok = true;
    for (size_t k = 0, row = 0; ok && (int64_t)row < rows; row++) {
        segment gap = {(int64_t)row, first, last};
        for (; ok && k < marked->count && marked->at[k].row == gap.row; k++) {
            ok = segments_add(ctx, &others, (segment){gap.row, gap.first, marked->at[k].first - 1});
            gap.first = marked->at[k].last + 1;
        }
        ok = ok && segments_add(ctx, &others, gap);
    }
    SWAP(others, *marked);
    LIST_FREE(ctx, &others);
    return ok;
}

/* A total that counts most of a table is taken from what it misses. `terms` is how many it can hit. */
static bool mark_the_fewer(place_reader *reader, segment_list *marked, segment table, int64_t terms) {
    tallied_total *total = reader->reading->form->totals;
    if (!reader->reading->form->total_count ||
        2 * segments_size(marked) <= table.row * (table.last - table.first + 1))
        return true;
    total->base += terms;
    total->unit = -1;
    return complement(reader->reading->ctx, marked, table.row, table.first, table.last);
}

/* Blocks of symbols that are side by side are arranged as single symbols are, so links count as rooks do.
 * With spare symbols, that holds only for blocks without gaps. */
static bool read_links(place_reader *reader, segment_list *differences) {
    permutation_form *form = reader->reading->form;
    int64_t most = (int64_t)form->symbols - 1, step = 0, directions = 0;
    if (!mark_the_fewer(reader, differences, (segment){1, -most, most}, (int64_t)form->cells - 1))
        return false;
    for (size_t k = 0; k < differences->count; k++)
        for (int64_t next = differences->at[k].first; next <= differences->at[k].last; next++) {
            if (next && step && step != MAX(next, -next))
                return false;
            step = next ? MAX(next, -next) : step;
            directions += next != 0;
        }
    if (step > 1 && form->symbols > form->cells)
        return false;
    form->shortcut = directions < 2 ? SHORTCUT_DERANGEMENTS : SHORTCUT_ROOKS;
    size_t gap = (size_t)step, links = step ? form->cells - gap : 0;
    form->lone_places = directions < 2 ? links : 0;
    form->totals[0].digits = (int64_t)links + 1;
    for (size_t start = 0; directions == 2 && start < gap; start++)
        if (!LIST_PUSH(reader->reading->ctx, &form->parts,
                       (board_part){PART_LINKS, .size = (form->cells - start + gap - 1) / gap}))
            return false;
    return true;
}

static bool read_one_diagonal(permutation_form *form, int64_t diagonal) {
    int64_t places = MIN((int64_t)form->cells, (int64_t)form->symbols - diagonal) - MAX(-diagonal, 0);
    form->shortcut = SHORTCUT_DERANGEMENTS;
    form->lone_places = (size_t)places;
    form->totals[0].digits = places + 1;
    return true;
}

/* Returns false if a total counts some place twice. */
static bool spread_diagonals(const place_reader *reader, marks *own) {
    const permutation_form *form = reader->reading->form;
    if (own->diagonals.count * form->cells > MOST_SEGMENTS)
        return false;
    for (int64_t row = 0; own->diagonals.count && row < (int64_t)form->cells; row++)
        for (const segment *run = own->diagonals.at; run < LIST_END(&own->diagonals); run++)
            if (!segments_add(reader->reading->ctx, &own->places,
                              (segment){row, MAX(row + run->first, 0),
                                        MIN(row + run->last, (int64_t)form->symbols - 1)}))
                return false;
    return segments_merge(&own->places) || own == &reader->broken;
}

typedef struct {
    uint32_t *symbol_of;      /* by row: the only column that it may take, plus 1; or 0 */
    uint32_t *rows, *columns; /* how many before each are not pinned */
} pins;

/* False if two cells need the same symbol. */
static bool find_pins(permutation_form *form, const segment_list *broken, const pins *pinned) {
    int64_t columns = (int64_t)form->symbols;
    for (size_t k = 0, end = 0; k < broken->count; k = end) {
        int64_t row = broken->at[k].row, size = 0,
                free_column = broken->at[k].first ? 0 : broken->at[k].last + 1;
        for (; end < broken->count && broken->at[end].row == row; end++)
            size += broken->at[end].last - broken->at[end].first + 1;
        if (size == columns - 1 && pinned->columns[free_column + 1]++)
            return false;
        pinned->symbol_of[row] = size == columns - 1 ? (uint32_t)free_column + 1 : 0;
    }
    for (size_t row = 0; row < form->cells; row++)
        pinned->rows[row + 1] = pinned->rows[row] + !pinned->symbol_of[row];
    for (size_t column = 0; column < form->symbols; column++)
        pinned->columns[column + 1] = pinned->columns[column] + !pinned->columns[column + 1];
    form->cells = pinned->rows[form->cells];
    form->symbols = pinned->columns[form->symbols];
    return true;
}

/* Takes the pinned rows and columns out, and returns how many of the pins were marked. */
static int64_t drop_pins(const pins *pinned, segment_list *marked) {
    int64_t hits = 0;
    size_t kept = 0;
    for (size_t k = 0; k < marked->count; k++) {
        segment own = marked->at[k], moved = {pinned->rows[own.row], pinned->columns[own.first],
                                              (int64_t)pinned->columns[own.last + 1] - 1};
        int64_t symbol = pinned->symbol_of[own.row];
        hits += own.first < symbol && symbol <= own.last + 1;
        if (!symbol && moved.first <= moved.last)
            marked->at[kept++] = moved;
    }
    marked->count = kept;
    segments_merge(marked);
    return hits;
}

static bool read_board(place_reader *reader, segment_list *marked) {
    ways_context *ctx = reader->reading->ctx;
    permutation_form *form = reader->reading->form;
    pins pinned = {memory_new(ctx, form->cells, sizeof(uint32_t)),
                   memory_new(ctx, form->cells + 1, sizeof(uint32_t)),
                   memory_new(ctx, form->symbols + 1, sizeof(uint32_t))};
    bool possible = context_ok(ctx) && find_pins(form, &reader->broken.places, &pinned);
    if (possible) {
        drop_pins(&pinned, &reader->broken.places);
        form->totals[0].base = drop_pins(&pinned, &reader->counted.places);
    }
    MEMORY_FREE_ALL(ctx, pinned.symbol_of, pinned.rows, pinned.columns);
    if (!possible) {
        form->shortcut = SHORTCUT_PRODUCT;
        return context_ok(ctx) && LIST_PUSH(ctx, &form->choices, 0);
    }
    int64_t cells = (int64_t)form->cells;
    return !(form->total_count && reader->broken.places.count) &&
           mark_the_fewer(reader, marked, (segment){cells, 0, (int64_t)form->symbols - 1}, cells) &&
           parts_find(ctx, marked, form);
}

static bool read_marks(place_reader *reader) {
    permutation_form *form = reader->reading->form;
    marks *broken = &reader->broken, *own = form->total_count ? &reader->counted : broken;
    bool alone =
        own == broken || !(broken->places.count + broken->diagonals.count + broken->differences.count);
    segments_merge(&broken->diagonals);
    segments_merge(&broken->differences);
    if (!segments_merge(&reader->counted.diagonals) || !segments_merge(&reader->counted.differences))
        return false;
    if (reader->by_neighbours)
        return alone && !reader->by_cells && read_links(reader, &own->differences);
    if (alone && !own->places.count && segments_size(&own->diagonals) == 1)
        return read_one_diagonal(form, own->diagonals.at->first);
    return spread_diagonals(reader, broken) && spread_diagonals(reader, &reader->counted) &&
           read_board(reader, &own->places);
}

bool places_read(form_reading *reading) {
    permutation_form *form = reading->form;
    place_reader reader = {reading,
                           .allowance = SPARE_EVALUATIONS + EVALUATIONS_FOR_A_CELL * (int64_t)form->cells};
    reader.marking = &reader.broken;
    bool found =
        form->total_count <= 1 && reading_visit_rules(reading, read_term, &reader, &reader.forbidden);
    reader.marking = &reader.counted;
    found = found && (!form->total_count || reading_visit_total(reading, 0, read_term, &reader)) &&
            read_marks(&reader);
    LIST_FREE(reading->ctx, &reader.broken.places, &reader.broken.diagonals, &reader.broken.differences,
              &reader.counted.places, &reader.counted.diagonals, &reader.counted.differences);
    return found;
}
