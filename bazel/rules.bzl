"""Cells, which the program build-cell makes as it does for CMake, and the harness's units."""

load("@machine//:facts.bzl", "CUDA", "CU_COMPILERS", "CXX", "FEATURES", "HOST_COMPILERS", "SETTINGS")
load(":matrix.bzl", "MATRIX")

HOST_ROWS = {row["name"]: row for row in MATRIX["host"]}

def cell(folder, source, prefix, row, compiler = CXX):
    """Declares the cell PREFIX.ROW in a folder, and returns its label."""
    name = "%s/%s.%s%s" % (folder, prefix, row["name"], "-" + compiler.split("/")[-1] if compiler != CXX else "")
    words = [source, json.encode(row), "cxx=" + (CU_COMPILERS[0] if ".gpu." in prefix else compiler)] + SETTINGS
    native.genrule(
        name = name,
        srcs = [source, ":cell_headers"],
        outs = [name + end for end in [".so", ".json", ".functions"]],
        cmd = "$(location :build-cell) $(RULEDIR)/%s '%s'" % (name, "' '".join(words)),
        tools = [":build-cell"],
        tags = ["manual"],
    )
    return name

def host_cells(folder, source, algo, impl, rows):
    """Each compiler builds the rows as .cpp, and those that nvcc accepts as .cu too."""
    return [
        cell(folder, source, "%s.cpu.%s.%s" % (algo, impl, unit), row, compiler)
        for row in rows
        if (impl != "tuned" or "rank" in row) and impl in row.get("only", impl).split(" ")
        for compiler in HOST_COMPILERS
        for unit in (["cpp", "cu"] if compiler in CU_COMPILERS else ["cpp"])
    ]

def _sources():
    paths = native.glob(["cpu/*/*.cpp"] + (["gpu/*/*.cu"] if CUDA else []))
    return [[path] + path.split(".")[0].split("/") for path in paths]

def _runs_here(row):
    return all([need in FEATURES for need in row.get("needs", "").split(" ") if need])

def default_cells(folder):
    """The baseline's cells, those of this processor's best row, and the GPU's."""
    ranked = [row for row in MATRIX["host"] if "rank" in row]
    best = [row for row in ranked if _runs_here(row)][-1]
    cells = []
    for source, backend, algo, impl in _sources():
        if backend == "cpu":
            for name in depset(["O3", best["name"]]).to_list():
                cells.append(cell(folder, source, "%s.cpu.%s.cpp" % (algo, impl), HOST_ROWS[name]))
        else:
            cells.append(cell(folder, source, "%s.gpu.%s.cu" % (algo, impl), MATRIX["device"][0]))
            if impl == "plain":
                cells.append(cell(folder, source, algo + ".emulated.plain.cpp", best))
    return cells

def matrix_cells(folder):
    """Every cell of the matrix, and the file that lists them."""
    cells = []
    for source, backend, algo, impl in _sources():
        if backend == "cpu" and algo != "ceilings":
            cells += host_cells(folder, source, algo, impl, MATRIX["host"])
        elif impl == "plain":
            cells += [cell(folder, source, algo + ".gpu.plain.cu", row) for row in MATRIX["device"]]
            cells.append(cell(folder, source, algo + ".emulated.plain.cpp", HOST_ROWS["O3"]))
    return cells + [_text(folder + "/cells", [name.split("/")[-1] for name in cells])]

def united(sources):
    """A unit for each top folder, as most of a small file's time goes on its headers."""
    folders = {}
    for source in sources:
        folders.setdefault(source.partition("/")[0], []).append(source)
    return [_text("units/" + all[0], ['#include "%s"' % one for one in all]) for all in folders.values()]

def shared(folder, name):
    """Copies a folder's files to where `bench` reads them, and returns their labels."""
    copies = []
    for source in native.glob([folder + "/*"]):
        copies.append("share/assay/%s/%s" % (name, source.split("/")[-1]))
        native.genrule(name = "copy/" + source, srcs = [source], outs = copies[-1:], cmd = "cp $< $@")
    return copies

def _text(path, lines):
    command = "printf '%%s\\n' '%s' >$@" % "' '".join(lines)
    native.genrule(name = "write/" + path, outs = [path], cmd = command)
    return path
