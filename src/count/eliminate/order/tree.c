/* An order becomes a tree by bucket elimination (Dechter): each table waits for the first of its variables,
 * and those that wait for the same one are joined. */
#include "count/eliminate/order/tree.h"

#include "count/eliminate/order/greedy.h"

#include <stdlib.h>

enum { POLL_EVERY = 1 << 14, CHEAP_JOIN = 64 };

typedef struct {
    uint32_t tables; /* how many have it, of those that are not joined yet */
    uint32_t met;    /* the last join that did, so in the end the one that sums it out */
} variable_use;

typedef struct {
    ways_context *ctx;
    const hypergraph *graph;
    join_tree *tree;
    variable_use *uses;
    double held;
} tree_builder;

void tree_free(ways_context *ctx, join_tree *tree) {
    LIST_FREE(ctx, &tree->nodes, &tree->labels);
    *tree = (join_tree){0};
}

static bool begin(tree_builder *self) {
    const hypergraph *graph = self->graph;
    join_tree *tree = self->tree;
    self->uses = memory_new(self->ctx, graph->sizes.count + 1, sizeof *self->uses);
    if (!self->uses || !LIST_RESERVE(self->ctx, &tree->nodes, 2 * graph->ends.count + 1) ||
        !LIST_APPEND(self->ctx, &tree->labels, graph->members.at, graph->members.count))
        return false;
    for (uint32_t k = 0, first = 0; k < graph->ends.count; first = graph->ends.at[k++])
        tree->nodes.at[k] = (tree_node){NO_ID,
                                        NO_ID,
                                        first,
                                        graph->ends.at[k] - first,
                                        graph->degrees.count ? graph->degrees.at[k] + 1 : 1,
                                        1};
    tree->leaves = tree->nodes.count = graph->ends.count;
    for (size_t k = 0; k < graph->members.count; k++)
        self->uses[graph->members.at[k]].tables++;
    return true;
}

/* Sets the node's polynomials, and adds up its costs. */
static void weigh(tree_builder *self, tree_node *node, double products, double size) {
    join_tree *tree = self->tree;
    const tree_node one = {.length = 1, .terms = 1};
    const tree_node *a = &tree->nodes.at[node->left],
                    *b = node->right == NO_ID ? &one : &tree->nodes.at[node->right];
    node->length = MIN(a->length + b->length - 1, MAX(self->graph->longest, 1));
    node->terms = (uint32_t)MIN((double)a->terms * b->terms * 2, node->length);
    uint64_t each = MIN((uint64_t)a->terms * b->length, (uint64_t)b->terms * a->length);
    double work = products * (double)(node->length > 1 ? each + a->length + b->length : 1);
    double numbers = size * node->length, written = WRITE_COST * numbers;
    tree->work += work + written;
    tree->roundings += 1 + products / size * (double)a->length * b->length;
    tree->width = MAX(tree->width, node->count);
    tree->largest = MAX(tree->largest, size);
    tree->all += numbers;
    self->held += numbers;
    tree->peak = MAX(tree->peak, self->held + products / size);
}

/* Replaces *left by the join. False also if that is too wide. */
static bool join(tree_builder *self, uint32_t *left, uint32_t right) {
    join_tree *tree = self->tree;
    const uint32_t *sizes = self->graph->sizes.at, children[] = {*left, right};
    if (!LIST_RESERVE(self->ctx, &tree->labels, tree->labels.count + 2 * (size_t)WIDEST))
        return false;
    uint32_t made = (uint32_t)tree->nodes.count, *labels = tree->labels.at + tree->labels.count;
    tree_node node = {*left, right, .first = (uint32_t)tree->labels.count};
    size_t count = 0;
    double products = 1, size = 1, freed = 0;
    for (size_t side = 0; side < 2 && children[side] != NO_ID; side++) {
        variable_span own = tree_labels(tree, children[side]);
        double numbers = children[side] < tree->leaves ? 0 : tree_length(tree, children[side]);
        for (size_t k = 0; k < own.count; k++) {
            variable_use *use = &self->uses[own.at[k]];
            if (use->met == made)
                use->tables--;
            else
                labels[count++] = own.at[k];
            use->met = made;
            numbers *= sizes[own.at[k]];
        }
        freed += numbers;
    }
    for (size_t k = 0; k < count; k++) {
        products *= sizes[labels[k]];
        if (self->uses[labels[k]].tables > 1) {
            size *= sizes[labels[k]];
            labels[node.count++] = labels[k];
        }
    }
    weigh(self, &node, products, size);
    self->held -= freed;
    tree->labels.count += node.count;
    *left = made;
    return node.count <= WIDEST && LIST_PUSH(self->ctx, &tree->nodes, node) &&
           (made % POLL_EVERY || context_poll(self->ctx, "ordering the cells", -1));
}

