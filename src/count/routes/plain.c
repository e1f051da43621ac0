/* Each cell passes its count on to the cells that it can move to, so only the rows that some move has reached
 * are kept. A slide is a running sum, a ray, that steps along its direction: it adds itself to each cell,
 * takes on the cells that allow the slide, and ends at a blocked one. */
#include "count/routes/plain.h"

#include "base/modular.h"
#include "count/routes/pool.h"
#include "count/routes/rows/rowwise.h"

enum { COLUMNS_AT_ONCE = 1024, ADDITIONS_PER_POLL = 1 << 18, FEW_BUNDLES = 2048 };

/* A move that has the same offsets all along the current row, with the kept row that it lands on. */
typedef struct {
    pooled *target; /* column 0 of the row that it lands on */
    const uint8_t *allowed;
    size_t right, columns; /* it lands if column + right, which may wrap, is below `columns` */
    pooled *arriving;      /* a slide's rays in this row */
} aimed_move;

/* The ray of a slide whose offsets vary. Rays of one step merge, so there are few even if slides are long. */
typedef struct {
    int64_t down, right;
    pooled count;
} loose_ray;

/* The loose rays that have reached one cell. */
typedef LIST(loose_ray) ray_bundle;

/* A kept row has planes of `width` words: the counts, a ray for each fixed slide, then a bundle's number. */
typedef struct {
    ways_context *ctx;
    const problem *question;
    uint64_t modulus;
    size_t width, planes, loose_plane; /* the last is 0 if no slide varies */
    paths_row line;
    row_ring ring;
    LIST(aimed_move) moves;
    LIST(aimed_move) slides;
    const uint8_t
        *to_next; /* a residue that steps right stays in a register, as the next cell waits for it */
    LIST(ray_bundle) bundles; /* number 0 stands for none */
    LIST(size_t) spare_bundles;
    step_list steps;
    count_pool pool;
    pooled total;
    const cell *watched; /* the next cell whose own count is wanted */
    size_t watched_left;
    integers *watched_counts;
} plain_pass;

static bool aim_moves(plain_pass *run, pooled *counts) {
    run->moves.count = run->slides.count = 0;
    run->to_next = run->line.nowhere;
    for (size_t k = 0; k < run->line.moves.count; k++) {
        const path_step *step = &run->line.moves.at[k].step;
        if (run->modulus != EXACT && !step->slides && !step->down && step->right == 1) {
            run->to_next = run->line.moves.at[k].allowed;
            continue;
        }
        bool lands = step->down <= run->question->rows - run->line.row &&
                     step->right < run->question->columns && step->right > -run->question->columns;
        aimed_move aimed = {ring_ahead(&run->ring, lands ? (size_t)step->down : 0),
                            run->line.moves.at[k].allowed, (size_t)step->right, lands ? run->width : 0, NULL};
        if (!aimed.target)
            return false;
        if (step->slides) {
            size_t plane = (run->slides.count + 1) * run->width;
            aimed.target += plane;
            aimed.arriving = counts + plane;
        }
        if (step->slides ? !LIST_PUSH(run->ctx, &run->slides, aimed)
                         : lands && !LIST_PUSH(run->ctx, &run->moves, aimed))
            return false;
    }
    return true;
}

static inline void add(count_pool *pool, uint64_t modulus, pooled *sum, pooled added) {
    if (modulus == EXACT)
        pool_add(pool, sum, added);
    else
        *sum = mod_add(*sum, added, modulus);
}

static inline pooled take(pooled *from) {
    pooled taken = *from;
    *from = 0;
    return taken;
}

/* Where a step from this column lands, in a plane; NULL if off the map, or on failure. */
static inline pooled *landing(plain_pass *run, size_t column, const path_step *step, size_t plane) {
    cell to = {run->line.row, (int64_t)column + 1};
    pooled *row = paths_advance(run->question, &to, step) ? ring_ahead(&run->ring, (size_t)step->down) : NULL;
    return row ? row + plane * run->width + to.column - 1 : NULL;
}

