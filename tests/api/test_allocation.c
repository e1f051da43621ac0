/* Makes each allocation fail in turn, for every command on every family of model. A call then fails for lack
 * of memory or, having found a leaner way, writes what it always does; and it gives back every byte.
 *
 * The SAMPLED trials fail only some of their allocations, which WAYS_FIRST_SEED picks, unless the environment
 * has WAYS_EVERY_ALLOCATION. */
#include "api/reading.h"
#include "count/eliminate/sparse/frontier.h"
#include "support/asking.h"
#include "support/random_model.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SAMPLED_ALLOCATIONS = 24 };

typedef enum {
    COUNT,
    SOLVE,
    SHOW,
    SORT,
    CHECKPOINTED,
    SPARSE,
    FORMULA,
    PROVE,
    LIST,
    SAMPLE,
    UNRANK,
    RANK,
    CHECK,
    EXPLAIN,
    EMIT
} command;

typedef struct {
    command asked;
    const char *model, *settings, *input;
    const char *option; /* the method of a count, else the format */
    const char *lines;  /* or the statistic, or the recurrence */
} trial;

static const char WORDS[] = "input n; input w[1] as text; sequence n of \"abc\"; forbid contains(w)\n"
                            "forbid \"a{2}c\"; require count(a) <= 2";
static const char RING[] = "input n; sequence n of 1..3; wrap; forbid x[i] == x[i+1]";
static const char ORDERS[] = "input t cases; input n, top[n]; sequence n of 1..n; require distinct(x) == n\n"
                             "require x[i] <= top[i]";
static const char DIGITS[] = "input s as text; sequence len(s) of 0..9; require x <= s\n"
                             "require number(x, 10) % 3 == 0";
static const char COLOURS[] = "board 2 by n of 0..2; blocked at (1, 1); forbid x[i, j] == x[i, j+1]\n"
                              "require count(0, around(wazir)) < 2";
static const char KINGS[] = "board r by n; piece p attacks king";
static const char SOME_KINGS[] = "board 2 by 3; piece p attacks king; require count(p) == k";
static const char TILES[] = "input n; board 2 by n; tile 1 by 2; tile ell = \"#./##\"; mod 1e9";
static const char MAP[] = "input r, c, m[r, c] of \".#\"; paths r by c; move right, down; blocked on \"#\"";
static const char ROOK[] = "input n; paths 2 by n; slide right, down; mod 1e9+7";
static const char PICK[] = "input t cases; input k; sequence 2 of 0..1; require sum(x) == k\n"
                           "maximize x[2]; otherwise \"NO\"";
static const char COINS[] = "sequence n of 0..1; weight 1/3 if x[i] == 1 else 2/3; average x[1]; digits 3";
static const char GRAPH[] =
    "graph 5 of 0..1; edge (a / 2, a) for a in 2..5; edge (1, 5); weight (x[u] + 1) / 3\n"
    "require x[v] + sum(around(v)) >= 1; require max(x[a] for a in 1..5) + sum(x) < 6";
static const char COVER[] = "graph 4 of 0..1; edge (a, a % 3 + 1) for a in 1..4; require x[u] + x[v] > 0\n"
                            "minimize sum(x); require a > 0 for a in 1..1100";
static const char HOLE[] = "3 3\n...\n.#.\n. . .\n";

