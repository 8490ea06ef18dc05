"""The rules, on made-up observations. test_recorded.py has the real ones."""

from collections import Counter
from dataclasses import replace

import pytest
from msgspec.structs import replace as changed

from cuda_matrix.analysis.features import Demands
from cuda_matrix.analysis.verdict import judge
from cuda_matrix.analysis.wording import word
from cuda_matrix.model.environment import Label
from cuda_matrix.model.observations import DamagedFile, Loaded, Machine, Observations, Probe

GPU = Machine("Some GPU", "9.0", "580.1")
LABEL = Label("torch", "2.6.0", "12.4.1", "9.1.0.70", "3.12", owned=("cublas", "cudart", "cudnn"))
USERS = replace(LABEL, owned=())
OURS = (
    Loaded("cudart", "12.4", "<prefix>/lib/libcudart.so.12", "native"),
    Loaded("cudnn", "9.1.0", "<prefix>/lib/libcudnn.so.9", "torch"),
)
RIGHT = Probe("torch.matmul", "framework", "ok", "", facts={"error": 0})


def verdict(*probes, label=LABEL, machine=GPU, loaded=OURS, native_code=None):
    finding = judge(label, Observations(machine, probes, loaded, native_code)).finding
    return finding.verdict, finding.cause


def failed(detail, stage="framework", outcome="failed", name="torch.matmul", **more):
    return Probe(name, stage, outcome, detail, **more)


def with_cuda(version):
    loaded = (replace(OURS[0], version=version), OURS[1])
    return {"label": replace(LABEL, cuda=version), "loaded": loaded}


def test_a_pass_needs_the_framework_to_have_computed_on_the_gpu():
    assert verdict(RIGHT) == ("pass", "none")
    native_only = changed(RIGHT, stage="cublas")
    assert verdict(native_only, Probe("torch.import", "import", "ok", "")) == ("error", "unknown")


@pytest.mark.parametrize(
    ("detail", "expected"),
    [
        ("CUBLAS_STATUS_EXECUTION_FAILED", ("fail", "unknown")),
        ("CUDA out of memory. Tried to allocate", ("error", "out-of-memory")),
        ("all CUDA-capable devices are busy or unavailable", ("error", "out-of-memory")),
        ("uncorrectable ECC error encountered", ("error", "hardware")),
        ("cudaErrorUnsupportedPtxVersion", ("fail", "driver-too-old")),
        ("libcublas.so.9.0: cannot open shared object file", ("fail", "library-missing")),
        ("undefined symbol: __nvJitLinkComplete_12_4", ("fail", "library-mismatch")),
        ("Descriptors cannot not be created directly.", ("fail", "python-abi")),
        ("No CUDA GPUs are available", ("fail", "gpu-not-visible")),
    ],
)
def test_messages(detail, expected):
    assert verdict(failed(detail)) == expected


def test_source_quoted_in_a_traceback_is_not_a_symptom():
    output = 'File "x.py", line 1\n    if "out of memory" in str(error):\nValueError: odd'
    assert verdict(failed("ValueError: odd", output=output)) == ("fail", "unknown")


def test_a_cpu_fallback_is_explained_by_what_was_logged():
    fallback = failed("JAX fell back to the CPU", outcome="cpu")
    assert verdict(fallback) == ("fail", "gpu-not-visible")
    logged = changed(fallback, output="RuntimeError: Outdated cuDNN installation found.")
    assert verdict(logged) == ("fail", "library-mismatch")


def test_gpu_too_new_needs_a_failure_and_evidence():
    bad, old = failed("CUBLAS_STATUS_EXECUTION_FAILED", "cublas"), with_cuda("10.0")
    assert verdict(bad, native_code=False, **old) == ("fail", "gpu-too-new")
    assert verdict(bad, native_code=None, **old) == ("fail", "unknown")
    assert verdict(RIGHT, native_code=False, **old) == ("pass", "none")


def test_gpu_too_old():
    volta = replace(GPU, capability="7.0")
    bad = failed("CUBLAS_STATUS_ARCH_MISMATCH", "cublas")
    assert verdict(bad, machine=volta, native_code=False, **with_cuda("13.0"))[1] == "gpu-too-old"


