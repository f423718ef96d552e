"""The network, coloured by vote and sized by competency."""

import math
from itertools import islice
from weakref import WeakKeyDictionary

import networkx as nx
import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from elicit_weigh.agents.arrays import Floats
from elicit_weigh.visualization.pictures.stage import HEIGHT, ZEALOT, bin_colours, votes_in_words
from elicit_weigh.visualization.pictures.svg import MUTED, Scene, picture, tag, text
from elicit_weigh.visualization.style import INK

WIDTH = 300
MOST_FOR_SPRINGS = 300  # their cost grows with the square
MOST_EDGES = 3000
_LAYOUTS: WeakKeyDictionary[nx.Graph, tuple[Floats, str, int, list[int]]] = WeakKeyDictionary()


def network_picture(scene: Scene, graph: nx.Graph) -> str:
    if graph not in _LAYOUTS:
        _LAYOUTS[graph] = *_layout(graph), _hubs(graph)
    places, edges, n_ties, hubs = _LAYOUTS[graph]
    colours = bin_colours(scene.n_bins)
    radii = min(58 / len(graph) ** 0.5, 11) * (0.5 + scene.competencies)
    nodes = []
    for (x, y), r, vote in zip(places.tolist(), radii.tolist(), scene.votes.tolist(), strict=True):
        if vote == scene.true_bin:
            square = f'x="{x - r:.1f}" y="{y - r:.1f}" width="{2 * r:.1f}" height="{2 * r:.1f}"'
            nodes.append(f'<rect {square} fill="{colours[vote]}" stroke="{INK}"/>')
        else:
            nodes.append(f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{r:.1f}" fill="{colours[vote]}"/>')
    for ringed, colour, gap in ((hubs, INK, 4), (list(scene.zealots), ZEALOT, 1)):
        for (x, y), r in zip(places[ringed].tolist(), radii[ringed].tolist(), strict=True):
            ring = f'cx="{x:.1f}" cy="{y:.1f}" r="{r * 1.4 + gap:.1f}"'
            nodes.append(f'<circle {ring} fill="none" stroke="{colour}" stroke-width="2"/>')
    keys = ["■ right  ● wrong · size: competency", "colour: the bin voted for"]
    if scene.true_bin is None:
        keys[0] = "size: competency"
    if rings := ["red ring: zealot"] * bool(scene.zealots) + ["black ring: hub"] * bool(hubs):
        keys[1] = " · ".join(["colour: vote", *rings][-2:])
    if n_ties > MOST_EDGES:
        keys.insert(0, "some ties are hidden")
    parts = [edges, tag("g", "".join(nodes), stroke_width=0.6)]
    for place, key in enumerate(reversed(keys)):
        parts.append(text(WIDTH / 2, HEIGHT - 4 - 16 * place, key, fill=MUTED))
    words = f"A network of {len(graph):,} experts with {n_ties:,} ties. {votes_in_words(scene)}"
    return picture(WIDTH, HEIGHT, words, parts)


def _hubs(graph: nx.Graph) -> list[int]:
    """The places of those who have at least three times the average number of listeners."""
    listeners = np.array([n for _, n in (graph.in_degree if graph.is_directed() else graph.degree)])
    return np.flatnonzero(listeners >= max(3 * listeners.mean(), 3)).tolist()


def _layout(graph: nx.Graph) -> tuple[Floats, str, int]:
    """Where the nodes stand, the edges as drawn, and how many there are in all."""
    if graph.graph.get("circular"):
        places = _circle(len(graph))
    elif len(graph) > MOST_FOR_SPRINGS:
        places = _sunflower(len(graph))
    else:
        springs = nx.spring_layout(graph.to_undirected(), weight=None, seed=0)
        # Springs pile close groups on one spot, so each node takes the nearest free seat.
        seats = _sunflower(3 * len(graph))
        wanted = np.array([springs[node] for node in graph])
        wanted /= np.linalg.norm(wanted, axis=1).max() or 1
        places = seats[linear_sum_assignment(cdist(wanted, seats, "sqeuclidean"))[1]]
    places = places * [WIDTH / 2 - 12, HEIGHT / 2 - 34] + [WIDTH / 2, HEIGHT / 2 - 24]
    at = {node: f"{x:.0f} {y:.0f}" for node, (x, y) in zip(graph, places.tolist(), strict=True)}
    n_ties = graph.number_of_edges()
    shown = islice(graph.edges, 0, None, n_ties // (MOST_EDGES + 1) + 1)
    path = "".join(f"M{at[u]}L{at[v]}" for u, v in shown)
    edges = tag("path", d=path, stroke="#94a3b8", stroke_width=0.5, stroke_opacity=0.6)
    return places, edges, n_ties


def _circle(count: int) -> Floats:
    """Points in order round the unit circle, in as many lanes as their marks need."""
    seats, lanes = np.arange(count), math.ceil(count**0.5 / 7)
    points = (1 - seats % lanes / count**0.5) * np.exp(2j * np.pi * seats / count)
    return np.column_stack([points.real, points.imag])


def _sunflower(count: int) -> Floats:
    """Points spread evenly over the unit disc."""
    seeds = np.arange(count)
    points = np.sqrt(seeds / count) * np.exp(1j * np.pi * (3 - 5**0.5) * seeds)
    return np.column_stack([points.real, points.imag])
