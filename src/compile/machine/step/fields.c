#include "compile/machine/step/fields.h"

bool fields_init(field_table *fields, const residual_set *rules) {
    size_t count = residual_field(rules, rules->residuals.count);
    *fields = (field_table){rules->ctx, .at = memory_new(rules->ctx, count, sizeof *fields->at)};
    for (; fields->at && fields->count < count; fields->count++) {
        const residual *own = field_residual(rules, fields->count);
        if (!LIST_PUSH(rules->ctx, &fields->at[fields->count].values, own ? own->start : TERM_TRUE))
            break;
    }
    return context_ok(rules->ctx);
}

void fields_free(field_table *fields) {
    for (size_t k = 0; k < fields->count; k++)
        MEMORY_FREE_ALL(fields->ctx, fields->at[k].values.at, fields->at[k].bits.at);
    memory_free(fields->ctx, fields->at);
    memo_free(fields->ctx, &fields->codes);
}

void field_find_run(field *own) {
    const word_list *bits = &own->bits;
    own->run = 0;
    for (size_t k = 0; k < bits->count; k++)
        if (bits->at[k] >= 64 || bits->at[k] != bits->at[0] + k)
            return;
    own->run = bits->count ? (((uint64_t)1 << bits->count) - 1) << bits->at[0] : 0;
}

uint32_t field_code(field_table *fields, size_t index, term t) {
    field *own = &fields->at[index];
    if (t == own->values.at[0])
        return 0;
    uint32_t code = memo_get(&fields->codes, (uint32_t)index, t, 0);
    if (code != NO_ID)
        return code;
    code = (uint32_t)own->values.count;
    if (!LIST_PUSH(fields->ctx, &own->values, t) ||
        !memo_put(fields->ctx, &fields->codes, (uint32_t)index, t, 0, code))
        return 0;
    if (code >> own->bits.count && LIST_PUSH(fields->ctx, &own->bits, (uint32_t)fields->bit_count)) {
        fields->bit_count++;
        field_find_run(own);
    }
    return code;
}

void field_write(const field *own, uint32_t code, uint64_t *state) {
    if (own->run) {
        *state = (*state & ~own->run) | ((uint64_t)code << own->bits.at[0] & own->run);
        return;
    }
    for (size_t k = 0; k < own->bits.count; k++) {
        uint64_t *word = &state[own->bits.at[k] / 64], bit = (uint64_t)1 << own->bits.at[k] % 64;
        *word = (*word & ~bit) | (code >> k & 1 ? bit : 0);
    }
}
