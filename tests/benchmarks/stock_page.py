"""A stock SolaraViz page with two Matplotlib plots: the yardstick for the page."""

import os

import networkx as nx
import solara
from baselines import PlainMesaModel
from mesa.visualization import SolaraViz, make_plot_component
from mesa.visualization.utils import update_counter

TALKS = os.environ["STOCK_NETWORK"] != "none"


class Model(PlainMesaModel):
    def __init__(self, rng=None):
        graph = nx.watts_strogatz_graph(200, 6, 0.1, seed=1) if TALKS else None
        super().__init__(graph=graph, talk_rounds=5 * TALKS, rng=rng)
        self.step()


@solara.component
def Counter(model):
    update_counter.get()
    solara.HTML(unsafe_innerHTML=f'<p class="sentence" data-step="{model.clock}">step</p>')


@solara.component
def Page():
    plots = [make_plot_component(["kl_uniform", "kl_optimal"]), make_plot_component("kl_random")]
    SolaraViz(solara.use_memo(Model, []), components=[*plots, Counter])
