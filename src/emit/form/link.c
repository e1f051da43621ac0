/* Makes one whole program of the parsed text and the helpers that it needs; see form_link. */
#include "emit/form/library.h"
#include "emit/form/passes.h"

/* Keywords, and what the headers, the compilers and the printers define. */
static const char keywords[] = "alignas alignof and and_eq as asm assert async auto await bitand bitor bool "
                               "break byte case catch char class "
                               "compl concept const constexpr continue decltype def default del delete do "
                               "double elif else enum errno except "
                               "explicit export extern false False finally float for friend from global goto "
                               "heapq i386 if import in inline "
                               "int is lambda len linux list long main math max min mips mutable namespace "
                               "new noexcept None nonlocal not "
                               "not_eq nullptr operator or or_eq ord pass print private protected public "
                               "raise range re register requires "
                               "restrict return short signed size_t sizeof sparc static static_assert std "
                               "stderr stdin stdout struct sun "
                               "switch sys template this thread_local throw true True try typedef typeid "
                               "typename typeof union unix unsigned "
                               "using virtual void volatile wchar_t while with xor xor_eq yield abs pow str "
                               "set dict tuple bin round isinstance "
                               "hasattr enumerate divmod free exit printf puts qsort EOF NULL";
static const char library_names[] = "assign begin clear data end size swap i1 i2 i3 i4 "
                                    "abort access alloca atof atoi atol basename bcmp bcopy bsearch bzero "
                                    "calloc clock div drand48 ecvt fclose "
                                    "fcvt feof ferror ffs fflush fgetc fgets fopen fprintf fputc fputs fread "
                                    "fseek ftell fwrite gcvt getc getchar "
                                    "getenv getline gets getw index labs ldiv llabs malloc memchr memcmp "
                                    "memcpy memmove memset perror putc putchar "
                                    "putw rand random realloc remove rename rewind rindex scanf select "
                                    "setbuf sprintf srand strcat strchr strcmp "
                                    "strcpy strlen strstr system time timeval uint ulong ungetc ushort";

static bool listed(const char *list, const char *word) {
    return form_listed(list, word, strlen(word));
}

static bool is_use(const form_node *node) {
    return node->kind == FORM_NAME || node->kind == FORM_INDEX;
}

typedef enum { ROLE_EXPRESSION, ROLE_VARIABLE, ROLE_STATEMENT, ROLE_DEFINITION } form_role;

static form_role role_of(const form_node *node) {
    switch (node->kind) {
    case FORM_INTEGER:
    case FORM_CHARACTER:
    case FORM_STRING:
    case FORM_NAME:
    case FORM_CALL:
    case FORM_INDEX:
    case FORM_FIELD:
    case FORM_UNARY:
    case FORM_BINARY:
    case FORM_CHOICE:
    case FORM_ITEMS:
        break;
    case FORM_VARIABLE:
    case FORM_ARRAY:
        return ROLE_VARIABLE;
    case FORM_ASSIGN:
    case FORM_DO:
    case FORM_IF:
    case FORM_WHILE:
    case FORM_FOR:
    case FORM_JUMP:
    case FORM_COMMENT:
    case FORM_BLOCK:
        return ROLE_STATEMENT;
    case FORM_FUNCTION:
    case FORM_MACRO:
    case FORM_RECORD:
    case FORM_CONSTANT:
        return ROLE_DEFINITION;
    }
    return ROLE_EXPRESSION;
}

static bool is_declaration(const form_node *node) {
    return role_of(node) == ROLE_VARIABLE || node->kind == FORM_FOR;
}

static form_node *declaration_in(form_node *node, const char *name) {
    if (is_declaration(node) && strcmp(node->word, name) == 0)
        return node;
    form_node *found = NULL;
    for (form_node *child = node->first; child && !found; child = child->next)
        found = role_of(child) != ROLE_EXPRESSION ? declaration_in(child, name) : NULL;
    return found;
}

static form_node *definition_of(form *tree, const char *name) {
    form_node *found = form_find(tree->definitions, name);
    const helper *row = found ? NULL : helper_find(tree->variant, 0, name, strlen(name));
    if (!row)
        return found;
    form_node *added = form_parse(tree, row->written);
    EACH_CHILD (one, added)
        one->helper = true;
    return form_find(form_append(tree->definitions, added->first), name);
}

static void substitute(form *tree, form_node *node, const form_node *names, const form_node *call) {
    EACH_CHILD (child, node)
        substitute(tree, child, names, call);
    const form_node *argument = call->first;
    for (const form_node *name = names->first; name && argument; name = name->next, argument = argument->next)
        if (form_is(node, FORM_NAME, name->word)) {
            form_replace(node, form_copy(tree, argument));
            return;
        }
}

