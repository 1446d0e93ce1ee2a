# A Docker daemon and its CLI, unless the image has them. Pinbox starts the daemon in a sandbox
# whose profile has docker_in_docker.
RUN if command -v dockerd >/dev/null; then :; \
    elif command -v apk >/dev/null; then apk add --no-cache docker; \
    else apt-get update \
      && apt-get install -y --no-install-recommends iptables \
         $(apt-cache --names-only search '^docker(\.io|-cli|-buildx|-compose)$' | cut -d' ' -f1) \
      && command -v dockerd \
      && rm -rf /var/lib/apt/lists/*; \
    fi
