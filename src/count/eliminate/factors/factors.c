#include "count/eliminate/factors/factors.h"

bool factors_open(ways_context *ctx, size_t cells, size_t symbols, size_t most_entries, factor_graph *net) {
    *net = (factor_graph){ctx, .cells = cells, .symbols = symbols, .most_entries = most_entries,
                          .tally = {1, 0, 1, false}};
    if (factors_table(net, &(value_cycle){.size = (uint32_t)symbols}, 1) == NO_ID ||
        (net->ending = factors_table(net, &net->tally, 1)) == NO_ID ||
        !(net->singles = memory_new(ctx, cells, sizeof *net->singles)))
        return false;
    factors_seal(net, 0);
    factors_seal(net, net->ending);
    return true;
}

void factors_free(factor_graph *net) {
    ways_context *ctx = net->ctx;
    if (!ctx)
        return;
    LIST_FREE(ctx, &net->tables, &net->entries, &net->axes, &net->pairs, &net->other_tables);
    integers_free(ctx, &net->large_weights);
    memo_free(ctx, &net->products);
    hypergraph_free(ctx, &net->others);
    memory_free(ctx, net->singles);
    *net = (factor_graph){0};
}

uint32_t factors_variable(factor_graph *net, uint32_t size) {
    while (net->others.sizes.count < net->cells)
        if (!LIST_PUSH(net->ctx, &net->others.sizes, (uint32_t)net->symbols))
            return NO_ID;
    return LIST_PUSH(net->ctx, &net->others.sizes, size) ? (uint32_t)net->others.sizes.count - 1 : NO_ID;
}

uint32_t factors_table(factor_graph *net, const value_cycle *axes, size_t count) {
    double size = 1;
    for (size_t k = 0; k < count; k++)
        size *= axes[k].size;
    if (size > MOST_TABLE_ENTRIES || size + (double)net->entries.count > (double)net->most_entries) {
        factors_decline(net, "the tables of the rules would be too large");
        return NO_ID;
    }
    factor_table made = {(uint32_t)net->entries.count, (uint32_t)size, (uint32_t)net->axes.count,
                         .axes = (uint32_t)count};
    if (!LIST_RESERVE(net->ctx, &net->entries, net->entries.count + made.count) ||
        !LIST_APPEND(net->ctx, &net->axes, axes, count) || !LIST_PUSH(net->ctx, &net->tables, made))
        return NO_ID;
    for (size_t k = 0; k < made.count; k++)
        net->entries.at[net->entries.count++] = NEUTRAL_ENTRY;
    return (uint32_t)net->tables.count - 1;
}

static bool only_compares(const factor_graph *net, const factor_table *own, const table_entry *entries) {
    bool holds = own->axes == 2 && net->symbols > FEW_COMPARED && own->count == net->symbols * net->symbols;
    for (size_t k = 0; holds && k < own->count; k++)
        holds = entries_equal(&entries[k], &entries[k % (net->symbols + 1) != 0]);
    return holds;
}

void factors_seal(factor_graph *net, uint32_t table) {
    factor_table *own = &net->tables.at[table];
    const table_entry *entries = factors_entries(net, table);
    double heaviest = 1;
    own->neutral = true;
    own->least = own->most = entries->score;
    for (const table_entry *entry = entries; entry != entries + own->count; entry++) {
        own->neutral &= entries_equal(entry, &NEUTRAL_ENTRY);
        own->faulty |= entry->faulty;
        own->least = MIN(own->least, entry->score);
        own->most = MAX(own->most, entry->score);
        own->most_gain = MAX(own->most_gain, entry->gain);
        if (entry->large)
            own->bits = fmax(own->bits, (double)mpz_sizeinbase(net->large_weights.at[entry->weight], 2));
        else
            heaviest = MAX(heaviest, fabs((double)entry->weight));
    }
    own->bits = heaviest > 1 ? fmax(own->bits, log2(heaviest) + 1e-6) : own->bits;
    own->compares = only_compares(net, own, entries);
    net->may_fault |= own->faulty;
}

bool factors_set_weight(factor_graph *net, table_entry *entry, const mpz_t weight) {
    net->is_signed |= mpz_sgn(weight) < 0;
    entry->large = mpz_sizeinbase(weight, 2) > 62;
    entry->weight = entry->large ? (int64_t)net->large_weights.count : mpz_get_si(weight);
    return !entry->large || integers_push(net->ctx, &net->large_weights, weight);
}

uint32_t factors_multiply(factor_graph *net, uint32_t left, uint32_t right) {
    factor_table like = net->tables.at[left];
    if (like.neutral)
        return right;
    uint32_t made = memo_get(&net->products, left, right, 0);
    if (made != NO_ID || like.bits + net->tables.at[right].bits > 61)
        return made;
    value_cycle axes[MOST_AXES] = {0};
    list_copy(axes, net->axes.at + like.first_axis, like.axes * sizeof *axes);
    if ((made = factors_table(net, axes, like.axes)) == NO_ID)
        return NO_ID;
    const table_entry *a = factors_entries(net, left), *b = factors_entries(net, right);
    for (size_t k = 0; k < like.count; k++)
        factors_entries(net, made)[k] =
            (table_entry){a[k].score + b[k].score, a[k].weight * b[k].weight,
                          .allowed = a[k].allowed && b[k].allowed, .faulty = a[k].faulty || b[k].faulty};
    factors_seal(net, made);
    return memo_put(net->ctx, &net->products, left, right, 0, made) ? made : NO_ID;
}

