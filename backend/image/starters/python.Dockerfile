# Python 3 with pip, venv and pipx.
RUN apt-get update \
 && apt-get install -y --no-install-recommends python3 python3-pip python3-venv python-is-python3 pipx \
 && rm -rf /var/lib/apt/lists/*
# The sandbox is the virtual environment.
ENV PIP_BREAK_SYSTEM_PACKAGES=1
