FROM python:3.14-slim-trixie

# LightGBM needs OpenMP. Debian drops old versions, so a pin would break the build.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home geosift \
    && install -d -o geosift -g geosift -m 700 /data

WORKDIR /src
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY indexing indexing
COPY app app
RUN pip install --no-cache-dir -c constraints.txt '.[opensearch,postgresql]'

USER 10001
WORKDIR /data
ENV GEOSIFT_HOME=/data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=60s CMD ["python", "-c", \
    "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/readyz', timeout=20)"]
ENTRYPOINT ["geosift"]
CMD ["serve", "--host", "0.0.0.0"]
