apiVersion: v2
name: nova
description: A stand-in with the names and the layout of the real chart
version: 0.1.0
