# Build from the top of the repository: docker build -f deploy/Dockerfile -t studyhall .
# Python 3.12 or later brings the WebAssembly sandbox, which needs no privileges.
FROM python:3.12-slim-trixie AS build
RUN pip install --no-cache-dir uv
COPY pyproject.toml requirements.lock README.md LICENSE /source/
COPY src /source/src
# As constraints, the lock pins every version without bringing in the test tools.
RUN uv venv /opt/studyhall \
    && uv pip install --python /opt/studyhall --no-cache --compile-bytecode \
        --constraints /source/requirements.lock /source

FROM python:3.12-slim-trixie
RUN apt-get update \
    && apt-get install -y --no-install-recommends bubblewrap gcc g++ default-jdk-headless nodejs \
        junit4 junit5 libassertj-core-java \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home --home-dir /data studyhall
COPY --from=build /opt/studyhall /opt/studyhall
ENV PATH=/opt/studyhall/bin:$PATH STUDYHALL_HOME=/data LANG=C.UTF-8
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["studyhall"]
CMD ["serve", "--host", "0.0.0.0"]
