# The applications that do not come from Debian. They are installed once, and copied onto any computer image.
ARG IMAGE
FROM ${IMAGE}
USER root
COPY micromamba /usr/local/bin/micromamba
RUN micromamba create -q -y -p /opt/apps/conda -r /tmp/mamba --ssl-verify /etc/ssl/certs/ca-certificates.crt \
      --override-channels -c conda-forge gitea 'jupyterlab=4' \
 && rm -rf /tmp/mamba
RUN NODE_EXTRA_CA_CERTS=/etc/ssl/certs/ca-certificates.crt \
    npm install --prefix /opt/apps/node-red --cache /tmp/npm --ignore-scripts --no-audit --no-fund node-red@4.1.18 \
 && rm -rf /tmp/npm
