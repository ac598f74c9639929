from graphlib import TopologicalSorter

import grimp


def test_no_files_import_each_other_even_for_their_types():
    graph = grimp.build_graph("rolevec", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert imports["rolevec.syntax.parse"]
    TopologicalSorter(imports).prepare()  # Its CycleError names the files of a circle.
