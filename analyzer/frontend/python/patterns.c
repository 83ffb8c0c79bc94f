/* `match`, lowered to a chain of N_IFs: each pattern becomes a test, and assignments for what it captures. */
#include "frontend/python/python.h"

/* These give the pattern's test, or NULL when it always matches, and add to `captures`. */
static Node *match_pattern(Lowerer *l, const Syntax *pattern, Node *subject, NodeList *captures);

static Node *both(Lowerer *l, Node *left, Node *right)
{
    if (!left || !right || !lower_deeper(l, right->span))
        return left ? left : right;
    return node_operation(l->arena, N_BINARY, right->span, OP_AND, left, right);
}

static Node *capture(Lowerer *l, const Syntax *name, Node *subject, NodeList *captures)
{
    if (name)
        PUSH(&l->scratch, *captures, python_assign(l, name->span, lower_name(l, name), subject));
    return NULL;
}

static Node *lower_dotted(Lowerer *l, const Syntax *dotted)
{
    Node *value = lower_first(l, dotted);
    for (const Syntax *name = syntax_next(syntax_first(dotted)); name; name = syntax_next(name))
        if (lower_deeper(l, name->span))
            value = node_field(l->arena, dotted->span, value, syntax_text(l, name));
    return value;
}

static Node *lower_value(Lowerer *l, const Syntax *pattern)
{
    if (syntax_is(pattern, "dotted_name"))
        return lower_dotted(l, pattern);
    Node *value = lower(l, pattern);
    if (l->source.data[pattern->span.start - 1] == '-')
        return node_operation(l->arena, N_UNARY, pattern->span, OP_NEGATE, value, NULL);
    return value;
}

static Node *match_sequence(Lowerer *l, const Syntax *pattern, Node *subject, NodeList *captures)
{
    Node *test = NODE(l->arena, N_OPAQUE, pattern->span, subject);
    int64_t position = 0;
    EACH_CHILD(item, pattern) {
        if (!syntax_is(item, "case_pattern"))
            continue;
        Node *index = node_number(l->arena, item->span, position++);
        bool is_rest = syntax_child(item, "splat_pattern");
        Node *part = is_rest ? NODE(l->arena, N_SLICE, item->span, subject, index, NULL)
                             : NODE(l->arena, N_INDEX, item->span, subject, index);
        test = both(l, test, match_pattern(l, item, part, captures));
    }
    return test;
}

static Node *match_mapping(Lowerer *l, const Syntax *pattern, Node *subject, NodeList *captures)
{
    Node *test = NODE(l->arena, N_OPAQUE, pattern->span, subject);
    Node *part = subject;
    EACH_CHILD(item, pattern) {
        if (syntax_in_field(item, "key")) {
            part = NODE(l->arena, N_INDEX, item->span, subject, lower_value(l, item));
        } else {
            test = both(l, test, match_pattern(l, item, part, captures));
            part = subject;
        }
    }
    return test;
}

/* Which member a positional pattern takes is not known here, so it takes the whole subject. */
static Node *match_class(Lowerer *l, const Syntax *pattern, Node *subject, NodeList *captures)
{
    Node *class_ = lower_dotted(l, syntax_first(pattern));
    Node *test = node_operation(l->arena, N_BINARY, pattern->span, OP_INSTANCE_OF, subject, class_);
    EACH_CHILD(item, pattern)
        if (syntax_is(item, "case_pattern"))
            test = both(l, test, match_pattern(l, item, subject, captures));
    return test;
}

static Node *match_any(Lowerer *l, const Syntax *pattern, Node *subject, NodeList *captures)
{
    Node *test = NULL;
    bool always = syntax_child(pattern, "_");
    EACH_CHILD(option, pattern) {
        Node *next = match_pattern(l, option, subject, captures);
        always |= !next;
        if (next && lower_deeper(l, option->span))
            test = test ? node_operation(l->arena, N_BINARY, pattern->span, OP_OR, test, next) : next;
    }
    return always ? NULL : test;
}

static Node *match_pattern(Lowerer *l, const Syntax *pattern, Node *subject, NodeList *captures)
{
    const Syntax *first = syntax_first(pattern);
    if (!pattern)
        return NULL;
    bool is_group = syntax_is(pattern, "tuple_pattern") || syntax_is(pattern, "case_clause");
    if (syntax_is(pattern, "case_pattern") || (is_group && first && !syntax_child(pattern, ",")))
        return match_pattern(l, first, subject, captures);
    if (is_group || syntax_is(pattern, "list_pattern"))
        return match_sequence(l, pattern, subject, captures);
    if (syntax_is(pattern, "splat_pattern") || (syntax_is(pattern, "dotted_name") && !syntax_next(first)))
        return capture(l, first, subject, captures);
    if (syntax_is(pattern, "as_pattern")) {
        capture(l, syntax_next(first), subject, captures);
        return match_pattern(l, first, subject, captures);
    }
    if (syntax_is(pattern, "keyword_pattern") && first) {
        Node *member = node_field(l->arena, pattern->span, subject, syntax_text(l, first));
        return match_pattern(l, syntax_next(first), member, captures);
    }
    if (syntax_is(pattern, "dict_pattern"))
        return match_mapping(l, pattern, subject, captures);
    if (syntax_is(pattern, "class_pattern"))
        return match_class(l, pattern, subject, captures);
    if (syntax_is(pattern, "union_pattern"))
        return match_any(l, pattern, subject, captures);
    return node_operation(l->arena, N_BINARY, pattern->span, OP_EQUAL, subject, lower_value(l, pattern));
}

/* An N_IF, or a plain block for a case that always matches. */
static Node *lower_case(Lowerer *l, const Syntax *clause, Node *subject)
{
    NodeList statements = {0};
    Node *test = match_pattern(l, clause, subject, &statements);
    const Syntax *guard = syntax_field(clause, "guard");
    if (guard) {
        PUSH(&l->scratch, statements, lower_first(l, guard));
        test = both(l, test, python_block(l, guard->span, statements));
        statements = (NodeList){0};
    }
    lower_into(l, &statements, syntax_field(clause, "consequence"));
    Node *body = node_with_flags(node_from_list(l, N_BLOCK, clause->span, statements), NF_FLAT);
    return test ? NODE(l->arena, N_IF, clause->span, test, body, NULL) : body;
}

Node *python_match(Lowerer *l, const Syntax *node)
{
    NodeList subjects = {0};
    EACH_CHILD(child, node)
        if (syntax_in_field(child, "subject"))
            PUSH(&l->scratch, subjects, lower(l, child));
    Node *subject = subjects.count == 1 ? subjects.items[0] : node_from_list(l, N_LIST, node->span, subjects);
    NodeList statements = {0};
    if (subject->kind != N_NAME) {
        Node *held = node_named(l->arena, N_NAME, subject->span, SYM("match subject"));
        PUSH(&l->scratch, statements, python_assign(l, subject->span, held, subject));
        subject = held;
    }
    NodeList branches = {0};
    Node *otherwise = NULL;
    EACH_CHILD(clause, syntax_field(node, "body")) {
        Node *branch = lower_deeper(l, clause->span) ? lower_case(l, clause, subject) : NULL;
        if (branch && branch->kind == N_IF)
            PUSH(&l->scratch, branches, branch);
        else
            otherwise = branch;
    }
    if (branches.count || otherwise)
        PUSH(&l->scratch, statements, python_chain(branches, otherwise));
    return python_block(l, node->span, statements);
}