static const trial TRIALS[] = {
    {COUNT, WORDS, NULL, "5 bab", NULL, NULL},
    {COUNT, RING, "n=0..5", NULL, NULL, NULL},
    {COUNT, "sequence 2 of 0..1; wrap; forbid \"0{2}|11\"; require sum(x) == 1; up to shift, renaming", NULL,
     NULL, NULL, NULL},
    {COUNT, "board 1 by 3; blocked at (1, 2); tile t = 1 by 1; maximize count(t); up to rotation", NULL, NULL,
     NULL, NULL},
    {LIST, "sequence 3 of 0..1; forbid \"01+0\"; up to reflection", NULL, NULL, NULL, NULL},
    {COUNT, "sequence 3 of 0..1; observe max(x[i+d] for d in 0..1)", NULL, NULL, NULL, NULL},
    {COUNT, "board 1 by 3; choose path; up to rotation", NULL, NULL, NULL, NULL},
    {COUNT, "board 1 by 2 of 0..1; require components(1) == 1; up to rotation", NULL, NULL, NULL, NULL},
    {COUNT, RING, "n=300", NULL, "matrix", NULL},
    {COUNT, ORDERS, NULL, "2\n3 3 3 2\n2 2 2", NULL, NULL},
    {COUNT, ORDERS, "t=1 n=3 top=3,3,2", NULL, "subsets", NULL},
    {COUNT, DIGITS, "s=250", NULL, NULL, NULL},
    {COUNT, COLOURS, "n=3", NULL, "sweep", NULL},
    {COUNT, KINGS, "r=4 n=4", NULL, "split", NULL},
    {COUNT, "board 3 by 3; blocked at (2, 2); choose path from (1, 1) to (3, 3)", NULL, NULL, "motzkin",
     NULL},
    {COUNT, "board 3 by 2 of 0..1; require components(1) == 1", NULL, NULL, "regions", NULL},
    {COUNT, SOME_KINGS, "k=0..2", NULL, NULL, NULL},
    {COUNT, TILES, "n=1e18", NULL, "recurrence", NULL},
    {COUNT, MAP, NULL, HOLE, NULL, NULL},
    {COUNT, ROOK, "n=1e18", NULL, NULL, NULL},
    {COUNT, GRAPH, NULL, NULL, NULL, NULL},
    {SORT, "graph n of 0..1; edge (a, a + 1) for a in 1..n - 1; forbid x[u] + x[v] == 2", "n=2", NULL, NULL,
     "sum(x)"},
    {CHECKPOINTED, "graph 70 of 0..1; edge (1, 2); forbid x[u] > x[v]", NULL, NULL, NULL, NULL},
    {SHOW, COVER, NULL, NULL, NULL, NULL},
    {LIST, COVER, NULL, NULL, "text", NULL},
    {SAMPLE, COVER, NULL, NULL, "text", NULL},
    {UNRANK, COVER, NULL, NULL, "text", "1\n"},
    {SOLVE, COINS, "n=1..2", NULL, NULL, NULL},
    {SHOW, PICK, NULL, "2 1 3", NULL, NULL},
    {SORT, COINS, "n=2", NULL, NULL, "sum(x)"},
    {CHECKPOINTED, COINS, "n=2", NULL, NULL, NULL},
    {CHECKPOINTED, KINGS, "r=1 n=2..3", NULL, "sweep", NULL},
    {CHECKPOINTED, MAP, NULL, HOLE, NULL, NULL},
    {FORMULA, RING, NULL, NULL, "text", NULL},
    {FORMULA, KINGS, "r=2", NULL, "oeis", NULL},
    {FORMULA, TILES, NULL, NULL, "json", NULL},
    {FORMULA, ROOK, NULL, NULL, "latex", NULL},
    {LIST, WORDS, NULL, "3 bab", "json", NULL},
    {LIST, KINGS, "r=2 n=3", NULL, "grid", NULL},
    {LIST, TILES, "n=3", NULL, "svg", NULL},
    {LIST, MAP, NULL, HOLE, "text", NULL},
    {SAMPLE, RING, "n=4", NULL, "text", NULL},
    {SAMPLE, COLOURS, "n=2", NULL, "svg", NULL},
    {SAMPLE, TILES, "n=4", NULL, "grid", NULL},
    {SAMPLE, MAP, NULL, HOLE, "svg", NULL},
    {UNRANK, DIGITS, NULL, "250", "text", "0\n2^3\n1e1+1\n"},
    {UNRANK, KINGS, "r=3 n=2", NULL, "json", "3\n"},
    {UNRANK, TILES, "n=3", NULL, "text", "4\n"},
    {UNRANK, ROOK, "n=4", NULL, "grid", "5\n"},
    {RANK, RING, "n=3", NULL, "text", "123\n321\n"},
    {RANK, COLOURS, "n=2", NULL, "json", "#1/12\n"},
    {RANK, MAP, NULL, HOLE, "text", "(1,1) (2,1) (3,1) (3,2) (3,3)\n"},
    {CHECK, WORDS, NULL, "3 bab", "text", "abc\n"},
    {CHECK, KINGS, "r=1 n=2", NULL, "json", "empty p\n"},
    {CHECK, ROOK, "n=3", NULL, "text", "(1,1) (1,3) (2,3)\n"},
    {EXPLAIN, WORDS, NULL, "4 bab", "text", NULL},
    {EXPLAIN, KINGS, "r=2", NULL, "dot", NULL},
    {EXPLAIN, TILES, NULL, NULL, "json", NULL},
    {EXPLAIN, MAP, NULL, HOLE, "markdown", NULL},
    {EMIT, RING, NULL, NULL, "python", NULL},
    {EMIT, KINGS, "r=2", NULL, "c", NULL},
    {EMIT, TILES, NULL, NULL, "c", NULL},
    {EMIT, MAP, NULL, NULL, "python", NULL},
};

