/* The Python front end: which handler lowers each kind of syntax. */
#include <string.h>

#include "frontend/python/python.h"

const TSLanguage *tree_sitter_python(void);

static const HandlerRow handlers[] = {
    {"identifier", python_name},
    {"integer", lower_number},
    {"float", lower_number},
    {"true", lower_true},
    {"false", lower_false},
    {"none", lower_null},
    {"string", python_string},
    {"concatenated_string", python_string},
    {"attribute", python_attribute},
    {"subscript", python_subscript},
    {"call", python_call},
    {"keyword_argument", python_keyword_argument},
    {"list_splat", lower_spread},
    {"list_splat_pattern", lower_spread},
    {"dictionary_splat", python_named_spread},
    {"list", lower_list},
    {"tuple", lower_list},
    {"expression_list", lower_list},
    {"pattern_list", lower_list},
    {"list_pattern", lower_list},
    {"tuple_pattern", python_tuple_pattern},
    {"set", python_set},
    {"dictionary", lower_record},
    {"pair", python_pair},
    {"list_comprehension", python_comprehension},
    {"set_comprehension", python_comprehension},
    {"dictionary_comprehension", python_comprehension},
    {"generator_expression", python_comprehension},
    {"parenthesized_expression", lower_first},
    {"parenthesized_list_splat", lower_first},
    {"await", lower_first},
    {"binary_operator", python_binary},
    {"boolean_operator", lower_binary},
    {"comparison_operator", python_comparison},
    {"unary_operator", lower_unary},
    {"not_operator", lower_unary},
    {"conditional_expression", python_conditional},
    {"named_expression", python_walrus},
    {"yield", python_yield},
    {"lambda", python_lambda},

    {"block", lower_flat_block},
    {"expression_statement", python_expression_statement},
    {"assignment", python_assignment},
    {"augmented_assignment", lower_assignment},
    {"if_statement", python_if},
    {"else_clause", lower_last},
    {"for_statement", python_for},
    {"while_statement", python_while},
    {"try_statement", python_try},
    {"finally_clause", lower_last},
    {"with_statement", python_with},
    {"match_statement", python_match},
    {"return_statement", lower_return},
    {"raise_statement", lower_throw},
    {"break_statement", lower_break},
    {"continue_statement", lower_continue},
    {"pass_statement", lower_nothing},
    {"assert_statement", lower_first},
    {"delete_statement", python_delete},
    {"global_statement", python_outer},
    {"nonlocal_statement", python_outer},
    {"import_statement", python_import},
    {"import_from_statement", python_import_from},
    {"future_import_statement", lower_nothing},
    {"type_alias_statement", python_type_alias},
    {"type", lower_first},
    {"function_definition", python_definition},
    {"class_definition", python_definition},
    {"decorated_definition", python_definition},
    {0},
};

bool is_among(Sym name, const char *const *names)
{
    for (; name && *names; names++)
        if (strcmp(name, *names) == 0)
            return true;
    return false;
}

/* One import statement can declare several names. Each is to be a statement of the top level. */
static Node *lower_module(Lowerer *l, const Syntax *node)
{
    static const PythonScope module_scope;
    l->scope = &module_scope;
    NodeList lowered = {0};
    lower_into(l, &lowered, node);
    NodeList statements = {0};
    EACH(statement, lowered) {
        bool is_block = (*statement)->kind == N_BLOCK;
        for (uint32_t i = 0; i < (is_block ? (*statement)->count : 1); i++)
            PUSH(&l->scratch, statements, is_block ? (*statement)->kids[i] : *statement);
    }
    return node_from_list(l, N_BLOCK, node->span, statements);
}

static Grammar grammar = {
    .language = tree_sitter_python,
    .handlers = handlers,
    .top = lower_module,
    .body = python_body,
    .outline = python_outline,
    .simplify = python_simplify,
    .mend = python_mend,
    .stand_in = "pass",
    .body_prefix = "def f():\n",
};

static Unit *lower_file(Program *program, SourceFile *file)
{
    return syntax_lower(&grammar, program, file);
}

const Frontend python_frontend = {lower_file, syntax_lower_body, python_resolve_import};
