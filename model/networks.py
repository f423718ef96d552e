"""Who listens to whom. A topology takes the panel's size, the degree, the rewiring and a seed."""

import itertools
import random
from collections.abc import Callable

import networkx as nx

from elicit_weigh.model.phrases import counted
from elicit_weigh.model.streams import stream

MAX_EDGES = 5_000_000


def complete(n: int, degree: int, rewiring: float, seed: int) -> nx.Graph:
    """Everyone listens to everyone."""
    return nx.complete_graph(n)


def ring(n: int, degree: int, rewiring: float, seed: int) -> nx.Graph:
    """Everyone listens to their nearest neighbours on a circle."""
    return small_world(n, degree, 0, seed)


def star(n: int, degree: int, rewiring: float, seed: int) -> nx.Graph:
    """One hub listens to everyone, and everyone to the hub."""
    return nx.star_graph(range(n))


def leader(n: int, degree: int, rewiring: float, seed: int) -> nx.Graph:
    """Everyone listens to one expert, who listens to nobody."""
    graph = nx.empty_graph(n, create_using=nx.DiGraph)
    graph.add_edges_from((follower, 0) for follower in range(1, n))
    return graph


def random_graph(n: int, degree: int, rewiring: float, seed: int) -> nx.Graph:
    """Any two experts are equally likely to be tied."""
    return nx.fast_gnp_random_graph(n, min(degree / max(n - 1, 1), 1), seed=seed)


def small_world(n: int, degree: int, rewiring: float, seed: int) -> nx.Graph:
    """A ring with some ties moved to distant experts."""
    degree = max(degree, 2)
    if degree >= n - 1:
        return nx.complete_graph(n)
    if rewiring and n > 100 and degree > 0.9 * n:
        return _crowded_small_world(n, degree, rewiring, seed)
    graph = nx.watts_strogatz_graph(n, degree, rewiring, seed=seed)
    graph.graph["circular"] = True  # for whoever draws it
    return graph


def _crowded_small_world(n: int, degree: int, rewiring: float, seed: int) -> nx.Graph:
    """The same process, for when networkx would draw again and again to find a stranger."""
    rng, reach = random.Random(seed), degree // 2
    strangers = [[(u + step) % n for step in range(reach + 1, n - reach)] for u in range(n)]
    for step, expert in itertools.product(range(1, reach + 1), range(n)):
        if rng.random() < rewiring and strangers[expert]:
            old, new = (expert + step) % n, rng.choice(strangers[expert])
            strangers[expert].remove(new)
            strangers[new].remove(expert)
            strangers[expert].append(old)
            strangers[old].append(expert)
    graph = nx.complete_graph(n)
    graph.remove_edges_from((u, v) for u in range(n) for v in strangers[u])
    return graph


def scale_free(n: int, degree: int, rewiring: float, seed: int) -> nx.Graph:
    """A few well-connected hubs and many experts with few ties."""
    if degree >= n - 1:
        return nx.complete_graph(n)
    return nx.barabasi_albert_graph(n, max(degree // 2, 1), seed=seed)


def communities(n: int, degree: int, rewiring: float, seed: int) -> nx.Graph:
    """Echo chambers: groups in which all listen to all, with some ties moved outside."""
    rng, graph = random.Random(seed), nx.empty_graph(n)
    groups = max(round(n / (degree + 1)), 1)
    for start, end in itertools.pairwise(n * group // groups for group in range(groups + 1)):
        for expert, other in itertools.combinations(range(start, end), 2):
            if groups > 1 and rng.random() < rewiring:
                expert, other = rng.choice((expert, other)), rng.randrange(end, n + start) % n
            graph.add_edge(expert, other)
    return graph


def karate(n: int, degree: int, rewiring: float, seed: int) -> nx.Graph:
    """Zachary's karate club: 34 real people, tied by how much they met."""
    return nx.karate_club_graph()


TOPOLOGIES: dict[str, Callable[[int, int, float, int], nx.Graph]] = {
    "complete": complete,
    "ring": ring,
    "star": star,
    "leader": leader,
    "random": random_graph,
    "small_world": small_world,
    "scale_free": scale_free,
    "communities": communities,
    "karate": karate,
}
FIXED_SIZE = {"karate": 34}
IGNORE_DEGREE = ("complete", "star", "leader", "karate")
IGNORE_REWIRING = (*IGNORE_DEGREE, "ring", "random", "scale_free")


def expected_edges(topology: str, n: int, degree: int) -> int:
    """About how many edges a topology will have, known before it is built."""
    if topology == "complete":
        degree = n
    elif topology in IGNORE_DEGREE:
        degree = 2
    return n * min(degree, n - 1) // 2


def check_edges(edges: int) -> None:
    if edges > MAX_EDGES:
        raise ValueError(
            f"network must have at most {MAX_EDGES:,} edges, not {edges:,}: "
            "use fewer experts or a sparser network"
        )


def build_graph(
    network: str | nx.Graph, n_experts: int, degree: int, rewiring: float, seed: int
) -> nx.Graph:
    if not isinstance(network, str):
        return network
    graph_seed = int(stream(seed, "graph").integers(2**62))
    graph = TOPOLOGIES[network](n_experts, degree, rewiring, graph_seed)
    if not isinstance(graph, nx.Graph) or len(graph) != n_experts:
        raise ValueError(f"the topology {network} must return a graph of {n_experts:,} nodes")
    return graph


def describe_graph(graph: nx.Graph) -> str:
    """Its people and ties and, if it came from a file, how that was read."""
    weighed = graph.edges(data="weight", default=1)
    ties = {(listener, heard) for listener, heard, weight in weighed if weight}
    kind = "one-way tie" if graph.is_directed() else "two-way tie"
    words = f"{counted(len(graph), 'person', 'people')} and {counted(len(ties), kind)}"
    if loops := sum(listener == heard for listener, heard in ties):
        words += f" ({loops:,} to oneself)"
    return f"{words}, from {graph.graph['reading']}" if "reading" in graph.graph else words
