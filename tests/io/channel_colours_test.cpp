// The display colours that ImageJ and OME store for each channel.

#include <array>
#include <bit>
#include <format>

#include "tests/io/support/make_tiff.hpp"

namespace limen::test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

class ChannelColours : public FileTest {
 protected:
  /// Writes two channels with display ranges and then `table_count` lookup tables, of which the header announces 2.
  std::vector<int> read_imagej_file(std::endian order, int table_count) const {
    std::vector<uint32_t> header{0x494A494A, 0x72616E67, 1, 0x6C757473, 2};
    for (uint32_t& word : header) word = order == std::endian::native ? word : std::byteswap(word);
    std::string bytes(reinterpret_cast<const char*>(header.data()), header.size() * sizeof(uint32_t));
    bytes.append(32, '\0');
    const std::array<uint32_t, 4> sizes{20, 32, 768, 768};
    for (int table = 0; table < table_count; ++table) {
      bytes.append(768, '\0');
      bytes[bytes.size() - 1 - 512 * size_t(table)] = '\x80';
    }
    std::vector<PageSpec> pages = make_numbered_pages(2, "ImageJ=1.54f\nimages=2\nchannels=2\n");
    pages[0].tags = [&](TIFF* tiff) {
      static std::string name = "ImageJ";
      static const std::array<TIFFFieldInfo, 2> fields{
          {{50838, TIFF_VARIABLE2, TIFF_VARIABLE2, TIFF_LONG, FIELD_CUSTOM, 1, 1, name.data()},
           {50839, TIFF_VARIABLE2, TIFF_VARIABLE2, TIFF_BYTE, FIELD_CUSTOM, 1, 1, name.data()}}};
      TIFFMergeFieldInfo(tiff, fields.data(), fields.size());
      TIFFSetField(tiff, 50838, uint32_t(sizes.size()), sizes.data());
      TIFFSetField(tiff, 50839, uint32_t(bytes.size()), bytes.data());
    };
    return ImageFile(make_tiff(get_test_path("a.tif"), pages, order == std::endian::big ? "wb" : "wl"))
        .get_info()
        .channel_colours;
  }

  std::vector<int> read_ome_file(std::string_view channels) const {
    const std::string xml = std::format(
        R"(<?xml version="1.0"?><OME xmlns="http://www.openmicroscopy.org/Schemas/OME/2016-06"><Image ID="Image:0">)"
        R"(<Pixels DimensionOrder="XYCZT" Type="uint8" SizeX="37" SizeY="23" SizeC="2" SizeZ="1" SizeT="1">{})"
        R"(<TiffData/></Pixels></Image></OME>)",
        channels);
    return ImageFile(make_tiff(get_test_path("a.ome.tif"), make_numbered_pages(2, xml))).get_info().channel_colours;
  }
};

TEST_F(ChannelColours, ComeFromImageJLookupTables) {
  EXPECT_THAT(read_imagej_file(std::endian::big, 2), ElementsAre(0x000080, 0x800000));
  EXPECT_THAT(read_imagej_file(std::endian::little, 2), ElementsAre(0x000080, 0x800000));
  EXPECT_THAT(read_imagej_file(std::endian::big, 1), IsEmpty());
}

TEST_F(ChannelColours, ComeFromOmeIfEveryChannelHasOne) {
  EXPECT_THAT(read_ome_file(R"(<Channel Color="65535"/><Channel Color="-16776961"/>)"),
              ElementsAre(0x0000FF, 0xFF0000));
  EXPECT_THAT(read_ome_file(R"(<Channel/><Channel Color="65535"/>)"), IsEmpty());
}

}  // namespace
}  // namespace limen::test
