"""Reachability in a directed graph given as lists of edges."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra

from rlcore.arrays import Indices, Mask, Table


def sparse(rows: Indices, columns: Indices, values: Table, size: int) -> csr_array:
    """A square matrix, with repeated entries summed. SciPy's own way is slow for small ones."""
    order = np.argsort(rows, kind="stable")
    firsts = np.searchsorted(rows[order], np.arange(size + 1))
    parts = values[order], columns[order].astype(np.int32), firsts.astype(np.int32)
    matrix = csr_array(parts, shape=(size, size))
    matrix.sum_duplicates()
    return matrix


def distances(tails: Indices, heads: Indices, sources: Mask) -> Table:
    """The fewest edges from any source to each node; infinite where there is no way."""
    if sources.all() or not sources.any():
        return np.where(sources, 0, np.inf)
    graph = sparse(tails, heads, np.ones(len(tails)), len(sources))
    return dijkstra(graph, indices=np.flatnonzero(sources), unweighted=True, min_only=True)


def reached(tails: Indices, heads: Indices, sources: Mask) -> Mask:
    """The nodes that some source leads to. Swap heads and tails for those that lead to one."""
    return np.isfinite(distances(tails, heads, sources))


def components(tails: Indices, heads: Indices, size: int) -> Indices:
    """A label for each node, shared by the nodes that lead to one another."""
    graph = sparse(tails, heads, np.ones(len(tails)), size)
    return connected_components(graph, connection="strong")[1]
