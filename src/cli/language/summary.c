/* A test holds this summary against the parser's tables of statements, attacks and functions. */
#include "summary.h"

#include <stddef.h>

const char *const language_sections[] = {
    "A model is statements in any order, one a line or with `;` between. A comment\n"
    "starts with `#`. A name that the model does not declare is set as NAME=VALUE.\n",

    "What is counted (just one):\n"
    "  sequence N of SYMBOLS    the cells x[1] to x[N], each holding a symbol\n"
    "  board R by C of SYMBOLS  the cells x[i, j]; without `of`, pieces, tiles, edges\n"
    "  graph N of SYMBOLS       a symbol x[v] on each vertex\n"
    "  paths R by C, paths N    routes over a grid, or along the edges of a graph\n"
    "  graph g ..., paths g     the same, on the graph file of `input g as graph`\n"
    "    SYMBOLS is a list, such as red, green or 0..9 or \"ACGT\".\n",

    "Shapes:\n"
    "  wrap, wrap i, j          join the ends, or the sides\n"
    "  piece NAME attacks A     A is wazir, ferz, king, knight, rook, bishop, queen\n"
    "                           or an offset such as (1, 2)\n"
    "  tile 1 by 2              or a drawing, as in tile L = \"#./##\"; `rotated`\n"
    "                           after it bars mirror images, and `fixed` turns too\n"
    "  blocked PLACE            these cells are not there\n"
    "  move D, slide D          D is right, down, left, up, a leap or an offset\n"
    "  start PLACE, end PLACE   by default, the first cell and the last\n"
    "  steps K, steps A..B      the number of moves\n"
    "  edge (A, B)              one edge; `both ways` lets routes take it backwards\n"
    "  edges TABLE              an edge for each row of an input table\n"
    "  choose WHAT              count sets of edges: edges, matching, perfect\n"
    "                           matching, forest, tree, cycle, cycles, or path from\n"
    "                           P to Q; the last four may follow `spanning`, and on a\n"
    "                           board `by knight` or the like gives other edges\n"
    "    PLACE is anywhere, at (r, c), where CONDITION, or on \"#\" of an input map.\n",

    "Rules:\n"
    "  require CONDITION        with i or j, it is checked at every place, and is\n"
    "  forbid CONDITION         skipped where it names a cell that does not exist\n"
    "    A rule may end in `for k in 1..n`, and that in `if CONDITION`. On a graph, v\n"
    "    is a vertex, and e an edge from u to v. On a route, di and dj are a move.\n"
    "    In a sequence, a pattern in double quotes is a condition: \"11\", \"^a.*b$\",\n"
    "    \"[ab]{3}|c+\". Symbols with longer names are separated by spaces.\n",

    "Numbers:\n"
    "  input n, a[n], t[r, c]   integers to read; also (w, v)[n], m[r, c] of \".#\",\n"
    "                           s as text, p as fraction, g as graph, t cases, and\n"
    "                           cases until end\n"
    "  let k = E, let h[i] = E  a default; a value at each place\n"
    "  mod M                    answers are remainders\n",

    "Goals:\n"
    "  weight E                 a factor of each outcome's weight\n"
    "  maximize E, minimize E   keep the best outcomes; also maximise and minimise\n"
    "  average E                the mean of E, or the probability of a condition\n"
    "  otherwise V              what `solve` prints if there is no outcome\n"
    "  digits D                 print a decimal with D places\n"
    "  up to MOTION             count classes: rotation, reflection, shift, renaming\n"
    "  observe E                count the different things that can be seen\n",

    "Operators, the tightest first:\n"
    "  ^   * / %   + -   ..   == != < <= > >= in   not   and   or   A if C else B\n"
    "    `/` rounds down, except in a weight or an average.\n",

    "Functions, where S is a slice such as x, x[a..b] or x[i, 1..n]:\n"
    "  count(V), count(V, S)    the cells whose symbol is V, or is in V\n"
    "  sum(S), product(S), xor(S), min(S), max(S), distinct(S)\n"
    "                           these also take terms: sum(x[k] for k in 1..i)\n"
    "  all(C for ...), any(C for ...)\n"
    "  abs(a), gcd(a, b), floor(E), min(a, b), max(a, b)\n"
    "  around(A)                the slice that the attack A reaches from here\n"
    "  places(C), total(E)      where C holds, counted; E summed over all places\n"
    "  number(S, base)          the cells as digits\n"
    "  matches(\"P\")             the cells at which a match of the pattern ends\n"
    "  contains(w)              whether an input word occurs\n"
    "  len(a), vertices(g)      the size of an input\n"
    "  steps()                  the moves of a route\n"
    "  components(V), joined(P, Q)\n"
    "                           the regions of V; whether a region holds both cells\n"
    "  degree(i, j), link(D)    with `choose`: the edges here; one of them\n",

    "Examples:\n"
    "  ways count -e 'sequence n of H, T; forbid \"HH\"' n=10\n"
    "  ways count -e 'board n by n of 0..1; require sum(x[i, 1..n]) == 2' n=4\n"
    "  ways solve -e 'paths 8 by 8; move knight; minimize steps()' --show\n"
    "  echo 'board 8 by 8; tile 1 by 2' | ways count -\n",

    "`ways models` lists more, and the manual's language.md is the whole reference.\n",

    NULL,
};
