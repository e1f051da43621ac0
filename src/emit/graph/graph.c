/* The program for a graph with symbols takes leaves away one by one, and folds each into its parent. Where
 * there are cycles, it holds one end of an edge of each fixed, and tries every symbol there. */
#include "emit/graph/graph.h"

#include "emit/graph/edges.h"
#include "emit/graph/prices.h"

enum { MOST_LISTED_SYMBOLS = 1000 };

typedef struct {
    program *code;
    translation here;
    price_list prices;
    edge_list edges;
    snippet symbol_count;
    snippet symbol; /* its text has $1 for a place in the list, from 0 */
} graph_writer;

static snippet symbol_at(const graph_writer *writer, const char *place_in_list) {
    snippet made = writer->symbol;
    made.text = FILL(writer->code, made.text, place_in_list);
    return made;
}

static void list_symbols(graph_writer *writer, const value_set *set) {
    program *code = writer->code;
    value listed[MOST_LISTED_SYMBOLS];
    size_t count = 0;
    for (size_t k = 0; k < set->count && context_ok(code->ctx); k++)
        if (!translate_listing(&writer->here, &set->items[k], listed, &count, COUNT_OF(listed)))
            program_refuse(
                code, set->items[k].where,
                "the symbols of a graph must be one range, or a short list of different constants");
    writer->symbol = snippet_list(code, "symbols", listed, count);
    writer->symbol.text = phrase(code->book, "%s[$1]", writer->symbol.text);
    writer->symbol_count = snippet_integer(code, (int64_t)count);
}

static void find_symbols(graph_writer *writer) {
    program *code = writer->code;
    value_set set = lowered_symbols(code->ctx, &code->book->pool, code->model);
    if (!context_ok(code->ctx))
        return;
    if (set.count != 1 || !set.items->last) {
        list_symbols(writer, &set);
        return;
    }
    snippet first = snippet_keep(code, "lowest", translate_as(&writer->here, set.items->first, SORT_NUMBER));
    snippet last = translate_as(&writer->here, set.items->last, SORT_NUMBER);
    writer->symbol_count = snippet_keep(code, "symbol_count", snippet_range_size(code, first, last));
    writer->symbol = snippet_variable(phrase(code->book, "($1 + %s)", first.text), first.least,
                                      MAX(first.least, last.most));
}

static const char peel[] =
    "# Takes away the vertex if it is a leaf, and so on with its parent. The xor of a leaf's "
    "edges is its only edge.\n"
    "def void peel(int leaf) {\n"
    "while degree[leaf] == 1 {\n"
    "int e = edge_up[leaf]\n"
    "parent[leaf] = $1 + $2 - leaf\n"
    "push(order, leaf)\n"
    "degree[leaf] = 0\n"
    "leaf = parent[leaf]\n"
    "degree[leaf] -= 1\n"
    "edge_up[leaf] ^= e\n"
    "}\n}";

static void write_order(graph_writer *writer) {
    program *code = writer->code;
    const edge_list *edges = &writer->edges;
    DEFINE(code, peel, edges->ends[0].text, edges->ends[1].text);
    WRITE(code,
          "small degree[$1 + 1]\nsmall edge_up[$1 + 1]\nsmall parent[$1 + 1]\n"
          "small order[]  # children before their parents\n"
          "for e in 1..$2 {\n"
          "degree[$3] += 1\ndegree[$4] += 1\nedge_up[$3] ^= e\nedge_up[$4] ^= e\n}\n"
          "for v in 1..$1: peel(v)",
          edges->vertices.text, edges->count.text, edges->ends[0].text, edges->ends[1].text);
}

