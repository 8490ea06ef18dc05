"""A package index and a conda channel on loopback, holding tiny stand-ins for real packages."""

import base64
import contextlib
import hashlib
import io
import json
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import yaml

from cuda_matrix.model.lock import host_platform

SIMPLE_JSON = "application/vnd.pypi.simple.v1+json"


def wheel(name, version, requires=(), python="py3", files=None):
    stem = f"{name.replace('-', '_')}-{version}"
    tag = f"{python}-none-any"
    extras = {r.partition("extra == ")[2].strip("'") for r in requires} - {""}
    metadata = [f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}"]
    metadata += [f"Requires-Dist: {r}" for r in requires] + [f"Provides-Extra: {e}" for e in extras]
    content = {
        **(files or {}),
        f"{stem}.dist-info/METADATA": "\n".join(metadata) + "\n",
        f"{stem}.dist-info/WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}\n",
    }
    content[f"{stem}.dist-info/RECORD"] = "".join(f"{path},,\n" for path in content)
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for path, text in content.items():
            archive.writestr(zipfile.ZipInfo(path), text)
    return f"{stem}-{tag}.whl", data.getvalue()


class Server:
    def __init__(self):
        self.files, self.pages, self.requests = {}, {}, []
        self.conda = {}
        self.password = None
        self.http = ThreadingHTTPServer(("127.0.0.1", 0), self._handler())
        self.url = f"http://127.0.0.1:{self.http.server_port}"

    def __enter__(self):
        threading.Thread(target=self.http.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.http.shutdown()
        self.http.server_close()

    def serve(self, project):
        project.variables |= {
            "UV_DEFAULT_INDEX": f"{self.url}/simple",
            "UV_HTTP_RETRIES": "0",
            "CONDA_CHANNEL_ALIAS": self.url,
            "UV_NO_CONFIG": "1",
            **dict.fromkeys(["UV_INDEX", "UV_EXTRA_INDEX_URL", "UV_FIND_LINKS"]),
        }

    def add(self, name, version, requires=(), index="simple", date="2024-01-01", **options):
        file, data = wheel(name, version, requires, **options)
        self.files[f"/files/{file}"] = data
        self.pages.setdefault(f"/{index}/{name}/", []).append(
            {
                "filename": file,
                "url": f"/files/{file}",
                "hashes": {"sha256": hashlib.sha256(data).hexdigest()},
                "size": len(data),
                "upload-time": f"{date}T00:00:00Z",
            }
        )

    def add_conda(self, name, version, depends=(), build="0", channel="forge", sha256=None):
        """Enough to solve with; there is no file behind it."""
        file = f"{name}-{version}-{build}.conda"
        self.conda.setdefault(channel, {})[file] = {
            "name": name,
            "version": version,
            "build": build,
            "build_number": 0,
            "size": 1,
            "depends": list(depends),
            "subdir": host_platform(),
            "sha256": sha256 or hashlib.sha256(file.encode()).hexdigest(),
        }

    def offer_locked_python(self, lock):
        """As the channel `real`, with the true checksums, so that the cached layer is used."""
        (cell,) = yaml.safe_load(lock.read_text())["cells"].values()
        packages = [package for package in cell["conda"] if package["layer"] == "python"]
        for package in packages:
            others = [
                other["name"] for other in packages if package["name"] == "python" != other["name"]
            ]
            self.add_conda(
                package["name"], package["version"], others, "0", "real", package["sha256"]
            )

    def answer(self, path, accept):
        if path in self.files:
            return "application/octet-stream", self.files[path]
        if path in self.pages and SIMPLE_JSON in accept:
            return SIMPLE_JSON, json.dumps(
                {"meta": {"api-version": "1.1"}, "files": self.pages[path]}
            )
        if path in self.pages:
            link = '<a href="{url}#sha256={hashes[sha256]}">{filename}</a>'
            return "text/html", "".join(link.format(**file) for file in self.pages[path])
        channel, subdir, name = [*path.strip("/").split("/"), "", ""][:3]
        if channel in self.conda and name == "repodata.json":
            packages = self.conda[channel] if subdir != "noarch" else {}
            return "application/json", json.dumps({"packages": {}, "packages.conda": packages})
        return None, ""

    def send(self, handler, body):
        handler.wfile.write(body)

    def _handler(self):
        server = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                server.requests.append((self.command, self.path))
                path = self.path.replace("%2B", "+")
                kind, body = server.answer(path, self.headers.get("Accept", ""))
                status = 200 if kind else 404
                if server.password and path.startswith("/private/"):
                    wanted = base64.b64encode(f"me:{server.password}".encode()).decode()
                    if self.headers.get("Authorization") != f"Basic {wanted}":
                        status, body = 401, ""
                body = body.encode() if isinstance(body, str) else body
                self.send_response(status)
                self.send_header("Content-Type", kind or "text/plain")
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                if self.command == "GET":
                    with contextlib.suppress(ConnectionError):
                        server.send(self, body)

            do_HEAD = do_GET  # noqa: N815

            def log_message(self, *_):
                pass

        return Handler


def own(cuda, cudnn):
    """What a framework asks for."""
    suffix = f"cu{cuda[:2]}"
    names = [f"nvidia-cuda-runtime-{suffix}=={cuda}.7", f"nvidia-cublas-{suffix}=={cuda}.7"]
    return [*names, f"nvidia-cudnn-{suffix}=={cudnn}"]


def stock(server):
    """A miniature of the real ecosystem, with its shapes and its traps."""
    for version in ("3.7.12", "3.10.9", "3.12.4"):
        server.add_conda("python", version)
    for version in ("9.2.148", "10.0.130", "11.2.2"):
        server.add_conda("cudatoolkit", version)
    server.add_conda("cudnn", "7.6.5.32", ["cudatoolkit 9.2.*"], build="for92")
    server.add_conda("cudnn", "7.6.5.32", ["cudatoolkit 10.0.*"], build="for100")
    server.add_conda("cudnn", "8.1.0.77", ["cudatoolkit 11.*"])

    server.add("numpy", "1.21.0", date="2020-01-01")
    server.add("numpy", "2.2.0", date="2025-06-01")
    for release, suffix in [
        *(("11.8.0", "-cu11"), ("12.4.0", "-cu12"), ("12.4.1", "-cu12"), ("12.8.1", "-cu12")),
        *(("13.0.2", ""), ("13.1.0", "")),
    ]:
        requires = []
        for extra, name in [
            ("cudart", "cuda-runtime"),
            ("cublas", "cublas"),
            ("nvrtc", "cuda-nvrtc"),
            ("cufft", "cufft"),
            ("curand", "curand"),
        ]:
            server.add(f"nvidia-{name}{suffix}", f"{release}.7")
            pin = f"nvidia-{name}{suffix}=={release}.7"
            requires += [f"{pin}; extra == '{extra}'", f"{pin}; extra == 'all'"]
        server.add("cuda-toolkit", release, requires, date="2025-08-01")
    for suffix, version in [
        *(("cu11", "9.1.0.70"), ("cu12", "8.9.7.29"), ("cu12", "9.1.0.70"), ("cu12", "9.1.1.17")),
        *(("cu12", "9.10.2.21"), ("cu13", "9.19.0.56")),
    ]:
        server.add(f"nvidia-cudnn-{suffix}", version)

    server.add("torch", "1.12.1", python="cp310")
    server.add("torch", "2.6.0", own("12.4.1", "9.1.0.70"), python="cp310")
    server.add("torch", "2.6.0", own("12.4.1", "9.1.0.70"), python="cp312")
    server.add("torch", "2.8.0", own("12.8.1", "9.10.2.21"), python="cp312")
    meta = ["cuda-toolkit[cudart,cublas]==13.1.0", "nvidia-cudnn-cu13==9.19.0.56"]
    server.add("torch", "2.11.0", meta, python="cp312", date="2026-01-01")
    server.add("torch", "2.6.0+cu118", own("11.8.0", "9.1.0.70"), "whl/cu118", python="cp312")
    for name, version in [
        ("11x", "13.6.0"),
        ("12x", "13.6.0"),
        ("12x", "14.0.0"),
        ("13x", "14.0.0"),
    ]:
        server.add(f"cupy-cuda{name}", version)
    server.add("protobuf", "3.10.0", date="2020-01-01")
    server.add("protobuf", "5.0.0", date="2024-06-01")
    for version in ("1.12.3", "1.15.5"):
        server.add("tensorflow-gpu", version, ["protobuf"], python="cp37", date="2021-01-01")
    server.add_conda("gxx", "12.4.0")
    server.add("setuptools", "70.0.0")
    server.add("triton", "3.2.0")
    server.add("signals", "1.0", ["cuda-toolkit[cufft]"])
    server.add("scipy", "1.7.0", ["numpy"], date="2021-06-01")
    server.add("scipy", "1.15.0", ["numpy>=2"], date="2025-07-01")
    server.add("pytest", "8.0.0", date="2025-07-01")