static const char LOADED[] =
    "input n, p[n] as fraction; sequence n of 0..1; weight p[i] if x[i] else 1 - p[i]; forbid \"11\"";
static const char MEAN[] = "input n; sequence n of 1..3; weight x[i]; average sum(x)^2 + max(x)";
static const char BALANCE[] = "input n; sequence n of -1, 1; let b[0] = 0; let b[i] = b[i-1] + x[i]; require "
                              "b[i] >= 0; maximize total(b[i] % 3)";
static const char SPACED[] = "input n; sequence n of 0..2; require x[i] + x[i+1] <= 2; maximize sum(x)";
static const char KNAPSACK[] = "input n, most, (w, v)[n]; sequence n of 0..1; require total(w[i] * x[i]) <= "
                               "most; maximize total(v[i] * x[i])";
static const char CHANGE[] =
    "input n, s, w[n]; sequence n of 0..3; require total(w[i] * x[i]) == s; mod 1e9+7";
static const char DIVISORS[] =
    "input n; sequence n of 1..40; require x[i+1] % x[i] == 0 or gcd(x[i], x[i+1]) == 1";
static const char ASSIGN[] =
    "input n, c[n, n]; sequence n of 1..n; require distinct(x) == n; minimize total(c[i, x[i]])";
static const char TOUR[] =
    "input n, c[n, n]; sequence n of 1..n; wrap; require distinct(x) == n; minimize total(c[x[i], x[i+1]])";
static const char EDITS[] = "input a as text, b as text; paths len(a) + 1 by len(b) + 1; move right, down, "
                            "(1, 1); minimize total(di != dj or a[i] != b[j])";
static const char DIAGONAL[] =
    "input n; paths 3 by n; move right, down; require places(i == j) == 2; weight 2 if di else 1";
static const char KNIGHT[] = "input n; paths n by n; move knight; minimize steps()";
static const char WALKS[] =
    "input n, m, k, road[m, 3]; paths n; edges road both ways; steps k; weight road[e, 3]; mod 1e9+7";
static const char TRIP[] =
    "input g as graph; paths g both ways; start at \"a\"; end at \"d\"; minimize total(g[e, 3])";
static const char PAINTED[] = "input g as graph; graph g of 1..3; require x[u] != x[v]";
static const char GUARDS[] = "input n, m, road[m, 3]; graph n of 0..1; edges road; require x[v] + "
                             "sum(around(v)) >= 1; minimize sum(x)";
static const char LOOP[] = "input n; board 4 by n; choose spanning cycle";
static const char CHEAPEST[] =
    "input g as graph; graph g; choose spanning path; minimize total(g[e, 3] * x[e])";
static const char TREES[] = "input g as graph; graph g; choose spanning tree; weight 1 + x[e]";
static const char LINKS[] =
    "board 2 by 3; choose forest; require degree(i, j) <= 2; average joined((1, 1), (2, 3))";
static const char ISLANDS[] =
    "input n; board 3 by n of 0..1; require components(1) <= 2; forbid x[i, j] + x[i+1, j+1] == 0";
static const char SUMS[] = "input n, k; sequence n of 0..3; require sum(x) == k";
static const char WALLS[] = "input n; sequence n of -1, 1; require 0 <= sum(x[1..i]) <= 3; mod 12";
static const char MENAGE[] =
    "input n; sequence n of 1..n; require distinct(x) == n; require abs(x[i] - i) != 1";
static const char RISES[] =
    "input n; sequence n of 1..n; require distinct(x) == n; forbid x[i] > x[i+1] > x[i+2]";
static const char QUEENS[] = "input n; board n by n; piece q attacks queen; require count(q) == n";
static const char NECKLACES[] =
    "input n; sequence n of 1..3; wrap; forbid x[i] == x[i+1]; up to rotation, reflection";
