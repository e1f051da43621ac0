/* Programs for routes that may go any way. The cells or vertices are numbered from 1, as nodes. */
#include "emit/routes/writer.h"

/* Names the row and the column of `node`. */
static void locate(route_writer *writer) {
    program *code = writer->code;
    if (code->model->on_graph)
        return;
    if (writer->here.row.constant)
        WRITE(code, "int j = node");
    else
        WRITE(code, "int i = (node - 1) / $1 + 1\nint j = (node - 1) % $1 + 1",
              writer->width.most ? writer->width.text : "1");
}

static void each_node(route_writer *writer) {
    WRITE(writer->code, "for node in 1..$1 {", writer->nodes.text);
    locate(writer);
}

static const char *is_open(const route_writer *writer) {
    return writer->code->model->blocked.count ? "(blocked[node] == 0)" : "1";
}

/* Opens two blocks. */
static void each_start(route_writer *writer) {
    bool stated = writer->code->model->starts.count > 0;
    WRITE(writer->code, stated ? "for node in 1..$1 {" : "if $1 > 0 {\nint node = 1", writer->nodes.text);
    locate(writer);
    WRITE(writer->code, "if $1 and $2 and $3 {", is_open(writer), stated ? route_starts(writer).text : "1",
          price_allows(&writer->here, AT_NODE).text);
}

static void write_arcs(route_writer *writer) {
    const edge_list *edges = &writer->edges;
    program *code = writer->code;
    const char *back =
        FILL(code, "($1 and $2 != $3)", edges->two_ways.text, edges->ends[0].text, edges->ends[1].text);
    WRITE(code,
          "# The arcs that leave a node are from first_arc[node] up to first_arc[node + 1].\n"
          "int first_arc[$1 + 2]\n"
          "for e in 1..$2 {\nfirst_arc[$3] += 1\nif $5: first_arc[$4] += 1\n}\n"
          "for node in 1..$1: first_arc[node + 1] += first_arc[node]\n"
          "small arc_target[first_arc[$1 + 1]]\nsmall arc_edge[first_arc[$1 + 1]]\n"
          "for e in 1..$2 {\nadd_arc($3, $4, e)\nif $5: add_arc($4, $3, e)\n}",
          writer->nodes.text, edges->count.text, edges->ends[0].text, edges->ends[1].text, back);
    DEFINE(code, "def void add_arc(int node, int to, int e) {\nfirst_arc[node] -= 1\n"
                 "arc_target[first_arc[node]] = to\narc_edge[first_arc[node]] = e\n}");
}

static void count_arrival(route_writer *writer, const landing *taken) {
    (void)taken;
    WRITE(writer->code, "awaited[to] += 1\nif reached[to] == 0: push(queue, to)\nreached[to] = 1");
}

static void release(route_writer *writer, const landing *taken) {
    if (!writer->prices.tallies.count)
        route_send(writer, taken, "routes[to]");
    WRITE(writer->code, "awaited[to] -= 1\nif awaited[to] == 0: push(queue, to)");
}

static void send_on(route_writer *writer, const landing *taken) {
    route_send(writer, taken, "routes[to]");
}

static void take_next(route_writer *writer) {
    WRITE(writer->code, "while len(queue) > 0 {\nint node = pop(queue)");
    locate(writer);
}

