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

def _accepts(context, nvcc, compiler):
    return context.execute([nvcc, "-ccbin", compiler, "-x", "cu", "-E", "/dev/null"]).return_code == 0

def _cuda_host(context, nvcc, cxx):
    environment = context.os.environ
    named = environment.get("ASSAY_CUDA_HOST_COMPILER", environment.get("CUDAHOSTCXX"))
    usual = [cxx, environment.get("NVCC_CCBIN"), "g++-15", "g++-14", "g++-13", "g++-12", "/usr/bin/g++"]
    for compiler in [named] if named else usual:
        if compiler and _accepts(context, nvcc, compiler):
            return compiler
    fail("nvcc accepts no host compiler here; set ASSAY_CUDA_HOST_COMPILER, or ASSAY_CUDA=OFF")

def _first(paths):
    return [path for path in paths if path.exists][0]

def _machine(context):
    environment = context.os.environ
    nvcc = context.which("nvcc") if environment.get("ASSAY_CUDA") != "OFF" else None
    eigen = "eigen=" + environment.get("ASSAY_EIGEN", "/usr/include/eigen3")
    cxx = environment.get("CXX", "c++")
    cuda_host = [_cuda_host(context, nvcc, cxx)] if nvcc else []
    second = [name for name in [environment.get("ASSAY_SECOND_COMPILER")] if name]
    context.file("BUILD.bazel")
    context.file("facts.bzl", "\n".join([
        "CUDA = %r" % bool(nvcc),
        "CU_COMPILERS = %r" % (cuda_host + [name for name in second if nvcc and _accepts(context, nvcc, name)]),
        "CXX = %r" % cxx,
        "FEATURES = %r" % context.execute(["grep", "-m1", "^flags", "/proc/cpuinfo"]).stdout.strip().split(" "),
        "HOST_COMPILERS = %r" % depset([cxx] + cuda_host + second).to_list(),
        "SETTINGS = %r" % ([eigen] + (_cuda(context, nvcc) if nvcc else [])),
    ]))

machine = repository_rule(
    _machine,
    local = True,
    environ = [
        "ASSAY_CUDA",
        "ASSAY_CUDA_ARCHITECTURES",
        "ASSAY_CUDA_HOST_COMPILER",
        "ASSAY_EIGEN",
        "ASSAY_SECOND_COMPILER",
        "CUDAHOSTCXX",
        "CXX",
        "NVCC_CCBIN",
        "PATH",
    ],
)
