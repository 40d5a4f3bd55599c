#include "bench/flags/table.hpp"

namespace assay::explain {
namespace {

constexpr Effect harmless{Sense::harmless};
constexpr Effect implied{Sense::implied};
constexpr Effect faster(int gain) { return {Sense::known, gain}; }
constexpr Effect slower(int loss) { return {Sense::known, -loss}; }

constexpr std::string_view release = "-DCMAKE_BUILD_TYPE=Release";
constexpr std::string_view release_config = "cmake --build . --config Release";
constexpr std::string_view opt = "-c opt";
constexpr std::string_view less_optimised = "its host code is optimised less";
constexpr std::string_view narrow = "its instructions are older or narrower";
constexpr std::string_view strict_math =
    "it keeps strict floating-point rules, which stop vectorisation; relaxing them can change "
    "results";
constexpr std::string_view ptxas_off = "ptxas optimises its kernels less, or not at all";

using enum Role;

// clang-format off
constexpr Rule rules[] = {
  // Host speed.
  {"!-O+ !--optimize=", optimisation_topic, shared, faster(100), less_optimised, release, opt},
  {"-O0 /Od", optimisation_topic, host, implied, "its host code is not optimised"},
  {"-Og", optimisation_topic, host, faster(65), less_optimised, release, opt},
  {"-Os /O1", optimisation_topic, host, faster(80), less_optimised, release, opt},
  {"-Oz", optimisation_topic, host, faster(75), less_optimised, release, opt},
  {"-O1 -O", optimisation_topic, shared, faster(78), less_optimised, release, opt},
  {"-O2 /O2 /Ox", optimisation_topic, shared, faster(92), less_optimised, release, opt},
  {"-O3", optimisation_topic, shared, faster(100), less_optimised, release, "-c opt --copt=-O3"},
  {"-Ofast", optimisation_topic, host, faster(115), less_optimised},
  {"-DNDEBUG", "", macro, faster(40), "its asserts are on", release, opt},
  {"-UNDEBUG", "", macro, implied},
  {"-fopenmp -fopenmp=* -qopenmp /openmp /openmp:*", openmp_topic, host, faster(50),
   "its OpenMP pragmas are ignored and their loops run on one thread",
   "target_link_libraries(TARGET PRIVATE OpenMP::OpenMP_CXX)", "--copt=-fopenmp --linkopt=-fopenmp"},
  {"-fno-openmp /openmp-", openmp_topic, host, implied},
  {"-march= /arch:* -xHost", instructions_topic, host, faster(30), narrow},
  {"-march=x86-64 /arch:SSE2", instructions_topic, host, implied},
  {"-mavx* -mfma -msse3 -mssse3 -msse4* -mpopcnt -mbmi* -mf16c", "", host, faster(25), narrow},
  {"-mno-avx* -mno-fma -mno-sse* -mfpmath=387", "", host, slower(25), narrow},
  {"-ffast-math /fp:fast", fast_math_topic, host, faster(24), strict_math},
  {"-fno-fast-math /fp:precise", fast_math_topic, host, implied},
  {"-funsafe-math-optimizations -fassociative-math -freciprocal-math -ffinite-math-only "
   "-fno-math-errno -fno-trapping-math -fcx-limited-range", "", host, faster(12), strict_math},
  {"-ffloat-store -frounding-math -fsignaling-nans /fp:strict", "", host,
   slower(12), strict_math},
  {"-fsanitize= /fsanitize=*", sanitizers_topic, host, slower(70),
   "a sanitizer checks it as it runs"},
  {"/MDd /MTd", "C runtime", host, slower(55),
   "the debug runtime checks its iterators and its heap", release_config, opt},
  {"/MD /MT", "C runtime", host, implied},
  {"/RTC*", "run-time checks", host, slower(60), "it checks its stack and variables as it runs",
   release_config, opt},
  {"-D_GLIBCXX_DEBUG -D_ITERATOR_DEBUG_LEVEL=2 -D_LIBCPP_DEBUG", "", macro, slower(58),
   "the standard library checks every container and iterator"},
  {"-D_GLIBCXX_ASSERTIONS -D_ITERATOR_DEBUG_LEVEL=1", "", macro, slower(20),
   "the standard library checks its indices"},
  {"-D_DEBUG", "", macro, slower(15), "its debugging code is compiled in", release_config, opt},
  {"-DEIGEN_DONT_VECTORIZE", "", macro, slower(45), "Eigen uses no vector instructions in it"},
  {"-DEIGEN_NO_CUDA", "", macro, faster(20), "under nvcc, Eigen uses no vector instructions"},
  {"-DEIGEN_NO_DEBUG", "", macro, faster(20), "Eigen checks its indices and sizes"},
  {"-DTHRUST_DEBUG -DTHRUST_DEBUG_SYNC -DCUB_DEBUG_SYNC", "", macro, slower(20),
   "it waits for the GPU after each launch"},
  {"-fno-inline /Ob0", "inlining", host, slower(42), "its functions are not inlined"},
  {"-finline /Ob2", "inlining", host, implied},
  {"-fno-tree-vectorize -fno-tree-loop-vectorize -fno-vectorize", "", host, slower(28),
   "its loops are not vectorised"},
  {"-ftree-vectorize -ftree-loop-vectorize -fopenmp-simd", "", host, faster(10),
   "fewer of its loops are vectorised"},
  {"--coverage -fprofile-arcs -fprofile-generate* -fprofile-instr-generate* -pg "
   "-finstrument-functions", "", host, slower(45), "it counts or records what it runs"},
  {"-ftrapv", "", host, slower(35), "it checks its signed arithmetic for overflow"},
  {"-fno-builtin", "", host, slower(12), "it calls the library for what could be an instruction"},
  {"-flto -flto=* /GL", "link-time optimisation", host, faster(10),
   "it is not optimised across its source files", "-DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON",
   "--copt=-flto --linkopt=-flto"},
  {"-funroll-loops", "", host, faster(6), "its loops are not unrolled"},
  {"-m32", "word size", host, slower(14), "32-bit code has half the registers"},
  {"-m64 !--m64 !--machine=64", "word size", shared, implied},
  {"!--machine= !-m=", "word size", device},

  // Device speed.
  {"-G --device-debug", "device debugging", device, slower(110),
   "its kernels are built for the debugger, with optimisation off"},
  {"-Xptxas=-O0", "ptxas optimisation", device, slower(85), ptxas_off},
  {"-Xptxas=-O1", "ptxas optimisation", device, slower(20), ptxas_off},
  {"-Xptxas=-O3", "ptxas optimisation", device, implied},
  {"-Xptxas=-v -lineinfo --generate-line-info -res-usage --resource-usage -src-in-ptx "
   "--source-in-ptx -forward-unknown-to-host-compiler --forward-unknown-to-host-compiler "
   "-forward-unknown-to-host-linker --expt-* -expt-* --extended-lambda -extended-lambda "
   "--use-local-env -allow-unsupported-compiler --allow-unsupported-compiler "
   "-Wno-deprecated-gpu-targets", "", device, harmless},
  {"--use_fast_math -use_fast_math", "device fast math", device, faster(22),
   "its kernels use precise division and functions; the fast ones change results"},
  {"-fmad= --fmad=", "device fma", device, slower(12), "its kernels do not fuse multiply and add"},
  {"-fmad=true", "device fma", device, implied},
  {"-maxrregcount= --maxrregcount=", "register limit", device, slower(16),
   "a limit on registers can make its kernels spill to memory"},
  {"-maxrregcount=0", "register limit", device, implied},
  {"-rdc= --relocatable-device-code=", "separate device code", device, slower(9),
   "calls between its device files are not inlined"},
  {"-rdc=false", "separate device code", device, implied},
  {"-gencode= --generate-code=", architectures_topic, device},
  {"-arch= --gpu-architecture=", architectures_topic, device},
  {"-code= --gpu-code=", architectures_topic, device},
  {"-ccbin= --compiler-bindir=", "host compiler", device},
  {"-cudart= --cudart=", "CUDA runtime", device},
  {"-default-stream= --default-stream=", "default stream", device},
  {"-dopt= --dopt=", "", device},
  {"-Ofc= --Ofast-compile=", "", device},
  {"-ftz= --ftz=", "", device},
  {"-prec-div= --prec-div=", "", device},
  {"-prec-sqrt= --prec-sqrt=", "", device},
  {"-split-compile= --split-compile=", "", device},
  {"-Xnvlink= --nvlink-options=", "", device},
  {"-Xcicc=", "", device},
  {"-Xcudafe=", "", device, harmless},
  {"-Xfatbin=", "", device, harmless},
  {"-lto -link -ldir=", "", device},

  // What a build reads.
  {"-D+ /D+ !--define-macro=", "", macro},
  {"-U+ /U+ !--undefine-macro=", "", macro},
  {"-I+ /I+ /external:I+ !--include-path=", includes_topic, path},
  {"-isystem@ !--system-include=", system_includes_topic, path},
  {"-include@ /FI+ !--pre-include=", "", path},
  {"-L+ !--library-path=", library_folders_topic, path},
  {"-iquote@", "", host_path},
  {"-idirafter@", "", host_path},
  {"-imacros@", "", host_path},
  {"-isysroot@", "", host_path},
  {"--sysroot=", "", host_path},
  {"-B+", "", host_path},
  {"-l+ !--library=", linking_topic, link},
  {"-Xlinker@ !--linker-options=", linking_topic, link},
  {"-Wl,*", linking_topic, link},
  {"-std= !--std= /std:*", "language standard", shared},
  {"--param@", "", host},
  {"-target@", "", host},
  {"-mllvm@", "", host},
  {"-Xclang@", "", host},
  {"-Xpreprocessor@", "", host},
  {"-f* -m* -pthread -static* -rdynamic -pie -no-pie -stdlib=* -O*", "", host},

  // No effect on speed.
  {"-g -w !--debug", "", shared, harmless},
  {"-g* -W* -pedantic* -pipe -s -fdiagnostics-* -fno-diagnostics-* -fcolor-diagnostics "
   "-fmessage-length=* -fmax-errors=* -ffile-prefix-map=* -fdebug-prefix-map=* "
   "-ffunction-sections -fdata-sections -fno-canonical-system-headers -no-canonical-prefixes "
   "/W* /w* /Z7 /Zi /ZI /Zc:* /FS /FC /Gd /Gm- /MP* /nologo /diagnostics:* /errorReport:* "
   "/external:W* /permissive* /utf-8 /bigobj /showIncludes /TP /TC", "", host, harmless},

  // The shape of a command.
  {"-o+ -MF+ -MT+ -MQ+ -MJ+ -MD -MMD -MP -Wp,-M* -Wa,-a* -save-temps* --save-temps* -dumpdir@ "
   "-dumpbase@ -dumpbase-ext@ -aux-info@ -fdump-* -fopt-info* -ftime-trace* -fstack-usage "
   "-fsave-optimization-record* -foptimization-record-file=* -fprofile-note=* -frandom-seed=* "
   "--serialize-diagnostics@ --output= -v --verbose -Werror* /Fo* /Fd* /Fe* /Fp* /Fa* "
   "!-Werror= !--Werror= !--output-file= !-odir= !--output-directory= !-keep !--keep !-keep-dir= "
   "!--keep-dir= !-clean !--clean-targets !-time= !--time= !--dependency-output= !-objtemp "
   "!--objdir-as-tempdir !--generate-dependencies-with-compile !-dryrun !--dryrun !-run !--run "
   "!--generate-nonsystem-dependencies-with-compile !-run-args= !--run-args= !-t= !--threads= "
   "!-fdevice-time-trace= !--fdevice-time-trace= !-diag-suppress= !--diag-suppress= "
   "!-opt-info= !--dependency-target-name=", "", dropped},
  {"-c -S /c !--compile !-dc !--device-c !-ptx !--ptx !-cubin !--cubin !-fatbin !--fatbin !-cuda "
   "!--cuda !-lib !--lib", "", no_link},
  {"-E -M -MM -fsyntax-only --version /E /EP /P", "", no_code},
  {"-x+ !--x=", "", language},
  {"!-Xcompiler= !--compiler-options=", "", for_host},
  {"!-Xptxas= !--ptxas-options=", "", for_ptxas},
  {"!-optf= !--options-file=", "", file},
};
// clang-format on

}  // namespace

std::span<const Rule> flag_rules() { return rules; }

}  // namespace assay::explain
