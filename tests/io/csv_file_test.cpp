#include "app/export/csv_file.hpp"

#include <cmath>
#include <numeric>

#include "tests/io/support/files.hpp"

namespace limen::test {
namespace {

class Csv : public FileTest {
 protected:
  /// The line that one cell makes.
  std::string format_cell_line(const Table::Cells& cell) const {
    CsvFile csv(get_test_path("a.csv"), {});
    csv.add_entry({1, {{"x", cell}}});
    csv.commit_file();
    return read_file_bytes(get_test_path("a.csv")).substr(2);
  }
};

TEST_F(Csv, QuotesTextAndEscapesFormulas) {
  EXPECT_EQ(format_cell_line("細胞 {}.tif"), "細胞 {}.tif\n");
  EXPECT_EQ(format_cell_line("a,\"b\"\n\xFF"), "\"a,\"\"b\"\"\\x0A\\xFF\"\n");
  for (const std::string formula : {"=1+1", "+1", "-a", "@sum", " =1"}) {
    EXPECT_EQ(format_cell_line(formula), "'" + formula + "\n");
  }
}

TEST_F(Csv, RoundsFractionsAndWritesIntegersExactly) {
  EXPECT_EQ(format_cell_line(0.1 + 0.2), "0.3\n");
  EXPECT_EQ(format_cell_line(-1.5e-12), "-1.5e-12\n");
  EXPECT_EQ(format_cell_line(123456789012345.0), "123456789012345\n");
  EXPECT_EQ(format_cell_line(double(NAN)), "\n");
}

TEST_F(Csv, AddingColumnPreservesExistingRows) {
  std::vector<double> numbers(70'000);
  std::iota(numbers.begin(), numbers.end(), 0);
  CsvFile csv(get_test_path("a.csv"), {});
  csv.add_entry({numbers.size(), {{"a", numbers}}});
  csv.add_entry({1, {{"b", "late, \"odd\""}}});
  EXPECT_FALSE(exists(get_test_path("a.csv")));
  csv.commit_file();

  std::string expected = "a,b\n";
  for (size_t i = 0; i < numbers.size(); ++i) expected += std::to_string(i) + ",\n";
  EXPECT_TRUE(read_file_bytes(get_test_path("a.csv")) == expected + ",\"late, \"\"odd\"\"\"\n");
}

}  // namespace
}  // namespace limen::test
