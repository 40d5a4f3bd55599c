#include "tests/explain/explain.hpp"

namespace assay::test {
namespace {

using testing::ElementsAre;

Json from_logs(const std::string& a, const std::string& b = "", const std::string& prefix = "") {
  const Scratch scratch;
  const Words second = b.empty() ? Words{} : Words{"--b", scratch.write("b.log", b)};
  return explained(Words{"--a", scratch.write("a.log", a)} + second, prefix);
}

constexpr const char* sound = "nvcc -O2 -DNDEBUG -c x.cu -o x.o ";

TEST(ExplainLogs, BlamesTheMissingOAndNotNvcc) {
  const Json found = from_logs("g++ x.cpp\n", "nvcc -O2 x.cu\n");
  EXPECT_THAT(blamed(found), ElementsAre("-O2"));
  EXPECT_THAT(about_cause(found, 0), HasSubstr("A has no -O where B has -O2"));
  EXPECT_EQ(about_cause(found, 0, "cmake"), "-DCMAKE_BUILD_TYPE=Release");
  EXPECT_EQ(about_cause(found, 0, "bazel"), "-c opt");
  EXPECT_TRUE(found.at("ratio").is_null());
  EXPECT_EQ(found.at("measured"), false);
}

TEST(ExplainLogs, FlagsDeviceDebuggingWithItsOrigin) {
  for (const std::string flag : {"-G", "--device-debug"}) {
    EXPECT_THAT(blamed(from_logs(sound + flag)), ElementsAre(flag));
  }
  for (const std::string start : {"export NVCC_APPEND_FLAGS='-w -G'\n", "NVCC_APPEND_FLAGS=-G "}) {
    const Json found = from_logs(start + sound, sound);
    EXPECT_THAT(blamed(found), ElementsAre("-G"));
    EXPECT_EQ(about_cause(found, 0, "origin"), "NVCC_APPEND_FLAGS");
  }
  const Json verbose =
      from_logs(std::string(sound) + "-v\n#$ NVCC_APPEND_FLAGS=\"-G\"\n#$ gcc -c x.cpp\n");
  EXPECT_THAT(blamed(verbose), ElementsAre("-G"));
  const Json harmless = from_logs(std::string(sound) + "-g -lineinfo", sound);
  EXPECT_EQ(blamed(harmless), Words{});
  EXPECT_THAT(harmless.at("no_effect").get<Words>(), ElementsAre("-g", "-lineinfo"));
}

TEST(ExplainLogs, FindsFlagsInListsAndFiles) {
  const Scratch scratch;
  std::ignore = scratch.write("device.rsp", "-DNDEBUG\n--options-file device.rsp,absent.rsp");
  const Json found = from_logs(
      fmt::format("cd {} && nvcc -O2 -Xcompiler -fopenmp,-march=native -optf device.rsp -c x.cu",
                  scratch.folder().string()),
      "nvcc -O2 -c x.cu");
  EXPECT_THAT(blamed(found), ElementsAre("-fopenmp", "-DNDEBUG", "-march=native"));
  EXPECT_EQ(about_cause(found, 0, "fix"), "in B, add -Xcompiler=-fopenmp");
  EXPECT_THAT(about_cause(found, 0, "cmake"), HasSubstr("COMPILE_LANGUAGE:CUDA"));
  EXPECT_EQ(about_cause(found, 1, "origin"), "device.rsp");
  EXPECT_THAT(found.at("notes").dump(), HasSubstr("absent.rsp"));
}

TEST(ExplainLogs, ReadsVisualStudio) {
  const auto log = [](const char* flags) {
    return fmt::format(R"(1>------ Build started: Project: miner ------
1>  C:\Program Files (x86)\Microsoft Visual Studio\VC\bin\HostX64\x64\CL.exe /c /Zi /W3 {0} /Fo"x64\Out\\" /TP "my src\io.cpp"
1>C:\Users\O'Neil\miner>"C:\Program Files\NVIDIA GPU Computing Toolkit\CUDA\v12.4\bin\nvcc.exe" -gencode=arch=compute_75,code=\"sm_75,compute_75\" -x cu -I"C:\Program Files\NVIDIA GPU Computing Toolkit\CUDA\v12.4\include" --compile -Xcompiler "/EHsc /W3 {0} " -o x64\k.cu.obj "C:\Users\O'Neil\miner\k.cu"
)",
                       flags);
  };
  const Json found = from_logs(log("/Od /RTC1 /MDd"), log("/O2 /MD"));
  EXPECT_THAT(blamed(found), ElementsAre("/O2", "/RTC1", "/MDd"));
  EXPECT_EQ(found.at("a").at("sources"), 2);
  EXPECT_EQ(found.at("verdict"), "read");
}

constexpr const char* fastbuild = R"(SUBCOMMAND: # //:miner [action 'Compiling src/miner.cc']
(cd /cache/execroot/__main__ && \
  exec env - \
    PATH=/usr/bin:/bin \
  /usr/bin/gcc -U_FORTIFY_SOURCE -Wall '-std=c++17' -MD -MF bazel-out/miner.d \
    -iquote . '-D__DATE__="redacted"' -c src/miner.cc -o bazel-out/miner.o)
)";
constexpr const char* release_database = R"([
  {"directory": "/b", "command": "/usr/bin/c++ -O3 -DNDEBUG -o m.o -c /p/src/miner.cc", "file": "/p/src/miner.cc"},
  {"directory": "/b", "arguments": ["c++", "-c", "/p/test/miner.cc"], "file": "/p/test/miner.cc"}
])";

