"""What a node means for the canonical form, given only its kind and its parent's kind."""

from . import tokens as forms


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


# What the tree reader does with a node that isn't simply a token.
LEAF_OR_DESCEND, SKIP, UNPARSED, MISREAD = "<leaf or descend>", "<skip>", "<unparsed>", "<misread>"
TEMPLATE, FORMAT_STRING, SUITE, DOCSTRING = "<template>", "<format string>", "<suite>", "<docstring>"
SIGIL, NAME_OR_TYPE, DECLARATOR, GENERIC = "<sigil>", "<name or type>", "<declarator>", "<generic>"
GROUPED, REPETITION, PARAMETER_TYPE = "<grouped>", "<repetition>", "<parameter type>"
ACTIONS = {LEAF_OR_DESCEND, SKIP, UNPARSED, MISREAD, TEMPLATE, FORMAT_STRING, SUITE, DOCSTRING}
ACTIONS |= {SIGIL, NAME_OR_TYPE, DECLARATOR, GENERIC, GROUPED, REPETITION, PARAMETER_TYPE, forms.DIRECTIVE}

_IDENTIFIERS = word_set("""
    identifier name field_identifier property_identifier shorthand_property_identifier statement_identifier
    shorthand_property_identifier_pattern shorthand_field_identifier namespace_identifier package_identifier
    label_name type_identifier implicit_parameter
""")
# Names with one character in front that must stay.
_SIGIL_KINDS = word_set("private_property_identifier metavariable")
_COMMENTS = word_set("""
    comment line_comment block_comment documentation_comment html_comment hash_bang_line shebang
    shebang_directive
""")
_STRINGS = word_set("""
    string string_literal raw_string_literal char_literal character_literal verbatim_string_literal regex
    interpreted_string_literal rune_literal nowdoc user_defined_literal system_lib_string
""")
# Only the kinds of number that a following dot would become part of.
_NUMBERS = word_set("integer float number integer_literal int_literal number_literal decimal_integer_literal")
_TEMPLATES = word_set("""
    template_string template_literal_type interpolated_string_expression encapsed_string heredoc
    shell_command_expression
""")
_BLOCKS = word_set("""
    block compound_statement statement_block class_body interface_body enum_body constructor_body
    annotation_type_body module_body switch_block switch_body declaration_list field_declaration_list
    enumerator_list enum_member_declaration_list enum_declaration_list enum_variant_list accessor_list
    match_block object_type interface_type expression_switch_statement type_switch_statement select_statement
    macro_definition
""")
_GO_GROUPS = word_set("import_spec_list var_spec_list const_declaration type_declaration")
_LISTS = word_set("""
    module program source_file translation_unit compilation_unit statement_list decorated_definition
    enum_body_declarations colon_block preproc_if preproc_ifdef preproc_else preproc_elif preproc_elifdef
    switch_block_statement_group
""")
_CASES = word_set("""
    case_statement default_statement switch_case switch_default switch_section expression_case type_case
    default_case communication_case
""")
# Parts of a block's own node that come before its opening brace.
_HEADED_BLOCKS = word_set("expression_switch_statement type_switch_statement macro_definition")
_CLAUSES = word_set("else_clause elif_clause except_clause except_group_clause finally_clause else_if_clause")
_ANGLED = word_set("""
    template_argument_list template_parameter_list type_arguments type_parameters type_argument_list
    type_parameter_list bracketed_type type_assertion for_lifetimes use_bounds function_pointer_type
""")
_TAGS = word_set("jsx_opening_element jsx_closing_element jsx_self_closing_element")
_TERNARIES = word_set("conditional_expression ternary_expression conditional_type")
_INFIX = _TERNARIES | word_set("""
    binary_expression binary_operator for_range_loop enhanced_for_statement base_list base_class_clause
    field_initializer_list lambda_expression switch_rule function_item function_type
    function_signature_item trailing_return_type import_spec
""")
_PREFIXED = word_set("""
    pointer_declarator reference_declarator pointer_type reference_type variadic_parameter_declaration
    optional_type lifetime label
""")
_TIGHT = word_set("keyword_argument default_parameter slice slice_expression jsx_attribute jsx_namespace_name")
_TYPE_PARENTS = word_set("""
    type named_type base_list base_clause class_interface_clause class_heritage extends_clause generic_type
    type_argument_list type_parameter nullable_type array_type new_expression object_creation_expression
    class_definition class_declaration class interface_declaration enum_declaration struct_declaration
    record_declaration trait_declaration annotation_type_declaration
""")
_CALLEE_PARENTS = word_set("""
    macro_invocation macro_definition function_item function_declaration template_function template_method
    generic_function method_definition
""")
_VARIABLE_PARENTS = word_set("init_declarator field_initializer variable_name")


def node_form(language: str, parent: str, kind: str, is_named: bool) -> str:
    """Return a node's token form, or one of `ACTIONS`."""
    if not is_named:
        return _symbol_form(language, parent, kind)
    if kind in _SIGIL_KINDS:
        return SIGIL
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
    if kind in ("jsx_text", "html_character_reference"):
        return forms.MARKUP
    if kind == "text":
        return forms.PAGE
    if kind == "pure_virtual_clause":
        return UNPARSED  # The tree hides its `0`.
    if kind == "optional_chain":
        return "?."
    if kind in _NUMBERS:
        return forms.NUMBER
    if kind == "preproc_arg":
        # The lexer reads a directive's own line. After a trailing space, the grammar swallows the next too.
        return MISREAD
    if kind == "preproc_directive":
        return forms.DIRECTIVE
    if language == "csharp" and kind in ("preproc_else", "preproc_invalid"):
        return UNPARSED  # The grammar reads one branch of an `#if`, and gives the others as plain text.
    # In Go, a declaration has a line of its own if it is one of a group in parentheses.
    return GROUPED if language == "go" and parent in _GO_GROUPS else LEAF_OR_DESCEND


def starts_line(language: str, parent: str, kind: str, is_named: bool) -> bool:
    if kind in _COMMENTS or (language == "python" and not is_named):
        return False
    if kind == "php_tag":
        return True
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


def _name_form(language: str, parent: str, kind: str) -> str:
    if language == "cpp" and parent == "parameter_declaration" and kind == "type_identifier":
        return PARAMETER_TYPE
    if kind == "type_identifier" or (parent in _TYPE_PARENTS and kind in ("identifier", "name")):
        return forms.TYPE if parent != "array_type" or language != "rust" or kind != "identifier" else forms.NAME
    if parent == "generic_name":
        return GENERIC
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
    if language == "python" and kind == "->":
        return forms.SPACED
    if parent in ("dimensions", "dimensions_expr", "array_rank_specifier") and kind == "[":
        return forms.TIGHT
    if parent in _PREFIXED and kind in ("*", "&", "&&", "?", "'"):
        return forms.PREFIX
    if parent in _TIGHT and kind in "=:":
        return forms.TIGHT
    return kind
