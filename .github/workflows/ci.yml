name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  tox:
    runs-on: ubuntu-latest
    # Debian 12 has the version of Coq that the proofs are written for.
    container: python:${{ matrix.python }}-bookworm
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        include:
          - {python: "3.11", environments: "py311,lint,types"}
          - {python: "3.12", environments: "py312"}
          - {python: "3.13", environments: "py313"}
          - {python: "3.11", environments: "long"}
          - {python: "3.11", environments: "coq"}
          - {python: "3.11", environments: "lowest"}
    steps:
      - uses: actions/checkout@v4
      - run: .ci/install
      - run: python -m pip install tox
      - run: tox -e ${{ matrix.environments }} --skip-missing-interpreters false