/* Kahn's method, on the nodes that a route reaches. Those that stay behind lie on a circle or after one. */
static void write_topological(route_writer *writer) {
    program *code = writer->code;
    int depth = code->depth;
    route_declare(writer, "routes");
    WRITE(code,
          "# Finds the nodes that a route reaches, and how many moves lead to each.\n"
          "byte reached[$1 + 1]\nint awaited[$1 + 1]\nint queue[]",
          writer->nodes.text);
    each_start(writer);
    route_begin(writer, "routes[node]");
    WRITE(code, "reached[node] = 1\npush(queue, node)\n}\n}");
    take_next(writer);
    route_each_move(writer, count_arrival);
    WRITE(code,
          "}\n# A node has its turn once all those moves have been made.\n"
          "for node in 1..$1: if reached[node] != 0 and awaited[node] == 0: push(queue, node)",
          writer->nodes.text);
    take_next(writer);
    if (writer->prices.tallies.count)
        route_each_move(writer, release);
    route_take(writer, "routes[node]");
    route_visit(writer, "1");
    route_each_move(writer, writer->prices.tallies.count ? send_on : release);
    program_close(code, depth);
    each_node(writer);
    WRITE(code, "if awaited[node] > 0 and $1: stop(\"a route can go round in a circle\")\n}",
          route_ends(writer).text);
}

/* The amount after the move and the cell that it reaches. */
static const char *after_move(const landing *taken, const char *amount) {
    return price_apply(&taken->node, AT_NODE, price_apply(&taken->link, AT_LINK, amount));
}

static void discover(route_writer *writer, const landing *taken) {
    WRITE(writer->code, "if is_none(best[to]) {\nbest[to] = $1\npush(queue, to)\n}",
          after_move(taken, "best[node]"));
}

static void write_breadth_first(route_writer *writer) {
    program *code = writer->code;
    program_tell(code,
                 "best[node] is the best value of a route to a node. All moves cost the same, so the search "
                 "is breadth first.");
    WRITE(code, "amount best[$1 + 1] = NONE\nint queue[]", writer->nodes.text);
    each_start(writer);
    WRITE(code,
          "best[node] = $1\npush(queue, node)\n}\n}\nint head = 0\n"
          "while head < len(queue) {\nint node = queue[head]\nhead += 1",
          price_apply(&writer->here, AT_NODE, "UNIT"));
    locate(writer);
    WRITE(code, "if $1 {", route_ends(writer).text);
    price_finish(&writer->here, "best[node]");
    WRITE(code, "break\n}");
    route_each_move(writer, discover);
}

/* A cost is a value, negated if the greatest is best. */
static const char *cost_of(const route_writer *writer, const char *amount) {
    return FILL(writer->code, writer->code->amounts == AMOUNT_MOST ? "(-$1)" : "$1", amount);
}

/* The range of the cost of a site. */
static snippet cost_at(const route_writer *writer, site_kind site) {
    program *code = writer->code;
    translation here = writer->here;
    here.step[0] = here.step[1] = snippet_variable("step", -LARGEST_SIDE, LARGEST_SIDE);
    return snippet_with(code, OP_MULTIPLY, price_gain(&here, site), code->amounts == AMOUNT_MOST ? -1 : 1);
}

static bool may_fall(const route_writer *writer) {
    return cost_at(writer, AT_NODE).least < 0 || cost_at(writer, AT_LINK).least < 0;
}

static void relax(route_writer *writer, const landing *taken) {
    const char *cost = cost_of(writer, "value");
    WRITE(writer->code, "amount value = $1\nif $2 and $3 < cost: falls = 1", after_move(taken, "best[node]"),
          may_fall(writer) ? "1" : "0", cost);
    WRITE(writer->code, "if $1 < $2 {\nbest[to] = value\nheap_push(waiting, $1, to)\n}", cost,
          cost_of(writer, "best[to]"));
}

