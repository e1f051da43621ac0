/* The Laplacian, without its last vertex, is factored as L D L^T modulo a number. With the vertices in
 * reverse breadth-first order each row begins near the diagonal, and nothing fills in before its beginning.
 *
 * There is no pivoting. Over the rationals every pivot of a connected graph is positive, so a modulus that
 * meets one with no inverse is served by the exact answer, from large primes. */
#include "count/mates/determinant.h"

#include "algebra/crt.h"
#include "base/threads.h"
#include "count/costs.h"
#include "count/saving/saver.h"

#include <math.h>
#include <string.h>

enum { PRIME_BITS = 60 };

/* Raise it when the meaning of a snapshot's bytes changes. */
enum { SNAPSHOT_VERSION = 1 };

typedef struct {
    ways_context *ctx;
    const edge_task *task;
    const neighbourhood *graph;
    size_t rows, *diagonals; /* row r has column c at diagonals[r] - (r - c); and then the size */
    residue_list moduli;
    _Atomic uint64_t *found; /* 1 more than each residue, or 0 if it is not known; this is the snapshot */
    atomic_size_t next, finished;
    atomic_bool stuck;
    snapshot_saver saver;
} laplacian;

static uint32_t vertex_of(const neighbourhood *graph, size_t row) {
    return graph->by_distance[graph->vertices - 1 - row];
}

static size_t row_of(const neighbourhood *graph, uint32_t vertex) {
    return graph->vertices - 1 - graph->ranks[vertex];
}

static size_t first_column(const neighbourhood *graph, size_t row) {
    size_t first = row;
    uint32_t vertex = vertex_of(graph, row);
    for (const neighbour *n = neighbours_of(graph, vertex); n != neighbours_of(graph, vertex + 1); n++)
        first = MIN(first, row_of(graph, n->vertex));
    return first;
}

/* Each vertex but the root has one edge towards the root. */
static double answer_bits(const edge_task *task, const neighbourhood *graph) {
    double bits = 1;
    for (size_t k = 0; k < task->edges.count; k++)
        bits += log2((double)task->edges.at[k].weights[0]);
    for (uint32_t v = 0; v < graph->vertices; v++) {
        double sum = 0;
        for (const neighbour *n = neighbours_of(graph, v); n != neighbours_of(graph, v + 1); n++)
            sum += (double)task->edges.at[n->edge].weights[1] / (double)task->edges.at[n->edge].weights[0];
        bits += log2(fmax(sum, 1)) + 1e-6;
    }
    return bits;
}

double determinant_seconds(ways_context *ctx, const edge_task *task, const neighbourhood *graph) {
    if (task->shape != SHAPE_TREE || !task->spanning || task->scored || !task->vertices)
        return INFINITY;
    for (size_t k = 0; k < task->edges.count; k++)
        if (!task->edges.at[k].weights[0] || !task->edges.at[k].weights[1])
            return INFINITY;
    if (graph->components > 1)
        return 0;
    double size = 0, products = 0;
    for (size_t row = 0; row + 1 < graph->vertices; row++) {
        double length = (double)(row - first_column(graph, row));
        size += length + 2;
        products += length * length / 2 + 8 * length + 200;
    }
    bool direct = task->modulus > task->vertices && word_is_prime(task->modulus);
    return size * sizeof(uint64_t) > (double)memory_available(ctx) / 2
               ? INFINITY
               : products * MATES_PRODUCT_SECONDS * (direct ? 1 : answer_bits(task, graph) / PRIME_BITS + 2);
}

static bool invert(uint64_t number, uint64_t modulus, uint64_t *inverse) {
    *inverse = number > 1 ? mod_inverse(number, modulus) : number;
    return mod_multiply(number, *inverse, modulus) == 1;
}

/* So many products and a residue stay below 2^128. */
static uint64_t dot(const uint64_t *a, const uint64_t *b, size_t count, uint64_t modulus) {
    size_t run = modulus >> PRIME_BITS ? 3 : 255;
    uint128 sum = 0;
    for (size_t k = 0; k < count; sum %= modulus)
        for (size_t end = MIN(count, k + run); k < end; k++)
            sum += (uint128)a[k] * b[k];
    return (uint64_t)sum;
}