/* Writes out the macros, and works out the constants. */
static void expand(form *tree, form_node *owner, form_node *node) {
    EACH_CHILD (child, node)
        expand(tree, owner, child);
    bool named = node->kind == FORM_CALL || (node->kind == FORM_NAME && !declaration_in(owner, node->word));
    form_node *found = named ? definition_of(tree, node->word) : NULL;
    if (found && found->kind == FORM_MACRO && (node->kind == FORM_CALL) == (found->first->first != NULL)) {
        form_node *value = form_copy(tree, found->first->next);
        substitute(tree, value, found->first, node);
        value->remark = node->remark;
        form_replace(node, value);
        expand(tree, owner, node);
    } else {
        form_fold(tree, node);
    }
}

/* Gives a function with `...` a parameter for each variable of others that it reads. */
static void capture(form *tree, form_node *function, const form_node *node) {
    EACH_CHILD (child, node)
        capture(tree, function, child);
    if (node->kind != FORM_NAME || declaration_in(function, node->word) || definition_of(tree, node->word))
        return;
    const form_node *declared = NULL;
    EACH_CHILD (other, tree->definitions)
        if (!declared && !other->helper)
            declared = declaration_in(other, node->word);
    if (!declared || declared->kind == FORM_ARRAY)
        return;
    form_node *added = form_new(tree, FORM_VARIABLE, node->word);
    added->type = declared->type;
    form_append(function->first, added);
}

static void prepare(form *tree, form_node *definition);

static void pass_captured(form *tree, form_node *node) {
    EACH_CHILD (child, node)
        pass_captured(tree, child);
    form_node *called = node->kind == FORM_CALL && node->number ? definition_of(tree, node->word) : NULL;
    if (!called)
        return;
    prepare(tree, called);
    node->number = 0;
    EACH_CHILD (name, called->first)
        form_append(node, form_new(tree, FORM_NAME, name->word));
}

/* In `intern(t, 0, ...)`, the function's own parameters take the place of the 0, if it has any. */
static void pass_own(form *tree, const form_node *function, form_node *node) {
    EACH_CHILD (child, node)
        pass_own(tree, function, child);
    if (node->kind != FORM_CALL || !node->number)
        return;
    node->number = 0;
    if (function->first->first)
        node->first->next = NULL;
    EACH_CHILD (name, function->first)
        form_append(node, form_new(tree, FORM_NAME, name->word));
}

static void prepare(form *tree, form_node *definition) {
    expand(tree, definition, definition);
    pass_captured(tree, definition);
    if (definition->kind != FORM_FUNCTION || !definition->number)
        return;
    capture(tree, definition, definition->first->next);
    pass_own(tree, definition, definition);
    definition->number = 0;
}

/* Whether the node or a later sibling uses the name; with `reads`, other than to assign to it. */
static bool mentions(const form_node *node, const char *name, bool reads) {
    for (; node; node = node->next) {
        bool skips = reads && node->kind == FORM_ASSIGN && node->first->kind == FORM_NAME;
        if ((is_use(node) && strcmp(node->word, name) == 0) ||
            mentions(skips ? node->first->next : node->first, name, reads))
            return true;
    }
    return false;
}

static bool is_used_elsewhere(const form *tree, const form_node *owner, const char *name) {
    EACH_CHILD (other, tree->definitions)
        if (other != owner && other->reached && !declaration_in(other, name) &&
            mentions(other->first, name, false))
            return true;
    return false;
}

static bool is_idle(const form_node *node) {
    const form_node *body = node->first;
    while (body && body->next)
        body = body->next;
    if (node->kind == FORM_DO ||
        (node->kind == FORM_ASSIGN && body && form_is(node->first, FORM_NAME, body->word) &&
         body->kind == FORM_NAME && *node->word == '='))
        return !form_acts(node);
    return body && !form_acts(node) && !body->first &&
           (node->kind == FORM_FOR || (node->kind == FORM_IF && node->first->next == body));
}

/* Drops the statements that do nothing, and opens out bare blocks. Returns whether it changed anything. */
static bool prune(form *tree, form_node *owner, form_node *parent) {
    bool changed = false;
    for (form_node **link = &parent->first, *node; (node = *link);) {
        changed |=
            (role_of(node) == ROLE_STATEMENT || role_of(node) == ROLE_DEFINITION) && prune(tree, owner, node);
        bool drops = parent->kind == FORM_BLOCK && is_idle(node);
        if (is_declaration(node)) {
            bool may_share = node->kind == FORM_ARRAY || strcmp(owner->word, "main") == 0;
            node->shared = may_share && is_used_elsewhere(tree, owner, node->word);
            node->unread = !node->shared && !mentions(node->next, node->word, true);
            drops |= node->kind != FORM_FOR && node->unread && !mentions(node->next, node->word, false) &&
                     !form_acts(node);
        }
        if (parent->kind == FORM_BLOCK && node->kind == FORM_BLOCK) {
            *link = form_append(node, node->next)->first;
        } else if (drops) {
            *link = node->next;
        } else {
            link = &node->next;
            continue;
        }
        changed = true;
    }
    return changed;
}

