#!/bin/sh
# An ApplicationSet gives each cluster the shop chart, with the values of the cluster's environment.
flags="--argocd argocd --repo-url https://git.example.com/shop.git"
strata explain repo $flags --cluster east
strata render repo $flags --cluster east
