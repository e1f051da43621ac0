/* The lesson of an elimination. On a tree whose rules read a vertex or the two ends of an edge, that is the
 * textbook DP over subtrees. */
#include "explain/lessons/graphs/joins.h"
#include "explain/lessons/lessons.h"

#include <string.h>

typedef struct {
    join_recipe recipe;
    lesson *told;
    phrasebook *book;
    const model *parsed;
    const char *child, *parent, *symbols;
} table_lesson;

typedef enum { ON_A_VERTEX, ON_AN_EDGE, ELSEWHERE } footing;

static bool is_local(const lowered *node) {
    if (!(node->uses & USES_CELLS))
        return true;
    bool local = !node->inner && node->kind != LOWERED_TRACKER && node->kind != LOWERED_CARRIED &&
                 node->kind != LOWERED_COMPARISON && !(node->area && node->area->shape == AREA_WHOLE);
    for (size_t k = 0; k < node->count && local; k++)
        local = is_local(node->operands[k]);
    return local;
}

/* The parser gives what uses u or e one `for` of its own, over the edges. */
static footing footing_of(const table_lesson *self, const lowered *node, const statement *repeated) {
    size_t loops = repeated ? repeated->loop_count : 0;
    bool on_edge = loops == 1 && strcmp(repeated->loops->name, "e") == 0,
         reads_ends = !spell_hides_index(node);
    for (size_t k = 0; node->rule && k < node->rule->read_count; k++) {
        const char *read = spell_node(self->book, node->rule->reads[k]);
        reads_ends &= strcmp(read, "x[v]") == 0 || strcmp(read, "x[u]") == 0;
    }
    return !node->rule || !reads_ends || (loops ? !on_edge : !(node->uses & USES_ROW)) ? ELSEWHERE
           : on_edge                                                                   ? ON_AN_EDGE
                                                                                       : ON_A_VERTEX;
}

static footing footing_of_total(const table_lesson *self, const lowered *read) {
    return read->inner ? footing_of(self, read->inner->condition, read->repeats) : ON_A_VERTEX;
}

/* Checks that every factor reads only a few cells, and sets *on_ends to whether those suit a tree's listing.
 */
static bool has_local_factors(const table_lesson *self, bool *on_ends) {
    const account *asked = &self->recipe.asked;
    bool local = asked->fits;
    *on_ends =
        self->parsed->on_graph && !self->parsed->choice.kind && !asked->total_count && !asked->averages;
    for (size_t k = 0; k < self->parsed->rules.count; k++) {
        const rule_form *form = &self->parsed->rules.at[k];
        const lowered *node = lowered_of(form->condition);
        local &= account_waits(asked, node) || is_local(node);
        *on_ends = *on_ends && footing_of(self, node, form->statement) != ELSEWHERE;
    }
    for (const weight_factor *factor = asked->factors; factor < asked->factors + asked->factor_count;
         factor++) {
        local &= factor->at_end || is_local(factor->node);
        *on_ends = *on_ends &&
                   (factor->at_end || footing_of(self, factor->node, factor->form->statement) != ELSEWHERE);
    }
    for (size_t k = 0; k < asked->share_count + asked->total_count; k++) {
        const lowered *read =
            k < asked->share_count ? asked->shares[k].read : asked->totals[k - asked->share_count].read;
        local &= !read || !read->inner || is_local(read->inner->condition);
        *on_ends = *on_ends && (!read || footing_of_total(self, read) != ELSEWHERE);
    }
    return local;
}

static bool is_on_a_tree(const table_lesson *self) {
    if (!self->parsed->on_graph)
        return false;
    if (!self->told->lacks_values)
        return graph_is_tree(self->told->ctx, self->told->question);
    const char *one_less = phrase(self->book, "(%s-1)", lesson_size(self->told, self->parsed->rows));
    return strcmp(phrase_replace(self->book, lesson_edges(self->told), " ", ""), one_less) == 0;
}

static const char *at_the(const table_lesson *self, footing where, const char *words) {
    return where == ON_A_VERTEX ? spell_with(self->book, words, "v", self->child) : words;
}

