/* The program for a sequence without a finite set of states: it keeps a table from the states that are
 * reached to their counts, and fills one cell at a time. */
#include "emit/kinds.h"

#include "emit/registers.h"

static const char c_table[] =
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
    if (!code->python)
        program_addf(code, "enum { PARTS = %zu };\n%s", state->updates.count, c_table);
}

static const char *new_part(const registers *state, size_t part) {
    return phrase_replace(state->code->book, state->updates.at[part], OWN_PART,
                          phrase(state->code->book, "old[%zu]", part));
}

static void write_new_state(const registers *state) {
    program *code = state->code;
    program_line(code, EITHER(code, "long long now[PARTS] = {", "now = ("));
    for (size_t k = 0; k < state->updates.count; k++)
        program_linef(code, "    %s,%s", new_part(state, k),
                      program_remark(code, phrase(code->book, "[%zu] %s", k, state->meanings.at[k])));
    program_line(code, EITHER(code, "};", ")"));
}

static void skip_on(program *code, const phrase_list *conditions) {
    for (size_t k = 0; k < conditions->count; k++)
        program_if(code, conditions->at[k], "continue");
}

/* Opens a loop over the table's entries, with the state as `name` and its count as `count`. */
static void open_entries(program *code, const char *name, bool used) {
    program_line(code, EITHER(code, "for (size_t slot = 0; slot < size; slot++) {",
                              phrase(code->book, "for %s, count in table.items():", name)));
    code->depth++;
    if (code->python)
        return;
    program_declare(code, "number", "count", "table[slot].count");
    if (used)
        program_statementf(code, "const long long *%s = table[slot].state", name);
    program_if(code, "!count", "continue");
}

static void write_sweep(const registers *state) {
    program *code = state->code;
    phrasebook *book = code->book;
    size_t symbols = state->question->symbols.count;
    const char *all = phrase_join(book, &state->breaks, " ", " ");
    for (size_t k = 0; k < state->updates.count; k++)
        all = phrase(book, "%s %s", all, new_part(state, k));
    program_statement(code, EITHER(code, "size_t size = 1, used = 1",
                                   phrase(book, "table: Any = {(0,) * %zu: 1}", state->updates.count)));
    program_statement(code, EITHER(code, "entry *table = allocate(size, sizeof *table)", NULL));
    program_statement(code, EITHER(code, "table->count = 1", NULL));
    program_for(code, "place", "1", "length");
    if (!code->python)
        program_statementf(code, "size_t room = %zu * used + 1", symbols + (symbols + 1) / 2);
    program_statement(code, EITHER(code, "entry *following = allocate(room, sizeof *table)",
                                   "following: Any = defaultdict(int)"));
    program_statement(code, EITHER(code, "used = 0", NULL));
    open_entries(code, "old", program_mentions(code, all, "old"));
    program_line(code, EITHER(code, phrase(book, "for (int choice = 0; choice < %zu; choice++) {", symbols),
                              "for choice, symbol in enumerate(symbols):"));
    code->depth++;
    if (!code->python)
        program_statement(code, program_mentions(code, all, "symbol") ? "long long symbol = symbols[choice]"
                                                                      : "(void)symbols");
    write_new_state(state);
    skip_on(code, &state->breaks);
    program_statement(code, EITHER(code, "used += add_to(following, room, now, count)",
                                   code->counts == COUNTS_CAPPED
                                       ? "following[now] += count"
                                       : "following[now] = (following[now] + count) % MOD"));
    program_close(code);
    program_close(code);
    program_statement(code, EITHER(code, "free(table)", NULL));
    program_statement(code, EITHER(code, "table = following, size = room", "table = following"));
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
    program_declare(code, "long long", "length",
                    translate_number(&(translation){.code = code}, lowered_of(code->model->rows)).text);
    program_stop_if(code, EITHER(code, "length < 0 || length > INT_MAX", "length < 0"),
                    "the length is out of range");
    write_sweep(&state);
    program_declare(code, "number", "answer", "0");
    open_entries(code, "now",
                 program_mentions(code, phrase_join(code->book, &state.failures, " ", " "), "now"));
    skip_on(code, &state.failures);
    program_statement(code, EITHER(code, "answer = add(answer, count)", "answer += count"));
    program_close(code);
    program_statement(code, EITHER(code, "free(table)", NULL));
    emit_print_answer(code, code->python && code->counts != COUNTS_CAPPED ? "answer % MOD" : "answer");
    return context_ok(code->ctx);
}
