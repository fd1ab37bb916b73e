{{- $name := include "jevkit.name" . -}}
{{- $service := printf "%s.$(NAMESPACE)" $name -}}
{{- $hosts := list $name $service (print $service ".svc") (print $service ".svc.cluster.local") .Values.ingress.host -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "jevkit.metadata" . | nindent 2 }}
spec:
  replicas: {{ .Values.replicaCount }}
  strategy:
    # Two pods must never share the log.
    type: Recreate
  selector:
    matchLabels:
      {{- include "jevkit.labels" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "jevkit.labels" . | nindent 8 }}
      annotations:
        checksum/config: {{ print (include (print .Template.BasePath "/configmap.yaml") .) (toJson .Values.secrets) | sha256sum }}
    spec:
      automountServiceAccountToken: false
      # A Service named jevkit would add variables that start with JEVKIT_.
      enableServiceLinks: false
      {{- with .Values.image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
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
          image: "{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args: [jev-serve, --http, --host=0.0.0.0, --port=8080, --mcp-port=3001{{ if .Values.behindProxy }}, --behind-proxy{{ end }}]
          ports:
            - name: http
              containerPort: 8080
            - name: mcp
              containerPort: 3001
          envFrom:
            - configMapRef:
                name: {{ $name }}
            - secretRef:
                name: {{ if .Values.secrets }}{{ $name }}{{ else }}{{ .Values.existingSecret }}{{ end }}
                optional: {{ .Values.behindProxy }}
          env:
            - name: NAMESPACE
              valueFrom:
                fieldRef:
                  fieldPath: metadata.namespace
            - name: JEVKIT_SERVER_ALLOWED_HOSTS
              value: {{ concat $hosts .Values.allowedHosts | compact | join "," | quote }}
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
            {{- toYaml .Values.resources | nindent 12 }}
          volumeMounts:
            - name: data
              mountPath: /data
            - name: tmp
              mountPath: /tmp
      volumes:
        - name: data
          persistentVolumeClaim:
            claimName: {{ $name }}
        - name: tmp
          emptyDir: {}
