# C and C++ compilers, the usual build tools and a debugger.
RUN apt-get update \
 && apt-get install -y --no-install-recommends build-essential cmake ninja-build pkg-config gdb \
 && rm -rf /var/lib/apt/lists/*
