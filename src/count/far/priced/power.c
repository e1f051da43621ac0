/* Costs alone go through vector lanes. They grow with the power, but mostly all together, so what is left
 * after taking off the least still fits there. */
#include "count/far/priced/power.h"

#include "algebra/recurrence/recurrence.h"
#include "base/threads.h"
#include "count/costs.h"
#include "kernel/tropical/tropical.h"

#include <math.h>

/* `product` is to become `left` times `right`, which is square. All are stored row by row. */
typedef struct {
    const semiring *ring;
    size_t size;
    const worths *left, *right;
    worths *product;
    /* For a square in lanes: the rows less their least cost, and room for the same of the product. */
    tropical_kernel *lower;
    bool wide;
    int128 least;
    size_t row_bytes;
    char *rows, *product_rows;
    costed_row *terms; /* `size` for each thread */
} multiplication;

static double product_seconds(const semiring *ring) {
    return ring->precision ? FAR_FLOAT_SECONDS : ring->has_sums ? FAR_SUM_SECONDS : FAR_LANE_SECONDS;
}

double power_seconds(const semiring *ring, size_t states, size_t entries, int64_t turns) {
    double size = (double)states + 1,
           each_square = size * size * (size * product_seconds(ring) + FAR_SUM_SECONDS);
    return log2((double)turns + 1) * each_square +
           size * (double)entries * fmax(product_seconds(ring), FAR_COST_SECONDS);
}

static void multiply_row(const multiplication *job, size_t first, mpz_t scratch) {
    for (size_t via = 0; via < job->size; via++) {
        worth factor = worths_at(job->left, first + via);
        if (job->ring->has_costs ? factor.cost == NEVER : !mpz_sgn(factor.sum))
            continue;
        for (size_t to = 0; to < job->size; to++)
            worths_add_product(job->ring, job->product, first + to, factor,
                               worths_at(job->right, via * job->size + to), 1, scratch);
    }
}

static void square_row(const multiplication *job, size_t row, costed_row *terms) {
    const int128 *costs = job->left->costs.at + row * job->size;
    void *least = job->product_rows + row * job->row_bytes;
    size_t count = 0;
    for (size_t via = 0; via < job->size; via++)
        if (costs[via] != NEVER)
            terms[count++] =
                (costed_row){job->rows + via * job->row_bytes, (int64_t)(costs[via] - job->least)};
    tropical_clear(least, job->wide, job->row_bytes);
    job->lower(least, terms, count, job->row_bytes);
    for (size_t to = 0; to < job->size; to++) {
        int64_t cost = job->wide ? ((int64_t *)least)[to] : ((int32_t *)least)[to];
        if (cost < (job->wide ? WIDE_NEVER : NARROW_NEVER))
            job->product->costs.at[row * job->size + to] = cost + 2 * job->least;
    }
}

static void multiply_rows(void *argument, int worker, int workers) {
    const multiplication *job = argument;
    ways_context *ctx = job->ring->ctx;
    size_t rows = job->left->costs.count / job->size;
    mpz_t scratch;
    mpz_init(scratch);
    for (size_t row = (size_t)worker;
         row < rows && (worker ? context_ok(ctx) : context_poll(ctx, "squaring a matrix", -1));
         row += (size_t)workers)
        if (job->lower)
            square_row(job, row, job->terms + (size_t)worker * job->size);
        else
            multiply_row(job, row * job->size, scratch);
    mpz_clear(scratch);
}

/* Leaves job->lower NULL if the costs are too far apart. */
static bool load_lanes(multiplication *job) {
    const int128 *costs = job->left->costs.at;
    int128 least = NEVER, most = -NEVER;
    for (size_t k = 0; k < job->size * job->size; k++) {
        least = MIN(least, costs[k]);
        most = costs[k] != NEVER && costs[k] > most ? costs[k] : most;
    }
    isa set;
    job->lower = NULL;
    if (least == NEVER || most - least >= WIDE_NEVER / 2 || !isa_choose(job->ring->ctx, &set))
        return context_ok(job->ring->ctx);
    job->least = least;
    job->wide = most - least >= NARROW_NEVER / 2;
    job->lower = tropical_kernel_for(set, job->wide);
    job->row_bytes = tropical_row_bytes(job->size * (job->wide ? sizeof(int64_t) : sizeof(int32_t)));
    for (size_t row = 0; row < job->size; row++, costs += job->size) {
        void *lanes = job->rows + row * job->row_bytes;
        tropical_clear(lanes, job->wide, job->row_bytes);
        for (size_t to = 0; to < job->size; to++)
            if (costs[to] != NEVER && job->wide)
                ((int64_t *)lanes)[to] = (int64_t)(costs[to] - least);
            else if (costs[to] != NEVER)
                ((int32_t *)lanes)[to] = (int32_t)(costs[to] - least);
    }
    return true;
}

