# The image of ../Dockerfile, from the binary that `make image` builds.
# It is a file of its own because not every builder can skip a stage, and the first one there pulls an image.
FROM scratch
COPY image/passwd /etc/passwd
COPY bin/linux/strata /strata
USER 65534:65534
ENTRYPOINT ["/strata"]