@pytest.mark.parametrize(("capability", "cause"), [("12.0", "gpu-too-new"), ("6.1", "gpu-too-old")])
def test_a_framework_without_a_kernel_is_judged_by_its_own_list(capability, cause):
    sees = Probe("torch.gpu", "framework", "ok", "", facts={"architectures": ["sm_75", "sm_90"]})
    bad = failed("no kernel image is available for execution on the device")
    machine = replace(GPU, capability=capability)
    assert verdict(sees, bad, machine=machine, **with_cuda("12.8")) == ("fail", cause)


def test_a_driver_below_the_release_s_minimum():
    assert verdict(failed("odd"), machine=replace(GPU, driver="470.82"))[1] == "driver-too-old"


def test_a_full_gpu_excuses_errors_but_not_wrong_numbers():
    context = Probe("runtime.context", "runtime", "ok", "", facts={"free_bytes": 50 << 20})
    refused = failed("CUBLAS_STATUS_NOT_INITIALIZED", "cublas")
    assert verdict(context, refused) == ("error", "out-of-memory")
    assert verdict(context, refused, failed("1 of 9", outcome="wrong")) == ("fail", "unknown")


def test_a_cpu_fallback_after_trouble_on_the_gpu_is_its_echo():
    trouble = failed("cudaErrorMemoryAllocation", "runtime")
    assert verdict(trouble, failed("JAX fell back to the CPU", outcome="cpu"))[0] == "error"


def test_without_a_gpu():
    def importing(detail):
        return verdict(failed(detail, "import"), machine=Machine())

    assert importing("libcuda.so.1: cannot open shared object file") == ("untested", "none")
    assert importing("libcublas.so.9.0: cannot open shared object file")[0] == "fail"


def test_without_a_gpu_a_stack_that_has_no_cuda_at_all_fails():
    imported = Probe("import", "import", "ok", "")
    own_runtime = (Loaded("cudart", "12.6", "<env>/cupy", "cupy", static=True),)
    cupy = {"label": Label("cupy"), "loaded": own_runtime, "machine": Machine()}
    assert verdict(imported, **cupy) == ("fail", "library-missing")
    assert verdict(imported, machine=Machine()) == ("untested", "none")
    cpu_build = changed(imported, facts={"built_for_cuda": None})
    assert verdict(cpu_build, machine=Machine()) == ("fail", "library-missing")


@pytest.mark.parametrize(
    ("stray", "ours", "users"),
    [
        (Loaded("cudnn_graph", None, "/usr/lib/libcudnn_graph.so.9", "torch"), "error", "fail"),
        (Loaded("cudart", "12.1", "<prefix>/other/libcudart.so.12", "torch"), "error", "fail"),
        (Loaded("cudart", "11.8", "/opt/libcudart.so.11.0", "check.mine"), "fail", "fail"),
    ],
)
def test_a_cell_never_passes_on_other_libraries_than_its_label_names(stray, ours, users):
    assert verdict(RIGHT, loaded=(*OURS, stray)) == (ours, "library-mismatch")
    assert verdict(RIGHT, loaded=(*OURS, stray), label=USERS) == (users, "library-mismatch")


def test_a_requested_cudnn_that_was_never_loaded_is_no_pass():
    assert verdict(RIGHT, loaded=OURS[:1], label=USERS) == ("fail", "library-missing")


def test_a_runtime_linked_into_the_framework_does_not_change_the_label():
    static = Loaded("cudart", "12.9", "<prefix>/cupy", "cupy", static=True)
    assert verdict(RIGHT, loaded=(*OURS, static)) == ("pass", "none")


@pytest.mark.parametrize(
    ("name", "outcome", "detail", "cuda", "machine", "fix"),
    [
        ("cublas.sgemm float32 2097153x2x2", "wrong", "", "9.0", ("GTX 1080", "6.1"), "CUDA 9.2"),
        ("torch.matmul float32 2x2x2", "failed", "EXECUTION_FAILED", "9.0", ("T4", "7.5"), "10.0"),
        ("torch.matmul float16 64x1536x14688", "crashed", "SIGFPE", "12.1", ("H20", "9.0"), "12.4"),
        ("torch.convolution float16 1x32", "wrong", "", "11.3", ("GTX 1660", "7.5"), "10.2"),
        (
            *("torch.compiled-kernel", "failed", "invalid value for --gpu-architecture (-arch)"),
            *("11.7", ("RTX 4090", "8.9"), "Fixed in CUDA 11.8"),
        ),
    ],
)
def test_known_issues_name_their_fix(name, outcome, detail, cuda, machine, fix):
    def finding(cuda):
        stack = with_cuda(cuda)
        probes = (failed(detail, outcome=outcome, name=name),)
        seen = Observations(Machine(*machine, "580.1"), probes, stack["loaded"])
        return judge(stack["label"], seen).finding

    assert (finding(cuda).cause, fix in word(finding(cuda).advice)) == ("known-bug", True)
    # Only the float16 convolution's fault goes by the card and not by the release.
    assert (finding("12.8").cause == "known-bug") == ("convolution" in name)


