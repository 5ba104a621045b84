"""Trees and graphs worth testing."""

from collections.abc import Callable

from judge.inputs.chance import Chance
from judge.inputs.graph_checks import Edges
from judge.inputs.rules import Graph

GRAPH_SHAPES = ("random", "path", "star", "binary", "caterpillar", "broom", "deep")


def edge_limits(graph: Graph, nodes: str) -> tuple[str, str | None]:
    """Expressions for the fewest and the most edges that so many nodes can have."""
    fewest = f"({nodes}) - 1" if graph.connected else "0"
    if graph.acyclic and not graph.directed:
        return fewest, f"max(({nodes}) - 1, 0)"
    if graph.simple:
        halved = "" if graph.directed and not graph.acyclic else " // 2"
        return fewest, f"({nodes}) * (({nodes}) - 1){halved}"
    return fewest, None


def draw_edges(chance: Chance, graph: Graph, shape: str, nodes: int, count: int) -> Edges:
    """The count must be within the limits."""
    forest = graph.acyclic and not graph.directed
    edges: Edges = []
    if graph.connected or forest or shape != "random":
        edges = _tree(chance, shape, min(nodes, count + 1))
    if len(edges) < count:
        edges += _more(chance, graph, nodes, count - len(edges), edges)
    # In order, a path is as deep as it can be from the first node, which is often the root.
    if nodes > 4 * count + 4 or (shape != "random" and chance.below(2)):
        return [(a + graph.first, b + graph.first) for a, b in edges]
    labels = list(range(graph.first, graph.first + nodes))
    chance.shuffle(labels)
    chance.shuffle(edges)
    flips = chance.many(count, 0, 0 if graph.directed else 1)
    return [
        (labels[b], labels[a]) if flip else (labels[a], labels[b])
        for (a, b), flip in zip(edges, flips, strict=True)
    ]


def _tree(chance: Chance, shape: str, nodes: int) -> Edges:
    half = max(nodes // 2, 1)
    parents: dict[str, Callable[[int], int]] = {
        "path": lambda node: node - 1,
        "star": lambda node: 0,
        "binary": lambda node: (node - 1) // 2,
        "caterpillar": lambda node: node - 1 if node < half else chance.below(half),
        "broom": lambda node: min(node, half) - 1,
        "deep": lambda node: node - 1 - chance.below(min(node, 5)),
    }
    parent = parents.get(shape, chance.below)
    return [(parent(node), node) for node in range(1, nodes)]


def _more(chance: Chance, graph: Graph, nodes: int, count: int, edges: Edges) -> Edges:
    """Edges run from the lower node to the higher unless they may form directed cycles."""
    rising = graph.acyclic or not graph.directed
    taken = set(edges)
    if graph.simple and nodes * nodes < 6 * (count + len(edges)):
        pairs = ((a, b) for a in range(nodes) for b in range(a + 1 if rising else 0, nodes))
        free = [pair for pair in pairs if pair[0] != pair[1] and pair not in taken]
        chance.shuffle(free)
        return free[:count]
    found: Edges = []
    while len(found) < count:
        a, b = chance.below(nodes), chance.below(nodes)
        pair = (b, a) if rising and a > b else (a, b)
        if (a == b and (graph.simple or graph.acyclic)) or (graph.simple and pair in taken):
            continue
        taken.add(pair)
        found.append(pair)
    return found
