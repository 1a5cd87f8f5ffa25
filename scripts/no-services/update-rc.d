#!/bin/sh
# Registers a new init script as disabled. The real command leaves alone one that is registered already.
PATH=${PATH#*/no-services:}
[ "${2-}" != defaults ] || set -- "$1" defaults-disabled
exec update-rc.d "$@"
