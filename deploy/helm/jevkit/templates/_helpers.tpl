{{- define "jevkit.name" -}}
{{ contains "jevkit" .Release.Name | ternary .Release.Name (printf "%s-jevkit" .Release.Name) | trunc 63 | trimSuffix "-" }}
{{- end }}

{{- define "jevkit.labels" -}}
app.kubernetes.io/name: jevkit
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "jevkit.metadata" -}}
name: {{ include "jevkit.name" . }}
labels:
  {{- include "jevkit.labels" . | nindent 2 }}
{{- end }}

{{/* The value of a variable, quoted. A large number would otherwise be written as 1e+06. */}}
{{- define "jevkit.text" -}}
{{ kindIs "string" . | ternary . (toJson .) | quote }}
{{- end }}