/* Replaces `left` with its product by the matrix. */
static bool multiply(multiplication *job, worths *left, worths *spare) {
    const semiring *ring = job->ring;
    job->left = left;
    job->product = spare;
    job->lower = NULL;
    if (!worths_clear(ring, spare, left->costs.count, left, job->right) ||
        (left == job->right && job->rows && !load_lanes(job)))
        return false;
    double wanted = (double)left->costs.count * (double)job->size * product_seconds(ring) / THREAD_SECONDS;
    threads_run((int)fmin(wanted, threads_allowed(ring->ctx)), multiply_rows, job);
    worths_reduce(ring, spare);
    SWAP(*left, *spare);
    return context_ok(ring->ctx);
}

/* Row r is what one turn makes of the empty outcome in state r. */
static bool find_matrix(priced_steps *turn, size_t size, worths *matrix) {
    const semiring *ring = turn->ring;
    worths row = {0};
    bool ok = memory_fits(ring->ctx, 2 * (double)size * (double)size * sizeof(int128)) &&
              worths_clear(ring, matrix, size * size, NULL, NULL);
    for (size_t r = 0; ok && r < size && worths_clear(ring, &row, size, NULL, NULL); r++) {
        row.costs.at[r] = 0;
        if (ring->has_sums)
            mpz_set_ui(row.sums.at[r], 1);
        ok = sparse_take(turn, 1, false, &row) &&
             integers_expect(ring->ctx, &matrix->sums, (double)integers_bits(&row.sums));
        for (size_t to = 0; ok && to < size; to++)
            worths_set(matrix, r * size + to, worths_at(&row, to));
    }
    worths_free(ring, &row);
    return context_ok(ring->ctx);
}

/* Sums that have outgrown every polynomial will double in length with each square. */
static bool may_fit(const semiring *ring, const worths *matrix, size_t first_bits, size_t size,
                    int64_t left) {
    size_t bits = integers_bits(&matrix->sums);
    return ring->modulus || ring->precision || bits <= 2 * size * (first_bits + 64) ||
           answer_fits(ring->ctx, (double)bits * (double)left / 2, 0);
}

bool power_advance(priced_steps *turn, int64_t turns, worths *state) {
    const semiring *ring = turn->ring;
    size_t size = state->costs.count;
    worths matrix = {0}, spare_matrix = {0}, spare_state = {0};
    multiplication job = {ring, size, .right = &matrix};
    if (!size || !turns)
        return true;
    bool ok = find_matrix(turn, size, &matrix);
    if (ok && !ring->has_sums) {
        job.rows = memory_new(ring->ctx, size, tropical_row_bytes(size * sizeof(int64_t)));
        job.product_rows = memory_new(ring->ctx, size, tropical_row_bytes(size * sizeof(int64_t)));
        job.terms = memory_new(ring->ctx, size * (size_t)threads_allowed(ring->ctx), sizeof *job.terms);
        ok = context_ok(ring->ctx);
    }
    for (size_t first_bits = integers_bits(&matrix.sums); ok && turns; turns /= 2)
        ok = may_fit(ring, &matrix, first_bits, size, turns) &&
             (turns % 2 == 0 || multiply(&job, state, &spare_state)) &&
             (turns == 1 || multiply(&job, &matrix, &spare_matrix));
    worths_free(ring, &matrix);
    worths_free(ring, &spare_matrix);
    worths_free(ring, &spare_state);
    MEMORY_FREE_ALL(ring->ctx, job.rows, job.product_rows, job.terms);
    return ok;
}
