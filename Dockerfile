# Two images, `server` and `worker`. See docs/fleet.md#docker.
ARG NODE_IMAGE=node:22-bookworm

FROM ${NODE_IMAGE}-slim AS package
WORKDIR /source
COPY . .
RUN npm ci --ignore-scripts && npm pack --pack-destination /tmp

FROM ${NODE_IMAGE}-slim AS server
RUN apt-get update \
  && apt-get install -y --no-install-recommends ca-certificates git git-lfs openssh-client \
  && rm -rf /var/lib/apt/lists/*
RUN --mount=from=package,source=/tmp,target=/package \
  npm install --global --ignore-scripts /package/ralph-fleet-*.tgz && npm cache clean --force
# A new volume takes the owner of the folder that it covers.
RUN install -d -o node -g node /data /join /secrets
ENV RALPH_FLEET_HOME=/data
USER node
WORKDIR /data
EXPOSE 4747
CMD ["ralph-fleet", "serve", "--host", "0.0.0.0", "--slots", "0"]

# The full Node image has the compilers and the Python that projects' set-ups expect.
FROM ${NODE_IMAGE} AS worker
RUN apt-get update \
  && apt-get install -y --no-install-recommends bubblewrap git-lfs ripgrep socat \
  && rm -rf /var/lib/apt/lists/*
# The versions that the tests run.
ARG AGENTS="@anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.4 @google/gemini-cli@0.72.0 @github/copilot@1.0.102 opencode-ai@1.19.5"
RUN npm install --global ${AGENTS} && npm cache clean --force
RUN --mount=from=package,source=/tmp,target=/package \
  npm install --global --ignore-scripts /package/ralph-fleet-*.tgz && npm cache clean --force
RUN install -d -o node -g node /data /join
ENV RALPH_FLEET_HOME=/data
USER node
WORKDIR /data
CMD ["ralph-fleet", "worker", "--url", "http://server:4747"]
