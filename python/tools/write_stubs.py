"""write_stubs.py FOLDER: writes the stubs of the installed extension, for editors and mypy."""

import re
import sys
from pathlib import Path
from types import ModuleType

from nanobind.stubgen import StubGen

from tpuresolve import _native, results

# A line for each field, and nothing that only pickle calls.
TIDYING = {
    r"@property\n +def (\w+)\(self\) -> (.*): \.\.\.": r"\1: \2",
    r" +def __(getstate|setstate|reduce|setattr)__.*\n": "",
    r'"""\n +(.*)\n +"""': r'"""\1"""',
    r"\n\n+ ": "\n ",
    r"\*\*kwargs\)": "**arguments: object)",
    r"__all__: list": "__all__",
}


def stub_of(module: ModuleType) -> str:
    generator = StubGen(module)
    generator.put(module)
    text: str = generator.get()
    for pattern, replacement in TIDYING.items():
        text = re.sub(pattern, replacement, text)
    # The order in which classes are made depends on the compiler.
    head, *entries = map(str.strip, re.split(r"(?m)^(?=class |def |__all__)", text))
    return "\n\n".join([head, *sorted(entries)]) + "\n"


if __name__ == "__main__":
    Path(sys.argv[1], "_native.pyi").write_text(stub_of(_native))
    Path(sys.argv[1], "results.pyi").write_text(stub_of(results))
