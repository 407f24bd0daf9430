"""The categories that the node kinds of all the grammars share."""

from functools import cache

import numpy as np
from tree_sitter import Language

from aicd import FUNCTION_KINDS, Array

# Nodes that contain others. The name of each category completes "share of nodes that are ...".
_STRUCTURES = {
    "files": "module program source_file translation_unit compilation_unit",
    "functions": " ".join(FUNCTION_KINDS),
    "lambdas": "lambda lambda_expression closure_expression anonymous_method_expression",
    "classes": "class class_definition class_declaration class_specifier struct_specifier struct_item "
    "impl_item struct_declaration struct_type interface_declaration interface_type trait_item "
    "trait_declaration enum_item enum_declaration enum_specifier record_declaration "
    "abstract_class_declaration",
    "blocks": "block compound_statement statement_block constructor_body statement_list",
    "class bodies": "class_body declaration_list field_declaration_list interface_body enum_body",
    "ifs": "if_statement if_expression elif_clause else_if_clause",
    "for loops": "for_statement for_in_statement enhanced_for_statement foreach_statement for_range_loop "
    "for_expression",
    "while loops": "while_statement while_expression do_statement loop_expression",
    "switches": "switch_statement switch_expression match_statement match_expression select_statement "
    "expression_switch_statement type_switch_statement",
    "cases": "case_statement case_clause switch_case switch_section switch_rule "
    "switch_block_statement_group match_arm expression_case type_case switch_expression_arm "
    "match_conditional_expression",
    "try blocks": "try_statement try_with_resources_statement with_statement using_statement defer_statement",
    "handlers": "catch_clause except_clause finally_clause",
    "throws": "throw_statement throw_expression raise_statement",
    "returns": "return_statement return_expression yield yield_expression yield_statement",
    "declarations": "declaration local_variable_declaration local_declaration_statement lexical_declaration "
    "variable_declaration let_declaration var_declaration const_declaration short_var_declaration "
    "const_item field_declaration property_declaration field_definition public_field_definition",
    "initializers": "init_declarator variable_declarator var_spec const_spec",
    "expression statements": "expression_statement echo_statement print_statement",
    "assignments": "assignment assignment_expression assignment_statement augmented_assignment "
    "named_expression augmented_assignment_expression compound_assignment_expr",
    "calls": "call call_expression method_invocation invocation_expression function_call_expression "
    "member_call_expression scoped_call_expression macro_invocation",
    "constructions": "new_expression object_creation_expression array_creation_expression struct_expression "
    "composite_literal implicit_object_creation_expression",
    "argument lists": "argument_list arguments",
    "parameter lists": "parameters parameter_list formal_parameters lambda_parameters closure_parameters",
    "member accesses": "attribute field_expression field_access member_expression member_access_expression "
    "selector_expression qualified_identifier scoped_identifier",
    "subscripts": "subscript subscript_expression array_access element_access_expression index_expression "
    "slice slice_expression",
    "binary operations": "binary_expression binary_operator boolean_operator comparison_operator",
    "unary operations": "unary_expression unary_operator not_operator unary_op_expression update_expression "
    "prefix_unary_expression postfix_unary_expression pointer_expression reference_expression",
    "ternaries": "conditional_expression ternary_expression",
    "parentheses": "parenthesized_expression condition_clause",
    "collections": "list tuple set dictionary array object initializer_list array_initializer literal_value "
    "initializer_expression array_expression tuple_expression collection_expression",
    "comprehensions": "list_comprehension set_comprehension dictionary_comprehension generator_expression "
    "query_expression",
}
# Nodes that are counted, but not as parents.
_DETAILS = {
    "names": "identifier name field_identifier property_identifier namespace_identifier package_identifier "
    "shorthand_property_identifier",
    "types": "type type_identifier primitive_type predefined_type integral_type floating_point_type "
    "void_type boolean_type named_type sized_type_specifier",
    "type arguments": "type_arguments type_argument_list template_argument_list type_parameters type_parameter",
    "strings": "string string_literal raw_string_literal interpreted_string_literal template_string heredoc "
    "encapsed_string interpolated_string_expression verbatim_string_literal char_literal character_literal",
    "interpolations": "interpolation template_substitution",
    "numbers": "integer float number number_literal integer_literal float_literal real_literal int_literal "
    "decimal_integer_literal decimal_floating_point_literal hex_integer_literal",
    "constants": "true false none null nil undefined null_literal boolean boolean_literal",
    "comments": "comment line_comment block_comment documentation_comment",
    "imports": "import_statement import_from_statement import_declaration preproc_include using_directive "
    "use_declaration namespace_use_declaration",
    "macros": "preproc_def preproc_function_def macro_definition",
    "decorators": "decorator annotation marker_annotation attribute_list attribute_item",
    "jumps": "break_statement continue_statement goto_statement break_expression continue_expression",
    "casts": "cast_expression type_cast_expression as_expression type_conversion_expression",
    "awaits": "await await_expression",
    "empty statements": "pass_statement empty_statement",
    "syntax errors": "ERROR",
    "of another kind": "",
}
# Tokens, which are counted separately from the nodes above.
_SYMBOLS = {
    "arithmetic": "+ - * / % ** //",
    "equality tests": "== != === !== is",
    "orderings": "<= >=",
    "logic": "&& || ! and or not",
    "bit operations": "& | ^ ~ << >>",
    "increments": "++ --",
    "compound assignments": "+= -= *= /= %= |= &= ^= //= .=",
    "else": "else elif elseif",
    "commas": ",",
    "immutability marks": "const final readonly constexpr",
    "access modifiers": "public private protected internal pub export",
    "other punctuation or keywords": "",
}

CATEGORIES = (*_STRUCTURES, *_DETAILS, *_SYMBOLS)
STRUCTURE_COUNT = len(_STRUCTURES)
NODE_COUNT = STRUCTURE_COUNT + len(_DETAILS)
ID = {name: index for index, name in enumerate(CATEGORIES)}

_BY_KIND = {
    (kind, is_named): ID[name]
    for table, is_named in ((_STRUCTURES, True), (_DETAILS, True), (_SYMBOLS, False))
    for name, kinds in table.items()
    for kind in kinds.split()
}
_ERROR_KIND_ID = 0xFFFF


@cache
def categories_of_kinds(grammar: Language) -> Array:
    """Return an array that maps a grammar's kind ids to categories."""
    table = np.full(_ERROR_KIND_ID + 1, ID["syntax errors"], dtype=np.intp)
    for kind in range(grammar.node_kind_count):
        is_named = grammar.node_kind_is_named(kind)
        other = ID["of another kind" if is_named else "other punctuation or keywords"]
        table[kind] = _BY_KIND.get((grammar.node_kind_for_id(kind) or "", is_named), other)
    return table