/* Gives the cell a bundle if it has none. */
static inline bool add_ray(plain_pass *run, pooled *bundle, loose_ray ray) {
    if (!*bundle && run->spare_bundles.count)
        *bundle = run->spare_bundles.at[--run->spare_bundles.count];
    if (!*bundle && LIST_PUSH(run->ctx, &run->bundles, (ray_bundle){0}))
        *bundle = run->bundles.count - 1;
    return *bundle && LIST_PUSH(run->ctx, &run->bundles.at[*bundle], ray);
}

static bool join_ray(plain_pass *run, pooled *bundle, const path_step *step, pooled count) {
    const ray_bundle *rays = &run->bundles.at[*bundle];
    size_t k = 0;
    while (k < rays->count && (rays->at[k].right != step->right || rays->at[k].down != step->down))
        k++;
    if (k == rays->count && !add_ray(run, bundle, (loose_ray){step->down, step->right, 0}))
        return false;
    add(&run->pool, run->modulus, &run->bundles.at[*bundle].at[k].count, count);
    return true;
}

static bool pass_rays_on(plain_pass *run, size_t bundle, size_t column, bool blocked) {
    ray_bundle rays = run->bundles.at[bundle];
    for (const loose_ray *ray = rays.at; ray < LIST_END(&rays); ray++) {
        path_step step = {.down = ray->down, .right = ray->right};
        pooled *next = blocked ? NULL : landing(run, column, &step, run->loose_plane);
        if (!next)
            pool_drop(&run->pool, ray->count);
        else if (!add_ray(run, next, *ray))
            return false;
    }
    run->bundles.at[bundle].count = 0;
    if (run->bundles.count > FEW_BUNDLES) /* a spare one keeps its room only while there are few */
        LIST_FREE(run->ctx, &run->bundles.at[bundle]);
    return LIST_PUSH(run->ctx, &run->spare_bundles, bundle);
}

/* Makes the moves that vary from cell to cell. A failure is left in the context. */
static void make_other_moves(plain_pass *run, pooled *counts, size_t column, pooled here) {
    pooled bundle = run->loose_plane ? take(&counts[run->loose_plane * run->width + column]) : 0;
    bool blocked = run->line.marks[column] & MARK_BLOCKED;
    if (!blocked && !paths_row_other_steps(&run->line, column, &run->steps))
        return;
    for (size_t k = 0; here && k < run->steps.count; k++) {
        const path_step *step = &run->steps.at[k];
        if (step->slides && !join_ray(run, &bundle, step, here))
            return;
        pooled *target = step->slides ? NULL : landing(run, column, step, 0);
        if (target)
            add(&run->pool, run->modulus, target, here);
    }
    if (bundle)
        pass_rays_on(run, bundle, column, blocked);
}

static void gather_loose_rays(plain_pass *run, pooled *counts, size_t column) {
    ray_bundle rays = run->bundles.at[counts[run->loose_plane * run->width + column]];
    pooled sum = counts[column];
    for (size_t k = 0; k < rays.count; k++)
        add(&run->pool, run->modulus, &sum, rays.at[k].count);
    counts[column] = sum;
}

/* The value if `wanted`, else 0. Residues take no branch for it, as maps are hard to predict. */
static inline pooled only_if(count_pool *pool, uint64_t modulus, pooled count, bool wanted) {
    if (modulus == EXACT && !wanted)
        pool_drop(pool, count);
    return count & -(pooled)wanted;
}