/* Marks the definitions that the node needs, and lists each after its own needs. */
static void reach(form *tree, form_node *owner, form_node *node, form_node *order) {
    EACH_CHILD (child, node)
        reach(tree, owner, child, order);
    bool named = node->kind == FORM_CALL || (is_use(node) && !declaration_in(owner, node->word));
    form_node *needs[] = {*node->type ? definition_of(tree, node->type) : NULL,
                          named ? definition_of(tree, node->word) : NULL};
    for (size_t k = 0; k < COUNT_OF(needs); k++) {
        if (!needs[k] || needs[k]->reached || needs[k]->kind == FORM_MACRO)
            continue;
        needs[k]->reached = true;
        prepare(tree, needs[k]);
        reach(tree, needs[k], needs[k], order);
        form_append(order, form_new(tree, FORM_NAME, needs[k]->word));
    }
}

static void find_globals(form *tree, const form_node *node) {
    EACH_CHILD (child, node)
        find_globals(tree, child);
    if ((node->kind == FORM_ARRAY || node->shared) && !form_find(tree->globals, node->word))
        form_append(tree->globals, form_copy(tree, node));
}

static bool has_name(const form_node *node) {
    return is_use(node) || is_declaration(node) || node->kind == FORM_CALL || node->kind == FORM_FIELD ||
           role_of(node) == ROLE_DEFINITION;
}

static bool is_spelled(const form_node *node, const char *name) {
    if ((has_name(node) && strcmp(node->word, name) == 0) || form_has_type(node, name))
        return true;
    EACH_CHILD (child, node)
        if (!node->helper && is_spelled(child, name))
            return true;
    return false;
}

static void rename_all(form_node *node, const char *old, const char *name, bool calls) {
    if (has_name(node) && strcmp(node->word, old) == 0 && (calls || node->kind != FORM_CALL))
        node->word = name;
    EACH_CHILD (child, node)
        rename_all(child, old, name, calls);
}

static bool is_reserved(const form *tree, const char *name, const char *old) {
    return listed(keywords, name) || (listed(library_names, name) &&
                                      (form_find(tree->globals, old) || form_find(tree->definitions, old)));
}

/* The C keeps an array's sizes and a loop's end under its name with one of these endings. */
static bool looks_derived(const char *name) {
    const char *ending = strrchr(name, '_');
    return ending && listed("_len _room _end _size2 _size3", ending);
}

static void spell(form *tree, form_node *node) {
    const char *old = node->word;
    size_t length = strcspn(old, FORM_MARK);
    bool declares = is_declaration(node) || (role_of(node) == ROLE_DEFINITION && strcmp(old, "main") != 0);
    if (declares && (old[length] || (!node->helper && is_reserved(tree, old, old)))) {
        const char *name = form_format(tree, "%.*s", (int)length, old);
        for (int tries = 2;
             is_reserved(tree, name, old) || looks_derived(name) || is_spelled(tree->definitions, name) ||
             form_find(tree->globals, name) || helper_find(tree->variant, NATIVE, name, strlen(name)) ||
             helper_find(tree->variant, NATIVE, form_format(tree, "%s(", name), strlen(name) + 1);
             tries++)
            name = form_format(tree, "%.*s_%d", (int)length, old, tries);
        rename_all(tree->definitions, old, name, node->kind == FORM_FUNCTION);
        rename_all(tree->globals, old, name, false);
    }
    EACH_CHILD (child, node)
        spell(tree, child);
}

void form_link(form *tree) {
    form_node *order = NULL;
    for (bool changed = true; changed;) {
        EACH_CHILD (definition, tree->definitions)
            definition->reached = false;
        order = form_new(tree, FORM_BLOCK, "");
        reach(tree, order, form_new(tree, FORM_CALL, "main"), order);
        changed = false;
        EACH_CHILD (definition, tree->definitions)
            if (definition->reached && definition->kind == FORM_FUNCTION)
                changed |= prune(tree, definition, definition->first->next);
    }
    EACH_CHILD (entry, order) {
        form_replace(entry, form_find(tree->definitions, entry->word));
        if (entry->kind != FORM_FUNCTION)
            continue;
        EACH_CHILD (given, entry->first)
            given->unread = !mentions(entry->first->next, given->word, true);
        find_globals(tree, entry);
    }
    tree->definitions = order;
    spell(tree, order);
}
