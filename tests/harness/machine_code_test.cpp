#include "bench/toolchain/machine_code.hpp"

#include "bench/toolchain/process.hpp"
#include "bench/toolchain/symbols.hpp"
#include "tests/support/support.hpp"

namespace assay::test {
namespace {

Functions compiled(const std::string& source, const char* level) {
  const Scratch scratch;
  run_tool({"c++", level, "-ffunction-sections", "-c", scratch.write("unit.cpp", source), "-o",
            scratch.path("unit.o")});
  return functions_in(scratch.path("unit.o"));
}

TEST(MachineCode, HashesWhatAFunctionRefersToAndNotWhereItLies) {
  const std::string scale = "double scale(double x) { return x * 1.25; }";
  const std::string call = "void f(const char*); void g(const char*); void call() { f(\"text\"); }";
  const std::string both = scale + call;
  for (const char* level : {"-O0", "-O2"}) {
    const Functions first = compiled(both, level);
    const auto differing = [&](const std::string& source) {
      return differing_functions(first, compiled(source, level));
    };
    EXPECT_EQ(code_hash(first), code_hash(compiled(call + scale, level))) << level;
    EXPECT_EQ(differing("double scale(double x) { return x * 1.75; }" + call), Words{"scale"});
    EXPECT_EQ(differing(scale + "void g(const char*); void call() { g(\"text\"); }"),
              Words{"call"});
    EXPECT_EQ(differing(scale + "void f(const char*); void call() { f(\"next\"); }"),
              Words{"call"});
    EXPECT_EQ(differing("double more(double x) { return x + 7.5; }" + both), Words{"more"});
  }
}

TEST(MachineCode, HashesTheTablesThatAFunctionReads) {
  const auto with = [](const std::string& value) {
    return code_hash(compiled(
        "static const int t[] = {1, 2, 3, " + value + "}; int at(int i) { return t[i]; }", "-O2"));
  };
  EXPECT_NE(with("8"), with("9"));
}

TEST(MachineCode, NamesAreStableAndShort) {
  EXPECT_EQ(stable_name("_ZN41_GLOBAL__N__34e1db08_9_plain_cpp_f68cd5394stepEj._omp_fn.3"),
            stable_name("_ZN12_GLOBAL__N_14stepEj._omp_fn.0"));
  EXPECT_EQ(stable_name("_GLOBAL__sub_I_a.cudafe1.cpp"), stable_name("_GLOBAL__sub_I_a.cpp"));
  EXPECT_EQ(short_name("void a::(anonymous namespace)::B<c<int>, 1>::run<d>(int)::{lambda()#1}"),
            "a::B::run");
  EXPECT_EQ(short_name("decltype(auto) with_op<1>(int)"), "with_op");
  EXPECT_EQ(short_name("a::Kernel<float>::operator()(long) const"), "a::Kernel::operator()");
}

}  // namespace
}  // namespace assay::test
