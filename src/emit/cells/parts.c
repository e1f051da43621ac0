/* The parts of the state: their names, their tables, and their values at the start. */
#include "emit/cells/writer.h"

#include <string.h>

static const char trie_builder[] = "# The words as a trie. $1[node][symbol] then follows the longest end of "
                                   "the text that begins a word, and\n"
                                   "# $2[node] tells whether a word ends there.\n"
                                   "int $1[$3 + 1][$4]\n"
                                   "int $2[$3 + 1]\n"
                                   "int $5 = 0\n"
                                   "for word in 1..$6 {\n"
                                   "int node = 0\n"
                                   "for letter in 1..$7 {\n"
                                   "int number_of = $8\n"
                                   "if number_of < 0: node = -1\n"
                                   "if node < 0: break\n"
                                   "$5 += $1[node][number_of] == 0\n"
                                   "if $1[node][number_of] == 0: $1[node][number_of] = $5\n"
                                   "node = $1[node][number_of]\n"
                                   "}\n"
                                   "if node >= 0: $2[node] = 1\n"
                                   "}";

static const char trie_linker[] = "int $3[$5 + 1]\n"
                                  "int $4[]\n"
                                  "push($4, 0)\n"
                                  "for done in 0..$5 {\n"
                                  "int node = $4[done]\n"
                                  "$2[node] |= $2[$3[node]]\n"
                                  "for letter in 0..$6 - 1 {\n"
                                  "int shorter = node == 0 ? 0 : $1[$3[node]][letter]\n"
                                  "if $1[node][letter] == 0 {\n"
                                  "$1[node][letter] = shorter\n"
                                  "} else {\n"
                                  "$3[$1[node][letter]] = shorter\n"
                                  "push($4, $1[node][letter])\n"
                                  "}\n"
                                  "}\n"
                                  "}";

static bool may_be_named(sweep_writer *sweep, const lowered *node, int hops) {
    const model *parsed = sweep->code->model;
    if (node->kind == LOWERED_IF || node->kind == LOWERED_AT)
        return may_be_named(sweep, node->operands[1], hops) ||
               may_be_named(sweep, node->operands[node->count - 1], hops);
    if (node->kind == LOWERED_CARRIED) {
        const definition_form *defined = &parsed->definitions.at[node->index];
        bool may = hops && may_be_named(sweep, lowered_of(defined->general), hops - 1);
        for (size_t k = 0; k < defined->fixed_count; k++)
            may = may || (hops && may_be_named(sweep, lowered_of(defined->fixed[k].value), hops - 1));
        return may;
    }
    return node->kind == LOWERED_CELL ? sweep->symbol.sort != SORT_NUMBER
           : node->kind == LOWERED_ELEMENT
               ? sweep->code->parameters[node->index].sort != SORT_NUMBER
               : node->constant.named || (node->kind == LOWERED_APPLY && node->count > 1);
}

static snippet kind_of(sweep_writer *sweep, const scheme_part *part) {
    bool is_cell = part->kind == PART_CELLS ? !sweep->board : part->kind == PART_KEPT && !part->source;
    snippet made = is_cell ? sweep->symbol : snippet_number(NULL);
    if (part->kind == PART_DEFINITION || part->kind == PART_MEMO || part->source)
        made.sort = may_be_named(sweep, part->node, 3) ? SORT_MIXED : SORT_NUMBER;
    if (part->kind == PART_TOTAL && part->modulus) {
        translation here = sweep_plain(sweep, part->turn);
        made = snippet_operation(sweep->code, OP_REMAINDER, snippet_number("0"),
                                 translate(&here, part->modulus));
    }
    made.constant = false;
    return made;
}

static const char *source_of(sweep_writer *sweep, const lowered *node) {
    return phrase_source(sweep->code->book, node->where);
}

static const char *describe_total(sweep_writer *sweep, const scheme_part *part) {
    const char *sum = "";
    for (size_t k = 0; k < part->shares.count; k++) {
        const linear_term *term = &part->shares.at[k].term;
        sum = FILL(sweep->code, "$1$2$3", sum, term->negative ? (k ? " - " : "-") : (k ? " + " : ""),
                   source_of(sweep, term->node));
        for (size_t factor = 0; factor < term->factor_count; factor++)
            sum = FILL(sweep->code, "$1 * ($2)", sum, source_of(sweep, term->factors[factor]));
    }
    return FILL(sweep->code, part->modulus ? "$1 so far, modulo $2" : "$1 so far", sum,
                part->modulus ? source_of(sweep, part->modulus) : "");
}

