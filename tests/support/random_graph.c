#include "support/random_graph.h"

#include "support/solving.h"

#include <stdio.h>
#include <string.h>

static const char *const RULES[] = {
    "require x[u] != x[v] or u == v",
    "forbid x[u] + x[v] == 2",
    "require x[u] + road[e, 3] >= x[v]",
    "require x[v] != w[v]",
    "require x[v] + sum(around(v)) >= 1",
    "require x[v] == 0 or count(x[v], around(v)) <= 1",
    "require count(1, around(v)) % 2 == 0 or x[v] == 1",
    "require sum(around(u)) - sum(around(v)) <= 1",
    "require distinct(around(v)) <= 2",
    "require v > 2 or sum(around(v)) == 0 or max(around(v)) > x[v]",
    "require xor(x) != 1",
    "require min(x) < max(x)",
    "require distinct(x) == 2",
    "require sum(x) == 3",
    "require sum(x) >= 2 and sum(x) <= 5",
    "require sum(x) % 3 != 1",
    "require count(0) >= count(1)",
    "require total(w[v] * x[v]) <= 6",
    "require places(x[u] == x[v]) <= 2",
    "require 2 * x[v] <= sum(x) + 1",
    "require total(count(1, around(v)) == 1) != 2",
    "require any(x[a] > x[b] for a, b in road) or x[1] == 0",
    "require all(x[a] <= 1 for a in 1..v) or x[v] > 0",
    "require min(x[a] + w[a] for a in 1..n) <= 1",
    "require x[1..2] <= x[n-1..n]",
    "forbid x[v] == x[v+2] and x[n+1-v] == 1",
    "require 4 / (x[u] + x[v] + 1) >= 1 or 1 / x[v] > 0",
    "require x[u] + x[v] > 0; require 2 / (x[u] + x[v]) <= 1",
};

static const char *const WEIGHTS[] = {
    "weight 2 if x[u] == x[v] else 1",
    "weight (x[v] + 1) / (v + 1)",
    "weight w[v] if x[v] == 1 else 1/2",
    "weight sum(x)",
    "weight (2/3)^sum(x)",
    "weight 1 + sum(around(v))",
    "weight road[e, 3] + x[u] * x[v]",
    "weight product(x[a] + a for a in 1..n) * count(0)",
    "weight 10^(20 * x[v])",
    "weight 1 / (sum(x) + x[1] + (n > 3))",
};

static const char *const SUMS[] = {
    "sum(x)",
    "total(w[v] * x[v])",
    "total(road[e, 3] * (x[u] != x[v]))",
    "3 * count(1) - places(x[u] < x[v]) + x[1]",
    "abs(sum(x) - 3)",
    "max(x) + xor(x)",
    "total(sum(around(v)) == x[v])",
    "total(w[v] * sum(around(v)))",
    "count(0) * count(1)",
};

static void add_line(random_graph *made, const char *head, const char *line) {
    size_t used = strlen(made->text);
    snprintf(made->text + used, sizeof made->text - used, "%s%s\n", head, line);
}

void random_graph_make(random_graph *made, uint64_t seed, int most_vertices, const char *more) {
    static const char *const symbols[] = {"0..1", "0..1", "0..2", "1, 0"};
    static const char *const goals[] = {"maximize ", "minimize ", "average "};
    int vertices = (int)random_between(&seed, 1, most_vertices),
        edges = (int)random_between(&seed, 0, 2L * vertices);
    bool is_tree = random_between(&seed, 0, 3) == 0;
    edges = is_tree ? vertices - 1 : edges;
    snprintf(made->input, sizeof made->input, "%d %d", vertices, edges);
    solving_append_numbers(&seed, made->input, sizeof made->input, vertices, -1, 4, 10);
    for (int k = 1; k <= edges; k++) {
        solving_append_numbers(&seed, made->input, sizeof made->input, 1, 1, is_tree ? k : vertices, 0);
        solving_append_numbers(&seed, made->input, sizeof made->input, 1, is_tree ? k + 1 : 1,
                               is_tree ? k + 1 : vertices, 0);
        solving_append_numbers(&seed, made->input, sizeof made->input, 1, 0, 3, 0);
    }
    *made->text = '\0';
    add_line(made, "input n, m, w[n], road[m, 3]\ngraph n of ", PICK(&seed, symbols));
    add_line(made, "edges road\n", more);
    for (int64_t k = random_between(&seed, 0, 3); k > 0; k--)
        add_line(made, "", PICK(&seed, RULES));
    for (int64_t k = random_between(&seed, -1, 2); k > 0; k--)
        add_line(made, "", PICK(&seed, WEIGHTS));
    if (random_between(&seed, 0, 2)) {
        const char *goal = PICK(&seed, goals);
        add_line(made, goal, PICK(&seed, SUMS));
    }
    made->statistic = PICK(&seed, SUMS);
}
