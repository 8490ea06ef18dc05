"""A few rounds of boosting. With no usable GPU it only warns, and trains on the CPU."""

import json

import numpy as np
import xgboost

from matrix_probes.bench import Bench
from matrix_probes.operands import integers
from matrix_probes.protocol import OnCpu, Skipped
from matrix_probes.reference import check_tensors

ROUNDS, RATE = 3, 0.5


def probe(bench: Bench) -> str:
    if not (hasattr(xgboost, "build_info") and xgboost.build_info()["USE_CUDA"]):
        raise Skipped("this build is for the CPU, or older than 1.6")
    table = integers("xgboost", (512, 4), 2)
    data, is_old = xgboost.DMatrix(table, label=table[:, 0]), xgboost.__version__.startswith("1.")
    where = {"tree_method": "gpu_hist"} if is_old else {"tree_method": "hist", "device": "cuda"}
    booster = xgboost.train(dict(where, eta=RATE, reg_lambda=0, base_score=0), data, ROUNDS)
    got = booster.predict(data)
    used = json.loads(booster.save_config())["learner"]["generic_param"]
    if used.get("device") == "cpu" or (is_old and used["gpu_id"] == "-1"):
        raise OnCpu("it trained on the CPU")
    # Each tree fits what is left exactly, and a share of it is taken.
    expected = {"the predictions": table[:, 0].astype(np.float64) * (1 - (1 - RATE) ** ROUNDS)}
    return check_tensors([got], expected, "float32", bench.facts)