static const char SEEN[] = "input n; sequence n + 1 of 0..1; observe max(x[i], x[i+1])";
static const char ITEMS[] = "3 7  3 30  4 50  5 60";
static const char COSTS[] = "3\n1 5 2\n4 1 3\n2 2 9\n";
static const char ROADS[] = "4 3\n1 2 5\n2 3 1\n2 4 2\n";
static const char TOWNS[] = "from,to,km\na,b,2\nb,c,3\na,c,9\nc,d,1\n";

static const trial SAMPLED[] = {
    {COUNT, LOADED, NULL, "2 1/3 0.5", "sweep", NULL},
    {SAMPLE, LOADED, NULL, "3 1/3 0.5 1/4", "text", NULL},
    {EXPLAIN, LOADED, NULL, "2 1/3 0.5", "text", NULL},
    {EMIT, LOADED, NULL, NULL, "cpp", NULL},
    {SOLVE, MEAN, "n=3", NULL, NULL, NULL},
    {EMIT, MEAN, NULL, NULL, "python", NULL},
    {SOLVE, COINS, "n=1000", NULL, "matrix", NULL},
    {FORMULA, "sequence n of 1..2; weight x[i] + 1; forbid \"22\"", NULL, NULL, "text", NULL},
    {SOLVE, BALANCE, "n=4", NULL, NULL, NULL},
    {SORT, BALANCE, "n=4", NULL, NULL, "b[n]"},
    {EMIT, BALANCE, NULL, NULL, "c", NULL},
    {SOLVE, SPACED, "n=1e18", NULL, "matrix", NULL},
    {COUNT, SPACED, "n=50", NULL, "recurrence", NULL},
    {SHOW, SPACED, "n=3", NULL, NULL, NULL},
    {RANK, SPACED, "n=3", NULL, "text", "202\n"},
    {SOLVE, KNAPSACK, NULL, ITEMS, "lanes", NULL},
    {SOLVE, KNAPSACK, NULL, "2 1e12  6e11 1e10  7e11 3e10", "lanes", NULL},
    {SHOW, KNAPSACK, NULL, ITEMS, NULL, NULL},
    {EXPLAIN, KNAPSACK, NULL, ITEMS, "markdown", NULL},
    {EMIT, KNAPSACK, NULL, NULL, "c", NULL},
    {SOLVE,
     "input n, h[n]; sequence n of 0..1; let t[0] = 0; let t[i] = h[i] if x[i] else t[i-1]; "
     "forbid x[i] and h[i] <= t[i-1]; maximize sum(x)",
     NULL, "4  30 10 400 150", "lanes", NULL},
    {SOLVE,
     "input n, d[n]; sequence n of 0..1; let l[0] = 0; let l[i] = d[i] if x[i] else l[i-1]; "
     "minimize total(abs(l[i] - d[i]) + 2 * x[i])",
     NULL, "4  1 3 2 3", "lanes", NULL},
    {SOLVE, "input n, a[n]; sequence n of 0..1; maximize total(x[i] * a[i] * sum(x[1..i]))", NULL,
     "4  3 -1 4 -5", "lanes", NULL},
    {SOLVE, "input n, a[n]; sequence n of 1..40; require x[i] <= x[i+1]; minimize total(abs(x[i] - a[i]))",
     NULL, "3  30 10 20", "lanes", NULL},
    {SOLVE, "input n, p[n]; sequence n of 0..1; weight p[i] / 9 if x[i] else 1; average sum(x)^2; mod 101",
     NULL, "3  1 2 3", "lanes", NULL},
    {SOLVE, "input n; sequence n of 1..30; average sum(x[a] > x[b] for b in 1..n for a in 1..b-1)", "n=8",
     NULL, NULL, NULL},
    {COUNT, CHANGE, NULL, "3 5 1 2 3", "lanes", NULL},
    {COUNT, DIGITS, "s=250", NULL, "lanes", NULL},
    {COUNT, DIVISORS, "n=3", NULL, "lanes", NULL},
    {COUNT, DIVISORS, "n=2", NULL, "sweep", NULL},
    {EMIT, DIVISORS, NULL, NULL, "cpp", NULL},
    {SOLVE, ASSIGN, NULL, COSTS, "subsets", NULL},
    {SOLVE, TOUR, NULL, COSTS, "subsets", NULL},
    {SOLVE, "board 4 by 4; piece p attacks king; maximize total((x[i, j] == p) * (i + j))", NULL, NULL,
     "split", NULL},
    {SOLVE, EDITS, NULL, "abc bd", NULL, NULL},
    {SHOW, EDITS, NULL, "abc bd", NULL, NULL},
    {EXPLAIN, EDITS, NULL, "abc bd", "text", NULL},
    {EMIT, EDITS, NULL, NULL, "python", NULL},
    {COUNT, DIAGONAL, "n=4", NULL, NULL, NULL},
    {SORT, DIAGONAL, "n=3", NULL, NULL, "total(i)"},
    {SAMPLE, DIAGONAL, "n=3", NULL, "text", NULL},
    {EMIT, DIAGONAL, NULL, NULL, "c", NULL},
    {SOLVE, KNIGHT, "n=4", NULL, NULL, NULL},
    {SOLVE, "input n, c[n, n]; paths n by n; move wazir; minimize total(c[i, j])", NULL, COSTS, NULL, NULL},
    {LIST, KNIGHT, "n=4", NULL, "grid", NULL},
    {EMIT, KNIGHT, NULL, NULL, "cpp", NULL},
    {COUNT, WALKS, "k=1e18", ROADS, NULL, NULL},
    {COUNT, WALKS, "k=4", ROADS, NULL, NULL},
    {EMIT, WALKS, NULL, NULL, "python", NULL},
    {SHOW, TRIP, NULL, TOWNS, NULL, NULL},
    {LIST, TRIP, NULL, TOWNS, "dot", NULL},
    {RANK, TRIP, NULL, TOWNS, "text", "a b c d\n"},
    {EXPLAIN, TRIP, NULL, TOWNS, "json", NULL},
    {COUNT, PAINTED, NULL, TOWNS, "eliminate", NULL},
    {COUNT, PAINTED, NULL, "p edge 3 2\ne 1 2\ne 2 3\n", "sweep", NULL},
    {COUNT, PAINTED, NULL, "%%MatrixMarket matrix coordinate pattern symmetric\n3 3 1\n2 1\n", NULL, NULL},
    {COUNT, PAINTED, NULL, "IheA@GUAo", "eliminate", NULL},
    {SPARSE, PAINTED, NULL, TOWNS, NULL, NULL},
    {SPARSE, COVER, NULL, NULL, NULL, NULL},
    {SAMPLE, PAINTED, NULL, TOWNS, "dot", NULL},
    {SOLVE, GUARDS, NULL, ROADS, "eliminate", NULL},
    {SHOW, "graph 80 of 0..1; edge (a / 2, a) for a in 2..80; require x[u] + x[v] > 0; minimize sum(x)", NULL,
     NULL, NULL, NULL},
    {COUNT,
     "input n, m, road[m, 3]; graph n of 0..1; edges road; require components(1) == 1; require sum(x) == 2",
     NULL, ROADS, "eliminate", NULL},
    {SOLVE, "input n, m, road[m, 3]; graph n; edges road; choose path; maximize total(road[e, 3] * x[e])",
     NULL, ROADS, "eliminate", NULL},
    {EXPLAIN, GUARDS, NULL, ROADS, "text", NULL},
    {EMIT, GUARDS, NULL, NULL, "c", NULL},
    {COUNT, "sequence 7 of 1..3; require x[i] == x[8-i]; forbid x[i] == x[i+1]", NULL, NULL, "eliminate",
     NULL},
    {COUNT, LOOP, "n=4", NULL, "motzkin", NULL},
    {COUNT, LOOP, "n=3", NULL, "mates", NULL},
    {FORMULA, LOOP, NULL, NULL, "text", NULL},
    {UNRANK, LOOP, "n=3", NULL, "svg", "1\n"},
    {EXPLAIN, LOOP, "n=3", NULL, "text", NULL},
    {SOLVE, CHEAPEST, NULL, TOWNS, "mates", NULL},
    {SHOW, CHEAPEST, NULL, TOWNS, NULL, NULL},
    {CHECK, CHEAPEST, NULL, TOWNS, "text", "(a b) (b c) (c d)\n"},
    {COUNT, TREES, NULL, TOWNS, "mates", NULL},
    {COUNT, "graph 9; edge (a, b) for a in 1..9 for b in a+1..9; choose spanning tree", NULL, NULL, "mates",
     NULL},
    {SAMPLE, TREES, NULL, TOWNS, "json", NULL},
    {SOLVE, LINKS, NULL, NULL, NULL, NULL},
    {COUNT, "graph 4; edge (a, a % 4 + 1) for a in 1..4; choose matching", NULL, NULL, "eliminate", NULL},
    {COUNT, ISLANDS, "n=3", NULL, "regions", NULL},
    {EXPLAIN, "board 2 by 2 of 0..1; require components(1) == 1", NULL, NULL, "json", NULL},
    {COUNT, SUMS, "n=40 k=50", NULL, "totals", NULL},
    {COUNT, SUMS, "n=9 k=3..5", NULL, "totals", NULL},
    {EXPLAIN, SUMS, "n=1000 k=50", NULL, "text", NULL},
    {EMIT, SUMS, NULL, NULL, "c", NULL},
    {COUNT, WALLS, "n=30", NULL, "totals", NULL},
    {EMIT, WALLS, NULL, NULL, "python", NULL},
    {COUNT, "sequence 6 of 1..3; require count(c) <= 3 for c in 1..3; weight x[i]", NULL, NULL, "totals",
     NULL},
    {SOLVE, "sequence 6 of 1..9; average max(x) - min(x)", NULL, NULL, "totals", NULL},
    {COUNT, "sequence 6 of 1..4; wrap; require places(x[i] == x[i+1]) <= 2", NULL, NULL, "totals", NULL},
    {COUNT, "sequence 6 of 1..4; require distinct(x) <= 2", NULL, NULL, "totals", NULL},
    {COUNT, "sequence 6 of 0..4; require x[i] <= x[i+1]; require sum(x) == 9", NULL, NULL, "totals", NULL},
    {COUNT, "paths 9 by 9; move right, down; blocked at (2, 3); blocked at (5, 5)", NULL, NULL, "totals",
     NULL},
    {COUNT, MENAGE, "n=7", NULL, "permutations", NULL},
    {EMIT, MENAGE, NULL, NULL, "cpp", NULL},
    {COUNT, RISES, "n=5", NULL, "permutations", NULL},
    {SORT, "sequence 5 of 1..5; require distinct(x) == 5", NULL, NULL, "permutations",
     "places(x[i] > x[i+1])"},
    {EXPLAIN, MENAGE, "n=30", NULL, "text", NULL},
    {EMIT, RISES, NULL, NULL, "python", NULL},
    {COUNT, QUEENS, "n=5", NULL, "search", NULL},
    {CHECKPOINTED, QUEENS, "n=4", NULL, "search", NULL},
    {LIST, QUEENS, "n=4", NULL, "text", NULL},
    {EMIT, QUEENS, NULL, NULL, "c", NULL},
    {COUNT, TILES, "n=3", NULL, "search", NULL},
    {COUNT, NECKLACES, "n=4", NULL, NULL, NULL},
    {SORT, NECKLACES, "n=4", NULL, NULL, "count(1)"},
    {EXPLAIN, NECKLACES, "n=4", NULL, "text", NULL},
    {COUNT, "board 2 by 2; tile 1 by 2; up to rotation, reflection", NULL, NULL, NULL, NULL},
    {COUNT, "sequence n of 0..1; observe max(x[i], x[i+1]); mod 1e9+7", "n=1e18", NULL, NULL, NULL},
    {FORMULA, SEEN, NULL, NULL, "text", NULL},
    {EXPLAIN, SEEN, "n=3", NULL, "text", NULL},
    {COUNT, "board 2 by 2 of 0..1; observe sum(x[i, 1..2]); observe sum(x[1..2, j])", NULL, NULL, NULL, NULL},
    {PROVE, RING, NULL, NULL, "text", "a(n) = a(n-1) + 2*a(n-2) for n > 3"},
    {PROVE, KINGS, "r=1", NULL, "json", "a(n) = a(n-1) + a(n-2) + 0*2^n for n > 2, with a(1) = 2"},
    {COUNT, KINGS, "r=1..2 n=1..3", NULL, NULL, NULL},
    {COUNT, SUMS, "n=1..3 k=0..n", NULL, NULL, NULL},
    {COUNT, "board r by n of 0..1; require sum(x[i, 1..n]) == 1; require x[i, j] <= x[i+1, j] + x[i, j+1]",
     "r=2..3 n=2..3", NULL, NULL, NULL},
    {COUNT, "input cases until n == 0; input n, a[n, i]; sequence n of 0..1; require x[i] <= a[i, i]", NULL,
     "2\n1\n0 1\n1\n0\n0\n", NULL, NULL},
};

