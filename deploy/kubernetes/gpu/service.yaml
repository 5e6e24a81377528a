# Headless: the name resolves to every ready pod, and clients balance over them.
apiVersion: v1
kind: Service
metadata:
  name: facet
spec:
  clusterIP: None
  ports:
    - {name: grpc, port: 50051, appProtocol: grpc}
