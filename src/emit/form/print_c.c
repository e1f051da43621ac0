/* C and C++. Every array is a global, as in a contest, so none has to be freed. One of rank 2 or more is
 * flat, and its later sizes are kept beside it. C++ has vectors and a priority queue where C has helpers. */
#include "emit/form/passes.h"
#include "emit/form/print.h"

static const char *special(form *tree, const form_node *node);

static bool in_cpp(const form *tree) {
    return tree->variant & IN_CPP;
}

static const char *value_of(form *tree, const form_node *node) {
    return print_expression(tree, special, node, 0);
}

static const char *type_name(const char *type) {
    static const char *const names[][2] = {{"int", "long long"},      {"small", "int"},
                                           {"byte", "unsigned char"}, {"wide", "__int128"},
                                           {"table", "key_table"},    {"heap", "min_heap"}};
    for (size_t k = 0; k < COUNT_OF(names); k++)
        if (strcmp(type, names[k][0]) == 0)
            return names[k][1];
    return type;
}

static const form_node *array_of(const form *tree, const form_node *name) {
    const form_node *found = name && (name->kind == FORM_NAME || name->kind == FORM_INDEX)
                                 ? form_find(tree->globals, name->word)
                                 : NULL;
    return found && found->kind == FORM_ARRAY ? found : NULL;
}

static bool is_container(const form_node *array) {
    return form_has_type(array, "table") || form_has_type(array, "heap");
}

/* Whether something in the node asks for the array's length. */
static bool is_measured(const form_node *node, const char *name) {
    if (node->kind == FORM_CALL && node->first &&
        form_listed("len push pop clear fill sort sort_by swap", node->word, strlen(node->word)) &&
        (form_is(node->first, FORM_NAME, name) || (node->word[1] == 'w' && form_find(node, name))))
        return true;
    EACH_CHILD (child, node)
        if (is_measured(child, name))
            return true;
    return false;
}

static bool is_pushed(const form_node *node, const char *name) {
    if (form_is(node, FORM_CALL, "push") && form_is(node->first, FORM_NAME, name))
        return true;
    EACH_CHILD (child, node)
        if (is_pushed(child, name))
            return true;
    return false;
}

/* In C, a list that grows knows for how many items it has room. It is always safe to say 0. */
static bool has_room(const form *tree, const char *name) {
    return !in_cpp(tree) && is_pushed(tree->definitions, name);
}

/* The size along an axis after the first: a constant, or the variable that holds it. */
static form_node *size_along(form *tree, const form_node *array, const form_node *size, int axis) {
    return size->kind == FORM_INTEGER
               ? form_integer(tree, size->number)
               : form_new(tree, FORM_NAME, form_format(tree, "%s_size%d", array->word, axis));
}

static const char *spell_index(form *tree, const form_node *node) {
    const form_node *array = array_of(tree, node), *index = node->first;
    if (!array || !index->next)
        return NULL;
    if (form_has_type(array, "table"))
        return form_format(tree, "key_of(&%s, %s)[%s]", node->word, value_of(tree, index),
                           value_of(tree, index->next));
    return form_format(tree, "%s(%s)", node->word, print_list(tree, special, index));
}

static const char *spell_container_call(form *tree, const form_node *node, const form_node *array) {
    const form_node *rest = node->first->next;
    const char *name = array->word, *others = print_list(tree, special, rest);
    if (form_is(node, FORM_CALL, "len"))
        return form_format(tree, in_cpp(tree) && *array->type == 'h' ? "(long long)%s.size()" : "%s.count",
                           name);
    if (form_is(node, FORM_CALL, "swap"))
        return form_format(tree, in_cpp(tree) ? "std::swap(%s, %s)" : "SWAP(%s, %s)", name, others);
    if (form_is(node, FORM_CALL, "clear"))
        return form_format(tree, "reset_table(&%s, %s.parts)", name, name);
    size_t parts = 0;
    for (const form_node *part = rest; part; part = part->next)
        parts++;
    if (form_is(node, FORM_CALL, "intern") || form_is(node, FORM_CALL, "find"))
        others = array_of(tree, rest) && rest->kind == FORM_NAME
                     ? form_format(tree, in_cpp(tree) ? "%s.parts, %s.data()" : "%s.parts, %s", name, others)
                     : form_format(tree, "%zu, KEY(%s)", parts, others);
    return form_format(tree, "%s(&%s%s%s)", node->word, name, rest ? ", " : "", others);
}

