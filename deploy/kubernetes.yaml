# Generated from the Helm chart by deploy/render; edit the chart instead.
---
# Source: jevkit/templates/configmap.yaml
apiVersion: v1
kind: ConfigMap
metadata:
  name: jevkit
  labels:
    app.kubernetes.io/name: jevkit
    app.kubernetes.io/instance: "jevkit"
data:
  JEVKIT_SERVER_PUBLIC_URL: ""

---
# Source: jevkit/templates/pvc.yaml
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: jevkit
  labels:
    app.kubernetes.io/name: jevkit
    app.kubernetes.io/instance: "jevkit"
  annotations:
    # The log outlives the release.
    helm.sh/resource-policy: keep
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 5Gi

---
# Source: jevkit/templates/service.yaml
apiVersion: v1
kind: Service
metadata:
  name: jevkit
  labels:
    app.kubernetes.io/name: jevkit
    app.kubernetes.io/instance: "jevkit"
spec:
  type: ClusterIP
  selector:
    app.kubernetes.io/name: jevkit
    app.kubernetes.io/instance: "jevkit"
  ports:
    - name: http
      port: 8080
      targetPort: http
    - name: mcp
      port: 3001
      targetPort: mcp

---
# Source: jevkit/templates/deployment.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: jevkit
  labels:
    app.kubernetes.io/name: jevkit
    app.kubernetes.io/instance: "jevkit"
spec:
  replicas: 1
  strategy:
    # Two pods must never share the log.
    type: Recreate
  selector:
    matchLabels:
      app.kubernetes.io/name: jevkit
      app.kubernetes.io/instance: "jevkit"
  template:
    metadata:
      labels:
        app.kubernetes.io/name: jevkit
        app.kubernetes.io/instance: "jevkit"
      annotations:
        checksum/config: 10ad189306ecbd25b80296a21f551a971cd948ebab19d188c3fc6b78045489e8
    spec:
      automountServiceAccountToken: false
      # A Service named jevkit would add variables that start with JEVKIT_.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: jevkit
          image: "jevkit:0.1.0"
          imagePullPolicy: IfNotPresent
          args: [jev-serve, --http, --host=0.0.0.0, --port=8080, --mcp-port=3001]
          ports:
            - name: http
              containerPort: 8080
            - name: mcp
              containerPort: 3001
          envFrom:
            - configMapRef:
                name: jevkit
            - secretRef:
                name: jevkit
                optional: false
          env:
            - name: NAMESPACE
              valueFrom:
                fieldRef:
                  fieldPath: metadata.namespace
            - name: JEVKIT_SERVER_ALLOWED_HOSTS
              value: "jevkit,jevkit.$(NAMESPACE),jevkit.$(NAMESPACE).svc,jevkit.$(NAMESPACE).svc.cluster.local"
          startupProbe:
            httpGet:
              path: /health/live
              port: http
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet:
              path: /health/live
              port: http
            timeoutSeconds: 5
          readinessProbe:
            httpGet:
              path: /health/ready
              port: http
            timeoutSeconds: 5
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
          resources:
            limits:
              memory: 1Gi
            requests:
              cpu: 100m
              memory: 192Mi
          volumeMounts:
            - name: data
              mountPath: /data
            - name: tmp
              mountPath: /tmp
      volumes:
        - name: data
          persistentVolumeClaim:
            claimName: jevkit
        - name: tmp
          emptyDir: {}
