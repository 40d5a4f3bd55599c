#include "bench/doctor/checks.hpp"
#include "tests/explain/explain.hpp"

namespace assay::test {
namespace {

/// A machine of made-up toolkits, cells and drivers, with the real g++.
class Doctor : public testing::Test {
 protected:
  /// Returns its folder. Its nvcc fails with `complaint`, if there is one.
  std::string toolkit(int major, int minor, const std::string& complaint = "") {
    const std::string home = fmt::format("cuda-{}.{}", major, minor);
    for (const char* part : {"/bin", "/include", "/lib64"}) {
      std::filesystem::create_directories(scratch.path(home + part));
    }
    const std::string nvcc = scratch.write(
        home + "/bin/nvcc",
        fmt::format(
            "#!/bin/sh\n[ $1 = --version ] && echo 'release {}.{}, V' && exit\necho '{}'\nexit {}",
            major, minor, complaint, complaint.empty() ? 0 : 1));
    std::filesystem::permissions(nvcc, std::filesystem::perms::owner_all);
    std::ignore =
        scratch.write(home + "/include/cuda_runtime_api.h",
                      fmt::format("#define CUDART_VERSION  {}\n", (1000 * major) + (10 * minor)));
    std::ignore =
        scratch.write(fmt::format("{}/lib64/libcudart.so.{}.{}.1", home, major, minor), "");
    return scratch.path(home);
  }

  /// The findings under `variables` alone, by topic: of each topic, the last.
  static Json findings(const std::string& variables, int status) {
    const Outcome outcome =
        bench({"doctor", "--json", "-"}, "env -i PATH=/usr/bin:/bin " + variables);
    EXPECT_EQ(outcome.status, status) << outcome.err;
    const Json report = Json::parse(outcome.out);
    Json topics;
    for (const Json& finding : report.at("findings")) {
      EXPECT_EQ(finding.at("fix").is_null(), finding.at("level") == "ok") << finding;
      topics[finding.at("topic").get<std::string>()] =
          fmt::format("{}: {} Fix: {}", finding.value("level", ""), finding.value("text", ""),
                      finding.at("fix").dump());
    }
    return topics;
  }

  static std::string on_path(const std::string& home) {
    return fmt::format("PATH={}/bin:/usr/bin:/bin ", home);
  }

  Scratch scratch;
};

MATCHER_P2(Says, level, text, "") {
  const std::string line = arg;
  return line.starts_with(level) && line.contains(text);
}

TEST_F(Doctor, ANewerDriverIsNoFaultAndAnOlderOneIs) {
  const std::string path = on_path(toolkit(12, 4));
  const Json sound = findings(path + with_driver(scratch, 13000, 0), 0);
  for (const char* topic : {"nvcc", "headers", "runtime"})
    EXPECT_THAT(sound.at(topic), Says("ok", "CUDA 12.4"));
  EXPECT_THAT(sound.at("driver"), Says("ok", "13.0"));
  EXPECT_THAT(sound.at("word size"), Says("ok", "64"));
  EXPECT_THAT(findings(path + with_driver(scratch, 11080, 0), 3).at("driver"),
              Says("fault", "odd one"));
  EXPECT_THAT(findings(path + with_driver(scratch, 0, 0, 34), 3).at("driver"),
              Says("fault", "stub"));
}

TEST_F(Doctor, NamesTheOddPart) {
  const std::string path = on_path(toolkit(12, 4));
  const std::string old = toolkit(11, 8);
  EXPECT_THAT(findings(path + fmt::format("CPATH={}/include", old), 3).at("headers"),
              Says("fault", "make CPATH lead"));
  EXPECT_THAT(findings(path + fmt::format("LD_LIBRARY_PATH={}/lib64", old), 3).at("runtime"),
              Says("fault", "11.8.1 is the odd one"));
  const Json stray = findings(path + "CUDA_HOME=" + old, 3);
  EXPECT_THAT(stray.at("nvcc"), Says("fault", "make PATH lead to the nvcc of CUDA 11.8"));
  EXPECT_THAT(stray.at("headers"), Says("ok", "11.8"));
}

TEST_F(Doctor, NamesARefusedHostCompilerAndAWrongWordSize) {
  const std::string home =
      toolkit(11, 2, "#error -- unsupported GNU version! gcc versions later than 10");
  const Json found = findings(on_path(home) + "CXXFLAGS=-m32", 3);
  EXPECT_THAT(found.at("nvcc's host"), Says("fault", "later than 10"));
  EXPECT_THAT(found.at("nvcc's host"), Says("fault", "-ccbin"));
  EXPECT_THAT(found.at("word size"), Says("fault", "nor is it a cure for slowness"));
}

TEST_F(Doctor, NamesWhatIsNotOnPathAndWhatTheEnvironmentChanges) {
  const Outcome outcome = bench(
      {"doctor"}, "env -i PATH=/nowhere NVCC_APPEND_FLAGS=-G CUDA_LAUNCH_BLOCKING=1 CUDA_HOME=" +
                      toolkit(12, 4));
  EXPECT_EQ(outcome.status, 3);
  for (const char* text : {"g++ is not on PATH", "nvcc is not on PATH", "cuda-12.4/bin:$PATH",
                           "take -G out of NVCC_APPEND_FLAGS", "unset CUDA_LAUNCH_BLOCKING"}) {
    EXPECT_THAT(outcome.out, HasSubstr(text));
  }
}

TEST(DoctorDevices, SaysWhetherTheCellsHaveCodeForEach) {
  const CellFile cell{"", "kmeans", "gpu", "tuned", "cu", "O3", 1, {}, {"sm_90a", "compute_80"}};
  doctor::Findings found;
  doctor::check_devices({"libcuda.so.1", 13000, 0, {{"H", 90}, {"B", 120}, {"T", 75}}}, {cell},
                        found);
  ASSERT_EQ(found.size(), 3U);
  EXPECT_EQ(found[0].level, doctor::Level::ok);
  EXPECT_THAT(found[1].text, HasSubstr("compute_80 for it, which the driver compiles (JIT)"));
  EXPECT_EQ(found[2].level, doctor::Level::fault);
  EXPECT_THAT(found[2].text, HasSubstr("sm_75; the cells have sm_90a, compute_80"));
}

}  // namespace
}  // namespace assay::test
