// Files of many blocks, read on several threads.
#include <omp.h>

#include <map>

#include "datasets/base/random.hpp"
#include "tests/datasets/files.hpp"

namespace assay::test {
namespace {

class LargeFiles : public testing::Test {
 protected:
  void SetUp() override { omp_set_num_threads(3); }
  void TearDown() override { omp_set_num_threads(threads_); }

  u64 draw(u64 below) { return random_.below(draws_++, below); }

  /// Names in the order in which they first come, and no repeats.
  static void expect_baskets(const std::string& text, const std::vector<Words>& written) {
    const Baskets baskets = baskets_in(text);
    Sets expected;
    for (const Words& basket : written) {
      const std::set<std::string> items(basket.begin(), basket.end());
      expected.emplace_back(items.begin(), items.end());
    }
    EXPECT_TRUE(sets_of(baskets) == expected);
    omp_set_num_threads(1);
    EXPECT_TRUE(baskets_in(text).names == baskets.names);
    omp_set_num_threads(3);
  }

 private:
  int threads_ = omp_get_max_threads();
  Random random_{7, 0};
  u64 draws_ = 0;
};

TEST_F(LargeFiles, PointsKeepTheirOrderAndBitsHoweverEachRowIsWritten) {
  constexpr std::array forms{"{},w,{},{}\n",         "{}, two words ,\t{} , {}\r\n",
                             "{},\"a,\nb\",{},{}\n", "\"{}\",\"\"\"\",\"{}\",\"{}\"\n\n",
                             "{},,{},{},,\n",        "# 1,2,3,4\n{},5\" disk,{},{}\n"};
  std::string text = "id,name,x,y\n";
  Values written;
  for (int i = 0; i < 30'000; ++i) {
    written.insert(written.end(), {1.0 / (i + 3), std::ldexp(-i, static_cast<int>(draw(90)) - 45)});
    text += fmt::format(fmt::runtime(forms.at(draw(forms.size()))), i, written.end()[-2],
                        written.back());
  }
  EXPECT_TRUE(values_of(read_text(text)) == written);
  EXPECT_EQ(values_of(read_text(text, {.dtype = Dtype::f32})).end()[-2],
            static_cast<float>(1.0 / 30'002));
  EXPECT_EQ(read_text(text + "7,w,1,2\n").dims, 3U) << "a count that breaks is no row number";
  EXPECT_THAT(refusal(text + "1,w,x,2\n" + text),
              HasSubstr(fmt::format("line {}, column 3", std::ranges::count(text, '\n') + 1)));
}

TEST_F(LargeFiles, NumbersOfAnyLengthAreTheNearestDoubles) {
  const auto digits = [&](u64 count) {
    std::string text;
    while (text.size() < count) text += static_cast<char>('0' + draw(10));
    return text;
  };
  std::string text = "a,b\n";
  Values nearest;
  for (int i = 0; i < 40'000; ++i) {
    std::string number = (draw(2) == 0 ? "-" : "") + digits(1 + draw(draw(4) == 0 ? 20 : 9));
    if (draw(4) > 0) number += '.' + digits(draw(draw(4) == 0 ? 20 : 10));
    if (draw(8) == 0) number += (draw(2) == 0 ? "E-" : "e+") + digits(1 + draw(2));
    if (i % 4 == 0) {  // All but in the middle of two doubles.
      number = fmt::format("{:.18e}", 1 + std::ldexp((2.0L * draw(u64{1} << 52)) + 1, -53));
    }
    nearest.push_back(std::strtod(number.c_str(), nullptr));
    text += number + (i % 2 == 0 ? ',' : '\n');
  }
  EXPECT_TRUE(values_of(read_text(text)) == nearest);
  std::ranges::replace(text, ',', ';');
  std::ranges::replace(text, '.', ',');
  EXPECT_TRUE(values_of(read_text(text)) == nearest);
}

TEST_F(LargeFiles, BasketsAreTheSameInEachFormat) {
  std::vector<Words> written(30'000);
  std::string fimi;
  std::string lists;
  std::string rows = "order,item\n";
  std::string late_rows;
  for (size_t i = 0; i < written.size(); ++i) {
    for (u64 left = 1 + draw(12); left > 0; --left) {
      const std::string name = fmt::format("{}{}", draw(3) == 0 ? "tea" : "", draw(20 + i));
      fimi += name + (left > 1 ? " " : "\n");
      lists += fmt::format(fmt::runtime(draw(20) == 0 ? "\"{}\"" : "{}"), name);
      lists += left > 1 ? "," : "\r\n";
      (written[i].empty() || draw(5) > 0 ? rows : late_rows) += fmt::format("{},{}\n", i, name);
      written[i].push_back(name);
    }
  }
  for (const std::string& text : {fimi, lists, rows + late_rows}) expect_baskets(text, written);
}

TEST_F(LargeFiles, OfSeveralFaultsTheFirstIsNamed) {
  const std::string rows = repeated("1,0,1\n", 150'000);
  const std::string text = "a,b,c\n" + rows + "1,x,1\n" + repeated("1,0\n", 100'000) + '\0';
  EXPECT_THAT(refusal(text), HasSubstr("line 150002, column 2"));
  EXPECT_THAT(refusal_of([&] { baskets_in(text); }, Exit::usage),
              HasSubstr("line 150002, column 2"));
  for (const char* row : {"1,0,1\r\r", "1,0,1\r\r\n\r\n"}) {
    EXPECT_THAT(refusal("a,b,c\r" + repeated(row, 99'000) + "1,x,1"), HasSubstr("line 198002,"));
  }
}

}  // namespace
}  // namespace assay::test
