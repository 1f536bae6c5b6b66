"""A cell as separate statements, each with the notebook-level names that it binds and reads."""

import ast
import re
import symtable
import textwrap
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

from .effects import (
    INTERPRETER,
    UNKNOWN_NAMES,
    effects_of,
    effects_of_names,
    imported_modules,
    is_definition,
)

UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
WORD = re.compile(r"[^\W\d]\w*")
# In a script export, a cell's lines may lie in one string, with `\n` between them.
DEF_LINE = re.compile(r"(?:\b|\\n)def +(\w+)")
# IPython's own syntax. A magic for the whole cell usually makes its lines something else than code.
CELL_MAGIC = re.compile(r"\A\s*%%(?!(?:time|capture)\b)")
TIMED_LINE = re.compile(r"\A%time(?:it)? +")
QUIET_LINE = re.compile(r"(?:!|%matplotlib|%pip|%conda|%%time\b|%%capture).*\s*(?:#.*\s*)*")
MAY_BIND_ANY_NAME = re.compile(r"%(?:run|pylab|store)\b|import \*|\bexec\(|run_\w+_magic")
STATEMENT_START = re.compile(r"^(?=[^\s#)\]}])(?!(?:else|elif|except|finally)\b)", re.MULTILINE)
MAY_GO_ON = re.compile(r"\A(?:def |class |@)|'''|\"\"\"|[(\[{][^)\]}]{0,2000}\Z")
MAX_LINES_AT_THE_MARGIN = 30
# In prose and in loops, where they do not mean IPython's earlier inputs and results.
ORDINARY_WORDS = {"In", "Out", "_"}


@dataclass(frozen=True, eq=False)
class Statement:
    source: str
    binds: frozenset[str] = frozenset()
    # Also those that its functions read when they are called, and the made-up ones of `effects`.
    reads: frozenset[str] = frozenset()
    # Names that it calls, defines as functions or classes, and binds by importing.
    calls: frozenset[str] = frozenset()
    defines: frozenset[str] = frozenset()
    imports: frozenset[str] = frozenset()
    modules: frozenset[str] = frozenset()
    # Names whose object it may change in place, as in `a[0] = 1` and `a.pop()`.
    changes: frozenset[str] = frozenset()
    is_python: bool = True
    is_definition: bool = False
    # For a `def` or `name = lambda ...`, the function's parameters.
    parameters: tuple[str, ...] | None = None
    # Whether it is a `def` with nothing in it yet.
    blank: bool = False

    @property
    def first_line(self) -> str:
        return self.source.strip().partition("\n")[0][:100]


@dataclass(frozen=True)
class SplitCell:
    statements: tuple[Statement, ...]
    # If not, only IPython can tell what the cell does, and the statements are a best effort.
    is_python: bool


@lru_cache(maxsize=1024)
def split_cell(source: str) -> SplitCell:
    """One statement that does not parse spoils none of the others."""
    with suppress(*UNPARSABLE):
        return SplitCell(tuple(_parse(source)), True)
    if CELL_MAGIC.match(source):
        return SplitCell((_by_its_words(source, is_code=False),), False)
    chunks = [each for each in STATEMENT_START.split(textwrap.dedent(source)) if each.strip()]
    return SplitCell(tuple(_salvage(chunks)), False)


def _salvage(chunks: list[str]) -> Iterator[Statement]:
    """Each chunk starts at the margin. So may a line within a definition or a string."""
    start = 0
    while start < len(chunks):
        reach = MAX_LINES_AT_THE_MARGIN if MAY_GO_ON.search(chunks[start]) else 1
        ends = range(start + 1, min(start + reach, len(chunks)) + 1)
        tries = ((end, _parse_chunk("".join(chunks[start:end]))) for end in ends)
        first = next(tries)
        sound = (each for each in chain([first], tries) if all(s.is_python for s in each[1]))
        start, statements = next(sound, first)
        yield from statements


def _parse_chunk(chunk: str) -> list[Statement]:
    if QUIET_LINE.fullmatch(chunk):
        return [Statement(chunk, is_python=False)]
    try:
        return _parse(TIMED_LINE.sub("", chunk))
    except UNPARSABLE as error:
        bad_line = getattr(error, "lineno", None) or 1
        return _finished_function(chunk, bad_line) or [_by_its_words(chunk)]


def _finished_function(chunk: str, bad_line: int) -> list[Statement]:
    """What comes before a bad line, if that is a function with its last `return` already."""
    head = "\n".join(chunk.split("\n")[: bad_line - 1])
    with suppress(*UNPARSABLE), warnings.catch_warnings(action="ignore"):
        match ast.parse(head).body:
            case [ast.FunctionDef(body=[*_, ast.Return()])]:
                return _parse(head)
    return []


