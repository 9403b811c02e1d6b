# A pod that GKE would refuse, to try `tpu-info lint` on.
apiVersion: v1
kind: Pod
metadata:
  name: notebook
spec:
  nodeSelector:
    cloud.google.com/gke-tpu-accelerator: tpu7x
    cloud.google.com/gke-tpu-topology: 2x2x1
  containers:
    - name: main
      image: my-image
      resources:
        limits:
          google.com/tpu: 8
