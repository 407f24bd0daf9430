"""Ordinary-looking names for the variables and functions that the code itself declares."""

import re
from collections.abc import Iterator, Mapping
from itertools import product
from random import Random
from zlib import crc32

from tree_sitter import Node, Tree

from .node_forms import word_set
from .numbering import Role

# A site is a node's kind and, after a dot, the field that holds the name. `*` is any kind.
_VARIABLE_SITES = word_set("""
    parameters. lambda_parameters. default_parameter.name typed_parameter. typed_default_parameter.name
    assignment.left for_statement.left for_in_clause.left pattern_list. tuple_pattern. list_pattern.
    list_splat_pattern. dictionary_splat_pattern. as_pattern_target. named_expression.name
    variable_declarator.name formal_parameter.name catch_formal_parameter.name enhanced_for_statement.name
    inferred_parameters. lambda_expression.parameters resource.name *.declarator reference_declarator.
    structured_binding_declarator. parameter.name foreach_statement.left declaration_expression.name
    catch_declaration.name parameter_declaration.name var_spec.name const_spec.name range_clause.left
    short_var_declaration.left formal_parameters. required_parameter.pattern optional_parameter.pattern
    arrow_function.parameter for_in_statement.left array_pattern. assignment_pattern.left rest_pattern.
    catch_clause.parameter let_declaration.pattern parameter.pattern for_expression.pattern
    closure_parameters.
""")
_PHP_VARIABLE_SITES = frozenset(["assignment_expression.left", "simple_parameter.name", "foreach_statement."])
_FUNCTION_SITES = word_set("""
    function_definition.name function_declaration.name generator_function_declaration.name
    function_item.name method_declaration.name method_definition.name local_function_statement.name
    function_declarator.declarator
""")
# A variable that shares its name with one of these keeps it, since that name may be a library's.
_FOREIGN_SITES = word_set("""
    attribute.attribute keyword_argument.name dotted_name. field_access.field method_invocation.name
    field_expression.field member_access_expression.name member_binding_expression.name
    selector_expression.field member_call_expression.name member_expression.property pair.key
    pair_pattern.key object. object_pattern. object_assignment_pattern.left shorthand_field_initializer.
    field_initializer.field scoped_identifier.name qualified_identifier.name field_designator. argument.name
""")
_WRAPPERS = frozenset(["expression_list", "variable_name"])
_OWN_MEMBER = (b"self.", b"this.", b"this->")
# Names that the language or its runtime looks for.
_FIXED = re.compile(rb"[mM]ain|init|self|cls|toString|ToString|equals|hashCode|compareTo|run|fmt|__\w+")

_NOUNS = word_set("""
    total amount item entry element number counter position current answer output score level size limit
    offset content record piece target source part step weight state choice holder marker group portion
""")
_ADJECTIVES = word_set("my new old first last next temp main best other local saved base extra final inner")
_VERBS = word_set("get find make check compute handle process build update prepare calculate apply do run load")
_SNAKE_CASE_LANGUAGES = ("python", "c", "rust")


def plausible(source: bytes, tree: Tree, roles: Mapping[bytes, int], language: str) -> dict[bytes, bytes]:
    """Return a new name for each declared name, which occurs nowhere in the code. The result is deterministic."""
    variables, functions = _declared(source, tree, language)
    random = Random(crc32(b" ".join(roles)))
    taken = {word.lower() for word in re.findall(rb"\w+", source)}
    nouns, verbs = _phrases(_ADJECTIVES | {""}, random), _phrases(_VERBS, random)
    names = {}
    for name, role in roles.items():
        if role == Role.TYPE or _FIXED.fullmatch(name) or not (name in variables or name in functions):
            continue
        phrases = verbs if name in functions and role == Role.FUNC else nouns
        styled = (_in_style_of(name, phrase, language) for phrase in phrases)
        names[name] = next(new for new in styled if new.lower() not in taken)
        taken.add(names[name].lower())
    return names


def _declared(source: bytes, tree: Tree, language: str) -> tuple[set[bytes], set[bytes]]:
    variable_sites = _PHP_VARIABLE_SITES if language == "php" else _VARIABLE_SITES
    variables, functions, foreign = set(), set(), set()
    for leaf, kind, field in _leaves(tree):
        site, name = f"{kind}.{field}", source[leaf.start_byte : leaf.end_byte]
        if site in _FUNCTION_SITES:
            functions.add(name)
        elif site in variable_sites or f"*.{field}" in variable_sites:
            variables.add(name)
        elif site in _FOREIGN_SITES and not source.endswith(_OWN_MEMBER, 0, leaf.start_byte):
            foreign.add(name)
    return variables - foreign, functions


def _leaves(tree: Tree) -> Iterator[tuple[Node, str, str]]:
    """Yield each named leaf, with the kind and field of the node that holds it."""
    cursor = tree.walk()
    holders: list[tuple[str, str | None]] = [("", None)]
    while node := cursor.node:
        kind, inherited_field = holders[-1]
        field = (cursor.field_name or "") if inherited_field is None else inherited_field
        if cursor.goto_first_child():
            holders.append((kind, field) if node.type in _WRAPPERS else (node.type, None))
            continue
        if node.is_named:
            yield node, kind, field
        while not cursor.goto_next_sibling():
            if not cursor.goto_parent():
                return
            holders.pop()


def _phrases(first_words: frozenset[str], random: Random) -> Iterator[list[str]]:
    """Yield random phrases for names indefinitely, with single words more likely to come early."""
    pairs = sorted(product(first_words, _NOUNS))
    pairs.sort(key=lambda pair: random.random() * (1 if pair[0] else 0.05))
    suffix = 1
    while True:
        for first, noun in pairs:
            yield f"{first} {noun}{suffix if suffix > 1 else ''}".split()
        suffix += 1


def _in_style_of(name: bytes, phrase: list[str], language: str) -> bytes:
    """Return the phrase in the same case style as `name`, since case can mark a constant or a Go export."""
    if name.isupper():
        return "_".join(phrase).upper().encode()
    if name[:1].isupper():
        return "".join(map(str.title, phrase)).encode()
    if b"_" in name.strip(b"_") or (language in _SNAKE_CASE_LANGUAGES and name.islower()):
        return "_".join(phrase).encode()
    return (phrase[0] + "".join(map(str.title, phrase[1:]))).encode()
