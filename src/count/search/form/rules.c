/* A rule is split at `and` and `all`. A part over two cells becomes clashes. One that reads a single total is
 * evaluated for each value of it, which shows its bounds however they are worded. */
#include "count/search/form/rules.h"

#include "count/costs.h"
#include "count/search/form/terms.h"
#include "lower/named_cells.h"

#include <stdlib.h>

enum { MOST_REPEATS_READ = 1 << 20 };

static const char UNREADABLE[] = "a rule is no clash of two cells, no bound on a count, and no `distinct`";

typedef struct {
    term_reader terms;
    choice_set *set;
    case_list cases;
    word_list members;
    intern_table counted; /* the members of each BOUND_COUNT */
    word_list counted_bounds;
    size_t repeats; /* how many more the `for`s inside rules may have */
} rule_reader;

typedef struct term_walk term_walk;
struct term_walk {
    rule_reader *reader;
    const lowered *term;
    scope at;
    bool (*visit)(term_walk *walk);
    bool wanted, ok;
    size_t terms;
};

static bool visit_term(void *job, const int64_t *loops) {
    term_walk *walk = job;
    bool applies = false;
    walk->at.loops = loops;
    walk->ok = term_name_cells(&walk->reader->terms, walk->term, walk->at, &applies) &&
               (!applies || walk->visit(walk));
    walk->terms += applies;
    return walk->ok;
}

static bool visit_places(term_walk *walk, unsigned indices) {
    const int64_t *loops = walk->at.loops;
    walk->at.row = 0;
    walk->ok = true;
    while (walk->ok && rule_next_place(walk->reader->set->question, indices, &walk->at))
        visit_term(walk, loops);
    return walk->ok;
}

/* Of a `places`, a `total` or a function over `for`s. */
static bool visit_terms(term_walk *walk, const lowered *node) {
    choice_set *set = walk->reader->set;
    const expr *culprit;
    walk->term = node->inner->condition;
    walk->ok = true;
    if (node->kind == LOWERED_PLACES)
        return visit_places(walk, node->inner->indices);
    return problem_repeat(set->ctx, set->question, node->repeats, walk->at, &walk->reader->repeats,
                          visit_term, walk, &culprit) == FAULT_NONE
               ? walk->ok
               : choice_set_decline(set, "a `for` faults, or is too long");
}

static bool add_cases(rule_reader *self, const lowered *node, scope at) {
    bool small;
    return term_is_small(&self->terms, node, at, &small) &&
           (small ? term_cases(&self->terms, node, at, &self->cases)
                  : choice_set_decline(self->set, UNREADABLE));
}

static bool add_term(term_walk *walk) {
    return add_cases(walk->reader, walk->term, walk->at);
}

/* Bounds self->members. Two rules on the same count make one bound. */
static bool add_bound(rule_reader *self, bound_kind kind, size_t least, size_t most) {
    choice_set *set = self->set;
    word_list *members = &self->members;
    if (members->count && sort_distinct_words(members->at, members->count) < members->count)
        return choice_set_decline(set, "a rule counts a cell twice");
    uint32_t id = intern_add(set->ctx, &self->counted, members->at, members->count);
    if (id == NO_ID)
        return false;
    if (id == self->counted_bounds.count)
        return LIST_PUSH(set->ctx, &self->counted_bounds, (uint32_t)set->bounds.count) &&
               LIST_PUSH(set->ctx, &set->bounds,
                         (search_bound){kind,
                                        {0},
                                        (uint32_t)set->members.count,
                                        (uint32_t)members->count,
                                        (uint32_t)least,
                                        (uint32_t)most}) &&
               LIST_APPEND(set->ctx, &set->members, members->at, members->count);
    search_bound *known = &set->bounds.at[self->counted_bounds.at[id]];
    known->kind = known->kind == kind ? kind : BOUND_COUNT;
    known->least = MAX(known->least, (uint32_t)least);
    known->most = MIN(known->most, (uint32_t)most);
    return true;
}

