# docker-compose.yml applies this patch to every service. Add your agents here. Refer to a plugin
# file in this folder as ./NAME.

# A worker whose sandbox does not work stays unhealthy, and says why on /readyz.
- id: sandbox
  config: { required: true }
