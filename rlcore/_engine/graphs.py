"""Reachability in a directed graph given as lists of edges."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra

from rlcore.arrays import Indices, Mask, Table


def _graph(tails: Indices, heads: Indices, size: int) -> csr_array:
    edges = (tails.astype(np.int32), heads.astype(np.int32))
    return csr_array((np.ones(len(tails)), edges), shape=(size, size))


def distances(tails: Indices, heads: Indices, sources: Mask) -> Table:
    """The fewest edges from any source to each node; infinite where there is no way."""
    if not sources.any():
        return np.full(len(sources), np.inf)
    graph = _graph(tails, heads, len(sources))
    return dijkstra(graph, indices=np.flatnonzero(sources), unweighted=True, min_only=True)


def reached(tails: Indices, heads: Indices, sources: Mask) -> Mask:
    """The nodes that some source leads to. Swap heads and tails for those that lead to one."""
    return np.isfinite(distances(tails, heads, sources))


def components(tails: Indices, heads: Indices, size: int) -> Indices:
    """A label for each node, shared by the nodes that lead to one another."""
    return connected_components(_graph(tails, heads, size), connection="strong")[1]
