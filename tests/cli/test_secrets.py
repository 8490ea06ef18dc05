"""A secret is planted in each input, and every output is searched for it."""

import json
import random
import string
from urllib.parse import quote

import pytest

from cuda_matrix.support.secrets import hide_credentials, learn_urls
from cuda_matrix.support.text import shorten
from tests.support.index import Server, stock
from tests.support.registry import unused_address

URLS = {
    "path": "http://{host}/{secret}/simple",
    "conda token": "http://{host}/t/{secret}/forge",
    "password": "http://me:{secret}@{host}/simple",
    "password with a slash": "http://me:ab/{secret}@{host}/simple",
    "user": "http://{secret}@{host}/simple",
    "query": "http://{host}/simple?key={secret}",
}
CELL = "matrix: {cuda: 12.4}\n"
# Each is a configuration and variables, for a URL.
INPUTS = {
    "indexes": lambda url: (f"{CELL}channels: [forge]\nindexes: {{own: '{url}'}}", {}),
    "channels": lambda url: (f"{CELL}channels: ['{url}']", {}),
    "a misplaced value": lambda url: (f"{CELL}indexes: '{url}'", {}),
    "a requirement": lambda url: (f"{CELL}channels: [forge]\npackages: ['x @ {url}/x.whl']", {}),
    "uv's variable": lambda url: (f"{CELL}channels: [forge]", {"UV_DEFAULT_INDEX": url}),
    "conda's variable": lambda url: (CELL, {"CONDA_CHANNEL_ALIAS": url}),
}


def secret_of(seed):
    chance = random.Random(str(seed))
    alphabet = chance.choice([string.ascii_letters + string.digits, "0123456789abcdef"])
    return "".join(chance.choices(alphabet, k=chance.randrange(20, 60)))


def leaks(secret, text):
    """Even a part of it."""
    return any(secret[start : start + 10] in text for start in range(len(secret) - 9))


def everything(project, *runs):
    files = (path for path in project.folder.rglob("*") if path.is_file())
    written = [path.read_text(errors="replace") for path in files if path.name != "matrix.yaml"]
    return "".join([*written, *(run.out + run.err for run in runs)])


@pytest.mark.parametrize("place", INPUTS)
@pytest.mark.parametrize("seed", range(3))
def test_in_a_url(project, place, seed):
    secret = secret_of((place, seed))
    form = list(URLS.values())[(list(INPUTS).index(place) + 2 * seed) % len(URLS)]
    with Server() as server:
        stock(server)
        server.conda[secret] = server.conda["forge"]
        host = unused_address() if seed == 2 else server.url.removeprefix("http://")
        config, variables = INPUTS[place](form.format(host=host, secret=secret))
        project.write(config)
        server.serve(project)
        project.variables |= variables
        runs = [project("run", "--engine", "local"), project("export", "*", "-o", "exported")]
    assert not leaks(secret, everything(project, *runs))


@pytest.mark.parametrize("seed", range(2))
def test_in_a_variable_that_a_check_prints(project, doubles, seed):
    secret = secret_of(seed)
    check = {"name": "own", "run": f"yes $HF_TOKEN | head -{300 * seed + 1} | xargs; false"}
    project.use(doubles(), f"variables: {{HF_TOKEN: {secret}}}\nchecks: [{json.dumps(check)}]")
    run = project("run", "--engine", "local")
    assert (run.code, leaks(secret, everything(project, run))) == (1, False)


@pytest.mark.parametrize("seed", range(20))
def test_wherever_a_text_is_cut(seed):
    secret = secret_of(seed)
    for login in (f"me:{secret}", f"me:a/{secret}", secret, f"me:{quote('@' + secret)}"):
        text = f"could not reach https://{login}@example.org/simple, and gave up"
        assert hide_credentials(text) == "could not reach https://example.org/simple, and gave up"
        assert not any(leaks(secret, shorten(text, limit)) for limit in range(1, len(text)))


@pytest.mark.parametrize(
    "url",
    [
        "git+https://example.org/IDEA-Lab2/BigModelV2.git@362a284952d3a7250e4bdd72a659ea78e8ec7980",
        "https://example.org/whl/flash_attn-2.7.4%2Bcu12torch2.6cxx11abiFALSE-cp312-none-any.whl",
    ],
)
def test_a_commit_or_a_file_s_name_is_none(url):
    learn_urls(url)
    assert hide_credentials(url) == url