static void write_dijkstra(route_writer *writer) {
    program *code = writer->code;
    const char *falls = may_fall(writer) ? "(falls != 0)" : "0", *cost = cost_of(writer, "best[node]");
    program_tell(code, "best[node] is the best value of a route to a node, by Dijkstra's method.");
    WRITE(code, "amount best[$1 + 1] = NONE\nheap waiting\nint falls = 0  # whether a cost is negative",
          writer->nodes.text);
    each_start(writer);
    WRITE(code, "best[node] = $1\nheap_push(waiting, $2, node)\nif $3 and $2 < 0: falls = 1\n}\n}",
          price_apply(&writer->here, AT_NODE, "UNIT"), cost, may_fall(writer) ? "1" : "0");
    WRITE(code,
          "while len(waiting) > 0 and not $1 {\nint cost = heap_key(waiting)\nint node = heap_pop(waiting)\n"
          "if cost != $2: continue",
          falls, cost);
    locate(writer);
    WRITE(code, "if $1 {", route_ends(writer).text);
    price_finish(&writer->here, "best[node]");
    WRITE(code, "}");
    route_each_move(writer, relax);
    WRITE(code, "}\nif $1 {\n# With negative costs there must be no circle.\nanswer = NONE", falls);
    write_topological(writer);
}

static void send_later(route_writer *writer, const landing *taken) {
    route_send(writer, taken, "later[to]");
}

static void write_layers(route_writer *writer, snippet fewest, snippet most) {
    program *code = writer->code;
    bool carries = writer->prices.tallies.count > 0;
    int depth = code->depth;
    each_start(writer);
    route_begin(writer, "now[node]");
    WRITE(code,
          "}\n}\nfor step in 0..$1 {\nint goes_on = 0\nfor node in 1..$2 {\nif $3: continue\ngoes_on = 1",
          most.text, writer->nodes.text, carries ? "now[node] == 0" : "is_none(now[node])");
    locate(writer);
    route_take(writer, "now[node]");
    route_visit(writer,
                snippet_operation(code, OP_AT_LEAST, snippet_variable("step", 0, INT64_MAX), fewest).text);
    WRITE(code, "if step == $1: continue", most.text);
    route_each_move(writer, send_later);
    program_close(code, depth + 1);
    WRITE(code, "if goes_on == 0: break\nswap(now, later)\n}");
}

static void add_entry(route_writer *writer, const landing *taken) {
    amount_merge_into(writer->code, "moves[node][to]", after_move(taken, "UNIT"));
}

static const char advance[] =
    "# Makes so many moves, by squaring their matrix.\n"
    "def void advance(int steps_left) {\n"
    "while steps_left > 0 {\n"
    "if steps_left % 2 == 1 {\n"
    "fill(later, NONE)\n"
    "for a in 0..$1: for b in 0..$1: later[b] = merge(later[b], join(now[a], moves[a][b]))\n"
    "swap(now, later)\n}\n"
    "steps_left = steps_left / 2\n"
    "if steps_left == 0: break\n"
    "amount square[$1 + 1][$1 + 1] = NONE\n"
    "for a in 0..$1 {\nfor b in 0..$1 {\n"
    "amount first = moves[a][b]\n"
    "if is_none(first): continue\n"
    "for c in 0..$1: square[a][c] = merge(square[a][c], join(first, moves[b][c]))\n}\n}\n"
    "swap(moves, square)\n}\n}";

static void write_powers(route_writer *writer, snippet fewest, snippet most) {
    program *code = writer->code;
    bool one_length = code->model->steps[0] == code->model->steps[1];
    DEFINE(code, advance, writer->nodes.text);
    each_start(writer);
    WRITE(code, "now[node] = $1\n}\n}", price_apply(&writer->here, AT_NODE, "UNIT"));
    if (!one_length)
        WRITE(code, "# After the fewest moves, a route may step from an end to node 0, and stay there.\n"
                    "for may_end in 0..1 {");
    WRITE(code, "amount moves[$1 + 1][$1 + 1] = NONE", writer->nodes.text);
    each_node(writer);
    WRITE(code, "if not $1: continue", is_open(writer));
    route_each_move(writer, add_entry);
    if (one_length) {
        WRITE(code, "}\nadvance($1)", most.text);
        each_node(writer);
        WRITE(code, "if $1 and $2 {", is_open(writer), route_ends(writer).text);
        price_finish(&writer->here, "now[node]");
        WRITE(code, "}\n}");
        return;
    }
    WRITE(code, "if may_end == 1 and $1: moves[node][0] = UNIT\n}\nmoves[0][0] = UNIT",
          route_ends(writer).text);
    WRITE(code, "advance(may_end == 1 ? plus($2 - $1, 1) : $1)\n}", fewest.text, most.text);
    price_finish(&writer->here, "now[0]");
}