/* An edge counts as the ratio of its weights, and *scale is the product of their denominators. */
static bool fill(const laplacian *self, uint64_t modulus, uint64_t *matrix, uint64_t *scale) {
    memset(matrix, 0, self->diagonals[self->rows] * sizeof *matrix);
    for (size_t k = 0; k < self->task->edges.count; k++) {
        const priced_edge *edge = &self->task->edges.at[k];
        size_t a = row_of(self->graph, edge->ends[0]), b = row_of(self->graph, edge->ends[1]);
        size_t row = MAX(a, b), column = MIN(a, b);
        uint64_t weight;
        if (!invert(edge->weights[0] % modulus, modulus, &weight))
            return false;
        weight = mod_multiply(weight, edge->weights[1], modulus);
        *scale = mod_multiply(*scale, edge->weights[0], modulus);
        if (row == column)
            continue;
        matrix[self->diagonals[column]] = mod_add(matrix[self->diagonals[column]], weight, modulus);
        if (row == self->rows)
            continue;
        uint64_t *diagonal = matrix + self->diagonals[row], *entry = diagonal - (row - column);
        *diagonal = mod_add(*diagonal, weight, modulus);
        *entry = mod_add(*entry, modulus - weight, modulus);
    }
    return true;
}

static size_t row_length(const laplacian *self, size_t row) {
    return row ? self->diagonals[row] - self->diagonals[row - 1] - 1 : 0;
}

static bool write_found(void *job, word_list *out) {
    const laplacian *self = job;
    bool ok = true;
    for (size_t k = 0; ok && k < self->moduli.count; k++)
        ok = record_write(self->ctx, out, &(uint64_t){self->found[k]}, sizeof(uint64_t));
    return ok;
}

static bool read_found(void *job, record rest) {
    laplacian *self = job;
    for (size_t k = 0; k < self->moduli.count; k++) {
        uint64_t found;
        if (!record_copy(&rest, &found, sizeof found))
            return false;
        self->found[k] = found;
        self->finished += found > 0;
    }
    return true;
}

static uint64_t fingerprint_of(const laplacian *self) {
    uint64_t hash = FINGERPRINT(SNAPSHOT_VERSION, self->rows, self->moduli.count, *self->moduli.at);
    for (size_t k = 0; k < self->task->edges.count; k++) {
        const priced_edge *edge = &self->task->edges.at[k];
        hash = FINGERPRINT(hash, edge->ends[0], edge->ends[1], edge->weights[0], edge->weights[1]);
    }
    return hash;
}

static bool save_and_poll(laplacian *self) {
    int64_t finished = (int64_t)self->finished;
    return (!saver_is_due(&self->saver, finished) ||
            saver_save(&self->saver, finished, self->moduli.count * sizeof(uint64_t[2]), write_found,
                       self)) &&
           context_poll(self->ctx, "taking a determinant", -1);
}

/* A finished row holds its part of L, and on the diagonal the inverse of its pivot. */
static bool factor(laplacian *self, uint64_t modulus, bool polls, uint64_t *matrix, uint64_t *product) {
    for (size_t row = 0; row < self->rows; row++) {
        if (!(polls ? save_and_poll(self) : context_ok(self->ctx)))
            return false;
        size_t length = row_length(self, row);
        uint64_t *diagonal = matrix + self->diagonals[row], pivot = *diagonal;
        for (size_t back = length; back > 0; back--) {
            size_t shared = MIN(length - back, row_length(self, row - back));
            uint64_t *entry = diagonal - back;
            uint64_t known =
                dot(entry - shared, matrix + self->diagonals[row - back] - shared, shared, modulus);
            *entry = mod_add(*entry, modulus - known, modulus);
        }
        for (size_t back = length; back > 0; back--) {
            uint64_t *entry = diagonal - back;
            uint64_t ratio = mod_multiply(*entry, matrix[self->diagonals[row - back]], modulus);
            pivot = mod_add(pivot, modulus - mod_multiply(ratio, *entry, modulus), modulus);
            *entry = ratio;
        }
        *product = mod_multiply(*product, pivot, modulus);
        if (!invert(pivot, modulus, diagonal))
            return false;
    }
    return true;
}

