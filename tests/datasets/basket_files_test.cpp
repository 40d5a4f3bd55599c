#include "datasets/base/random.hpp"
#include "tests/datasets/files.hpp"

namespace assay::test {
namespace {

BasketOptions as(const char* format, std::optional<bool> header = {}, Words columns = {},
                 Words drop = {}) {
  return {format == nullptr ? std::nullopt : std::optional<std::string>(format),
          {},
          header,
          std::move(columns),
          std::move(drop)};
}

TEST(BasketFiles, TheSameBasketsSavedInManyWays) {
  const Sets expected{{"milk", "rye", "tea"}, {"rye"}, {"milk", "tea"}};
  for (const char* text : {
           "milk rye tea\nrye\ntea milk\n",
           "\ufeff# a, b\r\n@x\r\n milk\t\trye\ttea \r\n\r\n% c\r\nrye\trye\r\ntea\tmilk",
           "milk,rye,tea\nrye,,\n,,\n tea , \"milk\",\n",
           "milk;rye;tea\nrye\ntea;milk\n",
           "```csv\nmilk,rye,tea\nrye\ntea,milk\n```\n",
           "```\nmilk rye tea\nrye\ntea milk\n```\n",
           "milk|rye|tea\nrye\ntea|milk\n",
           "\"milk\" \"rye\" tea\nrye\ntea milk\n",
           "Item 1,Item 2,Item 3\nmilk,rye,tea\nrye,,\ntea,milk,\n",
           "Item(s),Item 1,Item 2,Item 3\n3,milk,rye,tea\n1,rye,,\n2,tea,milk,\n",
           "0,1,2\nmilk,rye,tea\nrye,,\ntea,milk,\n",
           ",0,1,2\n0,milk,rye,tea\n1,rye,,\n2,tea,milk,\n",
           "items\nmilk,rye,tea\nrye\ntea,milk\n",
           "order,item\n7,milk\n8,rye\n9,tea\n7,rye\n9,milk\n7,tea\n7,tea\n",
           "order,item\r7,milk\u00a0\r8,rye\r9,tea\r7,rye\r9,milk\r7,tea\rTotal,\r",
           "order item\n7 milk\n8 rye\n9 tea\n7 rye\n9 milk\n7 tea\n",
           "7,milk\n8,rye\n9,tea\n7,rye\n9,milk\n7,tea\n",
           "May;\n;\nSKU;Qty;BillNo\nmilk;;a\nrye;;b\ntea;1;c\nrye;1;a\nmilk;1;c\ntea;1;a\n",
           "milk,rye,tea\n1,1,1\n0,1,0\n1,0,1\n",
           "milk rye tea\n1 1 1\n0 1 0\n1 0 1\n",
           "milk,rye,tea,\n1.0,1.0,1.0,\n,1.0,0.0,\n1.0,,1.0,\n",
           ",milk,rye,tea\n0,True,True,True\n1,False,True,False\n2,True,False,True\n",
           "milk,rye,tea\n\"1\",TRUE,TRUE,TRUE\n\"2\",FALSE,TRUE,FALSE\n\"3\",TRUE,FALSE,TRUE\n",
           "TID\tmilk\trye\ttea\nT1\t1\t1\t1\nT2\t0\t1\t0\nT3\t1\t0\t1\n",
           ("\"\",\"V1\",\"V2\",\"V3\"\n\"1\",\"milk\",\"rye\",\"tea\"\n\"2\",\"rye\",NA,NA\n\"3\","
            "\"tea\",\"milk\",NA\n"),
           ("Details,,Values\norder,item,qty\n7,milk,1\n8,rye,1\n9,tea,2\n7,rye,1\n9,milk,1\n"
            "7,tea,1\n"),
           "milk,rye,tea\nyes,Yes,yes\nno,yes,No\nyes,no,yes\n",
           "milk,rye,tea\nt,t,t\n?,t,?\nt,?,t\n",
           "\"items\"\n\"{milk,rye,tea}\"\n\"{rye}\"\n\"{milk,tea}\"\n",
           ",items,transactionID\n1,\"{milk,rye,tea}\",1\n2,{rye},2\n3,\"{milk,tea}\",3\n",
           "order_id,items\n1,\"['milk', 'rye', 'tea']\"\n2,['rye']\n3,\"['tea', 'milk']\"\n",
           "TID,Products\n1,\"milk,rye,tea\"\n2,rye\n3,\"tea, milk\"\n",
       }) {
    SCOPED_TRACE(text);
    EXPECT_NO_THROW(EXPECT_EQ(sets_in(text), expected));
  }
}

TEST(BasketFiles, PlainFilesAreFimi) {
  EXPECT_EQ(sets_in("5 5 5\n5 6\n6\n"), (Sets{{"5"}, {"5", "6"}, {"6"}}));
  std::string own_items;
  for (int i = 0; i < 50; ++i) own_items += fmt::format("{} 1 2\n", 100 + i);
  for (const std::string& text :
       {repeated("2 4 6\n", 33), repeated("1 2\n", 100), repeated("0 1\n", 50),
        repeated("a b\n", 2), own_items, repeated("1 2\n", 7) + repeated("3\n", 93),
        repeated("a b\n", 28) + repeated("c d\n", 72), "a b\n" + repeated("1\n", 2),
        std::string("1 2\n1 3\n2 3\n"), std::string("x y\ny t\n"), std::string("0 1 2\n0 1\n1\n"),
        std::string("7\n"), std::string("1\t2 3\n4 5\n")}) {
    SCOPED_TRACE(text);
    const Baskets baskets = baskets_in(text);
    EXPECT_EQ(baskets.n, static_cast<size_t>(std::ranges::count(text, '\n')));
    EXPECT_THAT(baskets.notes.at(0), HasSubstr("format fimi"));
  }
}

TEST(BasketFiles, FimiTokensAreNames) {
  const Words names{
      "7",  "007", "4294967303", "4006381333931", "0",        "00", "7a",
      "-7", "7.0", "4194303",    "4194304",       "12345678", "é",  std::string(150, 'x')};
  const Random random(1, 0);
  Sets expected(3000);
  std::string text;
  u64 draw = 0;
  for (auto& set : expected) {
    for (u64 left = 1 + random.below(draw++, 30); left > 0; --left) {
      const std::string& name = names[random.below(draw++, names.size())];
      text += name + std::string(1 + random.below(draw++, 2), ' ');
      if (!set.contains(name)) set.insert(name);
    }
    text += '\n';
  }
  EXPECT_EQ(sets_in(text), expected);
}

TEST(BasketFiles, NamesKeepSpacesQuotesAndDelimiters) {
  EXPECT_EQ(sets_in("whole milk,\"jam, plum\",\"a\nb\"\n#1 tea,\"5\"\" pie\"\n"),
            (Sets{{"whole milk", "jam, plum", "a\nb"}, {"#1 tea", "5\" pie"}}));
  EXPECT_EQ(sets_in("oat\u00a0milk,tea\r\n\"a\r\nb\",oat milk\r\n"),
            (Sets{{"oat milk", "tea"}, {"a\nb", "oat milk"}}));
  EXPECT_EQ(sets_in("item1,item2,item3\nitem1,item3\n").size(), 2U);
}

TEST(BasketFiles, AnAllZeroRowIsABasket) {
  EXPECT_EQ(sets_in("a,b\n0,0\n1,0\n,\n"), (Sets{{}, {"a"}}));
  EXPECT_EQ(sets_in("a,b\n,1\n1,\n,\n"), (Sets{{"b"}, {"a"}, {}}));
  EXPECT_EQ(sets_in("a,b\n0,0\n"), Sets(1));
  EXPECT_EQ(sets_in("2,4,6\n1,1,0\n0,0,0\n"), (Sets{{"2", "4"}, {}}));
}

TEST(BasketFiles, NotesSayHowItWasRead) {
  EXPECT_THAT(baskets_in("# c\n5 5\n6\n").notes.at(0),
              testing::AllOf(HasSubstr("2 baskets of 2 items"), HasSubstr("skipped: 1"),
                             HasSubstr("left out: 1")));
  EXPECT_THAT(baskets_in("order_id,date,item\n1,x,a\n1,x,b\n").notes,
              testing::Contains(HasSubstr("left out: date")));
  EXPECT_THAT(baskets_in(",a,b\n0,1,0\n1,1,1\n").notes,
              testing::Contains("left out: column 1 (no item)"));
}

TEST(BasketFiles, RefusalsNameTheCause) {
  const std::pair<std::string, const char*> cases[] = {
      {"", "0 baskets"},
      {"# only\n\n", "0 baskets"},
      {"a b\nc \xe9\n", "line 2: an item's name is not UTF-8"},
      {"a,b,c\n1,0,1\n0,2,1\n", "line 3, column 2 (b)"},
      {"a,b,c\nyes,no,yes\nmaybe,no,yes\n", "line 3, column 1"},
      {"userId,movieId,rating\n1,1,4.0\n1,3,4.0\n2,1,4.0\n", "--columns ORDER,ITEM"},
      {"n,things\na,\"{x,y}\"\nb,{x}\n", "--columns 2"},
      {"a,b,c\n1,0,1\n0,1\n", "line 3: 2 fields"},
      {"a,b,a\n1,0,1\n", "column 3"},
      {"1,0,1\n0,1,1\n", "--format onehot --header no"},
      {"1,10\n1,20\n2,10\n", "--format long"},
      {"Beleg,Ware\n1,a\n1,b\n2,a\n", "--format long"},
      {"film,user\na,7\nb,7\na,8\n", "--format long"},
      {"member,date,item\n1,x,a\n1,y,b\n", "--columns ORDER,ITEM"},
      {"order,item\n1,\n1,\n", "no item in any basket"},
      {"order,item\n1,a\n,b\n", "line 3, column 1"},
      {"tid,items\n1,\"a,b\"\n2,\"c,d\"\n", "no order has two rows"},
      {"1,a,b\n2,b\n3,c,a\n", "--drop 1"},
      {"0,1,2\n5,6,\n6,7,8\n", "--header"},
      {"a,b;c\nd;e,f\n", "--delimiter"},
      {"Sales\n\na,b\nb\nc,a\n", "--header"},
      {"a,the \"big\nb,the \"small\nc,d\ne,f\n", "line 1: a quote is never closed"},
      {"a,\"b\nc\n", "line 1: a quote is never closed"},
  };
  for (const auto& one : cases) {
    EXPECT_THAT(refusal_of([&] { baskets_in(one.first); }, Exit::usage), HasSubstr(one.second))
        << one.first;
  }
  EXPECT_THAT(refusal_of([] { baskets_in("a\n", as("csv")); }, Exit::usage), HasSubstr("--format"));
}

TEST(BasketFiles, OptionsSettleTheLayout) {
  EXPECT_EQ(sets_in("1,10\n1,20\n2,10\n", as("long")), (Sets{{"10", "20"}, {"10"}}));
  EXPECT_EQ(sets_in("1,10\n1,20\n", as("baskets")), (Sets{{"1", "10"}, {"1", "20"}}));
  EXPECT_EQ(sets_in("w,d,b\nx,1,p\ny,2,p\n", as(nullptr, {}, {"b", "w"})), (Sets{{"x", "y"}}));
  EXPECT_EQ(sets_in("1,0,1\n0,1,0\n", as("onehot", false)), (Sets{{"1", "3"}, {"2"}}));
  EXPECT_EQ(sets_in("a,b,c\n1,1,1\n", as(nullptr, {}, {}, {"b"})), (Sets{{"a", "c"}}));
  EXPECT_EQ(sets_in("1 a b\n2 b\n", as(nullptr, {}, {}, {"1"})), (Sets{{"a", "b"}, {"b"}}));
  EXPECT_EQ(sets_in("Sales\nMay\n\na,b\nb\nc\n", as(nullptr, true)).size(), 3U);
  EXPECT_EQ(sets_in("a,b c\n", as("fimi")), (Sets{{"a,b", "c"}}));
}

TEST(BasketFiles, OnlyABareNaIsMissing) {
  const char* const text = "order,item\n1,a\n1,NA\n2,\"NA\"\n2,\n";
  EXPECT_EQ(sets_in(text), (Sets{{"a"}, {"NA"}}));
  EXPECT_THAT(baskets_in(text).notes.at(0), HasSubstr("as blank: 1; rows with a blank item: 2"));
}

TEST(BasketFiles, WholeNumbersWrittenAsFloats) {
  EXPECT_EQ(sets_in("0,1\n1,2.0\n2,\n", as(nullptr, true)), (Sets{{"1", "2"}, {"2"}}));
  EXPECT_EQ(sets_in("250,250.0,250.1\n", as("baskets")), (Sets{{"250", "250.0", "250.1"}}));
}

TEST(BasketFiles, ALateDelimiterIsRefused) {
  const std::string text = repeated("a\n", 1200) + "a,b\n";
  EXPECT_THAT(refusal_of([&] { baskets_in(text); }, Exit::usage),
              testing::AllOf(HasSubstr("line 1201"), HasSubstr("--delimiter comma")));
  EXPECT_EQ(sets_in(text, {{}, ',', {}, {}, {}}).back(), (Sets::value_type{"a", "b"}));
  EXPECT_EQ(sets_in(text, as("fimi")).back(), Sets::value_type{"a,b"});
}

TEST(BasketFiles, HashtagsAreItemsOfBaskets) {
  EXPECT_EQ(sets_in("# tags\n#ai #ml\n@x\n", {"baskets", ' ', {}, {}, {}}),
            (Sets{{"#ai", "#ml"}, {"@x"}}));
}

TEST(BasketFiles, QuantitiesNeedTheFormat) {
  for (const char* text : {"InvoiceNo,a,b\n5,6.0,0.0\n6,0.0,12.0\n7,3.0,2.0\n8,-1.0,0.0\n",
                           "Beleg,a,b\n5,6,\n6,,12\n7,3,2\n8,,0\n"}) {
    EXPECT_THAT(refusal_of([&] { baskets_in(text); }, Exit::usage),
                HasSubstr("--format onehot to read quantities"));
    EXPECT_EQ(sets_in(text, as("onehot")), (Sets{{"a"}, {"b"}, {"a", "b"}, {}}));
  }
}

TEST(BasketFiles, SeveralColumnsMakeAnOrder) {
  EXPECT_EQ(sets_in("member,day,item\n1,11,a\n11,1,b\n1,11,c\n1,2,d\n",
                    as(nullptr, {}, {"member", "day", "item"})),
            (Sets{{"a", "c"}, {"b"}, {"d"}}));
}

TEST(BasketFiles, CommasInNamesMakeNoList) {
  EXPECT_EQ(sets_in("order,item\n1,\"a, b\"\n1,\"b, a\"\n"), (Sets{{"a, b", "b, a"}}));
  EXPECT_EQ(sets_in("order,items\n1,\"['a, b', \"\"c's\"\"]\"\n2,[]\n"),
            (Sets{{"a, b", "c's"}, {}}));
}

TEST(BasketFiles, TheSample) {
  const Baskets baskets = read_baskets(ASSAY_SAMPLES "/breakfast.csv", {});
  EXPECT_EQ(baskets.n, 10U);
  EXPECT_EQ(baskets.names.size(), 8U);
}

TEST(BasketFiles, PublicFiles) {
  if (public_file("baskets/chess.dat").empty()) GTEST_SKIP() << "ASSAY_DATA is not set";
  const std::tuple<std::string, size_t, size_t> files[] = {{"chess.dat", 3196, 75},
                                                           {"mushroom.dat", 8124, 119},
                                                           {"retail.dat", 88162, 16470},
                                                           {"T10I4D100K.dat", 100000, 870},
                                                           {"groceries.csv", 9835, 169}};
  for (const auto& [name, n, items] : files) {
    const Baskets baskets = read_baskets(public_file("baskets/" + name), {});
    EXPECT_EQ(baskets.n, n) << name;
    EXPECT_EQ(baskets.names.size(), items) << name;
  }
}

}  // namespace
}  // namespace assay::test
