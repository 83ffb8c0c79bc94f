/* The JavaScript and TypeScript front end: three grammars that share one table of handlers. */
#include "frontend/js/js.h"

#include <string.h>

#include "base/path.h"

const TSLanguage *tree_sitter_javascript(void);
const TSLanguage *tree_sitter_typescript(void);
const TSLanguage *tree_sitter_tsx(void);

/* JSX and `with` have no row, and so are opaque over what they hold. */
static const HandlerRow handlers[] = {
    {"string", js_string},
    {"template_string", js_template},
    {"regex", js_regex},
    {"number", lower_number},
    {"true", lower_true},
    {"false", lower_false},
    {"null", lower_null},
    {"undefined", lower_null},
    {"this", lower_this},
    {"super", lower_super},
    {"identifier", js_identifier},
    {"type_identifier", lower_name},
    {"meta_property", lower_name},
    {"member_expression", js_member},
    {"nested_identifier", js_member},
    {"nested_type_identifier", js_member},
    {"subscript_expression", js_subscript},
    {"call_expression", js_call},
    {"new_expression", js_call},
    {"spread_element", lower_spread},
    {"binary_expression", lower_binary},
    {"unary_expression", js_unary},
    {"update_expression", js_update},
    {"ternary_expression", js_choice},
    {"sequence_expression", js_sequence},
    {"parenthesized_expression", lower_first},
    {"await_expression", lower_first},
    {"yield_expression", js_yield},
    {"non_null_expression", lower_first},
    {"satisfies_expression", lower_first},
    {"instantiation_expression", lower_first},
    {"as_expression", js_cast},
    {"type_assertion", js_cast},
    {"array", js_array},
    {"object", lower_record},
    {"pair", js_pair},
    {"shorthand_property_identifier", js_shorthand},
    {"computed_property_name", lower_first},
    {"method_definition", js_object_method},
    {"assignment_expression", js_assignment},
    {"augmented_assignment_expression", js_assignment},
    {"function_expression", js_function},
    {"generator_function", js_function},
    {"arrow_function", js_function},
    {"class", js_class},

    {"array_pattern", js_array},
    {"object_pattern", lower_record},
    {"pair_pattern", js_pair},
    {"shorthand_property_identifier_pattern", js_shorthand},
    {"object_assignment_pattern", js_shorthand},
    {"assignment_pattern", js_assignment},
    {"rest_pattern", lower_spread},

    {"statement_block", js_block},
    {"expression_statement", js_statement},
    {"variable_declaration", js_variables},
    {"lexical_declaration", js_variables},
    {"using_declaration", js_variables},
    {"if_statement", js_if},
    {"else_clause", lower_first},
    {"for_statement", js_for},
    {"for_in_statement", js_for_each},
    {"while_statement", js_while},
    {"do_statement", js_while},
    {"switch_statement", js_switch},
    {"switch_case", js_case},
    {"switch_default", js_case},
    {"try_statement", js_try},
    {"finally_clause", lower_first},
    {"labeled_statement", js_labeled},
    {"break_statement", js_break},
    {"continue_statement", lower_continue},
    {"return_statement", lower_return},
    {"throw_statement", lower_throw},

    {"import_statement", js_import},
    {"import_alias", js_import_alias},
    {"export_statement", js_export},
    {"internal_module", js_namespace},
    {"module", js_namespace},
    {"enum_declaration", js_enum},
    {"function_declaration", js_function_declaration},
    {"generator_function_declaration", js_function_declaration},
    {"class_declaration", js_class_declaration},
    {"abstract_class_declaration", js_class_declaration},
    {"interface_declaration", js_interface},
    {"type_alias_declaration", js_type_alias},

    {"ambient_declaration", lower_nothing},
    {"function_signature", lower_nothing},
    {"type_arguments", lower_nothing},
    {"empty_statement", lower_nothing},
    {"debugger_statement", lower_nothing},
    {"hash_bang_line", lower_nothing},
    {"property_identifier", lower_nothing},
    {"jsx_text", lower_nothing},
    {"jsx_closing_element", lower_nothing},
    {"html_character_reference", lower_nothing},
    {0},
};

static Node *lower_program(Lowerer *l, const Syntax *root)
{
    Node *top = js_block(l, root);
    js_gather_prototypes(l, top);
    return top;
}

#define GRAMMAR(parser, outliner)                                                                            \
    {.language = (parser),                                                                                   \
     .handlers = handlers,                                                                                   \
     .top = lower_program,                                                                                   \
     .body = js_body,                                                                                        \
     .outline = (outliner),                                                                                  \
     .mend = js_mend,                                                                                        \
     .stand_in = "{}",                                                                                       \
     .body_prefix = "async function* f()"}

static Grammar javascript = GRAMMAR(tree_sitter_javascript, js_outline);
static Grammar typescript = GRAMMAR(tree_sitter_typescript, ts_outline);
static Grammar tsx = GRAMMAR(tree_sitter_tsx, tsx_outline);

bool js_is_typescript(const char *path)
{
    return strcasestr(path_extension(path), "ts") != NULL;
}

static Unit *lower_file(Program *program, SourceFile *file)
{
    if (!js_is_typescript(file->path))
        return syntax_lower(&javascript, program, file);
    bool has_jsx = strcasecmp(path_extension(file->path), ".tsx") == 0;
    Unit *unit = syntax_lower(has_jsx ? &tsx : &typescript, program, file);
    /* A declaration file holds no code, so what the grammar rejects in it hides none. */
    if (path_matches("*.d.*ts", path_name(file->path)))
        unit->gaps.count = 0;
    return unit;
}

const Frontend js_frontend = {
    .lower = lower_file, .lower_body = syntax_lower_body, .resolve_import = js_resolve_import};
