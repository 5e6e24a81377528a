apiVersion: apps/v1
kind: Deployment
metadata:
  name: facet
spec:
  # No surge, so that an update needs no spare GPU.
  strategy:
    rollingUpdate: {maxSurge: 0, maxUnavailable: 1}
  template:
    metadata:
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "9464"}
    spec:
      # Above the pause before the signal plus --drain-timeout.
      terminationGracePeriodSeconds: 40
      automountServiceAccountToken: false
      # Or each service named facet-* would set FACET_* variables.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      tolerations:
        - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
      containers:
        - name: facet
          image: facet
          env:
            - {name: FACET_TLS_CERT, value: /secrets/server.pem}
            - {name: FACET_TLS_KEY, value: /secrets/server.key}
            - {name: FACET_TOKEN_FILE, value: /secrets/token}
            - {name: FACET_PROBE, value: "0.0.0.0:50052"}
            - {name: FACET_METRICS, value: "0.0.0.0:9464"}
            # So that clients find new replicas.
            - {name: FACET_MAX_STREAM_AGE, value: "300"}
          ports:
            - {name: grpc, containerPort: 50051}
            - {name: metrics, containerPort: 9464}
          # The kubelet's gRPC probes have no TLS and no token, so they have their own port.
          startupProbe: {grpc: {port: 50052}, periodSeconds: 2, failureThreshold: 60}
          readinessProbe: {grpc: {port: 50052}, periodSeconds: 5, timeoutSeconds: 3}
          livenessProbe: {grpc: {port: 50052}, periodSeconds: 10, timeoutSeconds: 5, failureThreshold: 6}
          lifecycle:
            # Serves on while DNS forgets the pod.
            preStop: {exec: {command: [sleep, "5"]}}
          resources:
            requests: {cpu: "4", memory: 8Gi, nvidia.com/gpu: 1}
            limits: {memory: 8Gi, nvidia.com/gpu: 1}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: secrets, mountPath: /secrets, readOnly: true}
      volumes:
        - name: secrets
          secret: {secretName: facet, defaultMode: 0440}
