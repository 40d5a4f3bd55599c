#include <zlib.h>

#include "tests/datasets/files.hpp"

namespace assay::test {
namespace {

using testing::ElementsAre;

TEST(PointText, OneTableSavedInManyWays) {
  for (const char* text : {
           "1.5,-2\n30,0.25\n7,8\n",
           "a,b\n1.5,-2\n30,0.25\n7,8",
           "\ufeffa,b\r\n1.5,-2\r\n30,0.25\r\n7,8\r\n",
           "a,b\r1.5,-2\r\r30,0.25\r7,8\r",
           "a,b\r\r\n1.5\u00a0,-2\r\r\n\u00a030,0.25\r\r\n7,8\r\r\n",
           "a;b\n1,5;-2\n30;0,25\n7;8\n;\n",
           "a b\tc d\n1.5\t-2\n30\t0.25\n7\t8\n",
           "  1.5   -2\n 30\t 0.25\n7 8  \n",
           "1,5 -2\n30,0 0,25\n7,0 8,0\n",
           "\"a\",\"b\"\n\"1.5\",\"-2\"\n\"30\",\"0.25\"\n\"7\",\"8\"\n",
           "a,b\n\"1,5\",-2\n30,\"0,25\"\n7,8\n",
           "# a note, with 2 commas, and a \" quote\n\n1.5, -2\n\n% more\n+3e1, .25\n# 1,2\n7,8.\n",
           "Survey of 2020\n\na,b\n1.5,-2\n30,0.25\n7,8\n",
           "Survey,\n,\na,b\n1.5,-2\n30,0.25\n7,8\n",
           "a,b,\n1.5,-2,\n30,0.25,\n7,8,\n",
           ",a,b\n0,1.5,-2\n1,30,0.25\n2,7,8\n",
           ",0,1\n0,1.5,-2\n1,30,0.25\n2,7,8\n",
           "#,name,a,b\n1,\"x, \"\"y\"\"\nz\",1.5,-2\n2,5\" disk,30,0.25\n3,w,7,8\n",
           "```csv\na,b\n1.5,-2\n30,0.25\n7,8\n```\n",
           "name,a,b\nx y,1.5,-2\n#1 fan,30,0.25\nz,7,8\n",
           "a|UserID|b\n1.5|10|-2\n30|11|0.25\n7|12|8\n",
       }) {
    SCOPED_TRACE(text);
    const Points points = read_text(text);
    EXPECT_EQ(points.dims, 2U);
    EXPECT_THAT(values_of(points), ElementsAre(1.5, -2, 30, 0.25, 7, 8));
  }
}

TEST(PointText, NamesThatDoNotFormARowAreStillTheHeader) {
  for (const char* text : {"# x y\n1 2\n3 5\n9 4\n", "x,y\n1,2,\n3,5,\n9,4,\n",
                           "\"x\" \"y\"\n\"1\" 1 2\n\"2\" 3 5\n\"3\" 9 4\n"}) {
    for (const ReadOptions& options : {ReadOptions{}, ReadOptions{.header = true}}) {
      const Points points = read_text(text, options);
      EXPECT_THAT(points.names, ElementsAre("x", "y")) << text;
      EXPECT_THAT(values_of(points), ElementsAre(1, 2, 3, 5, 9, 4)) << text;
    }
  }
}

TEST(PointText, NoRowIsDroppedInSilence) {
  EXPECT_THAT(refusal("New York 1 2\nParis 5 6\nRome 7 3\n"), HasSubstr("line 1: 4 fields"));
  EXPECT_THAT(refusal("a,1.5\nb,2.5,3\nc,4,5\n"), HasSubstr("line 1: 2 fields"));
  EXPECT_THAT(read_text("a,b\n1,2\n# 3,4\n7,9\n").notes, testing::Contains(HasSubstr("data: 1")));
}

TEST(PointText, AValueInAnEmptyColumnIsNotDropped) {
  const std::string text = "a,b,\n" + repeated("1,2,\n", 1200) + "3,4,5\n";
  EXPECT_THAT(refusal(text), HasSubstr("line 1202, column 3"));
  EXPECT_EQ(read_text(text, {.drop = {"3"}}).n, 1201U);
}

TEST(PointText, AmountsAreNotLeftOutAsText) {
  for (const char* cell : {"\"$1,200\"", "45%", "10.5 cm", "7 €"}) {
    EXPECT_THAT(refusal(fmt::format("a,b\n1,{0}\n5,{0}\n", cell)), HasSubstr("line 2, column 2"));
  }
  for (const char* cell : {"12 Elm", "A7", "2024-03-01", "10:30", "3 Jan"}) {
    EXPECT_THAT(read_text(fmt::format("400 nm,b\n1,{0}\n5,{0}\n", cell)).names,
                ElementsAre("400 nm"));
  }
}

TEST(PointText, ATotalIsNoPoint) {
  const std::string text = "shop,a\nx,1\ny,2\nTotal,3\n,\n";
  EXPECT_THAT(refusal(text), HasSubstr("line 4: the last row is labelled as a total"));
  EXPECT_EQ(read_text(text, {.columns = {"a"}}).n, 3U);
  EXPECT_EQ(read_text(text + "Shell,4\n").n, 4U);
}

TEST(PointText, AnyNumberOfCommentsMayComeFirst) {
  EXPECT_THAT(values_of(read_text(repeated("# a note\n", 1500) + "a,b\n1,2\n")), ElementsAre(1, 2));
}

TEST(PointText, KnownNamesSettleTheLayout) {
  const Points points = read_text("400,410\n0,0\n1,5\n2,9\n", {.known_names = {"400", "410"}});
  EXPECT_THAT(values_of(points), ElementsAre(0, 0, 1, 5, 2, 9));
}

TEST(PointText, ASingleColumnIsNeverARowNumber) {
  EXPECT_THAT(values_of(read_text("id\n1\n2\n3\n")), ElementsAre(1, 2, 3));
  EXPECT_THAT(values_of(read_text("x\n1,5\n2,25\n", {.decimal = ','})), ElementsAre(1.5, 2.25));
}

TEST(PointText, ColumnsAreChosenByNameOrNumber) {
  const char* text = "id,year,kind,\"a,b\"\n1,2001,x,5\n2,2002,y,6\n3,2003,z,9\n";
  EXPECT_THAT(read_text(text).names, ElementsAre("year", "a,b"));
  EXPECT_THAT(read_text(text, {.drop = {"year"}}).names, ElementsAre("a,b"));
  EXPECT_THAT(values_of(read_text(text, {.columns = {"4", "id"}})), ElementsAre(5, 1, 6, 2, 9, 3));
  EXPECT_THAT(refusal(text, {.columns = {"size"}}), HasSubstr("its columns are id, year"));
  EXPECT_THAT(refusal(text, {.columns = {"kind"}}), HasSubstr("line 2, column 3"));
}

TEST(PointText, ABadCellIsNamedByLineAndColumn) {
  for (const char* cell : {"nan", "inf", "-Infinity", "", "NA", "oops", "1e999", "1e200", "1.2.3",
                           "0x10", "\u22121"}) {
    EXPECT_THAT(refusal(fmt::format("a,b\n1,2\n\n3,{}\n5,6\n", cell)),
                HasSubstr("line 4, column 2 (b)"));
  }
  EXPECT_THAT(refusal("nan,1\n2,3\n4,7\n"), HasSubstr("line 1, column 1"));
  EXPECT_THAT(refusal("a,b\n1,2\n#N/A,3\n5,6\n"), HasSubstr("line 3, column 1"));
  EXPECT_THAT(refusal("1,2\n3\n5,6\n"), HasSubstr("line 2: 1 field,"));
  EXPECT_THAT(refusal("a,b\n1,2\n\"3,4\n"), HasSubstr("line 3: a quote"));
  EXPECT_THAT(refusal("a\n1e39\n", {.dtype = Dtype::f32}), HasSubstr("--dtype f32"));
}

TEST(PointText, AnAmbiguousFileNamesTheOption) {
  EXPECT_THAT(refusal("1,oops\n3,4\n5,6\n"), HasSubstr("--header"));
  for (const char* text :
       {"0,1,2\n0.5,1,2\n3,4,2\n", "land,1990,2000\na,15,2\nb,3,4\n", "0,1,2\n5,1,2\n3,4,2\n"}) {
    EXPECT_THAT(refusal(text), HasSubstr("--header")) << text;
  }
  EXPECT_THAT(refusal("a;b\n1.200;35\n900;55\n"), HasSubstr("--decimal point"));
  EXPECT_THAT(refusal("x\n1,5\n2,25\n"), HasSubstr("--decimal comma"));
  EXPECT_THAT(refusal("a\tb\n1,200\t3\n14,000\t5\n"), HasSubstr("--decimal comma"));
  EXPECT_EQ(read_text("0,1,2\n0.5,1,2\n3,4,5\n", {.header = true}).n, 2U);
}

TEST(PointText, WhatIsNotTextIsRefusedByCause) {
  EXPECT_THAT(refusal(std::string_view("1\0,\0002\0", 6)), HasSubstr("UTF-16"));
  EXPECT_THROW((void)read_points(ASSAY_SAMPLES), Error);
}

TEST(PointText, ALargeGzippedFileKeepsItsOrderAndItsBits) {
  std::string text;
  Values written;
  for (int i = 0; i < 150'000; ++i) {
    written.insert(written.end(), {1.0 / (i + 3), i * 0.1});
    text += fmt::format("{},{}\n", written.end()[-2], written.back());
  }
  const Scratch scratch;
  gzFile file = gzopen(scratch.path("a.gz").c_str(), "wb1");
  gzwrite(file, text.data(), static_cast<unsigned>(text.size()));
  gzclose(file);
  EXPECT_TRUE(values_of(read_points(scratch.path("a.gz"))) == written);
  EXPECT_THAT(refusal(read_file(scratch.path("a.gz")).substr(0, 9000)),
              HasSubstr("unexpected end"));
  EXPECT_THAT(refusal(text + "1,x\n"), HasSubstr("line 150001"));
}

TEST(Npy, ReadsEitherOrderAndKeepsItsType) {
  const Points by_row =
      read_text(npy<float>("<f4", "False", "(2, 3)", {1, 2, 3, 4, 5, 6}), {}, "a.npy");
  const Points by_column =
      read_text(npy<double>("<f8", "True", "(2, 3)", {1, 4, 2, 5, 3, 6}), {}, "a.npy");
  EXPECT_EQ(by_row.dtype, Dtype::f32);
  EXPECT_EQ(by_column.dtype, Dtype::f64);
  EXPECT_THAT(values_of(by_row), ElementsAre(1, 2, 3, 4, 5, 6));
  EXPECT_EQ(values_of(by_column), values_of(by_row));
  EXPECT_THAT(values_of(read_text(npy<i16>(">i2", "False", "(2,)", {0x100, -1}), {}, "a.npy")),
              ElementsAre(1, -1));
}

TEST(Npy, RefusesByCause) {
  const auto why = [](const std::string& bytes) { return refusal(bytes, {}, "a.npy"); };
  EXPECT_THAT(why(npy<float>("<f4", "False", "(99999999999, 3)", {1})),
              HasSubstr("the file has 4"));
  EXPECT_THAT(why(npy<float>("<f4", "False", "(1, 2)", {1, NAN})), HasSubstr("row 1, column 2"));
  EXPECT_THAT(why(npy<float>("<f4", "False", "(1, 1, 1)", {1})), HasSubstr("two dimensions"));
  EXPECT_THAT(why(npy<float>("<c8", "False", "(1,)", {1, 2})), HasSubstr("float32"));
  EXPECT_THAT(why("1,2\n"), HasSubstr("not a .npy"));
}

}  // namespace
}  // namespace assay::test
