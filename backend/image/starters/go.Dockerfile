# Go, with a C compiler for cgo. It downloads a newer toolchain when a go.mod asks for one.
RUN apt-get update \
 && apt-get install -y --no-install-recommends golang-go gcc libc6-dev make \
 && rm -rf /var/lib/apt/lists/*
ENV GOTOOLCHAIN=auto