/* A part of a rule that reads one total, and perhaps one cell beside it, its pivot. */
typedef struct {
    const lowered *node, *total;
    scope at;
    bool wanted;
    size_t count;
    substitution known[MOST_TERM_READS]; /* the total first */
} total_rule;

/* The values of a count for which a rule holds are from `first` up to `end` - 1. */
typedef struct {
    size_t first, end;
} count_range;

static bool is_over(const lowered *node, over_kind over) {
    return node->kind == LOWERED_OVER && node->over == over;
}

static bool find_range(rule_reader *self, total_rule *part, int64_t base, count_range tried,
                       count_range *holds) {
    choice_set *set = self->set;
    *holds = (count_range){0};
    for (size_t count = tried.first; count < tried.end; count++) {
        int64_t total = base + (int64_t)count;
        value result;
        const expr *culprit;
        part->known[0].stands_for = value_of_integer(is_over(part->total, OVER_ANY) ? total > 0 : total);
        if (problem_evaluate_with(set->ctx, set->question, part->node->syntax, part->at, part->known,
                                  part->count, &result, &culprit) != FAULT_NONE ||
            result.named)
            return choice_set_decline(set, TERM_FAULTS);
        if ((result.number != 0) != part->wanted)
            continue;
        if (holds->end && holds->end != count)
            return choice_set_decline(set, "the values that a count may have are not a range");
        *holds = (count_range){holds->end ? holds->first : count, count + 1};
    }
    return choice_set_spend(set, (double)(tried.end - tried.first) * BACKTRACK_EVALUATE_SECONDS / 2);
}

static bool list_cases(rule_reader *self, const total_rule *part, uint32_t pivot, size_t *terms) {
    self->cases.count = self->members.count = 0;
    if (!part->total->inner)
        return fold_cases(&self->terms, part->total, part->at, pivot, &self->cases, terms);
    term_walk walk = {self, .at = part->at, .visit = add_term};
    bool ok = visit_terms(&walk, part->total);
    *terms = walk.terms;
    return ok;
}

static bool read_count(rule_reader *self, total_rule *part, uint32_t pivot) {
    choice_set *set = self->set;
    const lowered *total = part->total;
    bool takes_truth = is_over(total, OVER_ANY) || (total->inner && !total->inner->valued);
    size_t terms;
    int64_t base = 0;
    if (!list_cases(self, part, pivot, &terms))
        return false;
    for (size_t k = 0; k < self->cases.count; k++) {
        term_case next = self->cases.at[k];
        int64_t share = takes_truth ? next.result.number != 0 : next.result.number;
        if (next.result.named || share < 0 || share > 1)
            return choice_set_decline(set, "a sum has terms other than 0 and 1");
        if (next.choice == NO_ID)
            base += share;
        else if (share && !LIST_PUSH(set->ctx, &self->members, next.choice))
            return false;
    }
    count_range tried = {0, MIN(terms, self->members.count) + 1}, holds;
    if (!find_range(self, part, base, tried, &holds))
        return false;
    if (!holds.first && holds.end == tried.end)
        return true;
    if (pivot == NO_ID)
        return holds.end ? add_bound(self, BOUND_COUNT, holds.first, holds.end - 1)
                         : add_bound(self, BOUND_COUNT, 1, 0);
    if (holds.end > 1)
        return choice_set_decline(set, UNREADABLE);
    bool ok = holds.end || choice_set_clash(set, pivot, pivot);
    for (size_t k = 0; ok && k < self->members.count; k++)
        ok = choice_set_clash(set, pivot, self->members.at[k]);
    return ok;
}

static int compare_results(const void *left, const void *right) {
    value a = ((const term_case *)left)->result, b = ((const term_case *)right)->result;
    return a.named != b.named ? a.named - b.named : compare_int64(&a.number, &b.number);
}

