"""The shape of the import graph. Its layers are contracts in pyproject.toml."""

import grimp
import networkx as nx


def test_no_modules_import_each_other_in_a_circle():
    found = grimp.build_graph("boxsolve", cache_dir=None)
    imports = nx.DiGraph({m: found.find_modules_directly_imported_by(m) for m in found.modules})
    assert imports.has_edge("boxsolve.nucleus.engines.reference", "boxsolve.nucleus.rules")
    assert next(nx.simple_cycles(imports), None) is None