/* Gives the condition under which the rules that name vertex v allow it symbol s. */
static const char *write_pins(graph_writer *writer) {
    program *code = writer->code;
    price_list *prices = &writer->prices;
    if (!prices_exist(prices, AT_PIN))
        return "1";
    WRITE(code, "byte barred[$1 + 1][$2]", writer->edges.vertices.text, writer->symbol_count.text);
    for (const site_part *part = prices->rules.at; part < LIST_END(&prices->rules); part++) {
        if (part->site != AT_PIN)
            continue;
        translation here = writer->here;
        int depth = code->depth;
        translate_loops(&here, &part->repeated);
        prices->pinned = translate_as(&here, part->node->rule->reads[0]->area->first[AXIS_ROWS], SORT_NUMBER);
        WRITE(code, "if $1: for s in 0..$2 - 1: if not $3: barred[$4][s] = 1",
              snippet_within(code, prices->pinned, snippet_integer(code, 1), writer->edges.vertices).text,
              writer->symbol_count.text, price_holds(&here, part).text, prices->pinned.text);
        program_close(code, depth);
    }
    return "(barred[v][s] == 0)";
}

/* Names the symbols at the ends of edge e. They are number t and s if it goes upwards, and else s and t. */
static void face_edge(graph_writer *writer) {
    for (int side = 0; side < 2; side++) {
        snippet *end = &writer->prices.ends[side];
        *end = symbol_at(writer, side ? "(upwards ? s : t)" : "(upwards ? t : s)");
        WRITE(writer->code, "int $1 = $2", side ? "x_v" : "x_u", end->text);
        end->text = side ? "x_v" : "x_u";
    }
}

/* Whether the model says so, with a table such as link[n - 1, 2]. */
static bool expects_tree(program *code) {
    const model *parsed = code->model;
    if (parsed->edges.count != 1 || parsed->edges.at->table == SIZE_MAX)
        return false;
    const lowered *rows = lowered_of(parsed->parameters.at[parsed->edges.at->table].sizes[0]);
    const lowered *vertices = lowered_of(parsed->rows);
    int64_t fewer;
    return rows && lowered_is_operation(rows, OP_SUBTRACT) && vertices->kind == LOWERED_PARAMETER &&
           lowered_is_parameter(rows->operands[0], vertices->index) &&
           translate_constant(code, rows->operands[1], &fewer) && fewer == 1;
}

static void demand_forest(graph_writer *writer) {
    WRITE(writer->code, "if len(order) != $1: stop(\"the graph has a cycle, and this program is for trees\")",
          writer->edges.count.text);
}

static void cut_cycles(graph_writer *writer) {
    const edge_list *edges = &writer->edges;
    WRITE(
        writer->code,
        "# Edges that are left lie on cycles or between them. Each is cut, and one of its ends is held to a "
        "symbol, which counts from 1.\n"
        "int cut[]\nint holds[]\nsmall held[$1 + 1]\nint work = times($1 + $2, $5)\n"
        "for e in 1..$2 {\n"
        "int u = $3\nint v = $4\n"
        "if degree[u] == 0 or degree[v] == 0: continue\n"
        "if held[u] == 0 and held[v] == 0 {\n"
        "int busier = degree[u] > degree[v] ? u : v\n"
        "held[busier] = 1\npush(holds, busier)\nwork = times(work, $5)\n"
        "if work > 10000000000: stop(\"the graph has too many cycles for this program\")\n}\n"
        "push(cut, e)\ndegree[u] -= 1\ndegree[v] -= 1\nedge_up[u] ^= e\nedge_up[v] ^= e\npeel(u)\npeel(v)\n}",
        edges->vertices.text, edges->count.text, edges->ends[0].text, edges->ends[1].text,
        writer->symbol_count.text);
}

static void price_cut_edges(graph_writer *writer) {
    program *code = writer->code;
    const translation *here = &writer->here;
    WRITE(code,
          "for k in 0..len(cut) - 1 {\n"
          "int e = cut[k]\nint upwards = one_if(held[$1] != 0)\n"
          "int t = held[upwards ? $1 : $2] - 1\nint other = upwards ? $2 : $1",
          writer->edges.ends[0].text, writer->edges.ends[1].text);
    WRITE(code, "for s in 0..$1 - 1 {", writer->symbol_count.text);
    face_edge(writer);
    WRITE(code, "if not is_none(ways[other][s]): ways[other][s] = $1 ? $2 : NONE\n}\n}",
          price_allows(here, AT_LINK).text, price_apply(here, AT_LINK, "ways[other][s]"));
}

