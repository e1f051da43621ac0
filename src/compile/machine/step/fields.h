/* Where each field's value lies in a packed state. A field takes one more bit, at the end of the state, each
 * time that its values double; so the bits of states that already exist never move.
 *
 * Field 0 holds a fault that was met. Then comes one for the cells at each offset, and one for each residual.
 */
#pragma once

#include "base/table/memo.h"
#include "compile/ground/residuals.h"

typedef struct {
    word_list values; /* terms, by their codes */
    word_list bits;   /* where a code's bits lie in a state, lowest first */
    uint64_t run;     /* a mask of those, if they are next to each other in the first word; else 0 */
} field;

typedef struct {
    ways_context *ctx;
    size_t count, bit_count;
    field *at;
    memo_table codes; /* by field and term */
} field_table;

/* A packed state. Words past its end are zero. */
typedef struct {
    const uint64_t *at;
    size_t words;
} packed_state;

static inline uint32_t cells_field(int64_t offset) {
    return 1 + (uint32_t)offset;
}

static inline uint32_t residual_field(const residual_set *rules, size_t index) {
    return cells_field(rules->sweep.width) + (uint32_t)index;
}

/* NULL for a field that holds none. */
static inline const residual *field_residual(const residual_set *rules, size_t index) {
    return index < residual_field(rules, 0) ? NULL : &rules->residuals.at[index - residual_field(rules, 0)];
}

static inline size_t fields_words(const field_table *fields) {
    return MAX((fields->bit_count + 63) / 64, 1);
}

static inline uint32_t field_read(const field *own, packed_state state) {
    if (own->run && state.words)
        return (uint32_t)((state.at[0] & own->run) >> own->bits.at[0]);
    uint32_t code = 0;
    for (size_t k = 0; k < own->bits.count && own->bits.at[k] / 64 < state.words; k++)
        code |= (uint32_t)(state.at[own->bits.at[k] / 64] >> own->bits.at[k] % 64 & 1) << k;
    return code;
}

static inline term field_term(const field *own, packed_state state) {
    return own->values.at[field_read(own, state)];
}

/* Free it also after a failure. */
bool fields_init(field_table *fields, const residual_set *rules);
void fields_free(field_table *fields);

/* Sets `run`, after a change to `bits`. */
void field_find_run(field *own);

/* The code of a value, which is added if it is new. */
uint32_t field_code(field_table *fields, size_t index, term t);
void field_write(const field *own, uint32_t code, uint64_t *state);