/* The second count finds the first one's files. */
static ways_status count_twice(ways_query *query, transcript *out) {
    scratch_folder folder = scratch_new();
    ways_status status = ways_query_set_checkpoint(query, folder.path, 0);
    for (int time = 0; time < 2 && !status; time++)
        status = ways_write_counts(query, "json", transcript_write, out);
    scratch_remove(&folder);
    return status;
}

static ways_status answer_lines(const trial *test, ways_query *query, transcript *out) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], test->lines, strlen(test->lines)), strlen(test->lines));
    close(ends[1]);
    ways_status status = ways_query_set_lines(query, "lines", ends[0]);
    if (!status)
        status =
            (test->asked == UNRANK ? ways_write_unranked
             : test->asked == RANK ? ways_write_ranks
                                   : ways_write_checks)(query, NULL, test->option, transcript_write, out);
    close(ends[0]);
    return status;
}

static ways_status count_sorted(ways_context *ctx, const trial *test, const ways_model *plain,
                                transcript *out) {
    asking sorted = {0};
    ways_status status = ways_model_by(ctx, &sorted.model, plain, test->lines);
    status = status ? status : ways_query_new(ctx, &sorted.query, sorted.model);
    status =
        status || !test->settings ? status : ways_query_set(sorted.query, "n", test->settings + strlen("n="));
    status = status ? status : ways_query_set_method(sorted.query, test->option);
    status = status ? status : ways_write_counts(sorted.query, NULL, transcript_write, out);
    asking_close(&sorted);
    return status;
}

