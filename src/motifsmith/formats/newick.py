"""Trees in Newick format. Reading them needs Biopython."""

import io
import re
from collections import Counter

import numpy as np

from motifsmith.analysis.footprint.trees import Tree
from motifsmith.core.errors import DataError, UsageError

LONGEST_BRANCH = 1e100
# Biopython's tokenizer backtracks without end over a quote or a comment that is left open.
_CLOSED = re.compile(r"(?:[^'\[]++|'(?:\\.|[^'])*+'|\[(?:\\.|[^]])*+\])*+")


def parse_newick(data: bytes, name: str) -> Tree:
    """Spaces in names become underscores, which is what they mean in Newick."""
    try:
        from Bio.Phylo import NewickIO
    except ImportError:
        raise UsageError(
            "reading a tree needs Biopython: install motifsmith[bio], or leave out --tree to estimate one"
        ) from None
    text = data.decode("utf-8-sig", "replace").strip()
    if not text.startswith(("(", "[")):
        raise DataError(f"{name} is not a Newick tree: it starts with {text[:20]!r}; give one such as ((a,b),c);")
    if not all(map(_CLOSED.fullmatch, re.split(r";\s*\n", text))):
        raise DataError(f"{name} is not a whole Newick tree: a ' or a [ is never closed; close or remove it")
    try:
        trees = list(NewickIO.parse(io.StringIO(text)))
    except (NewickIO.NewickError, ValueError) as error:
        raise DataError(f"{name} is not a whole Newick tree: {error}") from None
    if len(trees) != 1:
        raise DataError(f"{name} holds {len(trees)} trees; give one")
    clades = list(trees[0].find_clades(order="level"))[::-1]
    leaves = [clade for clade in clades if not clade.clades]
    nodes = leaves + [clade for clade in clades if clade.clades]
    names = ["_".join((leaf.name or "").split()) for leaf in leaves]
    for leaf, count in Counter(names).items():
        if not leaf or count > 1:
            raise DataError(f"{name} has {count} leaves named {leaf!r}; give each leaf a name of its own")
    parents = {id(child): number for number, node in enumerate(nodes) for child in node.clades}
    lengths = np.array([node.branch_length for node in nodes[:-1]], float)
    if (np.abs(lengths) > LONGEST_BRANCH).any():
        raise DataError(f"{name} has a branch of length {np.nanmax(np.abs(lengths)):g}; correct it, or give no lengths")
    return Tree(names, np.array([parents[id(node)] for node in nodes[:-1]], np.int64), lengths)


def format_newick(tree: Tree) -> str:
    """
    >>> format_newick(Tree(["a", "b:c"], np.array([2, 2]), np.array([0.1, 0.25])))
    "(a:0.1,'b:c':0.25);\\n"
    """
    children: list[list[str]] = [[] for _ in range(len(tree.parents) + 1)]
    for node, (parent, length) in enumerate(zip(tree.parents, tree.lengths, strict=True)):
        label = _quoted(tree.names[node]) if node < len(tree.names) else f"({','.join(children[node])})"
        children[parent].append(f"{label}:{length:.5g}")
    return f"({','.join(children[-1])});\n"


def _quoted(name: str) -> str:
    return "'" + name.replace("'", "''") + "'" if re.search(r"[][(),:;'\s]", name) else name
