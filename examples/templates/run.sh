#!/bin/sh
# One ManagedResource gives each team's namespace a pull secret, a quota and a
# role binding. team-search already has a quota of its own, and keeps it.
strata render in
