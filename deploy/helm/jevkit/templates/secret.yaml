{{- if .Values.secrets -}}
apiVersion: v1
kind: Secret
metadata:
  {{- include "jevkit.metadata" . | nindent 2 }}
stringData:
  {{- range $name, $value := .Values.secrets }}
  {{ $name }}: {{ include "jevkit.text" $value }}
  {{- end }}
{{- end }}
