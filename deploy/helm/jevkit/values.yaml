# The log is SQLite on one volume, so no other value is accepted.
replicaCount: 1

image:
  # No image is published: build deploy/Dockerfile and push it to your own registry.
  repository: jevkit
  # By default, the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# The Secret that holds JEVKIT_SERVER_TOKEN and a provider's key, such as TYPESAFE_API_KEY.
existingSecret: jevkit
# Or give those variables here, and the chart makes the Secret.
secrets: {}
# Run with no token. Only for when nothing but an authenticating proxy can reach the pod.
behindProxy: false

# A value that is set here is locked on the Settings page.
publicUrl: ""
privacy: {}
  # storeContent: false
  # contentDays: 7
  # keepDays: 90
# Any other setting, by its variable, as in JEVKIT_REMOTE_PROVIDER: openrouter.
env: {}
# Host names to answer to, besides those of the Service, the Ingress and publicUrl.
allowedHosts: []

service:
  type: ClusterIP
  port: 8080
  mcpPort: 3001

ingress:
  enabled: false
  className: ""
  host: ""
  annotations: {}
  # The Secret with the certificate. Without TLS the token crosses the network in the clear.
  tlsSecret: ""

persistence:
  size: 5Gi
  storageClass: ""

resources:
  requests:
    cpu: 100m
    memory: 192Mi
  limits:
    memory: 1Gi
