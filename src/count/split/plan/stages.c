#include "count/split/plan/stages.h"

#include <assert.h>
#include <string.h>

/* Groups with fewer operands share a stage. Below so many rows, the far slots stay in the second cache. */
enum { FEW_OPERANDS = 96, MOST_STRAYS = 256, CACHED_ROWS = 6000 };

/* Stages count from 1 here. */
typedef struct {
    uint32_t place;      /* NO_ID unless it lies in an input patch or a far slot */
    uint32_t born, last; /* the first and last stages that have it */
    uint32_t seen, near; /* the latest stage that gave it a near number, and that number */
    bool output;
} staged_value;

/* A stray is an input that the first run does not read. It is only taken out of its patch. */
typedef struct {
    size_t first_sum, end_sum, first_stray, end_stray;
    uint32_t last_band; /* of those that it stores, plus 1; they are chained */
} stage_span;

typedef struct {
    ways_context *ctx;
    const stage_source *given;
    staged_program *program;
    staged_value *values;
    LIST(stage_span) spans;
    uint32_t *band_before, first_slot_place;
    word_list strays, free_slots;
    /* Of the stage that is being written. */
    word_list held; /* its operands, and then its sums */
    size_t operands;
    LIST(addition) sums;
    LIST(program_value) near;
    word_list body, stores, copies, reads, writes;
} stager;

static bool find_strays(stager *work) {
    const stage_source *given = work->given;
    for (size_t k = given->count; k-- > 0;)
        work->values[given->sums[k].a].near = work->values[given->sums[k].b].near = (uint32_t)k + 1;
    for (size_t row = 0; row < given->output_bands * LANES; row++)
        work->values[given->row_values[row]].output = true;
    for (uint32_t k = 0; k < given->values; k++) {
        staged_value *each = &work->values[k];
        each->place = k && k <= given->inputs ? given->input_rows[k - 1] : NO_ID;
        if (each->place == NO_ID || (each->near ? each->near <= given->first_run : !each->output))
            continue;
        each->born = each->last = (uint32_t)(work->strays.count / MOST_STRAYS + 1);
        if (!LIST_PUSH(work->ctx, &work->strays, k))
            return false;
    }
    for (size_t first = 0; first < work->strays.count || !first; first += MOST_STRAYS)
        if (!LIST_PUSH(work->ctx, &work->spans,
                       (stage_span){.first_stray = first,
                                    .end_stray = MIN(first + MOST_STRAYS, work->strays.count)}))
            return false;
    return true;
}

/* Whether the stage had not met it yet. */
static bool meet(staged_value *met, uint32_t number) {
    bool first = met->last != number;
    met->born = met->born ? met->born : number;
    met->last = number;
    return first;
}

/* Returns the last stage that reads an input patch, or 0 on failure. */
static uint32_t cut_sums(stager *work) {
    const stage_source *given = work->given;
    uint32_t inputs_read = (uint32_t)work->spans.count;
    for (size_t k = 0, first = 0, group = 0, operands = 0; k < given->count;) {
        uint32_t number = (uint32_t)work->spans.count + 1;
        addition next = given->sums[k++];
        operands += meet(&work->values[next.a], number);
        operands += meet(&work->values[next.b], number);
        meet(&work->values[next.to], number);
        bool ends_group = group < given->group_ends->count && given->group_ends->at[group] == k;
        group += ends_group;
        if (k != given->first_run && k != given->count && operands + k - first + 3 <= NEAR_SLOTS &&
            !(ends_group && operands >= FEW_OPERANDS))
            continue;
        if (!LIST_PUSH(work->ctx, &work->spans, (stage_span){.first_sum = first, .end_sum = k}))
            return 0;
        inputs_read = k <= given->first_run ? number : inputs_read;
        first = k;
        operands = 0;
    }
    return inputs_read;
}

static void place_bands(stager *work, uint32_t inputs_read) {
    for (uint32_t b = (uint32_t)work->given->output_bands; b-- > 0;) {
        const uint32_t *rows = work->given->row_values + (size_t)b * LANES;
        uint32_t ready = inputs_read;
        for (size_t r = 0; r < LANES; r++)
            ready = MAX(ready, work->values[rows[r]].born);
        for (size_t r = 0; r < LANES; r++)
            work->values[rows[r]].last = MAX(work->values[rows[r]].last, ready);
        work->band_before[b] = work->spans.at[ready - 1].last_band;
        work->spans.at[ready - 1].last_band = b + 1;
    }
}

/* There is room in the list. */
static void hold(stager *work, uint32_t value, uint32_t number) {
    if (work->values[value].seen == number)
        return;
    work->values[value].seen = number;
    work->values[value].near = (uint32_t)work->held.count;
    work->held.at[work->held.count++] = value;
}

