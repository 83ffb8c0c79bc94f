/* The Go front end: which handler lowers each node of tree-sitter's grammar. */
#include "frontend/go/go.h"

const TSLanguage *tree_sitter_go(void);

static const HandlerRow HANDLERS[] = {
    {"package_clause", lower_nothing},
    {"import_declaration", lower_flat_block},
    {"import_spec_list", lower_flat_block},
    {"import_spec", go_import_spec},
    {"function_declaration", go_function_declaration},
    {"method_declaration", go_method_declaration},
    {"type_declaration", lower_flat_block},
    {"type_spec", go_type_spec},
    {"type_alias", go_type_spec},
    {"const_declaration", go_const_declaration},
    {"var_declaration", lower_flat_block},
    {"var_spec_list", lower_flat_block},
    {"var_spec", go_var_spec},

    {"block", go_statements},
    {"empty_statement", lower_nothing},
    {"expression_statement", lower_first},
    {"short_var_declaration", go_binding},
    {"assignment_statement", go_binding},
    {"receive_statement", go_binding},
    {"inc_statement", go_step},
    {"dec_statement", go_step},
    {"send_statement", go_send},
    {"go_statement", lower_first},
    {"defer_statement", lower_first},
    {"if_statement", go_if},
    {"for_statement", go_for},
    {"expression_switch_statement", go_switch},
    {"type_switch_statement", go_switch},
    {"select_statement", go_switch},
    {"fallthrough_statement", lower_nothing},
    {"return_statement", go_return},
    {"break_statement", go_break},
    {"continue_statement", lower_continue},
    {"goto_statement", go_goto},
    {"labeled_statement", go_labeled},

    {"identifier", go_identifier},
    {"iota", go_iota},
    {"nil", lower_null},
    {"true", lower_true},
    {"false", lower_false},
    {"int_literal", lower_number},
    {"float_literal", lower_number},
    {"rune_literal", go_string},
    {"interpreted_string_literal", go_string},
    {"raw_string_literal", go_string},
    {"composite_literal", go_composite_literal},
    {"func_literal", go_function_literal},
    {"parenthesized_expression", lower_first},
    {"selector_expression", go_selector},
    {"index_expression", go_index},
    {"slice_expression", go_slice},
    {"unary_expression", go_unary},
    {"binary_expression", lower_binary},
    {"call_expression", go_call},
    {"variadic_argument", lower_spread},
    {"type_conversion_expression", go_conversion},
    {"type_assertion_expression", go_assertion},
    {"type_instantiation_expression", lower_first},

    /* The parser cannot always tell a type from an expression. */
    {"type_identifier", go_identifier},
    {"package_identifier", go_identifier},
    {"qualified_type", go_qualified_type},
    {"generic_type", go_generic_type},
    {"parenthesized_type", lower_first},
    {"pointer_type", lower_first},
    {"type_elem", lower_first},
    {0},
};

static Grammar grammar = {
    .language = tree_sitter_go,
    .handlers = HANDLERS,
    .top = go_top,
    .body = go_body,
    .outline = go_outline,
    .simplify = go_simplify,
    .stand_in = "{}",
    .body_prefix = "package p\nfunc f()",
};

static Unit *lower_file(Program *program, SourceFile *file)
{
    return syntax_lower(&grammar, program, file);
}

const Frontend go_frontend = {lower_file, syntax_lower_body, go_resolve_import};
