#include "count/eliminate/pass/join.h"

#include "base/threads.h"

/* In products: about what one block takes, the least that is worth a thread, and the work between polls. */
enum { BLOCK_WORK = 1 << 14, LARGEST_BLOCK = 1 << 10, THREAD_WORK = 1 << 18, POLL_WORK = 1 << 20 };

void join_layout_free(ways_context *ctx, join_layout *layout) {
    LIST_FREE(ctx, &layout->terms, &layout->entries);
    memory_free(ctx, layout->strides);
    layout->strides = NULL;
}

size_t node_size(const schedule *plan, uint32_t node) {
    variable_span own = tree_labels(&plan->tree, node);
    size_t size = tree_length(&plan->tree, node);
    for (size_t k = 0; k < own.count; k++)
        size *= plan->core.sizes.at[own.at[k]];
    return size;
}

static bool start_list(ways_context *ctx, offset_list *list) {
    list->count = 0;
    return LIST_PUSH(ctx, list, (offsets){0, 0});
}

/* Repeats the list for each further value of one more variable. */
static bool extend_list(ways_context *ctx, offset_list *list, uint32_t size, offsets stride) {
    size_t count = list->count;
    if (!LIST_RESERVE(ctx, list, count * size))
        return false;
    list->count *= size;
    for (size_t k = count; k < list->count; k++)
        list->at[k] =
            (offsets){list->at[k - count].left + stride.left, list->at[k - count].right + stride.right};
    return true;
}

bool join_lay_out(const schedule *plan, uint32_t node, join_layout *layout) {
    ways_context *ctx = plan->net.ctx;
    const uint32_t *sizes = plan->core.sizes.at;
    const uint32_t children[] = {plan->tree.nodes.at[node].left, plan->tree.nodes.at[node].right};
    const variable_span sides[] = {tree_labels(&plan->tree, children[0]),
                                   tree_labels(&plan->tree, children[1])};
    if (!layout->strides && !(layout->strides = memory_new(ctx, plan->core.sizes.count, sizeof(offsets))))
        return false;
    for (size_t side = 0; side < 2; side++) {
        uint32_t stride = tree_length(&plan->tree, children[side]);
        layout->lengths[side] = stride;
        for (size_t k = 0; k < sides[side].count; stride *= sizes[sides[side].at[k++]]) {
            offsets *own = &layout->strides[sides[side].at[k]];
            *(side ? &own->right : &own->left) = stride;
        }
    }
    layout->kept = tree_labels(&plan->tree, node);
    for (size_t k = 0; k < layout->kept.count; k++) {
        layout->kept_strides[k] = layout->strides[layout->kept.at[k]];
        layout->strides[layout->kept.at[k]] = (offsets){0, 0};
    }
    bool ok = start_list(ctx, &layout->terms);
    layout->summed_count = 0;
    for (size_t side = 0; side < 2; side++) {
        for (const uint32_t *variable = sides[side].at; variable != LIST_END(&sides[side]); variable++) {
            offsets stride = layout->strides[*variable];
            layout->strides[*variable] = (offsets){0, 0};
            if (stride.left || stride.right) {
                layout->summed[layout->summed_count++] = *variable;
                ok = ok && extend_list(ctx, &layout->terms, sizes[*variable], stride);
            }
        }
    }
    return ok;
}

typedef struct {
    const schedule *plan;
    const ring *numbers;
    const join_layout *layout;
    const void *left, *right;
    void *out;
    size_t length, blocks, block_work;
} join_job;

/* The numbers from `first` to `end` hold all that are not zero, of which there are `terms`. */
typedef struct {
    const void *at;
    size_t first, end, terms;
} polynomial;

static polynomial polynomial_of(const ring *numbers, const void *at, size_t length) {
    polynomial found = {at, 0, 0, 0};
    for (size_t k = 0; k < length; k++) {
        bool counts = ring_merit(ring_at(numbers, at, k)) != 0;
        found.first += !counts && !found.terms;
        found.end = counts ? k + 1 : found.end;
        found.terms += counts;
    }
    return found;
}

