# A computer image with the applications of the tasks.
ARG IMAGE
FROM ${IMAGE}
USER root
RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
      libreoffice-calc libreoffice-gtk3 dokuwiki php-cli php-xml php-mbstring \
 && apt-get clean && rm -rf /var/lib/apt/lists/*
COPY --from=localhost/computer-mcp-task-programs /opt/apps /opt/apps
USER computer
