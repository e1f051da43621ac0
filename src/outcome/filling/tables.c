/* A draw, or some best outcome, is one descent of the tables. Ranks follow the numbers of the cells, which
 * the tables do not, so there the cells are pinned one by one, and the joins above each are worked out again.
 */
#include "outcome/filling/tables.h"

#include "outcome/filling/kept_tables.h"
#include "outcome/random.h"

#include <string.h>

typedef struct {
    outcome_family base;
    outcome_family *plain;
    kept_tables uses[PURPOSES];
    word_list listed; /* the last outcome */
    uint64_t best;    /* the merit of those that are listed; 0 after the last */
    uint64_t counted_merit;
    integers total;
} tables_family;

static table_pass *pass_for(tables_family *self, purpose aim) {
    return kept_tables_open(self->base.form, aim, &self->uses[aim]);
}

static bool pin(table_pass *pass, size_t cell_index, uint32_t first, uint32_t end) {
    return pass_pin(pass, (uint32_t)cell_index, first, end) && pass_refresh(pass);
}

/* Moves the cell on to its first symbol from `first` that some outcome has, if there is one. */
static bool advance(tables_family *self, table_pass *pass, size_t cell_index, uint32_t first) {
    uint32_t symbols = (uint32_t)pass->plan->net.symbols;
    for (uint32_t symbol = first; symbol < symbols && pin(pass, cell_index, symbol, symbol + 1); symbol++) {
        self->listed.at[cell_index] = symbol;
        if (ring_merit(pass->total) == self->best)
            return true;
    }
    pass_pin(pass, (uint32_t)cell_index, 0, symbols);
    return false;
}

static bool next_outcome(outcome_family *base, outcome *item, bool *found) {
    tables_family *self = (tables_family *)base;
    ways_context *ctx = base->form->ctx;
    table_pass *pass = pass_for(self, TO_LIST);
    size_t cells = base->form->cells, kept = self->listed.count;
    *found = false;
    if (!pass)
        return context_ok(ctx) && self->plain->next(self->plain, item, found);
    if (!kept)
        self->best = ring_merit(pass->total);
    if (!self->best || !LIST_RESERVE(ctx, &self->listed, cells) || !form_make_room(base->form, item))
        return context_ok(ctx);
    while (kept && !advance(self, pass, kept - 1, self->listed.at[kept - 1] + 1) && context_ok(ctx))
        kept--;
    *found = kept || !self->listed.count;
    self->best = *found ? self->best : 0;
    self->listed.count = cells;
    while (*found && kept < cells)
        *found = advance(self, pass, kept++, 0);
    memcpy(item->symbols.at, self->listed.at, cells * sizeof *self->listed.at);
    return context_ok(ctx);
}

static bool show_outcome(outcome_family *base, outcome *item, bool *found) {
    tables_family *self = (tables_family *)base;
    table_pass *pass = pass_for(self, TO_SHOW);
    *found = pass && ring_merit(pass->total);
    if (!pass)
        return context_ok(base->form->ctx) && next_outcome(base, item, found);
    return !*found || (form_make_room(base->form, item) &&
                       kept_tables_descend(&self->uses[TO_SHOW], &(dice){0}, item->symbols.at));
}

static bool check_outcome(outcome_family *base, const outcome *item) {
    outcome_family *plain = ((tables_family *)base)->plain;
    return plain->check(plain, item);
}

/* How many of the outcomes that remain agree with the pins. */
static natural pinned_count(const tables_family *self) {
    const whole_number *total = self->uses[TO_RANK].passes->total;
    return total->merit == self->counted_merit && total->room
               ? (natural){mpz_limbs_read(total->amount), (mp_size_t)mpz_size(total->amount)}
               : (natural){0};
}

static mpz_srcptr count_outcomes(outcome_family *base, size_t allowance) {
    tables_family *self = (tables_family *)base;
    ways_context *ctx = base->form->ctx;
    table_pass *pass = pass_for(self, TO_RANK);
    if (!pass)
        return context_ok(ctx) ? self->plain->count(self->plain, allowance) : NULL;
    const whole_number *total = pass->total;
    self->counted_merit = total->merit;
    return (total->room ? integers_push(ctx, &self->total, total->amount)
                        : integers_resize(ctx, &self->total, 1))
               ? self->total.at[0]
               : NULL;
}

