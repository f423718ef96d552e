"""Mesa's own batch runner on the model. Run it with: python batch_run.py"""

import mesa
import pandas as pd

from elicit_weigh.model import ElicitationModel

if __name__ == "__main__":  # the worker processes import this file
    results = mesa.batch_run(
        ElicitationModel,
        parameters={"n_experts": [10, 100], "competency_spread": [0.1, 0.7]},
        max_steps=500,
        number_processes=2,
    )
    columns = ["n_experts", "competency_spread", "mean_kl_uniform", "mean_kl_optimal"]
    columns += ["infinite_share_uniform", "infinite_share_optimal"]
    print(pd.DataFrame(results)[columns].sort_values(columns[:2]).to_string(index=False))
