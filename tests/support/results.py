"""Made-up results, for testing what is computed from them."""

from cuda_matrix.model.result import Result
from cuda_matrix.run import results_file


def result(verdict, name="a", cuda="12.4", framework="torch", driver="580.1", day=1, **more):
    gpu = more.pop("gpu", "Some GPU")
    asked = {"framework": framework, "version": "2.6", "cuda": cuda}
    fields = {
        "id": name,
        "requested": asked | {"cudnn": "auto", "python": "auto"},
        "resolved": dict.fromkeys(["version", "cuda", "cudnn", "python"]),
        "fingerprint": "f1",
        "host": {"gpu": gpu, "index": more.pop("index", 0), "capability": "9.0", "driver": driver},
        "measured_at": f"2026-01-{day:02}T10:00:00Z",
        "engine": "local",
        "prediction" if more.get("source") == "predicted" else "verdict": verdict,
        "cause": "unknown",
        "reason": "Why.",
        "advice": "What to do.",
    }
    return Result(**fields | more)


def save(path, *cells):
    path.write_text(results_file.dumps(cells), encoding="utf-8")
    return path