static bool hold_values(stager *work, stage_span cut, uint32_t number) {
    const addition *sums = work->given->sums;
    work->held.count = 0;
    if (!LIST_RESERVE(work->ctx, &work->held, NEAR_SLOTS))
        return false;
    for (size_t k = cut.first_stray; k < cut.end_stray; k++)
        hold(work, work->strays.at[k], number);
    for (size_t k = cut.first_sum; k < cut.end_sum; k++) {
        if (work->values[sums[k].a].place != NO_ID)
            hold(work, sums[k].a, number);
        if (work->values[sums[k].b].place != NO_ID)
            hold(work, sums[k].b, number);
    }
    work->operands = work->held.count;
    for (size_t k = cut.first_sum; k < cut.end_sum; k++)
        hold(work, sums[k].to, number);
    return true;
}

static bool is_far(const stager *work, const staged_value *tested) {
    return tested->place != NO_ID && tested->place >= work->first_slot_place;
}

/* Numbers the stage's additions among the bodies. NO_ID on failure. */
static uint32_t write_body(stager *work, stage_span cut, uint32_t number) {
    size_t count = cut.end_sum - cut.first_sum, words = (count * sizeof(short_addition) + 3) / 4;
    if (!LIST_RESERVE(work->ctx, &work->near, work->held.count) ||
        !LIST_RESERVE(work->ctx, &work->sums, count) || !LIST_RESERVE(work->ctx, &work->body, words + 1))
        return NO_ID;
    const staged_value *values = work->values;
    for (uint32_t k = 0; k < work->held.count; k++) {
        const staged_value *each = &values[work->held.at[k]];
        work->near.at[k] = (program_value){k, !is_far(work, each) && (each->output || each->last > number)};
    }
    for (size_t k = 0; k < count; k++) {
        addition next = work->given->sums[cut.first_sum + k];
        work->sums.at[k] = (addition){values[next.to].near, values[next.a].near, values[next.b].near};
    }
    add_assign_slots(work->sums.at, count, work->near.at, work->operands);
    work->body.at[words ? words - 1 : 0] = 0;
    for (size_t k = 0; k < count; k++)
        ((short_addition *)work->body.at)[k] = short_addition_of(work->sums.at[k]);
    return intern_add(work->ctx, &work->program->bodies, work->body.at, words);
}

static bool list_stores(stager *work, stage_span cut) {
    word_list *stores = &work->stores;
    for (uint32_t b = cut.last_band; b; b = work->band_before[b - 1]) {
        if (!LIST_RESERVE(work->ctx, stores, stores->count + 1 + LANES) ||
            !LIST_RESERVE(work->ctx, &work->writes, work->writes.count + LANES))
            return false;
        uint32_t band = stores->at[stores->count++] = (uint32_t)work->given->input_bands + b - 1;
        for (uint32_t r = 0; r < LANES; r++) {
            uint32_t value = work->given->row_values[(size_t)(b - 1) * LANES + r];
            const staged_value *row = &work->values[value];
            stores->at[stores->count++] = !value              ? NEAR_SLOTS
                                          : is_far(work, row) ? row->place - work->first_slot_place
                                                              : work->near.at[row->near].slot;
            work->writes.at[work->writes.count++] = band * LANES + r;
        }
    }
    return true;
}

static bool release(stager *work, uint32_t value, uint32_t number) {
    staged_value *used = &work->values[value];
    if (used->last != number || !is_far(work, used))
        return true;
    uint32_t slot = used->place - work->first_slot_place;
    used->place = NO_ID;
    return LIST_PUSH(work->ctx, &work->free_slots, slot);
}

static bool far_slots_are_cold(const stager *work) {
    return work->given->input_bands * LANES > CACHED_ROWS;
}

/* A value takes the far slot that was freed last, which is still in the cache. */
static bool list_copies(stager *work, stage_span cut, uint32_t number) {
    bool ok = true;
    for (size_t k = 0; ok && k < work->operands; k++)
        ok = release(work, work->held.at[k], number);
    for (uint32_t b = cut.last_band; ok && b; b = work->band_before[b - 1])
        for (size_t r = 0; ok && r < LANES; r++)
            ok = release(work, work->given->row_values[(size_t)(b - 1) * LANES + r], number);
    for (size_t k = 0; ok && k < work->held.count; k++) {
        staged_value *kept = &work->values[work->held.at[k]];
        if (kept->last == number || is_far(work, kept))
            continue;
        bool fresh = !work->free_slots.count;
        uint32_t slot =
            fresh ? (uint32_t)work->program->slots++ : work->free_slots.at[--work->free_slots.count];
        kept->place = work->first_slot_place + slot;
        ok = LIST_PUSH(work->ctx, &work->copies, slot) &&
             LIST_PUSH(work->ctx, &work->copies, work->near.at[k].slot) &&
             (!fresh || !far_slots_are_cold(work) || LIST_PUSH(work->ctx, &work->writes, kept->place));
    }
    return ok;
}

