# A whole Kubernetes cluster of one node, with a registry. scripts/cluster.sh builds and runs it.
ARG IMAGE=debian:13-slim
FROM ${IMAGE}
RUN apt-get update -qq \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
      apache2-utils ca-certificates catatonit containerd containernetworking-plugins docker-registry \
      iproute2 iptables openssl procps runc \
 && rm -rf /var/lib/apt/lists/*
COPY micromamba /usr/local/bin/micromamba
RUN micromamba create -q -y -p /tmp/conda -r /tmp/mamba --ssl-verify /etc/ssl/certs/ca-certificates.crt \
      --override-channels -c conda-forge kubernetes-server=1.34 kubernetes-node=1.34 kubernetes-client=1.34 etcd \
 && cd /tmp/conda/bin \
 && cp etcd kube-apiserver kube-controller-manager kube-scheduler kubectl kubelet /usr/local/bin \
 && rm -rf /tmp/conda /tmp/mamba
COPY rootfs /
ENTRYPOINT ["catatonit", "--", "start-node"]
