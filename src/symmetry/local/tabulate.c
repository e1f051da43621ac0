#include "symmetry/local/tabulate.h"

#include "lang/evaluate/evaluate.h"
#include "lower/named_cells.h"

enum { MOST_FILLINGS = 1 << 20 }; /* at one place */

typedef struct {
    local_form *form;
    tabulated what;
    size_t values;        /* of a variable */
    literal_list filling; /* of the variables at this place, the first varying fastest */
    literal_list literals;
    LIST(int64_t) amounts; /* for each filling; of a rule, 1 if it is forbidden */
} table;

static void next_filling(table *self) {
    for (size_t k = 0; k < self->filling.count && ++self->filling.at[k].symbol == self->values; k++)
        self->filling.at[k].symbol = 0;
}

static void set_variable(local_form *form, literal given) {
    if (!form->edge_at) {
        form->symbols[given.index] = given.symbol;
        return;
    }
    local_edge edge = form->edges.at[given.index];
    uint32_t *held = &form->symbols[edge.ends[0]];
    *held = (*held & ~(1U << edge.bit)) | given.symbol << edge.bit;
}

static bool list_variables(table *self, const cell_list *cells) {
    local_form *form = self->form;
    size_t links = form->edge_at ? form->question->links.count : 1;
    self->filling.count = 0;
    for (size_t k = 0; k < cells->count; k++)
        for (size_t bit = 0; bit < links; bit++) {
            uint32_t index = local_form_index(form, cells->at[k]);
            index = form->edge_at ? form->edge_at[index * links + bit] : index;
            if (index != NO_ID && !LIST_PUSH(form->ctx, &self->filling, (literal){index, 0}))
                return false;
        }
    return literals_settle(&self->filling);
}

static bool find_amounts(table *self, scope at) {
    local_form *form = self->form;
    tabulated what = self->what;
    size_t fillings = 1;
    for (size_t k = 0; k < self->filling.count; k++)
        if ((fillings *= self->values) > MOST_FILLINGS)
            return local_form_decline(form);
    for (self->amounts.count = 0; self->amounts.count < fillings; next_filling(self)) {
        int64_t number;
        bool faulted;
        for (size_t k = 0; k < self->filling.count; k++)
            set_variable(form, self->filling.at[k]);
        if (!local_form_spend(form) ||
            !evaluate_part(form->ctx, form->question, what.checked->condition->syntax, at, form->symbols,
                           &number, &faulted))
            return false;
        if (faulted)
            return local_form_decline(form);
        number = what.role == ROLE_FORBIDDEN ? (number != 0) == what.forbidden
                 : what.checked->valued      ? number
                                             : number != 0;
        if (number > LARGEST_AMOUNT || number < -LARGEST_AMOUNT)
            return local_form_decline(form);
        if (!LIST_PUSH(form->ctx, &self->amounts, number))
            return false;
    }
    return true;
}

/* A cell holds several edges, which a motion parts. So a term over edges is written as a polynomial in them,
 * which has only one form. */
static void expand_in_edges(table *self) {
    for (size_t bit = 1; bit < self->amounts.count; bit *= 2)
        for (size_t k = 0; k < self->amounts.count; k++)
            self->amounts.at[k] -= k & bit ? self->amounts.at[k - bit] : 0;
}

/* For the same reason, a rule leaves out the edges that make no difference to it. They are bits of the
 * result. */
static size_t find_idle_edges(const table *self) {
    size_t idle = self->amounts.count - 1;
    for (size_t bit = 1; bit < self->amounts.count; bit *= 2)
        for (size_t k = 0; idle & bit && k < self->amounts.count; k++)
            idle &= self->amounts.at[k] == self->amounts.at[k ^ bit] ? idle : ~bit;
    return idle;
}

static void bound_total(const table *self, local_total *total) {
    int64_t base = self->form->edge_at || !self->filling.count ? self->amounts.at[0] : 0, least = 0, most = 0;
    for (size_t k = 0; k < self->amounts.count; k++) {
        least = MIN(least, self->amounts.at[k] - base);
        most = MAX(most, self->amounts.at[k] - base);
    }
    total->constant += base;
    total->least += least;
    total->most += most;
}

static bool add_clauses(table *self) {
    local_form *form = self->form;
    bool adds = self->what.role != ROLE_FORBIDDEN, ok = true;
    if (adds)
        bound_total(self, &form->totals.at[self->what.role]);
    if (adds && form->edge_at)
        expand_in_edges(self);
    size_t idle = !adds && form->edge_at ? find_idle_edges(self) : 0;
    for (size_t number = 0; ok && number < self->amounts.count; number++, next_filling(self)) {
        if (!self->amounts.at[number] || number & idle)
            continue;
        self->literals.count = 0;
        for (size_t k = 0; ok && k < self->filling.count; k++)
            if (!form->edge_at || (adds ? number : ~idle) >> k & 1)
                ok = LIST_PUSH(form->ctx, &self->literals, self->filling.at[k]);
        ok =
            ok && ((adds && !self->literals.count) || clauses_add(form->ctx, &form->clauses, self->what.role,
                                                                  &self->literals, self->amounts.at[number]));
    }
    return ok;
}

bool tabulate_places(local_form *form, tabulated what) {
    const problem *question = form->question;
    table self = {form, what, .values = form->edge_at ? 2 : question->symbols.count};
    cell_list cells = {0};
    bool ok = true, applies;
    for (scope at = {.loops = what.loops}; ok && rule_next_place(question, what.checked->indices, &at);)
        ok = local_form_spend(form) &&
             rule_named_cells(form->ctx, question, what.checked, at, &applies, &cells) &&
             (!applies || (list_variables(&self, &cells) && find_amounts(&self, at) && add_clauses(&self)));
    LIST_FREE(form->ctx, &cells, &self.filling, &self.literals, &self.amounts);
    return ok;
}
