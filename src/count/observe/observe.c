/* A lone observation of the whole outcome is a statistic, whose values are counted. Anything else goes
 * through the sets of sets.h: cell by cell, or as a chain where a parameter only adds lines that repeat. */
#include "count/observe/observe.h"

#include "count/count.h"
#include "count/observe/sweep.h"
#include "count/solve/solve.h"
#include "lower/named_cells.h"

#include <string.h>

enum {
    MOST_SWEPT_LINES = 1 << 10, /* past this, a chain is tried first */
    MOST_CLOSED_SETS = 1 << 20,
    MOST_CLOSING_TURNS = 1 << 10,
};

static bool count_by_sweep(ways_context *ctx, const problem *question, const count_options *options,
                           mpz_t answer) {
    watcher watch;
    set_layer last = {0};
    integers counts = {0};
    bool ok = watcher_open(ctx, question, order_of_outcomes(question).by_columns, NULL, &watch) &&
              sets_sweep(&watch, watch.cells, options->modulus, options->ledger, &last, &counts);
    mpz_set_ui(answer, 0);
    for (size_t k = 0; ok && k < counts.count; k++)
        mpz_add(answer, answer, counts.at[k]);
    integers_free(ctx, &counts);
    set_layer_free(ctx, &last);
    watcher_close(&watch);
    return ok;
}

/* Whether each observation reads only cells that keep their distance from its line. */
static bool moves_along(const problem *question, bool by_columns, span *obstacle) {
    unsigned along = by_columns ? USES_COLUMN : USES_ROW;
    for (size_t k = 0; k < question->model->observed.count; k++) {
        const rule_form *form = &question->model->observed.at[k];
        const lowered_rule *checked = rule_lowered(form);
        *obstacle = form->statement->where;
        if (!rule_names_its_cells(checked) || !(checked->indices & along) ||
            !(checked->condition->local & along) || order_of(question, by_columns).lines_wrap)
            return false;
    }
    return true;
}

/* Weights are proved to repeat by their values, so the observations stand in for those. */
static bool find_growth_as_rules(ways_context *ctx, const problem *question, size_t parameter_index,
                                 growth *found) {
    const model *parsed = question->model;
    model widened = *parsed;
    problem member = *question;
    member.model = &widened;
    widened.weights = (__typeof__(widened.weights)){parsed->observed.at, parsed->observed.count, 0};
    return zones_growth(ctx, &member, parameter_index, found);
}

/* The head and the tail have room for what an observation reaches over. The turn that is repeated has as many
 * lines of the zone again on each side, so that all its cells are needed for equally long. */
static int64_t margin_of(const growth *grows) {
    return (grows->head + grows->tail) / grows->lines * grows->lines + grows->lines;
}

bool observed_growth(ways_context *ctx, const problem *question, size_t parameter_index, growth *found) {
    if (!find_growth_as_rules(ctx, question, parameter_index, found))
        return false;
    if (found->found && found->lines) {
        found->found = moves_along(question, found->by_columns, &found->obstacle);
        found->least += (2 * margin_of(found) / found->lines + 1) * found->step;
    }
    return true;
}

/* Layers that follow one, with the transitions to each. */
typedef struct {
    set_layer last;
    LIST(transition_list) links;
    LIST(size_t) sizes; /* the number of sets before each step */
} stretch;

static void stretch_free(ways_context *ctx, stretch *run) {
    set_layer_free(ctx, &run->last);
    for (size_t k = 0; k < run->links.count; k++)
        LIST_FREE(ctx, &run->links.at[k]);
    LIST_FREE(ctx, &run->links, &run->sizes);
}

static bool stretch_to(watcher *watch, const set_layer *first, size_t step, stretch *run) {
    ways_context *ctx = watch->ctx;
    view_steps steps = {0};
    stretch_free(ctx, run);
    bool ok = view_steps_find(watch, &first->layer, step, &run->last.layer, &steps) &&
              LIST_RESERVE(ctx, &run->links, steps.count);
    for (size_t k = 0; ok && k < steps.count; k++) {
        const intern_table *from = k ? &run->last.sets : &first->sets;
        set_step made = {0};
        ok = LIST_PUSH(ctx, &run->sizes, intern_count(from)) && sets_move(ctx, &steps.at[k], from, &made);
        run->links.at[run->links.count++] = made.links;
        intern_free(ctx, &run->last.sets);
        run->last.sets = made.to;
    }
    view_steps_free(ctx, &steps);
    return ok;
}