TEST(ExplainLogs, SetsBazelsFastbuildBesideCMakesRelease) {
  const Json found = from_logs(fastbuild, release_database);
  EXPECT_THAT(blamed(found), ElementsAre("-O3", "-DNDEBUG"));
  EXPECT_THAT(about_cause(found, 1), HasSubstr("asserts are on"));
  EXPECT_THAT(found.at("notes").dump(), HasSubstr("0 of A's sources and 1 of B's"));
}

TEST(ExplainLogs, ReadsALogAsPeopleSaveIt) {
  const Json clean = from_logs(fastbuild, release_database).at("causes");
  for (const auto& [before, after] : {std::pair{"", "\r"},
                                      {"2027-01-04T10:00:00.1234567Z ", ""},
                                      {"\x1b[1;32m", "\x1b[0m"},
                                      {"[12:00:01] 3>", ""}}) {
    std::string log =
        "\xef\xbb\xbf"
        "fetching 1%\rfetching 100%\n";
    std::istringstream lines(fastbuild);
    for (std::string line; std::getline(lines, line);) log += before + line + after + '\n';
    EXPECT_EQ(from_logs(log, release_database).at("causes"), clean) << before;
  }
}

TEST(ExplainLogs, SeesWhatCMakeKeepsFromCuFiles) {
  const Json found =
      from_logs(std::string("[1/2] ccache c++ -O2 -DNDEBUG -fopenmp -c y.cpp\n[2/2] ") + sound);
  EXPECT_THAT(blamed(found), ElementsAre("-fopenmp"));
  EXPECT_EQ(found.at("causes")[0].at("sources"), Json{"x.cu"});
}

TEST(ExplainLogs, BlamesNoFlagThatAnotherMayImply) {
  for (const auto& [a, b, causes] : {
           std::tuple{"g++ -mavx2 -mfma", "g++ -march=native", Words{"-march=native"}},
           {"g++ -mavx2 -mfma", "g++ -march=haswell", {}},
           {"g++ -Ofast", "g++ -O3 -ffast-math", {}},
           {"g++ -Ofast", "g++ -O3", {"-Ofast"}},
           {"g++ -Ofast -fno-fast-math", "g++ -Ofast", {"-fno-fast-math"}},
           {"g++ @absent.rsp", "g++ -O3", {}},
           {"nvcc -optf absent/includes_CUDA.rsp", "nvcc -O3", {"-O3"}},
           {"nvcc -Xcompiler -O3,-fopenmp -o app.exe", "g++ -O3 -fopenmp", {}},
       }) {
    EXPECT_EQ(blamed(from_logs(fmt::format("{} x.cpp", a), fmt::format("{} x.cpp", b))), causes)
        << a;
  }
  EXPECT_EQ(blamed(from_logs("g++ @absent.rsp -c x.cpp")), Words{});
}

