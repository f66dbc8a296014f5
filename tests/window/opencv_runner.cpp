#include "tests/window/opencv_runner.hpp"

#include <format>
#include <fstream>
#include <regex>

#include "app/base/temporary_directory.hpp"
#include "gpu/dispatch/cpu_backend.hpp"
#include "tests/window/driver/process.hpp"

namespace limen::driver {
namespace {

namespace fs = std::filesystem;

void run_tool(const std::vector<std::string>& command, const fs::path& directory) {
  if (Process(command, {}, directory / "log").wait_for_exit() != 0)
    throw std::runtime_error(read_file(directory / "log"));
}

void run_python_snippets(std::span<const std::string> snippets, const fs::path& image, const fs::path& directory) {
  std::string script = "import sys\nout = open(sys.argv[2], 'wb')\n";
  for (const std::string& code : snippets)
    script += code + "out.write(limen_mask(cv2.imread(sys.argv[1])).tobytes())\n";
  std::ofstream(directory / "masks.py") << script << "out.close()\n";
  // Debian's OpenCV is installed for Debian's Python.
  run_tool({"/usr/bin/python3", directory / "masks.py", image, directory / "masks"}, directory);
}

/// Passes raw pixels, as OpenCV's image codecs are a large separate package.
void run_cpp_snippets(std::span<const std::string> snippets, const MultiChannelImage& source_image,
                      const fs::path& directory) {
  const Size size = source_image.get_size();
  std::string bgr;
  for (size_t i = 0; i < 3 * size.get_area(); ++i) {
    bgr += char(int(source_image.channels[2 - i % 3].fetch_pixel(int(i / 3 % size.width), int(i / 3 / size.width))));
  }
  std::ofstream(directory / "bgr") << bgr;

  // The first snippet is unmodified, to verify that its includes are sufficient.
  std::string source = snippets[0];
  std::string calls = "put(limen_mask(bgr));";
  for (size_t i = 1; i < snippets.size(); ++i) {
    source += std::format("namespace n{} {{\n{}}}\n", i, std::regex_replace(snippets[i], std::regex("#include.*"), ""));
    calls += std::format("put(n{}::limen_mask(bgr));", i);
  }
  std::ofstream(directory / "masks.cpp") << source
                                         << std::format(R"(#include <fstream>
int main(int, char** argv) {{
  cv::Mat bgr({}, {}, CV_8UC3);
  std::ifstream(argv[1]).read(bgr.ptr<char>(), bgr.total() * 3);
  std::ofstream out(argv[2]);
  const auto put = [&](const cv::Mat& mask) {{ out.write(mask.ptr<char>(), mask.total()); }};
  {}
}})",
                                                        size.height, size.width, calls);
  run_tool({LIMEN_COMPILER, "-std=c++17", "-Wall", "-Werror", "-isystem", LIMEN_OPENCV_HEADERS, directory / "masks.cpp",
            "-o", directory / "program", "-lopencv_imgproc", "-lopencv_core"},
           directory);
  run_tool({directory / "program", directory / "bgr", directory / "masks"}, directory);
}

}  // namespace

MaskBytes convert_to_mask_bytes(const BitMask& mask) {
  const BitMask host_mask = mask.transfer_to_backend(get_cpu_backend());
  MaskBytes bytes;
  for (int y = 0; y < mask.get_size().height; ++y) {
    for (int x = 0; x < mask.get_size().width; ++x) bytes += host_mask.get_view()(x, y) ? '\xFF' : '\0';
  }
  return bytes;
}

std::vector<MaskBytes> run_opencv_snippets(Language language, std::span<const std::string> snippets,
                                           const fs::path& image) {
  const gui::TemporaryDirectory directory;
  const MultiChannelImage source_image = ImageFile(image).decode_plane(0);
  language == Language::python ? run_python_snippets(snippets, image, directory.get_path())
                               : run_cpp_snippets(snippets, source_image, directory.get_path());
  const std::string all_masks = read_file(directory.get_path() / "masks");
  std::vector<MaskBytes> masks;
  for (size_t offset = 0; offset < all_masks.size(); offset += source_image.get_size().get_area())
    masks.push_back(all_masks.substr(offset, source_image.get_size().get_area()));
  return masks;
}

}  // namespace limen::driver
