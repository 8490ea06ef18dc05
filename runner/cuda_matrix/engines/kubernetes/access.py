"""Which cluster, as whom, and in which namespace: kubectl's rules."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

import yaml
from kubernetes.client import Configuration
from kubernetes.config import ConfigException, incluster_config, kube_config

from cuda_matrix.model.config import Cluster
from cuda_matrix.support.errors import UsageError
from cuda_matrix.support.text import did_you_mean

POD_ACCOUNT = Path("/var/run/secrets/kubernetes.io/serviceaccount")
# The client takes a kubeconfig's shape on trust.
MALFORMED = (ConfigException, OSError, ValueError, TypeError, KeyError, AttributeError)


@dataclass(frozen=True)
class Access:
    configuration: Configuration
    # The context, or what stands in for one.
    title: str
    namespace: str
    # Headers for every request. A name may come more than once.
    impersonation: tuple[tuple[str, str], ...] = ()


class _Loader(kube_config.KubeConfigLoader):
    _user: Any

    def _load_from_exec_plugin(self) -> Any:
        """The client only logs a plugin's failure, and goes on as nobody."""
        loaded = super()._load_from_exec_plugin()  # type: ignore[no-untyped-call]
        if "exec" in self._user and not loaded:
            command = self._user["exec"].value.get("command")
            raise UsageError(
                f"the kubeconfig's plugin {command} gave no credentials. Log in again."
            )
        return loaded

    def impersonation(self) -> tuple[tuple[str, str], ...]:
        """The client passes over these keys, and would act with the user's own rights."""
        user = self._user.value if self._user else {}
        lists = {
            "Impersonate-User": [user.get("as")],
            "Impersonate-Uid": [user.get("as-uid")],
            "Impersonate-Group": user.get("as-groups") or (),
        }
        for key, values in (user.get("as-user-extra") or {}).items():
            lists[f"Impersonate-Extra-{quote(key, safe='')}"] = values
        return tuple((name, str(v)) for name, values in lists.items() for v in values if v)


def find(settings: Cluster, kubeconfig: Path | None) -> Access:
    """`--kubeconfig`, else KUBECONFIG, else ~/.kube/config; with no context there, the pod's."""
    if kubeconfig and not kubeconfig.is_file():
        raise UsageError(f"--kubeconfig: there is no file {kubeconfig}.")
    paths = str(kubeconfig or os.environ.get("KUBECONFIG") or "~/.kube/config")
    try:
        if access := _from_files(paths, settings):
            return access
    except yaml.YAMLError:
        # The parser's message quotes the line, which may hold a token.
        raise UsageError(f"the kubeconfig {paths} is not valid YAML.") from None
    except MALFORMED as error:
        raise UsageError(f"the kubeconfig {paths} cannot be used: {error}") from error
    if os.environ.get("KUBERNETES_SERVICE_HOST"):
        return _from_pod(settings)
    raise UsageError(
        f"no cluster is chosen: {paths} gives no current context, and this is not a pod. "
        "Set KUBECONFIG, or pass --kubeconfig or --kube-context."
    )


def _from_files(paths: str, settings: Cluster) -> Access | None:
    files = [Path(path).expanduser() for path in paths.split(os.pathsep)]
    filled = [str(file) for file in files if file.is_file() and file.read_bytes().strip()]
    merger = kube_config.KubeConfigMerger(os.pathsep.join(filled))
    contents = list(merger.config_files.values())
    # Of several files kubectl heeds the first that names a context; the client, the last.
    current = next(filter(None, (content.get("current-context") for content in contents)), None)
    name = settings.context or current
    if not name:
        return None
    known = [entry["name"] for content in contents for entry in content.get("contexts") or ()]
    if name not in known:
        hint = did_you_mean(name, known) if known else "It has none."
        raise UsageError(f"the kubeconfig {paths} has no context '{name}'. {hint}")
    loader = _Loader(
        merger.config, name, config_base_path=None, config_persister=merger.save_changes
    )
    configuration = Configuration()
    # Without a server the client would try localhost.
    configuration.host = ""
    loader.load_and_set(configuration)
    if not configuration.host:
        raise ConfigException(f"the cluster of the context '{name}' has no server.")
    namespace = settings.namespace or loader.current_context["context"].get("namespace")
    return Access(configuration, f"context {name}", namespace or "default", loader.impersonation())


def _from_pod(settings: Cluster) -> Access:
    configuration = Configuration()
    token, authority = str(POD_ACCOUNT / "token"), str(POD_ACCOUNT / "ca.crt")
    try:
        incluster_config.InClusterConfigLoader(token, authority).load_and_set(configuration)
        namespace = settings.namespace or (POD_ACCOUNT / "namespace").read_text().strip()
    except (ConfigException, OSError) as error:
        raise UsageError(
            f"there is no kubeconfig, and this pod's service account cannot be used: {error} "
            "Set `automountServiceAccountToken: true` on the pod."
        ) from error
    return Access(configuration, "this pod's service account", namespace)
