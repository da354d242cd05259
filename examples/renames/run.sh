#!/bin/sh
# Renames a ConfigMap and a ServiceAccount, and gives every Secret a hash of its content.
# The Deployment and the RBAC objects follow; the User of the same name does not.
strata render shop
