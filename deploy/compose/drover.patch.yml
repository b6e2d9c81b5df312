# The patch that docker-compose.yml gives every service. Add your agents here, and name plugins in this folder as ./NAME.

# A worker whose sandbox does not work stays unhealthy, and says why on /readyz.
- id: sandbox
  config: { required: true }
