/* Python. An array of rank 2 or more is a list of lists. */
#include "emit/form/passes.h"
#include "emit/form/print.h"

static const char *special(form *tree, const form_node *node);

static const char *value_of(form *tree, const form_node *node) {
    return print_expression(tree, special, node, 0);
}

static const char *special(form *tree, const form_node *node) {
    static const char *const methods[][2] = {
        {"push", "append"}, {"pop", "pop"}, {"clear", "clear"}, {"sort", "sort"}};
    if (node->kind == FORM_CHARACTER)
        return form_format(tree, "ord(\"%s%c\")", strchr("\"\\", (int)node->number) ? "\\" : "",
                           (char)node->number);
    if (node->kind != FORM_CALL || !node->first || form_find(tree->definitions, node->word))
        return NULL;
    const form_node *a = node->first, *b = a->next;
    for (size_t k = 0; k < COUNT_OF(methods); k++)
        if (form_is(node, FORM_CALL, methods[k][0]))
            return form_format(tree, "%s.%s(%s)", a->word, methods[k][1], print_list(tree, special, b));
    if (b && form_is(node, FORM_CALL, "swap"))
        return form_format(tree, "%s, %s = %s, %s", a->word, b->word, b->word, a->word);
    if (!b || !(form_is(node, FORM_CALL, "intern") || form_is(node, FORM_CALL, "find")))
        return NULL;
    const form_node *array = b->kind == FORM_NAME ? form_find(tree->globals, b->word) : NULL;
    return form_format(tree, "%s.%s(%s%s)", a->word, node->word,
                       array && array->kind == FORM_ARRAY ? "*" : "", print_list(tree, special, b));
}

static const char *filled(form *tree, const form_node *fill, const form_node *size) {
    if (!size->next)
        return form_format(tree, "[%s] * %s", value_of(tree, fill),
                           print_expression(tree, special, size, LEVEL_UNARY));
    return form_format(tree, "[%s for _ in range(%s)]", filled(tree, fill, size->next), value_of(tree, size));
}

static void print_statement(form *tree, const form_node *node);

static void print_body(form *tree, const form_node *block) {
    bool acts = false;
    tree->depth++;
    EACH_CHILD (node, block) {
        print_statement(tree, node);
        acts |= node->kind != FORM_COMMENT;
    }
    if (!acts)
        print_line(tree, NULL, "pass");
    tree->depth--;
}

static void print_if(form *tree, const form_node *node, const char *keyword) {
    const form_node *block = node->first->next, *other = block->next;
    print_line(tree, NULL, "%s %s:", keyword, value_of(tree, node->first));
    print_body(tree, block);
    if (!other || !other->first)
        return;
    if (other->first->kind == FORM_IF && !other->first->next) {
        print_if(tree, other->first, "elif");
    } else {
        print_line(tree, NULL, "else:");
        print_body(tree, other);
    }
}

static void print_for(form *tree, const form_node *node) {
    const form_node *first = node->first, *step = first->next->next;
    const char *range = value_of(tree, form_binary(tree, print_runs_down(step) ? "-" : "+", LEVEL_SUM,
                                                   first->next, form_integer(tree, 1)));
    if (!form_is_integer(step, 1))
        range = form_format(tree, "%s, %s, %s", value_of(tree, first), range, value_of(tree, step));
    else if (!form_is_integer(first, 0))
        range = form_format(tree, "%s, %s", value_of(tree, first), range);
    print_line(tree, NULL, "for %s in range(%s):", node->word, range);
    print_body(tree, step->next);
}

static void print_statement(form *tree, const form_node *node) {
    const form_node *a = node->first;
    if (node->kind == FORM_COMMENT)
        print_comment(tree, node->word);
    else if (node->kind == FORM_IF || node->kind == FORM_WHILE)
        print_if(tree, node, node->kind == FORM_IF ? "if" : "while");
    else if (node->kind == FORM_FOR)
        print_for(tree, node);
    else if (node->kind == FORM_JUMP)
        print_line(tree, node->remark, "%s%s%s", node->word, a ? " " : "", a ? value_of(tree, a) : "");
    else if (node->kind == FORM_DO)
        print_line(tree, node->remark, "%s", value_of(tree, a));
    else if (node->kind == FORM_ASSIGN)
        print_line(tree, node->remark, "%s %s %s", value_of(tree, a), node->word, value_of(tree, a->next));
    else if (node->kind != FORM_ARRAY)
        print_line(tree, node->remark, "%s = %s", node->word, value_of(tree, a));
    else
        print_line(tree, node->remark, "%s = %s", node->word,
                   form_has_type(node, "table") ? "KeyTable()" : (a->next ? filled(tree, a, a->next) : "[]"));
}

static bool declares_own(const form_node *node, const char *name) {
    if ((node->kind == FORM_VARIABLE || node->kind == FORM_FOR) && !node->shared &&
        strcmp(node->word, name) == 0)
        return true;
    EACH_CHILD (child, node)
        if (declares_own(child, name))
            return true;
    return false;
}

/* Lists the globals that the function binds. */
static void find_bound(form *tree, const form_node *function, const form_node *node, form_node *names) {
    bool swaps = form_is(node, FORM_CALL, "swap");
    EACH_CHILD (child, node) {
        bool bound =
            child->kind == FORM_NAME && (swaps || (node->kind == FORM_ASSIGN && child == node->first));
        const form_node *global = bound ? form_find(tree->globals, child->word) : NULL;
        bound = bound && (!global || global->shared) && !declares_own(function, child->word);
        if ((bound || child->shared) && !form_find(names, child->word))
            form_append(names, form_new(tree, FORM_NAME, child->word));
        find_bound(tree, function, child, names);
    }
}

static void print_function(form *tree, const form_node *node) {
    form_node *names = form_new(tree, FORM_BLOCK, "");
    find_bound(tree, node, node, names);
    text_add(tree->out, "\n\n");
    print_comment(tree, node->remark);
    print_line(tree, NULL, "def %s(%s):", node->word, print_list(tree, special, node->first->first));
    if (names->first)
        print_line(tree, NULL, "    global %s", print_list(tree, special, names->first));
    print_body(tree, node->first->next);
}

void form_print_python(form *tree) {
    EACH_CHILD (node, tree->definitions) {
        if (node->kind == FORM_FUNCTION)
            continue;
        print_comment(tree, node->remark);
        if (node->kind == FORM_RECORD)
            print_line(tree, NULL, "%s = namedtuple(\"%s\", \"%s\")", node->word, node->word,
                       print_list(tree, special, node->first->first));
        else if (node->first->kind == FORM_ITEMS)
            print_items(tree, special, form_format(tree, "%s = [", node->word), node->first, "]");
        else
            print_line(tree, NULL, "%s = %s", node->word, value_of(tree, node->first));
    }
    EACH_CHILD (node, tree->definitions)
        if (node->kind == FORM_FUNCTION)
            print_function(tree, node);
    text_add(tree->out, "\n\nmain()\n");
}
