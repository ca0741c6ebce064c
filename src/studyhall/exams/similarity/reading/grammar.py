"""The parsers, and what the nodes of their trees are to us. The five grammars mostly agree on the names."""

from functools import cache
from importlib import import_module

from tree_sitter import Language, Node, Parser

from studyhall.exams.similarity.reading.outline import WordKind


def _set(names: str) -> frozenset[str]:
    return frozenset(names.split())


COMMENTS = _set("comment line_comment block_comment")
IGNORED = _set(
    "import_statement import_from_statement future_import_statement import_declaration package_declaration "
    "preproc_include using_declaration pass_statement empty_statement global_statement nonlocal_statement "
    "modifiers access_specifier type_qualifier storage_class_specifier type_arguments template_argument_list "
    "line_continuation decorator hash_bang_line type"
)
BLOCKS = _set(
    "module program translation_unit block compound_statement statement_block class_body constructor_body "
    "interface_body field_declaration_list declaration_list switch_block switch_body else_clause ERROR "
    "decorated_definition export_statement"
)
FUNCTIONS = _set(
    "function_definition function_declaration generator_function_declaration method_declaration "
    "method_definition constructor_declaration"
)
LAMBDAS = _set("arrow_function function_expression")
CLASSES = _set(
    "class_definition class_declaration interface_declaration record_declaration class_specifier "
    "struct_specifier"
)
DECLARATIONS = _set(
    "declaration local_variable_declaration field_declaration lexical_declaration variable_declaration "
    "type_definition"
)
JUMPS = _set("return_statement break_statement continue_statement throw_statement raise_statement")
CONDITIONALS = _set("if_statement elif_clause while_statement")
STATEMENTS = (
    BLOCKS | FUNCTIONS | DECLARATIONS | JUMPS | CONDITIONALS | (CLASSES - {"struct_specifier"})
    | _set(
        "expression_statement for_statement for_in_statement enhanced_for_statement for_range_loop "
        "do_statement switch_statement switch_expression case_statement switch_case switch_default "
        "switch_block_statement_group switch_rule case_clause try_statement try_with_resources_statement "
        "except_clause catch_clause finally_clause with_statement labeled_statement preproc_def"
    )
) - {"ERROR"}  # fmt: skip
STRINGS = _set("string string_literal raw_string_literal template_string")
INTERPOLATIONS = _set("interpolation template_substitution")
ASSIGNMENTS = _set("assignment augmented_assignment assignment_expression augmented_assignment_expression")
OPERATIONS = _set("binary_expression binary_operator comparison_operator")
MEMBERS = _set("attribute field_access field_expression member_expression")
QUALIFIED = _set("scoped_type_identifier qualified_identifier")
PUNCTUATION = _set("( ) { } ] , ; : . -> var let const self this")
LEAVES: dict[str, WordKind] = {
    "identifier": "name",
    "field_identifier": "name",
    "property_identifier": "name",
    "shorthand_property_identifier": "name",
    "shorthand_property_identifier_pattern": "name",
    "type_identifier": "type",
    "char_literal": "number",
    "character_literal": "number",
    **dict.fromkeys(_set("integer float number number_literal"), "number"),
    **dict.fromkeys(_set("decimal_integer_literal decimal_floating_point_literal"), "number"),
}


@cache
def _language(name: str) -> Language:
    return Language(import_module(f"tree_sitter_{name}").language())


def syntax_tree(text: str, language: str) -> Node:
    return Parser(_language(language)).parse(text.encode(errors="replace")).root_node