/* While a stage adds, it fetches what it will write and what the next one will read, by turns. */
static bool finish_stage(stager *work) {
    staged_program *program = work->program;
    stage *written = &program->stages.at[program->stages.count - 1];
    size_t most = written->additions / ADDITIONS_PER_FETCH, first = program->moves.count;
    if (!LIST_RESERVE(work->ctx, &program->moves, first + most + 2))
        return false;
    for (size_t k = 0; k < MAX(work->reads.count, work->writes.count) && program->moves.count < first + most;
         k++) {
        if (k < work->reads.count)
            program->moves.at[program->moves.count++] = work->reads.at[k];
        if (k < work->writes.count)
            program->moves.at[program->moves.count++] = work->writes.at[k];
    }
    written->fetches = (uint32_t)MIN(program->moves.count - first, most);
    written->stores = (uint32_t)(work->stores.count / (1 + LANES));
    written->copies = (uint32_t)(work->copies.count / 2);
    program->moves.count = first + written->fetches;
    bool ok = LIST_APPEND(work->ctx, &program->moves, work->stores.at, work->stores.count) &&
              LIST_APPEND(work->ctx, &program->moves, work->copies.at, work->copies.count);
    work->reads.count = work->writes.count = work->stores.count = work->copies.count = 0;
    return ok;
}

static bool write_stage(stager *work, uint32_t number) {
    stage_span cut = work->spans.at[number - 1];
    bool ok = hold_values(work, cut, number);
    for (size_t k = 0; ok && number > 1 && k < work->operands; k++) {
        const staged_value *operand = &work->values[work->held.at[k]];
        if (!is_far(work, operand) || far_slots_are_cold(work))
            ok = LIST_PUSH(work->ctx, &work->reads, operand->place);
    }
    ok = ok && (number == 1 || finish_stage(work));
    for (size_t k = 0; ok && k < work->operands; k++)
        ok = LIST_PUSH(work->ctx, &work->program->moves, work->values[work->held.at[k]].place);
    stage written = {ok ? write_body(work, cut, number) : NO_ID, (uint32_t)(cut.end_sum - cut.first_sum),
                     .gathers = (uint32_t)work->operands};
    return written.body != NO_ID && LIST_PUSH(work->ctx, &work->program->stages, written) &&
           list_stores(work, cut) && list_copies(work, cut, number);
}

bool stages_make(ways_context *ctx, const stage_source *given, staged_program *program) {
    *program = (staged_program){.slots = FIRST_FAR_SLOT};
    stager work = {ctx, given, program,
                   .first_slot_place = (uint32_t)((given->input_bands + given->output_bands) * LANES)};
    work.values = memory_new(ctx, given->values, sizeof *work.values);
    work.band_before = memory_new(ctx, given->output_bands + 1, sizeof *work.band_before);
    uint32_t inputs_read = work.values && work.band_before && find_strays(&work) ? cut_sums(&work) : 0;
    bool ok = inputs_read;
    if (ok)
        place_bands(&work, inputs_read);
    for (uint32_t number = 1; ok && number <= work.spans.count; number++)
        ok = write_stage(&work, number);
    ok = ok && finish_stage(&work);
    MEMORY_FREE_ALL(ctx, work.values, work.band_before, work.spans.at, work.strays.at, work.free_slots.at,
                    work.held.at, work.sums.at, work.near.at, work.body.at, work.stores.at, work.copies.at,
                    work.reads.at, work.writes.at);
    return ok;
}

void stages_free(ways_context *ctx, staged_program *program) {
    LIST_FREE(ctx, &program->stages, &program->moves);
    intern_free(ctx, &program->bodies);
}

void stages_point_at_slots(const staged_program *program, const stage_bench *bench, char *slots,
                           size_t slot_bytes) {
    for (size_t slot = 0; slot < program->slots; slot += LANES)
        bench->slot_bands[slot / LANES] = slots + slot * slot_bytes;
}

void stages_run(const staged_program *program, const stage_bench *bench) {
    const add_kernel *kernel = bench->kernel;
    char *const *bands = bench->bands;
    char *slots = bench->slot_bands[0], *zeros = bench->slot_bands[NEAR_SLOTS / LANES];
    const uint32_t *moves = program->moves.at;
    for (const stage *at = program->stages.at; at < LIST_END(&program->stages); at++) {
        kernel->gather(slots, bands, moves, at->gathers);
        moves += at->gathers;
        kernel->run_short(slots, (const short_addition *)intern_words(&program->bodies, at->body),
                          at->additions, bench->modulus, bands, moves, at->fetches);
        moves += at->fetches;
        for (size_t k = 0; k < at->stores; k++, moves += 1 + LANES)
            if (!bench->transposes)
                kernel->gather(bands[*moves], bench->slot_bands, moves + 1, LANES);
            else if (bands[*moves] != zeros)
                kernel->transpose(bands[*moves], slots, moves + 1);
        kernel->copy(slots, moves, at->copies);
        moves += (size_t)2 * at->copies;
    }
    assert(moves == program->moves.at + program->moves.count);
}
