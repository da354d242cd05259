#!/bin/sh
# A rename rewrites no text, so it warns of the old name in an argument.
strata render shop 2>&1 >/dev/null
