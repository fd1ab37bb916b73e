apiVersion: v1
kind: Service
metadata:
  {{- include "jevkit.metadata" . | nindent 2 }}
spec:
  type: {{ .Values.service.type }}
  selector:
    {{- include "jevkit.labels" . | nindent 4 }}
  ports:
    - name: http
      port: {{ .Values.service.port }}
      targetPort: http
    - name: mcp
      port: {{ .Values.service.mcpPort }}
      targetPort: mcp
