#include "emit/kinds.h"

#include "explain/example.h"

static bool is_read(const program *code, size_t index) {
    return !code->given[index].given && code->model->parameters.at[index].kind != PARAMETER_LET;
}

const char *emit_input_names(program *code) {
    const model *parsed = code->model;
    phrase_list names = {0};
    for (size_t k = 0; k < parsed->parameters.count; k++)
        if (parsed->parameters.at[k].kind == PARAMETER_FREE && is_read(code, k))
            phrase_push(code->book, &names, parsed->parameters.at[k].name);
    for (size_t k = 0; k < parsed->inputs.count; k++) {
        const parameter *declared = &parsed->parameters.at[parsed->inputs.at[k]];
        if (is_read(code, parsed->inputs.at[k]))
            phrase_add(code->book, &names,
                       declared->kind == PARAMETER_CASES ? "%s (the number of cases)" : "%s", declared->name);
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

static void declare_integer(program *code, size_t index, const char *initial) {
    code->parameters[index] = program_name(code, code->model->parameters.at[index].name);
    program_declare(code, "long long", code->parameters[index], initial);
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
        if (!code->given[index].given && !code->parameters[index] &&
            can_declare(code, declared->definition) &&
            !example_is_known(code->model, code->given, declared->definition))
            declare_integer(code, index, translate_fixed(code, declared->definition).text);
    }
}

static void read_array(program *code, size_t index, const char *name) {
    const parameter *declared = &code->model->parameters.at[index];
    declare_lets(code);
    snippet rows = translate_fixed(code, declared->sizes[0]);
    snippet columns =
        declared->dimensions == 2 ? translate_fixed(code, declared->sizes[1]) : snippet_integer(code, 1);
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
    if (!code->parameters[parameter_index])
        declare_integer(code, parameter_index,
                        snippet_integer(code, code->given[parameter_index].number).text);
    return snippet_variable(code->parameters[parameter_index], INT64_MIN, INT64_MAX);
}

void emit_read_input(program *code, size_t streamed) {
    const model *parsed = code->model;
    program_enter(code, PART_MAIN);
    for (size_t k = 0; k < parsed->parameters.count; k++)
        if (parsed->parameters.at[k].kind == PARAMETER_FREE && is_read(code, k))
            read_parameter(code, k);
    for (size_t k = 0; k < parsed->inputs.count; k++) {
        size_t index = parsed->inputs.at[k];
        if (is_read(code, index) && index != streamed)
            read_parameter(code, index);
        if (parsed->parameters.at[index].kind == PARAMETER_CASES)
            program_block(code, "for (long long done = 0; done < $1; done++) {",
                          "for _ in range($1):", emit_integer_parameter(code, index).text);
    }
    declare_lets(code);
    if (code->counts != COUNTS_READ_MODULUS)
        return;
    snippet modulus = translate_fixed(code, parsed->modulus);
    program_stop_if(code, snippet_with(code, OP_LESS, modulus, 1).text, "the modulus must be positive");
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
