"""The keys that have a structure of their own: packages, checks, shapes, images and sources."""

import os
import re

from cuda_matrix.catalog import libraries
from cuda_matrix.config import values
from cuda_matrix.config.document import Node, read_text
from cuda_matrix.model.cell import Check, Shape
from cuda_matrix.support.errors import UsageError

DTYPES = {
    **dict.fromkeys(["float32", "fp32", "float", "single"], "float32"),
    **dict.fromkeys(["float64", "fp64", "double"], "float64"),
    **dict.fromkeys(["float16", "fp16", "half"], "float16"),
    **dict.fromkeys(["bfloat16", "bf16"], "bfloat16"),
}
# The plan of probes travels as one command-line argument, which Linux limits to 128 kB.
MOST_SHAPES = 50
IMAGE_REFERENCE = re.compile(
    r"([A-Za-z0-9.-]+(:\d+)?/)?[a-z0-9][a-z0-9._/-]*(:\w[\w.-]{0,127})?(@sha256:[0-9a-f]{64})?",
    re.ASCII,
)
REPOSITORY_PATH = re.compile(r"[a-z0-9]+(([./]|__?|-+)[a-z0-9]+)*")


def packages(node: Node) -> tuple[str, ...]:
    from packaging.requirements import InvalidRequirement, Requirement
    from packaging.utils import canonicalize_name

    found = []
    for item in node.items():
        text = item.text("a package")
        try:
            requirement = Requirement(text)
        except InvalidRequirement:
            raise item.error(
                f"'{text}' is not a requirement. Write one such as scipy or scipy==1.14.1."
            ) from None
        if requirement.url:
            raise item.error(
                f"'{requirement.name}' is given by URL, which a lock cannot hold. "
                "Serve it from an index under `indexes:`."
            )
        wheel = canonicalize_name(requirement.name)
        if wheel == libraries.TOOLKIT_WHEEL or libraries.family_of_wheel(wheel):
            raise item.error(f"{wheel} would change the cell's label. Set `cuda` or `cudnn`.")
        found.append(str(requirement))
    return tuple(dict.fromkeys(found))


def checks(node: Node) -> tuple[Check, ...]:
    found: dict[str, Check] = {}
    for item in node.items():
        keys = item.fields("a check", ["name", "run", "timeout", "needs_gpu"], ["name", "run"])
        name = values.name(keys["name"], "a check's name")
        if name in found:
            raise item.error(f"there is already a check named '{name}'.")
        found[name] = Check(
            name,
            keys["run"].text("run"),
            values.seconds(keys["timeout"], "timeout") if "timeout" in keys else Check.timeout,
            "needs_gpu" in keys and values.boolean(keys["needs_gpu"], "needs_gpu"),
        )
    return tuple(found.values())


def shapes(node: Node) -> tuple[Shape, ...]:
    found = []
    for item in node.items():
        keys = item.fields("a shape", ["m", "n", "k", "batch", "dtype"], required="mnk")
        dtype = values.choice(keys.pop("dtype"), "dtype", DTYPES) if "dtype" in keys else "float32"
        sizes = {key: values.count(value, key) for key, value in keys.items()}
        found.append(Shape(**sizes, dtype=DTYPES[dtype]))
    if len(found) > MOST_SHAPES:
        raise node.error(f"there are {len(found)} shapes, and the most is {MOST_SHAPES}.")
    return tuple(found)


def image(node: Node) -> str:
    text = node.text("image")
    if not IMAGE_REFERENCE.fullmatch(text):
        raise node.error(f"'{text}' is not an image. Write one such as example/app:1.4.")
    return text


def registry(node: Node) -> str:
    try:
        return repository(node.text("registry"))
    except ValueError as error:
        raise node.error(f"registry {error}.") from None


def repository(typed: str) -> str:
    """HOST/REPO. The ValueError does not quote the text, which may hold a password."""
    text = re.sub(r"^(https?|docker|oci)://", "", typed.strip()).rstrip("/")
    host, _, path = text.partition("/")
    if "@" in host:
        raise ValueError("takes no user or password: use `docker login`")
    if re.search(r"[:@]", path):
        raise ValueError("takes no tag or digest: each image is tagged for its content")
    # Docker takes any other first word for an account on its public registry.
    is_host = re.fullmatch(r"[A-Za-z0-9.-]+(:[0-9]+)?", host) and re.search(r"[.:]", host)
    if not (is_host or host == "localhost") or not REPOSITORY_PATH.fullmatch(path):
        raise ValueError("must be HOST/REPO, in lower case, such as registry.example.com/ml/matrix")
    return text


def base(node: Node) -> str:
    from cuda_matrix.support import templates

    text = node.text("base")
    try:
        sample = templates.try_out(text, templates.CELL_VARIABLES)
    except templates.TemplateError as error:
        raise node.error(f"in base: {error}") from error
    if not IMAGE_REFERENCE.fullmatch(sample):
        raise node.error(f"'{text}' does not give an image's name, such as ubuntu:22.04.")
    return text


def template(node: Node) -> str:
    from cuda_matrix.support import templates

    place = values.place(node, "template")
    if not place.path.is_file():
        raise node.error(f"there is no file {place.path}.")
    text = read_text(place.path)
    try:
        templates.try_out(text, templates.DOCKERFILE_VARIABLES)
    except templates.TemplateError as error:
        raise UsageError(f"{os.path.relpath(place.path)}:{error.line}: {error}") from error
    if "parent" not in templates.variables_in(text):
        raise node.error(f"{place.text} must build on the cell's layers: FROM {{{{ parent }}}}.")
    return text


def channels(node: Node) -> tuple[str, ...]:
    def channel(item: Node) -> str:
        text = item.text("a channel")
        if text.startswith(("/", ".", "~")):
            return values.place(item, "a channel").path.as_uri()
        if not re.fullmatch(r"[a-z0-9]+://\S+|[\w.-]+(/[\w.-]+)*", text):
            raise item.error(f"'{text}' is not a channel's name, URL or folder.")
        return text.rstrip("/")

    found = values.several(node, channel)
    if not found:
        raise node.error("channels is empty. Python itself comes from one, such as conda-forge.")
    return found


def indexes(node: Node) -> dict[str, str]:
    found = {}
    for name, item in node.fields("indexes").items():
        if not re.fullmatch(r"[A-Za-z0-9][\w.-]*", name, re.ASCII) or name == "default":
            raise item.error(f"'{name}' cannot name an index. Use letters, digits, '.', '_', '-'.")
        # The value is not quoted back: it may hold a password.
        if not re.fullmatch(r"(https?|file)://\S+", item.text(f"the index {name}")):
            raise item.error(f"the index {name} must be a URL that starts with https://.")
        found[name] = item.text(name)
    return found