static const char *spell_array_call(form *tree, const form_node *node, const form_node *array) {
    /* $ is the array, and # the other argument. */
    static const char *const calls[][3] = {
        {"len", "$_len", "(long long)$.size()"},
        {"push", "PUSH($, #)", "$.push_back(#)"},
        {"pop", "$[--$_len]", "pop_last($)"},
        {"clear", "$_len = 0", "$.clear()"},
        {"fill", "FILL($, #)", "$.assign($.size(), #)"},
        {"swap", "SWAP($, #), SWAP($_len, #_len)", "$.swap(#)"},
        {"sort", "sort_by($, $_len, NULL)", "std::sort($.begin(), $.end())"},
        {"sort_by", "sort_by($, $_len, #)", "sort_by($, #)"},
    };
    const char *spelled = NULL, *other = print_list(tree, special, node->first->next);
    for (size_t k = 0; k < COUNT_OF(calls); k++)
        for (const char *at = calls[k][1 + in_cpp(tree)]; form_is(node, FORM_CALL, calls[k][0]) && *at; at++)
            spelled = form_format(tree, "%s%.*s", spelled ? spelled : "", *at == '$' || *at == '#' ? -1 : 1,
                                  *at == '$' ? array->word : (*at == '#' ? other : at));
    bool mine = has_room(tree, array->word), theirs = has_room(tree, other);
    if (form_is(node, FORM_CALL, "swap") && (mine || theirs))
        spelled = mine && theirs
                      ? form_format(tree, "%s, SWAP(%s_room, %s_room)", spelled, array->word, other)
                      : form_format(tree, "%s, %s_room = 0", spelled, mine ? array->word : other);
    int axis = 1;
    for (const form_node *size = array->first->next; size && form_is(node, FORM_CALL, "swap");
         size = size->next)
        if (axis++ > 1 && size->kind != FORM_INTEGER)
            spelled = form_format(
                tree, in_cpp(tree) ? "%s, std::swap(%s_size%d, %s_size%d)" : "%s, SWAP(%s_size%d, %s_size%d)",
                spelled, array->word, axis - 1, other, axis - 1);
    return spelled;
}

static const char *special(form *tree, const form_node *node) {
    if (node->kind == FORM_CHARACTER)
        return form_format(tree, "'%s%c'", strchr("'\\", (int)node->number) ? "\\" : "", (char)node->number);
    if (node->kind == FORM_INDEX)
        return spell_index(tree, node);
    if (node->kind != FORM_CALL || !node->first)
        return NULL;
    const form_node *defined = form_find(tree->definitions, node->word);
    const form_node *array = node->first->kind == FORM_NAME && !defined ? array_of(tree, node->first) : NULL;
    if (array && form_listed("len push pop clear fill swap sort sort_by intern find key_places key_at "
                             "heap_push heap_key heap_pop",
                             node->word, strlen(node->word)))
        return (is_container(array) ? spell_container_call : spell_array_call)(tree, node, array);
    if (defined && defined->kind == FORM_RECORD)
        return form_format(tree, in_cpp(tree) ? "%s{%s}" : "((%s){%s})", node->word,
                           print_list(tree, special, node->first));
    if (form_is(node, FORM_CALL, "int") || form_is(node, FORM_CALL, "wide"))
        return form_format(tree, "(%s)%s", type_name(node->word),
                           print_expression(tree, special, node->first, LEVEL_UNARY));
    return NULL;
}

static void print_array(form *tree, const form_node *node) {
    const form_node *fill = node->first, *size = fill->next;
    const char *name = node->word, *count = size ? value_of(tree, size) : "0";
    if (form_has_type(node, "table")) {
        print_line(tree, node->remark, "reset_table(&%s, %s);", name, count);
        return;
    }
    if (!size) {
        bool heap = form_has_type(node, "heap");
        print_line(tree, node->remark, in_cpp(tree) ? "%s%s;" : "%s%s = 0;", name,
                   in_cpp(tree) ? (heap ? " = min_heap()" : ".clear()") : (heap ? ".count" : "_len"));
        return;
    }
    for (int axis = 2; (size = size->next); axis++) {
        const char *kept = value_of(tree, size_along(tree, form_find(tree->globals, name), size, axis));
        if (size->kind != FORM_INTEGER)
            print_line(tree, NULL, "%s = %s;", kept, value_of(tree, size));
        count = form_format(tree, "times(%s, %s)", count, kept);
    }
    if (in_cpp(tree)) {
        print_line(tree, node->remark, "%s.assign(%s, %s);", name, count,
                   form_is_integer(fill, 0) ? "{}" : value_of(tree, fill));
        return;
    }
    if (!form_is_integer(fill, 0) || is_measured(tree->definitions, name))
        count = form_format(tree, "%s_len = %s", name, count);
    print_line(tree, node->remark, "%s = renew(%s, %s, sizeof *%s);", name, name, count, name);
    if (has_room(tree, name))
        print_line(tree, NULL, "%s_room = 0;", name);
    if (!form_is_integer(fill, 0))
        print_line(tree, NULL, "FILL(%s, %s);", name, value_of(tree, fill));
}

