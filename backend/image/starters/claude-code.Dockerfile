# Claude Code. Its token belongs in the profile's env file: run `pinbox repo setup ID`.
RUN apt-get update \
 && apt-get install -y --no-install-recommends nodejs npm ripgrep procps \
 && rm -rf /var/lib/apt/lists/*
RUN npm install --global @anthropic-ai/claude-code && npm cache clean --force
# Only root can update this copy.
ENV DISABLE_AUTOUPDATER=1
