# A machine for one more container engine. scripts/test-engines.sh builds and runs it.
ARG IMAGE=debian:13-slim
FROM ${IMAGE}
RUN apt-get update -qq \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
      aardvark-dns ca-certificates catatonit docker.io iproute2 iptables netavark nftables procps \
 && rm -rf /var/lib/apt/lists/*
COPY start-engine /usr/local/bin/
ENTRYPOINT ["catatonit", "--", "start-engine"]