/* `eliminate` sweeps only after a long search for better tables, so its sweep is called directly. */
static bool sweep_sparsely(ways_context *ctx, const problem *question, transcript *out) {
    measure how = {MEASURE_BEST_WEIGHT, 1000003, .duties.score = goal_is_best(&question->model->goal)};
    ring numbers = ring_of(ctx, RING_BEST_RESIDUES, how.modulus);
    schedule plan = {0};
    sparse_course course = {0};
    table_pass pass = {0}, kept = {0};
    sparse_size size;
    uint32_t symbols[4] = {0};
    bool ok = schedule_make(ctx, question, &how, false, &plan) && sparse_course_make(&plan, &course);
    assert_true(!ok || (course.applies && question->rows == COUNT_OF(symbols)));
    ok = ok && sparse_probe(&plan, &course, 1e4, &size) && sparse_run(&plan, &course, numbers, &pass) &&
         transcript_write(out, pass.total, numbers.size);
    sparse_sweep *swept = ok ? sparse_keep(&plan, &course, ring_of(ctx, RING_MERITS, EXACT), &kept) : NULL;
    ok = swept && sparse_descend(swept, &(dice){0}, symbols) &&
         transcript_write(out, (const char *)symbols, sizeof symbols);
    sparse_sweep_free(swept);
    pass_close(&kept);
    pass_close(&pass);
    sparse_course_free(ctx, &course);
    schedule_free(&plan);
    return ok;
}