/* A statement that fits after a head, or NULL. */
static const char *simple(form *tree, const form_node *node) {
    const form_node *a = node->first;
    if (node->kind == FORM_ASSIGN)
        return form_format(tree, "%s %s %s;", value_of(tree, a), node->word, value_of(tree, a->next));
    if (node->kind == FORM_DO)
        return form_format(tree, form_is(a, FORM_CALL, "pop") ? "(void)%s;" : "%s;", value_of(tree, a));
    if (node->kind == FORM_JUMP)
        return form_format(tree, "%s%s%s;", node->word, a ? " " : "", a ? value_of(tree, a) : "");
    return NULL;
}

static void print_statement(form *tree, const form_node *node);

static void print_body(form *tree, const form_node *block) {
    tree->depth++;
    EACH_CHILD (node, block)
        print_statement(tree, node);
    tree->depth--;
}

static void print_headed(form *tree, const char *head, const form_node *block) {
    const form_node *only = block->first && !block->first->next ? block->first : NULL;
    const char *line = only ? simple(tree, only) : NULL;
    if (line && 4 * (size_t)tree->depth + strlen(head) + strlen(line) < LINE_WIDTH) {
        print_line(tree, only->remark, "%s %s", head, line);
        return;
    }
    print_line(tree, NULL, line ? "%s" : "%s {", head);
    print_body(tree, block);
    if (!line)
        print_line(tree, NULL, "}");
}

static const char *condition_of(form *tree, const form_node *node) {
    bool bare = node->kind == FORM_CHOICE || (node->kind == FORM_BINARY && node->number >= LEVEL_SHIFT);
    return value_of(tree,
                    bare ? form_binary(tree, "!=", LEVEL_COMPARISON, node, form_integer(tree, 0)) : node);
}

static void print_if(form *tree, const form_node *node) {
    if (!node->first->next->next) {
        print_headed(tree, form_format(tree, "if (%s)", condition_of(tree, node->first)), node->first->next);
        return;
    }
    for (const char *before = ""; node; before = "} else ") {
        const form_node *block = node->first->next, *other = block->next;
        print_line(tree, NULL, "%sif (%s) {", before, condition_of(tree, node->first));
        print_body(tree, block);
        node = other && other->first && other->first->kind == FORM_IF && !other->first->next ? other->first
                                                                                             : NULL;
        if (!node && other && other->first) {
            print_line(tree, NULL, "} else {");
            print_body(tree, other);
        }
    }
    print_line(tree, NULL, "}");
}

static void print_for(form *tree, const form_node *node) {
    const form_node *last = node->first->next, *step = last->next;
    const char *name = node->word, *start = value_of(tree, node->first);
    const char *change = form_is_integer(step, 1)    ? "++"
                         : form_is_integer(step, -1) ? "--"
                                                     : form_format(tree, " += %s", value_of(tree, step));
    bool down = print_runs_down(step);
    bool open = !down && form_is(last, FORM_BINARY, "-") && form_is_integer(last->first->next, 1);
    const char *bound = print_expression(tree, special, open ? last->first : last, LEVEL_SHIFT);
    if (form_acts(last) && !node->shared) {
        start = form_format(tree, "%s, %s_end = %s", start, name, bound);
        bound = form_format(tree, "%s_end", name);
    }
    print_headed(tree,
                 form_format(tree, "for (%s%s = %s; %s %s %s; %s%s)", node->shared ? "" : "long long ", name,
                             start, name, down ? ">=" : (open ? "<" : "<="), bound, name, change),
                 step->next);
}

static void print_statement(form *tree, const form_node *node) {
    if (node->kind == FORM_COMMENT)
        print_comment(tree, node->word);
    else if (node->kind == FORM_ARRAY)
        print_array(tree, node);
    else if (node->kind == FORM_IF)
        print_if(tree, node);
    else if (node->kind == FORM_FOR)
        print_for(tree, node);
    else if (node->kind == FORM_WHILE)
        print_headed(tree, form_format(tree, "while (%s)", condition_of(tree, node->first)),
                     node->first->next);
    else if (node->kind != FORM_VARIABLE)
        print_line(tree, node->remark, "%s", simple(tree, node));
    else if (node->shared)
        print_line(tree, node->remark, "%s = %s;", node->word, value_of(tree, node->first));
    else
        print_line(tree, node->remark, "%s %s = %s;%s", type_name(node->type), node->word,
                   value_of(tree, node->first),
                   node->unread ? form_format(tree, " (void)%s;", node->word) : "");
}