def _by_its_words(source: str, is_code: bool = True, is_python: bool = False) -> Statement:
    """Code that cannot be read here may use any name that it holds, and do anything."""
    words = set(WORD.findall(source)) - ORDINARY_WORDS
    defines = frozenset(DEF_LINE.findall(source) if is_code else ())
    return Statement(
        source,
        binds=defines | ({UNKNOWN_NAMES} if MAY_BIND_ANY_NAME.search(source) else set()),
        reads=frozenset({*words, *effects_of_names(words), INTERPRETER}),
        defines=defines,
        is_python=is_python,
    )


def _parse(source: str) -> list[Statement]:
    with warnings.catch_warnings(action="ignore"):
        return [_describe(node) for node in ast.parse(source).body]


def _describe(node: ast.stmt) -> Statement:
    source = ast.unparse(node)
    table = symtable.symtable(source, "<cell>", "exec")
    top, inner = table.get_symbols(), list(_inner_globals(table))
    nodes = list(ast.walk(node))
    imports = {symbol.get_name() for symbol in top if symbol.is_imported()}
    binds = imports | {symbol.get_name() for symbol in [*top, *inner] if symbol.is_assigned()}
    reads = {symbol.get_name() for symbol in top if symbol.is_referenced()}
    reads |= {symbol.get_name() for symbol in inner}
    reads |= binds & {_root(each.target) for each in nodes if isinstance(each, ast.AugAssign)}
    if "get_ipython" in reads:  # As a script export spells a magic.
        return _by_its_words(source, is_python=True)
    called = [each.func for each in nodes if isinstance(each, ast.Call)]
    changed = [each for each in called if isinstance(each, ast.Attribute)]
    stored = [each for each in nodes if isinstance(getattr(each, "ctx", 0), ast.Store | ast.Del)]
    parameters = _parameters(node)
    defines = {symbol.get_name() for symbol in top if symbol.is_namespace()}
    if isinstance(node, ast.Assign) and parameters is not None:
        defines = binds
    sets_globals = any(symbol.is_assigned() for symbol in inner)
    return Statement(
        source,
        binds=frozenset(binds | ({UNKNOWN_NAMES} if MAY_BIND_ANY_NAME.search(source) else set())),
        reads=frozenset(reads | effects_of(nodes, reads)),
        calls=frozenset(reads & {each.id for each in called if isinstance(each, ast.Name)}),
        defines=frozenset(defines),
        imports=frozenset(imports),
        modules=frozenset(imported_modules(nodes)),
        changes=frozenset(reads & set(map(_root, [*changed, *stored]))),
        is_definition=is_definition(node) and not sets_globals,
        parameters=parameters,
        blank=isinstance(node, ast.FunctionDef) and all(map(_is_placeholder, node.body)),
    )


@lru_cache(maxsize=256)
def without_drawing(source: str) -> str:
    """The statement with each `draw.something(...)` line cut down to its arguments."""

    class Undraw(ast.NodeTransformer):
        def visit_Expr(self, line: ast.Expr) -> ast.AST:
            match line.value:
                case ast.Call(ast.Attribute(ast.Name("draw")), given, keywords):
                    values = ast.List([*given, *(each.value for each in keywords)], ast.Load())
                    return ast.Expr(ast.Call(ast.Attribute(values, "clear", ast.Load()), [], []))
            return line

    return ast.unparse(Undraw().visit(ast.parse(source)))


def _parameters(node: ast.stmt) -> tuple[str, ...] | None:
    match node:
        case ast.FunctionDef(args=given) | ast.Assign(value=ast.Lambda(args=given)):
            return tuple(each.arg for each in [*given.posonlyargs, *given.args, *given.kwonlyargs])
    return None


def _inner_globals(table: symtable.SymbolTable) -> Iterator[symtable.Symbol]:
    for child in table.get_children():
        yield from (each for each in child.get_symbols() if each.is_global())
        yield from _inner_globals(child)


def _root(node: ast.AST) -> str:
    """The `a` of `a.b[c]`."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def _is_placeholder(line: ast.stmt) -> bool:
    if isinstance(line, ast.Raise):
        return "NotImplementedError" in ast.unparse(line)
    if isinstance(line, ast.Return):
        return line.value is None or getattr(line.value, "value", 0) in (None, ...)
    constant = isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant)
    return constant or isinstance(line, ast.Pass)
