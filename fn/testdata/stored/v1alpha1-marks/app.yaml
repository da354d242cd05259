apiVersion: v1
kind: Pod
metadata:
  name: app
  annotations:
    strata.krm/applied: '[{"by":"strata.yaml#s","via":"strata.yaml#s","overlays":{"bundle":".","names":["prod"],"digest":"2503d85f99ce18ca","fields":"b5bea41b6c623f7c","layout":"a172cedcae47474b"}}]'
spec:
  containers:
  - name: app
    image: example.com/app:1
    args: [--fast, --prod]
    envFrom:
    - configMapRef: {name: settings}
