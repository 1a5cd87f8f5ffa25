#!/bin/sh
# Starts and stops nothing.
exit 0