@pytest.mark.parametrize(
    ("outcome", "problem", "expected"),
    [
        ("failed", "no-library", ("fail", "library-missing")),
        ("failed", "bad-reference", ("error", "unknown")),
        ("cpu", "cpu-build", ("fail", "gpu-not-visible")),
        ("cpu", None, ("fail", "gpu-not-visible")),
        ("crashed", "killed", ("error", "out-of-memory")),
        ("timeout", "still-compiling", ("error", "jit-timeout")),
    ],
)
def test_what_a_probe_finds_by_itself_is_judged_whatever_its_wording(outcome, problem, expected):
    for detail in ("reworded", "CUDA out of memory", "undefined symbol: x"):
        assert verdict(failed(detail, outcome=outcome, problem=problem)) == expected


def judged(*probes, demands=None, **more):
    counts = Counter(probe.feature for probe in probes if probe.feature)
    seen = Observations(GPU, (RIGHT, *probes), more.pop("loaded", OURS), features=counts, **more)
    return judge(LABEL, seen, demands)


@pytest.mark.parametrize(
    ("demands", "expected"),
    [
        (Demands(), "pass"),
        (Demands(require=("compile",)), "fail"),
        # As with a lock that was made without a compiler.
        (Demands(require=("compile",), is_ours=True), "error"),
    ],
)
def test_a_gap_in_our_own_cell_is_never_the_stack_s_failure(demands, expected):
    lacking = failed("no C compiler", outcome="missing", problem="absent", feature="compile")
    found = judged(lacking, demands=demands)
    assert (found.finding.verdict, found.features) == (expected, {"compile": "missing"})


@pytest.mark.parametrize(("is_ours", "cause"), [(True, "disk"), (False, "unknown")])
def test_a_damaged_file_in_our_cache_is_an_error_and_a_swapped_one_no_damage(is_ours, cause):
    file = DamagedFile("<prefix>/lib/libcudnn_adv.so.9", "nvidia-cudnn-cu12", "9.1.0.70", True)
    found = judged(failed("it broke"), demands=Demands(is_ours=is_ours), damaged=(file,))
    assert found.finding.cause == cause


@pytest.mark.parametrize(
    ("version", "advice"), [("0.24.1", "torchvision==0.21.*"), ("0.21.0+cu124", "Reinstall")]
)
def test_the_advice_names_the_release_that_matches_the_framework(version, advice):
    broken = failed("it broke", "package", name="torchvision.import", feature="torchvision")
    assert advice in word(judged(broken, packages={"torchvision": version}).finding.advice)


@pytest.mark.parametrize(
    ("name", "version", "process", "expected"),
    [
        ("libcusparse.so.12", "12.1.0", "torch.defaults", "fail"),
        ("libcusparse.so.12", "12.3.1", "torch.defaults", "pass"),
        ("libcusparse.so.11", "11.7.5", "torch.defaults", "pass"),
        ("libcusparse-0123abcd.so.12", "12.1.0", "torch.defaults", "pass"),
        ("libcusparse.so.12", "12.1.0", "package.faiss", "pass"),
    ],
)
def test_two_releases_of_any_library_in_one_process(name, version, process, expected):
    first = Loaded("cusparse", "12.3.1", "/wheel/libcusparse.so.12", "torch.defaults")
    second = Loaded("cusparse", version, f"/system/{name}", process)
    assert judged(loaded=(*OURS, first, second)).finding.verdict == expected


def test_a_package_may_bring_its_own_cuda_and_not_borrow_the_host_s():
    own = Loaded("cudart", "11.8", "<prefix>/faiss.libs/libcudart.so.11", "package.faiss")
    assert judged(loaded=(*OURS, own)).finding.verdict == "pass"
    borrowed = replace(own, path="/usr/lib/libcudart.so.11")
    assert judged(loaded=(*OURS, borrowed)).finding.verdict == "error"