/* Adds the sets at the end of a turn to those at its start, and gives each its number there. */
static bool fold_back(ways_context *ctx, const set_layer *end, set_layer *start, word_list *numbers) {
    word_list views = {0}, set = {0};
    bool ok = LIST_RESERVE(ctx, &views, intern_count(&end->layer.views));
    numbers->count = 0;
    for (uint32_t id = 0; ok && id < intern_count(&end->layer.views); id++)
        ok = LIST_PUSH(ctx, &views,
                       intern_add(ctx, &start->layer.views, intern_words(&end->layer.views, id),
                                  intern_length(&end->layer.views, id))) &&
             context_ok(ctx);
    for (uint32_t id = 0; ok && id < intern_count(&end->sets); id++) {
        set.count = 0;
        for (size_t k = 0; ok && k < intern_length(&end->sets, id); k++)
            ok = LIST_PUSH(ctx, &set, views.at[intern_words(&end->sets, id)[k]]);
        ok = ok &&
             LIST_PUSH(ctx, numbers,
                       intern_add(ctx, &start->sets, set.at, sort_distinct_words(set.at, set.count))) &&
             context_ok(ctx);
    }
    LIST_FREE(ctx, &views, &set);
    return ok;
}

static bool keeps_alike(const set_layer *start, const set_layer *end) {
    bool alike = start->layer.kept.count == end->layer.kept.count;
    for (size_t k = 0; alike && k < start->layer.kept.count; k++)
        alike = start->layer.step - start->layer.kept.at[k] == end->layer.step - end->layer.kept.at[k];
    return alike;
}

/* Goes round the turn until it leads to no new set. */
static bool close_sets(watcher *watch, set_layer *start, size_t steps, stretch *turn, word_list *numbers) {
    for (size_t turns = 0; turns < MOST_CLOSING_TURNS && intern_count(&start->sets) <= MOST_CLOSED_SETS;
         turns++) {
        size_t before = intern_count(&start->sets);
        if (!stretch_to(watch, start, start->layer.step + steps, turn))
            return false;
        if (!keeps_alike(start, &turn->last))
            break;
        if (!fold_back(watch->ctx, &turn->last, start, numbers) || intern_count(&start->sets) == before)
            return context_ok(watch->ctx);
    }
    return fail_at(watch->ctx, WAYS_LIMIT, watch->question->model->merging,
                   "what these observations leave open does not settle into a small set of states\n"
                   "`ways count` still gives the terms of moderate lengths");
}

static bool add_stages(ways_context *ctx, chain *links, const stretch *turn, const word_list *numbers) {
    for (size_t k = 0; k < turn->links.count; k++) {
        bool last = k + 1 == turn->links.count;
        if (!LIST_PUSH(ctx, &links->stages,
                       (chain_stage){turn->sizes.at[k], turn->sizes.at[last ? 0 : k + 1], {0}}))
            return false;
        const transition_list *own = &turn->links.at[k];
        for (const transition *link = own->at; link != LIST_END(own); link++)
            if (!LIST_PUSH(ctx, &links->stages.at[k].entries,
                           (chain_entry){link->from, last ? numbers->at[link->to] : link->to, 1}))
                return false;
    }
    return true;
}

/* Term 0 goes from the start of the turn straight on to the member's end. */
static chain *chain_of(watcher *watch, const growth *grows, uint64_t modulus) {
    ways_context *ctx = watch->ctx;
    size_t width = (size_t)watch->sweep.width;
    set_layer start = {0};
    integers before = {0}, after = {0};
    stretch turn = {0}, tail = {0};
    word_list numbers = {0};
    bool ok =
        sets_sweep(watch, (size_t)(grows->head + margin_of(grows)) * width, modulus, NULL, &start, &before) &&
        close_sets(watch, &start, (size_t)grows->lines * width, &turn, &numbers);
    watch->skipped = machine_order(watch->compiled)->lines - watch->sweep.lines;
    ok = ok && stretch_to(watch, &start, watch->cells, &tail) &&
         counts_set_ones(ctx, &after, intern_count(&tail.last.sets));
    for (size_t k = tail.links.count; ok && k-- > 0;)
        ok = counts_carry(ctx, &after, &tail.links.at[k], false, tail.sizes.at[k], modulus);
    chain *links = ok ? chain_new(ctx, MAX(after.count, 1), modulus) : NULL;
    for (size_t k = 0; links && k < after.count; k++) {
        mpz_swap(links->finish[k], after.at[k]);
        if (k < before.count)
            mpz_swap(links->start[k], before.at[k]);
    }
    if (links && !(after.count ? add_stages(ctx, links, &turn, &numbers)
                               : LIST_PUSH(ctx, &links->stages, (chain_stage){1, 1, {0}}))) {
        chain_free(ctx, links);
        links = NULL;
    }
    stretch_free(ctx, &turn);
    stretch_free(ctx, &tail);
    set_layer_free(ctx, &start);
    integers_free(ctx, &before);
    integers_free(ctx, &after);
    LIST_FREE(ctx, &numbers);
    return links;
}

static chain *constant_chain(ways_context *ctx, const problem *member, uint64_t modulus) {
    chain *links = chain_new(ctx, 1, modulus);
    if (links && observed_count(ctx, member, &(count_options){.modulus = modulus}, links->start[0])) {
        mpz_set_ui(links->finish[0], modulus != 1);
        return links;
    }
    if (links)
        chain_free(ctx, links);
    return NULL;
}

