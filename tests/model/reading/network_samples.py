"""What the tests of network files share. Every file in cases/ is made up."""

import re
from pathlib import Path

from elicit_weigh.model import read_network

CASES = Path(__file__).parent / "cases" / "networks"


def read(folder, content, name="edges.csv", corrections=""):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_network(folder / f"{name}{corrections}")


def ties(graph):
    """As in "a>b a>c:2" or "a-b", in order, with each weight that is not 1."""
    words = []
    for *ends, weight in graph.edges(data="weight"):
        pair = ">".join(ends) if graph.is_directed() else "-".join(sorted(ends))
        words.append(pair if weight == 1 else f"{pair}:{weight:g}")
    return " ".join(sorted(words))


def answers(question):
    """The values of --network that a message offers."""
    return re.findall(r'^  .*: "(.*)"$', str(question), re.MULTILINE)
