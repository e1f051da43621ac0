#include "emit/input.h"

#include "explain/example.h"

static bool is_read(const program *code, size_t index) {
    return !code->given[index].given && code->model->parameters.at[index].kind != PARAMETER_LET;
}

/* The parameter that is read in place k: the undeclared ones come first. SIZE_MAX for one that is not read.
 */
static size_t read_in_place(const program *code, size_t k) {
    const model *parsed = code->model;
    size_t all = parsed->parameters.count, index = k < all ? k : parsed->inputs.at[k - all];
    bool due = k >= all || parsed->parameters.at[k].kind == PARAMETER_FREE;
    return due && is_read(code, index) ? index : SIZE_MAX;
}

static size_t place_count(const program *code) {
    return code->model->parameters.count + code->model->inputs.count;
}

const char *emit_input_names(program *code) {
    phrase_list names = {0};
    for (size_t k = 0; k < place_count(code); k++) {
        size_t index = read_in_place(code, k);
        if (index == SIZE_MAX)
            continue;
        const parameter *declared = &code->model->parameters.at[index];
        phrase_add(code->book, &names, declared->kind == PARAMETER_CASES ? "%s (the number of cases)" : "%s",
                   declared->name);
    }
    return names.count ? phrase_join(code->book, &names, ", ", " and ") : "nothing";
}

const char *emit_read_characters(program *code, size_t parameter_index, const char *length) {
    character_list allowed = code->model->parameters.at[parameter_index].characters;
    if (code->python)
        return phrase(code->book, "read_row(%s, %s)", length, program_string(code, allowed));
    phrase_list codes = {0};
    bool wide = false;
    for (size_t k = 0; k < allowed.count; k++) {
        wide |= allowed.codes[k] > 0x7F;
        phrase_add(code->book, &codes, "%u, ", allowed.codes[k]);
    }
    return wide ? phrase(code->book, "read_wide_character((const int[]){%s0})",
                         phrase_join(code->book, &codes, "", ""))
                : phrase(code->book, "read_character(%s)", program_string(code, allowed));
}

static void read_python_array(program *code, size_t index, const char *name, snippet rows, snippet columns) {
    const parameter *declared = &code->model->parameters.at[index];
    const char *items;
    if (declared->kind != PARAMETER_CHARACTERS)
        items = phrase(code->book, "[%s() for _ in range(%s)]",
                       declared->kind == PARAMETER_WORDS ? "read_word" : "read_integer",
                       declared->dimensions == 2 ? snippet_operation(code, OP_MULTIPLY, rows, columns).text
                                                 : rows.text);
    else if (declared->dimensions == 2)
        items = phrase(code->book, "\"\".join(%s for _ in range(%s))",
                       emit_read_characters(code, index, columns.text), rows.text);
    else
        items = emit_read_characters(code, index, rows.text);
    program_declare(code, "", name, phrase(code->book, "Array(%s, %s, %s)", rows.text, columns.text, items));
}

static bool can_declare(const program *code, const expr *definition) {
    bool read[MOST_PARAMETERS];
    model_mark_parameters(code->model, definition, code->given, read);
    for (size_t k = 0; k < code->model->parameters.count; k++)
        if (read[k] && is_read(code, k) && !code->parameters[k])
            return false;
    return true;
}

/* Declares each `let` that depends on the input, once all that it needs has been read. */
static void declare_lets(program *code) {
    for (size_t k = 0; k < code->model->lets.count; k++) {
        size_t index = code->model->lets.at[k];
        const parameter *declared = &code->model->parameters.at[index];
        if (code->given[index].given || code->parameters[index] || !can_declare(code, declared->definition) ||
            example_is_known(code->model, code->given, declared->definition))
            continue;
        const char *name = program_name(code, declared->name);
        program_declare(
            code, "long long", name,
            translate_number(&(translation){.code = code}, lowered_of(declared->definition)).text);
        code->parameters[index] = name;
    }
}

static void read_array(program *code, size_t index, const char *name) {
    const parameter *declared = &code->model->parameters.at[index];
    declare_lets(code);
    translation here = {.code = code};
    snippet rows = translate_number(&here, lowered_of(declared->sizes[0]));
    snippet columns = declared->dimensions == 2 ? translate_number(&here, lowered_of(declared->sizes[1]))
                                                : snippet_integer(code, 1);
    if (code->python) {
        read_python_array(code, index, name, rows, columns);
        return;
    }
    program_declare(code, "array", name, phrase(code->book, "new_array(%s, %s)", rows.text, columns.text));
    program_linef(code, "for (long long item = 0; item < %s.rows * %s.columns; item++)", name, name);
    if (declared->kind == PARAMETER_WORDS) /* only their number can be used */
        program_line(code, "    free(read_word().items);");
    else
        program_linef(code, "    %s.items[item] = %s;", name,
                      declared->kind == PARAMETER_INTEGERS ? "read_integer()"
                                                           : emit_read_characters(code, index, ""));
}

static void read_parameter(program *code, size_t index) {
    const parameter *declared = &code->model->parameters.at[index];
    const char *name = program_name(code, declared->name);
    if (declared->kind == PARAMETER_WORD)
        program_declare(code, "array", name, EITHER(code, "read_word()", "word_array(read_word())"));
    else if (parameter_is_array(declared))
        read_array(code, index, name);
    else
        program_declare(code, "long long", name, "read_integer()");
    code->parameters[index] = name;
}

snippet emit_integer_parameter(program *code, size_t parameter_index) {
    if (!code->parameters[parameter_index]) {
        const char *name = program_name(code, code->model->parameters.at[parameter_index].name);
        program_declare(code, "long long", name,
                        snippet_integer(code, code->given[parameter_index].number).text);
        code->parameters[parameter_index] = name;
    }
    return snippet_variable(code->parameters[parameter_index], INT64_MIN, INT64_MAX);
}

static void open_cases(program *code, size_t index) {
    const char *cases = emit_integer_parameter(code, index).text;
    program_linef(code, EITHER(code, "for (long long done = 0; done < %s; done++) {", "for _ in range(%s):"),
                  cases);
    code->depth++;
}

void emit_read_input(program *code, size_t streamed) {
    const model *parsed = code->model;
    program_enter(code, PART_MAIN);
    for (size_t k = 0, all = parsed->parameters.count; k < place_count(code); k++) {
        size_t index = read_in_place(code, k);
        if (index != SIZE_MAX && index != streamed)
            read_parameter(code, index);
        if (k >= all && parsed->parameters.at[parsed->inputs.at[k - all]].kind == PARAMETER_CASES)
            open_cases(code, parsed->inputs.at[k - all]);
    }
    declare_lets(code);
    if (code->counts != COUNTS_READ_MODULUS)
        return;
    snippet modulus = translate_number(&(translation){.code = code}, lowered_of(parsed->modulus));
    program_stop_if(code, snippet_operation(code, OP_LESS, modulus, snippet_integer(code, 1)).text,
                    "the modulus must be positive");
    program_statementf(code, "MOD = %s", modulus.text);
}

void emit_print_answer(program *code, const char *count) {
    bool plain = code->python || program_is_exact(code);
    program_statementf(code, plain ? "print(%s)" : "printf(\"%%llu\\n\", %s)", count);
    for (size_t k = code->model->inputs.count; k--;) {
        size_t index = code->model->inputs.at[k];
        const parameter *declared = &code->model->parameters.at[index];
        if (declared->kind == PARAMETER_CASES)
            program_close(code);
        else if (parameter_is_array(declared) && code->parameters[index] && !code->python)
            program_statementf(code, "free_array(&%s)", code->parameters[index]);
    }
}
