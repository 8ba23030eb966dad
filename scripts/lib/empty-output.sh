#!/bin/sh
# Stands in for another platform's C compiler, archiver and resource compiler. A type check links nothing, so
# build scripts only need the files that they asked for to exist.

previous=
for argument; do
  case $argument in
    -E) echo '"clang" "gcc"' && exit ;;
    -V) echo 'GNU windres' && exit ;;
    '-?') exit 1 ;;
    -out:*) printf '!<arch>\n' >"${argument#-out:}" ;;
    -Fo*) : >"${argument#-Fo}" ;;
  esac
  case $previous in
    -o) : >"$argument" ;;
    cq | cqD | --output) printf '!<arch>\n' >"$argument" ;;
  esac
  previous=$argument
done
