#include "count/split/plan/frontier.h"
#include "lower/lowered.h"

#include <assert.h>
#include <math.h>
#include <string.h>

/* The difference of two scores fits in a gain. */
enum { MOST_HALF_STATES = 1 << 22, LARGEST_SCORE = (1 << 30) - 1 };

/* A total in the states multiplies what is listed, so even one with few values is better as a tally. The
 * machine takes such a one only by name; between several totals it chooses for itself. A transition has only
 * one gain, so with prices every total stays in the states. */
machine_options frontier_options(const problem *question, const measure *how, bool by_columns) {
    machine_options options = {.by_columns = by_columns,
                               .tally = measure_is_count(how),
                               .duties = how->duties,
                               .forks_sums = how->forks_sums};
    size_t totals = 0;
    for (size_t k = 0; options.tally && k < question->rules.count; k++) {
        const rule_form *form = question->rules.at[k].form;
        if (!rule_lowered(form)->indices &&
            rule_lowered(form)->names & (NAMES_WHOLE | NAMES_SLICE | NAMES_PLACES))
            options.tally_rule = totals++ ? NULL : form;
    }
    return options;
}

bool frontier_open(ways_context *ctx, frontier *front, const problem *question, const measure *how,
                   machine_options options) {
    *front = (frontier){.ctx = ctx, .how = how, .most_states = MOST_HALF_STATES};
    front->width = (size_t)order_of(question, options.by_columns).width;
    front->compiled = machine_new(ctx, question, options);
    if (!measure_is_count(how))
        front->gains = measure_has_best(how) ? GAINS_LOSS : GAINS_FACTOR;
    else if (front->compiled && machine_tally(front->compiled))
        front->gains = GAINS_TALLY;
    static const uint32_t start[1];
    for (part which = 0; which < PARTS && context_ok(ctx); which++)
        intern_add(ctx, &front->parts[which], start, 0);
    return context_ok(ctx);
}

void frontier_free_tables(frontier *front) {
    half_tables *tables = &front->tables;
    state_set_free(front->ctx, &tables->states);
    state_set_free(front->ctx, &tables->next);
    state_set_free(front->ctx, &tables->locals);
    LIST_FREE(front->ctx, &tables->local_of, &tables->first_move, &tables->moves);
}

void frontier_close(frontier *front) {
    ways_context *ctx = front->ctx;
    frontier_free_tables(front);
    machine_free(front->compiled);
    for (part which = 0; which < PARTS; which++)
        intern_free(ctx, &front->parts[which]);
    intern_free(ctx, &front->lines);
    LIST_FREE(ctx, &front->key, &front->field_sides, &front->weights);
    *front = (frontier){.ctx = ctx};
}

bool frontier_give_up(frontier *front, const char *obstacle) {
    front->obstacle = obstacle;
    return false;
}

static double bits_of(const mpz_t number) {
    long exponent;
    double fraction = mpz_get_d_2exp(&exponent, number);
    return mpz_sgn(number) ? log2(fabs(fraction)) + (double)exponent : 0;
}

static bool size_up_weight(frontier *front) {
    mpq_t weight;
    mpq_init(weight);
    machine_price_weight(front->compiled, (uint32_t)front->weights.count, weight);
    weight_size size = {bits_of(mpq_numref(weight)) - bits_of(mpq_denref(weight)),
                        mpz_fits_slong_p(mpq_denref(weight)) ? mpz_get_ui(mpq_denref(weight)) : 0};
    mpq_clear(weight);
    return LIST_PUSH(front->ctx, &front->weights, size);
}

bool frontier_gain(frontier *front, machine_move taken, int32_t *gain) {
    *gain = front->gains == GAINS_FACTOR ? (int32_t)taken.price : taken.gain;
    while (front->gains == GAINS_FACTOR && front->weights.count <= taken.price)
        if (!size_up_weight(front))
            return false;
    if (front->gains != GAINS_LOSS)
        return true;
    int64_t score = machine_price_score(front->compiled, taken.price);
    if (score > LARGEST_SCORE || score < -LARGEST_SCORE)
        return frontier_give_up(front, "a cell's score is too large");
    *gain = (int32_t)(front->how->minimizes ? score : -score);
    return true;
}

