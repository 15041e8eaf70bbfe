#include "io/map/image.hpp"

#include <fmt/format.h>
#include <png.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <span>
#include <string_view>

#include "trajudge/base/error.hpp"
#include "trajudge/geometry/grid.hpp"
#include "trajudge/io/input_file.hpp"

namespace trajudge::io {
namespace {

constexpr std::size_t max_side = 1U << 16U;
constexpr std::size_t max_png_bytes = 512 * mebibyte;
constexpr std::string_view cut_off = "the image is cut off";

GreyImage sized(std::size_t width, std::size_t height) {
  if (width == 0 || height == 0 || std::max(width, height) > max_side ||
      width * height > GridFrame::max_cells) {
    throw Error(fmt::format("{} × {} pixels: a map may have from 1 to {} a side, and {} in all",
                            width, height, max_side, GridFrame::max_cells));
  }
  return {static_cast<int>(width), static_cast<int>(height)};
}

/// Takes grey or colour, each with or without alpha. The weights are those of Nav2's loader.
void append_pixels(GreyImage& image, std::span<const std::uint8_t> samples, std::size_t channels) {
  if (channels == 1) {
    image.grey.insert(image.grey.end(), samples.begin(), samples.end());
    return;
  }
  const std::size_t first = image.grey.size();
  image.grey.resize(first + samples.size() / channels);
  if (channels % 2 == 0) image.alpha.resize(image.grey.size());
  for (std::size_t i = first; i < image.grey.size(); ++i) {
    const std::uint8_t* pixel = &samples[(i - first) * channels];
    image.grey[i] =
        channels == 2 ? pixel[0] : (299 * pixel[0] + 587 * pixel[1] + 114 * pixel[2]) / 1000;
    if (channels % 2 == 0) image.alpha[i] = pixel[channels - 1];
  }
}

/// Takes the next number from the text of a PGM or PPM file.
std::size_t take_number(std::string_view& text) {
  while (true) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n\v\f"), text.size()));
    if (!text.starts_with('#')) break;
    text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
  }
  if (text.empty()) throw Error(std::string(cut_off));
  std::uint32_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc{}) throw Error("the image is damaged: a whole number was expected");
  text = {end, text.end()};
  return number;
}

GreyImage decode_netpbm(std::string_view bytes) {
  const bool is_text = bytes[1] == '2' || bytes[1] == '3';
  const std::size_t channels = bytes[1] == '3' || bytes[1] == '6' ? 3 : 1;
  bytes.remove_prefix(2);
  const std::size_t width = take_number(bytes);
  GreyImage image = sized(width, take_number(bytes));
  const std::size_t white = take_number(bytes);
  if (white == 0 || white > 65535) throw Error("the highest grey value must be from 1 to 65535");
  const std::size_t count = width * image.height * channels;
  const std::size_t size = white > 255 ? 2 : 1;
  if (bytes.size() < 1 + count * size) throw Error(std::string(cut_off));
  // One white space ends the header, but Windows tools write two.
  bytes.remove_prefix(bytes.starts_with("\r\n") && bytes.size() == 2 + count * size ? 2 : 1);

  const auto* data = reinterpret_cast<const std::uint8_t*>(bytes.data());
  std::vector<std::uint8_t> samples(data, data + count);
  for (std::size_t i = 0; i < count && (is_text || white != 255); ++i) {
    std::size_t value = is_text ? take_number(bytes) : data[i * size];
    if (!is_text && size == 2) value = value * 256 + data[i * size + 1];
    samples[i] = static_cast<std::uint8_t>((std::min(value, white) * 255 + white / 2) / white);
  }
  if (channels == 1) {
    image.grey = std::move(samples);
  } else {
    append_pixels(image, samples, channels);
  }
  return image;
}

/// libpng's simplified interface would apply the file's gamma, and a map's values are data.
class PngReader {
 public:
  explicit PngReader(std::string_view bytes) : rest_(bytes) {
    png_set_read_fn(png_, &rest_, [](png_structp png, png_bytep out, std::size_t count) {
      auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
      if (rest.size() < count) throw Error(std::string(cut_off));
      std::memcpy(out, rest.data(), count);
      rest.remove_prefix(count);
    });
  }
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;
  ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

  GreyImage read() {
    // Text and colour profiles are of no use here, and may be compressed a thousandfold.
    png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
    png_read_info(png_, info_);
    GreyImage image = sized(png_get_image_width(png_, info_), png_get_image_height(png_, info_));
    // Deflate packs at most 1032 to 1, so a false size is known before it costs any memory.
    const std::size_t stored_bytes = png_get_rowbytes(png_, info_) * image.height;
    if (stored_bytes / 1032 > rest_.size()) throw Error(std::string(cut_off));
    if (stored_bytes > max_png_bytes) {
      throw Error(
          fmt::format("the image expands to more than the limit of {} MiB; save it in 8-bit grey",
                      max_png_bytes / mebibyte));
    }
    png_set_expand(png_);
    png_set_scale_16(png_);
    const int passes = png_set_interlace_handling(png_);
    png_read_update_info(png_, info_);
    const std::size_t row_bytes = png_get_rowbytes(png_, info_);
    const std::size_t channels = png_get_channels(png_, info_);
    const std::size_t pixels = row_bytes / channels * image.height;
    image.grey.reserve(pixels);
    if (channels % 2 == 0) image.alpha.reserve(pixels);
    // Only an interlaced image is needed whole.
    const std::size_t kept_rows = passes > 1 ? image.height : 1;
    std::vector<std::uint8_t> samples(kept_rows * row_bytes);
    for (int pass = 1; pass <= passes; ++pass) {
      for (int y = 0; y < image.height; ++y) {
        const auto row = std::span(samples).subspan(y % kept_rows * row_bytes, row_bytes);
        png_read_row(png_, row.data(), nullptr);
        if (pass == passes) append_pixels(image, row, channels);
      }
    }
    return image;
  }

 private:
  static void fail(png_structp /*png*/, png_const_charp message) {
    throw Error(fmt::format("the image is damaged: {}", message));
  }

  std::string_view rest_;
  png_structp png_ = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, fail,
                                            [](png_structp, png_const_charp) {});
  png_infop info_ = png_create_info_struct(png_);
};

}  // namespace

GreyImage read_image(const std::filesystem::path& path) {
  const std::string bytes = read_file(path, 1024 * mebibyte);
  try {
    if (bytes.starts_with("\x89PNG")) return PngReader(bytes).read();
    for (const char* magic : {"P2", "P3", "P5", "P6"}) {
      if (bytes.starts_with(magic)) return decode_netpbm(bytes);
    }
    throw Error("is not a PGM, PPM or PNG image; save the map as one of these");
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", path.string(), error.what()));
  }
}

}  // namespace trajudge::io