/* Where there are only as many values as terms, each value is taken. */
static bool read_distinct(rule_reader *self, total_rule *part) {
    const case_list *cases = &self->cases;
    size_t terms, values = 0;
    count_range holds;
    if (!list_cases(self, part, NO_ID, &terms) ||
        !find_range(self, part, 0, (count_range){terms > 0, terms + 1}, &holds))
        return false;
    if (holds.first == (terms > 0) && holds.end == terms + 1)
        return true;
    if (!holds.end || !cases->count)
        return add_bound(self, BOUND_COUNT, 1, 0);
    qsort(cases->at, cases->count, sizeof *cases->at, compare_results);
    for (size_t k = 0; k < cases->count; k++) {
        if (holds.first != terms || cases->at[k].choice == NO_ID)
            return choice_set_decline(self->set, UNREADABLE);
        values += !k || compare_results(&cases->at[k - 1], &cases->at[k]);
    }
    for (size_t k = 0; k < cases->count; k++) {
        if (!LIST_PUSH(self->set->ctx, &self->members, cases->at[k].choice))
            return false;
        if (k + 1 < cases->count && !compare_results(&cases->at[k], &cases->at[k + 1]))
            continue;
        if (!add_bound(self, values <= terms ? BOUND_IMPLIED : BOUND_COUNT, values <= terms, 1))
            return false;
        self->members.count = 0;
    }
    return true;
}

static bool is_distinct(const lowered *node) {
    return is_over(node, OVER_DISTINCT) || (node->kind == LOWERED_FOLD && node->fold == FOLD_DISTINCT);
}

static bool is_count(const lowered *node) {
    return node->kind == LOWERED_PLACES || is_over(node, OVER_SUM) || is_over(node, OVER_ANY) ||
           (node->kind == LOWERED_FOLD && (node->fold == FOLD_COUNT || node->fold == FOLD_SUM));
}

static bool read_total(rule_reader *self, total_rule *part, const read_list *reads) {
    choice_set *set = self->set;
    uint32_t pivot_cell = NO_ID;
    part->known[part->count++].node = part->total->syntax;
    for (size_t k = 0; k < reads->count; k++) {
        const cell_list *named = &self->terms.named;
        bool applies;
        if (reads->at[k] == part->total)
            continue;
        if (reads->at[k]->kind != LOWERED_CELL ||
            !term_name_cells(&self->terms, reads->at[k], part->at, &applies) || named->count != 1 ||
            (pivot_cell != NO_ID && pivot_cell != choice_set_index(set, named->at[0])))
            return choice_set_decline(set, UNREADABLE);
        pivot_cell = choice_set_index(set, named->at[0]);
        part->known[part->count++].node = reads->at[k]->syntax;
    }
    if (pivot_cell == NO_ID)
        return is_count(part->total) ? read_count(self, part, NO_ID) : read_distinct(self, part);
    bool ok = is_count(part->total) || choice_set_decline(set, UNREADABLE);
    for (uint32_t symbol = 0; ok && symbol < set->symbols; symbol++) {
        for (size_t k = 1; k < part->count; k++)
            part->known[k].stands_for = set->question->symbols.at[symbol];
        ok = read_count(self, part, set->first_choice[pivot_cell] + symbol);
    }
    return ok;
}

/* Of two terms over two cells each. */
static bool read_comparison(rule_reader *self, const lowered *node, scope at, bool wanted) {
    choice_set *set = self->set;
    const case_list *cases = &self->cases;
    self->cases.count = 0;
    bool ok = add_cases(self, node->operands[0], at);
    size_t left = cases->count;
    ok = ok && add_cases(self, node->operands[1], at) &&
         choice_set_spend(set, (double)left * (double)(cases->count - left) * BACKTRACK_ATOM_SECONDS / 4);
    for (size_t a = 0; ok && a < left; a++)
        for (size_t b = left; ok && b < cases->count; b++) {
            value result;
            if (cases->at[a].choice == NO_ID || cases->at[b].choice == NO_ID)
                return choice_set_decline(set, UNREADABLE);
            if (value_apply(node->op, cases->at[a].result, cases->at[b].result, &result) != FAULT_NONE)
                return choice_set_decline(set, TERM_FAULTS);
            ok = (result.number != 0) == wanted ||
                 choice_set_clash(set, cases->at[a].choice, cases->at[b].choice);
        }
    return ok;
}

