apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
authentication:
  x509:
    clientCAFile: /etc/kubernetes/pki/ca.crt
tlsCertFile: /etc/kubernetes/pki/server.crt
tlsPrivateKeyFile: /etc/kubernetes/pki/server.key
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
cgroupsPerQOS: false
enforceNodeAllocatable: []
failSwapOn: false
oomScoreAdj: 0
makeIPTablesUtilChains: false
# Nothing answers here. Without an address, every pod would get a warning event.
clusterDNS: [10.96.0.10]
clusterDomain: cluster.local
resolvConf: ""
# The disk is the host's, and may be nearly full. Naming one threshold drops the defaults of the others.
evictionHard:
  memory.available: 100Mi
imageGCHighThresholdPercent: 100