/* The variables that are summed out soonest vary fastest, so a join adds up runs of neighbouring numbers. */
static bool finish(tree_builder *self, bool whole) {
    join_tree *tree = self->tree;
    for (size_t node = tree->leaves; whole && node < tree->nodes.count; node++) {
        uint32_t *labels = tree->labels.at + tree->nodes.at[node].first;
        for (size_t k = 1; k < tree->nodes.at[node].count; k++) {
            for (size_t j = k; j > 0; j--) {
                uint32_t early = self->uses[labels[j - 1]].met, late = self->uses[labels[j]].met;
                if (early < late || (early == late && labels[j - 1] < labels[j]))
                    break;
                SWAP(labels[j - 1], labels[j]);
            }
        }
    }
    if (!whole)
        tree->work = tree->peak = tree->all = tree->largest = INFINITY;
    memory_free(self->ctx, self->uses);
    return context_ok(self->ctx);
}

/* Joins each table of one variable to some other that has it, and sums out what only one table has. Sets
 * tops[k] to the node that stands for leaf k, or to NO_ID if it went into another. */
static bool settle(tree_builder *self, uint32_t *tops) {
    const hypergraph *graph = self->graph;
    uint32_t *hosts = memory_new(self->ctx, graph->sizes.count + 1, sizeof *hosts); /* leaves, plus 1 */
    bool ok = hosts != NULL;
    for (uint32_t leaf = 0; ok && leaf < graph->ends.count; leaf++) {
        variable_span members = hypergraph_scope(graph, leaf);
        tops[leaf] = leaf;
        for (size_t k = 0; k < members.count; k++)
            if (!hosts[members.at[k]] || hypergraph_scope(graph, hosts[members.at[k]] - 1).count == 1)
                hosts[members.at[k]] = leaf + 1;
    }
    for (uint32_t leaf = 0; ok && leaf < graph->ends.count; leaf++) {
        variable_span members = hypergraph_scope(graph, leaf);
        if (members.count == 1 && hosts[*members.at] != leaf + 1) {
            ok = join(self, &tops[hosts[*members.at] - 1], leaf);
            tops[leaf] = NO_ID;
        }
    }
    for (uint32_t leaf = 0; ok && leaf < graph->ends.count; leaf++) {
        variable_span own = tree_labels(self->tree, tops[leaf]);
        bool alone = false;
        for (size_t k = 0; k < own.count; k++)
            alone |= self->uses[own.at[k]].tables == 1;
        ok = !alone || join(self, &tops[leaf], NO_ID);
    }
    memory_free(self->ctx, hosts);
    self->tree->settled = self->tree->nodes.count;
    return ok;
}

typedef struct {
    tree_builder build;
    bool shallow;
    uint32_t *places;         /* of the variables in the order */
    uint32_t *firsts, *nexts; /* for each place a list of nodes, plus 1; the last is for plain numbers */
    LIST(uint64_t) waiting;   /* how many variables each has, and then the node */
} bucket_list;

static void put_in_bucket(bucket_list *self, uint32_t node) {
    variable_span own = tree_labels(self->build.tree, node);
    size_t place = self->build.graph->sizes.count;
    for (size_t k = 0; k < own.count; k++)
        place = MIN(place, self->places[own.at[k]]);
    self->nexts[node] = self->firsts[place];
    self->firsts[place] = node + 1;
}

