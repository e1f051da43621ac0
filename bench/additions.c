/* Prints, for widths.py, what one core can do and what the split frontier gets out of it:
 *
 *   additions                   cycles a second, additions a second in the first cache, and bytes a second
 *                               read and written back in main memory
 *   additions MODEL             the additions of one count modulo 1e9+7, the bytes that it reads and writes
 *                               back, and its seconds
 */
#include "count/split/split.h"
#include "kernel/add.h"
#include "lower/lowered.h"

#include <stdio.h>
#include <string.h>

enum { MODULUS = 1000000007, ROUNDS = 5, CACHED_SLOTS = 256, MEMORY_SLOTS = 1 << 23 };

/* Each multiplication waits for the last, and takes three cycles on current x86-64 cores. */
static double cycles_per_second(void) {
    enum { STEPS = 10000000, LATENCY = 3 };
    uint64_t number = 3;
    double began = clock_seconds();
    for (long k = 0; k < STEPS; k++) {
        number *= number;
        __asm__ volatile("" : "+r"(number));
    }
    return (double)STEPS * LATENCY / (clock_seconds() - began);
}

/* Runs a program of CACHED_SLOTS additions on each stretch of slots in turn. */
static double slots_per_second(const add_kernel *kernel, char *slots, size_t stretches) {
    addition program[CACHED_SLOTS];
    for (uint32_t k = 0; k < CACHED_SLOTS; k++)
        program[k] = (addition){k, k, stretches == 1 ? (k + CACHED_SLOTS / 2) % CACHED_SLOTS : k};
    double began = clock_seconds();
    for (size_t k = 0; k < MEMORY_SLOTS / CACHED_SLOTS; k++)
        kernel->run(slots + k % stretches * CACHED_SLOTS * lane_slot_bytes(LANE_NARROW), program,
                    CACHED_SLOTS, MODULUS);
    return MEMORY_SLOTS / (clock_seconds() - began);
}

static bool print_limits(ways_context *ctx) {
    isa set;
    char *slots = isa_choose(ctx, &set) ? memory_new(ctx, MEMORY_SLOTS, lane_slot_bytes(LANE_NARROW)) : NULL;
    if (!slots)
        return false;
    const add_kernel *kernel = add_kernel_for(set, LANE_NARROW);
    double best[3] = {0};
    for (int round = 0; round < ROUNDS; round++) {
        double rates[] = {cycles_per_second(), slots_per_second(kernel, slots, 1) * LANES,
                          slots_per_second(kernel, slots, MEMORY_SLOTS / CACHED_SLOTS) *
                              (double)lane_slot_bytes(LANE_NARROW)};
        for (size_t k = 0; k < COUNT_OF(best); k++)
            best[k] = MAX(best[k], rates[k]);
    }
    memory_free(ctx, slots);
    return printf("%g %g %g\n", best[0], best[1], best[2]) > 0;
}

static bool print_count(ways_context *ctx, const char *model_text, size_t size) {
    model *parsed = model_parse(ctx, "MODEL", model_text, size);
    binding *none = parsed ? memory_new(ctx, parsed->parameters.count + 1, sizeof *none) : NULL;
    problem *question = none ? problem_new(ctx, parsed, none) : NULL;
    count_options options = {MODULUS, METHOD_SPLIT, NULL};
    count_plan plan;
    split_tactics done = {0};
    measure how = measure_counting(MODULUS);
    measured answer;
    measured_init(&answer);
    double began = clock_seconds();
    bool ok = question && split_plan(ctx, question, &options, &how, &plan) &&
              split_count_by(ctx, question, &options, &how, &plan, &done, &answer) &&
              printf("%g %g %g\n", done.additions, done.bytes_passed, clock_seconds() - began) > 0;
    measured_clear(&answer);
    problem_free(ctx, question);
    memory_free(ctx, none);
    model_free(ctx, parsed);
    return ok;
}

int main(int count, char **arguments) {
    ways_context ctx = {0};
    ctx.threads = 1;
    if (count > 1 ? print_count(&ctx, arguments[1], strlen(arguments[1])) : print_limits(&ctx))
        return 0;
    fputs(ctx.message, stderr);
    return 1;
}
