apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  {{- include "jevkit.metadata" . | nindent 2 }}
  annotations:
    # The log outlives the release.
    helm.sh/resource-policy: keep
spec:
  accessModes: [ReadWriteOnce]
  {{- with .Values.persistence.storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests:
      storage: {{ .Values.persistence.size }}