/* Sets *name to a wish, and returns a template in which $1 is the part as it is written. */
static const char *describe(sweep_writer *sweep, const scheme_part *part, const char **name) {
    static const char *const words[][2] = {
        [PART_CELLS] = {"last", "the last cell"},
        [PART_COVERED] = {"covered", "a bit for each of the next cells that a tile covers"},
        [PART_KEPT] = {"kept", "$1, once it is known"},
        [PART_MEMO] = {"latest", "$1 for the last cell"},
        [PART_TOTAL] = {"total", ""},
        [PART_FOLD] = {"running", "$1 so far"},
        [PART_TRACKER] = {"matched", "the state of the automaton of $1"},
        [PART_DEFINITION] = {"", "its latest value"}};
    *name = part->kind == PART_DEFINITION ? sweep->code->model->definitions.at[part->index].name
                                          : words[part->kind][0];
    if (part->kind == PART_CELLS && sweep->board)
        return *name = "profile", "the symbols of the last cells, the latest in the lowest bits";
    if (part->kind == PART_KEPT && !part->node)
        return *name = "first", phrase(sweep->code->book, "cell %d", (int)part->index);
    if (part_is_fold(part, FOLD_DISTINCT))
        return *name = "used", "a bit for each symbol that $1 has met";
    if (part_is_order(part))
        return *name = "order",
               "for $1, 0 while the cells equal the bound's digits, and then -1 (below) or 1 (above)";
    size_t earlier = 0;
    for (size_t k = 0; k < part->number; k++)
        earlier += sweep->plan->parts.at[k]->kind == part->kind && part->kind != PART_DEFINITION;
    *name = earlier ? phrase(sweep->code->book, "%s%zu", *name, earlier + 1) : *name;
    return words[part->kind][1];
}

void parts_name(sweep_writer *sweep) {
    program *code = sweep->code;
    size_t count = 1;
    for (size_t k = 0; k < sweep->plan->parts.count; k++)
        count += (size_t)sweep->plan->parts.at[k]->depth;
    sweep->slots = book_new(code->book, count, sizeof *sweep->slots);
    program_tell(
        code,
        count > 1
            ? "It fills one cell at a time. dp[id] stands for the ways to fill the cells so far that lead "
              "to state number id, which is made of:"
            : "It fills one cell at a time. No rule links the cells, so there is just one state.");
    for (size_t k = 0; sweep->slots && k < sweep->plan->parts.count; k++) {
        const scheme_part *part = sweep->plan->parts.at[k];
        const char *wish, *meaning = describe(sweep, part, &wish);
        sweep->parts[k] = (part_writer){kind_of(sweep, part), .wish = wish, .first_slot = sweep->slot_count};
        for (int64_t age = 1; age <= part->depth; age++) {
            const char *own = age == 1 ? wish : phrase(code->book, "%s_%d_back", wish, (int)age);
            state_slot *slot = &sweep->slots[sweep->slot_count++];
            *slot = (state_slot){program_name(code, own), program_name(code, FILL(code, "$1_of", own)), part,
                                 age};
            const char *told = age > 1 ? "the same, one cell earlier"
                               : part->kind == PART_TOTAL
                                   ? describe_total(sweep, part)
                                   : FILL(code, meaning, part->node ? source_of(sweep, part->node) : "");
            program_tell(code, FILL(code, "- $1: $2", own, told));
        }
    }
}

static const char *numbers_list(program *code, const char *wish, const char *about, const uint32_t *numbers,
                                size_t count) {
    phrase_list items = {0};
    for (size_t k = 0; k < count; k++)
        phrase_add(code->book, &items, "%u", numbers[k]);
    return program_list(code, "small", wish, about, &items);
}

