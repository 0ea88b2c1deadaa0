# The image of "make dist", for a host that builds from source. At the top of a clone, run:
#   docker build -f docs/deploy/Dockerfile -t throwdown .
FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
# The copy includes .git, from which go stamps the version.
COPY . .
ARG TARGETARCH
RUN CGO_ENABLED=0 GOARCH=$TARGETARCH go build -trimpath -ldflags="-s -w" -o /image/usr/local/bin/throwdown ./cmd/throwdown
RUN install -D -m 644 /etc/ssl/certs/ca-certificates.crt /image/etc/ssl/certs/ca-certificates.crt && \
    install -d -m 1777 /image/tmp && \
    install -d -m 700 -o 65532 -g 65532 /image/data

FROM scratch
COPY --from=build /image/ /
USER 65532:65532
ENV PATH=/usr/local/bin PORT=8080 THROWDOWN_DATA=/data THROWDOWN_HEALTH_ADDR=127.0.0.1:8079
WORKDIR /data
VOLUME /data
EXPOSE 8080/tcp
HEALTHCHECK --interval=10s --timeout=5s --start-period=1m0s CMD ["throwdown","health"]
ENTRYPOINT ["throwdown"]
CMD ["serve"]
