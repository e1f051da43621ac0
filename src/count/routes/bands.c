/* Each band of rows is loaded, which reduces it to the kernel's planes, and then swept. Threads take the
 * bands in turn, and each follows the one above it across the map, a little behind. They can share any map
 * whose rows they can find for themselves: in a file, that holds up to the first row that is not just its
 * characters, and from that band on the reader takes over, to explain the fault or to read round it. */
#include "count/routes/bands.h"

#include "base/modular.h"
#include "base/threads.h"
#include "kernel/path.h"

#include <sched.h>
#include <string.h>
#include <unistd.h>

enum {
    FEWEST_ROWS = 4,            /* below this, most lanes would be idle */
    TEXT_AT_ONCE = 128 << 10,   /* stays in the second-level cache from the read to its use */
    BLOCKS_AT_ONCE = 16,        /* between reports to the band below */
    CELLS_PER_THREAD = 1 << 20, /* about what starting one costs */
    SPINS = 2000,
    CACHE_LINE = 64,
};

typedef struct {
    path_band band;
    path_front front;
    char *text;
    char before_progress[CACHE_LINE];
    atomic_uint_least64_t progress; /* see progress_of */
    char after_progress[CACHE_LINE];
} band_worker;

typedef struct {
    unsigned plane;
    const region *area;
} plane_source;

typedef struct {
    ways_context *ctx;
    paths_pass *pass;
    size_t width;
    int64_t rows;
    LIST(plane_source) sources;
    path_alphabet letters;
    path_alphabet plane_sets; /* each set of planes stands for itself */
    uint8_t planes_of[ASCII_SIZE];
    unsigned everywhere;
    path_band shape;
    uint32_t *carry;
    band_worker *workers;
    int worker_count;
    /* While threads run: */
    int64_t first_band;
    atomic_int_least64_t end_band; /* lowered to a band that is not clean */
    int descriptor;
    int64_t offset;
    size_t stride;
} band_job;

static bool is_listed_or_lettered(const region *area) {
    return area->kind == REGION_ALL || area->kind == REGION_CELLS || area->kind == REGION_CHARACTERS;
}

bool paths_bands_apply(const paths_pass *pass) {
    const problem *question = pass->view.question;
    if (pass->modulus == EXACT || pass->modulus > PATH_MOST_MODULUS || pass->view.varying.count ||
        question->rows < FEWEST_ROWS)
        return false;
    for (size_t k = 0; k < pass->view.fixed.count; k++) {
        const path_step *step = &pass->view.fixed.at[k];
        if (step->slides || step->down > 1 || step->right != 1 - step->down)
            return false;
    }
    bool lettered = pass->map.in;
    for (size_t k = 0; k < pass->places.all.count; k++) {
        if (!is_listed_or_lettered(&pass->places.all.at[k].area))
            return false;
        lettered |= pass->places.all.at[k].area.kind == REGION_CHARACTERS;
    }
    return !(lettered || pass->map.held) ||
           (pass->map.rows == question->rows && pass->map.columns == question->columns);
}

static bool find_sources(band_job *job) {
    const place_set *places = &job->pass->places;
    const paths_view *view = &job->pass->view;
    for (size_t k = 0; k < places->all.count && places->all.at[k].mark; k++) {
        unsigned mark = places->all.at[k].mark;
        unsigned plane = mark == MARK_BLOCKED ? PLANE_BLOCKED : mark == MARK_START ? PLANE_START : PLANE_END;
        if (!LIST_PUSH(job->ctx, &job->sources, (plane_source){plane, &places->all.at[k].area}))
            return false;
    }
    for (size_t k = 0; k < view->fixed.count; k++) {
        const path_step *step = &view->fixed.at[k];
        const region *area = &places->all.at[places->of_move[step->origin - view->question->moves.at]].area;
        if (!LIST_PUSH(job->ctx, &job->sources, (plane_source){step->down ? PLANE_DOWN : PLANE_RIGHT, area}))
            return false;
    }
    return true;
}

static unsigned planes_of_character(const band_job *job, uint32_t code) {
    unsigned planes = job->everywhere;
    for (const plane_source *from = job->sources.at; from < LIST_END(&job->sources); from++)
        if (from->area->kind == REGION_CHARACTERS && characters_have(&from->area->where->characters, code))
            planes |= 1U << from->plane;
    return planes;
}

