"""Whether edges make the graph that was promised. Portable: see `standalone`."""

from __future__ import annotations

from collections import Counter

from judge.inputs.rules import Components, Graph

Edges = list[tuple[int, int]]


def graph_fault(graph: Graph, nodes: int, edges: Edges) -> tuple[int, str] | None:
    """The index of an edge at fault, and what is wrong."""
    last = len(edges) - 1
    forest = not graph.directed and graph.acyclic
    if graph.simple and not forest and (fault := _repetition(graph, edges)):
        return fault
    if graph.connected or forest:
        components, parts = Components(), nodes
        for at, (a, b) in enumerate(edges):
            if components.join(a, b):
                parts -= 1
            elif forest:
                return at, f"the edge {a} {b} closes a cycle"
        if graph.connected and parts > 1:
            return last, f"the graph must be connected, but has {parts} components"
    if graph.directed and graph.acyclic and _has_directed_cycle(edges):
        return last, "the graph must be acyclic, but has a directed cycle"
    return None


def _repetition(graph: Graph, edges: Edges) -> tuple[int, str] | None:
    seen = set()
    for at, (a, b) in enumerate(edges):
        pair = (a, b) if graph.directed or a < b else (b, a)
        if a == b or pair in seen:
            fault = "is a loop" if a == b else "is repeated"
            return at, f"the edge {a} {b} {fault}, but the graph must be simple"
        seen.add(pair)
    return None


def _has_directed_cycle(edges: Edges) -> bool:
    waiting = Counter(b for _, b in edges)
    targets: dict[int, list[int]] = {}
    for a, b in edges:
        targets.setdefault(a, []).append(b)
    ready = [node for node in targets if not waiting[node]]
    while ready:
        for node in targets.get(ready.pop(), ()):
            waiting[node] -= 1
            if not waiting[node]:
                ready.append(node)
    return any(waiting.values())
