# From the repository's root:
#   docker build -f deploy/Dockerfile --target gpu -t facet:gpu .
#   docker build -f deploy/Dockerfile --target gpu -t facet:gpu-cuda12 --build-arg CUDA=12.6.3 .
#   docker build -f deploy/Dockerfile --target cpu -t facet:cpu .
# The server listens on every interface, so it starts only with TLS and authentication, or with --insecure.

ARG BASE=ubuntu:24.04
# CUDA 13 needs NVIDIA driver 580 or newer, and CUDA 12 needs 525.
ARG CUDA=13.0.0
ARG CUDA_BASE=nvidia/cuda:${CUDA}-devel-ubuntu24.04

FROM ${BASE} AS build-cpu
COPY . /src
RUN /src/deploy/package /packages -DFACET_CUDA=OFF

FROM ${CUDA_BASE} AS build-gpu
COPY . /src
RUN /src/deploy/package /packages -DFACET_CUDA=ON -DFACET_RELEASE_ARCHITECTURES=ON

FROM ${BASE} AS runtime
RUN useradd --uid 10001 --no-create-home --shell /usr/sbin/nologin facet
ENV FACET_LISTEN=0.0.0.0:50051 FACET_PROBE=127.0.0.1:50052
EXPOSE 50051
# The probe port works whatever the TLS and token settings, whose variables the client must not see.
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s CMD env -i /usr/bin/facet status --health --server "$FACET_PROBE"
ENTRYPOINT ["facet-server"]

FROM runtime AS cpu
COPY --from=build-cpu /packages/facet_*.deb /tmp/
RUN apt-get update && apt-get install -y --no-install-recommends /tmp/facet_*.deb && rm -rf /tmp/*.deb /var/lib/apt/lists/*
ENV FACET_BACKEND=cpu
USER 10001

# The CUDA runtime is linked in; the NVIDIA container toolkit brings the driver.
FROM runtime AS gpu
COPY --from=build-gpu /packages/facet_*.deb /tmp/
RUN apt-get update && apt-get install -y --no-install-recommends /tmp/facet_*.deb && rm -rf /tmp/*.deb /var/lib/apt/lists/*
ENV NVIDIA_VISIBLE_DEVICES=all NVIDIA_DRIVER_CAPABILITIES=compute,utility
# GKE has no such toolkit: it mounts the driver here, and leaves the image to find it.
ENV LD_LIBRARY_PATH=/usr/local/nvidia/lib64
ENTRYPOINT ["facet-server", "--backend", "cuda"]
USER 10001
