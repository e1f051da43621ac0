/* Where each field's value lies in a packed state. A field takes one more bit, at the end of the state, each
 * time that its values double; so the bits of states that already exist never move. */
#include "compile/ground/grounding.h"

bool field_add(machine *rules, field_info info, term start) {
    return LIST_PUSH(rules->ctx, &rules->fields,
                     (field){.info = info, .first_line = INT64_MAX, .last_line = -1}) &&
           LIST_PUSH(rules->ctx, &rules->fields.at[rules->fields.count - 1].values, start);
}

uint32_t field_code(machine *rules, size_t index, term t) {
    field *target = &rules->fields.at[index];
    if (t == target->values.at[0])
        return 0;
    uint32_t code = memo_get(&rules->codes, (uint32_t)index, t, 0);
    if (code != NO_ID)
        return code;
    code = (uint32_t)target->values.count;
    if (!LIST_PUSH(rules->ctx, &target->values, t) ||
        !memo_put(rules->ctx, &rules->codes, (uint32_t)index, t, 0, code))
        return 0;
    if (code >> target->bits.count && LIST_PUSH(rules->ctx, &target->bits, (uint32_t)rules->bit_count))
        rules->bit_count++;
    return code;
}

void field_write(const field *target, uint32_t code, uint64_t *state) {
    for (size_t k = 0; k < target->bits.count; k++) {
        uint64_t *word = &state[target->bits.at[k] / 64], bit = (uint64_t)1 << target->bits.at[k] % 64;
        *word = (*word & ~bit) | (code >> k & 1 ? bit : 0);
    }
}

uint32_t machine_field_value(const machine *rules, const uint64_t *state, size_t words, size_t index) {
    const word_list *bits = &rules->fields.at[index].bits;
    uint32_t code = 0;
    for (size_t k = 0; k < bits->count && bits->at[k] / 64 < words; k++)
        code |= (uint32_t)(state[bits->at[k] / 64] >> bits->at[k] % 64 & 1) << k;
    return code;
}

void machine_field_mask(const machine *rules, size_t index, uint64_t *mask) {
    field_write(&rules->fields.at[index], UINT32_MAX, mask);
}

size_t machine_words(const machine *rules) {
    return MAX((rules->bit_count + 63) / 64, 1);
}

size_t machine_field_count(const machine *rules) {
    return rules->fields.count;
}

field_info machine_field(const machine *rules, size_t index) {
    field_info info = rules->fields.at[index].info;
    info.values = rules->fields.at[index].values.count;
    return info;
}

term machine_field_term(const machine *rules, size_t index, uint32_t code) {
    return rules->fields.at[index].values.at[code];
}

bool machine_faulty(const machine *rules, const uint64_t *state, size_t words) {
    return machine_field_value(rules, state, words, 0) != 0;
}

bool machine_fail(machine *rules, const uint64_t *state, size_t words) {
    term_node node =
        term_open(&rules->store, machine_field_term(rules, 0, machine_field_value(rules, state, words, 0)));
    return problem_fail(rules->ctx, rules->question, (fault)node.a, term_site_expr(&rules->store, node.tag));
}