TEST(ExplainLogs, FollowsMakeThroughCurlyQuotes) {
  const Json found = from_logs("make[1]: Entering directory \u2018/p/a\u2019\ng++ -c x.cpp\n");
  EXPECT_EQ(found.at("causes")[0].at("sources"), Json{"/p/a/x.cpp"});
}

TEST(ExplainLogs, NamesAClashOfWordSizes) {
  const Json found =
      from_logs("g++ -O2 -DNDEBUG -m32 -c x.cpp\ng++ x.o y.o z.o -L/usr/local/cuda/lib64 -lcudart");
  EXPECT_EQ(blamed(found).at(0), "-m32");
  EXPECT_THAT(about_cause(found, 0),
              HasSubstr("/usr/local/cuda/lib64; nor is -m32 a cure for slowness"));
}

TEST(ExplainLogs, NamesTheOddToolkit) {
  const auto odd = [](const char* nvcc, const char* headers, const char* libraries) {
    return blamed(
        from_logs(fmt::format("/opt/cuda-{}/bin/{} -I/opt/cuda-{}/include\n"
                              "g++ x.o /opt/cuda-{}/lib64/libcudart.so -o x",
                              nvcc, sound, headers, libraries)));
  };
  EXPECT_THAT(odd("12.4", "11.8", "12.4"), ElementsAre("/opt/cuda-11.8/include"));
  EXPECT_THAT(odd("12.4", "12.4", "12.1"), ElementsAre("/opt/cuda-12.1/lib64/libcudart.so"));
  EXPECT_THAT(odd("11.8", "12.4", "12.4"), ElementsAre("/opt/cuda-11.8/bin/nvcc"));
  EXPECT_EQ(odd("12.4", "12.4", "12.4"), Words{});
}

TEST(ExplainLogs, NamesTheCostOfArchitecturesAndTheOneToKeep) {
  std::string log = sound;
  for (const int card : {75, 86, 90})
    log += fmt::format("-gencode arch=compute_{0},code=sm_{0} ", card);
  const Scratch scratch;
  const Json found = from_logs(log, "", with_driver(scratch, 13000, 86));
  EXPECT_THAT(about_cause(found, 0), HasSubstr("3 times"));
  EXPECT_THAT(about_cause(found, 0, "fix"), HasSubstr("code=sm_86"));
}

TEST(ExplainLogs, KnowsWhyABuildBroke) {
  for (const auto& [line, fix] : {
           std::pair{"/bin/sh: 1: nvcc: not found", "PATH"},
           {"make: nvcc: No such file or directory", "PATH"},
           {"nvcc fatal   : Cannot find compiler 'cl.exe' in PATH", "-ccbin"},
           {"host_config.h:143:2: error: #error -- unsupported GNU version! gcc versions",
            "-ccbin"},
           {"g++: error: x.cu.cpp: No such file or directory", "nvcc -c"},
           {"make: *** No rule to make target 'x.cu.cpp', needed by 'x.o'.  Stop.", "nvcc -c"},
       }) {
    EXPECT_THAT(about_cause(from_logs(line), 0, "fix"), HasSubstr(fix)) << line;
  }
}

TEST(ExplainLogs, RefusesWhatItCannotRead) {
  const Scratch scratch;
  for (const auto& [content, message] : {
           std::pair<std::string, const char*>{"[ 50%] Building CXX object x.cpp.o\n", "--verbose"},
           {"  CC      main.c\n  NVCC    k.cu\n", "no compile command"},
           {"", "no compile command"},
           {"The gcc compiler could not build main.cpp\n", "no compile command"},
           {std::string("\xff\xfeg\0+\0+\0", 8), "UTF-16"},
           {R"([{"command": "g++ -c x.cpp"}, {"comm)", "not a whole compile_commands.json"},
       }) {
    const Outcome outcome = bench({"explain", "--a", scratch.write("log", content)});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
  EXPECT_THAT(bench({"explain", "--a", "g++ -O2 x.cpp"}).err, HasSubstr("name the source first"));
  const std::string log = scratch.write("log", sound);
  EXPECT_EQ(bench({"explain", "--a", log, "--json", log}).status, 2);
  EXPECT_EQ(read_file(log), sound);
}

}  // namespace
}  // namespace assay::test
