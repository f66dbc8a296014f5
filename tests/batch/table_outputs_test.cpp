// Classes, derived columns, named regions and corrections, from the command line to the files.

#include "tests/batch/batch_test.hpp"

namespace limen::test {
namespace {

using ::testing::EndsWith;

class TableOutputs : public BatchTest {
 protected:
  /// Each input has objects of 3, 1 and 2 pixels.
  TableOutputs() {
    write_test_file("in/a.pgm", "P2 8 1 255  100 200 100 0 100 0 250 250\n");
    write_test_file("in/b.pgm", "P2 8 1 255  100 100 100 0 100 0 100 100\n");
  }

  int run_limen(const std::string& arguments) const {
    return run_shell_script("limen run " + arguments + " --overwrite >stdout 2>stderr");
  }
  int run_threshold(const std::string& arguments) const { return run_limen("--step 'threshold low=50' " + arguments); }
  std::string read_file(std::string_view name) const { return read_file_bytes(get_test_path(name)); }
};

TEST_F(TableOutputs, EachNamedRegionHasARowWithItsClassesAndAverages) {
  ASSERT_EQ(
      run_threshold(
          "in/a.pgm --columns area --table t.csv --summary s.csv "
          "--step 'classify name=bright column=peak min=2' --step 'derive-column name=peak formula=maximum / 100' "
          "--step 'rectangle width=5 name==left, upper' --step 'rectangle x=5 name=right'"),
      0);
  EXPECT_EQ(read_file("t.csv"),
            "file,plane,unit,object,area,region,bright,peak\n"
            "in/a.pgm,1,px,1,3,\"'=left, upper\",1,2\nin/a.pgm,1,px,2,1,\"'=left, "
            "upper\",0,1\nin/a.pgm,1,px,3,2,right,1,2.5\n");
  EXPECT_EQ(read_file("s.csv"),
            "file,plane,region,width,height,unit,pixel_width,pixel_height,threshold,valid_pixels,foreground_pixels,"
            "area_fraction,foreground_area,objects,mean_object_area,note,estimates,bright_objects,bright_percent,"
            "peak_objects,peak_average\n"
            "in/a.pgm,1,all,8,1,px,1,1,50,8,6,0.75,6,3,2,,,2,66.6666667,3,1.83333333\n"
            "in/a.pgm,1,\"'=left, upper\",8,1,px,1,1,50,5,4,0.8,4,2,2,,,1,50,2,1.5\n"
            "in/a.pgm,1,right,8,1,px,1,1,50,3,2,0.666666667,2,1,2,,,1,100,1,2.5\n");
}

TEST_F(TableOutputs, AMissingColumnFailsOnlyTheImageThatLacksIt) {
  write_test_file("in/colour.ppm", "P3 2 1 255  0 0 0  90 120 60\n");
  EXPECT_EQ(run_threshold(
                "in/a.pgm in/colour.ppm --columns area --table t.csv --step 'derive-column formula=mean_2 / mean_3'"),
            1);
  EXPECT_THAT(read_file("stderr"), HasSubstr("in/a.pgm: the table of 'objects' has no column 'mean_2'"));
  EXPECT_EQ(read_file("t.csv"), "file,plane,unit,object,area,ratio\nin/colour.ppm,1,px,1,1,2\n");
  EXPECT_EQ(run_threshold("in/a.pgm --step 'derive-column formula=area +'"), 2);
  EXPECT_THAT(read_file("stderr"), HasSubstr("formula 'area +'"));
}

TEST_F(TableOutputs, DerivedColumnsConvertToTheTableUnitOrAreRefused) {
  ASSERT_EQ(run_threshold("in/a.pgm --pixel-size 2mm --mask mm.tif"), 0);
  ASSERT_EQ(run_threshold("in/a.pgm --pixel-size 2um --mask um.tif"), 0);
  ASSERT_EQ(run_threshold("mm.tif um.tif --columns area --table t.csv --step 'derive-column formula=12 / area'"), 0);
  EXPECT_THAT(read_file("t.csv"), HasSubstr("mm.tif,1,um,1,12000000,1e-06\n"));
  EXPECT_THAT(read_file("t.csv"), HasSubstr("um.tif,1,um,1,12,1\n"));
  EXPECT_EQ(run_threshold("mm.tif um.tif --table t.csv --step 'derive-column formula=ln(area)'"), 1);
  EXPECT_THAT(read_file("stderr"), HasSubstr("the formula of 'ratio' cannot be converted"));
}

TEST_F(TableOutputs, AClassOnIntensitiesRefusesMixedPixelTypesButADensityDoesNot) {
  write_test_file("deep.pgm", "P2 2 1 65535  0 60000\n");
  EXPECT_EQ(run_limen("in/a.pgm deep.pgm --step auto --step 'classify column=mean min=200'"), 2);
  EXPECT_THAT(read_file("stderr"), HasSubstr("classify min=200"));
  write_test_file("a.ppm", "P3 2 1 255  255 255 255  120 60 30\n");
  write_test_file("deep.ppm", "P3 2 1 65535  65535 65535 65535  30840 15420 7710\n");
  EXPECT_EQ(run_limen("a.ppm deep.ppm --recipe dab --step 'classify column=mean_dab min=0.1'"), 0);
}

TEST_F(TableOutputs, CorrectionsAreCountedAndNeverReachAnotherImage) {
  const std::string step = " --step 'corrections edits=delete 4,0; merge 0,0 7,0'";
  ASSERT_EQ(run_threshold("in/a.pgm --summary s.csv --labels labels.tif" + step), 0);
  EXPECT_THAT(read_file("s.csv"), EndsWith("estimates,corrections\nin/a.pgm,1,8,1,px,1,1,50,8,5,0.625,5,1,5,,,2\n"));
  EXPECT_EQ(run_threshold("in" + step), 2);
  EXPECT_THAT(read_file("stderr"), HasSubstr("belong to one image"));

  ASSERT_EQ(run_limen("in --recipe labels.tif"), 0);
  EXPECT_EQ(
      read_file("stdout"),
      "in/a.pgm: threshold 50, foreground 62.50%, objects 1\nin/b.pgm: threshold 50, foreground 75.00%, objects 3\n");
  ASSERT_EQ(run_limen("in/b.pgm --recipe labels.tif"), 0);
  EXPECT_THAT(read_file("stdout"), EndsWith("objects 3\n"));
  EXPECT_THAT(read_file("stderr"), HasSubstr("corrections are not applied"));

  ASSERT_EQ(
      run_limen("in/a.pgm --step 'import-labels file=b.pgm' --step 'corrections edits=cut 1.5,-1 1.5,2' --mask m.tif"),
      0);
  ASSERT_EQ(run_limen("in/a.pgm --recipe m.tif"), 0);
  EXPECT_THAT(read_file("stdout"), EndsWith("objects 2\n"));
}

}  // namespace
}  // namespace limen::test