static void add_polynomial_product(const join_job *job, void *out, polynomial a, polynomial b, bool polls) {
    const ring *numbers = job->numbers;
    const value_cycle *tally = &job->plan->net.tally;
    if (!a.terms || !b.terms)
        return;
    if (a.terms * (b.end - b.first + 8) > b.terms * (a.end - a.first + 8))
        SWAP(a, b);
    for (size_t i = a.first, work = 0; i < a.end && context_ok(numbers->ctx); i++) {
        const void *factor = ring_at(numbers, a.at, i);
        for (size_t j = b.first, run; ring_merit(factor) && j < b.end; j += run) {
            uint32_t total = cycle_reduce(tally, i + j);
            if (total == NO_ID)
                break;
            run = MIN(b.end - j, tally->size - total);
            ring_add_multiple(numbers, ring_at(numbers, out, total), factor, ring_at(numbers, b.at, j), run);
            work += run;
        }
        if (polls && work > POLL_WORK && context_poll(numbers->ctx, "joining tables", -1))
            work = 0;
    }
}

static void run_block(const join_job *job, size_t block, bool polls) {
    const join_layout *layout = job->layout;
    const ring *numbers = job->numbers;
    offset_span entries = {layout->entries.at, layout->entries.count},
                terms = {layout->terms.at, layout->terms.count};
    char *out = ring_at(numbers, job->out, block * entries.count * job->length);
    const void *left = job->left, *right = job->right;
    for (size_t k = layout->fast_count; block; k++) {
        uint32_t size = job->plan->core.sizes.at[layout->kept.at[k]];
        left = ring_at(numbers, left, block % size * layout->kept_strides[k].left);
        right = ring_at(numbers, right, block % size * layout->kept_strides[k].right);
        block /= size;
    }
    if (job->length == 1) {
        ring_add_products(numbers, out, left, right, entries, terms);
        return;
    }
    for (size_t k = 0; k < entries.count; k++, out = ring_at(numbers, out, job->length)) {
        for (const offsets *term = terms.at; term != LIST_END(&terms); term++) {
            const void *a = ring_at(numbers, left, (size_t)entries.at[k].left + term->left);
            const void *b = ring_at(numbers, right, (size_t)entries.at[k].right + term->right);
            if (layout->lengths[0] == 1 || layout->lengths[1] == 1) {
                if (layout->lengths[0] != 1)
                    SWAP(a, b);
                if (ring_merit(a))
                    ring_add_multiple(numbers, out, a, b, job->length);
            } else {
                add_polynomial_product(job, out, polynomial_of(numbers, a, layout->lengths[0]),
                                       polynomial_of(numbers, b, layout->lengths[1]), polls);
            }
        }
    }
}

static void run_blocks(void *shared, int worker, int workers) {
    const join_job *job = shared;
    ways_context *ctx = job->numbers->ctx;
    size_t end = job->blocks * (size_t)(worker + 1) / (size_t)workers, work = 0;
    for (size_t block = job->blocks * (size_t)worker / (size_t)workers; block < end && context_ok(ctx);
         block++) {
        run_block(job, block, worker == 0);
        work += job->block_work;
        if (worker == 0 && work > POLL_WORK && context_poll(ctx, "joining tables", -1))
            work = 0;
    }
}

bool join_run(const schedule *plan, const ring *numbers, uint32_t node, join_layout *layout, const void *left,
              const void *right, void *out) {
    ways_context *ctx = numbers->ctx;
    size_t each = layout->terms.count * layout->lengths[0] * layout->lengths[1] + WRITE_COST;
    join_job job = {plan, numbers, layout, left, right, out, tree_length(&plan->tree, node), 1, 0};
    bool ok = start_list(ctx, &layout->entries);
    layout->fast_count = 0;
    for (size_t k = 0; ok && k < layout->kept.count; k++) {
        uint32_t size = plan->core.sizes.at[layout->kept.at[k]];
        size_t entries = layout->entries.count;
        if (k == layout->fast_count && (!k || entries * size <= LARGEST_BLOCK) && entries * each < BLOCK_WORK)
            ok = extend_list(ctx, &layout->entries, size, layout->kept_strides[layout->fast_count++]);
        else
            job.blocks *= size;
    }
    job.block_work = layout->entries.count * each;
    size_t useful = MIN(job.blocks, job.blocks * job.block_work / THREAD_WORK);
    if (ok && useful > 1 && numbers->kind != RING_WHOLES)
        threads_run((int)MIN(useful, (size_t)threads_allowed(ctx)), run_blocks, &job);
    else if (ok)
        run_blocks(&job, 0, 1);
    return context_ok(ctx);
}