static ways_status count_sparsely(ways_query *query, transcript *out) {
    reading pass;
    problem *question = reading_open(&pass, query) && reading_take_one_case(&pass, "this test")
                            ? reading_problem(&pass)
                            : NULL;
    bool done = question && sweep_sparsely(query->ctx, question, out);
    problem_free(query->ctx, question);
    reading_close(&pass);
    return api_end(query->ctx, done);
}

static ways_status ask(ways_context *ctx, const trial *test, const asking *asked, transcript *out) {
    ways_query *query = asked->query;
    if (test->asked <= CHECKPOINTED)
        assert_int_equal(ways_query_set_method(query, test->option), WAYS_OK);
    switch (test->asked) {
    case COUNT:
        return ways_write_counts(query, NULL, transcript_write, out);
    case SOLVE:
    case SHOW:
        return ways_write_answers(query, test->asked == SHOW ? WAYS_SHOW : WAYS_SOLVE, NULL, transcript_write,
                                  out);
    case SORT:
        return count_sorted(ctx, test, asked->model, out);
    case CHECKPOINTED:
        return count_twice(query, out);
    case SPARSE:
        return count_sparsely(query, out);
    case PROVE:
        return ways_write_proof(query, test->lines, strlen(test->lines), test->option, transcript_write, out);
    case FORMULA:
        return ways_write_formula(query, test->option, transcript_write, out);
    case LIST:
        return ways_write_list(query, 4, test->option, transcript_write, out);
    case SAMPLE:
        return ways_write_samples(query, 1, 3, test->option, transcript_write, out);
    case EXPLAIN:
        return ways_write_explanation(query, test->option, transcript_write, out);
    case EMIT:
        return ways_write_program(query, test->option, transcript_write, out);
    default:
        return answer_lines(test, query, out);
    }
}

