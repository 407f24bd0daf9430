"""What a node means for the canonical form, given only its kind and its parent's kind."""

from . import tokens as forms


def _kinds(text: str) -> frozenset[str]:
    return frozenset(text.split())


# What the tree reader does with a node that isn't simply a token.
SIGIL, SKIP, TEMPLATE, SUITE, DOCSTRING = "<sigil>", "<skip>", "<template>", "<suite>", "<docstring>"
NAME_OR_TYPE, DECLARATOR, FORMAT_STRING = "<name or type>", "<declarator>", "<format string>"
LEAF_OR_DESCEND, GROUPED, REPETITION = "<leaf or descend>", "<grouped>", "<repetition>"
ACTIONS = {
    SIGIL,
    SKIP,
    TEMPLATE,
    SUITE,
    DOCSTRING,
    NAME_OR_TYPE,
    DECLARATOR,
    FORMAT_STRING,
    LEAF_OR_DESCEND,
    GROUPED,
    REPETITION,
    forms.DIRECTIVE,
}

_IDENTIFIERS = _kinds("""
    identifier name field_identifier property_identifier shorthand_property_identifier statement_identifier
    shorthand_property_identifier_pattern shorthand_field_identifier namespace_identifier package_identifier
    label_name type_identifier implicit_parameter private_property_identifier metavariable
""")
# Names with one character in front that must stay.
SIGIL_KINDS = _kinds("private_property_identifier metavariable")
_COMMENTS = _kinds("""
    comment line_comment block_comment documentation_comment html_comment hash_bang_line shebang
    shebang_directive
""")
_STRINGS = _kinds("""
    string string_literal raw_string_literal char_literal character_literal verbatim_string_literal regex
    interpreted_string_literal rune_literal nowdoc user_defined_literal system_lib_string
""")
# Only those that a following dot would join.
_NUMBERS = _kinds("integer float number integer_literal int_literal number_literal decimal_integer_literal")
_TEMPLATES = _kinds("""
    template_string template_literal_type interpolated_string_expression encapsed_string heredoc
    shell_command_expression
""")
_BLOCKS = _kinds("""
    block compound_statement statement_block class_body interface_body enum_body constructor_body
    annotation_type_body module_body switch_block switch_body declaration_list field_declaration_list
    enumerator_list enum_member_declaration_list enum_declaration_list enum_variant_list accessor_list
    match_block object_type interface_type expression_switch_statement type_switch_statement select_statement
    macro_definition
""")
_GO_GROUPS = _kinds("import_spec_list var_spec_list const_declaration type_declaration")
_LISTS = _kinds("""
    module program source_file translation_unit compilation_unit statement_list decorated_definition
    enum_body_declarations colon_block preproc_if preproc_ifdef preproc_else preproc_elif preproc_elifdef
    switch_block_statement_group
""")
_CASES = _kinds("""
    case_statement default_statement switch_case switch_default switch_section expression_case type_case
    default_case communication_case
""")
# Parts of a block's own node that come before its opening brace.
_HEADED_BLOCKS = _kinds("expression_switch_statement type_switch_statement macro_definition")
_CLAUSES = _kinds("else_clause elif_clause except_clause except_group_clause finally_clause else_if_clause")
_ANGLED = _kinds("""
    template_argument_list template_parameter_list type_arguments type_parameters type_argument_list
    type_parameter_list bracketed_type type_assertion for_lifetimes use_bounds function_pointer_type
""")
_TAGS = _kinds("jsx_opening_element jsx_closing_element jsx_self_closing_element")
_TERNARIES = _kinds("conditional_expression ternary_expression conditional_type")
_INFIX = _TERNARIES | _kinds("""
    binary_expression binary_operator for_range_loop enhanced_for_statement base_list base_class_clause
    field_initializer_list lambda_expression switch_rule function_definition function_item function_type
    function_signature_item trailing_return_type import_spec
""")
_PREFIXED = _kinds("""
    pointer_declarator reference_declarator pointer_type reference_type variadic_parameter_declaration
    optional_type lifetime label
""")
_TIGHT = _kinds("keyword_argument default_parameter slice slice_expression jsx_attribute jsx_namespace_name")
_TYPE_PARENTS = _kinds("""
    type named_type base_list base_clause class_interface_clause class_heritage extends_clause generic_type
    type_argument_list type_parameter nullable_type array_type new_expression object_creation_expression
    class_definition class_declaration class interface_declaration enum_declaration struct_declaration
    record_declaration trait_declaration annotation_type_declaration
""")
_CALLEE_PARENTS = _kinds("""
    macro_invocation macro_definition function_item function_declaration template_function template_method
    generic_function method_definition
""")
_VARIABLE_PARENTS = _kinds("init_declarator field_initializer variable_name")