/* Inlined for each kind of number, and for `simple` rows, which have nothing but `moves`. */
static inline __attribute__((always_inline)) void sweep_columns(plain_pass *run, pooled *counts, size_t first,
                                                                size_t end, uint64_t modulus, bool simple,
                                                                const aimed_move *moves, size_t move_count) {
    count_pool *pool = &run->pool;
    const uint8_t *marks = run->line.marks, *to_next = run->to_next;
    const aimed_move *slides = run->slides.at;
    size_t slide_count = simple ? 0 : run->slides.count;
    bool others = !simple && run->line.by_cell.count;
    pooled from_left = 0;
    for (size_t column = first; column < end; column++) {
        unsigned mark = marks[column];
        bool open = !(mark & MARK_BLOCKED);
        if (others && run->loose_plane)
            gather_loose_rays(run, counts, column);
        pooled here = take(&counts[column]);
        if (mark & MARK_START)
            add(pool, modulus, &here, 1);
        for (size_t k = slide_count; k--;) /* one along the row comes last, as it is the last to be known */
            add(pool, modulus, &here, slides[k].arriving[column]);
        add(pool, modulus, &here, from_left);
        here = only_if(pool, modulus, here, open);
        from_left = modulus == EXACT ? 0 : here & -(pooled)to_next[column];
        if (mark & MARK_END)
            add(pool, modulus, &run->total, here);
        for (size_t k = 0; k < slide_count; k++) {
            pooled ray = only_if(pool, modulus, take(&slides[k].arriving[column]), open);
            add(pool, modulus, &ray, here & -(pooled)slides[k].allowed[column]);
            if (column + slides[k].right < slides[k].columns)
                slides[k].target[column + slides[k].right] = ray;
            else
                only_if(pool, modulus, ray, false);
        }
        for (size_t k = 0; k < move_count; k++)
            if (column + moves[k].right < moves[k].columns)
                add(pool, modulus, &moves[k].target[column + moves[k].right],
                    here & -(pooled)moves[k].allowed[column]);
        if (others)
            make_other_moves(run, counts, column, here);
        only_if(pool, modulus, here, false);
        if ((others || modulus == EXACT) && !context_ok(run->ctx))
            return;
    }
    if (end < run->width)
        add(pool, modulus, &counts[end], from_left);
}

static void sweep_part(plain_pass *run, pooled *counts, size_t first, size_t end) {
    uint64_t modulus = run->modulus;
    const aimed_move *moves = run->moves.at;
    size_t count = run->moves.count;
    if (modulus == EXACT)
        sweep_columns(run, counts, first, end, EXACT, false, moves, count);
    else if (run->slides.count || run->line.by_cell.count)
        sweep_columns(run, counts, first, end, modulus, false, moves, count);
    else if (count == 1) /* a copy can stay in registers */
        sweep_columns(run, counts, first, end, modulus, true, (const aimed_move[]){moves[0]}, 1);
    else
        sweep_columns(run, counts, first, end, modulus, true, moves, count);
}

/* Reads off the cell's own count, by emptying the total and marking the cell as an end. */
static void sweep_watched_cell(plain_pass *run, pooled *counts, size_t column) {
    mpz_t view;
    pool_drop(&run->pool, take(&run->total));
    run->line.marks[column] |= MARK_END;
    run->line.marked |= MARK_END;
    sweep_part(run, counts, column, column + 1);
    integers_push(run->ctx, run->watched_counts, pool_view(&run->pool, &run->total, view));
    run->watched++;
    run->watched_left--;
}

static bool sweep_row(plain_pass *run, size_t *additions) {
    pooled *counts = ring_ahead(&run->ring, 0);
    if (!counts || !aim_moves(run, counts))
        return false;
    for (size_t first = 0, end; first < run->width; first = end) {
        bool watching = run->watched_left && run->watched->row == run->line.row;
        size_t stop = watching ? (size_t)run->watched->column - 1 : run->width;
        end = first == stop ? first + 1 : MIN(first + COLUMNS_AT_ONCE, stop);
        if (first == stop)
            sweep_watched_cell(run, counts, first);
        else
            sweep_part(run, counts, first, end);
        if (!context_ok(run->ctx))
            return false;
        size_t limbs = run->pool.bytes / sizeof(mp_limb_t) / (run->pool.large.count + 1);
        *additions += (end - first) * ((run->question->moves.count + 1) * (limbs + 1) + run->bundles.count);
        if (*additions < ADDITIONS_PER_POLL)
            continue;
        *additions = 0;
        double rows_done = (double)(run->line.row - 1) + (double)end / (double)run->width;
        if (!context_poll(run->ctx, "counting paths", rows_done / (double)run->question->rows))
            return false;
    }
    return ring_turn(&run->ring);
}