/* Returns how many allocations were made, if that of number `failing` was not reached. */
static long run_failing(const trial *test, long failing, transcript *out, ways_status *status) {
    CONTEXT_BEGIN();
    ctx->threads = 1;
    ctx->allocations_to_failure = failing;
    out->size = 0;
    asking asked;
    *status = asking_open(ctx, &asked, test->model, test->settings, test->input);
    *status = *status ? *status : ask(ctx, test, &asked, out);
    asking_close(&asked);
    if (*status &&
        (ctx->allocations_to_failure > 0 || *status != WAYS_LIMIT || !strstr(ctx->message, "memory")))
        test_abandon("allocation %ld: status %d: %s", failing, *status, ctx->message);
    if (ctx->memory_used)
        test_abandon("allocation %ld: %zu bytes leak", failing, atomic_load(&ctx->memory_used));
    return failing - ctx->allocations_to_failure;
}

/* Fails about `most` of the allocations, at even steps. */
static void fail_in_turn(const trial *test, long most) {
    static transcript expected, written;
    ways_status status;
    long allocations = run_failing(test, LONG_MAX, &expected, &status), refusals = 0;
    long stride = MAX(1, allocations / most);
    uint64_t seed = random_first_seed() + (uint64_t)allocations;
    for (long failing = random_between(&seed, 1, stride); failing <= allocations; failing += stride) {
        run_failing(test, failing, &written, &status);
        refusals += status != WAYS_OK;
        bool may_differ = test->asked == EXPLAIN && !status; /* it tells less, or of another method */
        if (!may_differ && (written.size > expected.size || (!status && written.size < expected.size) ||
                            memcmp(written.text, expected.text, written.size) != 0))
            test_abandon("allocation %ld: wrote\n%s\nand not\n%s", failing, written.text, expected.text);
    }
    print_message("%ld allocations, in steps of %ld: %ld refusals\n", allocations, stride, refusals);
    assert_true(refusals > (stride == 1 ? 10 : 0));
}

static void each_allocation_may_fail(void **state) {
    fail_in_turn(*state, LONG_MAX);
}

static void sampled_allocations_may_fail(void **state) {
    fail_in_turn(*state, getenv("WAYS_EVERY_ALLOCATION") ? LONG_MAX : SAMPLED_ALLOCATIONS);
}

/* An argument such as 'formula*' chooses among the trials. */
int main(int count, char **words) {
    static const char *const commands[] = {"count",  "solve",   "show",  "sort",    "checkpoint",
                                           "sparse", "formula", "prove", "list",    "sample",
                                           "unrank", "rank",    "check", "explain", "emit"};
    static char names[COUNT_OF(TRIALS) + COUNT_OF(SAMPLED)][80];
    struct CMUnitTest tests[COUNT_OF(names)];
    for (size_t k = 0; k < COUNT_OF(names); k++) {
        bool sampled = k >= COUNT_OF(TRIALS);
        const trial *test = sampled ? &SAMPLED[k - COUNT_OF(TRIALS)] : &TRIALS[k];
        snprintf(names[k], sizeof names[k], "%s %zu %.50s", commands[test->asked], k, test->model);
        tests[k] =
            (struct CMUnitTest){names[k], sampled ? sampled_allocations_may_fail : each_allocation_may_fail,
                                .initial_state = (void *)test};
    }
    if (count > 1)
        cmocka_set_test_filter(words[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