static bool read_part(rule_reader *self, const lowered *node, scope at, bool wanted);

static bool read_term(term_walk *walk) {
    return read_part(walk->reader, walk->term, walk->at, walk->wanted);
}

/* Its totals take much of the stack, so it is kept out of the recursion. */
__attribute__((noinline)) static bool read_whole_part(rule_reader *self, const lowered *node, scope at,
                                                      bool wanted) {
    read_list reads = {0};
    reads_collect(node, &reads);
    for (size_t k = 0; reads.count <= MOST_TERM_READS && k < reads.count; k++)
        if (is_count(reads.at[k]) || is_distinct(reads.at[k]))
            return read_total(self, &(total_rule){node, reads.at[k], at, .wanted = wanted}, &reads);
    return node->kind == LOWERED_OPERATION && is_comparison(node->op)
               ? read_comparison(self, node, at, wanted)
               : choice_set_decline(self->set, UNREADABLE);
}

static bool read_part(rule_reader *self, const lowered *node, scope at, bool wanted) {
    bool small, ok = term_is_small(&self->terms, node, at, &small);
    if (!ok || small)
        return ok && term_require(&self->terms, node, at, wanted);
    if (node->kind == LOWERED_NOT)
        return read_part(self, node->operands[0], at, !wanted);
    if (is_over(node, wanted ? OVER_ALL : OVER_ANY))
        return visit_terms(&(term_walk){self, .at = at, .visit = read_term, .wanted = wanted}, node);
    if (node->kind != (wanted ? LOWERED_AND : LOWERED_OR))
        return read_whole_part(self, node, at, wanted);
    for (size_t k = 0; ok && k < node->count; k++)
        ok = read_part(self, node->operands[k], at, wanted);
    return ok;
}

static bool may_read(const lowered_rule *checked, bool tiled) {
    for (size_t k = 0; k < checked->read_count; k++) {
        const lowered *read = checked->reads[k];
        bool named = read->area && read->area->shape != AREA_WHOLE;
        if (tiled         ? named || !read->area || read->fold != FOLD_COUNT
            : read->inner ? !may_read(read->inner, tiled)
                          : !named && !is_count(read) && !is_distinct(read))
            return false;
    }
    return true;
}

const char *rules_obstacle(const model *parsed) {
    if (parsed->family == FAMILY_PATHS || parsed->choice.kind || parsed->connects)
        return "the model has routes, edges or components";
    for (size_t k = 0; k < parsed->rules.count; k++)
        if (!may_read(rule_lowered(&parsed->rules.at[k]), parsed->family == FAMILY_TILES))
            return UNREADABLE;
    return NULL;
}

bool rules_read(choice_set *set) {
    const rule_list *rules = &set->question->rules;
    rule_reader self = {.set = set, .repeats = MOST_REPEATS_READ};
    bool ok = term_reader_open(&self.terms, set) && LIST_RESERVE(set->ctx, &self.members, 1);
    for (size_t k = 0; ok && k < rules->count; k++) {
        const lowered_rule *checked = rule_lowered(rules->at[k].form);
        term_walk walk = {&self,
                          checked->condition,
                          {.loops = rules->at[k].loops},
                          read_term,
                          .wanted = !rules->at[k].form->forbidden};
        ok = visit_places(&walk, checked->indices);
    }
    term_reader_close(&self.terms);
    intern_free(set->ctx, &self.counted);
    LIST_FREE(set->ctx, &self.cases, &self.members, &self.counted_bounds);
    return ok;
}