static void describe_planes(band_job *job, isa set) {
    unsigned stored = 0;
    for (const plane_source *from = job->sources.at; from < LIST_END(&job->sources); from++) {
        job->everywhere |= (unsigned)(from->area->kind == REGION_ALL) << from->plane;
        stored |= (unsigned)(from->area->kind == REGION_CHARACTERS || from->area->cells.count) << from->plane;
    }
    job->shape = path_band_make(path_kernel_for(set), job->width, stored & ~job->everywhere, job->everywhere);
    for (unsigned planes = 0; planes < 1U << PLANE_COUNT; planes++)
        path_alphabet_add(&job->plane_sets, planes, planes);
    const model *parsed = job->pass->view.question->model;
    character_list list =
        job->pass->map.rows ? parsed->parameters.at[parsed->map].characters : (character_list){0};
    for (size_t k = 0; k < list.count; k++) {
        uint32_t code = list.codes[k];
        if (code < ASCII_SIZE)
            job->planes_of[code] = planes_of_character(job, code);
        if (code < ASCII_SIZE && !unicode_is_control(code))
            path_alphabet_add(&job->letters, code, job->planes_of[code]);
    }
}

static size_t rows_at_once(const band_job *job) {
    size_t rows = BAND_ROWS;
    while (rows > 1 && rows * job->width > TEXT_AT_ONCE)
        rows /= 2;
    return rows;
}

static bool start_workers(band_job *job) {
    double cells = (double)job->rows * (double)job->width;
    double useful = MIN(cells / CELLS_PER_THREAD, (double)job->shape.blocks / (2 * BLOCKS_AT_ONCE));
    int wanted = useful < 2 ? 1 : (int)MIN(useful, (double)threads_allowed(job->ctx));
    size_t words = path_band_words(&job->shape),
           bytes = rows_at_once(job) * (job->width + 2) + PATH_TEXT_PADDING;
    if (wanted > 1) {
        size_t affordable = memory_available(job->ctx) / 2 / (words * sizeof(uint32_t) + bytes);
        wanted = (int)MAX(MIN(affordable, (size_t)wanted), 1);
    }
    job->carry = memory_new(job->ctx, path_carry_size(&job->shape), sizeof *job->carry);
    job->workers = job->carry ? memory_new(job->ctx, (size_t)wanted, sizeof *job->workers) : NULL;
    if (!job->workers)
        return false;
    while (job->worker_count < wanted && context_ok(job->ctx)) {
        band_worker *worker = &job->workers[job->worker_count++];
        worker->band = job->shape;
        worker->band.words = memory_new(job->ctx, words, sizeof(uint32_t));
        worker->text = memory_new(job->ctx, bytes, 1);
        worker->front.modulus = (uint32_t)job->pass->modulus;
    }
    return context_ok(job->ctx);
}

static void load_codes(const band_job *job, band_worker *worker, size_t row, const uint32_t *codes) {
    char *bytes = worker->text;
    for (size_t k = 0, width = job->width; k < width; k++)
        bytes[k] =
            (char)(codes[k] < ASCII_SIZE ? job->planes_of[codes[k]] : planes_of_character(job, codes[k]));
    job->shape.kernel->classify(&worker->band, &job->plane_sets, row, 1, bytes, 0);
}

/* From one clean row to the next, as the first line end suggests. */
static size_t stride_of(const band_job *job, input_window window) {
    return job->width + 1 + (window.size > job->width && window.bytes[job->width] == '\r');
}

/* False unless each row is its characters and a line end. */
static bool load_text(const band_job *job, band_worker *worker, size_t row, size_t rows, const char *bytes,
                      size_t stride) {
    for (const char *line = bytes; line < bytes + rows * stride; line += stride)
        if (line[stride - 1] != '\n' || (stride == job->width + 2 && line[job->width] != '\r'))
            return false;
    return job->shape.kernel->classify(&worker->band, &job->letters, row, rows, bytes, stride);
}

