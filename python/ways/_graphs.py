"""Graphs as the lines of an edge list, written so that the reader has nothing to guess."""
from __future__ import annotations

import os
import unicodedata
from collections.abc import Hashable, Iterable, Mapping
from itertools import product
from typing import Any

from ._errors import invalid
from ._numbers import integer_of, is_collection, is_graph, items_of, refuse

WANTED = "a NetworkX graph, a list of edges or the Path of a graph file"
HEADERS = (("source", "src", "from", "origin", "tail"), ("target", "dst", "to", "destination", "head"))
Nodes = dict[str, Hashable]


def column_text(value: object) -> str:
    """A further column may hold anything until the model reads it."""
    try:
        return str(integer_of("", value))
    except (TypeError, ValueError):
        return "inexact" if isinstance(value, float) else "other"


def quoted(name: str, spelled: str) -> str:
    unusable = any(unicodedata.category(character) in ("Cc", "Zl", "Zp") for character in spelled)
    if unusable or not spelled or spelled.startswith(("# ", "% ")):
        raise invalid(f"a vertex of `{name}` cannot be called {spelled!r}", "relabel it")
    return '"' + spelled.replace('"', '""') + '"'


def edge_list(name: str, nodes: Iterable[Hashable], edges: list[list[Any]]) -> tuple[list[str], Nodes]:
    """Every vertex comes alone first, which fixes their order and keeps those without an edge."""
    named: Nodes = {}
    fields = {}
    for node in nodes:
        if named.setdefault(str(node), node) is not node:
            raise invalid(f"two vertices of `{name}` are both called {str(node)!r}", "relabel one")
        fields[node] = quoted(name, str(node))
    header = next((pair for pair in product(*HEADERS) if named.keys().isdisjoint(pair)), ("SOURCE_ID", "TARGET_ID"))
    lines = ["\t".join(header), *fields.values()]
    for source, target, *further in edges:
        if further and isinstance(further[-1], Mapping):
            further[-1:] = [further[-1]["weight"]] if "weight" in further[-1] else []
        lines.append("\t".join((fields[source], fields[target], *map(column_text, further))))
    return lines, named


def graph_lines(name: str, value: Any, one_way: bool) -> tuple[list[str], Nodes]:
    """The lines, and the caller's own vertices by their names."""
    if is_graph(value):
        if one_way and not value.is_directed():
            raise invalid(f"`{name}` is undirected, but the routes take its edges only one way",
                          f"write `paths {name} both ways`, or give {name}.to_directed()")
        return edge_list(name, value.nodes, [list(edge) for edge in value.edges(data=True)])
    if not is_collection(value) or isinstance(value, (dict, os.PathLike)):
        raise refuse(name, WANTED, value)
    shape: tuple[int, ...] = getattr(value, "shape", ())
    if len(shape) == 2 and shape[0] == shape[1]:
        raise invalid(f"the square array `{name}` may be an adjacency matrix, or a list of edges",
                      f"give networkx.from_numpy_array({name}), or {name}.tolist() for edges")
    rows = items_of(name, WANTED, value) if shape else list(value)
    edges = [items_of(name, "edges such as (1, 2)", edge) for edge in rows]
    if any(len(edge) < 2 for edge in edges):
        raise invalid(f"an edge of `{name}` lacks an end")
    return edge_list(name, dict.fromkeys(end for edge in edges for end in edge[:2]), edges)
