# Every key of release 0.1. plan.json is what that release made of it.
version: 1
matrix:
  framework: [cublas, torch==2.6, tf]
  cuda: [12.4, {path: /opt/cuda-13.0}]
  cudnn: [auto, 9.1]
  python: 3.12
  exclude: [{framework: tensorflow, cudnn: 9}, {name: cublas-cuda12.4-py3.12}]
  include:
    - {name: current, env: .venv, framework: jax, cudnn: {path: cudnn}}
    - {image: "example/app:1.4", framework: torch}
    - {cuda: 11.8, packages: [scipy]}
    - {cuda: 11.8, base: "ubuntu:22.04"}
    - {cuda: 11.8, checks: [{name: a, run: "true"}, {name: b, run: x, timeout: 5, needs_gpu: yes}]}
gpu: optional
timeout: 30
jit_timeout: 60s
base: "example/cuda:{{ cuda }}"
channels: [conda-forge]
indexes: {own: "https://example.org/simple"}
packages: [pytest]
shapes: [{m: 1, n: 2, k: 3, batch: 4, dtype: bf16}]
checks: [{name: unit, run: pytest -q, timeout: 60}]
expect: [{match: {cuda: 11.8}, verdict: unavailable, why: old}]
registry: registry.example.com/ml/matrix
kubernetes: {namespace: ml, jobs: 2}
