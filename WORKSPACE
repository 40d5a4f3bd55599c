workspace(name = "assay")

load("//bazel:machine.bzl", "machine")

machine(name = "machine")
