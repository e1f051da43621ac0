/* The program for a sequence without a finite set of states: it keeps a table from the states that are
 * reached to their counts, and fills one cell at a time. */
#include "emit/kinds.h"

#include "emit/registers.h"

static const char c_table[] =
    "enum { PARTS = $1 };\n"
    "typedef struct {\n"
    "    long long state[PARTS];\n"
    "    number count;\n"
    "    int taken;\n"
    "} entry;\n"
    "\n"
    "// Adds to the count of a state, in a hash table. Returns 1 if the state is new.\n"
    "static size_t add_to(entry *table, size_t size, const long long *state, number count) {\n"
    "    unsigned long long slot = 0;\n"
    "    for (int part = 0; part < PARTS; part++)\n"
    "        slot = (slot + state[part]) * 0x9E3779B97F4A7C15u;\n"
    "    for (slot = (slot >> 20) % size; table[slot].taken; slot = (slot + 1) % size)\n"
    "        if (memcmp(table[slot].state, state, sizeof table->state) == 0)\n"
    "            break;\n"
    "    size_t was_free = !table[slot].taken;\n"
    "    table[slot].taken = 1;\n"
    "    memcpy(table[slot].state, state, sizeof table->state);\n"
    "    table[slot].count = add(table[slot].count, count);\n"
    "    return was_free;\n"
    "}\n";

static void write_symbols(const registers *state) {
    program *code = state->code;
    phrase_list symbols = {0};
    for (size_t k = 0; k < state->question->symbols.count; k++) {
        snippet symbol = snippet_constant(code, state->question->symbols.at[k]);
        phrase_push(code->book, &symbols,
                    (state->characters ? snippet_as_character(code, symbol) : symbol).text);
    }
    program_list(code, "long long", "symbols", &symbols);
    program_spell(code, c_table, "", phrase(code->book, "%zu", state->updates.count));
}

static const char *new_part(const registers *state, size_t part) {
    return phrase_replace(state->code->book, state->updates.at[part], OWN_PART,
                          phrase(state->code->book, "old[%zu]", part));
}

static void skip_on(program *code, const phrase_list *conditions) {
    for (size_t k = 0; k < conditions->count; k++)
        program_if(code, conditions->at[k], "continue");
}

/* Opens a loop over the table's entries, with the state as `name` and its count as `count`. */
static void open_entries(program *code, const char *name, bool used) {
    program_block(code, "for (size_t slot = 0; slot < size; slot++) {",
                  "for $1, count in table.items():", name);
    program_spell(code, "number count = table[slot].count;", "");
    program_spell(code, used ? "const long long *$1 = table[slot].state;" : "", "", name);
    program_spell(code, "if (!count) continue;", "");
}

static void write_sweep(const registers *state) {
    program *code = state->code;
    phrasebook *book = code->book;
    size_t symbols = state->question->symbols.count;
    const char *all = phrase_join(book, &state->breaks, " ", " ");
    for (size_t k = 0; k < state->updates.count; k++)
        all = phrase(book, "%s %s", all, new_part(state, k));
    program_spell(
        code, "size_t size = 1, used = 1;\nentry *table = allocate(size, sizeof *table);\ntable->count = 1;",
        "table: Any = {(0,) * $1: 1}", phrase(book, "%zu", state->updates.count));
    program_for(code, "place", "1", "length");
    program_spell(
        code, "size_t room = $1 * used + 1;\nentry *following = allocate(room, sizeof *table);\nused = 0;",
        "following: Any = defaultdict(int)", phrase(book, "%zu", symbols + (symbols + 1) / 2));
    open_entries(code, "old", program_mentions(code, all, "old"));
    program_block(code, "for (int choice = 0; choice < $1; choice++) {",
                  "for choice, symbol in enumerate(symbols):", phrase(book, "%zu", symbols));
    bool reads_symbol = program_mentions(code, all, "symbol");
    program_spell(code, reads_symbol ? "long long symbol = symbols[choice];" : "(void)symbols;", "");
    program_spell(code, "long long now[PARTS] = {", "now = (");
    for (size_t k = 0; k < state->updates.count; k++)
        program_linef(code, "    %s,%s", new_part(state, k),
                      program_remark(code, phrase(book, "[%zu] %s", k, state->meanings.at[k])));
    program_spell(code, "};", ")");
    skip_on(code, &state->breaks);
    program_spell(code, "used += add_to(following, room, now, count);",
                  code->counts == COUNTS_CAPPED ? "following[now] += count"
                                                : "following[now] = (following[now] + count) % MOD");
    program_close(code);
    program_close(code);
    program_spell(code, "free(table);\ntable = following, size = room;", "table = following");
    program_close(code);
}

bool emit_totals(program *code, const problem *question) {
    registers state = {.code = code, .question = question};
    program_comment(code, "The states are not finitely many, so it fills one cell at a time, and counts the "
                          "ways to reach each state that occurs.");
    emit_read_input(code, SIZE_MAX);
    int depth = code->depth;
    program_enter(code, PART_DEFINITIONS);
    if (!registers_find(&state))
        return false;
    write_symbols(&state);
    program_enter(code, PART_MAIN);
    code->depth = depth;
    program_declare(code, "long long", "length", translate_fixed(code, code->model->rows).text);
    program_stop_if(code, EITHER(code, "length < 0 || length > INT_MAX", "length < 0"),
                    "the length is out of range");
    write_sweep(&state);
    program_declare(code, "number", "answer", "0");
    open_entries(code, "now",
                 program_mentions(code, phrase_join(code->book, &state.failures, " ", " "), "now"));
    skip_on(code, &state.failures);
    program_spell(code, "answer = add(answer, count);", "answer += count");
    program_close(code);
    program_spell(code, "free(table);", "");
    emit_print_answer(code, code->python && code->counts != COUNTS_CAPPED ? "answer % MOD" : "answer");
    return context_ok(code->ctx);
}