/* The small tables go first. */
static bool empty_bucket(bucket_list *self, size_t place) {
    size_t count = 0;
    for (uint32_t next = self->firsts[place]; next; next = self->nexts[next - 1]) {
        self->waiting.count = count++;
        if (!LIST_PUSH(self->build.ctx, &self->waiting,
                       (uint64_t)self->build.tree->nodes.at[next - 1].count << 32 | (next - 1)))
            return false;
    }
    uint64_t *waiting = self->waiting.at;
    if (count > 2)
        qsort(waiting, count, sizeof *waiting, compare_uint64);
    for (size_t gap = 1; gap < count; gap = self->shallow ? 2 * gap : gap + 1) {
        for (size_t k = 0; k + gap < count; k += self->shallow ? 2 * gap : count) {
            uint32_t node = (uint32_t)waiting[k];
            if (!join(&self->build, &node, (uint32_t)waiting[k + gap]))
                return false;
            waiting[k] = node;
        }
    }
    if (count)
        put_in_bucket(self, (uint32_t)*waiting);
    return true;
}

static bool follow_order(ways_context *ctx, const hypergraph *graph, const word_list *order, bool shallow,
                         join_tree *tree) {
    size_t variables = graph->sizes.count, leaves = graph->ends.count;
    bucket_list self = {{ctx, graph, tree, NULL, 0},
                        shallow,
                        memory_new(ctx, variables + 1, sizeof(uint32_t)),
                        memory_new(ctx, variables + 1, sizeof(uint32_t)),
                        memory_new(ctx, 3 * leaves, sizeof(uint32_t)),
                        {0}};
    uint32_t *tops = memory_new(ctx, leaves, sizeof *tops);
    bool ok = context_ok(ctx) && order->count == variables && begin(&self.build) && settle(&self.build, tops);
    for (uint32_t k = 0; ok && k < variables; k++)
        self.places[order->at[k]] = k;
    for (size_t k = 0; ok && k < leaves; k++)
        if (tops[k] != NO_ID)
            put_in_bucket(&self, tops[k]);
    for (size_t place = 0; ok && place <= variables; place++)
        ok = empty_bucket(&self, place);
    MEMORY_FREE_ALL(ctx, self.places, self.firsts, self.nexts, self.waiting.at, tops);
    return finish(&self.build, ok);
}

bool tree_find(ways_context *ctx, const hypergraph *graph, bool shallow, join_tree *tree) {
    word_list order = {0};
    join_tree other = {0};
    size_t width;
    bool ok = order_by_degree(ctx, graph, shallow, &order) && follow_order(ctx, graph, &order, shallow, tree);
    if (ok && tree->work > CHEAP_JOIN * (double)tree->leaves && (tree->width > 3 || isinf(tree->work)) &&
        (ok = order_by_breadth(ctx, graph, &order, &width))) {
        if (isinf(tree->work))
            tree->width = width;
        if (width <= MIN(tree->width, WIDEST) && (ok = follow_order(ctx, graph, &order, shallow, &other)) &&
            other.work < tree->work)
            SWAP(*tree, other);
    }
    tree_free(ctx, &other);
    LIST_FREE(ctx, &order);
    return ok;
}

bool tree_rebuild(ways_context *ctx, const hypergraph *graph, const join_tree *like, const uint32_t *pairs,
                  join_tree *made) {
    tree_builder self = {ctx, graph, made, NULL, 0};
    bool ok = begin(&self);
    made->settled = like->settled;
    for (size_t k = like->leaves; ok && k < like->settled; k++)
        ok = join(&self, &(uint32_t){like->nodes.at[k].left}, like->nodes.at[k].right);
    for (size_t k = like->settled; ok && k < like->nodes.count; k++, pairs += 2)
        ok = join(&self, &(uint32_t){pairs[0]}, pairs[1]);
    return finish(&self, ok);
}

/* Going up, each node's entry is its number of leaves; going down, it becomes the place of the first. */
void tree_place_leaves(const join_tree *tree, uint32_t *places) {
    for (size_t k = 0; k < tree->nodes.count; k++) {
        const tree_node *node = &tree->nodes.at[k];
        places[k] =
            k < tree->leaves ? 1 : places[node->left] + (node->right == NO_ID ? 0 : places[node->right]);
    }
    places[tree->nodes.count - 1] = 0;
    for (size_t k = tree->nodes.count; k-- > tree->leaves;) {
        const tree_node *node = &tree->nodes.at[k];
        if (node->right != NO_ID)
            places[node->right] = places[k] + places[node->left];
        places[node->left] = places[k];
    }
}