static bool merge_into(factor_graph *net, uint32_t *table, uint32_t other) {
    uint32_t product = *table ? factors_multiply(net, *table, other) : other;
    *table = product == NO_ID ? *table : product;
    return product != NO_ID;
}

static inline bool merge_pair(factor_graph *net, size_t index, uint32_t table, const uint32_t *cells) {
    pair_factor *known = &net->pairs.at[index];
    if (known->cells[0] != cells[0] || known->cells[1] != cells[1] || !merge_into(net, &known->table, table))
        return false;
    net->next_alike = (index + 1) % net->pairs.count;
    return true;
}

/* Statements that run over the same edges meet them in the same order, and then share one factor each. */
static inline bool add_pair(factor_graph *net, uint32_t table, const uint32_t *cells) {
    bool merged = net->pairs.count &&
                  (merge_pair(net, net->next_alike, table, cells) || merge_pair(net, 0, table, cells));
    return merged ||
           (!net->obstacle && LIST_PUSH(net->ctx, &net->pairs, (pair_factor){{cells[0], cells[1]}, table}));
}

bool factors_add(factor_graph *net, uint32_t table, const uint32_t *variables) {
    factor_table *own = &net->tables.at[table];
    size_t axes = own->axes;
    own->uses++;
    net->weight_bits += own->bits;
    if (own->neutral)
        return true;
    bool plain = !own->most_gain && axes && MAX(variables[0], variables[axes - 1]) < net->cells;
    if (plain && axes == 2)
        return add_pair(net, table, variables);
    return (plain && axes == 1 && merge_into(net, &net->singles[*variables], table)) ||
           (!net->obstacle && hypergraph_add(net->ctx, &net->others, variables, axes) &&
            LIST_PUSH(net->ctx, &net->other_tables, table));
}

bool factors_add_pairs(factor_graph *net, uint32_t table, const uint32_t *cells, size_t count) {
    factor_table *own = &net->tables.at[table];
    bool ok = true, neutral = own->neutral;
    own->uses += (uint32_t)count;
    net->weight_bits += own->bits * (double)count;
    for (size_t k = 0; ok && !neutral && k < count; k++)
        ok = add_pair(net, table, cells + 2 * k);
    return ok;
}

/* By halves, so that the factors of each product are about as long. */
static void multiply_denominators(const factor_graph *net, size_t first, size_t end, uint64_t modulus,
                                  mpz_t product) {
    mpz_t other;
    mpz_init_set_ui(other, modulus);
    const factor_table *own = &net->tables.at[first];
    if (end - first > 1) {
        multiply_denominators(net, first, (first + end) / 2, modulus, product);
        multiply_denominators(net, (first + end) / 2, end, modulus, other);
        mpz_mul(product, product, other);
        if (modulus != EXACT)
            mpz_fdiv_r_ui(product, product, modulus);
    } else if (!own->denominator) {
        mpz_set_ui(product, 1);
    } else if (modulus == EXACT) {
        mpz_pow_ui(product, net->large_weights.at[own->denominator - 1], own->uses);
    } else {
        mpz_powm_ui(product, net->large_weights.at[own->denominator - 1], own->uses, other);
    }
    mpz_clear(other);
}

bool factors_denominator(const factor_graph *net, uint64_t modulus, mpz_t denominator) {
    size_t bits = 0;
    for (const factor_table *own = net->tables.at; own != LIST_END(&net->tables); own++)
        bits +=
            own->denominator ? own->uses * mpz_sizeinbase(net->large_weights.at[own->denominator - 1], 2) : 0;
    if (modulus == EXACT && !memory_fits(net->ctx, (double)product_scratch(bits)))
        return false;
    multiply_denominators(net, 0, bits ? net->tables.count : 1, modulus, denominator);
    return true;
}

bool factors_is_banded(const factor_graph *net) {
    enum { BAND_BITS = 16 };
    uint32_t *reaches = memory_new(net->ctx, net->cells, sizeof *reaches);
    uint32_t *endings = memory_new(net->ctx, net->cells, sizeof *endings);
    bool banded = reaches && endings;
    for (size_t k = 0; banded && k < net->pairs.count + net->others.ends.count; k++) {
        variable_span own = k < net->pairs.count ? (variable_span){net->pairs.at[k].cells, 2}
                                                 : hypergraph_scope(&net->others, k - net->pairs.count);
        for (const uint32_t *a = own.at; a != LIST_END(&own); a++)
            for (const uint32_t *b = own.at; b != LIST_END(&own); b++)
                if (*a < net->cells && *b < net->cells)
                    reaches[*a] = MAX(reaches[*a], *b);
    }
    for (size_t k = 0, open = 0; banded && k < net->cells; k++) {
        open += reaches[k] > k;
        endings[reaches[k]] += reaches[k] > k;
        open -= endings[k];
        banded = (double)open * log2((double)net->symbols) <= BAND_BITS;
    }
    MEMORY_FREE_ALL(net->ctx, reaches, endings);
    return banded;
}