/* Takes at least one row from the reader, and adds to *row how many. */
static bool load_from_reader(band_job *job, size_t *row) {
    map_source *map = &job->pass->map;
    band_worker *worker = job->workers;
    size_t wanted = MIN(rows_at_once(job), worker->band.rows - *row);
    input_window window;
    if (!input_peek(map->in, job->width + 2, &window))
        return false;
    size_t stride = stride_of(job, window), rows = MIN(wanted, window.size / stride);
    if (rows && load_text(job, worker, *row, rows, window.bytes, stride)) {
        input_take_rows(map->in, rows * stride, (int64_t)rows);
        map->rows_taken += (int64_t)rows;
        *row += rows;
        return true;
    }
    for (size_t end = *row + MAX(rows, 1); *row < end; ++*row) {
        const uint32_t *codes;
        if (!map_next_row(map, &codes) || !codes)
            return false;
        load_codes(job, worker, *row, codes);
    }
    return true;
}

static bool load_from_file(const band_job *job, band_worker *worker, int64_t band) {
    size_t rows = rows_at_once(job), bytes = rows * job->stride;
    int64_t offset = job->offset + (band - job->first_band) * BAND_ROWS * (int64_t)job->stride;
    for (size_t row = 0; row < BAND_ROWS; row += rows, offset += (int64_t)bytes)
        if (pread(job->descriptor, worker->text, bytes, offset) != (ssize_t)bytes ||
            !load_text(job, worker, row, rows, worker->text, job->stride))
            return false;
    return true;
}

static void load_from_memory(const band_job *job, band_worker *worker, int64_t band) {
    const uint32_t *held = job->pass->map.held;
    for (size_t row = 0; held && row < worker->band.rows; row++)
        load_codes(job, worker, row, held + ((size_t)band * BAND_ROWS + row) * job->width);
    if (!held)
        memset(worker->band.words, 0, path_band_words(&worker->band) * sizeof(uint32_t));
}

static void load_listed_cells(const band_job *job, const band_worker *worker, int64_t band) {
    int64_t top = band * BAND_ROWS + 1;
    for (const plane_source *from = job->sources.at; from < LIST_END(&job->sources); from++) {
        const cell_list *cells = &from->area->cells;
        if (!(job->shape.stored >> from->plane & 1))
            continue;
        for (size_t k = region_first_from(from->area, top);
             k < cells->count && cells->at[k].row - top < BAND_ROWS; k++)
            path_band_set(&worker->band, from->plane, (size_t)(cells->at[k].row - top),
                          (size_t)cells->at[k].column - 1);
    }
}

static size_t rows_of_band(const band_job *job, int64_t band) {
    return (size_t)MIN(job->rows - band * BAND_ROWS, BAND_ROWS);
}

static bool report(const band_job *job, int64_t band) {
    return context_poll(job->ctx, "counting paths", (double)band * BAND_ROWS / (double)job->rows);
}

/* A number that only grows as a worker goes on. */
static uint64_t progress_of(const band_job *job, int64_t band, size_t blocks_swept) {
    return (uint64_t)band * (job->shape.blocks + 1) + MIN(blocks_swept, job->shape.blocks + 1);
}

/* Waits until the band above has swept so many blocks. False if it never will. */
static bool await_band_above(band_job *job, const band_worker *above, int64_t band, size_t blocks_swept) {
    uint64_t needed = progress_of(job, band - 1, blocks_swept);
    for (unsigned spins = 0; atomic_load_explicit(&above->progress, memory_order_acquire) < needed; spins++) {
        if (spins < SPINS)
            continue;
        if (band > atomic_load(&job->end_band) || !context_ok(job->ctx))
            return false;
        sched_yield();
    }
    return true;
}

static void stop_at(band_job *job, int64_t band) {
    int_least64_t end = atomic_load(&job->end_band);
    while (band < end && !atomic_compare_exchange_weak(&job->end_band, &end, band))
        continue;
}

