# One image for the server, the workers and Chroma. See docs/deployment.md.
FROM python:3.13-slim-trixie AS build
RUN pip install --no-cache-dir uv && uv venv /opt/vouch
ENV VIRTUAL_ENV=/opt/vouch UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1
WORKDIR /source
COPY requirements-all.txt ./
RUN uv pip install --no-deps -r requirements-all.txt
COPY pyproject.toml README.md LICENSE ./
COPY app app
COPY backend backend
RUN uv pip install --no-deps .

FROM python:3.13-slim-trixie
RUN apt-get update \
    && apt-get install -y --no-install-recommends chromium fonts-liberation \
        fonts-noto-core fonts-noto-cjk fonts-noto-color-emoji \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 1000 vouch \
    && install -d -o vouch -g vouch -m 700 /data /models
COPY --from=build /opt/vouch /opt/vouch
ENV PATH=/opt/vouch/bin:$PATH VOUCH_DATA_DIR=/data HF_HOME=/models
USER vouch
WORKDIR /home/vouch
VOLUME ["/data", "/models"]
EXPOSE 8501
HEALTHCHECK --interval=15s --timeout=5s --start-period=60s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8501, timeout=4); c.request('GET', '/health'); assert c.getresponse().status == 200"]
# Listening beyond loopback needs VOUCH_API_TOKEN.
CMD ["vouch", "serve", "--host", "0.0.0.0"]
