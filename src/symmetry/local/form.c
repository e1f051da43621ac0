#include "symmetry/local/form.h"

#include "symmetry/group/renamings.h"

#include <stdlib.h>

static int compare_literals(const void *left, const void *right) {
    return compare_words(&((const literal *)left)->index, &((const literal *)right)->index);
}

bool literals_settle(literal_list *literals) {
    literal *at = literals->at;
    size_t kept = 0;
    if (literals->count > 2)
        qsort(at, literals->count, sizeof *at, compare_literals);
    else if (literals->count == 2 && at[0].index > at[1].index)
        SWAP(at[0], at[1]);
    for (size_t k = 0; k < literals->count; k++)
        if (!kept || at[kept - 1].index != at[k].index)
            at[kept++] = at[k];
        else if (at[kept - 1].symbol != at[k].symbol)
            return false;
    literals->count = kept;
    return true;
}

static bool make_key(ways_context *ctx, word_list *key, uint32_t role, const literal_list *literals) {
    key->count = 0;
    return LIST_PUSH(ctx, key, role) && LIST_APPEND(ctx, key, literals->at, 2 * literals->count);
}

bool clauses_add(ways_context *ctx, clause_table *table, uint32_t role, const literal_list *literals,
                 int64_t amount) {
    uint32_t id = make_key(ctx, &table->key, role, literals)
                      ? intern_add(ctx, &table->keys, table->key.at, table->key.count)
                      : NO_ID;
    if (id == NO_ID || (id == table->amounts.count && !LIST_PUSH(ctx, &table->amounts, 0)))
        return false;
    table->amounts.at[id] += role < ROLE_TILE ? amount : 0;
    return true;
}

clause clauses_at(const clause_table *table, size_t id) {
    const uint32_t *words = intern_words(&table->keys, (uint32_t)id);
    return (clause){words[0], intern_length(&table->keys, (uint32_t)id) / 2, (const literal *)(words + 1),
                    table->amounts.at[id]};
}

void clause_table_free(ways_context *ctx, clause_table *table) {
    intern_free(ctx, &table->keys);
    LIST_FREE(ctx, &table->amounts, &table->key);
}

void local_form_free(local_form *form) {
    clause_table_free(form->ctx, &form->clauses);
    clause_table_free(form->ctx, &form->fixtures);
    LIST_FREE(form->ctx, &form->totals, &form->whole_rules, &form->edges, &form->leaps);
    arena_free(form->ctx, &form->pool);
}

bool local_form_spend(local_form *form) {
    enum { MOST_EFFORT = 1 << 24 };
    return (++form->effort <= MOST_EFFORT || local_form_decline(form)) &&
           (form->effort % 4096 || context_poll(form->ctx, "reading the rules", -1));
}

uint32_t local_form_move(const local_form *form, const motion_group *group, motion moved, uint32_t index) {
    if (!form->edge_at)
        return (uint32_t)motion_apply(group, moved, index);
    size_t owner = form->edges.at[index].ends[0];
    uint32_t bit = motion_apply_to_edge(group, moved, &owner, form->edges.at[index].bit);
    return bit == NO_ID ? NO_ID : form->edge_at[owner * form->question->links.count + bit];
}

static bool keeps_table(local_form *form, clause_table *table, const motion_group *group, motion moved,
                        size_t renamed) {
    literal_list image = {0};
    bool keeps = context_poll(form->ctx, "proving the symmetry", -1);
    for (size_t id = 0; keeps && id < table->amounts.count; id++) {
        clause own = clauses_at(table, id);
        image.count = 0;
        keeps = LIST_APPEND(form->ctx, &image, own.literals, own.count);
        for (literal *at = image.at; keeps && at < LIST_END(&image); at++) {
            at->index = table == &form->fixtures ? (uint32_t)motion_apply(group, moved, at->index)
                                                 : local_form_move(form, group, moved, at->index);
            if (renamed != SIZE_MAX)
                at->symbol = renaming_generate(renamed, at->symbol, form->question->symbols.count);
        }
        uint32_t found =
            keeps && literals_settle(&image) && make_key(form->ctx, &table->key, own.role, &image)
                ? intern_find(&table->keys, table->key.at, table->key.count)
                : NO_ID;
        keeps = keeps && (found == NO_ID ? own.role < ROLE_TILE && !own.amount
                                         : table->amounts.at[found] == own.amount);
    }
    LIST_FREE(form->ctx, &image);
    return keeps && context_ok(form->ctx);
}

bool local_form_keeps(local_form *form, const motion_group *group, motion moved, size_t renamed) {
    for (uint32_t k = 0; form->edge_at && k < form->edges.count; k++)
        if (local_form_move(form, group, moved, k) == NO_ID)
            return false;
    return keeps_table(form, &form->fixtures, group, moved, SIZE_MAX) &&
           keeps_table(form, &form->clauses, group, moved, renamed);
}
