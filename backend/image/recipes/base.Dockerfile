ARG PARENT
FROM ${PARENT}
USER root
COPY recipes/prepare-base /tmp/prepare-base
RUN sh /tmp/prepare-base && rm /tmp/prepare-base
COPY base/ recipes/adopt /.pinbox/
COPY host-ca.crt /.pinbox/
RUN sh /.pinbox/adopt pinbox
ENV LANG=C.UTF-8 EDITOR=nano NODE_EXTRA_CA_CERTS=/.pinbox/host-ca.crt
USER pinbox
WORKDIR /workspace
