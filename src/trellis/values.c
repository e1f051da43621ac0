#include "trellis/values.h"

#include "base/message.h"
#include "base/modular.h"

#include <string.h>

_Static_assert(_Generic((mp_limb_t)0, uint64_t : 1, default : 0), "a small value is read as one limb");

bool values_reset(node_values *values, size_t nodes) {
    values->limbs.count = 0;
    if (!LIST_RESERVE(values->ctx, &values->words, nodes))
        return false;
    memset(values->words.at, 0, values->words.count * sizeof(uint64_t)); /* new room is zero already */
    values->words.count = nodes;
    return true;
}

void values_free(node_values *values) {
    LIST_FREE(values->ctx, &values->words, &values->limbs);
}

/* Gives the node the limbs that have just been written past the end of the list. */
static bool claim_limbs(node_values *values, size_t node, mp_size_t size) {
    size_t place = values->limbs.count;
    if (place >> VALUE_PLACE_BITS || size >> (63 - VALUE_PLACE_BITS))
        return fail_with(values->ctx, WAYS_LIMIT, "the counts are too large to hold\ntry smaller sizes");
    values->words.at[node] = VALUE_LARGE | (uint64_t)size << VALUE_PLACE_BITS | place;
    values->limbs.count += (size_t)size;
    return true;
}

/* Returns sum + times * term, written in `total`, where the sum may already be. */
static natural add_term(mp_limb_t *total, natural sum, natural term, uint32_t times) {
    mp_size_t size = MAX(sum.size, term.size);
    if (times == 1 && sum.size == term.size) {
        total[size] = mpn_add_n(total, sum.limbs, term.limbs, size);
    } else if (times == 1) {
        total[size] = sum.size == size ? mpn_add(total, sum.limbs, size, term.limbs, term.size)
                                       : mpn_add(total, term.limbs, size, sum.limbs, sum.size);
    } else if (!sum.size) {
        total[size] = mpn_mul_1(total, term.limbs, size, times);
    } else {
        if (sum.limbs != total)
            mpn_copyi(total, sum.limbs, sum.size);
        mpn_zero(total + sum.size, size + 1 - sum.size);
        mpn_add_1(total + term.size, total + term.size, size + 1 - term.size,
                  mpn_addmul_1(total, term.limbs, term.size, times));
    }
    return (natural){total, size + (total[size] != 0)};
}

/* The first term is not copied, and if it is the only one the node shares its limbs. */
static bool add_up_limbs(node_values *values, size_t node, const branch *branches, size_t count) {
    uint64_t longest = VALUE_LARGE; /* the word of the longest term, as its size is in the top bits */
    for (size_t k = 0; k < count; k++)
        longest = MAX(longest, values->words.at[branches[k].to]);
    size_t room = ((longest - VALUE_LARGE) >> VALUE_PLACE_BITS) + 3; /* for a small term, and the carries */
    if (!LIST_RESERVE(values->ctx, &values->limbs, values->limbs.count + room))
        return false;
    mp_limb_t *total = values->limbs.at + values->limbs.count;
    natural sum = {0};
    for (const branch *next = branches; next < branches + count; next++) {
        natural term = values_at(values, next->to);
        if (!sum.size && next->run == 1) {
            sum = term;
            values->words.at[node] = values->words.at[next->to];
        } else if (term.size) {
            sum = add_term(total, sum, term, next->run);
        }
    }
    return sum.limbs != total || claim_limbs(values, node, sum.size);
}

bool values_add_up(node_values *values, size_t node, const branch *branches, size_t count) {
    uint128 sum = 0; /* the word of a large term makes it large too */
    for (size_t k = 0; k < count && sum < VALUE_LARGE; k++)
        sum += (uint128)values->words.at[branches[k].to] * branches[k].run;
    if (sum >= VALUE_LARGE)
        return add_up_limbs(values, node, branches, count);
    values->words.at[node] = (uint64_t)sum;
    return true;
}

bool values_set(node_values *values, size_t node, natural number) {
    if (number.size == 0 || (number.size == 1 && number.limbs[0] < VALUE_LARGE)) {
        values->words.at[node] = number.size ? number.limbs[0] : 0;
        return true;
    }
    if (!LIST_RESERVE(values->ctx, &values->limbs, values->limbs.count + (size_t)number.size))
        return false;
    mpn_copyi(values->limbs.at + values->limbs.count, number.limbs, number.size);
    return claim_limbs(values, node, number.size);
}

bool values_copy(node_values *values, size_t first, const node_values *other, size_t from, size_t count) {
    size_t limbs = values->limbs.count;
    for (size_t k = from; k < from + count; k++)
        limbs += other->words.at[k] < VALUE_LARGE ? 0 : (size_t)values_at(other, k).size;
    if (!LIST_RESERVE(values->ctx, &values->limbs, limbs))
        return false;
    for (size_t k = 0; k < count; k++)
        if (!values_set(values, first + k, values_at(other, from + k)))
            return false;
    return true;
}