static void prepare_matcher(sweep_writer *sweep, const scheme_part *part) {
    program *code = sweep->code;
    const scheme_matcher *matcher = &part->matcher;
    const char **tables = part_of(sweep, part)->tables;
    size_t entries = matcher->next[0].count;
    bool counts = part_is_tracker(part, TRACK_MATCHES);
    tables[0] = numbers_list(code, "class_of", "Symbols of one class are alike to the pattern.",
                             matcher->class_of.at, matcher->class_of.count);
    tables[1] = numbers_list(
        code, "follows",
        FILL(code,
             counts
                 ? "The automaton of $1: the next state, by state and class."
                 : "The automaton of $1: the next state, by state and class. 0 can never match, and 2 has.",
             source_of(sweep, part->node)),
        matcher->next[0].at, entries);
    tables[2] = numbers_list(code, counts ? "ending" : "follows_last",
                             counts ? "How many matches end there." : "The same for the last cell.",
                             counts ? matcher->paid[0].at : matcher->next[1].at, entries);
    tables[3] =
        numbers_list(code, "ending_last", "The same for the last cell.", matcher->paid[1].at, entries);
}

/* The number of the symbol that the character is, or -1. */
static const char *number_of(sweep_writer *sweep, snippet letter) {
    program *code = sweep->code;
    const char *name = program_name(code, "symbol_number");
    DEFINE(code, "def int $1(int letter) {\nfor k in 0..$2 - 1: if $3: return k\nreturn -1\n}", name,
           sweep->symbol_count.text,
           snippet_operation(code, OP_EQUAL, sweep_symbol(sweep, snippet_number("k")),
                             snippet_of_sort("letter", SORT_CHARACTER))
               .text);
    return FILL(code, "$1($2)", name, letter.text);
}

static void prepare_words(sweep_writer *sweep, const scheme_part *part) {
    program *code = sweep->code;
    size_t index = part->node->index;
    const input_shape *shape = &code->shapes[index];
    const char **tables = part_of(sweep, part)->tables, *nodes = program_name(code, "nodes");
    snippet one = snippet_integer(code, 1),
            word = snippet_between("word", one, shape->starts ? shape->rows : one);
    snippet length = shape->starts ? snippet_row_length(code, index, word) : shape->rows,
            letter = snippet_between("letter", one, length);
    tables[0] = program_name(code, "trie");
    tables[1] = program_name(code, "ends_word");
    WRITE(code, trie_builder, tables[0], tables[1],
          shape->starts ? FILL(code, "$1[$2 + 1]", shape->starts, shape->rows.text) : length.text,
          sweep->symbol_count.text, nodes, shape->starts ? shape->rows.text : "1", length.text,
          number_of(sweep, shape->starts ? snippet_element(code, index, word, letter)
                                         : snippet_element(code, index, letter, one)));
    WRITE(code, trie_linker, tables[0], tables[1], program_name(code, "fallback"),
          program_name(code, "waiting"), nodes, sweep->symbol_count.text);
}

static void prepare_order(sweep_writer *sweep, const scheme_part *part) {
    program *code = sweep->code;
    snippet letter =
        snippet_element(code, part->node->index,
                        snippet_between("i", snippet_integer(code, 1), code->shapes[part->node->index].rows),
                        snippet_integer(code, 1));
    WRITE(code,
          "if $2 != $3: stop(\"the word is not as long as the sequence\")\n"
          "int $1[$2 + 1]\n"
          "for i in 1..$2 {\n"
          "$1[i] = $4\n"
          "if $1[i] < 0: stop(\"the word holds something that is no symbol\")\n"
          "}",
          part_of(sweep, part)->tables[0] = program_name(code, "bound_symbols"), sweep->size[0].text,
          code->shapes[part->node->index].rows.text, number_of(sweep, letter));
}

/* Spells the bound in the base. What is left over after the cells' digits is larger than they can be. */
static void prepare_comparison(sweep_writer *sweep, const scheme_part *part) {
    program *code = sweep->code;
    translation here = sweep_plain(sweep, part->turn);
    const char **tables = part_of(sweep, part)->tables;
    snippet base = translate_as(&here, part->node->operands[0], SORT_NUMBER),
            digit = sweep_symbol(sweep, snippet_variable("k", 0, LARGEST_SIDE));
    tables[0] = program_name(code, "bound_digits");
    tables[1] = program_name(code, "beyond");
    WRITE(
        code,
        "if $4 < 1: stop(\"the base is below 1\")\n"
        "for k in 0..$6 - 1: if not $7: stop(\"a symbol is no digit in that base\")\n"
        "int $1[$3 + 1]\n"
        "int $2 = $5\n"
        "for i in $3..1 by -1 {\n"
        "if $2 < 0: break\n"
        "$1[i] = $2 % max($4, 1)\n"
        "$2 = $2 / max($4, 1)\n"
        "}",
        tables[0], tables[1], sweep->size[0].text, base.text,
        translate_as(&here, part->node->operands[1], SORT_NUMBER).text, sweep->symbol_count.text,
        snippet_within(code, digit, snippet_integer(code, 0), snippet_with(code, OP_SUBTRACT, base, 1)).text);
}