static bool plain_open(plain_pass *run, paths_pass *pass) {
    const paths_view *view = &pass->view;
    *run = (plain_pass){.ctx = view->ctx, .question = view->question, .modulus = pass->modulus, .planes = 1};
    run->width = (size_t)view->question->columns;
    run->pool.ctx = view->ctx;
    for (size_t k = 0; k < view->fixed.count; k++)
        run->planes += view->fixed.at[k].slides;
    for (size_t k = 0; k < view->varying.count && !run->loose_plane; k++)
        if (view->varying.at[k]->form->slides)
            run->loose_plane = run->planes++;
    run->ring = (row_ring){run->ctx, run->width, .bytes_each = run->planes * sizeof(pooled)};
    return memory_fits(run->ctx, (double)run->width * (double)(run->planes * sizeof(pooled) + 3)) &&
           paths_row_open(view, &pass->places, &run->line) &&
           LIST_PUSH(run->ctx, &run->bundles, (ray_bundle){0});
}

static void plain_close(plain_pass *run) {
    ways_context *ctx = run->ctx;
    ring_close(&run->ring);
    LIST_FREE(ctx, &run->moves, &run->slides);
    for (size_t k = 0; k < run->bundles.count; k++)
        LIST_FREE(ctx, &run->bundles.at[k]);
    LIST_FREE(ctx, &run->bundles, &run->spare_bundles, &run->steps);
    pool_free(&run->pool);
    paths_row_close(&run->line);
}

bool paths_pass_open(ways_context *ctx, const problem *question, uint64_t modulus, map_source map,
                     paths_pass *pass) {
    *pass = (paths_pass){.map = map, .modulus = modulus};
    return paths_view_open(ctx, question, &pass->view) && place_set_open(&pass->view, &pass->places);
}

void paths_pass_close(paths_pass *pass) {
    place_set_close(pass->view.ctx, &pass->places);
    paths_view_close(&pass->view);
}

static bool next_row(paths_pass *pass, paths_row *line) {
    const uint32_t *codes = pass->first_row;
    bool filled = (!line->row || map_next_row(&pass->map, &codes)) &&
                  paths_row_fill(line, line->row + 1, codes, codes ? (size_t)pass->map.columns : 0);
    pass->seen |= line->marked;
    return filled;
}

static bool sweep_rows(plain_pass *run, paths_pass *pass) {
    for (size_t additions = 0; run->line.row < run->question->rows;)
        if (!next_row(pass, &run->line) || !sweep_row(run, &additions))
            return false;
    return true;
}

bool paths_count_rowwise(paths_pass *pass, mpz_t answer) {
    const problem *question = pass->view.question;
    paths_row line = {0};
    rowwise_pass run = {0};
    bool ok = memory_fits(pass->view.ctx, (double)question->columns * (sizeof(uint32_t) + 3)) &&
              paths_row_open(&pass->view, &pass->places, &line) && rowwise_open(&run, &line, pass->modulus);
    while (ok && line.row < question->rows)
        ok = next_row(pass, &line) && rowwise_take(&run);
    mpz_set_ui(answer, run.total);
    rowwise_close(&run);
    paths_row_close(&line);
    return ok;
}

bool paths_count_plain(paths_pass *pass, mpz_t answer) {
    plain_pass run;
    bool done = plain_open(&run, pass) && sweep_rows(&run, pass) && pool_export(&run.pool, run.total, answer);
    plain_close(&run);
    return done;
}

bool paths_count_each_cell(paths_pass *pass, const cell_list *cells, integers *counts) {
    plain_pass run;
    bool opened = plain_open(&run, pass);
    run.watched = cells->at;
    run.watched_left = cells->count;
    run.watched_counts = counts;
    bool done = opened && sweep_rows(&run, pass);
    plain_close(&run);
    return done;
}
