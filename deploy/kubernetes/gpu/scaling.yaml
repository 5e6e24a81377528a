apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: facet
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: facet}
  minReplicas: 2
  maxReplicas: 8
  metrics:
    # The rate of facet_worker_busy_seconds_total, as prometheus-adapter's default rules name it: the mean number of
    # busy workers, of a GPU's four.
    - type: Pods
      pods:
        metric: {name: facet_worker_busy}
        target: {type: AverageValue, averageValue: 2500m}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: facet
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: facet}
