/* What happens on a visit to a cell or a vertex: its routes are taken out, priced, and handed on. */
#include "emit/routes/writer.h"

static const char bags[] = "# A bag is a linked list of entries, and 0 is the empty one.\n"
                           "record entry(int link, amount value$1)\n"
                           "def int add_to_bag(int bag, amount value$1) {\n"
                           "entry added = entry(bag, value$2)\n"
                           "if len(spare) == 0 {\npush(entries, added)\nreturn len(entries) - 1\n}\n"
                           "bag = pop(spare)\nentries[bag] = added\nreturn bag\n}\n"
                           "# Empties the bag into `gathered`, with one amount for each key of `seen`.\n"
                           "def void gather(int bag) {\n"
                           "clear(seen)\nclear(gathered)\n"
                           "while bag != 0 {\n"
                           "int id = intern(seen$3)\n"
                           "if id == len(gathered): push(gathered, NONE)\n"
                           "gathered[id] = merge(gathered[id], entries[bag].value)\n"
                           "push(spare, bag)\nbag = entries[bag].link\n}\n}";

void route_prepare(route_writer *writer) {
    program *code = writer->code;
    const price_list *prices = &writer->prices;
    WRITE(code, "amount answer = NONE");
    if (writer->may_coincide)
        WRITE(code,
              "# Two moves to one cell count once, so each cell notes which visit last reached it.\n"
              "int last_from$1\nint origin = 0",
              writer->sizes);
    if (!prices->tallies.count)
        return;
    prices_tell(prices);
    DEFINE(code, bags, price_each_tally(prices, ", int $1", 0), price_each_tally(prices, ", $1", 0),
           price_each_tally(prices, ", entries[bag].$1", 0));
    WRITE(code,
          "entry entries[]\npush(entries, entry(0, NONE$1))\nint spare[]\ntable seen[$2]\namount gathered[]",
          price_each_tally(prices, ", 0", 0), program_integer(code, (int64_t)prices->tallies.count));
}

void route_declare(route_writer *writer, const char *table) {
    WRITE(writer->code, writer->prices.tallies.count ? "int $1$2" : "amount $1$2 = NONE", table,
          writer->sizes);
}

static void hand_on(route_writer *writer, const char *entry, const char *amount, const char *tallies) {
    if (writer->prices.tallies.count)
        WRITE(writer->code, "$1 = add_to_bag($1, $2$3)", entry, amount, tallies);
    else
        amount_merge_into(writer->code, entry, amount);
}

void route_begin(route_writer *writer, const char *entry) {
    hand_on(writer, entry, "UNIT", price_each_tally(&writer->prices, ", 0", 0));
}

void route_take(route_writer *writer, const char *entry) {
    if (writer->prices.tallies.count)
        WRITE(writer->code,
              "gather($1)\n$1 = 0\nfor id in 0..len(gathered) - 1 {\namount count = gathered[id]\n$2", entry,
              price_each_tally(&writer->prices, "int $1 = seen[id][$2]\n", 0));
    else
        WRITE(writer->code, "amount count = $1\n$1 = NONE", entry);
}

static void pay(route_writer *writer, site_kind site) {
    WRITE(writer->code, "count = $1", price_apply(&writer->here, site, "count"));
    prices_write_growth(&writer->here, site);
}

void route_visit(route_writer *writer, const char *may_end) {
    program *code = writer->code;
    pay(writer, AT_NODE);
    WRITE(code, "if $1 and $2 {", may_end, route_ends(writer).text);
    price_finish(&writer->here, "count");
    WRITE(code, "}");
    if (prices_are_alike(&writer->prices))
        pay(writer, AT_LINK);
}

void route_send(route_writer *writer, const landing *taken, const char *entry) {
    bool paid = prices_are_alike(&writer->prices);
    const char *tallies = "";
    for (size_t k = 0; k < writer->prices.tallies.count; k++) {
        const site_tally *tally = &writer->prices.tallies.at[k];
        tallies = FILL(writer->code, "$1, $2", tallies,
                       paid ? tally->name : price_grow(&taken->link, AT_LINK, tally, tally->name));
    }
    hand_on(writer, entry, paid ? "count" : price_apply(&taken->link, AT_LINK, "count"), tallies);
}
