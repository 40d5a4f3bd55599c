"""Finds this machine's compilers, CUDA toolkit and processor features."""

def _cuda(context, nvcc):
    toolkit = nvcc.realpath.dirname.dirname
    headers = toolkit.get_child("include")
    architectures = context.os.environ.get("ASSAY_CUDA_ARCHITECTURES", "sm_90a;compute_75")
    return [
        "nvcc=%s" % nvcc,
        "architectures=" + architectures.replace(";", " "),
        "cuda_libraries=%s" % _first([toolkit.get_child("lib64"), toolkit.get_child("lib")]),
        "thrust=%s" % _first([headers.get_child("cccl"), headers]),
    ]

def _first(paths):
    return [path for path in paths if path.exists][0]

def _machine(context):
    environment = context.os.environ
    nvcc = context.which("nvcc") if environment.get("ASSAY_CUDA") != "OFF" else None
    eigen = "eigen=" + environment.get("ASSAY_EIGEN", "/usr/include/eigen3")
    context.file("BUILD.bazel")
    context.file("facts.bzl", "\n".join([
        "CUDA = %r" % bool(nvcc),
        "CXX = %r" % environment.get("CXX", "c++"),
        "FEATURES = %r" % context.execute(["grep", "-m1", "^flags", "/proc/cpuinfo"]).stdout.strip().split(" "),
        "SECOND_COMPILER = %r" % environment.get("ASSAY_SECOND_COMPILER", ""),
        "SETTINGS = %r" % ([eigen] + (_cuda(context, nvcc) if nvcc else [])),
    ]))

machine = repository_rule(
    _machine,
    local = True,
    environ = ["ASSAY_CUDA", "ASSAY_CUDA_ARCHITECTURES", "ASSAY_EIGEN", "ASSAY_SECOND_COMPILER", "CXX", "PATH"],
)
