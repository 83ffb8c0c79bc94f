/* The PHP front end: which handler lowers each kind of syntax. */
#include "frontend/php/php.h"

const TSLanguage *tree_sitter_php(void);

static const HandlerRow handlers[] = {
    {"name", php_constant},
    {"qualified_name", php_constant},
    {"relative_name", php_constant},
    {"variable_name", php_variable},
    {"dynamic_variable_name", php_dynamic_variable},
    {"integer", lower_number},
    {"float", lower_number},
    {"boolean", php_constant},
    {"null", lower_null},
    {"string", php_plain_string},
    {"encapsed_string", php_interpolated_string},
    {"heredoc", php_heredoc},
    {"nowdoc", php_heredoc},
    {"array_creation_expression", php_array},
    {"list_literal", php_destructuring},

    {"subscript_expression", php_subscript},
    {"member_access_expression", php_member},
    {"nullsafe_member_access_expression", php_member},
    {"scoped_property_access_expression", php_static_property},
    {"class_constant_access_expression", php_class_constant},
    {"function_call_expression", php_function_call},
    {"member_call_expression", php_method_call},
    {"nullsafe_member_call_expression", php_method_call},
    {"scoped_call_expression", php_method_call},
    {"object_creation_expression", php_new},
    {"argument", php_argument},
    {"variadic_unpacking", lower_spread},
    {"anonymous_function", php_closure},
    {"arrow_function", php_closure},

    {"assignment_expression", lower_assignment},
    {"augmented_assignment_expression", lower_assignment},
    {"reference_assignment_expression", lower_assignment},
    {"update_expression", php_update},
    {"binary_expression", php_binary},
    {"unary_op_expression", lower_unary},
    {"conditional_expression", php_conditional},
    {"match_expression", php_match},
    {"cast_expression", php_cast},
    {"yield_expression", php_yield},
    {"throw_expression", lower_throw},
    {"sequence_expression", lower_flat_block},
    {"parenthesized_expression", lower_first},
    {"error_suppression_expression", lower_first},
    {"clone_expression", lower_first},
    {"by_ref", lower_first},

    {"expression_statement", php_expression_statement},
    {"compound_statement", lower_flat_block},
    {"colon_block", lower_flat_block},
    {"declare_statement", lower_flat_block},
    {"if_statement", php_if},
    {"switch_statement", php_switch},
    {"case_statement", php_case},
    {"default_statement", php_case},
    {"while_statement", php_while},
    {"do_statement", php_while},
    {"for_statement", php_for},
    {"foreach_statement", php_foreach},
    {"break_statement", lower_break},
    {"continue_statement", php_continue},
    {"goto_statement", php_jump_target},
    {"named_label_statement", php_jump_target},
    {"return_statement", lower_return},
    {"exit_statement", lower_throw},
    {"try_statement", php_try},
    {"unset_statement", php_unset},
    {"echo_statement", php_echo},
    {"global_declaration", php_global},
    {"function_static_declaration", lower_flat_block},
    {"static_variable_declaration", php_static_variable},

    {"const_declaration", php_constants},
    {"function_definition", php_function_definition},
    {"class_declaration", php_class_declaration},
    {"interface_declaration", php_class_declaration},
    {"trait_declaration", php_class_declaration},
    {"enum_declaration", php_class_declaration},

    {"namespace_use_declaration", lower_nothing},
    {"declare_directive", lower_nothing},
    {"empty_statement", lower_nothing},
    {"php_tag", lower_nothing},
    {"text", lower_nothing},
    {0},
};

static Grammar grammar = {
    .language = tree_sitter_php,
    .handlers = handlers,
    .top = php_program,
    .body = php_body,
    .outline = php_outline,
    .stand_in = "{}",
    .body_prefix = "<?php function f()",
};

static Unit *lower_file(Program *program, SourceFile *file)
{
    return syntax_lower(&grammar, program, file);
}

const Frontend php_frontend = {.lower = lower_file, .lower_body = syntax_lower_body};