/* Lists the rules of a vertex or of an edge, and returns its price or "". */
static const char *list_footing(const table_lesson *self, footing where, int depth) {
    const account *asked = &self->recipe.asked;
    phrasebook *book = self->book;
    phrase_list prices = {0};
    for (size_t k = 0; k < self->parsed->rules.count; k++) {
        const rule_form *form = &self->parsed->rules.at[k];
        if (footing_of(self, lowered_of(form->condition), form->statement) == where)
            lesson_list(
                self->told, TOPIC_EQUATIONS, depth,
                at_the(self, where, account_skip_words(book, form, spell_expr(book, form->condition))));
    }
    for (const weight_factor *factor = asked->factors; factor < asked->factors + asked->factor_count;
         factor++)
        if (!factor->at_end && footing_of(self, factor->node, factor->form->statement) == where)
            phrase_push(book, &prices, spell_node_bound(book, factor->node, BINDS_ATOM));
    for (const goal_share *share = asked->shares; share < asked->shares + asked->share_count; share++)
        if (share->read && footing_of_total(self, share->read) == where)
            phrase_push(book, &prices,
                        account_share_words(asked, share, spell_term(book, share->read, "x[v]")));
    return at_the(self, where, asked->best ? spell_sum(book, &prices) : phrase_join(book, &prices, " * "));
}

static void teach_tree(const table_lesson *self) {
    const account *asked = &self->recipe.asked;
    lesson *told = self->told;
    phrasebook *book = self->book;
    const char *c = self->child, *p = self->parent, *other = spell_fresh(book, self->parsed, "k");
    const char *entry = phrase(book, "dp[%s][x[%s]]", c, c), *handed = phrase(book, "up[%s][x[%s]]", c, p);
    lesson_define(told, entry,
                  prose(book, "%s ways to fill the subtree of `%s` with that symbol at its top",
                        account_value_words(asked), c),
                  "The graph is a tree, which hangs from vertex 1. Only one edge leaves a subtree, so the "
                  "rest needs to know nothing more.");
    lesson_say(told, TOPIC_STATE,
               "Let `%s` be the same with the edge to the parent `%s`, given the parent's symbol.", handed,
               p);
    lesson_say(told, TOPIC_DEFINITION,
               "Once a vertex has its symbol, its children's subtrees are independent of each other:");
    lesson_list(told, TOPIC_EQUATIONS, 0, phrase(book, "for each vertex %s, children first:", c));
    lesson_list(told, TOPIC_EQUATIONS, 1, phrase(book, "for x[%s] in %s:", c, self->symbols));
    const char *own = list_footing(self, ON_A_VERTEX, 2);
    lesson_list(told, TOPIC_EQUATIONS, 2,
                phrase(book, "%s = %s%s%s(up[%s][x[%s]] for %s in children(%s))", entry, own,
                       !*own         ? ""
                       : asked->best ? " + "
                                     : " * ",
                       asked->best ? "sum" : "product", other, c, other, c));
    lesson_list(told, TOPIC_EQUATIONS, 2,
                phrase(book, "for the edge e = (u, v) between %s and its parent %s:", c, p));
    lesson_list(told, TOPIC_EQUATIONS, 3, phrase(book, "for x[%s] in %s:", p, self->symbols));
    const char *price = list_footing(self, ON_AN_EDGE, 4);
    lesson_list(told, TOPIC_EQUATIONS, 4, account_update(asked, handed, entry, price));
    lesson_say(told, TOPIC_BASE, "%s A leaf has no children, so its %s.", lesson_empty_words(told),
               asked->best ? "sum is 0" : "product is 1");
    lesson_say(told, TOPIC_ANSWER, "The subtree of the root is the whole tree:");
    lesson_list(told, TOPIC_ANSWER_EQUATION, 0, phrase(book, "for x[1] in %s:", self->symbols));
    account_list_answer(asked, 1, (entry_names){"dp[1][x[1]]", NULL});
    const char *vertices = lesson_size(told, self->parsed->rows), *symbols = lesson_symbol_count(told);
    lesson_say(told, TOPIC_COST,
               "Each edge tries each pair of symbols, so there are about `%s * %s^2` steps.",
               spell_bound(book, vertices, BINDS_PRODUCT), spell_bound(book, symbols, BINDS_ATOM));
}