/* Whether a rule could ask for the definition at a place past the last cell. */
static bool is_read_ahead(const scheme *plan, const scheme_part *part) {
    for (size_t k = 0; k < plan->sites.count; k++)
        for (size_t own = 0; own < plan->sites.at[k]->reads.count; own++) {
            const scheme_read *read = &plan->sites.at[k]->reads.at[own];
            if (read->part && (read->part->source == part || (read->part == part && read->offset[0] > 0)))
                return true;
        }
    return false;
}

void parts_prepare(sweep_writer *sweep) {
    program *code = sweep->code;
    for (size_t k = 0; k < sweep->plan->parts.count; k++) {
        const scheme_part *part = sweep->plan->parts.at[k];
        const definition_form *defined =
            part->kind == PART_DEFINITION ? &code->model->definitions.at[part->index] : NULL;
        if (part->kind == PART_TRACKER)
            (part_is_tracker(part, TRACK_WORDS)   ? prepare_words
             : part_is_tracker(part, TRACK_ORDER) ? prepare_order
                                                  : prepare_matcher)(sweep, part);
        else if (part_is_fold(part, FOLD_COMPARISON))
            prepare_comparison(sweep, part);
        else if (part_is_fold(part, FOLD_DISTINCT) && sweep->symbol_count.least > 62)
            program_refuse(code, part->node->where, "a set of bits holds at most 62 symbols");
        else if (part_is_fold(part, FOLD_DISTINCT))
            WRITE(code, "if $1 > 62: stop(\"too many symbols for a set of bits\")", sweep->symbol_count.text);
        else if (defined && defined->fixed_count && is_read_ahead(sweep->plan, part))
            WRITE(code, "if $1: stop(\"a definition has a line past the end\")",
                  snippet_with(code, OP_LESS, sweep->size[0], defined->fixed[defined->fixed_count - 1].index)
                      .text);
    }
}

/* The definition's value at a place before the first. */
static snippet definition_before(sweep_writer *sweep, const scheme_part *part, snippet index) {
    program *code = sweep->code;
    const definition_form *defined = &code->model->definitions.at[part->index];
    snippet found = snippet_integer(code, 0);
    for (size_t k = 0; k < defined->fixed_count && defined->fixed[k].index < 1; k++)
        found = snippet_choice(code, snippet_with(code, OP_EQUAL, index, defined->fixed[k].index),
                               translate(&(translation){.code = code}, lowered_of(defined->fixed[k].value)),
                               found);
    return snippet_as(code, found, part_of(sweep, part)->kind.sort);
}

const char *slot_start(sweep_writer *sweep, const state_slot *slot) {
    program *code = sweep->code;
    const scheme_part *part = slot->part;
    translation here = sweep_plain(sweep, part->turn);
    if (part->kind == PART_DEFINITION)
        return definition_before(sweep, part, snippet_integer(code, 1 - slot->age)).text;
    if (part->source)
        return definition_before(sweep, part->source, translate(&here, part->node->operands[0])).text;
    if (part_is_fold(part, FOLD_EXTREME))
        return part->node->op == OP_MIN ? "LARGEST" : "-LARGEST";
    if (part_is_fold(part, FOLD_PRODUCT))
        return part->node->count ? FILL(code, "modulo(1, $1)", translate(&here, part->node->operands[0]).text)
                                 : "1";
    if (part_is_fold(part, FOLD_COMPARISON))
        return FILL(code, "($1 < 0 ? 1 : $1 > 0 ? -1 : 0)", part_of(sweep, part)->tables[1]);
    if (part_is_tracker(part, TRACK_WORDS)) /* an empty word is found at once */
        return FILL(code, "-$1[0]", part_of(sweep, part)->tables[1]);
    if (part_is_tracker(part, TRACK_PATTERN) && part->matcher.matches_empty)
        return FILL(code, "($1 == 0 ? 2 : 1)", sweep->size[0].text);
    return part_is_tracker(part, TRACK_PATTERN) || part_is_tracker(part, TRACK_MATCHES) ? "1" : "0";
}
