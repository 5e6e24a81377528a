apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../gpu]
images:
  - {name: facet, newName: facet, newTag: cpu}
patches:
  - target: {kind: Deployment}
    patch: |
      - {op: remove, path: /spec/template/spec/tolerations}
      - {op: remove, path: /spec/strategy}
      - op: replace
        path: /spec/template/spec/containers/0/resources
        value: {requests: {cpu: "4", memory: 8Gi}, limits: {memory: 8Gi}}
      - {op: add, path: /spec/template/spec/containers/0/env/-, value: {name: FACET_THREADS, value: "4"}}
      - {op: add, path: /spec/template/spec/containers/0/env/-, value: {name: FACET_MEMORY_BUDGET, value: 5GiB}}
  - target: {kind: HorizontalPodAutoscaler}
    patch: |
      - op: replace
        path: /spec/metrics
        value: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 60}}}]
