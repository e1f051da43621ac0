/* Everything is written in the order that it was made, so reading it back gives each thing its old number. */
#include "compile/machine/archive.h"

#include "compile/machine/parts.h"

static uint64_t hash_table(uint64_t hash, const intern_table *table) {
    for (uint32_t id = 0; id < intern_count(table); id++)
        for (size_t k = 0; k < intern_length(table, id); k++)
            hash = hash_mix(hash + 1, intern_words(table, id)[k]);
    return hash;
}

uint64_t archive_fingerprint(const machine *self) {
    uint64_t hash =
        hash_mix(hash_mix(1 + self->rules.sweep.by_columns + 2 * self->steps.touches_all, self->tally_field),
                 self->fields.count);
    for (size_t k = 0; k < self->rules.feeds.count; k++)
        if (self->rules.feeds.at[k].reader)
            hash = automaton_fingerprint(self->rules.feeds.at[k].reader, hash);
    for (int64_t k = 0; self->rules.sweep.visited && k < self->rules.sweep.lines; k++)
        hash = hash_mix(hash + 1, self->rules.sweep.visited[k]);
    return hash_table(hash_table(hash, &self->rules.store.sets), &self->rules.store.nodes);
}

size_t archive_size(const machine *self) {
    size_t words = intern_count(&self->rules.store.sets) * (self->rules.store.set_words + 2);
    for (uint32_t id = 0; id < intern_count(&self->rules.store.nodes); id++)
        words += intern_length(&self->rules.store.nodes, id) + 6;
    size_t bytes = words * sizeof(uint32_t);
    for (size_t k = 0; k < self->rules.feeds.count; k++)
        bytes += self->rules.feeds.at[k].reader ? automaton_archive_size(self->rules.feeds.at[k].reader) : 0;
    return bytes;
}

static bool write_words(const machine *self, word_list *out, const uint32_t *words, size_t count) {
    return record_write(self->rules.ctx, out, words, count * sizeof *words);
}

bool archive_write(const machine *self, word_list *out) {
    const terms *store = &self->rules.store;
    uint32_t counts[] = {(uint32_t)intern_count(&store->sites), (uint32_t)intern_count(&store->sets),
                         (uint32_t)intern_count(&store->nodes)};
    bool ok = write_words(self, out, counts, COUNT_OF(counts));
    for (uint32_t id = 1; ok && id < counts[0]; id++) {
        uint32_t words[SIGNATURE_WORDS];
        expr_signature(term_site_expr(store, id), words);
        ok = write_words(self, out, words, SIGNATURE_WORDS);
    }
    for (uint32_t id = 0; ok && id < counts[1]; id++)
        ok = write_words(self, out, intern_words(&store->sets, id), store->set_words);
    for (term t = 0; ok && t < counts[2]; t++)
        ok = write_words(self, out, intern_words(&store->nodes, t), intern_length(&store->nodes, t)) &&
             write_words(self, out, &store->facts.at[t].same_as, 1);
    for (size_t k = 0; ok && k < self->fields.count; k++) {
        const field *own = &self->fields.at[k];
        ok = write_words(self, out, own->values.at, own->values.count) &&
             write_words(self, out, own->bits.at, own->bits.count);
    }
    for (size_t k = 0; ok && k < self->rules.feeds.count; k++)
        ok = !self->rules.feeds.at[k].reader ||
             automaton_archive_write(self->rules.ctx, self->rules.feeds.at[k].reader, out);
    return ok;
}

/* Of equal expressions, it takes one that is not a site yet, so that the numbers come out the same. */
static bool add_site(void *store, const expr *node) {
    size_t known = intern_count(&((terms *)store)->sites);
    return term_site(store, node) == known;
}

static bool read_site(terms *store, record *rest, uint32_t id) {
    uint32_t words[SIGNATURE_WORDS];
    return record_copy(rest, words, sizeof words) &&
           (id < intern_count(&store->sites) ||
            model_find_signed(store->question->model, words, add_site, store));
}

static bool read_term(terms *store, record *rest, term t) {
    record words;
    term same_as;
    if (!record_read(rest, &words) || !record_copy(rest, &same_as, sizeof same_as) ||
        intern_add(store->ctx, &store->nodes, words.at, words.count) != t ||
        !LIST_RESERVE(store->ctx, &store->facts, (size_t)t + 1))
        return false;
    store->facts.at[t] = term_derive_facts(store, t);
    store->facts.at[t].same_as = same_as;
    store->facts.count = MAX(store->facts.count, (size_t)t + 1);
    return true;
}

static bool read_field(machine *self, record *rest, size_t index) {
    record values;
    if (!record_read(rest, &values))
        return false;
    for (size_t code = 0; code < values.count; code++)
        if (field_code(&self->fields, index, values.at[code]) != code)
            return false;
    field *own = &self->fields.at[index];
    bool ok = context_ok(self->rules.ctx) &&
              record_copy(rest, own->bits.at, own->bits.count * sizeof *own->bits.at);
    field_find_run(own);
    return ok;
}

bool archive_read(machine *self, record *rest) {
    terms *store = &self->rules.store;
    uint32_t counts[3] = {0};
    record set;
    bool ok = record_copy(rest, counts, sizeof counts);
    for (uint32_t id = 1; ok && id < counts[0]; id++)
        ok = read_site(store, rest, id);
    for (uint32_t id = 0; ok && id < counts[1]; id++)
        ok = record_read(rest, &set) && set.count == store->set_words &&
             intern_add(self->rules.ctx, &store->sets, set.at, set.count) == id;
    for (term t = 0; ok && t < counts[2]; t++)
        ok = read_term(store, rest, t);
    for (size_t k = 0; ok && k < self->fields.count; k++)
        ok = read_field(self, rest, k);
    for (size_t k = 0; ok && k < self->rules.feeds.count; k++)
        ok = !self->rules.feeds.at[k].reader ||
             automaton_archive_read(self->rules.ctx, self->rules.feeds.at[k].reader, rest);
    return ok;
}
