# Node.js and npm, as the image's Debian or Ubuntu release has them.
RUN apt-get update \
 && apt-get install -y --no-install-recommends nodejs npm \
 && rm -rf /var/lib/apt/lists/*
