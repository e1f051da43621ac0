#include "count/series/table/counters.h"

#include "compile/repeat/zones.h"
#include "count/costs.h"
#include "lower/parameters.h"

enum { MOST_COUNTERS = 64 };

typedef enum { USE_UNKNOWN, USE_NONE, USE_TARGET, USE_LENGTH } parameter_use;

typedef struct {
    counter *counting;
    table_axis along; /* as it was at the first term */
    uint64_t others;  /* a hash of the other integers; a clash only costs time, as a counter compares them */
} pool_line;

struct counter_pool {
    ways_context *ctx;
    const model *parsed;
    LIST(pool_line) lines;
    uint8_t uses[MOST_PARAMETERS];
};

counter_pool *counters_new(ways_context *ctx, const model *parsed) {
    counter_pool *pool = memory_new(ctx, 1, sizeof *pool);
    if (pool)
        *pool = (counter_pool){.ctx = ctx, .parsed = parsed};
    return pool;
}

static void drop_line(counter_pool *pool, size_t index) {
    counter_free(pool->lines.at[index].counting);
    pool->lines.at[index] = pool->lines.at[--pool->lines.count];
}

static void drop_all(counter_pool *pool) {
    while (pool->lines.count)
        drop_line(pool, 0);
}

void counters_free(counter_pool *pool) {
    if (!pool)
        return;
    drop_all(pool);
    MEMORY_FREE_ALL(pool->ctx, pool->lines.at, pool);
}

/* It is judged once, from the first problem that has cells. */
static parameter_use use_of(counter_pool *pool, const problem *question, size_t index) {
    if (pool->uses[index] != USE_UNKNOWN || !question->rows || !question->columns)
        return pool->uses[index];
    parameter_roles roles = parameter_roles_of(pool->parsed, index);
    growth grows = {0};
    if (roles.in_sizes && !zones_growth(pool->ctx, question, index, &grows)) {
        grows.found = false;
        if (pool->ctx->status == WAYS_INVALID || pool->ctx->status == WAYS_LIMIT)
            context_recover(pool->ctx);
    }
    pool->uses[index] = grows.found ? USE_LENGTH : roles.target && !roles.in_sizes ? USE_TARGET : USE_NONE;
    return pool->uses[index];
}

static double size_of(const table_axis *axis) {
    return axis->past + axis->left;
}

table_axis counters_choose(counter_pool *pool, const problem *question, const table_axis *axes,
                           size_t count) {
    const table_axis *last = NULL, *length = NULL, *target = NULL;
    const binding *given = question->bindings;
    for (size_t k = 0; k < count && context_ok(pool->ctx); k++) {
        if (size_of(&axes[k]) < 2)
            continue;
        last = &axes[k];
        parameter_use use = count > 1 ? use_of(pool, question, last->parameter) : USE_NONE;
        if (use == USE_TARGET)
            target = last;
        if (use == USE_LENGTH &&
            (!length || given[last->parameter].number >= given[length->parameter].number))
            length = last;
    }
    if (length && (!target || size_of(length) > LENGTHS_PER_TARGET * size_of(target)))
        return *length;
    return target ? *target : last ? *last : (table_axis){.parameter = SIZE_MAX};
}

static uint64_t hash_others(const problem *question, size_t along) {
    uint64_t hash = 0;
    for (size_t k = 0; along != SIZE_MAX && k < question->model->parameters.count; k++)
        if (k != along && question->bindings[k].given && !question->bindings[k].array)
            hash = hash_mix(hash, (uint64_t)question->bindings[k].number);
    return hash;
}

/* Routes share a pass only with the larger maps, which a falling range has already had. */
static bool is_worth_expecting(const counter_pool *pool, const problem *question, table_axis along) {
    if (along.parameter == SIZE_MAX ||
        (pool->parsed->family == FAMILY_PATHS && question->bindings[along.parameter].number > along.least))
        return false;
    return (double)along.most - (double)along.least <= WIDEST_EXPECTED_STEP * along.left ||
           parameter_roles_of(pool->parsed, along.parameter).in_sizes;
}

/* The index of the term's line, or SIZE_MAX on a failure. When the pool is full, the newest line makes way,
 * since a table comes back to its lines in turn. */
static size_t find_line(counter_pool *pool, const problem *question, table_axis along) {
    pool_line wanted = {NULL, along, hash_others(question, along.parameter)};
    int64_t number = along.parameter == SIZE_MAX ? 0 : question->bindings[along.parameter].number;
    for (size_t k = 0; k < pool->lines.count; k++) {
        const pool_line *line = &pool->lines.at[k];
        if (line->others != wanted.others || line->along.parameter != along.parameter)
            continue;
        if (number >= line->along.least && number <= line->along.most)
            return k;
        drop_line(pool, k);
        break;
    }
    if (pool->lines.count == MOST_COUNTERS)
        drop_line(pool, MOST_COUNTERS - 1);
    if (!LIST_RESERVE(pool->ctx, &pool->lines, pool->lines.count + 1) ||
        !(wanted.counting = counter_new(pool->ctx, pool->parsed)))
        return SIZE_MAX;
    if (is_worth_expecting(pool, question, along))
        counter_expect(wanted.counting, along.parameter, along.least, along.most);
    pool->lines.at[pool->lines.count] = wanted;
    return pool->lines.count++;
}

static bool count_in_line(counter_pool *pool, const problem *question, const count_options *options,
                          table_axis along, mpz_t answer) {
    size_t index = find_line(pool, question, along);
    if (index == SIZE_MAX || !counter_count(pool->lines.at[index].counting, question, options, answer))
        return false;
    bool crowded = pool->lines.count > 1 && pool->ctx->memory_used > memory_limit(pool->ctx) / 4;
    if (along.left == 1 || crowded)
        drop_line(pool, index);
    return true;
}

bool counters_count(counter_pool *pool, const problem *question, const count_options *options,
                    table_axis along, mpz_t answer) {
    if (count_in_line(pool, question, options, along, answer))
        return true;
    if (!pool->ctx->out_of_memory || pool->lines.count < 2)
        return false;
    context_recover(pool->ctx);
    drop_all(pool);
    return count_in_line(pool, question, options, along, answer);
}