static void find_residues(void *job, int worker, int workers) {
    (void)workers;
    laplacian *self = job;
    uint64_t *matrix = memory_new(self->ctx, self->diagonals[self->rows] + 1, sizeof *matrix);
    for (size_t k; matrix && !self->stuck && (k = atomic_fetch_add(&self->next, 1)) < self->moduli.count;) {
        uint64_t modulus = self->moduli.at[k], residue = 1 % modulus;
        if (self->found[k])
            continue;
        if (fill(self, modulus, matrix, &residue) && factor(self, modulus, worker == 0, matrix, &residue)) {
            self->found[k] = residue + 1;
            self->finished++;
        } else {
            self->stuck = true;
        }
    }
    memory_free(self->ctx, matrix);
}

static void join_residues(const laplacian *self, uint64_t modulus, mpz_t sum) {
    uint64_t *residues = memory_new(self->ctx, self->moduli.count, sizeof *residues);
    for (size_t k = 0; residues && k < self->moduli.count; k++)
        residues[k] = self->found[k] - 1;
    if (residues && modulus == EXACT)
        crt_join(self->ctx, self->moduli.at, residues, self->moduli.count, sum);
    else if (residues)
        mpz_set_ui(sum, *residues);
    memory_free(self->ctx, residues);
}

static bool solve_modulo(laplacian *self, uint64_t modulus, ledger *book, mpz_t sum) {
    ways_context *ctx = self->ctx;
    bool ok =
        (modulus == EXACT ? crt_primes(ctx, PRIME_BITS, answer_bits(self->task, self->graph), &self->moduli)
                          : LIST_PUSH(ctx, &self->moduli, modulus)) &&
        (self->found = memory_new(ctx, self->moduli.count, sizeof *self->found));
    size_t size = self->diagonals[self->rows] + 1,
           fitting = memory_available(ctx) / sizeof(uint64_t) / size / 2;
    size_t workers = size < 1000 ? 1 : MIN(MIN(self->moduli.count, fitting), (size_t)threads_allowed(ctx));
    self->next = 0;
    self->finished = 0;
    self->stuck = false;
    self->saver = (snapshot_saver){ctx, book, modulus, .fingerprint = ok && book ? fingerprint_of(self) : 0};
    if (ok && saver_resume(&self->saver, read_found, self))
        threads_run((int)workers, find_residues, self);
    if (ok && context_ok(ctx) && !self->stuck)
        join_residues(self, modulus, sum);
    LIST_FREE(ctx, &self->moduli);
    memory_free(ctx, (void *)self->found);
    self->found = NULL;
    return context_ok(ctx);
}

bool determinant_solve(ways_context *ctx, const edge_task *task, const neighbourhood *graph, ledger *book,
                       mpz_t sum, bool *solved) {
    *solved = true;
    mpz_set_ui(sum, 0);
    if (graph->components > 1)
        return true;
    laplacian self = {ctx, task, graph, graph->vertices - 1,
                      .diagonals = memory_new(ctx, graph->vertices, sizeof(size_t))};
    if (!self.diagonals)
        return false;
    for (size_t row = 0; row < self.rows; row++) {
        self.diagonals[row] += row - first_column(graph, row);
        self.diagonals[row + 1] = self.diagonals[row] + 1;
    }
    bool ok = solve_modulo(&self, task->modulus, book, sum);
    if (ok && self.stuck && task->modulus != EXACT) {
        ok = solve_modulo(&self, EXACT, book, sum);
        mpz_fdiv_r_ui(sum, sum, task->modulus);
    }
    *solved = !self.stuck;
    memory_free(ctx, self.diagonals);
    return ok;
}