static void teach_any_graph(const table_lesson *self) {
    const account *asked = &self->recipe.asked;
    lesson *told = self->told;
    phrasebook *book = self->book;
    const char *noun = self->parsed->choice.kind ? "edge"
                       : self->parsed->on_graph  ? "vertex"
                                                 : "cell",
               *c = self->child;
    const char *totals = account_subscripts(asked, ""), *times = asked->best ? "sum" : "product";
    lesson_define(told, phrase(book, "up[%s][border]%s", c, totals),
                  prose(book,
                        "%s ways to fill the %s `%s` and all that was taken out behind it, given the symbols "
                        "of its border%s",
                        account_value_words(asked), noun, c, asked->total_count ? " and these totals" : ""),
                  phrase(book,
                         "Each rule reads only a few symbols, so each %s can be taken out in turn. Its "
                         "border is all that is left and shares a rule or a table with it.",
                         noun));
    account_tell_totals(asked);
    lesson_say(
        told, TOPIC_DEFINITION,
        "Take them out in an order that keeps the borders small. In a tree, go from the leaves inwards:");
    lesson_list(told, TOPIC_EQUATIONS, 0, phrase(book, "for each %s %s, in that order:", noun, c));
    lesson_list(told, TOPIC_EQUATIONS, 1,
                phrase(book,
                       "dp[%s] = the %s of the tables `up` that hold x[%s], and of what reads only x[%s]", c,
                       times, c, c));
    lesson_list(told, TOPIC_EQUATIONS, 1,
                phrase(book, "for x[%s] in %s, and each filling of its border:", c, self->symbols));
    lesson_list(told, TOPIC_EQUATIONS, 2, phrase(book, "if that breaks a rule that reads x[%s]: skip", c));
    lesson_list(told, TOPIC_EQUATIONS, 2,
                account_update(asked, phrase(book, "up[%s][border]", c),
                               phrase(book, "dp[%s][x[%s], border]", c, c),
                               asked->best           ? "gain"
                               : asked->factor_count ? "weight"
                                                     : ""));
    lesson_say(
        told, TOPIC_REMARKS, "Each table and each rule is used once, by the first of its symbols to go%s.%s",
        prose_of(book, asked->best           ? ", and so is each term of the goal, as the `gain`"
                       : asked->factor_count ? ", and so is each `weight`"
                                             : ""),
        asked->total_count ? " The totals of entries add up as they are joined, as in a knapsack." : "");
    lesson_say(told, TOPIC_BASE,
               "%s The first to go has no table waiting for it, and the %s of no tables is %d.",
               lesson_empty_words(told), times, !asked->best);
    lesson_say(told, TOPIC_ANSWER,
               "The tables that are left at the end have no border. Let `all` be their %s:", times);
    if (asked->total_count)
        lesson_list(told, TOPIC_ANSWER_EQUATION, 0,
                    phrase(book, "for each %s in all:", account_names(asked)));
    account_list_answer(asked, asked->total_count > 0, (entry_names){phrase(book, "all%s", totals), NULL});
    lesson_say(told, TOPIC_COST,
               "If no border has more than W members, each %s takes about `%s^(W + 1)%s` steps. So it is the "
               "rules that tie many of them together that make the states many.%s",
               noun, spell_bound(book, lesson_symbol_count(told), BINDS_ATOM),
               asked->total_count ? " * T^2" : "", account_cost_words(asked));
}

bool lesson_of_tables(lesson *told) {
    const model *parsed = told->question->model;
    phrasebook *book = told->book;
    table_lesson self = {{.asked = account_of(told, false)},
                         told,
                         book,
                         parsed,
                         spell_fresh(book, parsed, "c"),
                         spell_fresh(book, parsed, "p"),
                         parsed->choice.kind ? "0..1" : spell_symbols(book, parsed)};
    bool on_ends;
    if (parsed->connects || parsed->family != FAMILY_SEQUENCE || !has_local_factors(&self, &on_ends))
        return false;
    self.recipe.is_tree = is_on_a_tree(&self);
    self.recipe.lists_tree = self.recipe.is_tree && on_ends;
    lesson_tell_task(told);
    (self.recipe.lists_tree ? teach_tree : teach_any_graph)(&self);
    lesson_work(
        told, TOPIC_TABLE,
        (worked_recipe){joins_fill, &self.recipe, .shows = "each table, in the order that they are made"});
    return true;
}