uint32_t frontier_line(frontier *front, int64_t line) {
    word_list *key = &front->key;
    key->count = 0;
    bool ok = LIST_PUSH(front->ctx, key, 0);
    for (position at = {line, 0}; ok && at.offset < (int64_t)front->width; at.offset++) {
        uint32_t step = machine_step_at(front->compiled, at);
        ok = step != NO_ID && LIST_PUSH(front->ctx, key, step);
    }
    return ok ? intern_add(front->ctx, &front->lines, key->at, key->count) : NO_ID;
}

uint32_t frontier_marked_line(frontier *front, uint32_t kind, uint32_t flags, const choice_mark *marks,
                              size_t count) {
    word_list *key = &front->key;
    key->count = 0;
    bool ok = LIST_PUSH(front->ctx, key, flags) &&
              LIST_APPEND(front->ctx, key, frontier_view(front, kind).steps, front->width) &&
              LIST_APPEND(front->ctx, key, marks, 3 * count);
    return ok ? intern_add(front->ctx, &front->lines, key->at, key->count) : NO_ID;
}

line_view frontier_view(const frontier *front, uint32_t kind) {
    const uint32_t *words = intern_words(&front->lines, kind);
    return (line_view){words[0], words + 1, (const choice_mark *)(words + 1 + front->width),
                       (intern_length(&front->lines, kind) - 1 - front->width) / 3};
}

bool frontier_cut(frontier *front, size_t cut) {
    assert(cut <= front->width);
    size_t fields = machine_field_count(front->compiled);
    if (!LIST_RESERVE(front->ctx, &front->field_sides, fields))
        return false;
    front->cut = cut;
    front->field_sides.count = fields;
    memset(front->field_sides.at, 0, fields * sizeof *front->field_sides.at);
    for (uint32_t kind = 0; kind < intern_count(&front->lines); kind++) {
        const uint32_t *steps = frontier_view(front, kind).steps;
        for (size_t offset = 0, count; offset < front->width; offset++) {
            const uint32_t *touched = machine_touched(front->compiled, steps[offset], &count);
            for (size_t k = 0; k < count; k++)
                front->field_sides.at[touched[k]] |= 1U << (offset < cut ? LEFT : RIGHT);
        }
    }
    return true;
}

void frontier_masks(const frontier *front, marked_state masks[PARTS]) {
    memcpy(masks, front->record_masks, sizeof front->record_masks);
    for (size_t field = 0; field < front->field_sides.count; field++)
        machine_field_mask(front->compiled, field,
                           masks[part_touched_by(front->field_sides.at[field])].words + front->record_words);
}

/* Returns the key's length. States gain words as the machine grows, so keys leave their trailing zeros out.
 */
static size_t make_key(const uint64_t *state, size_t words, const marked_state *mask, marked_state *kept) {
    size_t length = 0;
    for (size_t k = 0; k < words; k++) {
        kept->words[k] = state[k] & mask->words[k];
        length = kept->words[k] ? 2 * k + 2 : length;
    }
    return length;
}

uint32_t frontier_number(frontier *front, part which, const uint64_t *state, size_t words,
                         const marked_state *mask) {
    marked_state kept;
    size_t length = make_key(state, words, mask, &kept);
    return intern_add(front->ctx, &front->parts[which], kept.key, length);
}

void frontier_spell(const frontier *front, part which, uint32_t number, marked_state *state) {
    const uint32_t *key = intern_words(&front->parts[which], number);
    for (size_t k = 0, length = intern_length(&front->parts[which], number); k < length; k += 2) {
        uint64_t word;
        memcpy(&word, key + k, sizeof word);
        state->words[k / 2] |= word;
    }
}

void frontier_find(const frontier *front, const marked_state *state, uint32_t numbers[PARTS]) {
    marked_state masks[PARTS], kept;
    frontier_masks(front, masks);
    for (part which = 0; which < PARTS; which++) {
        size_t length = make_key(state->words, STATE_WORDS, &masks[which], &kept);
        numbers[which] = intern_find(&front->parts[which], kept.key, length);
    }
}
