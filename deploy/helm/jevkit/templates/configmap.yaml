{{- $variables := dict "storeContent" "JEVKIT_LOG_STORE_CONTENT" "contentDays" "JEVKIT_LOG_CONTENT_DAYS" "keepDays" "JEVKIT_LOG_KEEP_DAYS" -}}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "jevkit.metadata" . | nindent 2 }}
data:
  JEVKIT_SERVER_PUBLIC_URL: {{ .Values.publicUrl | quote }}
  {{- range $name, $value := .Values.privacy }}
  {{ get $variables $name }}: {{ include "jevkit.text" $value }}
  {{- end }}
  {{- range $name, $value := .Values.env }}
  {{ $name }}: {{ include "jevkit.text" $value }}
  {{- end }}