/* Turns one rank into symbols, or symbols into a rank. False if they are no outcome, or on a failure. */
static bool pin_all(tables_family *self, const descent_batch *batch, descent *one) {
    table_pass *pass = self->uses[TO_RANK].passes;
    uint32_t symbols = (uint32_t)pass->plan->net.symbols;
    size_t cells = self->base.form->cells;
    bool ok = true;
    for (size_t k = 0; ok && k < cells; k++) {
        uint32_t symbol = 0;
        if (batch->ranks) {
            symbol = one->labels[k];
            if ((ok = symbol < symbols && (!symbol || pin(pass, k, 0, symbol))) && symbol)
                descent_passes(batch, one, pinned_count(self), false);
        }
        while (!batch->ranks && symbol + 1 < symbols && (ok = pin(pass, k, symbol, symbol + 1)) &&
               descent_passes(batch, one, pinned_count(self), false))
            symbol++;
        if (!batch->ranks)
            one->labels[k] = symbol;
        if (ok && (batch->ranks || symbol + 1 == symbols))
            ok = pass_pin(pass, (uint32_t)k, symbol, symbol + 1);
    }
    ok = ok && (!batch->ranks || (pass_refresh(pass) && pinned_count(self).size));
    for (size_t k = 0; k < cells; k++)
        pass_pin(pass, (uint32_t)k, 0, symbols);
    return ok && context_ok(self->base.form->ctx);
}

static bool unrank_outcomes(outcome_family *base, descent_batch *batch, outcome *items) {
    tables_family *self = (tables_family *)base;
    if (self->uses[TO_RANK].way == BY_TRELLIS)
        return self->plain->unrank(self->plain, batch, items);
    for (size_t k = 0; k < batch->count && form_make_room(base->form, items + k); k++) {
        batch->at[k].labels = items[k].symbols.at;
        if (!pin_all(self, batch, &batch->at[k]))
            break;
    }
    return context_ok(base->form->ctx);
}

static bool rank_outcomes(outcome_family *base, descent_batch *batch, const outcome *items) {
    tables_family *self = (tables_family *)base;
    if (self->uses[TO_RANK].way == BY_TRELLIS)
        return self->plain->rank(self->plain, batch, items);
    for (size_t k = 0; k < batch->count; k++) {
        batch->at[k].labels = items[k].symbols.at;
        batch->count = pin_all(self, batch, &batch->at[k]) ? batch->count : k;
    }
    return context_ok(base->form->ctx);
}

enum { BLOCK_CHOICES = CHACHA_WORDS / 2 };

typedef struct {
    uint32_t key[8], nonce[3], counter, block[CHACHA_WORDS];
    bool filled;
} draw_stream;

static uint64_t fraction_word(void *job, uint64_t choice, uint32_t depth) {
    draw_stream *from = job;
    if (!from->filled || from->counter != choice / BLOCK_CHOICES || from->nonce[2] != depth) {
        from->counter = (uint32_t)(choice / BLOCK_CHOICES);
        from->nonce[2] = depth;
        from->filled = true;
        random_block(from->key, from->counter, from->nonce, from->block);
    }
    const uint32_t *words = from->block + 2 * (choice % BLOCK_CHOICES);
    return words[0] | (uint64_t)words[1] << 32;
}

static draw_ending draw_outcomes(outcome_family *base, uint64_t seed, uint64_t first, size_t count,
                                 outcome *items) {
    tables_family *self = (tables_family *)base;
    table_pass *pass = pass_for(self, TO_DRAW);
    if (!pass)
        return context_ok(base->form->ctx) ? DRAW_BY_RANK : DRAW_FAILED;
    if (((const real_number *)pass->total)->mantissa == 0)
        return DRAW_NOTHING;
    for (size_t k = 0; k < count; k++) {
        draw_stream from = {.key = {(uint32_t)seed, (uint32_t)(seed >> 32)},
                            .nonce = {(uint32_t)(first + k), (uint32_t)((first + k) >> 32)}};
        dice thrown = {fraction_word, &from, false};
        if (!form_make_room(base->form, items + k) ||
            !kept_tables_descend(&self->uses[TO_DRAW], &thrown, items[k].symbols.at))
            return DRAW_FAILED;
    }
    return DRAW_DONE;
}

static void free_tables(outcome_family *base) {
    tables_family *self = (tables_family *)base;
    ways_context *ctx = base->form->ctx;
    for (size_t k = 0; k < PURPOSES; k++)
        kept_tables_close(ctx, &self->uses[k]);
    self->plain->free(self->plain);
    integers_free(ctx, &self->total);
    MEMORY_FREE_ALL(ctx, self->listed.at, self);
}

outcome_family *tables_family_new(outcome_family *plain) {
    tables_family *self = memory_new(plain->form->ctx, 1, sizeof *self);
    if (!self) {
        plain->free(plain);
        return NULL;
    }
    self->plain = plain;
    self->base = (outcome_family){.form = plain->form,
                                  .most_kept = plain->most_kept,
                                  .outcome_size = plain->outcome_size,
                                  .next = next_outcome,
                                  .check = check_outcome,
                                  .count = count_outcomes,
                                  .unrank = unrank_outcomes,
                                  .rank = rank_outcomes,
                                  .show = show_outcome,
                                  .draw = draw_outcomes,
                                  .free = free_tables};
    return &self->base;
}
