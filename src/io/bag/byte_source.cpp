#include "io/bag/byte_source.hpp"

#include <bzlib.h>
#include <fmt/format.h>
#include <lz4frame.h>
#include <zstd.h>

#include <algorithm>
#include <array>
#include <new>
#include <utility>

#include "io/bag/limits.hpp"

namespace trajudge::io {
namespace {

class FileRange final : public ByteSource {
 public:
  FileRange(BagFile& file, std::uint64_t offset, std::uint64_t size)
      : file_(file),
        offset_(std::min(offset, file.size())),
        left_(std::min(size, file.size() - offset_)) {}

  std::size_t read(std::span<char> out) override {
    const std::size_t count =
        file_.read(offset_, out.first(std::min<std::uint64_t>(out.size(), left_)));
    jump(count);
    return count;
  }

  bool jump(std::uint64_t count) override {
    if (count > left_) return false;
    offset_ += count;
    left_ -= count;
    return true;
  }

 private:
  BagFile& file_;
  std::uint64_t offset_;
  std::uint64_t left_;
};

// A codec's step() moves what it can from `in` to `out`, drops what it used from `in`, and
// returns how much it wrote.

class Zstd {
 public:
  Zstd() {
    if (!context_) throw std::bad_alloc();
  }

  void reset() { ZSTD_DCtx_reset(context_.get(), ZSTD_reset_session_only); }

  std::size_t step(std::string_view& in, std::span<char> out) {
    ZSTD_inBuffer input{in.data(), in.size(), 0};
    ZSTD_outBuffer output{out.data(), out.size(), 0};
    const std::size_t status = ZSTD_decompressStream(context_.get(), &output, &input);
    if (ZSTD_isError(status) != 0) {
      throw Damaged(fmt::format("zstd cannot expand it ({})", ZSTD_getErrorName(status)));
    }
    in.remove_prefix(input.pos);
    return output.pos;
  }

 private:
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
};

class Lz4 {
 public:
  Lz4() {
    LZ4F_dctx* context = nullptr;
    if (LZ4F_createDecompressionContext(&context, LZ4F_VERSION) != 0) throw std::bad_alloc();
    context_.reset(context);
  }

  std::size_t step(std::string_view& in, std::span<char> out) {
    std::size_t used = in.size();
    std::size_t written = out.size();
    const std::size_t status =
        LZ4F_decompress(context_.get(), out.data(), &written, in.data(), &used, nullptr);
    if (LZ4F_isError(status) != 0) {
      throw Damaged(fmt::format("lz4 cannot expand it ({})", LZ4F_getErrorName(status)));
    }
    in.remove_prefix(used);
    return written;
  }

 private:
  std::unique_ptr<LZ4F_dctx, decltype(&LZ4F_freeDecompressionContext)> context_{
      nullptr, LZ4F_freeDecompressionContext};
};

class Bz2 {
 public:
  Bz2() {
    if (BZ2_bzDecompressInit(&stream_, 0, 0) != BZ_OK) throw std::bad_alloc();
  }
  Bz2(const Bz2&) = delete;
  Bz2& operator=(const Bz2&) = delete;
  ~Bz2() { BZ2_bzDecompressEnd(&stream_); }

  std::size_t step(std::string_view& in, std::span<char> out) {
    if (ended_) {
      in = {};
      return 0;
    }
    stream_.next_in = const_cast<char*>(in.data());  // which is only read
    stream_.avail_in = static_cast<unsigned>(in.size());
    stream_.next_out = out.data();
    stream_.avail_out = static_cast<unsigned>(out.size());
    const int status = BZ2_bzDecompress(&stream_);
    ended_ = status == BZ_STREAM_END;
    if (status != BZ_OK && !ended_) throw Damaged("bz2 cannot expand it");
    in.remove_prefix(in.size() - stream_.avail_in);
    return out.size() - stream_.avail_out;
  }

 private:
  bz_stream stream_{};
  bool ended_ = false;
};

template <class Codec>
class Expanded final : public ByteSource {
 public:
  explicit Expanded(std::unique_ptr<ByteSource> compressed) : compressed_(std::move(compressed)) {}

  std::size_t read(std::span<char> out) override {
    while (true) {
      if (unread_.empty()) unread_ = {buffer_.data(), compressed_->read(buffer_)};
      const std::size_t offered = unread_.size();
      const std::size_t written = codec_.step(unread_, out);
      check_expansion(taken_ += offered - unread_.size(), given_ += written);
      if (written > 0 || offered == 0) return written;
    }
  }

 private:
  std::unique_ptr<ByteSource> compressed_;
  Codec codec_;
  std::array<char, std::size_t{256} * 1024> buffer_;
  std::string_view unread_;
  std::uint64_t taken_ = 0;
  std::uint64_t given_ = 0;
};

}  // namespace

std::unique_ptr<ByteSource> file_range(BagFile& file, std::uint64_t offset, std::uint64_t size) {
  return std::make_unique<FileRange>(file, offset, size);
}

void check_expansion(std::uint64_t compressed, std::uint64_t expanded) {
  if (expanded / limits::expansion <= limits::message_bytes / limits::expansion + compressed)
    return;
  throw Error(fmt::format(
      "compressed data expands to more than the limit of {} MiB plus {} times its size; if the bag "
      "is sound, store it without compression",
      limits::message_bytes / mebibyte, limits::expansion));
}

std::unique_ptr<ByteSource> expand_zstd(std::unique_ptr<ByteSource> compressed) {
  return std::make_unique<Expanded<Zstd>>(std::move(compressed));
}

std::unique_ptr<ByteSource> expand_lz4(std::unique_ptr<ByteSource> compressed) {
  return std::make_unique<Expanded<Lz4>>(std::move(compressed));
}

std::unique_ptr<ByteSource> expand_bz2(std::unique_ptr<ByteSource> compressed) {
  return std::make_unique<Expanded<Bz2>>(std::move(compressed));
}

void expand_zstd_message(std::string_view compressed, std::string& expanded) {
  const auto refuse_above_limit = [](std::uint64_t size) {
    if (size <= limits::message_bytes) return;
    throw Error(fmt::format("the message expands to more than the limit of {} MiB",
                            limits::message_bytes / mebibyte));
  };
  const std::uint64_t stated = ZSTD_getFrameContentSize(compressed.data(), compressed.size());
  const bool known = stated < ZSTD_CONTENTSIZE_ERROR;
  if (known) refuse_above_limit(stated);
  // Making a context takes longer than expanding a small message.
  thread_local Zstd codec;
  codec.reset();
  // The stated size is that of the first frame alone, so the steps grow.
  std::size_t step = known ? stated + 1 : 65536;
  expanded.clear();
  for (bool filled = true; filled || !compressed.empty(); step *= filled ? 2 : 1) {
    const std::size_t size = expanded.size();
    refuse_above_limit(size);
    step = std::min(step, 8 * mebibyte);
    expanded.resize(size + step);
    const std::size_t written = codec.step(compressed, std::span(expanded).subspan(size));
    expanded.resize(size + written);
    filled = written == step;
  }
}

}  // namespace trajudge::io
