"""Takes the authors' assertions out of code, since they hold only until a reader changes it."""

import ast
import re


def without_checks(code: str) -> str:
    """The code with its layout and comments, less each statement that does nothing but assert."""
    statements = [node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.stmt)]
    dropped = {
        line
        for node in filter(_only_asserts, statements)
        for line in range(node.lineno, (node.end_lineno or node.lineno) + 1)
    }
    kept = [text for line, text in enumerate(code.split("\n"), 1) if line not in dropped]
    return re.sub(r"\n{4,}", "\n\n\n", "\n".join(kept)).strip("\n")


def _only_asserts(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.For | ast.If):
        return all(map(_only_asserts, statement.body + statement.orelse))
    return isinstance(statement, ast.Assert)
