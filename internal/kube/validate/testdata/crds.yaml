apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
  - name: v1beta1
    served: false
    storage: false
    schema: {openAPIV3Schema: {type: object}}
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          status: {type: object, properties: {ready: {type: boolean}}}
          spec:
            type: object
            required: [color]
            x-kubernetes-validations:
            - {rule: self.min <= self.max, message: min must not exceed max}
            - {rule: "self.color != 'red' || self.max < 100", message: red ones are small}
            properties:
              color: {type: string, enum: [red, green]}
              min: {type: integer, default: 1}
              max: {type: integer, default: 5}
              code: {type: string, pattern: "^[a-z]+$"}
              class:
                type: string
                x-kubernetes-validations: [{rule: self == oldSelf, message: class is immutable}]
              parts:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [name]
                items:
                  type: object
                  required: [name]
                  properties: {name: {type: string}, weight: {type: integer, maximum: 10}}
              count: {type: integer, format: int32}
              source:
                type: object
                oneOf: [{required: [url]}, {required: [path]}]
                properties: {url: {type: string}, path: {type: string}}
              words:
                type: array
                maxItems: 700
                items: {type: integer}
                x-kubernetes-validations: [{rule: "self.all(a, self.all(b, a + b > 0))"}]
              zones:
                type: object
                additionalProperties: {type: object, properties: {replicas: {type: integer}}}
              extra: {type: object, x-kubernetes-preserve-unknown-fields: true}
              template: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gadgets.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {kind: Gadget, plural: gadgets, shortName: [g]}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          words:
            type: array
            items: {type: string}
            x-kubernetes-validations:
            - rule: self.all(a, self.all(b, self.all(c, a + b != c)))
          size:
            type: integer
            x-kubernetes-validations:
            - rule: self >