static void work_on_bands(void *shared, int index, int workers) {
    band_job *job = shared;
    band_worker *worker = &job->workers[index], *above = &job->workers[(index + workers - 1) % workers];
    for (int64_t band = job->first_band + index; band < atomic_load(&job->end_band); band += workers) {
        if (index ? !context_ok(job->ctx) : !report(job, band))
            return;
        worker->band.rows = rows_of_band(job, band);
        if (!job->pass->map.in) {
            load_from_memory(job, worker, band);
        } else if (!load_from_file(job, worker, band)) {
            stop_at(job, band);
            return;
        }
        load_listed_cells(job, worker, band);
        for (size_t first = 0, end; first <= job->shape.blocks; first = end) {
            end = MIN(first + BLOCKS_AT_ONCE, job->shape.blocks + 1);
            if (band > job->first_band && !await_band_above(job, above, band, end + 1))
                return;
            job->shape.kernel->sweep(&worker->band, &worker->front, job->carry, first, end);
            atomic_store_explicit(&worker->progress, progress_of(job, band, end), memory_order_release);
        }
    }
}

/* Returns the first band that is left undone. */
static int64_t share_bands(band_job *job, int64_t first, int64_t end) {
    job->first_band = first;
    atomic_store(&job->end_band, end);
    threads_run(job->worker_count, work_on_bands, job);
    return atomic_load(&job->end_band);
}

/* The last band is left to the reader, as a file may end in many ways. Returns how many bands it did. */
static int64_t share_file(band_job *job, int64_t first, int64_t bands) {
    map_source *map = &job->pass->map;
    input_window window;
    int64_t file_end;
    if (first >= bands - 1 || !input_file(map->in, &job->descriptor, &job->offset, &file_end) ||
        !input_peek(map->in, job->width + 2, &window))
        return 0;
    job->stride = stride_of(job, window);
    int64_t done = share_bands(job, first, bands - 1) - first;
    input_take_rows(map->in, (size_t)done * BAND_ROWS * job->stride, done * BAND_ROWS);
    map->rows_taken += done * BAND_ROWS;
    return done;
}

static bool sweep_stream(band_job *job, int64_t bands) {
    band_worker *worker = job->workers;
    load_codes(job, worker, 0, job->pass->first_row);
    for (int64_t band = 0; band < bands; band++) {
        if (band == 1 && job->worker_count > 1)
            band += share_file(job, band, bands);
        worker->band.rows = rows_of_band(job, band);
        for (size_t row = band == 0; row < worker->band.rows;)
            if (!load_from_reader(job, &row))
                return false;
        load_listed_cells(job, worker, band);
        job->shape.kernel->sweep(&worker->band, &worker->front, job->carry, 0, job->shape.blocks + 1);
        if (!report(job, band))
            return false;
    }
    return true;
}

static uint64_t gather_results(band_job *job) {
    uint64_t total = 0;
    for (const band_worker *worker = job->workers; worker < job->workers + job->worker_count; worker++) {
        for (size_t row = 0; row < BAND_ROWS; row++)
            total = mod_add(total, worker->front.ended[row], job->pass->modulus);
        job->pass->seen |= (worker->front.seen >> PLANE_START & 1 ? MARK_START : 0) |
                           (worker->front.seen >> PLANE_END & 1 ? MARK_END : 0);
    }
    return total;
}

static bool run_job(band_job *job) {
    isa set;
    if (!isa_choose(job->ctx, &set) || !find_sources(job))
        return false;
    describe_planes(job, set);
    if (!start_workers(job))
        return false;
    int64_t bands = (job->rows - 1) / BAND_ROWS + 1;
    if (job->pass->map.in)
        return sweep_stream(job, bands);
    share_bands(job, 0, bands);
    return context_ok(job->ctx);
}

bool paths_count_bands(paths_pass *pass, mpz_t answer) {
    ways_context *ctx = pass->view.ctx;
    band_job job = {.ctx = ctx, .pass = pass, .rows = pass->view.question->rows};
    job.width = (size_t)pass->view.question->columns;
    bool done = run_job(&job);
    if (done)
        mpz_set_ui(answer, gather_results(&job));
    for (int k = 0; k < job.worker_count; k++) {
        MEMORY_FREE_ALL(ctx, job.workers[k].band.words, job.workers[k].text);
    }
    LIST_FREE(ctx, &job.sources);
    MEMORY_FREE_ALL(ctx, job.workers, job.carry);
    return done;
}
