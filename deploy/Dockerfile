# From the project's root: docker build -f deploy/Dockerfile -t jevkit:0.1.0 .
FROM python:3.14-slim AS build
RUN pip install --no-cache-dir uv==0.14.0
ENV UV_PROJECT_ENVIRONMENT=/opt/jevkit UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1 UV_PYTHON_DOWNLOADS=never
WORKDIR /source
COPY pyproject.toml uv.lock ./
RUN uv sync --frozen --no-dev --no-install-project
COPY . .
RUN uv sync --frozen --no-dev --no-editable

FROM python:3.14-slim
# git lists the files of a served root. Debian keeps only its latest version, so a pin would soon break the build.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install -y --no-install-recommends git \
    && rm -rf /var/lib/apt/lists/* \
    && groupadd --gid 10001 jevkit \
    && useradd --gid 10001 --uid 10001 --home-dir /data --create-home jevkit
COPY --from=build /opt/jevkit /opt/jevkit
# Only /data and /tmp are written to, so the root can be read-only.
ENV PATH=/opt/jevkit/bin:$PATH XDG_CONFIG_HOME=/data/config XDG_DATA_HOME=/data/share XDG_CACHE_HOME=/data/cache
# Shown on the dashboard: --build-arg BUILD="$(git rev-parse --short HEAD) $(date -u +%F)"
ARG BUILD=""
ENV JEVKIT_BUILD=$BUILD
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 8080 3001
HEALTHCHECK --interval=30s --timeout=5s --start-period=20s \
    CMD ["python", "-I", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1:8080'); c.request('GET', '/health/live'); assert c.getresponse().status == 200"]
CMD ["jev-serve", "--http", "--host", "0.0.0.0", "--port", "8080", "--mcp-port", "3001"]
