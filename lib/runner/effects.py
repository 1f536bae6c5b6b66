"""The allow-list: which code surely affects nothing but the names that it spells out.

Any other code is said to use one of the made-up names below. They then pass through the same
reasoning as a notebook's real names.
"""

import ast
import re
import sys
from collections.abc import Iterable

# All that code can share without a name: files, settings, the inside of a module.
INTERPRETER = "<interpreter>"
# The global generators of NumPy and Python, which `seed` sets.
RANDOM = "<random>"
# Names that a statement may bind without spelling them, as `import *` does.
UNKNOWN_NAMES = "<unknown names>"
# Read by code that can look up any name or any earlier result, as `eval` and `_` do.
EVERYTHING = "<everything>"

# Using these changes nothing for other code, save through the attributes listed below.
INERT_MODULES = {
    *("__future__", "abc", "bisect", "collections", "copy", "dataclasses", "fractions"),
    *("functools", "heapq", "itertools", "math", "operator", "pprint", "random", "re"),
    *("statistics", "string", "time", "typing"),
    *("ipywidgets", "lib", "matplotlib", "numpy", "pandas", "scipy", "seaborn", "sklearn"),
}
STATEFUL_ATTRIBUTE = re.compile(
    r"seterr\w*|setbufsize|set_printoptions|save\w*|load\w*|dump|memmap|tofile|fromfile"
    r"|genfromtxt|read_\w+|to_(?!numpy|list)\w+|__(?!name__|doc__)\w+__"
)
STATEFUL_BUILTINS = {"__import__", "delattr", "exit", "getattr", "open", "quit", "setattr"}
LOOKS_UP_ANY_NAME = re.compile(r"eval|exec|globals|locals|vars|__builtins__|In|Out|_+|_i*\d+")
OWN_GENERATORS = {"default_rng", "Generator", "RandomState"}


def effects_of(nodes: list[ast.AST], reads: set[str]) -> set[str]:
    """The made-up names that a statement uses, given all its nodes and the names that it reads."""
    words = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    modules = imported_modules(nodes)
    for node in nodes:
        if isinstance(node, ast.ImportFrom):
            words |= {*(node.module or "").split("."), *(alias.name for alias in node.names)}
        elif isinstance(node, ast.Import):
            words |= {word for alias in node.names for word in alias.name.split(".")}
    effects = effects_of_names(reads)
    stateful = "*" in words or any(map(STATEFUL_ATTRIBUTE.fullmatch, words))
    if stateful or not modules <= INERT_MODULES or any(map(_sets_an_attribute, nodes)):
        effects.add(INTERPRETER)
    if "random" in words and _uses_global_generator(nodes):
        effects.add(RANDOM)
    return effects


def effects_of_names(reads: set[str]) -> set[str]:
    if any(map(LOOKS_UP_ANY_NAME.fullmatch, reads)):
        return {INTERPRETER, EVERYTHING}
    return {INTERPRETER} if reads & STATEFUL_BUILTINS else set()


def imported_modules(nodes: Iterable[ast.AST]) -> set[str]:
    """The top-level modules that these nodes import."""
    names: list[str] = []
    for node in nodes:
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names.append(node.module or "")
    return {name.partition(".")[0] for name in names}


def is_definition(node: ast.stmt) -> bool:
    """Whether running it only gives names to a known module, a function or a constant."""
    match node:
        case ast.Import(names) | ast.ImportFrom(_, names):
            known = all(
                module in INERT_MODULES or module in sys.stdlib_module_names
                for module in imported_modules([node])
            )
            return known and names[0].name != "*"
        case ast.FunctionDef(args=given, decorator_list=[], returns=returns):
            return _is_plain_signature(given) and not (returns and _has_a_call(returns))
        case ast.Assign([ast.Name()], ast.Lambda(given)):
            return _is_plain_signature(given)
        case ast.Assign([ast.Name()], value) | ast.Expr(value):
            return _is_constant(value)
    return False


def _is_plain_signature(given: ast.arguments) -> bool:
    defaults = filter(None, [*given.defaults, *given.kw_defaults])
    return all(map(_is_constant, defaults)) and not _has_a_call(given)


def _is_constant(node: ast.expr) -> bool:
    """Whether it is made of literals alone, and cannot be changed in place."""
    kinds = (ast.Constant, ast.Tuple, ast.UnaryOp, ast.BinOp)
    return all(isinstance(each, kinds) for each in ast.walk(node) if isinstance(each, ast.expr))


def _has_a_call(node: ast.AST) -> bool:
    return any(isinstance(each, ast.Call | ast.NamedExpr) for each in ast.walk(node))


def _sets_an_attribute(node: ast.AST) -> bool:
    """The object might be a module or a function, under any name."""
    if not isinstance(node, ast.Attribute) or isinstance(node.ctx, ast.Load):
        return False
    return getattr(node.value, "id", "") != "self"


def _uses_global_generator(nodes: list[ast.AST]) -> bool:
    attributes = [node for node in nodes if isinstance(node, ast.Attribute)]
    harmless = [node.value for node in attributes if node.attr in OWN_GENERATORS]
    mentions = [node for node in attributes if node.attr == "random"]
    return not mentions or any(node not in harmless for node in mentions)