static void fold_leaves(graph_writer *writer) {
    program *code = writer->code;
    const translation *here = &writer->here;
    WRITE(code,
          "for k in 0..len(order) - 1 {\n"
          "int v = order[k]\nint e = edge_up[v]\nint upwards = one_if($1 == v)\n"
          "for s in 0..$2 - 1 {\n"
          "if is_none(ways[parent[v]][s]): continue\n"
          "amount below = NONE\n"
          "for t in 0..$2 - 1 {",
          writer->edges.ends[0].text, writer->symbol_count.text);
    face_edge(writer);
    WRITE(code,
          "if not is_none(ways[v][t]) and $1: below = merge(below, $2)\n}\n"
          "ways[parent[v]][s] = join(ways[parent[v]][s], below)\n}\n}",
          price_allows(here, AT_LINK).text, price_apply(here, AT_LINK, "ways[v][t]"));
    WRITE(code,
          "amount forest = UNIT\nfor v in 1..$1 {\nif parent[v] != 0: continue\namount tree = NONE\n"
          "for s in 0..$2 - 1: tree = merge(tree, ways[v][s])\nforest = join(forest, tree)\n}",
          writer->edges.vertices.text, writer->symbol_count.text);
    price_finish(here, "forest");
}

/* A state is just the symbol of the subtree's root. */
static void write_table(graph_writer *writer, const char *unbarred) {
    program *code = writer->code;
    const translation *here = &writer->here;
    const char *vertices = writer->edges.vertices.text, *symbols = writer->symbol_count.text;
    bool cuts = !expects_tree(code);
    program_tell(code, "ways[v][s] is the answer for the subtree of v, if v has symbol number s.");
    (cuts ? cut_cycles : demand_forest)(writer);
    WRITE(code, "amount ways[$1 + 1][$2]\n$3 1 {\nfor v in 1..$1 {\nfor s in 0..$2 - 1 {", vertices, symbols,
          cuts ? "while" : "if");
    WRITE(code, "ways[v][s] = $1 and $2 and $3 ? $4 : NONE\n}\n}",
          cuts ? "(held[v] == 0 or held[v] == s + 1)" : "1", unbarred, price_allows(here, AT_NODE).text,
          price_apply(here, AT_NODE, "UNIT"));
    if (cuts)
        price_cut_edges(writer);
    fold_leaves(writer);
    if (cuts)
        WRITE(
            code,
            "# The held vertices run through their symbols like the digits of a counter.\n"
            "int digit = 0\n"
            "while digit < len(holds) and held[holds[digit]] >= $1 {\nheld[holds[digit]] = 1\ndigit += 1\n}\n"
            "if digit == len(holds): break\nheld[holds[digit]] += 1",
            symbols);
}

/* The body of the loops over a state `upper` of the parent, and a state `lower` of its child v. */
static void combine_states(graph_writer *writer) {
    program *code = writer->code;
    price_list *prices = &writer->prices;
    const translation *here = &writer->here;
    prices->own = symbol_at(writer, "t");
    prices->neighbour = symbol_at(writer, "s");
    WRITE(code, "int s = upper.symbol\nint t = lower.symbol\namount value = lower.value\n$1",
          price_each_tally(prices, "int $1 = lower.$1\n", 0));
    WRITE(code, "if e != 0 {");
    face_edge(writer);
    WRITE(code, "if not $1: continue\nvalue = $2", price_allows(here, AT_LINK).text,
          price_apply(here, AT_LINK, "value"));
    prices_write_growth(here, AT_LINK);
    prices_write_growth(here, AT_NEIGHBOUR);
    WRITE(code, "}\nif not $1: continue\nvalue = $2", price_allows(here, AT_NODE).text,
          price_apply(here, AT_NODE, "value"));
    prices_write_growth(here, AT_NODE);
    /* The child is also a neighbour of its parent. */
    SWAP(prices->own, prices->neighbour);
    translation at_parent = *here;
    at_parent.row.text = "upper_vertex";
    WRITE(code, "int upper_vertex = parent[v]");
    for (const site_tally *tally = prices->tallies.at; tally < LIST_END(&prices->tallies); tally++) {
        const char *above = FILL(code, "upper.$1", tally->name);
        WRITE(code, tally->local ? "$1 = e != 0 ? $2 : 0" : "$1 = $2", tally->name,
              tally->local ? price_grow(&at_parent, AT_NEIGHBOUR, tally, above)
                           : price_add(code, tally, above, snippet_number(tally->name)));
    }
    WRITE(code,
          "int id = intern(seen, s$1)\nif id == len(merged): push(merged, NONE)\n"
          "merged[id] = merge(merged[id], join(upper.value, value))",
          price_each_tally(prices, ", $1", 0));
}

