import ast
from pathlib import Path

from tools.write_stub import stub

import enfilade


def test_the_committed_stub_matches_the_built_core():
    committed = Path(enfilade.__file__).with_name("_core.pyi").read_text(encoding="utf-8")
    assert ast.unparse(ast.parse(committed)) == ast.unparse(ast.parse(stub())), (
        "run `make generate`"
    )