/* Powers take about 32 n^3 joins, and a layer one for each node and move. */
static void write_steps(route_writer *writer) {
    enum { MOST_MATRIX_NODES = 3000, FEW_STEPS = 1000 };
    program *code = writer->code;
    const expr *const *bounds = code->model->steps;
    const char *nodes = writer->nodes.text;
    snippet most = snippet_keep(code, "most_steps", translate_fixed(code, bounds[1]));
    snippet fewest =
        bounds[0] == bounds[1] ? most : snippet_keep(code, "fewest_steps", translate_fixed(code, bounds[0]));
    program_tell(
        code, "now[node] stands for the routes that reach a node in the moves that have been made so far.");
    WRITE(code, "if min($1, $2) < 0: stop(\"the number of steps is negative\")", fewest.text, most.text);
    route_declare(writer, "now");
    route_declare(writer, "later");
    WRITE(code, "if $1 <= $2 {", fewest.text, most.text);
    if (!writer->prices.tallies.count && most.most > FEW_STEPS && writer->nodes.least <= MOST_MATRIX_NODES) {
        WRITE(code, "if $1 <= $2 and $3 / 32 > $1 * $1 * $1 / ($4 + 1) {", nodes,
              program_integer(code, MOST_MATRIX_NODES), most.text,
              code->model->on_graph ? FILL(code, "$1 + $2", nodes, writer->edges.count.text)
                                    : FILL(code, "5 * $1", nodes));
        write_powers(writer, fewest, most);
        WRITE(code, "} else {");
    }
    write_layers(writer, fewest, most);
}

/* Whether the goal is to keep some costs low, so that circles do no harm. */
static bool seeks_cheapest(const route_writer *writer) {
    amount_kind amounts = writer->code->amounts;
    const site_parts *gains = &writer->prices.gains;
    bool cheapest = amounts & AMOUNT_BEST && !writer->prices.tallies.count;
    for (size_t k = 0; k < gains->count && amounts == AMOUNT_MOST; k++)
        cheapest &= gains->at[k].site == AT_END || gains->at[k].factor.most < 0 || !may_fall(writer);
    return cheapest;
}

void network_write(route_writer *writer) {
    program *code = writer->code;
    const model *parsed = code->model;
    if (parsed->on_graph) {
        writer->nodes = writer->height;
        writer->here.row.text = "node";
        write_arcs(writer);
    } else {
        program_tell(code, "The cells are numbered in reading order, as nodes.");
        writer->nodes =
            snippet_keep(code, "nodes", snippet_operation(code, OP_MULTIPLY, writer->height, writer->width));
        if (writer->height.constant && writer->height.least == 1)
            writer->here.row = writer->height;
    }
    writer->sizes = FILL(code, "[$1 + 1]", writer->nodes.text);
    route_prepare(writer);
    WRITE(code, "byte blocked[$1 + 1]", writer->nodes.text);
    each_node(writer);
    WRITE(code, "if $1 {\nblocked[node] = 1\n} else {",
          translate_places(&writer->here, &parsed->blocked).text);
    route_try_offsets(writer);
    WRITE(code, "}\n}");
    if (parsed->steps[0]) {
        write_steps(writer);
    } else if (!seeks_cheapest(writer)) {
        program_tell(code, "routes[node] stands for the routes that reach a node. The nodes are taken in "
                           "topological order.");
        write_topological(writer);
    } else if (!may_fall(writer) && cost_at(writer, AT_NODE).constant && cost_at(writer, AT_LINK).constant) {
        write_breadth_first(writer);
    } else {
        write_dijkstra(writer);
    }
}
