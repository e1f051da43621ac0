#include "count/mates/mates.h"

#include "count/costs.h"
#include "count/mates/determinant.h"
#include "count/mates/reading.h"
#include "count/mates/sweep/sweep.h"

#include <math.h>

typedef struct {
    task_reading read;
    neighbourhood graph;
    vertex_order order;
    edge_course course;
    bool by_determinant;
} mates_job;

static bool plan_sweep(count_attempt *attempt) {
    mates_job *job = attempt->kept;
    count_plan *plan = &attempt->plan;
    const edge_task *task = &job->read.task;
    if (!order_vertices(attempt->ctx, &job->graph, &job->order))
        return false;
    if (job->order.cost == INFINITY) {
        plan->states = plan->bytes = plan->seconds = pow(2, WIDEST_FRONTIER);
        plan->at_least = true;
        return true;
    }
    if (!course_make(attempt->ctx, task, &job->graph, job->order.vertices, &job->course))
        return false;
    double limbs = task->modulus == EXACT ? (double)task->edges.count / 256 + 1 : 1;
    plan->width = job->course.slots;
    plan->states = pow(LOAD_GROWTH, job->course.most_load);
    plan->seconds = job->order.cost * MATES_STATE_SECONDS * (limbs + 3) / 4;
    plan->bytes = plan->states * (limbs + 2) * sizeof(uint64_t);
    return true;
}

bool mates_plan(count_attempt *attempt) {
    mates_job *job = attempt->kept = memory_new(attempt->ctx, 1, sizeof *job);
    count_plan *plan = &attempt->plan;
    if (!job || !task_read(attempt, &job->read))
        return false;
    plan->applies = !attempt->obstacle;
    plan->states = 1;
    if (!plan->applies || job->read.impossible)
        return true;
    if (!neighbourhood_make(attempt->ctx, &job->read.task, &job->graph))
        return false;
    double seconds = determinant_seconds(attempt->ctx, &job->read.task, &job->graph);
    job->by_determinant = seconds < BRIEF_SWEEP_SECONDS;
    if (!job->by_determinant && !plan_sweep(attempt))
        return false;
    job->by_determinant |= seconds < plan->seconds;
    if (job->by_determinant)
        *plan = (count_plan){true, METHOD_MATES, .states = job->graph.vertices, .seconds = seconds};
    return true;
}

static bool refuse(const count_attempt *attempt, double bytes) {
    const mates_job *job = attempt->kept;
    double limit = (double)memory_limit(attempt->ctx);
    return fail_at(attempt->ctx, WAYS_LIMIT, attempt->question->model->shape,
                   "this is too wide for the memory: the best order that was found has width %u, and needs "
                   "%s %s\nthe limit is %s; try fewer edges, or raise --max-memory if the machine has more",
                   job->course.slots, bytes < 1e18 && bytes > limit ? "about" : "more than",
                   memory_label(fmin(bytes, 0x1p60)).text, memory_label(limit).text);
}

static bool sweep_or_refuse(const count_attempt *attempt, sweep_result *result) {
    ways_context *ctx = attempt->ctx;
    const mates_job *job = attempt->kept;
    if (job->order.cost == INFINITY)
        return fail_at(ctx, WAYS_LIMIT, attempt->question->model->shape,
                       "this is too wide for the memory: every order that was tried has a width above %d\n"
                       "try fewer edges",
                       WIDEST_FRONTIER);
    if (course_sweep(ctx, &job->course, attempt->options->ledger, result))
        return result->bytes == 0 || refuse(attempt, result->bytes);
    if (!ctx->out_of_memory || result->states < MANY_STATES)
        return false;
    context_recover(ctx);
    return refuse(attempt, (double)memory_limit(ctx));
}

static bool report(const count_attempt *attempt, const sweep_result *result, measured *found) {
    const task_reading *read = &((const mates_job *)attempt->kept)->read;
    const measure *how = &attempt->measure;
    size_t limbs = mpz_size(result->amount) + mpz_size(mpq_numref(read->factor));
    if (!memory_fits(attempt->ctx, (double)product_scratch(limbs * GMP_NUMB_BITS)))
        return false;
    mpz_mul(result->amount, result->amount, mpq_numref(read->factor));
    if (how->modulus != EXACT)
        mpz_fdiv_r_ui(result->amount, result->amount, how->modulus);
    return measured_divide(attempt->ctx, found, mpq_denref(read->factor), how->modulus) &&
           (!measure_has_best(how) || !result->any ||
            measured_set_cost(attempt->ctx, attempt->question, found, read->cost + result->score,
                              how->minimizes));
}

count_ending mates_run(count_attempt *attempt, measured *found) {
    mates_job *job = attempt->kept;
    sweep_result result = {.amount = mpq_numref(found->sum)};
    bool solved = true;
    if (job->read.impossible)
        return RUN_DONE;
    if (job->by_determinant ? !determinant_solve(attempt->ctx, &job->read.task, &job->graph,
                                                 attempt->options->ledger, result.amount, &solved)
                            : !sweep_or_refuse(attempt, &result))
        return RUN_FAILED;
    if (!solved) {
        attempt->obstacle = "a pivot of the determinant is a multiple of one of its primes";
        return RUN_DECLINED;
    }
    return report(attempt, &result, found) ? RUN_DONE : RUN_FAILED;
}

void mates_release(count_attempt *attempt) {
    mates_job *job = attempt->kept;
    task_reading_free(attempt->ctx, &job->read);
    neighbourhood_free(attempt->ctx, &job->graph);
    MEMORY_FREE_ALL(attempt->ctx, job->order.vertices, job->course.edges.at, job);
}