/* With tallies, each vertex has a list of the states that occur. */
static void write_states(graph_writer *writer, const char *unbarred) {
    program *code = writer->code;
    const price_list *prices = &writer->prices;
    const char *zeros = price_each_tally(prices, ", 0", 0);
    program_tell(code,
                 "The graph must be a forest. A state of a subtree holds the symbol of its root v. Those "
                 "that occur are states[first[v]..last[v]].");
    prices_tell(prices);
    DEFINE(code, "record state(int symbol, amount value$1)", price_each_tally(prices, ", int $1", 0));
    demand_forest(writer);
    WRITE(code,
          "# Vertex 0 is the parent of the roots.\n"
          "for v in 1..$1: if parent[v] == 0: push(order, v)\n"
          "state states[]\nint first[$1 + 1]\nint last[$1 + 1]\npush(states, state(0, UNIT$4))\n"
          "for v in 1..$1 {\nfirst[v] = len(states)\n"
          "for s in 0..$2 - 1: if $3: push(states, state(s, UNIT$4))\nlast[v] = len(states) - 1\n}",
          writer->edges.vertices.text, writer->symbol_count.text, unbarred, zeros);
    WRITE(code,
          "table seen[$1]\namount merged[]\nfor k in 0..len(order) - 1 {\n"
          "int v = order[k]\nint e = edge_up[v]\nint upwards = one_if(e != 0 and $2 == v)\n"
          "clear(seen)\nclear(merged)\n"
          "for a in first[parent[v]]..last[parent[v]] {\nstate upper = states[a]\n"
          "for b in first[v]..last[v] {\nstate lower = states[b]",
          program_integer(code, (int64_t)prices->tallies.count + 1), writer->edges.ends[0].text);
    combine_states(writer);
    WRITE(code,
          "}\n}\nfirst[parent[v]] = len(states)\n"
          "for id in 0..len(merged) - 1: push(states, state(seen[id][0], merged[id]$1))\n"
          "last[parent[v]] = len(states) - 1\n}\nfor a in first[0]..last[0] {\n$2",
          price_each_tally(prices, ", seen[id][$2]", 1),
          price_each_tally(prices, "int $1 = states[a].$1\n", 0));
    price_finish(&writer->here, "states[a].value");
}

static void write_graph(graph_writer *writer) {
    program *code = writer->code;
    writer->edges = emit_edges(code);
    find_symbols(writer);
    if (!context_ok(code->ctx))
        return;
    if (!writer->symbol_count.most) { /* a table 0 wide would lose its subscripts */
        WRITE(code, "int no_symbols = 0");
        writer->symbol_count = snippet_variable("no_symbols", 0, 0);
    }
    writer->here.row = snippet_between("v", snippet_integer(code, 1), writer->edges.vertices);
    writer->here.step[1] = writer->edges.edge;
    writer->prices.own = symbol_at(writer, "s");
    prices_open(&writer->prices, &writer->here);
    if (!context_ok(code->ctx))
        return;
    write_order(writer);
    const char *unbarred = write_pins(writer);
    WRITE(code, "amount answer = NONE");
    (writer->prices.tallies.count ? write_states : write_table)(writer, unbarred);
    program_close(code, code->case_depth);
    emit_print_answer(code, "answer");
}

bool emit_graph(program *code) {
    const model *parsed = code->model;
    if (!parsed->on_graph || parsed->family != FAMILY_SEQUENCE)
        return false;
    graph_writer writer = {code, .here = {.code = code}};
    emit_read_input(code, SIZE_MAX);
    if (context_ok(code->ctx))
        write_graph(&writer);
    prices_close(&writer.prices);
    return context_ok(code->ctx);
}
