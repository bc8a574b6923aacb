from graphlib import TopologicalSorter

import grimp


def test_no_import_circle_exists_even_through_the_engines_own_names():
    """import-linter compares siblings, so it misses a circle through `engine` itself."""
    graph = grimp.build_graph("engine", cache_dir=None)
    needs = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(needs).static_order())) > 200
