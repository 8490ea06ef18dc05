"""Telling PTX compilation from a hang, on a clock that the test moves."""

from types import SimpleNamespace

import pytest

from matrix_probes import limits


@pytest.fixture
def step(tmp_path, monkeypatch):
    clock = SimpleNamespace(now=1000.0)
    monkeypatch.setattr(limits, "time", SimpleNamespace(monotonic=lambda: clock.now))

    def step(seconds, compiling_at=(), expect_jit=False):
        """Runs for `seconds`, and gives how it ended and whether compiling was announced."""
        limit, announced = limits.Limit(120, 1800, str(tmp_path), expect_jit), False
        for second in range(1, seconds + 1):
            clock.now += 1
            (tmp_path / "index").write_text("x" * second)
            if second in compiling_at:
                (tmp_path / f"module-{second}").write_text("code")
            announced |= limit.is_compiling()
            if ending := limit.overrun():
                return f"{ending['detail']}, at {second}", announced
        return None, announced

    return step


def test_a_hang(step):
    assert step(500) == ("no answer within 120 s, at 121", False)


def test_a_growing_cache_keeps_a_step_alive(step):
    assert step(900, compiling_at=range(1, 900, 60)) == (None, True)


def test_a_hang_after_compiling_is_still_a_hang(step):
    assert step(900, compiling_at=[10, 50]) == ("no answer within 120 s, at 171", True)


def test_one_small_kernel_in_a_slow_step_is_not_announced(step):
    assert step(30, compiling_at=[20]) == (None, False)


def test_a_library_that_is_known_to_need_it_may_compile_in_silence(step):
    assert step(900, expect_jit=True) == (None, True)
    assert step(2000, expect_jit=True) == ("still compiling PTX after 1800 s, at 1801", True)
