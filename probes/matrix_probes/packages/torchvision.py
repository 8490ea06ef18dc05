"""Non-maximum suppression, which is in its compiled extension."""

import numpy as np
import torchvision

from matrix_probes.bench import Bench
from matrix_probes.frameworks.torch import Adapter
from matrix_probes.reference import check_tensors


def probe(bench: Bench) -> str:
    torch = bench.get(Adapter)
    boxes = torch.put(np.array([[0, 0, 2, 2], [0, 0, 2, 2.1], [5, 5, 6, 6]]), "float32")
    kept = torchvision.ops.nms(boxes, boxes.new_tensor([0.9, 0.8, 0.7]), 0.5)
    return check_tensors([torch.fetch(kept)], {"the boxes": np.array([0, 2])}, "exact", bench.facts)