static void print_accessor(form *tree, const form_node *array) {
    const char *names = "i1", *flat = "i1";
    int axis = 2;
    for (const form_node *size = array->first->next->next; size; size = size->next, axis++) {
        names = form_format(tree, "%s, i%d", names, axis);
        flat = form_format(tree, "(%s) * %s + (i%d)", flat,
                           value_of(tree, size_along(tree, array, size, axis)), axis);
    }
    text_format(tree->out, "#define %s(%s) %s[%s]\n", array->word, names, array->word, flat);
}

static void print_global(form *tree, const form_node *node) {
    const char *name = node->word, *type = type_name(node->type), *beside = "";
    if (node->kind != FORM_ARRAY || is_container(node)) {
        print_line(tree, NULL, "static %s %s;", type, name);
        return;
    }
    const form_node *size = node->first->next;
    if (!in_cpp(tree) && (!size || !form_is_integer(node->first, 0) || is_measured(tree->definitions, name)))
        beside = form_format(tree, has_room(tree, name) ? ", %s_len, %s_room" : ", %s_len", name, name);
    for (int axis = 2; size && (size = size->next); axis++)
        if (size->kind != FORM_INTEGER)
            beside = form_format(tree, "%s, %s_size%d", beside, name, axis);
    if (*beside && (in_cpp(tree) || !form_has_type(node, "int")))
        beside = form_format(tree, "; static long long%s", beside + 1);
    print_line(tree, NULL, in_cpp(tree) ? "static std::vector<%s> %s%s;" : "static %s *%s%s;", type, name,
               beside);
    if (node->first->next && node->first->next->next)
        print_accessor(tree, node);
}

static void print_function(form *tree, const form_node *node) {
    const char *list = "";
    EACH_CHILD (given, node->first)
        list = form_format(
            tree, !given->number ? "%s, %s %s" : (in_cpp(tree) ? "%s, std::vector<%s> &%s" : "%s, %s *%s"),
            list, type_name(given->type), given->word);
    list = *list ? list + 2 : in_cpp(tree) ? "" : "void";
    const char *head = strcmp(node->word, "main") == 0
                           ? form_format(tree, "int main(%s)", list)
                           : form_format(tree, "static %s %s(%s)", type_name(node->type), node->word, list);
    const form_node *only = node->first->next->first;
    const char *line = only && !only->next && node->helper ? simple(tree, only) : NULL;
    if (line && strlen(head) + strlen(line) + 5 <= LINE_WIDTH) {
        print_comment(tree, node->remark);
        print_line(tree, NULL, "%s { %s }", head, line);
        return;
    }
    text_add(tree->out, "\n");
    print_comment(tree, node->remark);
    print_line(tree, NULL, "%s {", head);
    EACH_CHILD (given, node->first)
        if (given->unread)
            print_line(tree, NULL, "    (void)%s;", given->word);
    print_body(tree, node->first->next);
    print_line(tree, NULL, "}");
}

static void print_data(form *tree, const form_node *node) {
    const char *type = type_name(node->type), *fields = "";
    print_comment(tree, node->remark);
    if (node->kind == FORM_RECORD) {
        EACH_CHILD (field, node->first)
            fields = form_format(tree, "%s %s %s;", fields, type_name(field->type), field->word);
        print_line(tree, NULL, "typedef struct {%s } %s;", fields, node->word);
    } else if (node->kind == FORM_ARRAY) {
        print_global(tree, node);
    } else if (node->first->kind != FORM_ITEMS) {
        print_line(tree, NULL, "static %s%s %s = %s;", node->kind == FORM_CONSTANT ? "const " : "", type,
                   node->word, value_of(tree, node->first));
    } else {
        size_t columns = 0;
        for (const form_node *item = node->number > 1 ? node->first->first->first : NULL; item;
             item = item->next)
            columns++;
        print_items(tree, special,
                    form_format(tree, "static const %s %s[]%s = {", type, node->word,
                                columns ? form_format(tree, "[%zu]", columns) : ""),
                    node->first, "};");
    }
}

void form_print_c(form *tree) {
    EACH_CHILD (node, tree->definitions)
        if (node->kind != FORM_FUNCTION)
            print_data(tree, node);
    text_add(tree->out, tree->globals->first ? "\n" : "");
    EACH_CHILD (node, tree->globals)
        print_global(tree, node);
    EACH_CHILD (node, tree->definitions)
        if (node->kind == FORM_FUNCTION && node->helper)
            print_function(tree, node);
    EACH_CHILD (node, tree->definitions)
        if (node->kind == FORM_FUNCTION && !node->helper)
            print_function(tree, node);
}