def node_form(language: str, parent: str, kind: str, is_named: bool) -> str:
    """A token's form, or one of the actions above."""
    if not is_named:
        return _symbol_form(language, parent, kind)
    if kind in _IDENTIFIERS:
        return _name_form(language, parent, kind)
    if kind in _COMMENTS:
        return forms.COMMENT
    if language == "python" and kind in ("string", "block", "expression_statement", "line_continuation"):
        return {"string": TEMPLATE, "block": SUITE, "expression_statement": DOCSTRING}.get(kind, SKIP)
    if kind in _TEMPLATES:
        return TEMPLATE
    if kind in _STRINGS:
        return FORMAT_STRING if parent == "token_tree" else forms.STRING
    if kind in ("token_repetition", "token_repetition_pattern"):
        return REPETITION
    if kind in ("jsx_text", "html_character_reference", "text"):
        return forms.MARKUP
    if kind == "optional_chain":
        return "?."
    if kind in _NUMBERS:
        return forms.NUMBER
    return LEAF_OR_DESCEND


def starts_line(language: str, parent: str, kind: str, is_named: bool) -> bool:
    if kind in _COMMENTS or (language == "python" and not is_named):
        return False
    if kind in _CLAUSES or (kind == "else" and not is_named):
        return language != "go"
    if not is_named:
        return kind == "while" and parent == "do_statement"
    if parent in _HEADED_BLOCKS:
        return kind.endswith(("_case", "_rule"))
    if parent in _CASES:
        return kind.endswith(("_statement", "_declaration", "statement_list")) or kind == "statement_block"
    if language == "go" and parent in _GO_GROUPS:
        return False
    return (parent in _BLOCKS or parent in _LISTS) and kind != "empty_statement"


def is_grouped(language: str, parent: str, is_named: bool) -> bool:
    """Whether this is a Go declaration that has a line of its own if it is one of a parenthesized group."""
    return language == "go" and parent in _GO_GROUPS and is_named


def _name_form(language: str, parent: str, kind: str) -> str:
    if kind == "type_identifier" or (parent in _TYPE_PARENTS and kind in ("identifier", "name")):
        return (
            forms.TYPE if parent != "array_type" or language != "rust" or kind != "identifier" else forms.NAME
        )
    if parent in _CALLEE_PARENTS:
        return forms.FUNCTION
    if parent in _VARIABLE_PARENTS:
        return forms.VARIABLE
    if parent == "function_declarator":
        return DECLARATOR
    return NAME_OR_TYPE if language == "csharp" else forms.NAME


def _symbol_form(language: str, parent: str, kind: str) -> str:
    if kind.isspace() or kind == "\0" or (language == "python" and kind == ";"):
        return SKIP
    if language in ("c", "cpp", "csharp") and kind.startswith("#"):
        return forms.DIRECTIVE
    if parent in (_BLOCKS if kind in "{}" else _GO_GROUPS if language == "go" and kind in "()" else ()):
        return forms.BLOCK_OPEN if kind in "{(" else forms.BLOCK_CLOSE
    if parent in _ANGLED and kind in "<>":
        return forms.ANGLE_OPEN if kind == "<" else forms.ANGLE_CLOSE
    if parent in _TAGS:
        return forms.PREFIX if kind.startswith("<") else forms.SUFFIX
    if parent in _INFIX and kind in (":", "?", "->", ".", "*", "&", "-", "+", "**", "@"):
        return forms.SPACED
    if parent in _PREFIXED and kind in ("*", "&", "&&", "?", "'"):
        return forms.PREFIX
    if parent in _TIGHT and kind in "=:":
        return forms.TIGHT
    return kind