chain *observed_chain(ways_context *ctx, const problem *question, size_t parameter_index, const growth *grows,
                      int64_t n, uint64_t modulus) {
    problem *member = problem_with(ctx, question, parameter_index, n);
    problem *longer = member ? problem_with(ctx, question, parameter_index,
                                            n + MAX((GROWTH_FAR - n) / grows->step, 1) * grows->step)
                             : NULL;
    watcher watch = {.ctx = ctx};
    chain *links = NULL;
    if (longer && (!grows->lines || !member->rows || !member->columns))
        links = constant_chain(ctx, member, modulus);
    else if (longer && watcher_open(ctx, member, grows->by_columns, longer, &watch))
        links = chain_of(&watch, grows, modulus);
    watcher_close(&watch);
    problem_free(ctx, member);
    problem_free(ctx, longer);
    return links;
}

/* Leaves *known false if no parameter gives a chain. */
static bool count_by_chain(ways_context *ctx, const problem *question, uint64_t modulus, mpz_t answer,
                           bool *known) {
    const model *parsed = question->model;
    const expr *length = order_of_outcomes(question).by_columns ? parsed->columns : parsed->rows;
    for (size_t k = 0; !*known && k < parsed->parameters.count; k++) {
        int64_t n = question->bindings[k].number;
        growth grows;
        if (question->bindings[k].array || question->bindings[k].measured ||
            !model_depends_on(parsed, length, k))
            continue;
        if (!observed_growth(ctx, question, k, &grows))
            return false;
        if (!grows.found || !grows.lines || n < grows.least)
            continue;
        int64_t turns = (n - grows.least) / grows.step;
        chain *links = observed_chain(ctx, question, k, &grows, n - turns * grows.step, modulus);
        *known = links && chain_term(ctx, links, turns, CHAIN_BEST, answer);
        if (links)
            chain_free(ctx, links);
        else if (ctx->out_of_memory && (int128)question->rows * question->columns > MOST_WATCHED_CELLS)
            return false; /* the sweep would refuse, and blame the model */
        else if (ctx->status == WAYS_LIMIT ||
                 ctx->status == WAYS_INVALID) /* a fault may need another length */
            context_recover(ctx);
        if (!context_ok(ctx))
            return false;
    }
    return true;
}

static bool count_value(void *job, int64_t statistic, const solution *part) {
    (void)statistic, (void)part;
    mpz_add_ui(job, job, 1);
    return true;
}

static bool count_values(ways_context *ctx, const problem *question, const expr *seen, ledger *book,
                         mpz_t answer) {
    enum { MOST_EXACT_CELLS = 256 };
    model sorted = *question->model;
    problem member = *question;
    sorted.statistic = seen;
    member.model = &sorted;
    /* Short exact counts are quicker than residues, which need a flag for whether there is any outcome. */
    bool short_counts = (int128)question->rows * question->columns <= MOST_EXACT_CELLS;
    mpz_set_ui(answer, 0);
    return solve_by_statistic(ctx, &member,
                              &(solve_options){{.modulus = short_counts ? EXACT : 2, .ledger = book}, -1},
                              count_value, answer);
}

/* Whether it is one number for the whole outcome. */
static bool is_statistic(ways_context *ctx, const problem *question) {
    const rule *only = question->observed.at;
    if (question->observed.count != 1 || only->loops || rule_lowered(only->form)->indices)
        return false;
    lowered_kind kind = lowered_of(only->form->condition)->kind;
    cell_list cells = {0};
    bool applies = false;
    rule_named_cells(ctx, question, rule_lowered(only->form), (scope){.row = 1, .column = 1}, &applies,
                     &cells);
    LIST_FREE(ctx, &cells);
    return applies && (kind == LOWERED_OPERATION || kind == LOWERED_PLACES || kind == LOWERED_FOLD ||
                       kind == LOWERED_OVER || kind == LOWERED_TRACKER);
}

/* With no cell there is at most one outcome. */
bool observed_count(ways_context *ctx, const problem *question, const count_options *options, mpz_t answer) {
    if (options->method != METHOD_AUTO && options->method != METHOD_SWEEP)
        return fail_at(ctx, WAYS_LIMIT, question->model->merging,
                       "the method `%s` does not apply to `observe`\nleave --method out",
                       count_method_name(options->method));
    uint64_t modulus = options->modulus;
    bool known = false, ok;
    if (is_statistic(ctx, question))
        ok = count_values(ctx, question, question->observed.at->form->condition, options->ledger, answer);
    else if (!question->rows || !question->columns)
        ok = count_problem(ctx, question, &(count_options){.modulus = modulus}, answer);
    else
        ok = (MAX(question->rows, question->columns) <= MOST_SWEPT_LINES || options->method == METHOD_SWEEP ||
              count_by_chain(ctx, question, modulus, answer, &known)) &&
             (known || count_by_sweep(ctx, question, options, answer));
    if (ok && modulus != EXACT)
        mpz_mod_ui(answer, answer, modulus);
    return ok && context_ok(ctx);
}
