# docker build --build-arg DROVER=drover-coding -t drover-plugins examples/plugin-image
ARG DROVER=drover-coding
FROM ${DROVER}
USER root
WORKDIR /opt/plugins
COPY package*.json ./
# The link lets plugins in other folders, such as the chart's `plugins`, import the packages too.
RUN npm install --omit=dev --ignore-scripts --no-audit --no-fund --cache /tmp/npm \
  && rm -rf /tmp/npm /tmp/compiled \
  && ln -s /opt/plugins/node_modules /node_modules
COPY *.mjs ./
WORKDIR /var/lib/drover
USER 10001:10001
